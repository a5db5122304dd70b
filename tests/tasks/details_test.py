"""A task's details: what the verbs do with them, and how they merge and follow a rewording."""

import pytest

from tests.pull_requests.branches import branch, do

DETAIL = "Oak, 2 m.\n\n- [ ] ordered\n- [ ] fixed\n\n```\n# <<<<<<< код 代码\n```"


def shown(clone, ref):
    return clone.json("todo", "show", ref)


def ready(clone):
    return [task["text"] for task in clone.json("todo", "list", "--ready")["todo"]]


def test_a_task_waits_for_tasks_and_questions_and_is_told_when_it_is_free(either):
    do(either, "todo add Measure", "question add 'Which wall?'")
    options = ("--after", "Measure", "--after", "wall", "--priority", "1", "--owner", "Desk")
    either.tool("todo", "add", "Buy shelves", "--detail", DETAIL, *options)
    overview = either.json("resume")
    task = overview["todo"][0]
    assert task == shown(either, "shelves") and overview["next"]["text"] == "Measure"
    assert (task["status"], task["detail"], task["priority"], task["owner"]) == ("blocked", DETAIL, 1, "Desk")
    assert task["after"] == [overview["next"]["id"], either.json("question", "list")["questions"][0]["id"]]
    assert "circle" in either.tool("todo", "edit", "Measure", "--after", "shelves", code=1).stderr
    assert "ready" not in either.tool("todo", "done", "Measure", "--note", "2.1 m").stdout
    assert "now ready" in either.tool("question", "resolve", "wall").stdout
    assert ready(either) == ["Buy shelves"]
    assert (shown(either, "Measure")["status"], shown(either, "Measure")["outcome"]) == ("done", "2.1 m")
    do(either, "todo edit shelves --not-after Measure --owner '' --priority none", "pack", "gather")
    task = shown(either, "shelves")
    assert (len(task["after"]), task["owner"], task["priority"], task["detail"]) == (1, "", None, DETAIL)
    assert either.status() == "" and either.codes() == [] and "Oak, 2 m." in either.tool("export").stdout


def test_priority_orders_the_list_and_first_beats_it(either):
    do(either, "todo add Usual", "todo add Low --priority 4", "todo add Urgent --priority 0")
    assert ready(either) == ["Urgent", "Usual", "Low"]
    do(either, "todo move Low --first")
    assert ready(either) == ["Low", "Urgent", "Usual"] and shown(either, "Low")["priority"] == 4
    do(either, "todo add New --first")
    assert ready(either) == ["New", "Low", "Urgent", "Usual"]


@pytest.mark.parametrize("how", ["verb", "one copy", "both copies"])
def test_details_and_waits_follow_a_rewording(project, how):
    do(project, "todo add 'Buy shelves' --owner Desk", "todo add Fix --after shelves", "pack")
    old_id = shown(project, "shelves")["id"]
    if how == "verb":
        do(project, "todo edit shelves 'Buy oak shelves'")
    else:
        project.edit("handoff.md", "Buy shelves", "Buy oak shelves")
    if how == "both copies":
        project.edit("context/state.json", "Buy shelves", "Buy oak shelves")
        project.commit_all()
    project.tool("pack")
    task = shown(project, old_id)
    assert (task["text"], task["owner"]) == ("Buy oak shelves", "Desk")
    assert shown(project, "Fix")["waits_for"] == [task["id"]] and project.codes() == []


def test_details_follow_a_rewording_among_other_hand_edits(either):
    do(either, "todo add 'Buy shelves' --owner Desk", "todo add Fix --after shelves", "pack", "gather")
    either.edit("handoff.md", "- [ ] Buy shelves", "- [ ] Paint the door\n- [ ] Buy oak shelves")
    either.tool("pack")
    assert shown(either, "oak")["owner"] == "Desk" and shown(either, "Fix")["status"] == "blocked"


def test_a_text_that_is_added_again_after_a_rewording_is_a_task_of_its_own(either):
    do(either, "todo add One --owner A", "todo edit One Two", "todo add One", "todo edit One --priority 1")
    assert [(t["text"], t["owner"], t["priority"]) for t in either.json("resume")["todo"]] == [
        ("One", "", 1),
        ("Two", "A", None),
    ]


def test_a_task_closed_here_and_reworded_there_shows_its_outcome_in_both_wordings(either):
    do(either, "todo add Shelves --owner Desk", "pack", "gather")
    branch(either, "a", "todo edit Shelves Boards")
    branch(either, "b", "todo add Paint", "pack", "todo done Shelves --note 'Oak, in the hall'")
    either.git("merge", "--no-edit", "a")
    either.git("merge", "--no-edit", "b")
    tasks = [shown(either, text) for text in ("Shelves", "Boards")]
    assert {(task["outcome"], task["owner"]) for task in tasks} == {("Oak, in the hall", "Desk")}


def test_details_whose_task_vanished_are_named(project):
    do(project, "todo add 'Buy shelves' --owner Desk", "pack")
    for name in ("handoff.md", "context/state.json"):
        project.edit(name, "Buy shelves", "Paint the door")
    project.commit_all()
    assert shown(project, "door")["owner"] == "" and project.codes() == ["details-orphaned"]


