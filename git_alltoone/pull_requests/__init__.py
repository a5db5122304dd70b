"""The pull-requests workflow: switching to it and back, `gather`, and the CI files."""
