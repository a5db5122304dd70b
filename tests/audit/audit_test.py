"""The audit of recent merges, in a clone that has never seen them."""

import shutil

from git_alltoone.audit.audit import THOROUGH, Budget, audit
from git_alltoone.audit.recent_history import recent_history
from git_alltoone.project.finding import find_project


def merge_two_tasks(project, number, *options):
    project.git("switch", "--quiet", "--create", f"side{number}")
    project.tool("todo", "add", f"Theirs {number}")
    project.commit_all()
    project.git("switch", "--quiet", "main")
    project.tool("todo", "add", f"Ours {number}")
    project.commit_all()
    project.git("merge", "--quiet", "--no-edit", *options, f"side{number}")


def test_a_bounded_audit_starts_with_the_suspect_and_keeps_its_verdicts(project):
    merge_two_tasks(project, 0, "--strategy", "ours")
    for number in (1, 2):
        merge_two_tasks(project, number)
    (project.path / ".git/alltoone/audit.json").unlink()
    found = find_project(str(project.path))
    merges = recent_history(found, found.repo, project.head()).merges
    steps = [audit(found, found.repo, merges, Budget(quick_audits=1, replays=1)) for _ in range(3)]
    assert [len(step.waiting) for step in steps] == [2, 1, 0]
    for step in (steps[0], audit(found, found.repo, merges, THOROUGH)):
        assert [[item.text for item in lost] for lost, _ in step.dropped.values()] == [["Theirs 0"]]


def test_a_large_memory_is_briefed_without_a_replay_and_check_finishes_the_audit(project):
    closed = (f"- [2026-01-01] task done: Make step {n} of the export retry\n" for n in range(1500))
    project.append("context/archive.md", "".join(closed))
    project.tool("pack")
    merge_two_tasks(project, 0, "--strategy", "ours")
    shutil.rmtree(project.path / ".git/alltoone")

    def briefed():
        return {found["code"]: found["message"] for found in project.json("resume")["health"]["findings"]}

    assert f"{project.head()[:10]} looks as if it took one side only" in briefed()["unaudited-merges"]
    assert project.codes() == ["dropped-side"]
    assert "Theirs 0" in briefed()["dropped-side"]
