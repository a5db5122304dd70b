"""The programs that run agents: wiring them, and answering their hooks."""
