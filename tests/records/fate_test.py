"""The five laws of an item's fate, on random stories and on every pair of actions made side by side."""

import random
from itertools import combinations_with_replacement, pairwise
from typing import NamedTuple

import pytest

from git_alltoone.changes.diff import diff
from git_alltoone.changes.from_shared_files import as_changes
from git_alltoone.changes.pending import read_pending
from git_alltoone.formats.change_file import first_line, write_change
from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.refs import find_closed
from git_alltoone.merge.files import merge_files
from git_alltoone.model import names
from git_alltoone.model.changes import Change, Field
from git_alltoone.model.items import DECISION, FILE, LESSON, QUESTION, Item
from git_alltoone.records.item_fields import changed
from tests.formats.memories import TODAY, memory_of, write
from tests.formats.texts import FUZZ
from tests.records.replicas import TIGHT, State, change, entry, goal, set_field, task, tasks_in, view

WORDS = ("Dig", "Сеять", "浇水", "Reap")


class Action(NamedTuple):
    number: int
    saw: frozenset  # The numbers of all the actions that its writer had.
    tasks: frozenset  # A task is known by the number of the action that added it.
    field: object
    value: object


class Model(NamedTuple):
    """What a set of actions must show. It has no files, tags or routes."""

    actions: frozenset = frozenset()

    def last(self, tasks, field):
        own = [a for a in self.actions if a.tasks & tasks and a.field == field]
        return [a for a in own if not any(a.number in b.saw and a.tasks & b.tasks for b in own)]

    def wordings(self, number):
        """The latest ones that no closing saw, all the latest ones, and whether there is a closing."""
        own = frozenset([number])
        closings = [a for a in self.last(own, "state") if a.value == "closed"]
        texts = [a for a in self.actions if number in a.tasks and a.field == "text"]
        ended = {a.value for a in texts if any(a.number in closing.saw for closing in closings)}
        latest = {a.value for a in self.last(own, "text")}
        return latest - ended, latest, bool(closings)

    def fate(self, number):
        """Its words, whether it is open, and whether somebody has closed it."""
        standing, latest, is_closed = self.wordings(number)
        return max(standing or latest), bool(standing), is_closed

    def groups(self, is_open=True):
        found = {}
        for number in sorted({n for a in self.actions for n in a.tasks}):
            if (fate := self.fate(number))[1] == is_open:
                found[fate[0]] = found.get(fate[0], frozenset()) | {number}
        return found

    def waits(self, tasks):
        fields = {a.field for a in self.actions if isinstance(a.field, int)}
        return {other for other in fields if (last := self.last(tasks, other)) and all(a.value for a in last)}


def step(rng, model, number):
    """A plan for the product, and what the model makes of it. None where the verb would refuse."""
    live, saw = model.groups(), frozenset(a.number for a in model.actions)
    text, verb = (
        rng.choice(WORDS),
        rng.choice(("add", "add", "done", "done", "edit", "reopen", "priority", "wait")),
    )

    def action(tasks, field, value):
        return Action(number, saw, frozenset(tasks), field, value)

    if verb == "add":
        return text not in live and (change(task(text), "added"), action([number], "text", text))
    if verb == "reopen":
        closed = model.groups(is_open=False).get(text, ())
        had_words = {n for a in model.actions if a.value == text for n in a.tasks}
        is_plain = len(closed) == len(had_words) == 1
        return is_plain and (change(task(text), "reopened"), action(closed, "state", "open"))
    if not live:
        return None
    own, other = rng.choice(sorted(live)), rng.choice(sorted(live))
    if verb == "done":
        return change(task(own), "done"), action(live[own], "state", "closed")
    if verb == "edit":
        return text not in live and (change(task(own), "reworded", text), action(live[own], "text", text))
    if verb == "priority":
        now, new = priority(model, live[own]), rng.choice(("", "0", "1", "3"))
        return now != new and (set_field(task(own), "priority", new), action(live[own], "priority", new))
    if len(live[other]) > 1 or max(live[other]) >= min(live[own]):
        return None
    (key,), is_new = live[other], not live[other] & model.waits(live[own])
    has_namesake = any(model.fate(n)[0] == other for n in model.waits(live[own]) - {key})
    plan = entry(task(own), "after", *(("", other) if is_new else (other, "")))
    return not has_namesake and (plan, action(live[own], key, is_new))


def priority(model, tasks):
    return min(filter(None, (a.value for a in model.last(tasks, "priority"))), default="")


