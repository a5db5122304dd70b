"""Agents in work trees and clones: no two take one task, and each sees what the others have done."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

from tests.pull_requests.branches import branch, do, land
from tests.world import Clone


def work_tree(clone, name):
    clone.git("worktree", "add", "--quiet", "-b", name, f"../{name}")
    return Clone(clone.world, clone.path.parent / name)


def step(clone, **options):
    return (clone.json("resume", **options)["next"] or {}).get("text")


def elsewhere(clone):
    return sorted(
        (activity["where"], activity["did"], activity["text"])
        for activity in clone.json("resume")["elsewhere"]
    )


def test_agents_that_start_at_once_get_different_tasks(either):
    do(either, *(f"todo add Task{number}" for number in range(4)), "todo add Last --after Task0", "pack")
    trees, head = [work_tree(either, f"agent{number}") for number in range(4)], either.head()
    with ThreadPoolExecutor(4) as pool:
        started = list(pool.map(lambda tree: tree.json("todo", "start"), trees))
    assert sorted(task["text"] for task in started) == ["Task0", "Task1", "Task2", "Task3"]
    assert [step(tree) for tree in trees] == [task["text"] for task in started]
    assert {tree.head() for tree in trees} == {head} and step(either) is None
    assert "no task is ready" in either.tool("todo", "start", code=1).stderr


def test_a_task_closed_elsewhere_is_not_offered_and_frees_nothing_until_it_is_merged(either):
    do(either, "todo add One", "todo add Two --after One", "pack")
    other = work_tree(either, "other")
    do(other, "todo start", "todo edit One First", "todo done First", "decide Oak --why lasts")
    for then in ("pack", "resume"):
        assert step(either) is None
        assert elsewhere(either) == [("other", "decided", "Oak — lasts"), ("other", "done", "First")]
        other.tool(then)
    either.git("worktree", "remove", str(other.path))
    assert "closed in" in either.tool("todo", "start", "One", code=1).stderr
    either.git("merge", "--squash", "other")
    either.git("commit", "--quiet", "--message", "Land")
    assert step(either) == "Two" and elsewhere(either) == []


def test_what_the_default_branch_has_closed_is_not_offered_on_an_older_branch(project):
    do(project, "todo add One", "todo add Two", "pack")
    behind = work_tree(project, "behind")
    do(project, "todo done One", "pack")
    assert step(behind) == "Two"


def test_a_task_that_was_opened_again_is_not_hidden_by_the_branch_that_once_closed_it(team):
    do(team, "todo add One", "pack")
    branch(team, "old", "todo done One")
    land(team, "old", squash=True)
    do(team, "todo add One", "pack")
    assert step(team) == "One" and elsewhere(team) == []


def test_a_claim_belongs_to_the_chat_and_can_be_taken_over_or_given_back(project):
    one, two = ({"ALLTOONE_CHAT": name} for name in ("one", "two"))
    do(project, "todo add A", "todo add B")
    project.tool("todo", "start", env=one)
    assert (step(project, env=one), step(project, env=two)) == ("A", "B")
    assert "one" in project.tool("todo", "start", "A", env=two, code=1).stderr
    project.tool("todo", "stop", "A", env=two, code=1)
    project.tool("todo", "start", "A", "--take", env=two)
    assert (step(project, env=one), step(project, env=two)) == ("B", "A")
    project.tool("todo", "stop", env=two)
    assert [task["status"] for task in project.json("resume")["todo"]] == ["open", "open"]


def test_a_claim_lapses_with_time_and_with_its_work_tree(project):
    do(project, "todo add A", "todo add B", "pack")
    gone = work_tree(project, "gone")
    gone.tool("todo", "start")
    project.tool("todo", "start", env={"ALLTOONE_CHAT": "idle"})
    assert step(project) is None
    shutil.rmtree(gone.path)
    clone, held, *_ = json.loads(project.read(".git/alltoone/claims.json"))
    held[1][4] -= 241 * 60
    project.write(".git/alltoone/claims.json", json.dumps([clone, held]))
    assert [task["status"] for task in project.json("resume")["todo"]] == ["open", "open"]


def test_another_clones_claim_shows_as_advice_once_it_is_fetched(world, either):
    do(either, "todo add A", "todo add B", "pack")
    world.publish(either)
    other = world.clone("other")
    other.git("switch", "--quiet", "--create", "work")
    do(other, "todo start", "pack")
    other.git("push", "--quiet", "origin", "work")
    assert step(either) == "A"
    either.git("fetch", "--quiet")
    assert step(either) == "B" and elsewhere(either) == [("work", "started", "A")]
    assert "advice" in either.tool("todo", "start", "A", code=1).stderr
    assert "advice" in either.tool("resume").stdout


def test_starting_changes_no_file_and_two_clones_claims_on_one_task_are_both_shown(world, either):
    do(either, "todo add A", "pack")
    world.publish(either)
    other = world.clone("other")
    for clone, name in ((other, "theirs"), (either, "ours")):
        clone.git("switch", "--quiet", "--create", name)
        clone.tool("todo", "start")
        assert clone.status() == ""
        clone.tool("pack")
        clone.git("push", "--quiet", "origin", name)
    either.git("fetch", "--quiet")
    assert "also started by other on theirs" in either.tool("resume").stdout


def test_a_work_tree_made_from_the_remote_is_told_where_the_unpushed_memory_is(world, either):
    world.publish(either)
    do(either, "todo add Committed", "pack", "todo add Uncommitted")
    either.git("worktree", "add", "--quiet", "-b", "fresh", "../fresh", "origin/main")
    fresh = Clone(world, world.folder / "fresh")
    assert fresh.json("resume")["missing_here"] == [{"where": "main", "count": 2}]
    assert "git merge main" in fresh.tool("resume").stdout
    either.tool("pack")
    fresh.git("merge", "main")
    assert "git merge" not in fresh.tool("resume").stdout
