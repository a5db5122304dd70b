"""What git's history says of memory: `log`, `diff` and `why`."""
