"""Keeping memory small: `optimize`."""
