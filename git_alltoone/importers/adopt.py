"""The changes that add what an importer found. What the memory has, or has closed, stays as it is."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from git_alltoone.formats.archive import ROLE
from git_alltoone.formats.item_lines import with_part
from git_alltoone.importers.found import LIVE, Found, FoundItem
from git_alltoone.locale import _
from git_alltoone.locale.terms import term
from git_alltoone.memory.details import Cards, fields_between, set_details
from git_alltoone.memory.memory import Memory
from git_alltoone.model.changes import ADDED, Change
from git_alltoone.model.errors import NeedsYes
from git_alltoone.model.fields import NO_DETAILS, Details
from git_alltoone.model.items import (
    DECISION,
    FILE,
    GOAL,
    LESSON,
    QUESTION,
    REOPENED,
    REWORDED,
    TASK,
    Item,
    by_key,
)
from git_alltoone.model.notes import Note
from git_alltoone.text.cleaning import quoted


class Adopted(NamedTuple):
    changes: list[Change]
    notes: list[Note]  # Only the new ones.
    notices: list[str]


def adopt(
    memory: Memory,
    found: Found,
    known: Sequence[Note],
    exists: Callable[[str], bool],
    ref: str,
    yes: bool = False,
) -> Adopted:
    """`known` is the notes that the memory has, oldest first. Ending a decision in force needs `yes`."""
    adopter = _Adopter(memory, known, ref)
    for entry in found.entries:
        adopter.follow_ticket(entry)
    adopter.add_live([entry.item for entry in _live(found.entries)], exists)
    adopter.add_details(_live(found.entries))
    is_open = by_key(entry.item for entry in _live(found.entries))
    adopter.add_closed([e for e in found.entries if e.state != LIVE and e.item.key not in is_open], yes)
    notes: dict[str, Note] = {}
    for note in (*adopter.notes, *found.notes):
        if note.text not in adopter.noted:
            notes.setdefault(note.text, note)
    return Adopted(adopter.changes, list(notes.values()), adopter.notices)


def _live(entries: list[FoundItem]) -> list[FoundItem]:
    """A task that is both open and done has come up again. A decision that is both was ended later."""
    ended = {entry.item.key for entry in entries if entry.item.kind == DECISION and entry.state != LIVE}
    return [entry for entry in entries if entry.state == LIVE and entry.item.key not in ended]


def _updated(own: Details, theirs: Details, earlier: str) -> Details:
    """`earlier` is the ticket as it was last imported. A text that it lacks is the user's, and stays."""
    is_theirs = all(line in earlier for line in own.description.split("\n") if not line.startswith("## "))
    return own._replace(
        description=theirs.description if is_theirs else own.description,
        owner=theirs.owner if own.owner in earlier else own.owner,
        priority=theirs.priority or own.priority,
        put=theirs.put,
        after=tuple(dict.fromkeys((*own.after, *theirs.after))),
    )


