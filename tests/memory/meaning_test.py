"""A write does what was said, and nothing else."""

import pytest

from git_alltoone.text.dates import split_date
from git_alltoone.text.fragments import has_fragment

ARCHIVE = "context/archive.md"


def add_tasks(project, *texts):
    for text in texts:
        project.tool("todo", "add", text)


@pytest.mark.parametrize("ref", ["Print labels", "print LABELS", "id"])
def test_closing_a_task_twice_closes_no_other(project, ref):
    add_tasks(project, "Print labels", "Print labels for the ladders")
    ref = project.json("resume")["todo"][0]["id"] if ref == "id" else ref
    project.tool("todo", "done", ref)
    assert "unchanged" in project.tool("todo", "done", ref).stdout
    assert "was done on" in project.tool("todo", "drop", ref, code=1).stderr
    assert "was done on" in project.tool("todo", "edit", ref, "Other", code=1).stderr
    assert project.tasks() == ["Print labels for the ladders"]


def test_an_old_wording_names_the_task_that_took_its_place(project):
    add_tasks(project, "Print labels", "Print labels twice")
    for _ in range(2):
        project.tool("todo", "edit", "Print labels", "Order labels")
    assert project.tasks() == ["Order labels", "Print labels twice"]
    project.tool("todo", "done", "Print labels")
    assert project.tasks() == ["Print labels twice"]


def test_a_retry_ends_no_other_decision(project):
    project.tool("decide", "Use Redis", "--why", "quick")
    project.tool("decide", "Use Redis for queues", "--why", "there")
    for _ in range(2):
        project.tool("revoke", "Use Redis", "--yes")
    assert [d["what"] for d in project.json("resume")["decisions"]] == ["Use Redis for queues"]


@pytest.mark.parametrize(
    ("text", "fragment", "found"),
    [
        ("Move to Node 22", "2", False),
        ("Move to Node 22", "node 2", False),
        ("Ship v2", "2", False),
        ("Ship 2.5", "2", False),
        ("Ship 2.5", "5", False),
        ("Move to Node 22.", "22", True),
        ("Close #12", "12", True),
        ("升级到22版", "22", True),
        ("Print labels", "LAB", True),
    ],
)
def test_a_number_matches_only_whole(text, fragment, found):
    assert has_fragment(text, fragment) == found


def test_a_number_closes_and_forgets_nothing_that_merely_has_its_digits(project):
    add_tasks(project, "Move to Node 22")
    project.tool("remember", "The port is 8022")
    project.tool("todo", "done", "2", code=1)
    project.tool("forget", "22", "--yes", code=1)
    assert project.tasks() == ["Move to Node 22"]


def test_an_option_is_not_taken_for_another_option_s_text(project):
    before = project.files()
    assert "--note=--failed" in project.tool("pack", "--note", "--failed", code=2).stderr
    assert project.files() == before
    project.tool("pack", "--note=--failed")
    assert project.json("resume")["last_session"] == "--failed"


def test_one_decision_supersedes_several_and_other_repeats_are_refused(project):
    for what in ("Use A", "Use B"):
        project.tool("decide", what, "--why", "so")
    args = ("decide", "Use C", "--why", "y", "--supersedes", "Use A", "--supersedes", "Use B")
    assert "--why is given more than once" in project.tool(*args, "--why", "x", "--yes", code=2).stderr
    assert "--why=-h" in project.tool("decide", "Use C", "--why", "-h", code=2).stderr
    assert "--why TEXT" in project.tool(*args, "-h").stdout
    project.tool(*args, "--yes")
    assert "unchanged" in project.tool(*args, "--yes").stdout
    assert [(d["what"], d["why"]) for d in project.json("resume")["decisions"]] == [("Use C", "y")]


def test_a_correction_that_is_part_of_the_old_fix_is_kept(project):
    for fix in ("do not restart the pool", "restart the pool", "restart the pool"):
        project.tool("lesson", "The pool hangs", "--fix", fix)
    assert project.json("resume")["lessons"][0]["fix"] == "do not restart the pool; restart the pool"


@pytest.mark.parametrize("label", ["MARKET-12", "MAR-12", "decoder 2", "Маркет 7", "may fail 3 times"])
def test_a_label_is_no_date(label):
    assert split_date(f"[{label}] Ship?", loosely=True) == ("", f"[{label}] Ship?")


@pytest.mark.parametrize("date", ["Mar 12, 2026", "12 марта 2026 года", "Sept 3", "Tue, 3 March 2026"])
def test_a_spelt_date_is_one(date):
    assert split_date(f"[{date}] Ship?", loosely=True) == (date, "Ship?")


def test_a_lesson_with_a_mood_is_a_lesson(project):
    project.tool("remember", "The pool hangs", "--kind", "lesson", "--mood", "-1")
    assert [lesson["text"] for lesson in project.json("resume")["lessons"]] == ["The pool hangs"]


def test_a_second_answer_keeps_the_first(project):
    for answer in ("by rail", "by sea"):
        project.tool("question", "add", "How?")
        project.tool("question", "resolve", "How?", "--answer", answer)
    project.tool("question", "resolve", "How?", "--answer", "by air")
    assert "- Answer: by rail\n" in project.read(ARCHIVE)
    assert "- Answer: by air\n  - Earlier answer: by sea\n" in project.read(ARCHIVE)
    assert "answer-disputed" not in project.codes()


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
def test_two_clones_answers_and_successors_both_stay_with_a_warning(pair, how):
    one, other = pair
    one.tool("question", "add", "How?")
    one.tool("decide", "Use A", "--why", "so")
    one.tool("sync")
    other.tool("sync")
    for clone, word in ((one, "rail"), (other, "sea")):
        clone.tool("question", "resolve", "How?", "--answer", word)
        clone.tool("decide", f"Use {word}", "--why", "so", "--supersedes", "Use A", "--yes")
        clone.tool("pack")
    one.git("push")
    other.git("pull", how)
    assert sorted(other.codes()) == ["answer-disputed", "decision-disputed"]
    changes = [change for version in other.json("log")["versions"] for change in version["changes"]]
    assert [change["did"] for change in changes if change["kind"] == "question"].count("added") == 1
    other.tool("question", "resolve", "How?", "--answer", "sea")
    other.tool("revoke", "Use rail", "--yes")
    assert other.codes() == ["uncommitted"]
    assert "Earlier answer: rail" in other.read(ARCHIVE)


def test_optimize_names_what_a_hand_edit_will_end(project):
    add_tasks(project, "Paint the shed")
    project.tool("pack")
    project.edit("handoff.md", "- [ ] Paint the shed\n", "")
    assert 'the task "Paint the shed" was dropped' in project.tool("optimize", "--dry-run").stdout
