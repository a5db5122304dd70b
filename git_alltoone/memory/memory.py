"""A project's memory as one value, and what is live in it."""

import json
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

from git_alltoone.formats.archive import Archive
from git_alltoone.formats.details_file import DetailsFile
from git_alltoone.formats.json_text import Json, canonical
from git_alltoone.model.items import (
    DECISION,
    FILE,
    FOLDED,
    LESSON,
    LOG,
    QUESTION,
    TASK,
    Closed,
    Header,
    Item,
    Items,
    by_key,
    of_kind,
)
from git_alltoone.model.last_answer import keeps_last_answer
from git_alltoone.model.quick_typing import TYPE_CHECKING, NamedTuple
from git_alltoone.records.record_set import Records
from git_alltoone.text.dates import iso_date

if TYPE_CHECKING:
    from git_alltoone.text.packages import Place

# The kinds that wait in the backlog when the hot files are full.
QUEUED = (TASK, QUESTION, FILE)
DATED = (DECISION, LESSON)  # These are listed by their days, and then by rank.


class Disputes(NamedTuple):
    """What only a person can settle."""

    doubtful: Items = ()  # Listed, though somebody has closed it in other words or by hand.
    wordings: tuple[Items, ...] = ()  # Of one item, which clones reworded differently. The first is shown.
    rivals: tuple[Items, ...] = ()  # Two decisions that clones put in the place of the same one.
    side_by_side: tuple[Items, ...] = ()  # Two decisions on one subject, neither having seen the other.
    guards: Items = ()  # Decisions that clones recorded alike, but with guards for different places.
    answers: tuple[tuple[Closed, ...], ...] = ()  # To one question.
    orphans: Items = ()  # Their lines were cut by hand, and maybe retyped past knowing. They have details.
    guessed: tuple[tuple[Item, Item], ...] = ()  # Retyped past knowing, but in place. They have details.
    bad_lines: int = 0  # Of records.txt.


NO_DISPUTES = Disputes()


class Memory(NamedTuple):
    header: Header
    goal: str
    hot: Items  # Tasks, questions, key files, active decisions, and the lessons that the handoff shows.
    backlog: Items
    folded: Items  # Decisions still in force, under the decisions file's archive heading.
    spent: Items  # Ticked tasks that the handoff still shows.
    lessons: Items  # Those in lessons.md.
    archive: Archive
    details: DetailsFile
    records: Records
    log: tuple[Json, ...]
    triggers: tuple[str, ...]
    today: str
    disputes: Disputes = NO_DISPUTES
    renested: frozenset[str] = frozenset()  # The words of the items under which the records have other lines.
    # Of the hot and the waiting items. Empty while the records are unread: then the lists are in order.
    ranks: Mapping[str, float] = {}
    held_back: frozenset[str] = frozenset()  # Just put back in the backlog, so a refill stops at them.
    # Each decision's and lesson's place among those of its day. Empty where the lines' order says the same.
    places: Mapping[str, int] = {}
    place: "Place | None" = None  # For a REF: where it was typed, if not at the top.

    def seen_from(self, place: "Place | None") -> "Memory":
        return self._replace(place=place) if place else self

    def live(self, kind: str) -> Items:
        """Hot and cold as one list: tasks in order, decisions and lessons oldest first."""
        if kind not in (known := _live_lists(self)):
            known[kind] = self._live(kind)
        return known[kind]

    def _live(self, kind: str) -> Items:
        if kind == LESSON:
            shown = by_key(of_kind(self.hot, LESSON))
            stored = by_key(self.lessons)
            older = oldest_first(lesson for key, lesson in stored.items() if key not in shown)
            lines = (*older, *shown.values())  # Those that the handoff shows have no date there.
            return tuple(stored.get(x.key, x) for x in (self.by_day(lines) if self.places else lines))
        if kind == DECISION:
            active = by_key(of_kind(self.hot, DECISION))
            cold = by_key(oldest_first(self.folded_decisions()))
            return self.by_day((*without(cold.values(), active), *active.values()))
        return self.in_order(by_key(of_kind((*self.hot, *self.backlog), kind)).values())

    def by_day(self, items: Items) -> Items:
        """Decisions or lessons, oldest first. A line with no date has that of the line before it."""
        places, last = self.places, len(self.places)
        days = [""]
        for item in items:
            days.append(iso_date(item.date) or days[-1])
        dated = sorted(zip(days[1:], items, strict=True), key=lambda p: (p[0], places.get(p[1].key, last)))
        return tuple(item for _, item in dated)

    def folded_decisions(self) -> Items:
        return (*(entry.item for entry in self.archive.in_state(DECISION, FOLDED)), *self.folded)

    def in_order(self, items: Iterable[Item]) -> Items:
        """By rank. Equal ranks come from clones that wrote side by side, and go by words."""
        ranks, items = self.ranks, tuple(items)
        if not ranks:
            return items
        ranked = sorted(
            (item for item in items if item.kind in QUEUED),
            key=lambda item: (QUEUED.index(item.kind), ranks.get(item.key, 1e300), item.key),
        )
        return (*ranked, *(item for item in items if item.kind not in QUEUED))

    def endings(self, item: Item) -> list[Closed]:
        """Of any item with these words. One that is live may have had an earlier life."""
        return [entry for entry in self.archive.about(item) if entry.ended]


@keeps_last_answer
def _live_lists(memory: Memory) -> dict[str, Items]:
    """By kind. `Memory.live` fills it."""
    return {}


def oldest_first(items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=lambda item: iso_date(item.date))


def without(items: Iterable[Item], keys: Collection[str]) -> Items:
    return tuple(item for item in items if item.key not in keys)


def below(items: Items, item: Item, above: str) -> Items:
    """With the item after the one with that id, or first after "nothing". If that one is gone, it stays."""
    others = without(items, {item.key})
    ids = ["nothing", *(other.id for other in others)]
    if above not in ids:
        return items if len(others) < len(items) else (*items, item)
    return (*others[: ids.index(above)], item, *others[ids.index(above) :])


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
