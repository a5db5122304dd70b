"""New memory files belong to no branch, and git deletes them without a word."""

import pytest


def committed(clone):
    return clone.git("show", "HEAD").stdout


def commit_of_all(clone, *options, **more):
    clone.append("app.py", "more\n")
    return clone.git("commit", *(options or ["--all"]), "--message", "Work", **more)


@pytest.mark.parametrize("way", [["main"], ["-c", "fix", "main"], ["--detach", "main"]])
def test_a_commit_takes_no_memory_from_another_branch(either, way):
    either.git("switch", "-c", "feature")
    either.tool("remember", "Drop Postgres")
    either.git("switch", *way)
    assert "written on feature" in commit_of_all(either).stderr
    either.tool("pack", "--auto")
    assert "Postgres" not in either.git("log", "--patch").stdout
    either.git("switch", "feature")
    commit_of_all(either)
    assert "Postgres" in committed(either)


def test_autocommit_takes_no_memory_from_another_branch(team):
    team.git("switch", "-c", "feature")
    team.tool("todo", "add", "Drop Postgres")
    team.git("switch", "main")
    team.tool("config", "autocommit", "true")
    team.tool("todo", "add", "Add refunds")
    history = team.git("log", "--patch").stdout
    assert "Add refunds" in history and "Postgres" not in history


def test_a_branch_takes_what_was_written_just_before_it_was_made_or_renamed(team):
    team.tool("todo", "add", "Before the branch")
    team.git("switch", "-c", "draft")
    team.tool("todo", "add", "Before the name")
    team.git("branch", "--move", "feature")
    commit_of_all(team)
    assert team.status() == ""
    team.git("switch", "main")
    team.tool("todo", "add", "Long after")
    team.git("switch", "feature")
    commit_of_all(team)
    assert "Long after" not in committed(team)


@pytest.mark.parametrize("options", [["--patch"], ["--include", "app.py"]])
def test_a_partial_commit_gets_no_memory(team, options):
    team.tool("todo", "add", "Ship it")
    team.append("README.md", "more\n")
    assert "leaves out" in commit_of_all(team, *options, stdin="n\ny\n").stderr
    assert "Ship it" not in committed(team)


def test_what_git_clean_deleted_is_named_and_brought_back(either):
    either.tool("remember", "Invoices go out on Fridays")
    either.tool("remember", "Invoices are kept for years")
    either.git("clean", "-fd")
    assert "deleted before any commit" in either.tool("resume").stdout
    either.tool("remember", "Invoices have numbers")
    either.tool("pack")
    assert either.codes() == ["lost-write"]
    assert "Brought back" in either.tool("repair").stdout
    assert {"Fridays", "years", "numbers"} <= set(either.tool("recall", "invoices").stdout.split())
    either.tool("pack")
    assert either.codes() == [] and not list(either.path.glob(".git/alltoone/unpacked/*"))


def test_what_git_has_is_not_lost(team):
    team.tool("todo", "add", "Stashed")
    team.git("stash", "--include-untracked")
    assert team.codes() == []
    team.git("stash", "pop")
    team.git("clean", "-fd")
    assert team.codes() == ["lost-write"]
    team.tool("repair")
    team.commit_all(env={"GIT_COMMITTER_DATE": "2001-01-01T00:00:00Z"})
    team.git("reset", "--hard", "HEAD~")
    assert team.codes() == [] and team.tasks() == []


def test_any_verb_moves_private_notes_out_of_the_work_tree(project):
    project.write(".agnes/alltoone/private/2026-03.md", "- [2026-03-01 10:15] Invoices bore me\n")
    project.tool("todo", "list")
    project.git("clean", "-xfd")
    assert "bore me" in project.read(".git/alltoone/private/2026-03.md")
