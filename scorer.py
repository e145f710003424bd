#!/usr/bin/env python3
"""The benchmark card's command: `semantic-scorer score` under another name."""

import sys

if __name__ == "__main__":
    try:
        from semantic_scorer.cli import main
    except ModuleNotFoundError as error:
        print(
            f"Error: {error.name} is not installed. Run `make setup`, then `. .venv/bin/activate`.",
            file=sys.stderr,
        )
        sys.exit(3)
    main(["score", *sys.argv[1:]], prog_name="semantic-scorer")
