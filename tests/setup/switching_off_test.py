import json
import os
from pathlib import Path

import pytest

MEMORY = ("handoff.md", "context/state.json", "context/notes/2026-01.md", "data.bin")


def everything(repo):
    """The work tree, and all that we may touch in the git directory."""
    git = repo.path / ".git"
    inside = [git / "config", *git.glob("hooks/*"), *git.glob("info/*")]
    return (
        repo.files(),
        sorted(path.name for path in repo.path.iterdir()),
        {path.name: (path.read_bytes(), path.stat().st_mode) for path in inside},
        repo.git("check-attr", "--all", "--", *MEMORY).stdout,
        repo.git("rev-parse", "HEAD^{tree}").stdout,
        repo.status(),
    )


def test_pause_stops_writes_in_this_clone_and_merging_stays_safe(pair):
    ours, theirs = pair
    ours.tool("todo", "add", "Ours")
    ours.tool("pack")
    assert "Paused" in ours.tool("pause").stdout and "already" in ours.tool("pause").stdout
    for write in (("todo", "add", "No"), ("pack",), ("scratch", "No"), ("optimize",)):
        assert "git alltoone unpause" in ours.tool(*write, code=1).stderr
    assert (ours.status(), ours.codes()) == ("", ["paused"])
    theirs.tool("todo", "add", "Theirs")
    theirs.tool("sync")
    ours.git("pull", "--quiet", "--no-rebase")
    assert "on again" in ours.tool("unpause").stdout and "not paused" in ours.tool("unpause").stdout
    ours.tool("todo", "add", "Again")
    assert sorted(ours.tasks()) == ["Again", "Ours", "Theirs"]


def test_where_there_is_no_memory_nothing_is_written_or_removed(world):
    repo = world.repo()
    repo.write("handoff.md", "Somebody else's\n")
    before = everything(repo)
    repo.tool("pause", code=1)
    repo.tool("optimize", code=1)
    assert repo.tool("uninstall", "--purge", "--yes").stdout == "Nothing to remove\n"
    assert everything(repo) == before and not (repo.path / ".git/alltoone").exists()


def test_uninstall_keeps_the_memory_and_the_verbs_put_nothing_back(project):
    before = project.files()
    assert "the hooks" in project.tool("uninstall").stdout
    assert {"hooks-missing", "driver-missing"} <= set(project.codes())
    assert project.files() == before and "alltoone" not in project.read(".git/config")
    project.tool("install")
    assert project.codes() == []


def test_purge_needs_yes(project):
    project.tool("todo", "add", "Add retry")
    before = everything(project)
    assert "--yes" in project.tool("uninstall", "--purge", code=1).stderr
    assert everything(project) == before


@pytest.mark.parametrize(
    "own",
    [
        {},
        {"AGENTS.md": "", ".gitignore": "", ".gitattributes": ""},
        {
            "AGENTS.md": "\ufeff# Правила\r\n\r\nBe brief.",
            ".gitignore": "build/\n\n",
            ".gitattributes": "*.bin binary\n*.md diff=markdown",
            ".git/info/attributes": "*.json -diff\n",
            ".claude/settings.json": '{\n    "model": "any"\n}\n',
            "context/map.md": "Ours, not memory\n",
        },
    ],
    ids=["none", "empty", "the user's"],
)
def test_scenario_11_purge_leaves_every_byte_as_before_init(world, own):
    repo = world.repo()
    for name, text in own.items():
        repo.write(name, text)
    repo.script(".git/hooks/pre-commit", "#!/bin/sh\nexit 0\n")
    repo.commit_all("Own files", "--allow-empty")
    before = everything(repo)
    repo.tool("init")
    repo.tool("agents", "add", "claude")
    repo.commit_all("Wire the agent")
    repo.tool("todo", "add", "Add retry")
    repo.tool("pause")
    repo.tool("uninstall", "--purge", "--yes")
    assert everything(repo) == before
    assert not (repo.path / ".git/alltoone").exists()
    assert "Add retry" in repo.git("show", "HEAD~1:handoff.md").stdout


def test_purged_memory_comes_back_as_the_message_says(project):
    project.tool("todo", "add", "Add retry")
    assert "repair --from-history" in project.tool("uninstall", "--purge", "--yes").stdout
    project.tool("repair", "--from-history", "--yes")
    project.tool("init")
    assert (project.tasks(), project.codes(), project.status()) == (["Add retry"], [], "")


def test_purge_commits_nothing_of_the_users_and_keeps_what_is_not_ours(project):
    project.write("AGENTS.md", project.read("AGENTS.md") + "Mine\n")
    project.write("app.py", "staged\n")
    project.git("add", "app.py")
    project.write("context/notes/ideas.md", "Mine\n")
    project.write(".agnes/session-state.json", '{"theirs": 1}')
    project.tool("scratch", "Half done")
    project.tool("remember", "A private thought", "--scope", "private")
    said = project.tool("uninstall", "--purge", "--yes").stderr
    assert "AGENTS.md has changes of yours" in said and "private to this clone" in said
    assert project.status() == " M AGENTS.md\nM  app.py\n?? .agnes/\n?? context/\n"
    assert project.read("AGENTS.md") == "Mine\n"
    assert json.loads(project.read(".agnes/session-state.json")) == {"theirs": 1}
    kept = "".join(
        p.read_text("utf-8")
        for p in project.path.glob(".git/alltoone/*/**/*")
        if p.suffix in (".md", ".json")
    )
    assert "Half done" in kept and "A private thought" in kept


def test_memory_that_cannot_be_packed_is_kept_as_a_copy(project):
    project.write("context/state.json", "{ half typed")
    said = project.tool("uninstall", "--purge", "--yes").stderr
    copy = Path(said.partition("a copy is in ")[2].splitlines()[0])
    assert (copy / "context/state.json").read_text() == "{ half typed"
    assert (sorted(project.files()), project.status()) == (["README.md", "app.py"], "")


def test_purge_of_a_plain_folder_leaves_it_clean_and_a_copy_elsewhere(world):
    folder, spare = world.plain(), world.plain("spare")
    folder.tool("init", "--goal", "Ship")
    folder.tool("uninstall", "--purge", "--yes", env={"TMPDIR": str(spare.path)})
    assert os.listdir(folder.path) == []
    assert any(b"Ship" in data for data in spare.files().values())


def test_purge_stops_at_a_config_that_it_cannot_read(project):
    project.tool("agents", "add", "claude")
    project.write(".claude/settings.json", project.read(".claude/settings.json") + "{")
    before = everything(project)
    assert "settings.json" in project.tool("uninstall", "--purge", "--yes", code=1).stderr
    assert everything(project) == before


def test_a_removal_that_git_refuses_is_left_for_the_user_to_commit(project):
    project.script(".git/hooks/commit-msg", "#!/bin/sh\necho Not that message\nexit 1\n")
    assert "Not that message" in project.tool("uninstall", "--purge", "--yes").stderr
    project.tool("check", code=1)
    assert not (project.path / ".git/hooks/pre-commit").exists()
    project.commit_all("Leave", "--no-verify")
    assert project.git("ls-files").stdout.split() == ["README.md", "app.py"]
