"""A kept briefing is given again only while a new one would be the same."""

import builtins
import os
import re
import time

import pytest

from git_alltoone.briefing import cache_key, resume
from git_alltoone.briefing.cache import ENTRIES
from git_alltoone.project.finding import find_project
from git_alltoone.project.install_hooks import auto_install
from tests.pull_requests.branches import do
from tests.tasks.claims_test import work_tree
from tests.world import PROGRAM, SOURCE

KEPT = ".git/alltoone/briefing"
# What says where a repository is, the index and the branch, for which git's status stands, our lock and
# caches, and the spare folder, with which nothing is kept.
CACHES = r"(survey|work|elsewhere|waiting|reverts)\.json|overlay.*|stale/answers"
PLACES = r"\.alltoone/\.git/.*|index|heads/main|\.git|commondir|gitdir"
NOT_SOURCES = rf"/({PLACES}|lock|probe\..*|\.agnes/alltoone/.*|{CACHES})$"


def kept(clone):
    """Briefs until the briefing is kept, which it is once no file is brand new."""
    (clone.path / KEPT).unlink(missing_ok=True)
    for _ in range(100):
        text = clone.tool("resume").stdout
        if (clone.path / KEPT).exists():
            return text
        time.sleep(0.03)
    raise AssertionError("never kept")


def test_whatever_changes_it_is_as_if_made_anew(team):
    do(
        team,
        "todo add One",
        "todo add Two",
        "remember Fact",
        "gather",
        "file add app.py --role entry",
        "pack",
    )
    other = work_tree(team, "other")
    steps = [
        lambda: team.edit("context/notes/" + os.listdir(team.path / "context/notes")[0], "Fact", "Fast"),
        lambda: team.write("new.py", ""),
        lambda: team.commit_all("Add new.py", "--no-verify"),
        lambda: team.git("switch", "--quiet", "--create", "work"),
        lambda: other.tool("todo", "start"),
        lambda: other.tool("todo", "done", "One"),
        lambda: team.tool("scratch", "Half way"),
        lambda: team.tool("remember", "Be brief", "--kind", "convention", "--global"),
        lambda: team.git("config", "core.hooksPath", "elsewhere"),
    ]
    for step in steps:
        before = kept(team)
        step()
        after = team.tool("resume").stdout
        (team.path / KEPT).unlink()
        assert before != after == team.tool("resume").stdout


def test_a_kept_briefing_is_given_without_loading_the_rest(project):
    project.world.program = PROGRAM  # A briefing is kept for the program that made it.
    text = kept(project)
    done = project.tool("resume", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.stdout == text and "git_alltoone.memory" not in done.stderr


@pytest.mark.parametrize("workflow", ["project", "team"])
def test_every_file_that_a_briefing_looks_at_is_watched(request, workflow, monkeypatch):
    clone = request.getfixturevalue(workflow)
    do(
        clone,
        "todo add One --owner A",
        "remember Fact",
        "lesson Slips --global",
        "scratch S",
        "pack --note N",
    )
    do(work_tree(clone, "other"), "todo start")
    monkeypatch.chdir(clone.path)
    resume.resume(find_project())
    seen = set()

    def noting(real):
        return lambda path, *args, **options: seen.add(path) or real(path, *args, **options)

    with monkeypatch.context() as patch:
        for name in ("stat", "lstat", "listdir", "scandir", "access"):
            patch.setattr(os, name, noting(getattr(os, name)))
        patch.setattr(builtins, "open", noting(builtins.open))
        auto_install(project := find_project())
        overview = resume.resume(project)
        resume.briefing(overview)
    watched = cache_key.watched(project, project.repo, overview)
    paths = {os.path.abspath(path) for path in seen if isinstance(path, str)}
    covered = {*watched, *(path for path in paths if os.path.dirname(path) + ENTRIES in watched)}
    unwatched = [
        path
        for path in paths - covered
        if not any(other.startswith(path.rstrip("/") + "/") for other in watched)
        and not path.startswith(str(SOURCE))
        and not re.search(NOT_SOURCES, path)
    ]
    assert not unwatched, "\n".join(unwatched)
