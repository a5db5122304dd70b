"""Imports into a memory that is only a value."""

import json

from git_alltoone.importers.adopt import adopt
from git_alltoone.importers.finding import read_sources
from git_alltoone.importers.found import Source
from git_alltoone.memory.task_board import board_of
from git_alltoone.model.changes import Change
from git_alltoone.model.items import TASK, Item
from tests.formats.memories import fresh, memory_of, write


class Imports:
    def __init__(self):
        self.files, self.notes = fresh(), []

    def take(self, format_name, text, folder=""):
        """Gives the notices. Doing it twice must be as doing it once."""
        found = read_sources(format_name, [Source("tasks.md", text, folder)], "the file")
        first = adopt(memory_of(self.files), found, self.notes, bool, "")
        self.change(*first.changes)
        self.notes += first.notes
        second = adopt(memory_of(self.files), found, self.notes, bool, "")
        assert (second.changes, second.notes) == ([], [])
        return [*found.doubts, *found.passed, *first.notices]

    def beads(self, *issues):
        return self.take("beads", "\n".join(json.dumps({"status": "open"} | issue) for issue in issues))

    def change(self, *changes):
        self.files = write(self.files, lambda memory: list(changes))

    def user(self, text, did, successor="", fields=()):
        self.change(Change(Item(TASK, text), did, successor, fields=fields))

    def tree(self):
        """The open tasks, each with what holds it up."""
        board = board_of(memory_of(self.files))
        return [
            "  " * depth + " < ".join([task.item.text, *(other.text for other in task.after)])
            for depth, task in board.as_tree(board.tasks)
        ]

    def ready(self):
        return [task.item.text for task in board_of(memory_of(self.files)).tasks if task.is_ready]

    def details(self, text):
        return board_of(memory_of(self.files)).task(Item(TASK, text)).details

    def ended(self, text):
        return [entry.state for entry in memory_of(self.files).endings(Item(TASK, text))]