def judge(state, model):
    direct, proposed = state.views()
    assert direct == proposed, "one result"
    shown, live = tasks_in(direct), model.groups()
    assert shown.keys() <= live.keys(), "closed stays closed"
    assert live.keys() <= shown.keys(), "written stays written"
    has_circle = any(n >= min(tasks) for tasks in live.values() for n in model.waits(tasks))
    for text, tasks in live.items():
        details, waits = shown[text]
        assert details.priority == priority(model, tasks), "no old value returns"
        meant = {words for words, is_open, _ in map(model.fate, model.waits(tasks)) if is_open}
        assert has_circle or {other.text for other in waits} == meant, "a reference keeps its target"
    doubtful = {f"task:{text}" for text, tasks in live.items() if any(model.fate(n)[2] for n in tasks)}
    assert set(direct["doubtful"]) == doubtful, "a true dispute is shown"
    reworded = {text for text, tasks in live.items() for n in tasks if len(model.wordings(n)[0]) > 1}
    assert len(direct["wordings"]) == len(reworded), "a true dispute is shown"


@pytest.mark.parametrize(
    "seeds", [range(start, start + 10) for start in range(0, 40 * (FUZZ or 1), 10)], ids=str
)
def test_the_laws_hold_by_any_route(seeds):
    for seed in seeds:
        rng, history = random.Random(seed), [(State.empty(), Model(), frozenset([0]))]
        tips = [0, 0, 0]
        for number in range(1, 26):
            at, route = rng.randrange(3), rng.random()
            state, model, past = history[tips[at]]
            if route < 0.3:
                theirs, their_model, their_past = history[rng.choice([*tips, rng.randrange(len(history))])]
                shared = sorted(past & their_past)
                state = state.merged(theirs, history[rng.choice((shared[-1], rng.choice(shared)))][0])
                model, past = Model(model.actions | their_model.actions), past | their_past
            elif route < 0.4:
                state = state.gathered()
            elif planned := step(rng, model, number):
                state, model = state.after(planned[0], number), Model(model.actions | {planned[1]})
            else:
                continue
            tips[at] = len(history)
            history.append((state, model, past | {len(history)}))
            try:
                judge(state, model)
            except AssertionError as error:
                raise AssertionError(f"seed {seed}, step {number}: {error}") from error


ONE, TWO, THREE = task("One"), task("Two"), task("Three")
RULE, WHICH = Item(DECISION, "Rule", "reason"), Item(QUESTION, "Which?", status="open")
PLANS, SLIPS = Item(FILE, "plans.md", "the plans"), Item(LESSON, "Slips", fix="tape it")


def superseded(text):
    new = Item(DECISION, text, "why")
    return lambda _: [Change(RULE, "superseded", new.line), Change(new, "added")]


BASE = [
    *(change(item, "added") for item in (ONE, TWO, THREE, RULE, WHICH, PLANS, SLIPS)),
    goal("Start"),
    set_field(ONE, "priority", "1"),
    set_field(RULE, "pinned", "yes"),
    entry(TWO, "questions", "", WHICH.text),
]
ACTIONS = {
    "add": [change(task("New"), "added")],
    "add first": [change(task("Urgent"), "added", place="first")],
    "add later": [change(task("Some day"), "added", place="later")],
    "add and close": [change(task("New"), "added"), change(task("New"), "done")],
    "done": [change(ONE, "done")],
    "drop": [change(ONE, "dropped")],
    "done and reopen": [change(ONE, "done"), change(ONE, "reopened")],
    "done and add": [change(ONE, "done"), change(ONE, "added")],
    "reword": [change(ONE, "reworded", "New")],
    "reword otherwise": [change(ONE, "reworded", "Other")],
    "move first": [change(THREE, "moved first")],
    "priority": [set_field(ONE, "priority", "4")],
    "no priority": [set_field(ONE, "priority", "")],
    "describe": [set_field(ONE, "description", "a line")],
    "progress": [entry(ONE, "progress", "", "half way")],
    "wait": [entry(THREE, "after", "", "One")],
    "stop waiting": [entry(TWO, "questions", WHICH.text, "")],
    "answer": [change(WHICH, "resolved", answer="left")],
    "answer otherwise": [change(WHICH, "resolved", answer="right")],
    "pause": [lambda _: [changed(WHICH, status="paused")]],
    "revoke": [change(RULE, "revoked")],
    "supersede": [superseded("A")],
    "supersede otherwise": [superseded("B")],
    "unpin": [set_field(RULE, "pinned", "")],
    "role": [lambda _: [changed(PLANS, role="drawings")]],
    "role otherwise": [lambda _: [changed(PLANS, role="costs")]],
    "remove file": [change(PLANS, "dropped")],
    "teach": [change(SLIPS._replace(fix="go slowly"), "added")],
    "forget": [change(SLIPS, "removed")],
    "goal": [goal("Left")],
    "goal otherwise": [goal("Right")],
}


