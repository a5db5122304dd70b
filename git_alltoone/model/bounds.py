"""Sizes far above real use. Past them we refuse at once instead of running out of time or memory."""

ITEM_CHARACTERS = 20_000
HOT_FILE_BYTES = 4 * 1024 * 1024
FILE_BYTES = 64 * 1024 * 1024
HOT_FILE_LINES = 100_000
FILE_LINES = 1_000_000
JSON_DEPTH = 64
PLAN_BYTES = 1_000_000
RECENT_COMMITS = 500  # In which the revert of a gathered change is looked for.
