"""Memory for AI coding agents that lives in the project's git repository."""

from git_alltoone.bundle import use_bundle

__version__ = "0.3.0"

use_bundle()
