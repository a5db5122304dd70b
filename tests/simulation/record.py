"""What a clone should list, known from what was done alone. It shares no code with the product.

An item is the event that added it. Every other event writes to some items' fields, and replaces the writes
that its clone knew of. To revert an event is to leave it out.
"""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import permutations

TEXT, REASONS, ENDED, PLACE = "text", "reasons", "ended", "place"
AHEAD = "ahead"  # Of tasks that are more urgent.
FIRST, LAST, PUT_OFF = "first", "last", "put off"
GOAL = "goal"


@dataclass(frozen=True, eq=False)
class Event:
    number: int
    kind: str
    text: str  # The item's, as its writer saw it.
    writes: dict
    of: frozenset = frozenset()  # The numbers of the items that it is about. With none it adds one.
    saw: frozenset = field(default=frozenset(), repr=False)  # Of all the events that its clone knew of.
    wordings: frozenset = field(default=frozenset(), repr=False)  # Its text, and any rivals.
    is_blind: bool = False  # Typed into a change file, which then doesn't say what its writer saw.

    def replaces(self, other):
        """If both write to one field."""
        is_same = self.kind == GOAL or (self.of and self.of & (other.of or {other.number}))
        return bool(is_same) and other.number in self.saw


@dataclass(frozen=True)
class Ending:
    outcome: str = ""  # The answer, or the decision that supersedes.


@dataclass(frozen=True)
class Above:
    """The place of a line that was typed above others."""

    placings: frozenset  # The numbers of the events that had placed those.


class Item:
    """Open items with the same words are one, with several numbers."""

    def __init__(self, events, parts=()):
        self.events, self.kind, self.parts = events, events[0].kind, parts
        self.numbers = frozenset(event.number for event in events if not event.of)

    def last(self, name):
        """The writes to that field which no other knew of."""
        writes = [event for event in self.events if name in event.writes]
        return [event for event in writes if not any(other.replaces(event) for other in writes)]

    def values(self, name):
        return {event.writes[name] for event in self.last(name)}

    @cached_property
    def closings(self):
        return [event for event in self.last(ENDED) if event.writes[ENDED]]

    @cached_property
    def unclosed(self):
        """A closing ends only the wordings that it saw."""
        if self.parts:
            return set().union(*(part.unclosed for part in self.parts))
        wordings = self.last(TEXT)
        return {e.writes[TEXT] for e in wordings if not any(e.number in c.saw for c in self.closings)}

    @cached_property
    def key(self):
        return self.kind, max(self.unclosed or self.values(TEXT))

    @property
    def is_in_doubt(self):
        return bool(self.unclosed and self.closings)

    @property
    def wordings(self):
        return self.values(TEXT)

    @property
    def reasons(self):
        """A decision's why, a key file's roles, a lesson's causes and fixes. Side by side they are joined."""
        return frozenset().union(*self.values(REASONS))

    @cached_property
    def urgency(self):
        return -1 if any(self.values(AHEAD)) else min(self.values("priority"), default=2)

    def ever_said(self, text):
        return any(event.writes.get(TEXT) == text for event in self.events)


class Record:
    def __init__(self, events):
        self.numbers = numbers_of(events)
        by_item, groups = {}, {}
        events = sorted(events, key=lambda event: event.number)
        for event in (event for event in events if event.kind != GOAL):
            for number in (event.of or {event.number}) & self.numbers:
                by_item.setdefault(number, []).append(event)
        self.items = {number: Item(own) for number, own in by_item.items()}
        self.closed = [item for item in self.items.values() if not item.unclosed]
        for item in (item for item in self.items.values() if item.unclosed):
            groups.setdefault(item.key, []).append(item)
        self.open = {key: as_one(group) for key, group in groups.items()}
        goals = [event for event in events if event.kind == GOAL]
        self.goals = [event.text for event in Item(goals).last(TEXT)] if goals else []  # The latest is last.

    def of_kind(self, *kinds):
        return [item for key, item in sorted(self.open.items()) if key[0] in kinds]

    def last_closed(self, kind):
        """For each text that no open item ever had, the item that was plainly the last to be closed."""
        found = []
        for key in sorted({item.key for item in self.closed if item.kind == kind}):
            items = [item for item in self.items.values() if item.kind == kind and item.ever_said(key[1])]
            if all(not item.unclosed and item.key == key for item in items):
                whole = as_one(items)
                meant = {closing.of or frozenset({closing.number}) for closing in whole.closings}
                if len(meant) == 1:
                    found.append(as_one([item for item in items if item.numbers <= min(meant)]))
        return found

    def order(self):
        """The pairs of items whose first must be listed before its second.

        The more urgent task is first. Items that clones added without knowing of each other may come in any
        order. A task that they placed side by side has the earliest of its places, and another item has any.
        """

        def precedes(one, other):
            if one.urgency != other.urgency:
                return one.urgency < other.urgency
            firsts = (all(_precedes(a, b) for b in other.last(PLACE)) for a in one.last(PLACE))
            return any(firsts) if one.kind == "task" else all(firsts)

        pairs = permutations(self.open.values(), 2)
        return [
            (one.key, other.key) for one, other in pairs if one.kind == other.kind and precedes(one, other)
        ]


record_of = lru_cache(16)(Record)  # Of a frozenset of events.


def as_one(items):
    if len(items) == 1:
        return items[0]
    return Item(sorted({e for item in items for e in item.events}, key=lambda e: e.number), items)


def numbers_of(events):
    return frozenset(event.number for event in events)


def _precedes(one, other):
    ours, theirs = one.writes[PLACE], other.writes[PLACE]
    if isinstance(ours, Above) and other.number in ours.placings:
        return True
    if (ours == PUT_OFF) != (theirs == PUT_OFF):
        return theirs == PUT_OFF and ours in (FIRST, LAST)
    if other.number in one.saw:
        return ours == FIRST
    return one.number in other.saw and theirs in (LAST, PUT_OFF)