class _Adopter:
    def __init__(self, memory: Memory, known: Sequence[Note], ref: str) -> None:
        self.memory, self.goal, self.ref = memory, memory.goal, ref
        self.noted = {note.text for note in known}
        self.cards = {(note.ref, note.day): note for note in known if note.ref}
        kinds = (TASK, QUESTION, FILE, DECISION, LESSON)
        self.live = by_key(item for kind in kinds for item in memory.live(kind))
        self.decided = {item.text for item in self.live.values() if item.kind == DECISION}
        self.changes: list[Change] = []
        self.ended: dict[str, Item] = {}  # By these changes.
        self.notes: list[Note] = []
        self.notices: list[str] = []

    def follow_ticket(self, entry: FoundItem) -> None:
        """A ticket that has changed in its tracker since it was imported takes its task along."""
        card = entry.card
        if not card or card.text in self.noted or not (old := self.cards.get((card.ref, card.day))):
            return
        task = self.live.get(Item(TASK, old.text.partition("\n")[0]).key)
        if task is None:
            if entry.state == LIVE and self.memory.endings(entry.item):
                message = _(
                    "open in the source, but closed here, and left so: {text}", text=quoted(entry.item.text)
                )
                self.notices.append(message)
            return
        if task.key != entry.item.key:
            self._close(task, FoundItem(task, REWORDED, successor=entry.item.text))
            task = task._replace(text=entry.item.text)
            self.live[task.key] = task
        if entry.state != LIVE:
            self._close(task, entry)

    def add_live(self, items: list[Item], exists: Callable[[str], bool]) -> None:
        # Tasks come first to the room that the hot files have. Decisions and lessons fold to fit.
        for item in sorted(items, key=lambda i: (GOAL, TASK, QUESTION, FILE, DECISION, LESSON).index(i.kind)):
            if not self._is_new(item, exists):
                continue
            self.live[item.key] = item
            self.changes.append(Change(item, ADDED))
            self.goal = item.text if item.kind == GOAL else self.goal

    def add_details(self, entries: list[FoundItem]) -> None:
        """Of a ticket that is new, has changed, or was imported by a release that kept no details."""
        cards = Cards(self.memory)
        added = {change.item.key: at for at, change in enumerate(self.changes) if change.did == ADDED}
        renamed = {change.successor: change.item for change in self.changes if change.did == REWORDED}
        for entry in (entry for entry in entries if entry.card and entry.item.key in self.live):
            assert entry.card
            own = cards.card(renamed.get(entry.item.text, entry.item))
            if own and entry.card.text in self.noted:
                continue
            earlier = self.cards.get((entry.card.ref, entry.card.day))
            old = own.details if own else NO_DETAILS
            new = _updated(old, entry.details, earlier.text if earlier else "")
            if (at := added.get(entry.item.key)) is not None:
                self.changes[at] = self.changes[at]._replace(fields=fields_between(old, new))
            else:
                self.changes += set_details(entry.item, old, new)

    def add_closed(self, entries: list[FoundItem], yes: bool) -> None:
        for entry in entries:
            item, recorded = entry.item, self.memory.archive.about(entry.item)
            if item.key not in self.live:
                if not recorded and item.key not in self.ended:
                    self.ended[item.key] = item
                    self.changes.append(Change(item, entry.state, entry.successor, date=entry.ended))
            elif any(old.state == REOPENED for old in recorded):
                continue
            elif item.kind != DECISION:
                message = _(
                    "{state} in the source, but open here, and left so: {text}",
                    state=term(entry.state),
                    text=quoted(item.text),
                )
                self.notices.append(message)
            elif not yes:
                question = _(
                    "End the decision {text}, which the source calls {state}?",
                    text=quoted(item.line),
                    state=term(entry.state),
                )
                raise NeedsYes(question)
            else:
                self._close(self.live[item.key], entry)

    def _close(self, item: Item, entry: FoundItem) -> None:
        self.changes.append(Change(item, entry.state, entry.successor))
        self.ended[item.key] = self.live.pop(item.key)

    def _is_new(self, item: Item, exists: Callable[[str], bool]) -> bool:
        """What can't be an item here, and says something that no item does, becomes a note."""
        archive = self.memory.archive
        if item.text == self.goal and item.kind == GOAL:
            return False
        old = self.live.get(item.key)
        if item.kind == FILE and old and with_part(old.reason, item.reason) != old.reason:
            if all(role.item.reason != item.reason for role in archive.about(Item(ROLE, item.text))):
                self._note(item.line)
            return False
        is_bare = item.kind == DECISION and not item.reason
        if old or item.key in self.ended or archive.about(item) or (is_bare and item.text in self.decided):
            return False
        if item.kind == GOAL and self.goal:
            if self._note(f"Goal: {item.text}") and self.goal == self.memory.goal:
                message = _(
                    "memory keeps its goal, and {text} is a note; to replace the goal: git alltoone goal "
                    "TEXT --yes",
                    text=quoted(item.text),
                )
                self.notices.append(message)
            return False
        if item.kind == FILE and not exists(item.text):
            if self._note(item.line):
                self.notices.append(
                    _("{text} is not in the project, so it is a note and no key file", text=quoted(item.text))
                )
            return False
        return True

    def _note(self, text: str) -> bool:
        self.notes.append(Note(text, ref=self.ref))
        return text not in self.noted
