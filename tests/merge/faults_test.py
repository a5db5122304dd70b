"""Merges that went without the driver, or against it, are named and mended."""

import re
import shutil

import pytest

from tests.merge.operations_test import assert_whole, record
from tests.world import BIN

BOTH = ["Kept", "Mine", "Theirs"]


@pytest.fixture
def diverged(world, project):
    """A clone that has never run the tool, with a commit by hand, and one to pull that closed a task."""
    record(project, ("todo", "add", "Kept"), ("todo", "add", "Closed"))
    world.publish(project)
    fresh = world.clone("fresh", install=False)
    add_by_hand(fresh, "Mine")
    record(project, ("todo", "done", "Closed"), ("todo", "add", "Theirs"))
    project.git("push")
    return fresh


def add_by_hand(clone, task):
    clone.edit("handoff.md", "- [ ] Closed\n", f"- [ ] Closed\n- [ ] {task}\n")
    clone.edit("context/state.json", '"Closed"', f'"Closed",\n    "{task}"')
    clone.commit_all(f"Add {task}")


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_a_clone_with_no_driver(diverged, how):
    diverged.git("pull", how, code=1)
    overview = diverged.tool("resume", code=1)
    assert "unfinished" in overview.stderr and "git alltoone repair" in overview.stderr
    assert "<<<<<<<" not in overview.output
    assert diverged.codes()[0] == "unfinished-merge"
    diverged.tool("repair")
    assert_whole(diverged, BOTH)
    assert diverged.status() == ""
    diverged.git("push")


def test_repair_sees_a_rebase_of_several_commits_through(diverged):
    add_by_hand(diverged, "More")
    diverged.tool("config", "autoinstall", "false")
    diverged.tool("uninstall")
    diverged.git("pull", "--rebase", code=1)
    assert "Finished the rebase" in diverged.tool("repair").stdout
    assert_whole(diverged, [*BOTH, "More"])


def test_what_was_typed_into_a_conflicted_file_survives_repair(diverged):
    diverged.git("pull", "--no-rebase", code=1)
    diverged.edit("handoff.md", "# Lessons\n", "# Lessons\n- Typed meanwhile\n")
    diverged.tool("repair")
    assert_whole(diverged, BOTH)
    assert "Typed meanwhile" in diverged.tool("resume").stdout


def test_repair_leaves_a_conflict_in_code_to_the_user(diverged, project):
    for clone in (project, diverged):
        clone.write("app.py", f"print('{clone.path.name}')\n")
        clone.commit_all()
    project.git("push")
    diverged.git("pull", "--no-rebase", code=1)
    assert "Resolve app.py yourself" in diverged.tool("repair").stdout
    diverged.write("app.py", "print('both')\n")
    diverged.commit_all("Merge")
    assert_whole(diverged, BOTH)


@pytest.mark.parametrize("fate", ["moved", "killed", "crashed"])
def test_a_program_that_is_gone_leaves_both_sides_and_lets_code_through(diverged, world, fate):
    program = world.folder / "tools" / "git-alltoone"
    program.parent.mkdir()
    shutil.copy(BIN / "git-alltoone", program)
    diverged.run(program, "install")
    if fate == "moved":
        program.unlink()
    else:
        program.write_text("#!/bin/sh\n" + ("kill -9 $$\n" if fate == "killed" else "exit 1\n"))
    diverged.write("app.py", "print('still works')\n")
    diverged.commit_all()
    diverged.git("pull", "--no-rebase", code=1)
    assert all(text in diverged.read("handoff.md") for text in ("<<<<<<<", "Mine", "Theirs"))
    diverged.tool("repair")
    assert_whole(diverged, BOTH)


def test_markers_that_were_committed(diverged):
    diverged.git("pull", "--no-rebase", code=1)
    diverged.commit_all("Merge")
    assert "<<<<<<<" not in diverged.tool("resume", code=1).output
    assert "conflict markers" in diverged.git("push", code=1).stderr
    diverged.tool("repair")
    assert_whole(diverged, BOTH)
    assert diverged.status() == ""
    diverged.git("push")