def played(state, plans, first):
    for number, plan in enumerate(plans, first):
        state = state.after(plan, number)
    return state


@pytest.fixture(scope="module")
def base():
    return played(State.empty(), BASE, 1).gathered()


@pytest.mark.parametrize("name", ACTIONS)
def test_every_pair_of_actions_ends_alike_under_both_workflows(base, name):
    ours = played(base, ACTIONS[name], 20)
    assert ours.views()[0] != base.views()[0] or name in ("add and close", "done and reopen")
    for _, other in (pair for pair in combinations_with_replacement(ACTIONS, 2) if pair[0] == name):
        theirs = played(base, ACTIONS[other], 30)
        direct, proposed = ours.merged(theirs, base).views()
        assert direct == proposed, other
        assert theirs.gathered().merged(ours, base).views() == (direct, direct), other


@pytest.mark.parametrize("name", ACTIONS)
def test_applying_the_diff_of_two_states_to_the_first_gives_the_second(base, name):
    after = played(base, ACTIONS[name], 20).direct
    assert view(write(base.direct, lambda _: diff(base.direct, after), 40, TIGHT)) == view(after)


def test_the_task_that_was_closed_last_is_reopened_wherever_it_stood():
    dig, first = task("Dig"), change(task("Dig"), "added", place="first")
    plans = [change(dig, "added"), change(dig, "done"), first, set_field(dig, "owner", "Ann")]
    state = played(State.empty(), [*plans, change(dig, "done"), change(dig, "reopened")], 1)
    assert [details.owner for _, details, *_ in state.views()[0]["tasks"]] == ["Ann"]


def test_a_closed_task_is_found_though_a_merge_took_its_line_out_of_the_archive():
    files = played(State.empty(), [change(task("Dig"), "added"), change(task("Dig"), "done")], 1).direct
    assert find_closed(memory_of(files | {names.ARCHIVE: b""}), "task", "dig").text == "Dig"


def test_a_wording_that_gives_way_to_its_rival_is_not_told_as_removed():
    start = played(State.empty(), [change(task("Dig"), "added")], 1)
    ours, theirs = (start.after(change(task("Dig"), "reworded", f"Dig {n}"), n) for n in (2, 3))
    assert {told.did for told in diff(ours.direct, ours.merged(theirs, start).direct)} == {
        "added",
        "reworded",
    }


def test_a_replaced_role_stays_replaced_when_a_merge_brings_it_joined_to_another():
    empty, plans = State.empty(), Item(FILE, "plans.md", "old")
    start = empty.after(change(plans, "added"), 1)
    twice = start.merged(empty.after(change(plans._replace(reason="other"), "added"), 2), empty)
    ours = start.after(lambda _: [changed(plans, role="new")], 3)
    direct, proposed = ours.merged(twice.after(change(task("Dig"), "added"), 4), start).views()
    assert direct == proposed and direct["others"][0][2] == "new; other"


def test_what_was_typed_under_a_waiting_task_survives_its_move_up(base):
    backlog = base.direct["context/backlog.md"].replace(b"Three\n", b"Three\n  - by Friday\n")
    typed = base._replace(direct=base.direct | {"context/backlog.md": backlog})
    merged = typed.merged(played(base, ACTIONS["done"], 20), base).direct
    assert "Three\n  - by Friday\n" in write(merged, lambda _: [])["handoff.md"].decode()


def test_a_task_that_two_clones_added_keeps_all_its_details_when_it_is_closed(base):
    new = task("New")
    sides = [
        played(base, [change(new, "added"), set_field(new, name, "x")], first)
        for name, first in (("owner", 20), ("description", 30))
    ]
    closed = played(sides[0].merged(sides[1], base), [change(new, "done")], 40)
    for files in (closed.direct, closed.laid()):
        details = AllDetails(memory_of(files)).of(new)
        assert (details.owner, details.description) == ("x", "x")


def test_an_outcome_that_reopening_took_back_stays_gone_after_a_force_push(base):
    closed = played(base, [change(TWO, "done", fields=(Field("outcome", "", "shipped"),))], 20)
    reopened = played(closed, [change(TWO, "reopened", fields=(Field("outcome", "shipped", ""),))], 21)
    assert closed.merged(reopened, base).views() == reopened.views()


def test_reopening_brings_back_the_dispute_of_two_wordings_that_were_each_closed(base):
    sides = [
        played(base, [change(ONE, "reworded", text), change(task(text), "done")], first)
        for text, first in (("Left", 20), ("Right", 30))
    ]
    reopened = played(sides[0].merged(sides[1], base), [change(task("Left"), "reopened")], 40)
    assert [view["wordings"] for view in reopened.views()] == [[["task:Left", "task:Right"]]] * 2


