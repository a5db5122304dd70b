"""Finding a project and reading its memory."""
