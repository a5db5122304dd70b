"""A branch is squashed and then merged again. What was taken back meanwhile stays so."""

import pytest

from tests.pull_requests.branches import branch, do


def squash_then_merge(project, work, meanwhile):
    branch(project, "work", *work)
    project.git("merge", "--squash", "work")
    project.commit_all()
    do(project, *meanwhile, "pack")
    project.git("merge", "--no-edit", "work")


def test_what_was_closed_or_forgotten_is_shown_nowhere(project):
    work = ("todo add Walrus1", "remember Walrus2", "remember Walrus3 --kind convention", "lesson Walrus4")
    squash_then_merge(project, work, ("todo done Walrus1", *(f"forget Walrus{n} --yes" for n in (2, 3, 4))))
    assert "Walrus" not in project.tool("resume").stdout
    assert "Walrus3" not in project.tool("export").stdout
    for number in (2, 3, 4):
        assert project.json("recall", f"Walrus{number}", code=None)["results"] == []


@pytest.mark.parametrize("value", [10, 15], ids=["another", "the default"])
def test_a_setting_keeps_its_later_value(project, value):
    squash_then_merge(project, ["config limits.tasks 30"], [f"config limits.tasks {value}"])
    assert project.json("config")["limits.tasks"] == value
    do(project, "todo add Next")
    assert "30" not in project.read("context/config.json")