def test_markers_in_an_input_of_a_later_merge(diverged, project):
    diverged.git("pull", "--no-rebase", code=1)
    diverged.commit_all("Merge")
    diverged.git("push")
    record(project, ("todo", "add", "Later"))
    project.git("pull", "--no-rebase", code=None)
    project.tool("repair")
    assert_whole(project, [*BOTH, "Later"])


@pytest.mark.parametrize("side", ["--ours", "--theirs"])
def test_a_resolution_that_took_one_side(diverged, side):
    diverged.git("pull", "--no-rebase", code=1)
    diverged.git("checkout", side, "handoff.md", "context/state.json")
    diverged.commit_all("Merge")
    lost = '"Theirs"' if side == "--ours" else '"Mine"'
    assert lost in diverged.tool("resume").stdout.partition("Warnings")[2]
    assert lost in diverged.tool("check", "--range", "origin/main..HEAD", code=1).stdout
    assert "dropped one side" in diverged.git("push", code=1).stderr
    merge = diverged.head()
    diverged.tool("repair")
    assert diverged.git("rev-parse", "HEAD~").stdout.strip() == merge
    assert_whole(diverged, BOTH)
    diverged.tool("check", "--range", "origin/main..HEAD")
    diverged.git("push")


def test_a_pull_request_merged_by_hand_is_noticed_by_whoever_pulls_it(diverged, project):
    diverged.git("fetch")
    diverged.git("merge", "--strategy=ours", "--no-edit", "origin/main")
    diverged.git("push")
    assert "dropped one side" in project.git("pull").stderr
    project.write("app.py", "print('later')\n")
    project.commit_all()
    assert "dropped-side" in project.codes()
    record(project, ("todo", "add", "Later"))
    project.tool("repair")
    assert_whole(project, [*BOTH, "Later"])


def test_a_write_after_a_one_sided_merge_hides_no_loss(diverged):
    diverged.git("pull", "--no-rebase", code=1)
    diverged.git("checkout", "--ours", "handoff.md", "context/state.json")
    for name in ("handoff.md", "context/state.json"):  # As if ours were the later side.
        diverged.write(name, re.sub(r"\d{4}(-\d\d-\d\dT)", r"2999\1", diverged.read(name)))
    diverged.commit_all("Merge")
    diverged.tool("pack", "--note", "Go on")
    assert "dropped-side" in diverged.codes()
    diverged.tool("repair")
    assert_whole(diverged, BOTH)


def test_a_rebase_that_took_one_side(diverged):
    diverged.git("pull", "--rebase", code=1)
    diverged.git("checkout", "--theirs", "handoff.md", "context/state.json")
    diverged.git("add", "--all")
    diverged.tool("install")
    assert "dropped one side" in diverged.git("rebase", "--continue").stderr
    diverged.tool("repair")
    assert_whole(diverged, BOTH)


def test_pre_push_gates_what_pre_commit_never_saw(pair):
    one, _ = pair
    one.edit("handoff.md", "# TODO\n", "# TODO\n- [ ] Lone\n")
    one.commit_all("Sneak", "--no-verify")
    assert "disagree" in one.git("push", code=1).stderr
    one.tool("pack")
    one.git("push")
    assert_whole(one, ["Lone"])


@pytest.mark.parametrize("backend", ["--merge", "--apply"])
def test_a_commit_that_a_rebase_finds_empty_is_no_dropped_side(project, backend):
    project.tool("todo", "add", "Kept")
    project.tool("pack")
    project.git("switch", "--create", "topic")
    project.tool("remember", "The same on both sides")
    project.tool("pack")
    project.git("switch", "--create", "side", "main~")
    project.commit_all("Other work", "--allow-empty")
    project.git("checkout", "topic", "--", "context/notes")
    project.write("more.py", "")
    project.commit_all("The note, and more")
    project.git("merge", "--no-edit", "main")
    project.git("rebase", backend, "side", "topic")
    assert project.tasks() == ["Kept"] and project.codes() == []
