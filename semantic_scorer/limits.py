"""How much we read. Each limit is far above real use, and keeps a damaged file from hanging us."""

MAX_ANSWER_CHARACTERS = 1_000_000
MAX_LINE_CHARACTERS = 100_000_000
MAX_NESTING = 200
MAX_FILE_BYTES = 1_000_000_000
