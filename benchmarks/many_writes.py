"""Makes thousands of changes through the program's own write, since a command for each would take hours.

It is a process apart, because a child's peak memory counts what its parent held.
"""

import re
import shutil
import sys
from pathlib import Path

from benchmarks.samples import task
from git_alltoone.formats.change_file import first_line
from git_alltoone.model.changes import ADDED, LATER, Change, Field, note_change
from git_alltoone.model.items import DECISION, DONE, LESSON, QUESTION, TASK, Item
from git_alltoone.model.notes import Note
from git_alltoone.project.finding import find_project
from git_alltoone.saving.write import write


def years(folder: Path, count: int) -> None:
    changes = [Change(Item(TASK, task(100 + n)), did) for n in range(2_000 * count) for did in (ADDED, DONE)]
    changes += (
        Change(Item(DECISION, f"Keep table {n} in SQLite", "one file"), ADDED) for n in range(300 * count)
    )
    changes += (Change(Item(TASK, f"Export report {n}"), ADDED, place=LATER) for n in range(200 * count))
    write(find_project(str(folder)), lambda _: changes)


def waiting(folder: Path, count: int) -> None:
    """Of five changes one adds a task, one closes it, and the others add a decision, a lesson and a note."""
    changes = []
    for number in range(count // 5):
        item = Item(TASK, f"Make part {number} of the import retry on timeout")
        changes += (
            Change(item, ADDED),
            Change(item, DONE),
            Change(Item(DECISION, f"Keep view {number} in SQLite", "one file"), ADDED),
            Change(Item(LESSON, f"Step {number} hangs"), ADDED),
            note_change(Note(f"Report {number} is sent on Mondays", at="2026-01-01")),
        )
    write(find_project(str(folder)), lambda _: changes)
    (whole,) = (folder / "context/changes").glob("*.txt")
    for number, text in enumerate(re.split(r"(?m)^(?=- )", whole.read_text("utf-8"))[1:], 1):
        name = f"{number:06}-{number:08x}-work.txt"
        whole.with_name(name).write_text(first_line(name) + text, "utf-8")
    whole.unlink()
    shutil.rmtree(folder / ".git/alltoone/unpacked")  # Or that file would be missed, as a lost write.


def packages(folder: Path, count: int) -> None:
    """Each has 20 tasks, and five each of decisions, questions, lessons and notes."""
    changes = []
    for name in (f"pkg{number}" for number in range(count)):
        path = f"packages/{name}"
        items = [Item(TASK, f"{name}: {task(number)}") for number in range(20)]
        for number in range(5):
            items += (
                Item(DECISION, f"Keep table {number} of {name} in SQLite", "one file to back up"),
                Item(QUESTION, f"{name}: Which port does worker {number} use?"),
                Item(LESSON, f"{name}: Build {number} hangs", "a lock", fix="close the cursor"),
            )
            note = Note(f"{name}: Report {number} is sent on Mondays", at="2026-01-01", paths=(path,))
            changes.append(note_change(note))
        changes += (Change(item, ADDED, fields=(Field("paths", "", path),)) for item in items)
    write(find_project(str(folder)), lambda _: changes)


if __name__ == "__main__":
    {"years": years, "waiting": waiting, "packages": packages}[sys.argv[1]](
        Path(sys.argv[2]), int(sys.argv[3])
    )
