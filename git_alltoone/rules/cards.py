"""Finding an item's details, and saying how they change. A card follows its item through any rewording."""

from collections.abc import Iterator

from git_alltoone.formats.details_file import as_named, values_of
from git_alltoone.model.changes import CHANGED, Change, Field
from git_alltoone.model.details import LISTS, NO_DETAILS, Card, Details
from git_alltoone.model.items import DECISION, QUESTION, TASK, Item, by_key
from git_alltoone.rules.memory import Memory
from git_alltoone.rules.wordings import Wordings


class Cards:
    """For one state of memory."""

    def __init__(self, memory: Memory) -> None:
        self.wordings = Wordings(memory)
        self._memory, self._file = memory, memory.details

    def of(self, item: Item) -> Details:
        card = self.card(item)
        return card.details if card else NO_DETAILS

    def if_open(self, item: Item) -> Details:
        """For words that are being added. An earlier item that had them keeps its details."""
        return self.of(item) if self.wordings.live(item) else NO_DETAILS

    def card(self, item: Item) -> Card | None:
        if not self._file:
            return None
        cards = self._file.named(item)
        if not cards and self.wordings.live(item):
            return None
        if not (fate := self.wordings.fate(item)):
            return cards[-1] if cards else None
        return next(filter(None, map(self._file.with_key, fate.keys)), None)

    def waits(self, task: Item) -> list[tuple[Item, bool]]:
        """What it comes after, each with whether that is open. A new item with the same words is another."""
        details = self.of(task)
        named = [
            *(Item(TASK, text) for text in details.after),
            *(Item(QUESTION, text) for text in details.questions),
        ]
        found = {
            item.key: (live or item, bool(live)) for item in named for live in [self.wordings.live(item)]
        }
        if any(is_open and self._memory.endings(item) for item, is_open in found.values()):
            fates = self._memory.records.fates
            own = fates.meant_by(task)
            keys = (
                name.partition(" ")[2]
                for field in ("after", "questions")
                for name in (own.entries(field) if own else ())
            )
            still = {fate.wording.key for fate in map(fates.of, keys) if fate and fate.is_open}
            return [(item, key in still) for key, (item, _) in found.items()]
        return list(found.values())

    def orphans(self) -> list[Item]:
        """What has a card, and is nowhere in memory."""
        archive = self._memory.archive
        carded = (
            item for item in by_key(self._file.items()).values() if item.kind in (TASK, QUESTION, DECISION)
        )
        unlisted = (item for item in carded if not (self.wordings.live(item) or archive.has_text(item.line)))
        lost = [item for item in unlisted if self._file.named(item) and not archive.about(item)]
        return [*lost, *self._memory.disputes.orphans]


def fields_between(old: Details, new: Details) -> tuple[Field, ...]:
    """An entry that a list gains has no old value, and one that it loses has no new one."""
    return tuple(_fields_between(old, new))


def set_details(item: Item, old: Details, new: Details) -> list[Change]:
    fields = fields_between(old, new)
    return [Change(as_named(item), CHANGED, fields=fields)] if fields else []


def _fields_between(old: Details, new: Details) -> Iterator[Field]:
    was, now = list(values_of(old)), list(values_of(new))
    for name in Details._fields:
        if name in LISTS:
            yield from (Field(name, text, "") for one, text in was if one == name and (one, text) not in now)
            yield from (Field(name, "", text) for one, text in now if one == name and (one, text) not in was)
        elif getattr(old, name) != getattr(new, name):
            yield Field(name, getattr(old, name), getattr(new, name))
