"""Telling a memory file that was emptied or cut short from one that somebody edited."""

import re

from git_alltoone.formats.decoding import BOM, with_lf
from git_alltoone.locale import N_
from git_alltoone.model import names
from git_alltoone.model.names import Files
from git_alltoone.text.secrets import find_secrets

MISSING, EMPTIED, CUT_SHORT = N_("is missing"), N_("was emptied"), N_("was cut short")

# An item that is deleted from these by hand goes to the archive, so deleting them all loses nothing.
_TAKEN_IN = (*names.HOT, names.BACKLOG)


def damage(name: str, files: Files, known: bytes) -> str:
    """What happened to the file since it was `known`; empty if that may well be an edit."""
    if name == names.DETAILS and known.count(b"\n") <= 3 and not _entries(known):
        return ""  # As `init` made it. A project may want the name for a file of its own.
    if name not in files:
        return MISSING
    old, new = (with_lf(data).removeprefix(BOM.encode()) for data in (known, files[name]))
    if old.strip() == new.strip():
        return ""
    if not new.strip():
        return EMPTIED
    is_start = old.startswith(new)
    if is_start and not new.endswith(b"\n") and not old.startswith(new + b"\n"):
        return CUT_SHORT
    if name == names.RECORDS:  # A merge takes off the seal, and nothing else takes off its end.
        return CUT_SHORT if is_start and old.count(b"\n", len(new)) > 1 else ""
    entries = _entries(old)
    lost = _lost(name, entries, new, files)
    is_titled = new.lstrip().startswith((b"#", b"---", b"___"))
    if lost and lost == len(entries) and (not is_titled or (lost > 2 and name not in _TAKEN_IN)):
        return EMPTIED
    if name == names.ARCHIVE:  # It only grows.
        return CUT_SHORT if lost and (is_start or 2 * lost > len(entries)) else ""
    took_heading = lost and b"\n#" in old[len(new) - 1 :]
    return CUT_SHORT if is_start and (took_heading or (lost > 2 and 3 * lost >= len(entries))) else ""


def _entries(data: bytes) -> list[str]:
    """The first line of each top-level bullet, without its checkbox, date and label."""
    found = re.findall(
        r"(?m)^[-*+] (?:\\?\[[^]\n]*] (?:[^:\n]{1,40}: )?)?(.+)", data.decode(errors="replace")
    )
    return [entry for entry in found if not find_secrets(entry)]


def _lost(name: str, entries: list[str], new: bytes, files: Files) -> int:
    """How many of the entries are gone. One that has moved to another file is not."""
    kept = set(_entries(new))
    if not (gone := [entry for entry in entries if entry not in kept]):
        return 0
    kept = set(map(_letters, kept))
    others = (
        [files.get(names.ARCHIVE, b"")]
        if name in names.HOT
        else [data for other, data in files.items() if other != names.RECORDS]
    )
    everywhere = _letters(b"".join([new, *others]).decode(errors="replace"))
    return sum(text not in kept and text not in everywhere for text in map(_letters, gone))


def _letters(text: str) -> str:
    """What no formatter changes."""
    return re.sub(r"&#?\w+;|[\W_]+", "", text)
