"""Subtasks, tasks that are put off, and whole plans."""

import pytest

from git_alltoone.memory.task_board import board_of
from git_alltoone.model.errors import Refusal
from git_alltoone.tasks.plan import plan_changes, read_plan
from tests.formats.memories import fresh, memory_of, write
from tests.pull_requests.branches import do
from tests.records.replicas import State, change, task

PLAN = """# Refunds

Some words that are no task.

- [ ] Schema (P1)
  - [ ] Tables
    Keep the old ones:
    ```
    - [ ] no task
    ```
  - [ ] Tests
    - After: Tables
  - [x] Sketch
- [ ] API
  - After: Schema
  - **After:** Keys
  - [ ] Tests
    - Приоритет: 0
    - Owner: Ann
- [ ] Keys
  Not before: 2099-01-01
"""


def planned(text, files=None):
    return write(files or fresh(), lambda memory: plan_changes(memory, read_plan(text)).changes)


def tree(files):
    board = board_of(memory_of(files))
    return [
        (depth, one.item.text, [i.text for i in one.waits_for]) for depth, one in board.as_tree(board.tasks)
    ]


def test_a_plan_gives_a_tree_with_its_waits_and_details():
    files = planned(PLAN)
    assert tree(files) == [
        (0, "API", ["Schema", "Keys", "Tests (API)"]),
        (1, "Tests (API)", ["Schema", "Keys"]),
        (0, "Schema", ["Tables", "Tests"]),
        (1, "Tables", []),
        (1, "Tests", ["Tables"]),
        (0, "Keys", []),
    ]
    board = board_of(memory_of(files))
    assert [one.item.text for one in board.tasks if one.is_ready] == ["Tables"]
    assert board.task(task("Tables")).description == "Keep the old ones:\n```\n- [ ] no task\n```"
    assert board.task(task("Tests (API)")).details.owner == "Ann"
    assert planned(PLAN, files) == files


@pytest.mark.parametrize(
    "spelt",
    [
        "\ufeff" + PLAN.replace("\n", "\r\n"),
        PLAN.replace("  ", "\t"),
        PLAN.replace("- [ ] ", "* [ ] ").replace("* [ ] no", "- [ ] no"),
        f"```markdown\n{PLAN}```\n",
    ],
)
def test_a_plan_as_people_save_it_gives_the_same(spelt):
    assert tree(planned(spelt)) == tree(planned(PLAN))


def test_without_boxes_the_bullets_are_the_tasks():
    assert tree(planned("1. 甲\n   - 优先级：1\n   - 乙\n")) == [(0, "甲", ["乙"]), (1, "乙", [])]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- [ ] A\n  After: B\n- [ ] B\n  After: A\n", "each other"),
        ("- [ ] A\n  - [ ] B\n    After: A\n", "each other"),
        ("- [ ] A\n- [ ] B\n  After: nothing\n", "line 2"),
        ("- [ ] A\n  Priority: high\n", "line 1"),
        ("- [ ] A\n" * 501, "500"),
    ],
)
def test_a_plan_with_a_fault_is_refused(text, cause):
    with pytest.raises(Refusal) as caught:
        planned(text)
    assert cause in caught.value.message


def test_a_subtask_follows_its_parent_through_a_rewording_and_not_to_a_namesake():
    files = write(planned("- [ ] A\n  - [ ] B\n"), change(task("A"), "reworded", "C"))
    assert tree(files) == [(0, "C", ["B"]), (1, "B", [])]
    files = write(write(files, change(task("C"), "done")), change(task("C"), "added"))
    assert tree(files) == [(0, "B", []), (0, "C", [])]


def test_the_same_words_that_two_clones_put_under_two_parents_are_two_tasks():
    def adding(text):
        return lambda memory: plan_changes(memory, read_plan(text)).changes

    base = State.empty().after(adding("- [ ] A\n- [ ] B\n"), 1)
    ours, theirs = (base.after(adding(f"- [ ] {n}\n  - [ ] Tests\n"), at) for at, n in ((2, "A"), (3, "B")))
    merged = ours.merged(theirs, base)
    for state in (merged, merged.gathered(), merged.after(change(task("C"), "added"), 4)):
        assert state.views()[0] == state.views()[1]
        assert [len(waits) for _, text, waits in tree(state.direct) if text in "AB"] == [1, 1]
    texts = [text for depth, text, _ in tree(merged.direct) if depth]
    for number, text in enumerate(texts, 5):
        direct, proposed = merged.after(change(task(text), "done"), number).views()
        assert len(direct["tasks"]) == len(proposed["tasks"]) == 3 and len(set(texts)) == 2


