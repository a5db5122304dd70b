"""The laws of merging, on two clones that each made random changes to one memory."""

import json
import random
from itertools import count
from typing import NamedTuple

import pytest

from git_alltoone.memory.parsed_files import parse_files
from git_alltoone.merge.files import merge_file, merge_files
from git_alltoone.model import names
from git_alltoone.model.changes import Change
from git_alltoone.model.items import (
    DECISION,
    DONE,
    FILE,
    GOAL_DISPUTE,
    LESSON,
    PAUSED,
    QUESTION,
    RESOLVED,
    TASK,
    Item,
)
from git_alltoone.model.settings import DEFAULTS, LANGUAGES
from git_alltoone.records.item_fields import changed
from tests.formats.memories import fresh, memory_of, write
from tests.formats.texts import FUZZ, PIECES

KINDS = (TASK, QUESTION, FILE, DECISION, LESSON)
TIGHT = DEFAULTS | {
    "limits.tasks": 3,
    "limits.files": 2,
    "limits.decisions": 2,
    "limits.decisions_bytes": 300,
}
SEEDS = range(60 * (FUZZ or 1))
WRITES = count()


class Clone:
    """Changes memory as the verbs do, and keeps its own record of what should be live."""

    def __init__(self, rng, settings, files, live=frozenset()):
        self.rng, self.settings, self.files = rng, settings, files
        self.live, self.ended = set(live), set()

    def fork(self):
        return Clone(self.rng, self.settings, self.files, self.live)

    def work(self, steps, pool):
        """`pool` holds the new items. Two clones that are given the same pool add some of the same."""
        for item in self.rng.sample(pool, steps):
            self.files = write(
                self.files,
                lambda memory, item=item: self.step(memory, item),
                self.rng.randrange(4),
                self.settings,
                str(next(WRITES)),
            )
        return self

    def step(self, memory, new):
        action = self.rng.choice(("add", "add", "add", "end", "end", "reword", "alter", "goal"))
        old = self.rng.choice(memory.live(new.kind) or [None])
        if action == "goal":
            return [Change(Item("goal", f"goal {new.text}"), "added")]
        if action == "add" or not old or new.kind == LESSON or old.key not in self.live:
            self.live.add(new.key)
            return [Change(new, "added", place="later" if self.rng.random() < 0.1 else "")]
        if action == "alter" and old.kind != DECISION:
            if old.kind == TASK:
                return [Change(old, "moved first")]
            return [changed(old, role=new.reason) if old.kind == FILE else changed(old, status=PAUSED)]
        self.live.remove(old.key)
        self.ended.add(old.key)
        if action == "end":
            return [
                Change(old, {TASK: DONE, QUESTION: RESOLVED, DECISION: "revoked"}.get(old.kind, "dropped"))
            ]
        self.live.add(new.key)
        if old.kind == DECISION:
            return [Change(old, "superseded", new.line), Change(new, "added")]
        return [Change(old, "reworded", new.line)]


class Fork(NamedTuple):
    base: Clone
    ours: Clone
    theirs: Clone

    @property
    def files(self):
        return [clone.files for clone in self]


def new_items(rng, label, many):
    kinds = rng.sample(KINDS, rng.randint(1, len(KINDS)))
    items = []
    for number in range(many):
        kind = rng.choice(kinds)
        text = f"{rng.choice(PIECES)}{label}{number}{rng.choice(PIECES)}".strip()
        items.append(Item(kind, text, f"why {number}" if kind in (FILE, DECISION) else ""))
    return items


def forked(seed):
    rng = random.Random(seed)
    pool = new_items(rng, "item", 24)
    base = Clone(rng, rng.choice((DEFAULTS, TIGHT, TIGHT)), fresh(rng.choice(LANGUAGES)))
    base.work(rng.randint(0, 12), pool[:12])
    return Fork(base, *(base.fork().work(rng.randint(1, 6), pool[12:]) for _ in range(2)))


def live_keys(files):
    memory = memory_of(files)
    return [item.key for kind in KINDS for item in memory.live(kind) if GOAL_DISPUTE not in item.text]


@pytest.fixture(scope="module")
def forks():
    return [(seed, fork, merge_files(*fork.files)) for seed in SEEDS for fork in [forked(seed)]]


def test_swapping_the_sides_gives_the_same_bytes(forks):
    for seed, (base, ours, theirs), merged in forks:
        assert merge_files(base.files, theirs.files, ours.files) == merged, seed


def test_a_change_on_one_side_comes_through_as_it_is(forks):
    for seed, (base, ours, _), _ in forks:
        for name, old in base.files.items():
            new = ours.files[name]
            assert merge_file(name, old, new, old) == merge_file(name, old, new, new) == new, seed
            # Other line ends make the blobs differ, so that the whole merge runs.
            windows_old, windows_new = (data.replace(b"\n", b"\r\n") for data in (old, new))
            assert merge_file(name, old, new, windows_old) == windows_new, seed
            assert merge_file(name, old, new, windows_new) == windows_new or name in names.HOT[:2], seed


def test_twins_and_headers_agree(forks):
    for seed, _, merged in forks:
        parsed = parse_files(merged)
        assert (parsed.in_lockstep, parsed.differences()) == (True, []), seed


def test_the_forks_include_twins_of_which_git_merges_only_one_itself(forks):
    def runs_driver(fork, name):
        return len({files[name] for files in fork.files}) == 3

    for twin in (names.DECISIONS, names.QUESTIONS):
        assert {runs_driver(fork, twin) for _, fork, _ in forks if runs_driver(fork, names.HANDOFF)} == {
            True,
            False,
        }


def test_nothing_is_lost_revived_or_doubled(forks):
    for seed, (base, ours, theirs), merged in forks:
        wanted = (ours.live & theirs.live) | ((ours.live | theirs.live) - base.live)
        # Two rewordings of one item are one item, and its dispute names both.
        disputed = [item.key for items in memory_of(merged).disputes.wordings for item in items]
        assert {*live_keys(merged), *disputed} == wanted, seed
        todo = json.loads(merged[names.STATE])["todo"]
        assert len(todo) == len(set(todo)), seed
        parsed = parse_files(merged)
        for list_file in (parsed.handoff, parsed.decisions, parsed.questions, parsed.backlog):
            keys = [(entry.list_name, entry.item.key) for entry in list_file.entries.values()]
            assert len(keys) == len(set(keys)), seed


def test_no_goal_and_no_archive_entry_is_lost(forks):
    for seed, fork, merged in forks:
        base, ours, theirs, result = map(memory_of, (*fork.files, merged))
        shown = {result.goal, *(task.text.removeprefix(GOAL_DISPUTE) for task in result.live(TASK))}
        assert {ours.goal, theirs.goal} - {base.goal} <= shown, seed
        old, our, their, entries = (
            set(parse_files(files).archive.entries()) for files in (*fork.files, merged)
        )
        assert entries == (our & their) | ((our | their) - old), seed


def test_the_next_write_changes_nothing_that_is_live(forks):
    for seed, fork, merged in forks:
        tidied = write(merged, lambda _: [], 9, fork.base.settings)
        assert set(live_keys(tidied)) == set(live_keys(merged)), seed
