"""Where Claude Code keeps its own memory of a project."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from glob import escape, glob
from pathlib import Path

from git_alltoone.hosts.loose_json import record_of, text_at
from git_alltoone.hosts.table import HOSTS
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal

_LONGEST_NAME = 200  # A longer one is cut, and gets a hash that we can't work out.


def memory_folder(roots: Sequence[str]) -> str:
    """Of the first root that has one. Only the user's settings may move it: a project's could name any."""
    home = HOSTS["claude"].folder()
    with suppress(OSError):
        if moved := text_at(record_of(Path(home, "settings.json").read_bytes()), "autoMemoryDirectory"):
            return os.path.expanduser(moved)
    for root in roots:
        name = re.sub(r"[^A-Za-z0-9]", "-", root)
        pattern = f"{name[:_LONGEST_NAME]}-*" if len(name) > _LONGEST_NAME else name
        if len(found := glob(os.path.join(escape(home), "projects", pattern, "memory"))) == 1:
            return found[0]
    message = _("found no memory of {root} in {home}", root=roots[0], home=os.path.join(home, "projects"))
    raise Refusal(message, _("give the folder that /memory opens in Claude Code"))
