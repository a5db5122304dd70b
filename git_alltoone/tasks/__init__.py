"""Tasks: `todo`, and who has started what."""
