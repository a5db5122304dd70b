"""`config` and `pause`."""