def test_the_verbs(either):
    either.tool("todo", "plan", "-", stdin="- [ ] A\n- [ ] B\n  After: nothing\n", code=1)
    assert either.status() == ""
    either.tool("todo", "plan", "-", stdin="- [ ] House\n  - [ ] Walls\n")
    do(
        either,
        "todo add Roof --parent House --not-before 2099-01-01",
        "todo add Shed",
        "todo add Walls --parent Shed",
    )
    either.tool("todo", "edit", "House", "--parent", "Roof", code=1)
    either.tool("todo", "done", code=1)
    assert either.json("todo", "start")["text"] == "Walls"
    either.tool("todo", "done", "", code=1)
    do(either, "todo note halfway", "todo done")
    lines = [line[10:] for line in either.tool("todo", "list").stdout.splitlines()]
    assert lines[:2] == ["House  [subtasks closed: 1 of 2]", "  Roof  [not before 2099-01-01]"]
    assert either.json("todo", "start")["text"] == "Walls (Shed)"
    assert "now ready" in either.tool("todo", "done").stdout


def test_a_plan_that_is_under_way_brings_back_nothing_that_was_closed_or_reworded(either):
    plan = "- [ ] Alpha\n- [ ] Beta\n- [ ] Gamma\n"
    either.tool("todo", "plan", "-", stdin=plan)
    either.tool("todo", "done", "Alpha")
    either.tool("todo", "edit", "Beta", "Better")
    assert 'left out: "Alpha"' in either.tool("todo", "plan", "-", stdin=plan + "- [ ] Delta\n").stderr
    assert either.tasks() == ["Better", "Gamma", "Delta"]
    for text in either.tasks():
        either.tool("todo", "done", text)
    either.tool("todo", "plan", "-", stdin=plan)
    assert either.tasks() == ["Alpha", "Beta", "Gamma"]


def test_every_spelling_of_a_box_is_a_task_and_a_link_is_none():
    steps = read_plan("- [ ] A\n- [?] B\n- [ ]C\n- **[ ] D**\n- [✓] E\n- [x](url)\n- [1] F\n- []byte G\n")
    assert [(step.text, step.is_ticked) for step in steps] == [(text, text == "E") for text in "ABCDE"]


def test_code_at_both_ends_is_no_fence_around_the_plan():
    assert [step.text for step in read_plan("```sh\nmake\n```\n- [ ] A\n```\n- [ ] B\n```\n")] == ["A"]


def test_two_lines_that_would_be_one_task_are_refused():
    with pytest.raises(Refusal, match="line 4: an earlier line"):
        planned("## Backend\n- [ ] Test\n## Frontend\n- [ ] Test\n")


def test_the_past_of_a_task_under_another_parent_has_no_say(either):
    either.tool("todo", "plan", "-", stdin="- [ ] Login\n  - [ ] Test\n  - [ ] Docs\n  - [ ] Ship\n")
    do(either, "todo done Test", "todo edit Docs Guide", "todo add Billing")
    either.tool("todo", "plan", "-", stdin="- [ ] Login\n  - [ ] Test\n  - [ ] Docs\n")
    assert sorted(either.tasks()) == ["Billing", "Guide", "Login", "Ship"]
    either.tool("todo", "plan", "-", stdin="- [ ] Billing\n  - [ ] Test\n  - [ ] Docs\n")
    under = {task["text"]: task["parent"] for task in either.json("resume")["todo"]}
    assert under["Test"] == under["Docs"] != under["Guide"] == under["Ship"]


def merged(clone, theirs, ours):
    do(clone, "pack")
    clone.git("switch", "--quiet", "--create", "side")
    do(clone, theirs, "pack")
    clone.git("switch", "--quiet", "main")
    do(clone, ours, "pack")
    clone.git("merge", "--no-edit", "side")


def test_the_fix_for_a_circle_of_parents_ends_it(either):
    do(either, "todo add Alpha", "todo add Beta")
    merged(either, "todo edit Alpha --parent Beta", "todo edit Beta --parent Alpha")
    [fix] = [one["fix"] for one in either.json("check")["findings"] if one["code"] == "task-circle"]
    either.run("sh", "-c", fix.partition(": ")[2])
    assert "task-circle" not in either.codes()


def test_of_two_subtasks_with_the_same_words_the_parents_words_say_which_is_reworded(either):
    do(either, "todo add Refunds", "todo add Receipts")
    merged(either, "todo add Test --parent Refunds", "todo add Test --parent Receipts")
    assert {"Test", "Test (Refunds)"} <= set(either.tasks())
