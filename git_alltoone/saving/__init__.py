"""Changing memory: the lock, the write and the commit."""