def test_two_branches_change_one_task_and_nothing_is_lost(either):
    do(either, "todo add Gone", "todo add Other")
    either.tool("todo", "add", "Shelves", "--detail", DETAIL, "--after", "Gone")
    do(either, "pack", "gather")
    ticked = [
        f"todo edit Shelves --detail '{DETAIL.replace(f'[ ] {word}', f'[x] {word}')}'"
        for word in ("ordered", "fixed")
    ]
    branch(
        either,
        "a",
        ticked[0],
        "todo note Shelves one",
        "todo edit Shelves Boards --priority 3 --not-after Gone",
    )
    branch(
        either,
        "b",
        ticked[1],
        "todo note Shelves two",
        "todo edit Shelves --owner B --priority 1 --after Other",
    )
    either.git("merge", "--no-edit", "a")
    either.git("merge", "--no-edit", "b")
    task = shown(either, "Boards")
    assert (task["priority"], task["owner"], task["detail"]) == (1, "B", DETAIL.replace("[ ]", "[x]"))
    assert sorted(line[-3:] for line in task["progress"]) == ["one", "two"]
    assert task["after"] == [shown(either, "Other")["id"]] and either.codes() == []


def test_a_circle_that_a_merge_makes_is_named_and_leaves_a_task_ready(either):
    do(either, "todo add One", "todo add Two", "pack")
    branch(either, "a", "todo edit One --after Two")
    branch(either, "b", "todo edit Two --after One")
    either.git("merge", "--no-edit", "a")
    either.git("merge", "--no-edit", "b")
    assert len(ready(either)) == 1 and either.codes() == ["task-circle"]


def test_a_hand_edit_of_the_details_becomes_a_change(team):
    do(team, "todo add One --priority 3", "gather")
    before = team.read("context/details.md")
    team.edit("context/details.md", "Priority: 3", "Priority: P1\n  - Owner: Desk")
    team.tool("pack")
    assert team.read("context/details.md") == before
    assert (shown(team, "One")["priority"], shown(team, "One")["owner"]) == (1, "Desk")


def test_a_project_from_before_the_details_gets_their_merge_rule(project):
    project.edit(".gitattributes", "/context/details.md text=auto merge=alltoone\n", "")
    project.git("rm", "context/details.md")
    project.commit_all()
    do(project, "todo add One --owner A", "pack")
    assert "details.md" in project.read(".gitattributes") and project.status() == ""


def test_a_details_file_of_the_projects_own_is_left_alone(world):
    project = world.repo()
    project.write("context/details.md", "# Our details\n\n- task: not yours\n")
    do(project, "init", "todo add One", "pack")
    assert project.status() == "?? context/details.md\n" and project.codes() == []
    assert "own file" in project.tool("todo", "edit", "One", "--owner", "A", code=1).stderr


def test_an_import_keeps_what_the_tracker_knew(either):
    either.write(
        ".beads/issues.jsonl",
        '{"id":"a-1","title":"Schema","status":"open","priority":1,"assignee":"desk",'
        '"description":"Two tables"}\n'
        '{"id":"a-2","title":"API","status":"open","priority":0,"acceptance_criteria":"- [ ] tested",'
        '"dependencies":[{"depends_on_id":"a-1","type":"blocks"},{"depends_on_id":"a-3","type":"related"}]}\n',
    )
    front = "---\nid: task-{}\ntitle: {}\nstatus: To Do\npriority: low\n"
    front += "assignee:\n  - '@desk'\ndependencies: {}\n---\n"
    either.write(
        "backlog/tasks/task-1 - Copy.md", front.format(1, "Copy", "[]") + "\n## Description\n\nShort\n"
    )
    either.write("backlog/tasks/task-2 - Print.md", front.format(2, "Print", "\n  - task-1"))
    do(either, "import beads", "import backlog", "pack", "import beads", "import backlog")
    tasks = either.json("resume")["todo"]
    assert [(t["text"], t["priority"], t["owner"], t["detail"], t["status"]) for t in tasks] == [
        ("API", 0, "", "## Acceptance criteria\n- [ ] tested", "blocked"),
        ("Schema", 1, "desk", "Two tables", "open"),
        ("Copy", 3, "@desk", "Short", "open"),
        ("Print", 3, "@desk", "", "blocked"),
    ]
    assert either.status() == "?? .beads/\n?? backlog/\n"


def test_a_merge_that_dropped_one_sides_details_is_named_and_mended(project):
    do(project, "todo add One --priority 1", "pack")
    branch(project, "a", "todo note One theirs")
    do(project, "todo edit One --owner Ours", "pack")
    project.git("merge", "--no-edit", "--strategy", "ours", "a")
    assert project.codes() == ["dropped-side"]
    project.tool("repair")
    assert shown(project, "One")["owner"] == "Ours" and shown(project, "One")["progress"]


def test_recall_finds_details_and_outcomes(either):
    do(
        either,
        "todo add Shelves --detail 'of walnut'",
        "todo add Lamp",
        "todo done Lamp --note 'a fuse had blown'",
    )
    assert [hit["kind"] for hit in either.json("recall", "walnut")["results"]] == ["task"]
    assert [hit["text"] for hit in either.json("recall", "fuse")["results"]] == ["Lamp\na fuse had blown"]
