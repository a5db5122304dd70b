"""A side that was dropped in a squash or a cherry-pick is seen while its commit is in the clone."""

import time

import pytest

from git_alltoone.audit.squashes import find_squashes
from git_alltoone.project.finding import find_project
from tests.merge.faults_test import BOTH, add_by_hand
from tests.merge.operations_test import assert_whole, record

HOT = ("handoff.md", "context/state.json")


@pytest.fixture
def clone(world, project):
    """Has no driver. Its branch `topic` added code and the task Theirs; its main added Mine."""
    record(project, ("todo", "add", "Kept"), ("todo", "add", "Closed"))
    world.publish(project)
    fresh = world.clone("fresh", install=False)
    fresh.git("switch", "--create", "topic")
    fresh.write("app.py", "print('topic')\n")
    add_by_hand(fresh, "Theirs")
    fresh.git("switch", "main")
    add_by_hand(fresh, "Mine")
    return fresh


def assert_seen_and_mended(clone, lost):
    assert f'"{lost}"' in clone.tool("resume").stdout.partition("Warnings")[2]
    assert "dropped one side" in clone.git("push", code=1).stderr
    clone.tool("repair")
    assert_whole(clone, [*BOTH, "Closed"])


@pytest.mark.parametrize(
    ("operation", "message", "side", "lost"),
    [
        (("merge", "--squash"), "--no-edit", "--ours", "Theirs"),
        (("merge", "--squash"), "--message=The topic", "--theirs", "Mine"),
        (("cherry-pick",), "--no-edit", "--ours", "Theirs"),
        (("cherry-pick", "-x"), "--no-edit", "--theirs", "Mine"),
    ],
)
def test_a_dropped_side_is_seen_even_after_its_branch_is_deleted(clone, operation, message, side, lost):
    clone.git(*operation, "topic", code=1)
    clone.git("checkout", side, *HOT)
    clone.git("commit", "--all", message)
    clone.git("branch", "-D", "topic")
    assert_seen_and_mended(clone, lost)


def test_a_squash_of_memory_alone_whose_header_the_hook_wrote_anew(clone):
    clone.git("switch", "topic")
    clone.git("rm", "app.py")
    clone.commit_all("No code after all")
    clone.git("switch", "main")
    clone.git("merge", "--squash", "topic", code=1)
    clone.git("checkout", "--theirs", *HOT)
    clone.git("add", "--all")
    clone.tool("install")
    clone.git("commit", "--message=The topic")
    assert_seen_and_mended(clone, "Mine")


def test_a_cherry_pick_with_a_new_subject_and_code_resolved_by_hand(clone):
    clone.git("cherry-pick", "topic", code=1)
    clone.git("checkout", "--ours", *HOT)
    clone.write("app.py", "print('by hand')\n")
    clone.git("commit", "--all", "--message=Take the topic")
    assert_seen_and_mended(clone, "Theirs")


def test_another_clone_sees_it_once_it_has_the_original(clone, project):
    clone.git("cherry-pick", "topic", code=1)
    clone.git("checkout", "--ours", *HOT)
    clone.git("commit", "--all", "--no-edit")
    clone.git("push")
    project.git("pull")
    assert project.codes() == []
    clone.git("push", "origin", "topic")
    project.git("fetch")
    assert project.codes() == ["dropped-side"]
    project.tool("repair", "--keep-merge")
    assert project.codes() == []


def test_what_the_driver_merged_or_the_user_amended_is_no_dropped_side(clone):
    clone.tool("install")
    clone.git("cherry-pick", "topic")
    assert clone.codes() == []
    for name in HOT:
        clone.edit(name, "Theirs", "Reworded")
    clone.git("commit", "--all", "--amend", "--no-edit")
    assert clone.codes() == []
    clone.git("reflog", "expire", "--expire=now", "--all")
    assert clone.codes() == []


def test_one_file_taken_from_a_branch_is_no_squash(clone):
    clone.git("switch", "topic")
    clone.write("more.py", "print('more')\n")
    clone.commit_all()
    clone.git("switch", "main")
    clone.git("checkout", "topic", "--", "more.py")
    clone.commit_all("Borrow a file")
    assert clone.codes() == []


@pytest.mark.parametrize("subjects", [("Work", "Work"), ("Work", "Tidy", "Work")])
def test_commits_of_one_second_and_subject_are_not_taken_for_each_other(project, subjects):
    project.git("switch", "--create", "topic")
    for number, subject in enumerate(subjects):
        project.tool("todo", "add", f"Task {number}")
        project.commit_all(subject, "--date=2026-03-01T10:00:00Z")
    project.git("switch", "main")
    record(project, ("todo", "add", "Mine"))
    project.git("cherry-pick", f"topic~{len(subjects) - 1}")
    assert (sorted(project.tasks()), project.codes()) == (["Mine", "Task 0"], [])


def test_a_commit_of_another_clone_in_the_same_second_is_no_copy_of_one_rebased_here(world, pair):
    ours, theirs = pair
    theirs.tool("todo", "add", "Theirs")
    theirs.tool("pack")
    world.env |= dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{int(time.time())} +0000")
    theirs.write("theirs.py", "")
    theirs.commit_all("Work")
    theirs.git("push", "--quiet")
    ours.tool("todo", "add", "Ours")
    ours.commit_all("Work")
    ours.git("pull", "--quiet", "--rebase")
    assert find_squashes(find_project(ours.path).repo, ours.git("rev-list", "HEAD").stdout.split()) == []
