"""`check` and `repair`."""
