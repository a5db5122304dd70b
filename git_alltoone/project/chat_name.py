"""The name of the chat that is calling us, and when a chat last packed in this work tree."""

import os
import time
from contextlib import suppress

from git_alltoone.locale import N_
from git_alltoone.project.project import Project
from git_alltoone.text.cleaning import clean

CHAT_VARIABLE = "ALLTOONE_CHAT"
PACKED = "packed"


def chat_name(given: str = "") -> str:
    name = clean(given or os.environ.get(CHAT_VARIABLE, ""), N_("the chat's name"), False)
    return " ".join(name.split())[:60]


def note_pack(project: Project) -> None:
    with suppress(OSError):
        project.local.write(PACKED, str(time.time()).encode())


def last_pack(project: Project) -> float:
    """Since 1970. The resume log can't tell: it has other clones' packs, and none without a note."""
    with suppress(ValueError):
        return float(project.local.read(PACKED) or 0)
    return 0
