"""Following an item through its rewordings, whoever made them."""

from collections.abc import Iterable
from functools import cached_property

from git_alltoone.memory.memory import Memory
from git_alltoone.model.claims import KEY
from git_alltoone.model.items import DECISION, FILE, LESSON, QUESTION, REWORDED, TASK, Item, by_key, successor
from git_alltoone.model.quick_typing import TYPE_CHECKING

if TYPE_CHECKING:
    from git_alltoone.records.fate import Fate

_KINDS = (TASK, QUESTION, DECISION, FILE, LESSON)
_MOST_REWORDINGS = 100  # A hand-edited archive may lead in a circle.


class Identities:
    """For one state of memory. It reads the records only when it must."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._live: dict[str, dict[str, Item]] = {}

    def live(self, item: Item) -> Item | None:
        """The item as memory lists it."""
        if item.kind not in self._live:
            self._live[item.kind] = by_key(self._memory.live(item.kind)) if item.kind in _KINDS else {}
        return self._live[item.kind].get(item.key)

    def has_past(self, item: Item) -> bool:
        """Whether another item may have had these words. If the records are read already, they can say."""
        return self._memory.records.is_changed or bool(self._memory.archive.about(item))

    def fate(self, item: Item) -> "Fate | None":
        """None where the words can mean only one item, so that its entry is the one with those words."""
        if item.kind not in _KINDS or not self.has_past(item):
            return None
        return self._memory.records.fates.meant_by(item)

    def known(self, item: Item) -> Item:
        """What the item is called now. It may be closed."""
        for _ in range(_MOST_REWORDINGS):
            if self.live(item):
                break
            fate = self.fate(item)
            if fate and fate.wording.text and fate.wording.key != item.key:
                return self.live(fate.wording) or fate.wording
            endings = self._memory.endings(item)  # From before there were records.
            if not endings or endings[-1].state != REWORDED:
                break
            item = successor(item, endings[-1].successor)
        return self.live(item) or item

    def earlier(self, item: Item) -> list[Item]:
        """What it was called before, the nearest first."""
        found = by_key([item])
        for one in (pending := [item]):
            older = self._earlier.get(one.key, ())
            pending += (found.setdefault(old.key, old) for old in older if old.key not in found)
        return pending[1:]

    @cached_property
    def _earlier(self) -> dict[str, list[Item]]:
        found: dict[str, list[Item]] = {}
        for entry in (entry for kind in _KINDS for entry in self._memory.archive.in_state(kind, REWORDED)):
            found.setdefault(successor(entry.item, entry.successor).key, []).append(entry.item)
        return found

    def names(self, item: Item) -> tuple[str, ...]:
        """By which another clone finds the item: its wordings, the latest first, and its keys."""
        fate = self._memory.records.fates.meant_by(item) if item.kind in _KINDS else None
        texts = (one.line if one.kind == DECISION else one.text for one in (item, *self.earlier(item)))
        return (*texts, *(KEY + key for key in (fate.keys if fate else ())))

    def named(self, kind: str, names: Iterable[str]) -> Item | None:
        """The live item that somebody knows by these names. Words count only if the keys are unknown."""
        names = list(names)
        texts = [Item(kind, name) for name in names if not name.startswith(KEY)]
        if len(texts) < len(names) and any(map(self.has_past, texts)):
            fates = self._memory.records.fates
            if found := list(filter(None, (fates.of(name[1:]) for name in names if name.startswith(KEY)))):
                return next((self.live(fate.wording) for fate in found if fate.is_open), None)
        return next(filter(None, (self.live(self.known(text)) for text in texts)), None)
