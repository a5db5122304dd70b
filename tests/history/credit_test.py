"""Whom and what the past is put down to."""

from git_alltoone.project.finding import find_project
from git_alltoone.tasks.commands import add_task


def test_a_persons_write_is_not_credited_to_the_last_chat(project):
    project.tool("pack", "--chat", "desk", "--note", "Saved")
    opened = find_project(str(project.path))
    opened.is_by_person = True
    add_task(opened, "On the page")
    project.tool("pack")
    assert [version["chat"] for version in project.json("log")["versions"]] == ["", "desk", ""]


def test_both_successors_of_a_decision_are_told_however_far_they_have_moved(either):
    def supersede(old, new):
        either.tool("decide", new, "--why", "it is better", "--supersedes", old, "--yes")
        either.tool("pack")

    either.tool("decide", "Floats", "--why", "quick")
    either.tool("pack")
    either.git("switch", "--create", "side")
    supersede("Floats", "Cents")
    supersede("Cents", "Mills")
    either.git("switch", "main")
    supersede("Floats", "Decimals")
    either.git("merge", "--no-edit", "side")
    told = either.tool("why", "Floats").stdout
    assert all(f"replaced by: {what}" in told for what in ("Cents", "Mills", "Decimals"))
    assert all("replaced: Floats" in either.tool("why", what).stdout for what in ("Mills", "Decimals"))
    assert either.codes() == ["decision-disputed"]
    supersede("Decimals", "Big decimals")
    assert either.codes() == ["decision-disputed"]
    either.tool("revoke", "Mills", "--yes")
    assert either.codes() == ["uncommitted"]


def test_a_goal_that_was_edited_in_one_copy_and_committed_so_is_the_goal_in_every_clone(pair):
    one, other = pair
    one.tool("goal", "Old goal", "--yes")
    one.tool("pack")
    for name, old, new in (("handoff.md", "Old", "New"), ("context/state.json", "New", "Last")):
        one.edit(name, f"{old} goal", f"{new} goal")
        one.commit_all("By hand", "--no-verify")
        one.git("push", "--no-verify")
        other.git("pull")
        shown = other.json("resume")
        assert (shown["goal"], shown["next"], other.codes()) == (f"{new} goal", None, ["twins-disagree"])
        other.tool("pack")
        assert (other.json("resume")["goal"], other.codes()) == (f"{new} goal", [])
        other.git("push")
        one.git("pull")


def test_the_log_gives_every_time_in_one_zone(project):
    for task, time in (("East", "2026-03-01T12:00+0800"), ("West", "2026-03-01T01:00-0400")):
        project.tool("todo", "add", task)
        project.tool("pack", env={"GIT_AUTHOR_DATE": time, "GIT_COMMITTER_DATE": time})
    told = project.tool("log", env={"TZ": "UTC"}).stdout
    assert "2026-03-01 04:00" in told and "2026-03-01 05:00" in told
