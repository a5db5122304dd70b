"""The changes that make memory's tasks follow a tracker's tickets. What the user changed here stays."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, count

from git_alltoone.importers.found import LIVE, UNCLEAR, UNNAMED, Adopted, Ticket, note_parts
from git_alltoone.importers.lines import shortened
from git_alltoone.importers.trackers.ticket_notes import (
    Earlier,
    Given,
    again,
    earlier_ones,
    is_ticket_note,
    matched,
    plan_of,
    ticket_note,
)
from git_alltoone.locale import _
from git_alltoone.locale.terms import term
from git_alltoone.memory.details import AllDetails, fields_between, set_details
from git_alltoone.memory.memory import Memory
from git_alltoone.model.changes import ADDED, Change
from git_alltoone.model.fields import NO_DETAILS, Details
from git_alltoone.model.items import REWORDED, TASK, Item
from git_alltoone.model.notes import Note
from git_alltoone.text.cleaning import clipped, quoted
from git_alltoone.text.dates import day_in

_VALUES = ("priority", "put", "owner", "not_before")
_LINKS = ("parent", "after")
_MISSING = "missing "  # Before a link's name, where no import has brought that ticket yet.
_STATE = "state"
_NAMED_GONE = 10


def follow(memory: Memory, tickets: Sequence[Ticket], known: Sequence[Note]) -> Adopted:
    """`known` is the notes that the memory has, oldest first."""
    return _Follower(memory, tickets, known).run() if tickets else Adopted([], [], [])


class _Follower:
    def __init__(self, memory: Memory, tickets: Sequence[Ticket], known: Sequence[Note]) -> None:
        self.memory, self.tickets, self.details = memory, tickets, AllDetails(memory)
        self.task_of = cache(lambda name: Item(TASK, self.details.identities.known(Item(TASK, name)).text))
        self.noted = {note.text for note in known}
        tracker = tickets[0].tracker
        everyones = earlier_ones((note for note in known if is_ticket_note(note, tracker)), self.task_of)
        self.taken = {note.text.partition("\n")[0]: one.task for one in everyones for note in one.notes}
        self.taken |= {one.task.text: one.task for one in everyones}
        ours = [one for one in everyones if one.notes[-1].ref.startswith(f"{tracker}:")]
        self.earlier = matched(tickets, ours, self._is_live)
        met = {id(one) for one in self.earlier.values()}
        self.absent = [one for one in ours if id(one) not in met]
        self.by_key = {ticket.key: ticket for ticket in tickets}
        self.absent_by_key = {
            one.notes[-1].ref.partition(":")[2].casefold(): one
            for one in self.absent
            if not plan_of(one.notes[-1])
        }
        self.names: dict[Ticket, str] = {}  # On their notes.
        self.tasks: dict[Ticket, Item] = {}  # As memory words them before these changes.
        self.by_name: dict[str, Item] = {}
        self.arriving: set[Item] = set()  # The open tasks that memory lacks.
        self.new: dict[Item, Details] = {}
        self.changed: dict[Item, Details] = {}
        self.reworded: list[Change] = []
        self.closed: list[Change] = []
        self.notes: list[Note] = []
        self.notices: list[str] = []

    def run(self) -> Adopted:
        for ticket in sorted(self.tickets, key=lambda t: () if t.plan else (t.created, t.id)):
            self._name(ticket)
        self.by_name = {name: self.tasks[ticket] for ticket, name in self.names.items()}
        self.arriving = {
            self.tasks[t] for t in self.tickets if t.state == LIVE and not self._is_known(self.tasks[t])
        }
        for ticket in self.tickets:
            self._follow(ticket)
        for one in (one for one in self.absent if self._is_live(one.task)):
            self._link_late(one)
        self._name_the_gone()
        return Adopted([*self._details_changes(), *self.reworded, *self.closed], self.notes, self.notices)

    def _is_live(self, task: Item) -> bool:
        return bool(self.details.identities.live(task))

    def _is_known(self, task: Item) -> bool:
        return self._is_live(task) or bool(self.memory.archive.about(task))

    def _name(self, ticket: Ticket) -> None:
        """An item is its text, so each ticket needs words that no other has."""
        one, spellings = self.earlier.get(ticket), self._spellings(ticket)
        is_closed = one and self._is_known(one.task) and not self._is_live(one.task)
        if one and (is_closed or one.has_title(ticket, spellings)):
            self.names[ticket], self.tasks[ticket] = one.name, one.task
            return
        numbered = (f"{spellings[0]} ({number})" for number in count(2))
        name = next(name for name in chain(spellings, numbered) if self._is_free(name, ticket, one))
        task = one.task if one and self._is_live(one.task) else self.task_of(name)
        self.names[ticket], self.tasks[ticket], self.taken[name] = name, task, Item(TASK, "")

    def _spellings(self, ticket: Ticket) -> list[str]:
        text, parent = shortened(ticket.title), self._parent(ticket)
        above = clipped(parent.title, 60) if parent else ""
        # A phase's title says less than its plan's name, and is in every plan.
        marks = (ticket.plan, above) if parent and parent.is_phase else (above, ticket.plan)
        marked = [f"{text} ({mark})" for mark in (*marks, f"{ticket.plan} {ticket.id}".strip()) if mark]
        return marked if ticket.is_phase and ticket.plan != UNNAMED else [text, *marked]

    def _parent(self, ticket: Ticket) -> Ticket | None:
        return next((self.by_key.get(key) for key in ticket.details.parent), None)

    def _is_free(self, name: str, ticket: Ticket, one: Earlier | None) -> bool:
        """A task of the user's with a new ticket's words is that ticket, unless their parents differ."""
        if name in self.taken:
            return bool(one and self.taken[name] == one.task)
        if not self._is_known(Item(TASK, name)):
            return True
        if one and self._is_live(one.task):
            return False
        task, parent = self.task_of(name), self._parent(ticket)
        if ticket.state != LIVE and not self._is_live(task):
            return True
        own = self.details.of(task).parent
        return own[0].startswith(shortened(parent.title)) if own and parent else not (own or parent)

    def _follow(self, ticket: Ticket) -> None:
        one, task, name = self.earlier.get(ticket), self.tasks[ticket], self.names[ticket]
        given = self._given(ticket)
        note, was = ticket_note(ticket, name, given), one.given if one else []
        if one and was is None:  # The note is of a release that kept no fields on it, and no parents.
            is_same = self._is_same(ticket_note(ticket, name, None), one)
            was = [pair for pair in given if is_same and pair[0] in ("priority", "put", "owner", _STATE)]
            is_changed = not is_same or was != given
        else:
            is_changed = not (one and self._is_same(note, one))
        if is_changed:
            self.notes += note_parts(again(note, one) if one else note)
        if ticket.state == UNCLEAR:
            return
        if task in self.arriving:
            self.new[task] = self._merged(ticket.details._replace(parent=(), after=()), [], given)
        elif not self._is_known(task):
            self.closed.append(Change(task, ticket.state, date=day_in(ticket.ended)))
        elif is_changed:
            self._update(ticket, one, was or [], given)

    def _is_same(self, note: Note, one: Earlier) -> bool:
        parts = [part.text for part in note_parts(note)]
        return parts == [one.text] if len(parts) == 1 else self.noted.issuperset(parts)

    def _update(self, ticket: Ticket, one: Earlier | None, was: Given, given: Given) -> None:
        task, name = self.tasks[ticket], self.names[ticket]
        if not self._is_live(task):
            if ticket.state == LIVE and one:
                message = _(
                    "open in the source, but closed here, and left so: {text}", text=quoted(task.text)
                )
                self.notices.append(message)
            return
        if ticket.state == LIVE:
            own = self.details.of(task)
            record = "\n".join(note.text for note in one.notes) if one else ""
            lines = (line for line in own.description.split("\n") if not line.startswith("## "))
            if all(line.removesuffix("…") in record for line in lines):  # Any other text is the user's.
                own = own._replace(description=ticket.details.description)
            kept = [pair for pair in given if pair[0] in _VALUES and getattr(own, pair[0])]
            self.changed[task] = self._merged(own, was if one else kept, given)
        if one and name not in (one.name, task.text):
            self.reworded.append(Change(task, REWORDED, name))
            task = task._replace(text=name)
        if ticket.state != LIVE and not one:
            message = _(
                "{state} in the source, but open here, and left so: {text}",
                state=term(ticket.state),
                text=quoted(task.text),
            )
            self.notices.append(message)
        elif ticket.state != LIVE and (_STATE, ticket.state) not in was:
            self.closed.append(Change(task, ticket.state))

    def _given(self, ticket: Ticket) -> Given:
        if ticket.state != LIVE:
            return [(_STATE, ticket.state)]
        given = [(name, value) for name in _VALUES if (value := getattr(ticket.details, name))]
        for link in _LINKS:
            for key in getattr(ticket.details, link):
                other, absent = self.by_key.get(key), self.absent_by_key.get(key)
                if other and (other.state != UNCLEAR or self._is_known(self.tasks[other])):
                    given.append((link, self.names[other]))
                elif absent and self._is_known(absent.task):
                    given.append((link, absent.name))
                elif not ticket.plan:
                    given.append((_MISSING + link, key))
        return given

    def _merged(self, own: Details, was: Given, now: Given) -> Details:
        """Takes over what the source has changed since it gave `was`."""
        fields = own._asdict()
        old, new = dict(was), dict(now)
        fields |= {name: new.get(name, "") for name in _VALUES if old.get(name) != new.get(name)}
        for link in _LINKS:
            before, after = ([self._linked(text) for name, text in g if name == link] for g in (was, now))
            gained = [task.text for task in after if task not in before and self._is_open(task)]
            lost = {task.text for task in before if task not in after}
            kept = [] if gained and link == "parent" else [text for text in fields[link] if text not in lost]
            fields[link] = tuple(dict.fromkeys((*kept, *gained)))
        return Details(**fields)

    def _linked(self, name: str) -> Item:
        return self.by_name.get(name) or self.task_of(name)

    def _is_open(self, task: Item) -> bool:
        return task in self.arriving or self._is_live(task)

    def _link_late(self, one: Earlier) -> None:
        """A task from an earlier import gets the parent or the blocker that only this one brings."""
        given = [
            (name.removeprefix(_MISSING), self.names[ticket])
            for name, key in one.given or ()
            if name.startswith(_MISSING)
            and (ticket := self.by_key.get(key))
            and self.tasks[ticket] in self.arriving
        ]
        if given:
            self.changed[one.task] = self._merged(self.details.of(one.task), [], given)

    def _name_the_gone(self) -> None:
        plans = {ticket.ref.rpartition("#")[0] for ticket in self.tickets if ticket.plan}
        gone = [
            one.task for one in self.absent if plan_of(one.notes[-1]) in plans and self._is_live(one.task)
        ]
        for task in gone[:_NAMED_GONE]:
            self.notices.append(
                _("no longer in the source, and left open here: {text}", text=quoted(task.text))
            )
        if len(gone) > _NAMED_GONE:
            self.notices.append(_("and {rest} more like that", rest=len(gone) - _NAMED_GONE))

    def _details_changes(self) -> Iterator[Change]:
        """A link to a task further down is set once that has been added."""
        later, to_come = list[Change](), {task.text for task in self.new}
        for task, details in self.new.items():
            to_come.remove(task.text)
            first = details._replace(
                parent=tuple(text for text in details.parent if text not in to_come),
                after=tuple(text for text in details.after if text not in to_come),
            )
            yield Change(task, ADDED, fields=fields_between(NO_DETAILS, first))
            later += set_details(task, first, details)
        yield from later
        for task, details in self.changed.items():
            yield from set_details(task, self.details.of(task), details)
