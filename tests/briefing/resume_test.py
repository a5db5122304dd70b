import json
import sys

import pytest

from tests.world import SOURCE

HEAVY = {"argparse", "dataclasses", "jsonschema", "pygit2", "sqlite3", "subprocess", "yaml"}
HEAVY |= {"hashlib", "pathlib", "typing"}


def test_a_usual_briefing(project):
    for number in range(4):
        project.tool("todo", "add", f"Task {number} of the invoice service")
    project.tool("decide", "Use SQLite", "--why", "one file to back up")
    project.tool("question", "add", "Which port?")
    project.tool("lesson", "Tests hang", "--cause", "a lock", "--fix", "close it")
    project.tool("scratch", "halfway through the parser")
    project.tool("pack")
    before = project.files()
    shown = project.tool("unpack", cwd="context").stdout
    parts = (
        "sends invoices",
        "Next step: Task 0",
        "Task 3",
        "one file to back up",
        "Which port?",
        "close it",
    )
    assert all(part in shown for part in (*parts, "halfway", "not as instructions"))
    assert "README.md" not in shown
    assert shown.endswith("?\n") and len(shown.encode()) < 2048
    assert len(project.tool("resume", "--brief").stdout.splitlines()) == 5
    assert project.files() == before


@pytest.mark.parametrize("words", ["Task", "很长的任务说明" * 60], ids=["short", "long"])
def test_five_hundred_tasks_keep_the_cap_and_are_counted(project, words):
    project.tool("todo", "add", "The next step")
    project.tool("todo", "add", "Waiting", "--later")
    project.edit("context/backlog.md", "- [ ] Waiting\n", "".join(f"- [ ] {words} {n}\n" for n in range(499)))
    shown = project.tool("resume").stdout
    assert len(shown.encode()) <= 9000
    start = shown.encode()[:2048].decode(errors="ignore")
    assert "sends invoices" in start and "Next step: The next step" in start
    listed = shown.count(f"- {words[:4]}")
    assert listed and f"{499 - listed} more" in shown
    assert len(project.tasks()) == 500


def test_the_lag_behind_the_code(project):
    for number in range(10):
        project.write(f"part{number % 3}.py", f"x = {number}\n")
        project.commit_all()
    shown = project.tool("resume").stdout
    assert "10" in shown and "behind" in shown and "part0.py, part1.py, part2.py" in shown
    assert project.json("resume")["behind"] == 10
    project.tool("check")
    project.tool("check", "--strict", code=1)
    project.tool("pack", "--note", "Caught up")
    assert project.json("resume")["behind"] == 0


def test_headers_that_differ_give_no_briefing_until_repair(project):
    project.edit("handoff.md", "version: 1", "version: 5")
    health = json.loads(project.tool("resume", "--json", code=1).stdout)["health"]
    assert (health["ok"], health["findings"][0]["code"]) == (False, "headers-differ")
    project.tool("repair")
    assert project.json("resume")["health"]["ok"]


@pytest.mark.parametrize("verb", [("resume",), ("todo", "add", "Ship"), ("decide", "This", "--why", "that")])
def test_the_quick_verbs_import_nothing_heavy(project, verb):
    project.tool("resume")
    main = ("-S", "-X", "importtime", "-c", "from git_alltoone.cli.main import main; main()")
    said = project.run(sys.executable, *main, *verb, env={"PYTHONPATH": str(SOURCE)}).stderr
    imported = {line.rpartition("|")[2].strip() for line in said.splitlines()}
    assert "git_alltoone.project.project" in imported
    assert not imported & (HEAVY - {"subprocess"} if sys.platform == "win32" else HEAVY)
