"""The briefing says where the work stands, and fills its room with what is worth most."""

import re

from git_alltoone.decisions import decide
from git_alltoone.project.finding import find_project
from git_alltoone.tasks.commands import add_task
from tests.pull_requests.branches import do


def test_it_tells_from_git_what_a_dead_chat_left(either):
    either.append("app.py", "# old\n")
    either.commit_all("Before the note")
    do(either, "pack --note 'Planned the refunds'")
    either.git("switch", "--quiet", "--create", "refunds")
    either.append("app.py", "# new\n")
    either.commit_all("Add the refund route")
    do(either, "todo add Test", "pack")
    either.write("src/half done.py", "")
    work = either.json("resume")["work"]
    assert (work["branch"], work["ahead"], work["default"]) == ("refunds", 2, "main")
    assert (work["dirty"], work["commits"]) == (["src/half done.py"], ["Add the refund route"])
    briefing = either.tool("resume").stdout
    assert re.search(
        r"\[\d{4}-\d\d-\d\d \d\d:\d\d UTC, written on main, not on this branch] Planned", briefing
    )
    assert "Planned" not in either.tool("resume", "--opening").stdout
    assert either.status() == "?? src/\n"


def test_it_names_a_merge_that_is_under_way(project):
    project.git("switch", "--quiet", "--create", "side")
    project.write("side.py", "")
    project.commit_all()
    project.git("switch", "--quiet", "main")
    project.git("merge", "--no-ff", "--no-commit", "side")
    assert "a merge is under way" in project.tool("resume").stdout


def test_what_fits_is_all_shown(project):
    opened = find_project(str(project.path))
    for number in range(15):
        decide.decide(opened, f"Rule {number}", "a reason of some length, " * 6)
    do(project, *(f"remember 'Fact {number}'" for number in range(4)), f"goal '{'goal ' * 35}' --yes", "pack")
    briefing = project.tool("resume").stdout
    assert briefing.count("- Rule") == 15 and briefing.count("] Fact") == 4
    assert "more" not in briefing and project.codes() == []


def test_what_does_not_fit_is_cut_by_worth_and_counted(project):
    opened = find_project(str(project.path))
    decide.decide(opened, "Founding", "pinned", fields={"rejected": ["Mongo"]}, pin=True)
    decide.decide(opened, "Invoices are immutable", "it bears on the step")
    do(project, "remember 'Old and pinned'", "pin 'Old and'")
    add_task(opened, "Correct an invoice")
    for number in range(40):
        decide.decide(opened, f"Rule {number}", "слово " * 30)
    briefing = project.tool("resume").stdout
    assert 8500 < len(briefing.encode()) <= 9000
    assert all(text in briefing for text in ("Founding", "Mongo", "immutable", "Rule 39", "Old and pinned"))
    assert f"and {40 - briefing.count('- Rule')} more: git alltoone resume --json" in briefing
    assert "rejected: Mongo" in project.tool("why", "Founding").stdout
    do(project, "unpin Founding", "forget 'Old and' --yes")
    assert "Old and pinned" not in project.tool("resume").stdout + project.read("context/details.md")


def test_pins_that_have_no_room_are_warned_of(project):
    opened = find_project(str(project.path))
    for number in range(12):
        decide.decide(opened, f"Rule {number}", "word " * 180, pin=True)
    briefing = project.tool("resume").stdout
    assert len(briefing.encode()) <= 9000
    assert f"pinned items with no room here: {12 - briefing.count('- Rule')}" in briefing


def test_a_decision_on_the_same_subject_is_pointed_out(project):
    do(project, "decide 'Use Postgres' --why w", "decide 'Используем Redis для очередей' --why w")
    assert "Use Postgres" in project.tool("decide", "Never use Postgres", "--why", "x").stderr
    assert "Redis" in project.tool("decide", "Никогда не хранить очереди в Redis", "--why", "x").stderr
    assert project.tool("decide", "Never use tabs", "--why", "x").stderr == ""


def test_it_says_what_else_memory_has(project):
    project.write("old.jsonl", '{"text": "An old fact", "ref": "n1"}\n')
    do(project, "lesson Locks --topic Databases --global", "import jsonl old.jsonl --yes")
    briefing = project.tool("resume").stdout
    assert "Databases" in briefing and "Imported notes, not shown here: 1" in briefing


def test_a_later_note_takes_the_place_of_a_handover(either):
    do(either, "pack --note First --topic Refunds --progress half")
    assert "Refunds" in either.tool("resume", "--opening").stdout
    do(either, "pack --note Second")
    assert "Second" in either.tool("resume", "--opening").stdout


def test_a_key_file_that_moved_into_a_folder_is_marked(project):
    do(project, "file add app.py --role entry", "decide 'Keep app.py small' --why speed", "pack")
    (project.path / "src").mkdir()
    project.git("mv", "app.py", "src/app.py")
    project.commit_all()
    [stale] = project.json("resume")["stale"]
    assert stale["id"] == "5b23c73f" and "src/app.py" in stale["why"]


def test_a_task_that_waited_for_a_question_comes_with_the_answer(either):
    do(either, "question add 'Keep py39?'", "todo add 'Drop py39' --after Keep")
    do(either, "question resolve Keep --answer 'Do NOT drop it'")
    for command in ("resume", "resume --brief", "resume --opening", "export", "todo list", "todo start"):
        assert "Do NOT drop it" in either.tool(*command.split()).stdout, command
    answers = either.json("resume")["next"]["answers"]
    assert [(one["question"], one["answer"]) for one in answers] == [("Keep py39?", "Do NOT drop it")]
    do(either, "question add 'Keep py39?'")
    do(either, "question resolve Keep --answer 'Asked of another branch'")
    assert either.json("todo", "show", "Drop")["answers"] == answers


def test_work_that_has_landed_is_not_said_to_be_on_another_branch(either):
    def last_note():
        return re.search(r"UTC, (.*)] Half done", either.tool("resume").stdout)[1]

    either.write("other.py", "")
    either.commit_all("Other work")
    start = either.head()
    either.git("switch", "--quiet", "--create", "feat", "HEAD~")
    either.write("refunds.py", "")
    either.commit_all("Add refunds")
    do(either, "pack --note 'Half done'")
    either.git("switch", "--quiet", "main")
    either.git("cherry-pick", "feat")
    assert last_note() == "written on feat, not on this branch"
    for landing in ("merge --no-edit feat", "cherry-pick feat~ feat", "merge --squash feat"):
        either.git("reset", "--quiet", "--hard", start)
        either.git(*landing.split())
        either.commit_all("Land it", "--allow-empty")
        assert last_note() == "on feat, since brought into this branch", landing
    either.git("branch", "--delete", "--force", "feat")
    either.append("AGENTS.md", "\n")
    either.commit_all("APP-1 ctx: v9")
    assert last_note() == "on feat, since brought into this branch"
    assert either.json("resume")["work"]["commits"] == []
