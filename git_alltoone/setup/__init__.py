"""Giving a project memory, and taking it away again."""
