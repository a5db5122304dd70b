"""Every call of the git program, and pygit2."""
