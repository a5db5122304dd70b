"""The changes that add what an importer found. What the memory has, or has closed, stays as it is."""

from collections.abc import Callable, Sequence

from git_alltoone.formats.archive import ROLE
from git_alltoone.formats.item_lines import with_part
from git_alltoone.importers.found import LIVE, Adopted, Found, FoundItem
from git_alltoone.importers.trackers.follow import follow
from git_alltoone.locale import _
from git_alltoone.locale.terms import term
from git_alltoone.memory.memory import Memory
from git_alltoone.model.changes import ADDED, Change
from git_alltoone.model.errors import NeedsYes
from git_alltoone.model.items import (
    DECISION,
    FILE,
    GOAL,
    LESSON,
    QUESTION,
    REOPENED,
    TASK,
    Item,
    by_key,
)
from git_alltoone.model.notes import Note
from git_alltoone.text.cleaning import quoted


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
    adopter.add_live([entry.item for entry in _live(found.entries)], exists)
    is_open = by_key(entry.item for entry in _live(found.entries))
    adopter.add_closed([e for e in found.entries if e.state != LIVE and e.item.key not in is_open], yes)
    notes: dict[str, Note] = {}
    for note in (*adopter.notes, *found.notes):
        if note.text not in adopter.noted:
            notes.setdefault(note.text, note)
    tasks = follow(memory, found.tickets, known)
    return Adopted(
        tasks.changes + adopter.changes, [*tasks.notes, *notes.values()], tasks.notices + adopter.notices
    )


def _live(entries: list[FoundItem]) -> list[FoundItem]:
    """A task that is both open and done has come up again. A decision that is both was ended later."""
    ended = {entry.item.key for entry in entries if entry.item.kind == DECISION and entry.state != LIVE}
    return [entry for entry in entries if entry.state == LIVE and entry.item.key not in ended]


class _Adopter:
    def __init__(self, memory: Memory, known: Sequence[Note], ref: str) -> None:
        self.memory, self.goal, self.ref = memory, memory.goal, ref
        self.noted = {note.text for note in known}
        kinds = (TASK, QUESTION, FILE, DECISION, LESSON)
        self.live = by_key(item for kind in kinds for item in memory.live(kind))
        self.decided = {item.text for item in self.live.values() if item.kind == DECISION}
        self.changes: list[Change] = []
        self.ended: dict[str, Item] = {}  # By these changes.
        self.notes: list[Note] = []
        self.notices: list[str] = []

    def add_live(self, items: list[Item], exists: Callable[[str], bool]) -> None:
        # Tasks come first to the room that the hot files have. Decisions and lessons fold to fit.
        for item in sorted(items, key=lambda i: (GOAL, TASK, QUESTION, FILE, DECISION, LESSON).index(i.kind)):
            if not self._is_new(item, exists):
                continue
            self.live[item.key] = item
            self.changes.append(Change(item, ADDED))
            self.goal = item.text if item.kind == GOAL else self.goal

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
