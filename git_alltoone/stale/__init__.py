"""Telling which of memory's items name something that the code no longer has."""
