"""format2/ is one story as the second release wrote it under each workflow. Never edit it."""

from pathlib import Path

import pytest

from git_alltoone.changes.overlay import lay_over
from git_alltoone.changes.pending import read_pending
from git_alltoone.memory.task_board import board_of
from git_alltoone.merge.files import merge_files
from git_alltoone.model import names
from git_alltoone.model.changes import Change
from git_alltoone.model.items import DONE, LESSON, TASK, Item
from tests.formats.format1_test import fields
from tests.formats.memories import TODAY, memory_of, write

FORMAT_2 = Path(__file__).parent / "format2"
WALL, VAN, OAK = "72cbb8bb", "aa8396f9", "820586a6"


def sample(workflow):
    paths = (path for path in (FORMAT_2 / workflow).rglob("*") if path.is_file())
    return {path.relative_to(FORMAT_2 / workflow).as_posix(): path.read_bytes() for path in paths}


def laid(files, *changes, today=TODAY, reverts=()):
    """Each of `changes` is the text of one more file."""
    more = {f"{names.CHANGES}/{n:06}-0000000a-x.txt": text.encode() for n, text in enumerate(changes, 10)}
    return lay_over(names.shared(files), read_pending(files | more, reverts), today).files


def assert_whole(memory):
    assert fields(memory["todo"], "text", "after", "waits_for", "detail", "priority", "owner") == [
        ("Measure the north wall", [], [], "Both sides", 1, ""),
        ("Buy shelves", [WALL, VAN, OAK], [WALL, OAK], "", None, "Ann; Bob"),
        ("Water the plants", [], [], "Twice", None, ""),
    ]
    assert fields(memory["decisions"], "what", "rejected", "pinned") == [
        ("No fines", ["Deposits"], True),
        ("Two loans a person", "", ""),
    ]
    assert fields(memory["lessons"], "cause", "fix") == [("the roll is upside down", "turn it over")]
    assert memory["conventions"] == ["Dates are written year first"]


@pytest.mark.parametrize(
    ("workflow", "verb"), [("direct", ("question", "pause", "Oak")), ("pull-requests", ("gather",))]
)
def test_it_is_whole_before_and_after_the_migration(world, workflow, verb):
    shed = world.repo()
    for name, data in sample(workflow).items():
        shed.write(name, data)
    shed.commit_all()
    assert_whole(shed.json("resume"))
    shed.tool(*verb)
    assert_whole(shed.json("resume"))
    assert '"format": 3' in shed.read(names.STATE)
    assert "<!--" not in shed.read(names.BACKLOG)
    assert not any(name == names.LEDGER or names.is_change(name) for name in shed.files())


def test_the_records_are_the_same_on_any_day():
    files = sample("pull-requests")
    one, other = (laid(files, today=day)[names.RECORDS] for day in ("2027-01-01", "2027-06-01"))
    assert one == other


def test_a_change_replaces_only_the_words_that_it_names():
    memory = memory_of(
        laid(
            sample("pull-requests"),
            "- [2026-12-30] task reworded: Measure the wall\n"
            "  - Replaced by: Measure it\n  - Follows: 08ad95baff\n",
        )
    )
    assert [[item.text for item in pair] for pair in memory.disputes.wordings] == [
        ["Measure the north wall", "Measure it"]
    ]


def test_an_add_that_lands_after_its_closing_stays_closed():
    add = "- [2026-12-30] task added: Sweep up\n"
    (entry,) = read_pending({f"{names.CHANGES}/000010-0000000a-x.txt": add.encode()}).entries
    files = sample("pull-requests")
    gathered_then = files | {
        names.LEDGER: files[names.LEDGER] + f"11 0123456789 -55bf3607 <{entry.id}\n".encode()
    }
    gathered_now = laid(files, f"- [2026-12-30] task done: Sweep up\n  - Follows: {entry.id}\n")
    for start, is_open in ((files, True), (gathered_then, False), (gathered_now, False)):
        assert (Item(TASK, "Sweep up") in memory_of(laid(start, add)).live(TASK)) == is_open


def test_reverting_a_lessons_new_fix_keeps_the_lesson():
    path, text = (
        f"{names.CHANGES}/000009-0000000a-x.txt",
        "- [2026-12-30] lesson added: Labels come out blank\n",
    )
    text += "  - Fix: turn it over\n"
    (entry,) = read_pending({path: text.encode()}).entries
    files = laid(sample("pull-requests")) | {names.LEDGER: f"9 {entry.id}\n".encode()}
    (lesson,) = memory_of(laid(files, reverts=[("abc", True, {path: text})])).live(LESSON)
    assert (lesson.reason, lesson.fix) == ("the roll is upside down", "")


def test_branches_that_were_migrated_apart_keep_what_each_had_changed():
    base = sample("direct")
    side = base | {
        names.DETAILS: base[names.DETAILS].replace(b"Priority: 1", b"Priority: 3"),
        names.LESSONS: base[names.LESSONS].replace(b"turn it over", b"a new roll"),
    }
    ours, theirs = (
        write(files, lambda _: [Change(Item(TASK, "Water the plants"), DONE)]) for files in (base, side)
    )
    memory = memory_of(merge_files(base, ours, theirs))
    assert board_of(memory).task(Item(TASK, "Measure the north wall")).details.priority == "3"
    assert [lesson.fix for lesson in memory.live(LESSON)] == ["a new roll"]


def test_an_old_branchs_closing_ends_a_task_that_has_moved_up_since():
    base = sample("direct")
    side = base | {
        names.BACKLOG: base[names.BACKLOG].replace(b"- [ ] Water the plants\n", b""),
        names.ARCHIVE: base[names.ARCHIVE].replace(b"task reopened: Water", b"task done: Water"),
    }
    ours = write(base, lambda _: [Change(Item(TASK, "Measure the north wall"), DONE)])
    assert b"Water the plants" in ours[names.HANDOFF]
    assert [task.text for task in memory_of(merge_files(base, ours, side)).live(TASK)] == ["Buy shelves"]


def test_a_goal_that_an_old_branch_replaced_is_no_rival():
    base = sample("direct")
    side = {name: data.replace(b"Lend tools to neighbours", b"Give tools") for name, data in base.items()}
    side[names.ARCHIVE] = base[names.ARCHIVE] + b"- [2026-12-30] goal replaced: Lend tools to neighbours\n"
    memory = memory_of(merge_files(base, *(write(files, lambda _: []) for files in (base, side))))
    assert (memory.goal, len(memory.live(TASK))) == ("Give tools", 3)
