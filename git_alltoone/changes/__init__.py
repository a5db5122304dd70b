"""Lists of changes: the difference between two states, and those that wait in change files. Pure."""
