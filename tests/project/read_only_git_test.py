"""A sandbox in which .git can be read and not written, as Codex has by default."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from git_alltoone.disk import transaction
from git_alltoone.disk.folder import Folder
from tests.world import BIN

MOUNT = 'mount --bind .git .git && mount -o remount,bind,ro .git && exec "$@"'
SANDBOX = ("unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT, "sh")


@pytest.fixture
def sandboxed(project):
    """Runs a verb with .git mounted read-only, for that process alone."""
    if not shutil.which("unshare") or subprocess.run([*SANDBOX, "true"], cwd=project.path).returncode:
        pytest.skip("this system gives a process no mounts of its own")
    return lambda *words, **options: project.run(*SANDBOX, BIN / "git-alltoone", *words, **options)


def test_writes_work_and_pack_says_that_they_are_not_committed(project, sandboxed):
    sandboxed("todo", "add", "Ship it")
    sandboxed("remember", "Invoices go out on Fridays")
    sandboxed("remember", "Invoices bore me", "--scope", "private")
    assert "Ship it" in sandboxed("resume").stdout
    assert "Fridays" in sandboxed("recall", "invoices").stdout
    said = sandboxed("pack", "--note", "Stopped at the retries", code=1).stderr
    assert "saved in its files, but not committed" in said and "read-only" in said
    project.tool("pack")
    assert (project.tasks(), project.status(), project.codes()) == (["Ship it"], "", [])
    assert "bore me" in project.tool("recall", "invoices").stdout
    project.git("grep", "bore me", "HEAD", code=1)
    project.git("clean", "-dfxq")
    assert "bore me" in project.tool("recall", "invoices").stdout


def test_a_hand_edit_is_found_against_the_last_write_from_either_side(project, sandboxed):
    project.tool("todo", "add", "Ship it")
    sandboxed("todo", "add", "Bill it")
    project.edit("handoff.md", "Bill it", "Bill them")
    project.tool("todo", "add", "File it")
    project.edit("handoff.md", "File it", "File them")
    sandboxed("repair")
    assert project.tasks() == ["Ship it", "Bill them", "File them"]


def test_writers_inside_and_outside_lose_nothing_in_a_fresh_clone(project, sandboxed):
    shutil.rmtree(project.path / ".git/alltoone")
    tasks = [f"Task {number}" for number in range(10)]
    with ThreadPoolExecutor(len(tasks)) as pool:
        list(pool.map(lambda run, task: run("todo", "add", task), [sandboxed, project.tool] * 5, tasks))
    assert sorted(project.tasks()) == tasks


def test_a_write_that_was_killed_outside_is_taken_back_once(project, sandboxed):
    changes = {"context/lessons.md": b"- Half\n", "context/conventions.md": b"- Done\n"}
    files, staging = Folder(str(project.path)), Folder(str(project.path), ".git/alltoone/staging")
    transaction.begin(files, staging, changes)
    project.git("checkout", "context/conventions.md")
    staging.write("1.new", b"- Done\n")
    sandboxed("todo", "add", "Ship it")
    assert "Half" not in project.read("context/lessons.md")
    assert project.tasks() == ["Ship it"] and staging.names() == []
