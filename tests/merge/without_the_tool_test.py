"""What an agent with no tool and no hooks does by hand means what it meant where it was done."""

import pytest

from tests.pull_requests.branches import do, waiting

TWINS = ("handoff.md", "context/state.json")


def by_hand(clone, *edits):
    for name, old, new in edits:
        clone.edit(name, old, new)
    clone.commit_all("By hand", "--no-verify")


CUT = (("handoff.md", "- [ ] Rotate logs\n", ""), ("context/state.json", '"Rotate logs",', ""))
RETYPED = tuple((name, "Rotate logs", "Rotate all logs") for name in TWINS)


@pytest.mark.parametrize(
    ("edits", "meanwhile", "tasks", "codes"),
    [
        (CUT, ["todo done Rotate", "todo add 'Rotate logs'"], ["Other", "Rotate logs"], []),
        (RETYPED, ["todo done Rotate"], ["Rotate all logs", "Other"], ["closed-and-listed"]),
        (
            RETYPED,
            ["todo edit Rotate 'Rotate logs daily'"],
            ["Rotate logs daily", "Other"],
            ["wording-disputed"],
        ),
    ],
    ids=["closed and added again", "closed", "reworded"],
)
def test_an_edit_that_a_merge_brings_is_of_the_task_that_its_writer_saw(
    project, edits, meanwhile, tasks, codes
):
    do(project, "todo add 'Rotate logs'", "todo add Other", "pack")
    project.git("switch", "--quiet", "--create", "hand")
    by_hand(project, *edits)
    project.git("switch", "--quiet", "main")
    do(project, *meanwhile, "pack")
    project.git("merge", "--no-edit", "hand")
    for _ in range(2):
        assert (project.tasks(), project.codes()) == (tasks, codes)
        project.tool("pack")


def test_a_cut_that_is_reverted_gives_the_task_its_details_back(project):
    do(project, "todo add 'Rotate logs' --owner Desk", "todo add Other", "pack")
    by_hand(project, *CUT)
    cut = project.head()
    do(project, "todo add Last", "pack")
    project.git("revert", "--no-edit", cut)
    assert project.json("todo", "show", "Rotate")["owner"] == "Desk"


def test_a_line_retyped_in_its_place_keeps_its_details_and_that_is_said(project):
    do(project, "todo add 'Fix login' --owner Desk", "todo add Ship --after login", "pack")
    for name in TWINS:
        project.edit(name, "Fix login", "Repair the form")
    assert "has that item's details" in project.commit_all().stderr
    assert [task["text"] for task in project.json("todo", "list", "--ready")["todo"]] == ["Repair the form"]


def test_words_that_are_cut_before_any_commit_reach_none(project):
    do(project, "todo add Rotate --detail 'log in with zebra'", "lesson Fails --fix 'use zebra'")
    for name in ("context/details.md", "context/lessons.md"):
        project.edit(name, " zebra", "")
    project.tool("pack")
    project.git("grep", "zebra", "HEAD", code=1)


def test_a_change_file_that_served_as_a_template_takes_nothing_away(team):
    do(team, "todo add First", "todo add Spare", "pack", "todo done Spare", "pack")
    added, closed = map(team.read, waiting(team))
    team.write(
        "context/changes/000008-abcdef12-x.txt", added.replace("First", "Second").replace("Spare", "Third")
    )
    team.write("context/changes/000009-abcdef12-x.txt", closed.replace("Spare", "Third"))
    assert team.tasks() == ["First", "Second"]


def test_a_typed_closing_in_the_old_words_leaves_a_wider_task_in_dispute(team):
    do(team, "todo add 'Fix login'", "todo edit login 'Fix login and signup'", "gather")
    team.write("context/changes/000001-abcdef12-x.txt", "task done: Fix login\n")
    assert team.tasks() == ["Fix login and signup"] and "closed-and-listed" in team.codes()


def test_a_note_corrected_in_review_replaces_the_one_that_landed_first(team):
    do(team, "remember 'Staging is in Oslo'", "pack")
    [path] = waiting(team)
    corrected = team.read(path).replace("Oslo", "Bergen")
    team.tool("gather")
    team.write(path, corrected)
    assert [note["text"] for note in team.json("recall", "Staging")["results"]] == ["Staging is in Bergen"]


def test_lines_typed_under_an_item_outlive_being_turned_into_a_change(team):
    do(team, "todo add Alpha", "decide Oak --why lasts", "gather")
    team.edit("handoff.md", "Alpha\n", "Alpha\n  - by Friday\n")
    team.edit("context/decisions-active.md", "lasts\n", "lasts\n  - from the yard\n")
    do(team, "pack", "gather")
    assert "Alpha\n  - by Friday\n" in team.read("handoff.md")
    assert "lasts\n  - from the yard\n" in team.read("context/decisions-active.md")


@pytest.mark.parametrize("name", ["handoff.md", "context/open-questions.md"])
def test_questions_that_are_reordered_in_one_twin_and_committed_stay_so(project, name):
    for text in ("Alpha?", "Bravo?"):
        project.tool("question", "add", text)
    project.tool("pack")
    project.write(
        name, project.read(name).replace("Alpha", "@").replace("Bravo", "Alpha").replace("@", "Bravo")
    )
    project.commit_all()
    for _ in range(2):
        assert [question["text"] for question in project.json("resume")["questions"]] == ["Bravo?", "Alpha?"]
        project.tool("todo", "add", "Dig")
    assert project.read("handoff.md").index("Bravo") < project.read("handoff.md").index("Alpha")
