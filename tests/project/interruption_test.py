"""A kill or a full disk at any step leaves the old memory or the new, and no lock."""

import shutil
import sys
from pathlib import Path

import pytest

from git_alltoone.briefing import resume
from git_alltoone.project.finding import find_project
from git_alltoone.tasks.commands import add_task
from tests.merge.faults_test import add_by_hand
from tests.merge.operations_test import record

RUNNER = Path(__file__).with_name("interrupted.py")


def a_write(world, clone):
    record(clone, ("todo", "add", "Old wording"))
    return ("todo", "edit", "Old", "New wording"), ["Old wording"], ["New wording"]


def a_pack(world, clone):
    clone.edit("handoff.md", "# TODO\n", "# TODO\n- [ ] By hand\n")
    return ("pack", "--note", "Stopped"), ["By hand"], ["By hand"]


def a_repair(world, clone):
    record(clone, ("todo", "add", "Closed"))
    clone.git("branch", "other")
    record(clone, ("todo", "done", "Closed"), ("todo", "add", "Theirs"))
    clone.git("switch", "other")
    add_by_hand(clone, "Mine")
    clone.git("-c", "merge.alltoone.driver=git merge-file %A %O %B", "merge", "main", code=1)
    return ("repair",), None, ["Mine", "Theirs"]


def a_sync(world, clone):
    world.publish(clone)
    other = world.clone("other")
    other.tool("todo", "add", "Theirs")
    other.tool("sync")
    shutil.rmtree(other.path, ignore_errors=True)
    clone.tool("todo", "add", "Mine")
    return ("sync",), ["Mine"], ["Mine", "Theirs"]


def tasks(clone):
    """None for an unfinished merge."""
    try:
        overview = resume.as_json(resume.resume(find_project(str(clone.path))))
    except resume.Broken as broken:
        assert broken.findings[0].code == "unfinished-merge"
        return None
    assert {f["code"] for f in overview["health"]["findings"]} <= {"uncommitted", "twins-disagree"}
    return sorted(task["text"] for task in overview["todo"])


@pytest.mark.parametrize("fate", ["kill", "full"])
@pytest.mark.parametrize(
    "prepare", [a_write, a_pack, *(pytest.param(long, marks=pytest.mark.slow) for long in (a_repair, a_sync))]
)
def test_at_every_step(world, project, tmp_path_factory, prepare, fate):
    verb, old, new = prepare(world, project)
    saved = shutil.copytree(world.folder, tmp_path_factory.mktemp("saved") / "world")
    steps = int(project.run(sys.executable, RUNNER, fate, 0, *verb).stdout.split()[-1])
    assert steps > 3 and tasks(project) == new
    for step in range(1, steps + 1):
        for name in {"app", "origin.git"} & {path.name for path in saved.iterdir()}:
            (world.folder / name).rename(world.folder / f"{name}-{step}")
            shutil.copytree(saved / name, world.folder / name)
        done = project.run(sys.executable, RUNNER, fate, step, *verb, code=None)
        assert done.returncode == 137 if fate == "kill" else "No space" in done.stderr or not done.returncode
        found = tasks(project)
        assert found in (old, new), step
        if found is None:
            project.tool("repair")
        add_task(find_project(str(project.path)), "Zero locks")
        assert tasks(project) == [*(found or new), "Zero locks"], step
        assert not list(project.path.glob(".git/*.lock"))
        assert not [name for name in project.files() if name.endswith(".tmp")]
