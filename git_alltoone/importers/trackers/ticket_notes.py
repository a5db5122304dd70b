"""The note with a ticket's whole record. It ties the ticket to its task for the next import.

The first line is the task's wording. The last lines are the fields that the import gave the task, so that
the next one can tell a change in the source from the user's.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from git_alltoone.importers.found import Ticket
from git_alltoone.importers.lines import shortened
from git_alltoone.model.items import Item
from git_alltoone.model.notes import Note
from git_alltoone.text.dates import day_in

_FIELDS = "\nImported as:"
_AGAIN = "\nagain: "
_ALIKE = 0.75

Given = list[tuple[str, str]]  # Fields' names and values. A name may come more than once.


class Earlier(NamedTuple):
    """What was imported of one ticket."""

    task: Item  # In its present wording. It may be closed, or nowhere.
    notes: list[Note]  # The oldest first.

    @property
    def name(self) -> str:
        return self.notes[-1].text.partition("\n")[0]

    @property
    def text(self) -> str:
        return re.sub(rf"{_AGAIN}\d+$", "", self.notes[-1].text)

    @property
    def given(self) -> Given | None:
        """None if no note says."""
        for note in reversed(self.notes):
            if _FIELDS in note.text:
                lines = note.text.rpartition(_FIELDS)[2].split("\n")
                return [
                    (name, value) for name, __, value in (line.partition(": ") for line in lines) if value
                ]
        return None

    def has_title(self, ticket: Ticket, spellings: Sequence[str]) -> bool:
        if ticket.plan:
            return _head(self)[1] == ticket.title
        return self.name in spellings or ticket.title in self.text.split("\n", 2)[1:2]


def ticket_note(ticket: Ticket, name: str, given: Given | None) -> Note:
    is_plain = ticket.title == name if ticket.plan else ticket.title in name
    lines = (name, "" if is_plain else ticket.title, ticket.place, ticket.record.strip())
    fields = "" if given is None else _FIELDS + "".join(f"\n{name}: {value}" for name, value in given)
    return Note("\n".join(filter(None, lines)) + fields, at=day_in(ticket.created), ref=ticket.ref)


def again(note: Note, earlier: Earlier) -> Note:
    """A ticket that is as it once was needs a new note, and memory takes no note twice."""
    is_known = any(old.text == note.text for old in earlier.notes)
    return note._replace(text=f"{note.text}{_AGAIN}{len(earlier.notes)}") if is_known else note


def earlier_ones(notes: Iterable[Note], task_of: Callable[[str], Item]) -> list[Earlier]:
    """A plan's notes belong together by their task, since its ids may change."""
    found: dict[tuple[str, ...], Earlier] = {}
    for note in notes:
        task, plan = task_of(note.text.partition("\n")[0]), plan_of(note)
        key = (plan, task.key) if plan else (note.ref, task.key)
        old = found.pop(key, None)
        found[key] = Earlier(task, [*(old.notes if old else ()), note])
    return list(found.values())


def is_ticket_note(note: Note, tracker: str) -> bool:
    """Of any tracker. An earlier release's has no fields, and is known only by its ref."""
    is_ours = note.ref.startswith(f"{tracker}:") and not note.ref.endswith((".md", ".json"))
    return is_ours or bool(note.ref and _FIELDS in note.text)


def plan_of(note: Note) -> str:
    return note.ref.rpartition("#")[0]


def matched(
    tickets: Sequence[Ticket], earlier: Sequence[Earlier], is_open: Callable[[Item], bool]
) -> dict[Ticket, Earlier]:
    """The tickets that were imported before. A tracker's ids last, and a plan's are only its numbering."""
    found: dict[Ticket, Earlier] = {}
    by_id = {(one.notes[-1].ref, day): one for one in earlier for day in ("", one.notes[-1].day)}
    plans: dict[str, list[Ticket]] = {}
    for ticket in tickets:
        if ticket.plan:
            plans.setdefault(ticket.ref.rpartition("#")[0], []).append(ticket)
        elif one := by_id.pop((ticket.ref, day_in(ticket.created)), None):
            found[ticket] = one
    for plan, own in plans.items():
        found |= _matched_in_plan(own, [one for one in earlier if plan_of(one.notes[-1]) == plan], is_open)
    return found


def _matched_in_plan(
    tickets: list[Ticket], earlier: list[Earlier], is_open: Callable[[Item], bool]
) -> dict[Ticket, Earlier]:
    found: dict[Ticket, Earlier] = {}
    left = dict(enumerate(earlier))
    heads = {at: _head(one) for at, one in left.items()}

    def match(start: int, end: int, fits: Callable[[Ticket, Earlier], bool] = lambda *__: True) -> None:
        index: dict[tuple[str, ...], list[int]] = {}
        for at in left:
            index.setdefault(heads[at][start:end], []).append(at)
        for ticket in (ticket for ticket in tickets if ticket not in found):
            same = index.get((ticket.place, ticket.title, ticket.ref)[start:end], [])
            if same and fits(ticket, left[same[0]]):
                found[ticket] = left.pop(same.pop(0))

    # By place, title and id, then without the id, without the place, and by the title alone.
    for start, end in ((0, 3), (0, 2), (1, 3), (1, 2)):
        match(start, end)
    # Where most words are new, this is another plan, and its numbers say nothing.
    is_same_plan = 2 * len(found) >= min(len(tickets), len(earlier))

    def is_reworded(ticket: Ticket, one: Earlier) -> bool:
        likeness = SequenceMatcher(None, shortened(ticket.title), shortened(_head(one)[1])).ratio()
        return (is_same_plan and is_open(one.task)) or likeness >= _ALIKE

    match(2, 3, is_reworded)
    return found


def _head(one: Earlier) -> tuple[str, str, str]:
    """The place, the title and the ref that a plan's ticket had. A long note's later parts don't say."""
    for note in reversed(one.notes):
        lines = note.text.split("\n", 3)[:3]
        if at := next((at for at, line in enumerate(lines) if at and line.startswith("› ")), 0):
            return lines[at], lines[at - 1], note.ref
    return "", one.name, one.notes[-1].ref
