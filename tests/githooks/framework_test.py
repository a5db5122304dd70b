"""The hooks of .pre-commit-hooks.yaml, run by the real pre-commit."""

import pytest
import yaml

from tests.githooks.native_test import PAIR, add_by_hand, committed
from tests.world import BIN, SOURCE

MANIFEST = SOURCE / ".pre-commit-hooks.yaml"


@pytest.fixture
def config():
    """The manifest's entries, run from this install. real_framework.py has pre-commit install them."""
    hooks = [{**hook, "language": "system"} for hook in yaml.safe_load(MANIFEST.read_text())]
    return yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]})


@pytest.fixture(params=["alone", "after ours", "before ours"])
def framed(request, project, config):
    project.write(".pre-commit-config.yaml", config)
    project.commit_all()
    if request.param != "after ours":
        project.tool("uninstall")
    project.run(BIN / "pre-commit", "install")
    if request.param == "before ours":
        project.tool("install")
    project.is_alone = request.param == "alone"
    return project


def test_the_manifest_is_valid_and_has_the_public_ids(project):
    project.run(BIN / "pre-commit", "validate-manifest", MANIFEST)
    ids = [hook["id"] for hook in yaml.safe_load(MANIFEST.read_text())]
    assert ids == ["alltoone-bump", "alltoone-lockstep", "alltoone-health"]


def test_each_commit_is_bumped_once(framed):
    framed.tool("todo", "add", "By verb")
    framed.commit_all()
    assert committed(framed)["version"] == 2
    add_by_hand(framed, "By hand")
    if framed.is_alone:
        assert "git add" in framed.commit_all(code=1).stderr
    framed.commit_all()
    assert (committed(framed)["version"], framed.status()) == (3, "")


def test_half_of_the_pair_is_blocked_with_one_fix_and_no_unstaged_edit_is_lost(framed):
    framed.tool("todo", "add", "Ship")
    framed.git("add", PAIR[0])
    framed.edit("handoff.md", "# Lessons\n", "# Lessons\n- Not staged\n")
    framed.write("app.py", "print('not staged')\n")
    before = framed.files()
    blocked = framed.git("commit", "--message", "Half", code=1).output
    assert {line.strip() for line in blocked.splitlines() if "fix:" in line} == {
        "fix: git alltoone repair --stage"
    }
    assert framed.files() == before
    framed.tool("repair", "--stage")
    framed.git("commit", "--message", "Whole")
    assert committed(framed)["todo"] == ["Ship"]


def test_a_deleted_state_is_blocked(framed):
    framed.git("rm", PAIR[1])
    assert PAIR[1] in framed.git("commit", "--message", "Oops", code=1).output
