"""Committing memory and carrying it to other clones: `pack` and `sync`."""
