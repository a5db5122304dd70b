"""Past a bound we refuse at once, and within them no input costs more than its size."""

import json
import os
import sys

import pytest

from git_alltoone.formats.templates import empty_file
from git_alltoone.merge.files import merge_file
from git_alltoone.model import bounds, names
from tests.formats.format1_test import FORMAT_1
from tests.world import BIN

CAPS = (
    "import os, sys; from resource import *;"
    "setrlimit(RLIMIT_AS, (400 << 20,) * 2); setrlimit(RLIMIT_CPU, (10, 10));"
    "os.execv(sys.argv[1], sys.argv[1:])"
)
needs_caps = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")


@pytest.fixture
def folder(world):
    folder = world.plain()
    for name in set(names.MEMORY) - {names.DETAILS, names.RECORDS}:
        folder.write(name, (FORMAT_1 / name).read_bytes())
    return folder


def capped(folder, *args, **options):
    """The program with 400 MB of address space and 10 s of CPU time."""
    return folder.run(sys.executable, "-c", CAPS, BIN / "git-alltoone", *args, **options)


def nested(depth):
    return '{"deep": ' + "[" * (depth - 1) + "]" * (depth - 1) + ","


@needs_caps
@pytest.mark.parametrize("name", [names.HANDOFF, names.STATE, names.ARCHIVE, names.CONFIG])
def test_a_file_larger_than_the_memory_we_have_is_refused(folder, name):
    os.truncate(folder.path / name, 2**30)
    assert f"{name}: is larger than" in capped(folder, "check", code=1).output
    assert "MB" in capped(folder, "merge-driver", name, name, name, name, code=1).stderr
    assert (folder.path / name).stat().st_size == 2**30


@needs_caps
@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        (names.HANDOFF, "# TODO\n", "-\n" * bounds.HOT_FILE_LINES, "more than 100,000 lines"),
        (names.BACKLOG, "## TODO\n", "-\n" * bounds.FILE_LINES, "more than 1,000,000 lines"),
        (names.STATE, "{", nested(bounds.JSON_DEPTH + 1), "nested more than 64 levels"),
        (names.STATE, "{", nested(10**6), "nested more than 64 levels"),
        (names.STATE, '"version": 3', '"version": ' + "9" * 10**6, "too many digits"),
        (names.HANDOFF, "version: 3", "version: " + "9" * 10**4, "must be a whole number"),
    ],
    ids=["hot lines", "cold lines", "just too deep", "far too deep", "JSON number", "YAML number"],
)
def test_too_many_lines_levels_or_digits_are_refused(folder, name, old, new, cause):
    folder.edit(name, old, new)
    assert cause in capped(folder, "resume", code=int(name in names.HOT)).output
    before = folder.read(name)
    assert cause in capped(folder, "todo", "add", "One more", code=1).stderr
    assert folder.read(name) == before


@needs_caps
def test_what_is_just_within_the_bounds_is_taken(folder):
    folder.edit(names.STATE, "{", nested(bounds.JSON_DEPTH))
    longest = "字" * bounds.ITEM_CHARACTERS
    capped(folder, "todo", "add", "-", stdin=longest)
    assert "longer than 20000" in capped(folder, "todo", "add", "-", stdin=longest + "字", code=1).stderr
    assert folder.tasks()[-1] == longest


@needs_caps
@pytest.mark.parametrize("start", ["- [2026-03-01] ", "| "])
def test_no_long_line_takes_quadratic_time(folder, start):
    """Each line repeats one piece that some pattern looks for; a quadratic one would take 10**10 steps."""
    pieces = (*" -`[(\\*#7", "— ", "&#", "status: ", "eyJa-", "://a:", "sk-")
    text = "".join(f"{start}a{piece * (140_000 // len(piece))}x\n" for piece in pieces)
    name, heading = (names.HANDOFF, "|---|---|\n") if start == "| " else (names.BACKLOG, "questions\n")
    folder.edit(name, heading, heading + text)
    memory = json.loads(capped(folder, "resume", "--json").stdout)
    assert len(memory["decisions"] + memory["questions"]) == 7 + len(pieces)


@needs_caps
def test_thousands_of_pasted_items_fold_in_one_write(folder):
    rows = "".join(f"| Rule {number} | because |\n" for number in range(3000))
    folder.edit(names.HANDOFF, "|---|---|\n", "|---|---|\n" + rows)
    folder.edit(names.HANDOFF, "# Lessons\n", "# Lessons\n" + rows.replace("| Rule", "- Trap"))
    capped(folder, "todo", "add", "One more")
    memory = folder.json("resume")
    assert (len(memory["decisions"]), len(memory["lessons"])) == (3005, 3003)
    assert len(folder.read(names.HANDOFF).splitlines()) <= 60


def version(name, numbers, stamp):
    if name == names.STATE:
        data = json.loads(empty_file(name, "en"))
        return json.dumps(
            data | {"version": stamp, "todo": [f"Task {n}" for n in numbers]}, indent=2
        ).encode()
    heading, line = {
        names.HANDOFF: ("# TODO\n", "- [ ] Task {0}\n"),
        names.DECISIONS: ("# Decisions (active)\n", "- [2026-03-01] Rule {0} — because\n"),
        names.ARCHIVE: ("keep them.\n", "- [2026-03-01] task done: Task {0}\n"),
        names.LESSONS: ("# Lessons\n", "## Topic {0}\n- Trap\n  - Fix: step round\n"),
    }[name]
    text = empty_file(name, "en")
    assert heading in text
    return text.replace(heading, heading + "".join(map(line.format, numbers))).encode()


def calls_to_merge(name, size):
    """Both sides remove, add and move items all through the file."""
    ours = [n + size * (n % 7 == 0) for n in range(size)]
    theirs = [n + 2 * size * (n % 5 == 0) for n in (*range(size // 2, size), *range(size // 2))]
    versions = version(name, range(size), 1), version(name, ours, 2), version(name, theirs, 3)
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        merge_file(name, *versions)
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize("name", [names.HANDOFF, names.STATE, names.DECISIONS, names.ARCHIVE, names.LESSONS])
def test_the_driver_does_ten_times_the_work_for_ten_times_the_items(name):
    calls_to_merge(name, 10)  # Fills the caches.
    assert 5 < calls_to_merge(name, 700) / calls_to_merge(name, 70) < 11
