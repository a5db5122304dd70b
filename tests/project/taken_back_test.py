"""A write that fails, or is killed and then met by `git reset --hard`, leaves the memory that was there."""

import os
import shutil
import sys

import pytest

from git_alltoone.disk import transaction
from git_alltoone.disk.folder import Folder
from tests.project.interruption_test import RUNNER, tasks


@pytest.mark.parametrize("has_links", [True, False])
def test_a_failure_at_the_last_file_changes_none(tmp_path, monkeypatch, has_links):
    files, staging = Folder(str(tmp_path), "files"), Folder(str(tmp_path), "staging")
    files.write("old", b"1")
    files.write("folder/inside", b"2")
    if not has_links:
        monkeypatch.setattr(os, "link", lambda *_: os.stat(tmp_path / "no links here"))
    with pytest.raises(OSError):
        transaction.apply(files, staging, {"old": b"3", "new": b"4", "folder": b"5"})
    assert (files.names(), files.read("old"), staging.names()) == (["folder", "old"], b"1", [])


def test_a_journal_from_elsewhere_is_not_followed(tmp_path):
    files, staging = Folder(str(tmp_path), "files"), Folder(str(tmp_path), "staging")
    files.write("gone", b"1")
    transaction.begin(files, staging, {"gone": None})
    shutil.copytree(staging.path(), tmp_path / "download")
    transaction.take_back(files, Folder(str(tmp_path), "download"))
    assert not files.has("gone")
    transaction.take_back(files, staging)
    assert files.read("gone") == b"1"


@pytest.fixture
def waiting(team):
    team.tool("todo", "add", "Packed")
    team.tool("pack")
    team.tool("todo", "add", "Unpacked")
    team.tool("remember", "Invoices go out on Fridays")
    return team


def test_a_refused_gather_changes_nothing(waiting):
    waiting.script(".git/hooks/commit-msg", "#!/bin/sh\necho >>handoff.md; echo Not today >&2; exit 1\n")
    before = waiting.files(), waiting.status()
    said = waiting.tool("gather", code=1).stderr
    assert "nothing was gathered" in said and "Not today" in said
    assert (waiting.files(), waiting.status()) == before
    waiting.git("clean", "-fd")
    waiting.tool("repair")
    assert (waiting.files(), waiting.status()) == before


@pytest.mark.parametrize("stride", [5, pytest.param(1, marks=pytest.mark.slow)])
def test_a_killed_gather_and_a_hard_reset_lose_nothing(world, waiting, stride):
    saved = shutil.copytree(waiting.path, world.folder / "saved")
    steps = int(waiting.run(sys.executable, RUNNER, "kill", 0, "gather").stdout.split()[-1])
    for step in range(1, steps + 1, stride):
        waiting.path.rename(world.folder / f"app-{step}")
        shutil.copytree(saved, waiting.path)
        waiting.run(sys.executable, RUNNER, "kill", step, "gather", code=137)
        waiting.git("reset", "--hard")
        assert tasks(waiting) == ["Packed", "Unpacked"], step
        assert b"".join(waiting.files().values()).count(b"on Fridays") == 1, step
