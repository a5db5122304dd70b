"""Branches land with no driver, and memory ends as a local merge would leave it."""

import time

import pytest

from tests.pull_requests.branches import branch, do, land, listed, shared, waiting

BASE = ("todo add Task", "decide Rule --why reason", "lesson Slips")
# Every pair is in tests/records/fate_test.py. These show that git and the verbs are wired to those rules.
SIDE_BY_SIDE = {
    "closed and reworded": (["todo done Task"], ["todo edit Task Other"]),
    "closed and moved first": (["todo done Task"], ["todo add New --first", "todo add Task --first"]),
    "two successors": (
        ["decide A --why a --supersedes Rule --yes"],
        ["decide B --why b --supersedes Rule --yes"],
    ),
    "two goals": (["goal A --yes"], ["goal B --yes"]),
    "a lesson taught and forgotten": (["lesson Slips --fix tape"], ["forget Slips --yes"]),
    "two settings": (["config stale_days 20", "config stale_days 10"], ["config stale_days 15"]),
}


def essence(clone):
    """Only tasks have an order. In the other lists, what was added side by side stands as it arrived."""
    shown = listed(clone)
    others = [sorted(map(str, shown[key])) for key in ("decisions", "questions", "files", "lessons", "codes")]
    return shown["goal"], shown["todo"], others, clone.json("config")["stale_days"]


@pytest.mark.parametrize("case", SIDE_BY_SIDE)
def test_changes_made_side_by_side_end_as_after_a_local_merge(world, team, case):
    direct = world.project("direct")
    for clone in (direct, team):
        do(clone, *BASE, "pack", "gather")
        for name, commands in zip("ab", SIDE_BY_SIDE[case], strict=True):
            branch(clone, name, *commands)
    direct.git("merge", "--no-edit", "a")
    direct.git("merge", "--no-edit", "b")
    expected, start = essence(direct), team.head()
    for first, second in ("ab", "ba"):
        team.git("reset", "--quiet", "--hard", start)
        land(team, first)
        team.tool("gather")
        land(team, second)
        assert essence(team) == expected
        team.tool("gather")
        assert essence(team) == expected


def test_work_that_goes_on_after_a_squash_and_a_gather_revives_nothing(team):
    branch(team, "work", "todo add One", "remember Fact")
    land(team, "work", squash=True)
    do(team, "gather", "todo done One", "gather")
    team.git("switch", "--quiet", "work")
    do(team, "todo add Two", "pack")
    team.git("switch", "--quiet", "main")
    land(team, "work", squash=True)
    assert len(waiting(team)) == 2 and team.tasks() == ["Two"] and team.codes() == []
    team.tool("gather")
    assert team.tasks() == ["Two"] and len(team.json("recall", "Fact")["results"]) == 1


def commit_each(clone, *commands):
    """Gives the commits."""
    return [do(clone, command, "pack") or clone.head() for command in commands]


def test_a_task_stays_closed_when_changes_in_its_past_are_reverted(team):
    _, closing, reopening, _ = commit_each(
        team, "todo add One", "todo done One", "todo reopen One", "todo done One"
    )
    team.git("revert", "--no-edit", reopening, closing)
    assert team.tasks() == [] and team.codes() == []


@pytest.mark.parametrize(("before", "tasks"), [(["todo add One"], ["One"]), ([], [])])
def test_a_change_that_comes_back_after_its_follower_was_gathered_does_nothing(team, before, tasks):
    turns = ["todo done One", "todo add One"] if before else ["todo add One", "todo done One"]
    *_, early, _ = commit_each(team, *before, *turns)
    team.git("revert", "--no-edit", early)
    team.tool("gather")
    team.git("cherry-pick", early)
    assert team.tasks() == tasks and "closed-and-listed" not in team.codes()


def test_a_decision_that_is_revoked_and_made_again_is_the_newest(either):
    do(either, "decide One --why a", "decide Two --why b", "gather")
    do(either, "revoke One --yes", "decide One --why a", "decide Three --why c")
    assert [decision["what"] for decision in either.json("resume")["decisions"]] == ["Two", "One", "Three"]


def test_a_commit_that_only_looks_like_a_copy_dropped_no_side(team):
    """One author gives two commits the same subject in the same second."""
    commit_each(team, "todo add One", "todo add Two")
    for name, path in zip("ab", waiting(team), strict=True):
        team.git("switch", "--quiet", "--create", name, "main")
        do(team, f"todo add {name}", "pack")
        team.git("rm", "--quiet", path)
        team.git("commit", "--message", "Take it back", "--date", "2026-01-01T00:00:00Z")
    assert team.tasks() == ["One", "b"] and team.codes() == []


