"""Locked, all-or-nothing files."""
