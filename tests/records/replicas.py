"""One story under both workflows at once, on files in memory."""

from typing import NamedTuple

from git_alltoone.changes.overlay import fixing_places, lay_over
from git_alltoone.changes.pending import read_pending
from git_alltoone.formats.change_file import first_line, write_change
from git_alltoone.memory.task_board import board_of
from git_alltoone.merge.files import merge_files
from git_alltoone.model import names
from git_alltoone.model.changes import Change, Field
from git_alltoone.model.items import DECISION, FILE, GOAL, LESSON, QUESTION, TASK, Item, is_rival_goal
from git_alltoone.model.settings import DEFAULTS
from tests.formats.memories import TODAY, fresh, memory_of, write, written

KINDS = (TASK, QUESTION, FILE, DECISION, LESSON)
CONFIG = b'{"limits": {"tasks": 2, "decisions": 1}}'
TIGHT = DEFAULTS | {"limits.tasks": 2, "limits.decisions": 1}


class State(NamedTuple):
    direct: dict
    proposed: dict  # The same under pull requests.

    @classmethod
    def empty(cls):
        files = write(fresh() | {names.CONFIG: CONFIG}, lambda _: [])
        return cls(files, files)

    def after(self, plan, number):
        """Each workflow makes its own changes of the plan, from what it shows."""
        seed = str(number)
        direct = written(self.direct, plan, number, TIGHT, seed)[0]
        made = written(laid := self.laid(), plan, number, TIGHT, seed)[1]
        made = [*fixing_places(made, memory_of(laid), read_pending(self.proposed)), *made]
        path = f"{names.CHANGES}/{number * 7919 % 101:06}-{number:08x}-x.txt"  # Its number says nothing.
        text = first_line(path) + "".join(write_change(change, "en") for change in made)
        return State(direct, self.proposed | ({path: text.encode()} if made else {}))

    def laid(self):
        return lay_over(names.shared(self.proposed), read_pending(self.proposed), TODAY).files

    def gathered(self):
        return self._replace(proposed=self.laid())

    def merged(self, other, base):
        """An old `base` is what git finds after a squash or a rebase. Every change file comes back."""
        changes = {
            n: data for side in (self, other) for n, data in side.proposed.items() if names.is_change(n)
        }
        shared = merge_files(*(names.shared(side.proposed) for side in (base, self, other)))
        return State(merge_files(base.direct, self.direct, other.direct), shared | changes)

    def views(self):
        return view(self.direct), view(self.laid())


def view(files):
    """All that the tool shows."""
    memory = memory_of(files)
    board, disputes = board_of(memory), memory.disputes
    others = [item for kind in KINDS[1:] for item in memory.live(kind)]
    return {
        "goal": memory.goal,
        "tasks": [(task.item.text, task.details, task.waits_for, task.answers) for task in board.tasks],
        "next": board.next and board.next.item.text,
        "others": [(*item[:3], item.status, item.fix, board.all_details.of(item)) for item in others],
        "doubtful": sorted(item.key for item in disputes.doubtful),
        "wordings": sorted(sorted(item.key for item in items) for items in disputes.wordings),
        "rivals": sorted(sorted(item.key for item in pair) for pair in disputes.rivals),
        "answers": sorted([entry.answer for entry in entries] for entries in disputes.answers),
    }


def task(text):
    return Item(TASK, text)


def set_field(item, name, new):
    def plan(memory):
        old = getattr(board_of(memory).all_details.of(item), name)
        return [Change(item, "changed", fields=(Field(name, old, new),))] if old != new else []

    return plan


def entry(item, name, old, new):
    return lambda _: [Change(item, "changed", fields=(Field(name, old, new),))]


def change(*parts, **named):
    return lambda _: [Change(*parts, **named)]


def goal(text):
    return lambda memory: [
        Change(Item(GOAL, memory.goal), "replaced", text)
        if memory.goal
        else Change(Item(GOAL, text), "added")
    ]


def tasks_in(shown):
    return {
        text: (details, waits) for text, details, waits, _ in shown["tasks"] if not is_rival_goal(task(text))
    }
