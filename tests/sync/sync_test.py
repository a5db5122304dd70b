import pytest

from tests.merge.operations_test import assert_whole, record


def remote_head(clone):
    return clone.git("ls-remote", "origin", "main").stdout.split()[0]


@pytest.mark.parametrize(("setting", "merges"), [(None, "1"), ("false", "1"), ("true", "0")])
def test_from_dirty_memory_to_pushed_by_the_users_pull_setting(pair, setting, merges):
    one, other = pair
    one.tool("todo", "add", "Theirs")
    one.tool("sync")
    if setting:
        other.git("config", "pull.rebase", setting)
    other.write("lib.py", "x = 1\n")
    other.commit_all("Add the library")
    other.write("app.py", "print('unfinished')\n")
    other.tool("todo", "add", "Mine")
    assert "Add the library" in other.tool("sync").stderr
    assert remote_head(other) == other.head()
    assert other.git("rev-list", "--count", "--merges", "HEAD").stdout.strip() == merges
    assert other.status() == " M app.py\n"
    assert_whole(other, ["Mine", "Theirs"])
    assert other.git("config", "pull.rebase", code=None).stdout.strip() == (setting or "")


def test_a_commit_of_ours_is_not_told_as_code(pair):
    one, _ = pair
    one.write("AGENTS.md", one.read("AGENTS.md") + "\n")
    one.commit_all("ctx: v2")
    one.write("lib.py", "x = 1\n")
    one.commit_all("Add the library")
    told = one.tool("sync").stderr.partition("code commits too:")[2]
    assert "Add the library" in told and "ctx:" not in told


def test_a_lost_push_race_is_run_again(pair):
    one, other = pair
    record(one, ("todo", "add", "Quicker"))
    other.script(
        ".git/hooks/pre-push.before-alltoone",
        f"#!/bin/sh\nunset GIT_DIR\ngit -C '{one.path.as_posix()}' push --quiet\n",
    )
    other.tool("todo", "add", "Slower")
    assert "pushed first" in other.tool("sync").stderr
    assert remote_head(other) == other.head()
    assert_whole(other, ["Quicker", "Slower"])


def test_offline(pair, world):
    one, _ = pair
    (world.folder / "origin.git").rename(world.folder / "away.git")
    one.tool("todo", "add", "Mine")
    assert "could not fetch" in one.tool("sync", code=1).stderr
    assert (one.status(), one.tasks()) == ("", ["Mine"])


def test_no_upstream(project):
    project.tool("todo", "add", "Mine")
    assert "no upstream" in project.tool("sync", code=1).stderr
    assert (project.status(), project.tasks()) == ("", ["Mine"])


@pytest.mark.parametrize("rebase", ["false", "true"])
def test_a_conflict_in_code_is_undone_and_named(pair, rebase):
    for clone in pair:
        clone.git("config", "pull.rebase", rebase)
        clone.write("app.py", f"print('{clone.path.name}')\n")
        clone.commit_all()
        clone.tool("todo", "add", f"Task of {clone.path.name}")
    one, other = pair
    one.tool("sync")
    assert "app.py conflicts" in other.tool("sync", code=1).stderr
    assert (other.status(), other.tasks()) == ("", ["Task of other"])
    assert remote_head(other) == one.head()


def test_a_refused_push_is_never_forced(pair):
    one, _ = pair
    one.script("../origin.git/hooks/pre-receive", "#!/bin/sh\necho protected branch >&2\nexit 1\n")
    before = remote_head(one)
    one.tool("todo", "add", "Mine")
    assert "protected branch" in one.tool("sync", code=1).stderr
    assert remote_head(one) == before


def push_to_a_fork(pair, way="pushDefault"):
    fork = pair[0].world.folder / "fork.git"
    pair[0].git("clone", "--quiet", "--bare", "../origin.git", fork)
    for clone in pair:
        clone.git("remote", "add", "fork", fork)
        clone.git("config", *(("remote.pushDefault", "fork") if way == "pushDefault" else (way, fork)))


@pytest.mark.parametrize(("way", "rebase"), [("pushDefault", "true"), ("remote.origin.pushurl", "false")])
def test_the_fork_and_the_upstream_are_both_taken_in(pair, world, way, rebase):
    one, other = pair
    push_to_a_fork(pair, way)
    other.git("config", "pull.rebase", rebase)
    one.tool("todo", "add", "Forked")
    one.tool("sync")
    maintainer = world.clone("maintainer")
    maintainer.tool("todo", "add", "Upstream")
    maintainer.tool("sync")
    other.tool("todo", "add", "Mine")
    other.tool("sync")
    assert_whole(other, ["Forked", "Mine", "Upstream"])
    assert other.git("ls-remote", "fork", "main").stdout.split()[0] == other.head()
    assert remote_head(other) == maintainer.head()
    assert "In step" in one.tool("sync").stdout and one.head() == other.head()


def test_rewritten_commits_are_not_merged_back_from_the_fork(pair):
    one, _ = pair
    push_to_a_fork(pair)
    one.tool("todo", "add", "Mine")
    one.tool("sync")
    one.git("commit", "--quiet", "--amend", "--message", "Reworded")
    before = one.head()
    fix = one.tool("sync", code=1).stderr.partition("to replace them: ")[2]
    assert one.head() == before
    one.run(*fix.split())
    assert "In step" in one.tool("sync").stdout


def test_with_no_remote_tracking_ref(pair):
    one, other = pair
    other.git("config", "--unset", "remote.origin.fetch")
    other.git("update-ref", "-d", "refs/remotes/origin/main")
    for clone in pair:
        clone.tool("todo", "add", f"Task of {clone.path.name}")
        assert "code commits" not in clone.tool("sync").stderr
    assert remote_head(other) == other.head()
    assert_whole(other, [f"Task of {one.path.name}", "Task of other"])
    assert "In step" in other.tool("sync").stdout
