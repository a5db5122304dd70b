"""Some change files in a few words, for the subject of their commit. Pure."""

import re

from git_alltoone.changes.pending import read_pending
from git_alltoone.model.changes import ADDED, CHANGED, REMOVED, SESSION, SETTING, Change
from git_alltoone.model.items import DECISION, LESSON
from git_alltoone.model.names import Files
from git_alltoone.text.escaping import printable
from git_alltoone.text.secrets import mask

_WIDTH = 67  # With "ctx: " before it, a subject's usual 72.


def summary(files: Files) -> str:
    """The change that tells most, and how many more there are. In English, like all our commits."""
    if not (changes := [entry.change for entry in read_pending(files).entries]):
        return ""
    first, more = min(changes, key=_worth), f" (+{len(changes) - 1} more)" if changes[1:] else ""
    names = [field.name for field in first.fields]
    did = next(
        (name for name in ("started", "progress") if name in names and first.did == CHANGED), first.did
    )
    head = "session" if first.item.kind == SESSION else f"{first.item.kind} {did}"
    # A note or a lesson may be forgotten later, and a commit's message can't follow it.
    if first.note or first.item.kind == LESSON or first.did == REMOVED or not first.item.text:
        return head + more
    # A site would take "fixes #1", "@name" or "[skip ci]" for an order.
    text = re.sub(r"[#@!](?=\w)|[][]|https?://", "", printable(mask(first.successor or first.item.text)))
    room = _WIDTH - len(head) - len(more) - 2
    return f"{head}: {text if len(text) <= room else text[: room - 1].rstrip() + '…'}{more}"


def _worth(change: Change) -> int:
    if change.item.kind in (SESSION, SETTING) or change.note or change.did == CHANGED:
        return 3 if change.item.kind == SESSION else 4
    return 0 if change.did != ADDED else 1 if change.item.kind == DECISION else 2
