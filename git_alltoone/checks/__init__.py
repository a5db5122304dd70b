"""The text of the memory files in, findings out. Pure."""