def test_decisions_keep_their_order_whichever_of_them_a_clone_has_folded(base):
    def decided(state, texts, first):
        return played(state, [change(Item(DECISION, text, "why"), "added") for text in texts], first)

    merged = decided(base, "ACE", 20).merged(decided(base, "BD", 30), base)
    for state in (merged, played(merged, [change(task("New"), "added")], 40)):
        for files in (state.direct, state.laid()):
            assert [item.text for item in memory_of(files).live(DECISION)] == ["Rule", *"ABCDE"]
    assert b"\nseal " in state.direct[names.RECORDS]


def test_a_tick_that_a_merge_has_put_beside_the_open_line_is_a_dispute(base):
    ours, theirs = (played(base, [change(item, "done")], n) for item, n in ((ONE, 20), (TWO, 30)))
    handoff = ours.direct[names.HANDOFF].replace(b"[ ] Three", b"[x] Three")
    ticked = ours._replace(direct=ours.direct | {names.HANDOFF: handoff})
    assert ticked.merged(theirs, base).views()[0]["doubtful"] == [THREE.key]


def test_a_wording_that_is_shown_once_its_rival_is_reverted_is_not_told_as_added(base):
    ours, theirs = (base.after(change(ONE, "reworded", f"Dig {n}"), n) for n in (20, 30))
    disputed = ours.merged(theirs, base).after(change(task("New"), "added"), 40)
    assert "added" not in {told.did for told in diff(disputed.direct, disputed.merged(base, theirs).direct)}


def test_a_reverted_addition_leaves_no_line_though_that_had_moved_up(base):
    added = played(base, [change(task("New"), "added")], 20)
    moved = played(added, [change(ONE, "done"), change(TWO, "done")], 30)
    reverted = moved.merged(base, added)
    for state in (reverted, played(reverted, [goal("Go on")], 40)):
        assert list(tasks_in(state.views()[0])) == ["Three"]


def test_a_wait_ends_with_the_revert_of_its_target_and_passes_to_no_namesake(base):
    added = played(base, [change(task("New"), "added")], 20)
    reverted = played(added, [entry(THREE, "after", "", "New")], 30).merged(base, added)
    details, waits = tasks_in(played(reverted, [change(task("New"), "added")], 40).views()[0])["Three"]
    assert not details.after and not waits


def test_a_line_typed_between_two_that_clones_added_side_by_side_stays_there():
    empty = State.empty()
    ours, theirs = (
        played(empty, [change(task(text), "added"), change(Item(DECISION, text, "why"), "added")], first)
        for text, first in (("Dig", 10), ("Sow", 20))
    )
    files = played(ours.merged(theirs, empty), [goal("Go on")], 30).direct
    handoff = files[names.HANDOFF].replace(b"- [ ] Sow", b"- [ ] Water\n- [ ] Sow")
    memory = memory_of(files | {names.HANDOFF: handoff.replace(b"| Sow", b"| Water | why |\n| Sow")})
    assert [item.text for item in memory.live("task")] == ["Dig", "Water", "Sow"]
    assert [item.text for item in memory.live(DECISION)][-1] == "Sow"


def test_a_task_that_was_added_after_a_hand_written_one_stays_after_it(base):
    typed = base.proposed | {f"{names.CHANGES}/000001-0000abcd-typed.txt": b"task added: Typed\n"}
    ours = base._replace(proposed=typed).after(change(task("Next"), "added"), 20)
    theirs = played(base, [change(task(text), "added") for text in "ABC"], 30).gathered()
    order = list(tasks_in(ours.merged(theirs, base).views()[1]))
    assert order.index("Typed") < order.index("Next")


def test_so_does_one_that_was_added_while_it_was_closed(base):
    typed = base._replace(
        proposed=base.proposed | {f"{names.CHANGES}/000001-0000abcd-typed.txt": b"task added: Typed\n"}
    )
    closed = typed.after(change(task("Typed"), "dropped"), 19)
    [closing] = closed.proposed.keys() - typed.proposed.keys()
    ours = closed.after(change(task("Next"), "added"), 20)
    assert "Typed" not in tasks_in(ours.views()[1])
    del ours.proposed[closing]  # A revert.
    theirs = played(base, [change(task(text), "added") for text in "ABC"], 30).gathered()
    order = list(tasks_in(ours.merged(theirs, base).views()[1]))
    assert order.index("Typed") < order.index("Next")


