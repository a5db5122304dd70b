"""Our hooks beside the real Git LFS, lefthook and husky, and an old git. Run by `make test-neighbours`."""

import hashlib
import os
from pathlib import Path

import pytest

from tests.githooks.neighbours_test import add_documented_lines, assert_we_guard, hooks_of

PROGRAMS = Path(os.environ["NEIGHBOURS"]).resolve()
LEFTHOOK = "pre-commit:\n  commands:\n    count:\n      run: echo ran >> .git/runs\n"


@pytest.fixture(autouse=True)
def programs_on_path(world):
    folders = (PROGRAMS / "new/bin", PROGRAMS / "node_modules/.bin", world.env["PATH"])
    world.env["PATH"] = os.pathsep.join(map(str, folders))


def assert_a_large_file_arrives(clone, content="large"):
    clone.git("lfs", "track", "*.bin")
    clone.write("model.bin", content)
    clone.commit_all()
    clone.git("push")
    assert "git-lfs" in clone.git("show", "HEAD:model.bin").stdout
    name = hashlib.sha256(content.encode()).hexdigest()
    assert [path.read_text() for path in (clone.world.folder / "origin.git").rglob(name)] == [content]


@pytest.mark.parametrize(
    "steps",
    [
        "lfs install; alltoone init",
        "alltoone init; lfs install --skip-repo",
        "alltoone init; lfs install --force; alltoone resume",
        "alltoone init; alltoone uninstall; lfs install; alltoone install",
    ],
)
def test_lfs_objects_arrive_whichever_came_first(world, steps):
    repo = world.repo()
    for step in steps.split(";"):
        repo.git(*step.split())
    world.publish(repo)
    assert_a_large_file_arrives(repo)
    assert_we_guard(repo)


def test_lfs_objects_arrive_after_its_install_has_complained(world, project):
    assert "Hook already exists" in project.git("lfs", "install", code=2).output
    world.publish(project)
    assert_a_large_file_arrives(project)


def test_lfs_objects_arrive_from_fresh_clones_and_linked_work_trees(world, project):
    project.git("lfs", "install", "--skip-repo")
    world.publish(project)
    early = world.clone("early")
    assert_a_large_file_arrives(project)
    assert_a_large_file_arrives(world.clone("late"), "from a clone that LFS set up")
    early.git("pull")
    early.git("worktree", "add", "--track", "-b", "side", "../linked", "origin/main")
    early.git("config", "push.default", "upstream")
    early.path = world.folder / "linked"
    assert_a_large_file_arrives(early, "from a clone that we set up")


def test_lfs_objects_still_arrive_after_uninstall(world, project):
    project.git("lfs", "install", "--skip-repo")
    world.publish(project)
    assert_a_large_file_arrives(project)
    project.tool("uninstall")
    assert "git lfs pre-push" in project.read(".git/hooks/pre-push")
    assert_a_large_file_arrives(project, "later")


@pytest.mark.parametrize("is_first", [True, False])
def test_lefthook_and_we_each_run_once(world, is_first):
    repo = world.repo()
    repo.write("lefthook.yml", LEFTHOOK)
    if is_first:
        repo.run("lefthook", "install")
    repo.tool("init")
    for _ in range(2):
        repo.run("lefthook", "install")
        repo.tool("resume")
    repo.write(".git/runs", "")
    repo.commit_all()
    assert repo.read(".git/runs") == "ran\n"
    assert_we_guard(repo)
    repo.tool("uninstall")
    repo.run("lefthook", "uninstall")
    assert [path for path in (repo.path / ".git/hooks").iterdir() if path.suffix != ".sample"] == []


@pytest.mark.parametrize("first", [("lefthook", "install"), ("git", "alltoone", "init")])
def test_a_hook_from_before_lefthook_and_us_comes_back_when_both_leave(world, first):
    repo = world.repo()
    repo.write("lefthook.yml", LEFTHOOK)
    repo.script(".git/hooks/pre-commit", "#!/bin/sh\necho mine\n")
    before = hooks_of(repo)
    repo.run(*first)
    for _ in range(2):
        repo.tool("init")
        repo.run("lefthook", "install")
    repo.tool("uninstall")
    repo.run("lefthook", "uninstall")
    assert hooks_of(repo) == before


def test_lefthook_keeps_running_when_its_changed_config_makes_it_reinstall_itself(project):
    project.write("lefthook.yml", LEFTHOOK)
    project.run("lefthook", "install")
    for word in ("first", "second"):
        project.tool("resume")
        project.write("lefthook.yml", LEFTHOOK.replace("ran", word))
        project.commit_all()
    assert project.read(".git/runs").split() == ["first", "second"]
    project.tool("resume")
    assert_we_guard(project)


def test_husky_with_the_documented_lines_runs_us_and_lfs(world, project):
    project.run("husky")
    project.git("lfs", "install", "--skip-repo")
    add_documented_lines(project, ".husky")
    project.append(".husky/pre-push", 'git lfs pre-push "$@"\n')
    world.publish(project)
    assert_a_large_file_arrives(project)
    assert project.codes() == []
    assert_we_guard(project)


def with_old_git(world):
    return {"PATH": f"{PROGRAMS / 'old/bin'}{os.pathsep}{world.env['PATH']}"}


@pytest.mark.parametrize("verb", ["check", "install", "init"])
def test_an_old_git_is_warned_of(world, project, verb):
    assert "needs 2.39 or later" in project.tool(verb, env=with_old_git(world)).output


@pytest.mark.parametrize("verb", ["resume", "check", "pack", "sync", "log", "install"])
def test_an_old_git_is_named_where_it_fails(world, verb):
    repo = world.repo("app", "--object-format=sha256")
    repo.tool("init")
    repo.tool("todo", "add", "Ship")
    assert "needs 2.39 or later" in repo.tool(verb, env=with_old_git(world), code=None).output
