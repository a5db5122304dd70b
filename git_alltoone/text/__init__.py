"""Plain text, whatever file it is in: secrets, dates, escaping and likeness. Pure."""
