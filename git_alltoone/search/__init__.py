"""The search index over everything remembered. `engine.Engine` is the way in."""
