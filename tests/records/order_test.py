"""Every kind of item is listed by its rank, wherever merges, reverts and the backlog have left its line."""

import pytest

from git_alltoone.changes.overlay import lay_over
from git_alltoone.changes.pending import read_pending
from git_alltoone.memory.load import Baseline, read_memory
from git_alltoone.memory.parsed_files import parse_files
from git_alltoone.merge.files import merge_files
from git_alltoone.model import names
from git_alltoone.model.items import DECISION, FILE, LESSON, QUESTION, Item
from git_alltoone.records.new_record import is_closing
from tests.formats.memories import TODAY, memory_of, write
from tests.records.replicas import State, change, goal

CLOSINGS = {QUESTION: "resolved", FILE: "dropped", DECISION: "revoked", LESSON: "removed"}


def item(kind, text):
    return Item(kind, text, "" if kind in (QUESTION, "task") else "why")


def with_added(state, kind, texts, first):
    for number, text in enumerate(texts, first):
        state = state.after(change(item(kind, text), "added"), number)
    return state


def listed(files, kind):
    return [found.text for found in memory_of(files).live(kind)]


@pytest.mark.parametrize("kind", CLOSINGS)
def test_an_item_whose_closing_is_reverted_has_its_old_place(kind):
    start = with_added(State.empty(), kind, "ZY", 1).gathered()
    closed = start.after(change(item(kind, "Y"), CLOSINGS[kind]), 10)
    files = {path: data.decode() for path, data in closed.proposed.items() if names.is_change(path)}
    later = with_added(closed, kind, "A", 20).gathered()
    pending = read_pending(later.proposed, [("1234567", True, files)])
    assert not any(is_closing(entry.change) for entry in pending.entries)
    for state in (later.merged(start, closed).direct, lay_over(later.proposed, pending, TODAY).files):
        assert listed(state, kind) == listed(write(state, goal("Go on")), kind) == ["Z", "Y", "A"]


@pytest.mark.parametrize(("kind", "name"), [(QUESTION, names.QUESTIONS), (FILE, names.HANDOFF)])
def test_lines_that_are_swapped_by_hand_stay_swapped(kind, name):
    files = with_added(State.empty(), kind, ["one.py", "two.py"], 1).direct
    for twin in {name, names.HANDOFF, names.STATE}:
        files[twin] = (
            files[twin].replace(b"one.py", b"@").replace(b"two.py", b"one.py").replace(b"@", b"two.py")
        )
    start = State(saved := write(files, lambda _: []), saved)
    merged = with_added(start, kind, ["z.py"], 10).merged(start.after(goal("Go on"), 20), start)
    assert listed(merged.direct, kind) == ["two.py", "one.py", "z.py"]


def test_a_row_that_is_typed_at_the_top_is_ahead_of_one_that_a_merge_has_folded():
    start = with_added(State.empty(), DECISION, "Z", 1)
    handoff = start.direct[names.HANDOFF].replace(b"| Z |", b"| Typed | why |\n| Z |")
    typed = start._replace(direct=start.direct | {names.HANDOFF: handoff})
    merged = typed.merged(with_added(start, DECISION, "A", 10), start)
    assert listed(merged.direct, DECISION) == ["Typed", "Z", "A"]


def test_lessons_keep_one_order_though_their_copies_are_swapped():
    files = with_added(State.empty(), LESSON, ["one", "two"], 1).direct
    files[names.HANDOFF] = files[names.HANDOFF].replace(b"- one\n- two\n", b"- two\n- one\n")
    assert b"- two\n" in files[names.HANDOFF].partition(b"- one\n")[0]
    assert listed(files, LESSON) == listed(write(files, goal("Go on")), LESSON) == ["one", "two"]


def test_a_task_typed_at_the_top_stays_there_when_a_stash_puts_it_below_another_clone_s():
    start = with_added(State.empty(), "task", ["Old", "Last"], 1).after(
        change(Item("task", "Old"), "done"), 3
    )
    ours = start.after(change(Item("task", "Seen"), "added", place="first"), 10)
    theirs = start.after(change(Item("task", "Old"), "reopened"), 20)
    handoff = ours.direct[names.HANDOFF].replace(b"- [ ] Seen", b"- [ ] Typed\n- [ ] Seen")
    parsed = parse_files(merge_files(start.direct, theirs.direct, ours.direct | {names.HANDOFF: handoff}))
    assert [task.text for task in parsed.handoff.view.of("task")] == ["Old", "Typed", "Seen", "Last"]
    baseline = Baseline(parse_files(theirs.direct), False, last_write=parse_files(ours.direct))
    order = [task.text for task in read_memory(parsed, TODAY, baseline).live("task")]
    assert order.index("Typed") < order.index("Seen") < order.index("Last")
