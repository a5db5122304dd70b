"""What a merge dropped: its result against the one that the driver would have given."""

import re

from git_alltoone.changes.overlay import as_gathered
from git_alltoone.formats import markdown
from git_alltoone.formats.details_file import values_of
from git_alltoone.memory.formatters import spelt_alike
from git_alltoone.memory.load import read_memory
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.parsed_files import parse_files
from git_alltoone.merge.files import merge_files, without_markers
from git_alltoone.model import names
from git_alltoone.model.claims import STARTED
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.items import DECISION, FILE, GOAL, LESSON, QUESTION, TASK, Item
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.records import UNSEEN
from git_alltoone.text.secrets import mask

_NOTE, _DETAIL = "note", "detail"


class Dropped(NamedTuple):
    lost: list[Item]  # One side added them, and the merge has them nowhere.
    revived: list[Item]  # One side closed them, and the merge lists them.

    def __bool__(self) -> bool:
        return bool(self.lost or self.revived)


class Holdings(NamedTuple):
    """All that a state of the files holds as live."""

    items: dict[str, Item]
    memory: Memory | None

    def accounts_for(self, item: Item) -> bool:
        if item.key in self.items or not (self.memory and self.memory.archive.about(item)):
            return item.key in self.items
        fate = self.memory.records.fates.meant_by(item)
        return not fate or fate.is_open or not all(UNSEEN in closing.writes for closing in fate.closings)

    def reopened(self, item: Item) -> bool:
        """Since the merge that brought it back: it was closed here, and then opened or added again."""
        return bool(
            self.memory and self.memory.archive.about(item) and item not in self.memory.disputes.doubtful
        )


def settled(files: Files) -> dict[str, bytes]:
    """The files with every conflict that git left in them merged."""
    return {name: without_markers(name, data) for name, data in files.items()}


def expected_merge(base: Files, ours: Files, theirs: Files) -> dict[str, bytes]:
    return merge_files(settled(base), settled(ours), settled(theirs))


def dropped_side(base: Files, ours: Files, theirs: Files, merged: Files) -> Dropped:
    """Empty also where something can't be read, which is a finding of its own."""
    try:
        wanted: Files = expected_merge(base, ours, theirs)
        if wanted == merged:
            return Dropped([], [])
        wanted, merged = spelt_alike(wanted, merged)
        before, expected, actual = map(holdings, (spelt_alike(settled(base), wanted)[0], wanted, merged))
    except Unreadable:
        return Dropped([], [])
    lost = [item for key, item in expected.items.items() if key not in before.items]
    revived = [item for key, item in before.items.items() if key not in expected.items and item.kind != GOAL]
    return still_dropped(Dropped(lost, revived), actual)


def still_dropped(dropped: Dropped, now: Holdings) -> Dropped:
    if now.memory is None:
        return Dropped([], [])
    return Dropped(
        [item for item in dropped.lost if not now.accounts_for(item) and mask(item.line) == item.line],
        [item for item in dropped.revived if item.key in now.items and not now.reopened(item)],
    )


def holdings(files: Files) -> Holdings:
    if not files.keys() & set(names.HOT):
        return Holdings({}, None)
    if records := files.get(names.RECORDS):  # The seal's time would excuse hot files that are one side's.
        files = {**files, names.RECORDS: re.sub(rb"(?m)^(seal \w+) .*", rb"\1", records)}
    parsed = parse_files(as_gathered(files))
    memory = read_memory(parsed, "")
    items = [item for kind in (TASK, DECISION, QUESTION, FILE, LESSON) for item in memory.live(kind)]
    items += [Item(GOAL, memory.goal)] if memory.goal else []
    for entry in memory.details.entries():
        values = ((name, value) for name, value in values_of(entry.details) if name != STARTED)
        items += [Item(_DETAIL, f"{name} of {entry.key}: {value}") for name, value in values]
    for name, text in parsed.texts.items():
        if name == names.CONVENTIONS or names.is_notes(name):
            blocks = (block for section in markdown.parse(text).sections for block in section.blocks)
            items += [
                Item(_NOTE, markdown.read_bullet(b.raw).text) for b in blocks if b.kind == markdown.BULLET
            ]
    return Holdings({item.key: item for item in items}, memory)
