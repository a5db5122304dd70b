import pytest

from tests.pull_requests.branches import do, waiting


def test_off_the_default_branch_it_needs_a_yes(team):
    team.git("switch", "--create", "work")
    assert "Nothing to gather" in team.tool("gather").stdout
    do(team, "todo add One", "pack", "gather --dry-run")
    before = team.files(), team.head()
    assert "not on main" in team.tool("gather", code=1).stderr
    assert (team.files(), team.head()) == before
    team.tool("gather", "--yes")
    assert not waiting(team)


@pytest.mark.parametrize(("where", "code"), [("release", 0), ("--detach", 0), ("main", 1)])
def test_the_remote_says_which_is_the_default(world, team, where, code):
    do(team, "todo add One", "pack")
    world.publish(team)
    team.git("push", "origin", "main:release")
    team.git("remote", "set-head", "origin", "release")
    team.git("switch", where)
    assert ("--yes" in team.tool("gather", code=code).stderr) == bool(code)
