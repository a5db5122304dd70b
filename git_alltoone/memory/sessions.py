"""What the resume log says of the last session."""

import json
from contextlib import suppress

from git_alltoone.formats.json_text import Json, canonical
from git_alltoone.memory.memory import Memory
from git_alltoone.model.items import FOLDED, LOG

_AT_ONCE = 3


def last_sessions(memory: Memory) -> list[Json]:
    """The entries of the highest version. Two clones may each have one, and a long one has folded at once."""
    entries = list(memory.log)
    if not all(type(entry.get("v")) is int for entry in entries):
        return entries[-1:]
    for closed in memory.archive.newest(LOG, FOLDED, 10):
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            entry = json.loads(closed.item.text)
            # A session that waits in a change file has the version that gathering will give.
            if entry["v"] <= memory.header.version + 1 and type(entry.get("note", "")) is str:
                entries.insert(len(entries) - len(memory.log), entry)
    newest = max((entry["v"] for entry in entries), default=0)
    last = {canonical(entry): entry for entry in entries if entry["v"] == newest}
    return list(last.values())[-_AT_ONCE:]
