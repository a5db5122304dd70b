"""A real memory, damaged at random: the readers, a write and the merge refuse it or keep their laws.

FUZZ=50 tries fifty times as many seeds. The tests at the end are what longer runs found.
"""

import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from git_alltoone.formats import config, notes, prose
from git_alltoone.formats.decoding import decode
from git_alltoone.formats.formatters import in_one_spelling
from git_alltoone.formats.front_matter import split_front
from git_alltoone.formats.list_file import HOW, SECTIONS, read_list_file
from git_alltoone.memory.parsed_files import faults, parse_files
from git_alltoone.merge.files import merge_file, merge_files, without_markers
from git_alltoone.model import names
from git_alltoone.model.changes import Change
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.items import DECISION, FILE, GOAL, LESSON, QUESTION, TASK, Item
from git_alltoone.model.settings import DEFAULTS
from tests.formats.memories import fresh, memory_of, write
from tests.formats.texts import FUZZ, LINES, PIECES

FOLDER = Path(__file__).parent / "format1"
FILES = {path.relative_to(FOLDER).as_posix(): path.read_bytes() for path in sorted(FOLDER.rglob("*.*"))}
TARGETS = [*FILES, *names.HOT, names.HANDOFF, names.HANDOFF, names.BACKLOG]
VALUES = (
    "null",
    "[]",
    "{}",
    '""',
    "-1",
    "1e999",
    "NaN",
    "true",
    '"\\ud800"',
    '"²"',
    "[[1]]",
    '[{"path": " "}]',
)
KINDS = (TASK, DECISION, QUESTION, FILE, LESSON)


def damaged(rng, name):
    lines = FILES[name].decode().split("\n")
    for _ in range(rng.choice((1, 2, 3, 3 if name.endswith(".json") else 25))):
        at = rng.randrange(len(lines))
        line, cut = lines[at], rng.randint(0, len(lines[at]))
        if name.endswith(".json") and rng.random() < 0.7:
            key, colon, _ = line.partition(": ")
            comma = "," * line.endswith(",")
            value = rng.choice(VALUES)
            choices = [[key + colon + value + comma], [f'"k{rng.randrange(2)}": {value},', line]]
        else:
            choices = [
                [""],
                [line, rng.choice(lines)],
                [rng.choice(LINES), line],
                [rng.choice(LINES), rng.choice(LINES)],
                [line[:cut] + rng.choice(PIECES) + line[cut:]],
                [line[:cut], line[cut:]],
                ["  " + line],
                [line, f"{rng.choice(('', '- ', '  - ', '  ', '## '))}typed{rng.randrange(10**9)}"],
            ]
        lines[at : at + 1] = rng.choice(choices)
    data = rng.choice(["\n", "\n", "\r\n"]).join(lines).encode()
    return data[: rng.randrange(len(data))] if rng.random() < 0.05 else data


def live(files):
    memory = memory_of(files)
    return {(kind, item.text) for kind in KINDS for item in memory.live(kind)}


def reading_and_writing(seed):
    """Whether the files could be read and written."""
    rng = random.Random(seed)
    name = rng.choice(TARGETS)
    files = FILES | {name: damaged(rng, name)}
    with suppress(Unreadable):
        text = decode(name, files[name])
        notes.parse(text)
        prose.statements(text)
        config.read_settings(name, text, local=False)
    with suppress(Unreadable):
        without_markers(name, files[name])
    if faults(files):
        return False
    new = Item(rng.choice(KINDS[:4]), "new")
    before = live(files)
    try:
        written = write(files, lambda _: [Change(new, "added")])
    except Unreadable:
        return False
    assert live(written) == before | {new[:2]}
    assert typed_words(name, files[name]) <= typed_words(name, *written.values())
    assert parse_files(written).differences() == []
    return True


def listed(name, data):
    view = read_list_file(name, decode(name, data)).view
    return {(key, item.key) for key in SECTIONS[name] if key not in (GOAL, HOW) for item in view.of(key)}


def typed_words(name, *versions):
    """Those below the front matter, where two values of one key can't both stay."""
    texts = (split_front(data.decode())[1] if name == names.HANDOFF else data.decode() for data in versions)
    return set(re.findall(r"typed\d{7,}", "\n".join(texts)))


