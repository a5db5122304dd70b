"""The git that we are started by, and the git that we start."""

import pytest

from git_alltoone.git import index
from git_alltoone.git.repo import Repo, open_repo, too_old
from tests.world import Clone


@pytest.fixture
def linked(world, project):
    """Here git gives its aliases and hooks an absolute GIT_DIR."""
    project.git("worktree", "add", "--quiet", "../linked")
    return Clone(world, world.folder / "linked")


@pytest.mark.parametrize("caller", ["alias", "hook"])
def test_the_global_memory_stays_out_of_the_project_that_starts_its_sync(world, project, linked, caller):
    world.publish(project)
    project.tool("remember", "Answer briefly", "--kind", "convention", "--global")
    memory = Clone(world, world.home / ".alltoone")
    memory.git("init", "--quiet", "--bare", world.folder / "global.git")
    memory.git("remote", "add", "origin", world.folder / "global.git")
    refs = project.git("ls-remote", "origin").stdout
    if caller == "alias":
        linked.git("-c", "alias.gsync=!git alltoone sync --global", "gsync")
    else:
        project.script(".git/hooks/commit-msg", "#!/bin/sh\ngit alltoone sync --global\n")
        linked.git("commit", "--all", "--allow-empty", "--message", "Work")
    assert "Answer briefly" in memory.git("show", "origin/main:context/conventions.md").stdout
    assert (memory.status(), linked.status(), linked.git("diff", "main").stdout) == ("", "", "")
    assert project.git("ls-remote", "origin").stdout == refs


@pytest.mark.parametrize("command", ["git alltoone -C ../other", "cd ../other && git-alltoone"])
def test_a_hook_that_packs_another_project_commits_there(world, project, linked, command):
    other = world.project("other")
    other.tool("todo", "add", "Theirs")
    project.script(".git/hooks/commit-msg", f"#!/bin/sh\n{command} pack\n")
    linked.git("commit", "--all", "--allow-empty", "--message", "Work")
    assert "Theirs" in other.git("show", "HEAD:handoff.md").stdout
    assert (other.status(), linked.status(), linked.git("diff", "main").stdout) == ("", "", "")


def test_a_lock_that_git_may_not_create_is_not_waited_for(project, monkeypatch):
    """A missing folder refuses a new file to every user, root too, as a sandbox does."""
    monkeypatch.setattr(index.time, "sleep", lambda _: pytest.fail("waited"))
    nowhere = str(project.path / "nowhere")
    repo = Repo(str(project.path), nowhere, nowhere)
    assert "index.lock" in index.patiently(repo, "add", ".", env={"GIT_INDEX_FILE": f"{nowhere}/index"}).err


def test_a_lock_that_another_git_holds_is_waited_for(project, monkeypatch):
    project.write(".git/index.lock", "")
    monkeypatch.setattr(index.time, "sleep", lambda _: (project.path / ".git/index.lock").unlink())
    assert index.patiently(open_repo(str(project.path)), "add", ".").code == 0


@pytest.mark.parametrize("verb", ["resume", "check", "pack", "init", "todo add Ship", "sync --global"])
def test_a_missing_git_is_named_and_nothing_is_changed(world, project, verb):
    before = project.files()
    said = project.tool(*verb.split(), env={"PATH": str(world.home)}, code=1).stderr
    assert "git is not installed" in said and "2.39" in said
    assert project.files() == before


@pytest.mark.parametrize(
    ("version", "is_old"),
    [("2.9.5", True), ("2.38.1.windows.1", True), ("2.39.3 (Apple Git-146)", False), ("3.0.0", False)],
)
def test_versions_are_compared_as_numbers(version, is_old):
    assert bool(too_old(f"git version {version}")) == is_old


@pytest.mark.parametrize("verb", ["log", "diff"])
def test_a_repository_that_git_wont_open_is_not_called_empty(project, verb):
    project.append(".git/config", "[core]\nrepositoryformatversion = 1\n[extensions]\nnewer = true\n")
    assert "unknown repository extension" in project.tool(verb, code=1).stderr
