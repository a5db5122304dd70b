"""Changing one item: the step that every write verb shares, and what it says afterwards."""

from collections.abc import Callable, Sequence

from git_alltoone.locale import _
from git_alltoone.locale.terms import term
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.refs import already_closed, find
from git_alltoone.memory.task_board import board_of
from git_alltoone.model.changes import NOTE, Change
from git_alltoone.model.items import (
    DONE,
    DROPPED,
    GOAL,
    REOPENED,
    RESOLVED,
    Item,
    by_key,
)
from git_alltoone.model.notes import CONVENTION
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.project import Project
from git_alltoone.saving.write import write
from git_alltoone.text.cleaning import quoted


class Outcome(NamedTuple):
    item: Item
    did: str  # Such as "added" or "done"; "unchanged" if memory said so already.
    version: int
    is_waiting: bool  # In the backlog.
    notices: list[str]
    made_ready: tuple[Item, ...] = ()  # The tasks that waited for nothing else.
    more: Sequence[str] = ()  # Lines of the result.

    def text(self) -> str:
        item = self.item
        name = term(item.kind) + ("" if item.kind in (GOAL, NOTE, CONVENTION) else f" {item.id}")
        line = _("{name} {did}: {text}", name=name, did=term(self.did), text=quoted(item.text))
        if self.is_waiting:
            line = _("{line} (it waits in the backlog)", line=line)
        return "\n".join(
            [
                line,
                *self.more,
                *(
                    _("now ready: {id}  {text}", id=task.id, text=quoted(task.text))
                    for task in self.made_ready
                ),
            ]
        )


# What a verb makes of memory: the item that it is about, and the changes.
Planned = tuple[Item, list[Change]]


def keep(project: Project, item: Item) -> None:
    """Readers show an item that only one twin still has, though the next write would take it for deleted."""
    write(project, lambda __: [Change(item, REOPENED)])


def closing(memory: Memory, kind: str, ref: str, state: str, answer: str = "") -> Planned:
    """Closing an item twice in the same way is a retry, and in another way a mistake."""
    found = find(memory, kind, ref)
    if isinstance(found, Item):
        return found, [Change(found, state, answer=answer)]
    if found.state != state:
        raise already_closed(found)
    item = found.item
    return item, [Change(item, state, answer=answer)] if answer else []


def carry_out(
    project: Project, did: str, plan: Callable[[Memory], Planned], with_claims: bool = True
) -> Outcome:
    planned: list[tuple[Memory, Item]] = []

    def changes_to(memory: Memory) -> list[Change]:
        item, changes = plan(memory)
        planned.append((memory, item))
        return changes

    _draft, memory, files, notices, _made = write(project, changes_to, with_claims)
    before, item = planned[0]
    is_waiting = item.key in by_key(memory.backlog)
    freed = _made_ready(before, memory) if memory.details and did in (DONE, DROPPED, RESOLVED) else ()
    return Outcome(item, did if files else "unchanged", memory.header.version, is_waiting, notices, freed)


def _made_ready(before: Memory, after: Memory) -> tuple[Item, ...]:
    blocked = {task.item.key for task in board_of(before).tasks if task.waits_for}
    return tuple(
        task.item for task in board_of(after).tasks if task.item.key in blocked and not task.is_blocked
    )
