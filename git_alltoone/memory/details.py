"""Finding an item's details, and saying how they change. An entry follows its item through any rewording."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from git_alltoone.formats import vocabulary
from git_alltoone.formats.details_file import as_named, values_of
from git_alltoone.locale import _
from git_alltoone.locale.terms import term
from git_alltoone.memory.identity import Identities
from git_alltoone.memory.memory import Memory
from git_alltoone.model.changes import CHANGED, Change, Field
from git_alltoone.model.errors import Refusal
from git_alltoone.model.fields import (
    DATE,
    FIELDS,
    FLAG,
    LIST,
    LISTS,
    MARKDOWN,
    NO_DETAILS,
    NUMBER,
    REF,
    Details,
    DetailsEntry,
    Row,
    is_allowed,
    is_set,
)
from git_alltoone.model.items import DECISION, QUESTION, TASK, Item, by_key
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.records import ANSWER
from git_alltoone.text.cleaning import clean, quoted
from git_alltoone.text.dates import day_in

Given = Mapping[str, Sequence[str]]  # What a user gave for some fields, by their public names.


class Wait(NamedTuple):
    item: Item
    is_open: bool
    answers: tuple[str, ...] = ()  # Of a question. There are two while clones dispute it.


class AllDetails:
    """For one state of memory."""

    def __init__(self, memory: Memory) -> None:
        self.identities = Identities(memory)
        self._memory, self._file = memory, memory.details

    def of(self, item: Item) -> Details:
        entry = self.entry(item)
        return entry.details if entry else NO_DETAILS

    def if_open(self, item: Item) -> Details:
        """For words that are being added. An earlier item that had them keeps its details."""
        return self.of(item) if self.identities.live(item) else NO_DETAILS

    def entry(self, item: Item) -> DetailsEntry | None:
        if not self._file:
            return None
        entries = self._file.named(item)
        if not entries and self.identities.live(item):
            return None
        if not (fate := self.identities.fate(item)):
            return entries[-1] if entries else None
        return next(filter(None, map(self._file.with_key, fate.keys)), None)

    def waits(self, task: Item) -> list[Wait]:
        """What it comes after. A new item with the same words is another."""
        details = self.of(task)
        if not self.identities.live(task) and (fate := self.identities.fate(task)):
            details = self._memory.records.fates.details(fate)  # A closed task's entry keeps the old words.
        tasks, questions = (Item(TASK, text) for text in details.after), details.questions
        return [self._wait(task, other) for other in (*tasks, *(Item(QUESTION, text) for text in questions))]

    def parent(self, task: Item) -> Item | None:
        """The open task that it is a part of."""
        found = (self._wait(task, Item(TASK, text), "parent") for text in self.of(task).parent)
        return next((wait.item for wait in found if wait.is_open and wait.item.key != task.key), None)

    def closed_subtasks(self, task: Item) -> int:
        if not self._has_subtasks:
            return 0
        fates = self._memory.records.fates
        own = fates.live(task)
        names = [f"parent {key}" for key in own.keys] if own else []
        keys = {key for name in names for key in self._subtask_keys.get(name, ())}
        closed = (fate for fate in map(fates.of, keys) if fate and not fate.is_open)
        return len({fate.wording for fate in closed if not fate.entries("parent").keys().isdisjoint(names)})

    @cached_property
    def _has_subtasks(self) -> bool:
        """Spares reading the records where no task has ever had one."""
        text = self._file.text("en", "")
        return any(f"{label}:" in text for label in vocabulary.spellings("fields", "parent"))

    @cached_property
    def _subtask_keys(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for record in self._memory.records.fates.records.values():
            for name in (name for name in record.writes if name.startswith("parent ")):
                found.setdefault(name, []).extend(record.keys or (record.tag,))
        return found

    def _wait(self, task: Item, other: Item, field: str = "") -> Wait:
        live, endings = self.identities.live(other), self._memory.endings(other)
        answers = [entry.answer for entry in endings]
        if (self.identities.has_past(other) if live else len(endings) > 1) and (
            own := (fates := self._memory.records.fates).meant_by(task)
        ):
            field = field or ("after" if other.kind == TASK else "questions")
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
        """What has an entry, and is nowhere in memory."""
        archive = self._memory.archive
        detailed = (
            item for item in by_key(self._file.items()).values() if item.kind in (TASK, QUESTION, DECISION)
        )
        unlisted = (
            item for item in detailed if not (self.identities.live(item) or archive.has_text(item.line))
        )
        lost = [item for item in unlisted if self._file.named(item) and not archive.about(item)]
        return [*lost, *self._memory.disputes.orphans]


def with_typed(details: Details, typed: Given) -> Details:
    """A field that is given no text is cleared."""
    for row in (row for row in FIELDS if row.kind and row.key in typed and row.shape != REF):
        texts = [text for given in typed[row.key] if (text := clean(given, row.title, required=False))]
        value = tuple(dict.fromkeys(texts)) if row.shape == LIST else _one_value(row, "\n".join(texts))
        details = details._replace(**{row.name: value})  # type: ignore[arg-type]
    return details


def also_in(details: Details, paths: Sequence[str]) -> Details:
    """Adding the same item again only adds to where it applies."""
    return details._replace(paths=tuple(dict.fromkeys((*details.paths, *paths))))


def _one_value(row: Row, text: str) -> str:
    if row.shape == DATE and text:
        if not (day := day_in(text)):
            raise Refusal(
                _("{typed} is no date that can be read in one way", typed=quoted(text)),
                _("write it as YYYY-MM-DD"),
            )
        return day
    if row.shape != NUMBER:
        return text if row.shape == MARKDOWN else " ".join(text.split())
    if not is_allowed(row.name, number := text.upper().removeprefix("P").removeprefix("NONE")):
        message = _("a {field} can't be {typed}", field=term(row.key), typed=quoted(text))
        raise Refusal(
            message, _("give {first} to {last}, or none", first=row.choices[0], last=row.choices[-1])
        )
    return number


def marks_of(details: Details, but: str = "") -> list[str]:
    """What stands beside an item in a listing: all of it, or all but one shape."""
    values = ((row, getattr(details, row.name)) for row in FIELDS if row.mark and row.shape != but)
    values = ((row, value) for row, value in values if row.shape != FLAG or is_set(value))
    return [
        _(row.mark, value=", ".join(value) if row.shape == LIST else value) for row, value in values if value
    ]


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
