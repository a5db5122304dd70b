"""The search of past merges for a side that was dropped."""
