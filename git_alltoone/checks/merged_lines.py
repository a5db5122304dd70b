"""What can be told of a past merge without doing it again: from its files' ids, and from their lines."""

import re
from collections.abc import Sequence

from git_alltoone.model import names
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.shared_start import shared_start

# Lines that say nothing of an item: the header's, which a merge writes anew, the seal, and bare punctuation.
_UNTELLING = re.compile(rb'\s*"?(version|updated|chat_ref|source)"?:|seal [0-9a-f]{16}\b|[\s\[\]{}]*$')
_GROWING = (names.RECORDS, names.ARCHIVE)


class Versions(NamedTuple):
    """The ids of one file's content around a merge. Where there is no such file, the id is empty."""

    base: str
    ours: str
    theirs: str
    merged: str

    @property
    def is_plain(self) -> bool:
        """The sides have at most one change between them, and the merge has it."""
        changes = {self.ours, self.theirs} - {self.base}
        return len(changes) <= 1 and self.merged in (changes or {self.base})

    @property
    def is_one_sided(self) -> bool:
        return not self.is_plain and self.merged in (self.base, self.ours, self.theirs, "")


def lines_of(name: str, data: bytes) -> frozenset[bytes]:
    """In JSON a line gains or loses its comma with its neighbour, so commas are left out."""
    lines = data.splitlines()
    return frozenset((line.rstrip(b",") for line in lines) if name == names.STATE else lines)


def keeps_both_sides(name: str, versions: Sequence[bytes]) -> bool:
    """Whether the merge has each line that a side added, and none that a side removed."""
    start = versions[0].rfind(b"\n", 0, shared_start(versions)) + 1 if name in _GROWING else 0
    base, ours, theirs, merged = (lines_of(name, data[start:]) for data in versions)
    lost = (ours - merged | theirs - merged) - base
    revived = (base - ours | base - theirs) & merged
    return all(_UNTELLING.match(line) for line in lost | revived)


def adds_nothing(ours: Files, theirs: Files, merged: Files) -> bool:
    """Whether each line of the merge is from one of its sides."""
    for name, data in merged.items():
        sides = lines_of(name, ours.get(name, b"")) | lines_of(name, theirs.get(name, b""))
        if not all(_UNTELLING.match(line) for line in lines_of(name, data) - sides):
            return False
    return True