@pytest.mark.parametrize(("name", "line"), [("handoff.md", "- [ ] One\n"), ("context/state.json", '"One",')])
def test_a_task_cut_from_one_twin_in_a_commit_becomes_a_change(world, team, name, line):
    do(team, "todo add One", "todo add Two", "gather")
    world.publish(team)
    other = world.clone("other", install=False)
    other.edit(name, line, "")
    other.commit_all("Edit in a browser")
    other.tool("repair", "--to-changes", "origin/main")
    assert other.tasks() == ["Two"] and len(waiting(other)) == 1
    assert other.git("diff", "origin/main", "--", "handoff.md", "context/state.json").stdout == ""


def test_two_clones_that_both_gather_merge_with_the_driver(world, team):
    world.publish(team)
    other = world.clone("other")
    do(team, "todo add One", "gather", "sync")
    do(other, "todo add Two", "gather", "sync")
    assert sorted(other.tasks()) == ["One", "Two"] and other.codes() == []


def test_a_revert_undoes_a_pull_request_whether_or_not_it_was_gathered(team):
    do(team, "todo add Old --priority 1", "lesson Slips --fix tape", "config stale_days 9", "gather")

    def shown():
        notes = [found["text"] for found in team.json("recall", "Fact")["results"]]
        return listed(team), notes, team.json("config")["stale_days"]

    before = shown()
    work = ("todo add New", "todo done Old", "remember Fact", "forget Slips --yes", "goal Other --yes")
    for name, commands in (("Gathered", (*work, "config stale_days 5")), ("Waiting", ["todo add Waiting"])):
        team.write(f"{name}.py", "")
        do(team, *commands)
        team.commit_all(name)
        team.git("tag", name)
        if name == "Gathered":
            team.tool("gather")
            after = shown()
    team.git("revert", "--no-edit", "Waiting", "Gathered")
    revert = team.head()
    assert shown() == before
    team.tool("gather")
    assert shown() == before and "Old" in team.read("handoff.md")
    team.git("revert", "--no-edit", revert)
    assert shown() == after


HAND_EDITS = {
    "a tick": ("handoff.md", "- [ ] One", "- [x] One", ["Two"]),
    "a rewording": ("context/state.json", '"One"', '"One more"', ["One more", "Two"]),
    "a deletion": ("handoff.md", "- [ ] One\n", "", ["Two"]),
    "a new task": ("handoff.md", "- [ ] Two", "- [ ] New\n- [ ] Two", ["One", "New", "Two"]),
    "an order": ("handoff.md", "- [ ] One\n- [ ] Two", "- [ ] Two\n- [ ] One", ["Two", "One"]),
    "the backlog": ("context/backlog.md", "## TODO\n", "## TODO\n\n- [ ] New\n", ["One", "Two", "New"]),
}


@pytest.mark.parametrize("case", HAND_EDITS)
def test_a_hand_edit_becomes_a_change_and_the_file_is_put_back(team, case):
    name, old, new, tasks = HAND_EDITS[case]
    do(team, "todo add One", "todo add Two", "gather")
    before = shared(team)
    team.edit(name, old, new)
    assert "repair --stage" in team.commit_all(code=1).stderr
    team.tool("repair", "--stage")
    team.git("commit", "--quiet", "--message", "Edit")
    assert shared(team) == before and team.status() == "" and team.tasks() == tasks


def test_typed_notes_and_lessons_become_changes_while_prose_stays_an_ordinary_edit(team):
    before = shared(team)
    team.append("context/conventions.md", "\n- Measure twice\n")
    team.append("context/lessons.md", "\n## Tools\n\n- [2026-03-01] The drill slips\n  - Fix: tape\n")
    team.append("handoff.md", "\n# Thoughts\n\nThe wall is damp.\n")
    team.edit("handoff.md", "# TODO\n", "# TODO\n- [ ] New\n")
    team.tool("pack")
    assert shared(team) == before | {
        "handoff.md": before["handoff.md"] + b"\n# Thoughts\n\nThe wall is damp.\n"
    }
    shown = listed(team)
    assert team.tasks() == ["New"] and shown["conventions"] == ["Measure twice"]
    assert shown["lessons"][0]["fix"] == "tape"
    team.append("handoff.md", "And cold.\n")
    team.commit_all()
    assert team.json("resume")["version"] == 1
    assert team.codes("--range", "HEAD^..HEAD") == ["shared-edit"]


