"""The published .pre-commit-hooks.yaml, installed by pre-commit from HEAD. Run by `make test-pre-commit`."""

import os
import re

import pytest

from tests.githooks.framework_test import *  # noqa: F403 (its tests run again, with the config below)
from tests.githooks.native_test import add_by_hand, committed
from tests.world import BIN, FROM_WHEELS, SOURCE, TOKEN, Clone


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("pre-commit-cache")


@pytest.fixture
def config(world, cache):
    """The manual's own. The development install leaves PATH, so that it can't stand in for pre-commit's."""
    others = [folder for folder in world.env["PATH"].split(os.pathsep) if folder != str(BIN)]
    world.env |= FROM_WHEELS | {"PRE_COMMIT_HOME": str(cache), "PATH": os.pathsep.join(others)}
    (shown,) = re.findall(r"(?s)```yaml\n(repos:.*?)```", (SOURCE / "docs/hooks.md").read_text("utf-8"))
    shown = shown.replace("/path/or/url/of/git-alltoone", SOURCE.as_posix())
    return shown.replace("COMMIT", Clone(world, SOURCE).head())


@pytest.fixture
def teammate(world, project, config):
    """A clone that has pre-commit's hooks and has never seen our command."""
    project.write(".pre-commit-config.yaml", config)
    project.commit_all()
    world.publish(project)
    clone = world.clone("teammate", install=False)
    clone.run(BIN / "pre-commit", "install")
    return clone


def test_a_teammate_without_the_tool_is_bumped_and_is_not_tied_to_the_cache(teammate, cache):
    add_by_hand(teammate, "By hand")
    assert "alltoone-bump" in teammate.commit_all(code=1).output
    teammate.commit_all()
    assert (committed(teammate)["version"], committed(teammate)["todo"]) == (2, ["By hand"])
    wiring = [teammate.path / ".git/config", *teammate.path.glob(".git/hooks*/*")]
    assert [path for path in wiring if cache.name in path.read_text()] == []


def test_a_secret_is_blocked_and_not_shown(teammate):
    add_by_hand(teammate, f"Log in with {TOKEN}")
    teammate.commit_all(code=1)
    blocked = teammate.commit_all(code=1).output
    assert re.findall(r"hook id: (\S+)", blocked) == ["alltoone-health"]
    assert "secret" in blocked and TOKEN not in blocked