def in_removed_roles(name, *sides):
    """A key file is its path, so one that a side removed goes with whatever role the other gave it."""
    one, other = (read_list_file(name, decode(name, data)).view.of(FILE) for data in sides)
    shared = {file.key for file in one} & {file.key for file in other}
    return {word for f in one + other if f.key not in shared for word in re.findall(r"typed\d+", f.reason)}


def merged_or_refused(name, *versions):
    with suppress(Unreadable):
        return merge_file(name, *versions)


def merging(seed):
    """Whether the driver had to merge, and did."""
    rng = random.Random(seed)
    name = rng.choice(TARGETS)
    base = rng.choice([FILES[name], FILES[name], b"", damaged(rng, name)])
    ours, theirs = damaged(rng, name), damaged(rng, name)
    merged = merged_or_refused(name, base, ours, theirs)
    assert merged == merged_or_refused(name, base, theirs, ours)
    if merged is None or len({base, ours, theirs}) < 3:
        return False
    assert faults(FILES | {name: merged}) == []
    if name == names.CONFIG:
        config.read_settings(name, merged.decode(), local=False)
    if name.endswith(".md"):
        assert typed_words(name, ours, theirs) - in_removed_roles(name, ours, theirs) <= typed_words(
            name, merged
        )
    if name in SECTIONS:
        base, ours, theirs = map(
            str.encode, in_one_spelling(*(decode(name, d) for d in (base, ours, theirs)))
        )
        old = listed(name, base) if base else set()
        our, their = listed(name, ours), listed(name, theirs)
        wanted = (our & their) | ((our | their) - old)
        found = {pair for pair in listed(name, merged) if "[merge] goal?" not in pair[1]}
        assert wanted <= found <= (our | their if name == names.BACKLOG else wanted)
    return True


def share_accepted(attempt, count):
    accepted = 0
    for seed in range(count * (FUZZ or 1)):
        try:
            accepted += attempt(seed)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    return accepted / (count * (FUZZ or 1))


def test_damaged_files_are_refused_or_take_a_write_without_loss():
    assert share_accepted(reading_and_writing, 200) > 0.6


def test_damaged_versions_are_refused_or_merge_by_the_laws():
    assert share_accepted(merging, 400) > 0.5


@pytest.mark.parametrize(
    ("line", "typed", "home"),
    [
        ("- Labels come out blank\n", "  - only the blue roll\n", names.LESSONS),
        ("# TODO\n", "- [x] Buy shelves\n  - only the blue roll\n", names.ARCHIVE),
    ],
)
def test_what_was_typed_under_an_item_folds_with_it(line, typed, home):
    files = FILES | {names.HANDOFF: FILES[names.HANDOFF].replace(line.encode(), (line + typed).encode())}
    written = write(files, lambda _: [], settings=DEFAULTS | {"limits.handoff_lines": 38})
    assert [name for name, data in written.items() if b"blue roll" in data and name != names.RECORDS] == [
        home
    ]


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        ("# Open questions\n", "# Ask the board\n", "# Ask the landlord\n"),
        (
            "# Questions\n\n## Ideas\n",
            "# Questions\n\n## Ideas\n- Ask the board\n",
            "## Ideas\nAsk the landlord\n",
        ),
    ],
)
def test_a_heading_that_changes_loses_no_text(base, ours, theirs):
    merged = merge_file(names.QUESTIONS, base.encode(), ours.encode(), theirs.encode()).decode()
    assert (merged.count("Ask the board"), merged.count("Ask the landlord")) == (1, 1)


def test_a_title_that_one_side_removed_and_the_other_rewrote_stays():
    versions = b"# Conventions\n\n- a\n", b"- a\n", b"# Tabs, never spaces\n\n- a\n"
    assert b"Tabs, never spaces" in merge_file(names.CONVENTIONS, *versions)


def test_files_begun_in_two_languages_merge_with_no_quotation():
    merged = merge_files({}, fresh("en"), fresh("ru"))
    assert [name for name, data in merged.items() if b"\n> " in data] == []
