"""The git that we need, and what to say where the machine has another or none."""

import re

from git_alltoone.model.errors import Refusal

_OLDEST = (2, 39)
_NEEDED = ".".join(map(str, _OLDEST))

GET_GIT = f"install git {_NEEDED} or later, and put it on PATH"


def git_is_missing() -> Refusal:
    return Refusal("git is not installed, or is not on PATH", GET_GIT)


def too_old(reported: str) -> str:
    """The complaint about what `git version` printed; empty if there is none."""
    found = re.search(r"(\d+)\.(\d+)(\.\d+)?", reported)
    if found and (int(found[1]), int(found[2])) < _OLDEST:
        return f"git {found[0]} is too old: git alltoone needs {_NEEDED} or later"
    return ""
