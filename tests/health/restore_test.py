from pathlib import Path

import pytest

from tests.world import TOKEN, Clone

STATE = "context/state.json"
WAYS = ["--from-history", "--reinit"]


@pytest.fixture
def worked(project):
    project.tool("todo", "add", "Add retry")
    project.tool("lesson", "Tests hang")
    project.tool("pack")
    return project


def copy_of(clone, done):
    line = next(line for line in done.stderr.splitlines() if "as they were" in line)
    return Clone(clone.world, Path(line.partition(" are in ")[2]))


@pytest.mark.parametrize("way", WAYS)
def test_nothing_is_replaced_without_yes(project, way):
    project.write(STATE, "{")
    before = project.files(), project.head()
    assert "--yes" in project.tool("repair", way, code=1).stderr
    assert (project.files(), project.head()) == before


def test_a_broken_work_tree_goes_back_to_head_and_is_kept(worked):
    healthy, head = worked.files(), worked.head()
    assert "already" in worked.tool("repair", "--from-history").stdout
    worked.write(STATE, "staged")
    worked.git("add", STATE)
    worked.write(STATE, b"\xff" * 5_000_000)
    (worked.path / "handoff.md").unlink()
    copy = copy_of(worked, worked.tool("repair", "--from-history", "--yes")).files()
    assert (worked.files(), worked.head(), worked.status()) == (healthy, head, "")
    assert (len(copy[STATE]), copy[f"staged/{STATE}"]) == (5_000_000, b"staged")


def test_broken_commits_are_passed_over_and_later_lessons_stay(worked):
    worked.edit("handoff.md", "Add retry", "Add nothing")
    worked.commit_all("Twins disagree", "--no-verify")
    worked.write("context/conventions.md", f"- The token is {TOKEN}\n")
    worked.write("context/lessons.md", worked.read("context/lessons.md") + "- A later lesson\n")
    worked.commit_all("Worse", "--no-verify")
    worked.write("app.py", "staged\n")
    worked.git("add", "app.py")
    assert "Restored v2 of" in worked.tool("repair", "--from-history", "--yes").stdout
    overview = worked.json("resume")
    assert (overview["version"], worked.tasks(), overview["conventions"]) == (3, ["Add retry"], [])
    assert {lesson["text"] for lesson in overview["lessons"]} == {"Tests hang", "A later lesson"}
    assert worked.status() == "M  app.py\n"


def test_memory_that_a_commit_deleted_comes_back_but_never_over_another_file(worked):
    worked.git("rm", "-r", "--quiet", "handoff.md", "context")
    worked.git("commit", "--quiet", "--message", "Oops")
    worked.write("handoff.md", "Somebody else's\n")
    worked.tool("repair", "--from-history", "--yes", code=1)
    assert worked.read("handoff.md") == "Somebody else's\n"
    (worked.path / "handoff.md").unlink()
    worked.tool("repair", "--from-history", "--yes")
    assert (worked.tasks(), worked.status()) == (["Add retry"], "")


def test_a_shallow_clone_with_no_healthy_commit_says_how_to_get_one(world, worked):
    worked.write(STATE, "{")
    worked.commit_all("Break it", "--no-verify")
    worked.git("clone", "--quiet", "--depth=1", worked.path.as_uri(), world.folder / "copy")
    copy = Clone(world, world.folder / "copy")
    assert "git fetch --unshallow" in copy.tool("repair", "--from-history", "--yes", code=1).stderr
    copy.git("fetch", "--quiet", "--unshallow")
    copy.tool("repair", "--from-history", "--yes")
    assert copy.tasks() == ["Add retry"]


def test_reinit_starts_afresh_and_keeps_what_was_learnt(worked):
    worked.tool("todo", "add", "Waiting", "--later")
    worked.write(STATE, "{")
    before = worked.files()
    copy = copy_of(worked, worked.tool("repair", "--reinit", "--yes")).files()
    assert copy == {name: data for name, data in before.items() if name.startswith(("handoff", "context"))}
    overview = worked.json("resume")
    assert (overview["todo"], overview["version"], overview["lessons"][0]["text"]) == ([], 3, "Tests hang")
    assert (worked.status(), worked.codes()) == ("", [])


def test_reinit_is_committed_though_it_empties_the_archive(worked):
    worked.tool("todo", "done", "retry")
    worked.tool("pack")
    assert "Committed ctx: v4" in worked.tool("repair", "--reinit", "--yes").stdout
    assert (worked.status(), worked.codes()) == ("", [])


def test_reinit_in_a_plain_folder_keeps_the_language(world):
    folder = world.plain()
    folder.tool("init", "--lang", "ru")
    folder.write(STATE, "")
    assert "git init" in folder.tool("repair", "--from-history", "--yes", code=1).stderr
    folder.tool("repair", "--reinit", "--yes")
    assert folder.json("resume")["lang"] == "ru"


@pytest.mark.parametrize("way", WAYS)
def test_neither_replaces_a_newer_format_or_half_a_merge(project, way):
    project.edit(STATE, '"format": 3', '"format": 4')
    assert "upgrade" in project.tool("repair", way, "--yes", code=1).stderr
    project.git("switch", "--quiet", "--create", "side")
    project.commit_all("Side", "--no-verify")
    project.git("switch", "--quiet", "main")
    project.git("merge", "--no-ff", "--no-commit", "side")
    assert "git merge --abort" in project.tool("repair", way, "--yes", code=1).stderr


def test_behind_a_broken_merge_both_sides_come_back(pair):
    ours, theirs = pair
    for clone, task in ((theirs, "Theirs"), (ours, "Ours")):
        clone.tool("todo", "add", task)
        clone.tool("pack")
    theirs.git("push", "--quiet")
    ours.git("pull", "--quiet", "--no-rebase", "--no-commit")
    ours.write(STATE, "{")
    ours.commit_all("Merge", "--no-verify")
    ours.tool("repair", "--from-history", "--yes")
    assert (sorted(ours.tasks()), ours.codes(), ours.status()) == (["Ours", "Theirs"], [], "")