def test_a_branch_from_before_the_switch_lands_once_it_is_turned_into_changes(project):
    do(project, "todo add Old", "todo add Kept", "pack")
    work = ("todo done Old", "todo add New", "todo edit New Newer", "decide Oak --why lasts", "lesson Slips")
    branch(project, "old", *work, "remember Fact", "config stale_days 9", "pack --note Stopped")
    do(project, "config workflow pull-requests", "pack", "todo add Meanwhile", "gather")
    project.git("switch", "--quiet", "old")
    before = listed(project)
    assert project.codes("--range", "main..HEAD") == ["shared-edit"]
    project.tool("repair", "--to-changes", "main")
    assert listed(project) == before and project.status() == ""
    do(project, "todo add Further", "pack")
    assert project.codes("--range", "main..HEAD") == []
    project.git("switch", "--quiet", "main")
    land(project, "old")
    assert project.tasks() == ["Kept", "Meanwhile", "Newer", "Further"] and project.codes() == []
    assert project.json("config")["stale_days"] == 9 and project.json("recall", "Fact")["results"]


def test_commit_a_takes_new_memory_and_any_other_commit_names_it(either):
    do(either, "remember Fact")
    either.append("app.py", "# one\n")
    assert "leaves out" in either.git("commit", "--message", "One", "app.py").stderr
    assert "leaves out" in either.git("commit", "--all", "--message", "None", code=1).stderr
    either.world.publish(either)
    either.append("app.py", "# two\n")
    either.git("commit", "--quiet", "--message", "Two", "app.py")
    assert "leaves out" in either.git("push").stderr
    either.append("app.py", "# three\n")
    either.git("commit", "--all", "--message", "Three")
    assert either.status() == ""


def test_the_workflow_is_suggested_where_it_would_help(world):
    repo = world.repo()
    repo.tool("init")
    world.publish(repo)
    do(repo, "todo add One", "pack")
    assert "config workflow" not in repo.git("push").stderr
    for name, is_told in (("first", True), ("second", False)):
        branch(repo, name, f"todo add {name}")
        assert ("config workflow pull-requests" in repo.git("push", "origin", name).stderr) == is_told


def test_a_gather_made_again_within_one_second_is_no_copy_of_the_one_thrown_away(world, team):
    world.env |= dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{int(time.time())} +0000")
    do(team, *BASE, "pack", "gather")
    for name, commands in zip("ab", SIDE_BY_SIDE["two successors"], strict=True):
        branch(team, name, *commands)
    start = team.head()
    for order in ("ab", "ba"):
        team.git("reset", "--quiet", "--hard", start)
        for name in order:
            land(team, name)
            team.tool("gather")
    assert listed(team)["codes"] == ["decision-disputed"]


def test_a_revert_still_undoes_a_pull_request_once_the_first_gather_has_been_reverted(team):
    for text in ("One", "Two"):
        team.write(f"{text}.py", "")
        do(team, f"todo add {text}")
        team.commit_all(text)
        team.tool("gather")
    team.git("revert", "--no-edit", "HEAD~2", "HEAD~1")
    assert team.tasks() == ["One"]


def test_a_revert_reaches_an_older_branch_that_merges_it(team):
    team.git("branch", "older")
    team.write("one.py", "")
    do(team, "todo add One")
    team.commit_all()
    team.tool("gather")
    team.git("revert", "--no-edit", "HEAD~1")
    team.git("switch", "older")
    team.git("merge", "--no-ff", "--no-edit", "main")
    assert team.tasks() == []


def test_stacked_branches_give_the_edits_that_they_share_the_same_records(project):
    for name, task in (("lower", "Send receipts"), ("upper", "Add refunds")):
        project.git("switch", "--create", name)
        project.tool("todo", "add", task)
        project.tool("pack")
    project.git("switch", "main")
    project.tool("config", "workflow", "pull-requests")
    project.tool("pack")
    for name in ("lower", "upper"):
        project.git("switch", name)
        project.tool("repair", "--to-changes", "main")
    project.git("switch", "main")
    project.git("merge", "--no-edit", "lower")
    project.tool("todo", "done", "receipts")
    project.tool("pack")
    project.git("merge", "--no-edit", "upper")
    assert project.tasks() == ["Add refunds"]
