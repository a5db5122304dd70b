"""The git that we need, and what to say where the machine has another or none."""

import re

from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal

_OLDEST = (2, 39)
_NEEDED = ".".join(map(str, _OLDEST))


def get_git() -> str:
    return _("install git {needed} or later, and put it on PATH", needed=_NEEDED)


def git_is_missing() -> Refusal:
    return Refusal(_("git is not installed, or is not on PATH"), get_git())


def too_old(reported: str) -> str:
    """The complaint about what `git version` printed; empty if there is none."""
    found = re.search(r"(\d+)\.(\d+)(\.\d+)?", reported)
    if found and (int(found[1]), int(found[2])) < _OLDEST:
        return _(
            "git {found} is too old: git alltoone needs {needed} or later", found=found[0], needed=_NEEDED
        )
    return ""
