"""Finding an item's details, and saying how they change. A card follows its item through any rewording."""

from collections.abc import Iterator

from git_alltoone.formats.details_file import as_named, values_of
from git_alltoone.memory.identity import Wordings
from git_alltoone.memory.memory import Memory
from git_alltoone.model.changes import CHANGED, Change, Field
from git_alltoone.model.details import LISTS, NO_DETAILS, Card, Details
from git_alltoone.model.items import DECISION, QUESTION, TASK, Item, by_key
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.records import ANSWER


class Wait(NamedTuple):
    item: Item
    is_open: bool
    answers: tuple[str, ...] = ()  # Of a question. There are two while clones dispute it.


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

    def waits(self, task: Item) -> list[Wait]:
        """What it comes after. A new item with the same words is another."""
        details = self.of(task)
        if not self.wordings.live(task) and (fate := self.wordings.fate(task)):
            details = self._memory.records.fates.details(fate)  # A closed task's card keeps the old words.
        tasks, questions = (Item(TASK, text) for text in details.after), details.questions
        return [self._wait(task, other) for other in (*tasks, *(Item(QUESTION, text) for text in questions))]

    def _wait(self, task: Item, other: Item) -> Wait:
        live, endings = self.wordings.live(other), self._memory.endings(other)
        answers = [entry.answer for entry in endings]
        if (self.wordings.has_past(other) if live else len(endings) > 1) and (
            own := (fates := self._memory.records.fates).meant_by(task)
        ):
            field = "after" if other.kind == TASK else "questions"
            keys = (
                name.partition(" ")[2] for name, text in fates.texts(own, field).items() if text == other.text
            )
            meant = list(filter(None, map(fates.of, keys)))
            live = live if any(fate.is_open for fate in meant) else None
            answers = (
                [c.writes.get(ANSWER, "") for fate in meant for c in fate.closings] if meant else answers
            )
        return Wait(live, True) if live else Wait(other, False, tuple(sorted(set(answers) - {""})))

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
