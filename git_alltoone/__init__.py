"""Memory for AI coding agents that lives in the project's git repository."""

__version__ = "0.3.0"
