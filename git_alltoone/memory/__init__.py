"""A project's memory as one value: loading it, changing it, and writing it out. Pure."""
