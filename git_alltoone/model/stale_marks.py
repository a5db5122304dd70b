"""What memory says of the code, and the marks on what the code has left behind."""

from git_alltoone.model.changes import note_change
from git_alltoone.model.items import LESSON, Item
from git_alltoone.model.notes import CONVENTION, FACT, SUPERSEDED_BY, WORK, Note
from git_alltoone.model.quick_typing import NamedTuple


class Claim(NamedTuple):
    """An item, a note or a convention."""

    item: Item
    note_id: str = ""
    scope: str = WORK
    places: tuple[str, ...] = ()  # The files and folders that it is for, from the top.

    @property
    def id(self) -> str:
        return self.note_id or self.item.id

    @property
    def lines(self) -> list[str]:
        """Each is in one piece in a memory file."""
        item = self.item
        parts = (item.text, item.reason, item.fix) if item.kind == LESSON else (item.line,)
        return [line for part in (*parts, item.detail) for line in part.splitlines()]


class Mark(NamedTuple):
    name: str  # As the claim has it.
    commit: str  # That took it away.
    path: str = ""  # The whole of it. A symbol has none.
    now: str = ""  # The path that it was renamed to.


class Stale(NamedTuple):
    claim: Claim
    marks: list[Mark]
    why: str


def claims_of(note: Note, note_id: str = "") -> list[Claim]:
    """None for an event or a quote, which tells of its own day and stays true."""
    if note.kind not in (FACT, CONVENTION, LESSON, "preference") or note.text.startswith(SUPERSEDED_BY):
        return []
    return [Claim(note_change(note).item._replace(date=note.at), note_id or note.id, note.scope)]
