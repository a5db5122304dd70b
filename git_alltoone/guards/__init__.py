"""Decisions that stop code which breaks them: before an agent's edit, at a commit, and in a range."""