def test_a_task_is_not_told_as_added_when_the_closing_of_its_namesake_arrives():
    base = State.empty()
    ours, theirs = played(base, ACTIONS["add"], 20), played(base, ACTIONS["add and close"], 30)
    assert "added" not in {told.did for told in diff(ours.direct, ours.merged(theirs, base).direct)}


def test_a_rival_wording_is_not_told_as_added_when_it_is_closed():
    base = State.empty().after(change(task("Old"), "added"), 10)
    ours, theirs = (base.after(change(task("Old"), "reworded", text), 20 + ord(text)) for text in "AB")
    disputed = ours.merged(theirs, base)
    closed = disputed.merged(ours.after(change(task("A"), "done"), 99), ours)
    assert [(told.did, told.item.text) for told in diff(disputed.direct, closed.direct)] == [("done", "A")]


@pytest.mark.parametrize(("reverted", "standing"), [(20, 30), (30, 20)])
def test_a_goal_that_is_reverted_after_a_merge_leaves_no_rival(reverted, standing):
    base = State.empty().after(goal("Start"), 10)
    ours, theirs = base.after(goal("Reverted"), reverted), base.after(goal("Standing"), standing)
    shown = view(merge_files(ours.direct, ours.merged(theirs, base).direct, base.direct))
    assert (shown["goal"], shown["tasks"]) == ("Standing", [])


@pytest.mark.parametrize("name", ["description", "owner", "role", "goal"])
def test_a_write_and_its_revert_leave_nothing_when_they_are_rebased_over_a_rival(base, name):
    def writing(value):
        plans = {"role": lambda _: [changed(PLANS, role=value)], "goal": goal(value)}
        return plans.get(name) or set_field(ONE, name, value)

    written = base.after(writing("Reverted"), 20)
    other_work = written.after(change(task("New"), "added"), 21)
    reverted = other_work.merged(base, written)
    commits = [base, written, other_work, reverted, reverted.after(change(task("Last"), "added"), 22)]
    rebased = upstream = base.after(writing("Standing"), 30)
    for parent, commit in pairwise(commits):
        rebased = rebased.merged(commit, parent)
    due = played(upstream, [change(task(text), "added") for text in ("New", "Last")], 40)
    assert view(rebased.direct) == view(due.direct)
    assert b"Reverted" not in b"".join(write(rebased.direct, lambda _: []).values())


@pytest.mark.parametrize("beside", [set_field(SLIPS, "pinned", "yes"), *ACTIONS["teach"]])
def test_a_forgotten_lesson_leaves_no_words_whatever_was_written_beside_that(base, beside):
    merged = played(base, ACTIONS["forget"], 20).merged(base.after(beside, 30), base)
    for files in (write(merged.direct, lambda _: []), merged.laid()):
        assert not [name for name, data in files.items() if b"Slips" in data or b"go slowly" in data]


@pytest.mark.parametrize("typed", ["Ann", "Bob; Ann"])
def test_a_value_that_was_just_reverted_can_be_typed_by_hand(base, typed):
    start = base.after(set_field(ONE, "owner", "Bob"), 19)
    written = start.after(set_field(ONE, "owner", "Ann"), 20)
    files = written.after(set_field(TWO, "owner", "Cy"), 21).merged(start, written).direct
    files[names.DETAILS] = files[names.DETAILS].replace(b"Bob", typed.encode())
    assert AllDetails(memory_of(files)).of(ONE).owner == typed


def as_change_file(fork, tip, number):
    """What `repair --to-changes` makes of a branch."""
    changes = as_changes(fork.direct, tip.direct, read_pending({}), TODAY, lambda _: "", with_records=True)[0]
    path = f"{names.CHANGES}/000001-{number:08x}-x.txt"
    return {path: (first_line(path) + "".join(write_change(change, "en") for change in changes)).encode()}


@pytest.fixture(scope="module")
def stack():
    """Where two stacked branches set out, the lower one's tip, and its change file."""
    fork = State.empty().after(change(task("First"), "added"), 99)
    lower = played(fork, BASE, 1)
    return fork, lower, as_change_file(fork, lower, 2)


@pytest.mark.parametrize("name", ACTIONS)
def test_stacked_branches_that_are_turned_into_changes_end_as_their_merge_would(stack, name):
    """The upper one acts on what the lower one added, and may be turned before or after that has landed."""
    fork, lower, lower_file = stack
    upper = played(lower, ACTIONS[name], 20)
    for upper_fork in (lower, fork)[: 1 if name == "forget" else 2]:
        files = fork.direct | lower_file | as_change_file(upper_fork, upper, 1)
        assert view(State({}, files).laid()) == view(upper.direct)
