"""Print the folder to give to the harness as --include_path."""

from pathlib import Path

print(Path(__file__).parent)
