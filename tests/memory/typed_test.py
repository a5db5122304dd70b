"""Hand edits as agents and people really make them, and the fixes that we suggest."""

import pytest

from tests.pull_requests.branches import branch, do
from tests.world import TOKEN


def texts(project, key):
    return [item.get("text") or item["what"] for item in project.json("resume")[key]]


def test_what_is_added_at_the_end_of_a_file_is_never_hidden(project):
    project.append("context/backlog.md", "- [ ] Later task\n- A loose thought\n")
    project.append("handoff.md", "- [ ] After the steps\n")
    project.tool("todo", "add", "Even later", "--later")
    assert project.tasks() == ["Later task", "Even later"]
    notes = " ".join(project.json("resume")["notes"])
    assert "A loose thought" in notes and "After the steps" in notes


@pytest.mark.parametrize(
    ("typed", "tasks"),
    [
        ("- [ ] 登录\n2、支付\n3．搜索\n-缓存\n4.导出\n", ["登录", "支付", "搜索", "缓存", "导出"]),
        ("### Now\n- one\n### Потом\n- two\n### Links\n- a page\n", ["one", "two"]),
        ("- None\n", []),
        (
            "- [ ] None\n- ✅ sent\n- [√] 完成\n- [-] off\n- [ ] ~~gone~~\n- [ ] ~~a~~ b\n",
            ["None", "~~a~~ b"],
        ),
    ],
)
def test_tasks_as_they_are_typed(project, typed, tasks):
    project.edit("handoff.md", "# TODO\n", f"# TODO\n{typed}")
    project.tool("pack")
    assert project.tasks() == tasks and project.codes() == []


@pytest.mark.parametrize("text", ["None", "无", "~~gone~~", "[-] off", "2、支付", "-缓存", "Fix: the build"])
def test_the_same_words_given_to_a_verb_stay_text(project, text):
    for verb in (
        ["todo", "add"],
        ["question", "add"],
        ["lesson"],
        ["decide", "--why", "so"],
        ["goal", "--yes"],
    ):
        project.tool(*verb, "--", text)
    assert [texts(project, key) for key in ("todo", "questions", "lessons", "decisions")] == [[text]] * 4
    assert project.json("resume")["goal"] == text and project.codes() == ["uncommitted"]


def test_a_struck_out_decision_is_revoked(project):
    project.tool("decide", "Use SQLite", "--why", "small")
    project.edit("handoff.md", "| Use SQLite | small |", "| ~~Use SQLite~~ | ~~small~~ |")
    assert "was revoked" in project.tool("pack").stderr and texts(project, "decisions") == []


@pytest.mark.parametrize("name", ["handoff.md", "context/lessons.md"])
@pytest.mark.parametrize("old", ["The port is 5432", "数据库端口是5432"])
def test_a_lesson_corrected_in_either_copy_is_corrected_in_both(project, name, old):
    project.tool("lesson", old, "--fix", "look it up")
    project.tool("pack")
    project.edit(name, "5432", "5433")
    project.tool("pack")
    lessons = [(lesson["text"], lesson["fix"]) for lesson in project.json("resume")["lessons"]]
    assert lessons == [(old.replace("5432", "5433"), "look it up")]
    assert "5432" not in project.read("handoff.md") and old in project.read("context/archive.md")


@pytest.mark.parametrize(
    ("name", "old", "new", "left"),
    [
        ("handoff.md", "5432", "5433", ["The port is 5433"]),
        ("context/lessons.md", "5432", "5433", ["The port is 5433"]),
        ("context/lessons.md", "The port is 5432", "Ask the admin", ["Ask the admin"]),
    ],
)
def test_a_lesson_corrected_in_one_copy_and_committed_is_corrected(project, name, old, new, left):
    project.tool("lesson", "The port is 5432")
    project.tool("pack")
    project.edit(name, old, new)
    project.commit_all()
    assert texts(project, "lessons") == left


def test_a_plain_commit_may_add_or_fold_a_lesson_in_the_handoff_or_correct_both_copies(project):
    project.tool("lesson", "The port is 5432")
    project.tool("lesson", "Second")
    project.tool("pack")
    project.edit("handoff.md", "- Second\n", "- Typed by hand\n")
    for name in ("handoff.md", "context/lessons.md"):
        project.edit(name, "5432", "5433")
    project.commit_all()
    assert sorted(texts(project, "lessons")) == ["Second", "The port is 5433", "Typed by hand"]


def test_a_lesson_is_dropped_from_the_lessons_and_only_folded_from_the_handoff(project):
    project.tool("lesson", "First")
    project.tool("lesson", "Second")
    project.edit("handoff.md", "- First\n", "")
    project.edit("context/lessons.md", project.read("context/lessons.md").splitlines()[-1], "")
    assert '"Second" was dropped' in project.tool("pack").stderr
    assert texts(project, "lessons") == ["First"]


def test_a_decision_reworded_on_one_branch_and_superseded_on_another_is_named(project):
    project.tool("decide", "Use SQLite", "--why", "one file")
    project.tool("pack")
    project.git("switch", "--create", "topic")
    project.edit("handoff.md", "one file", "one file to back up")
    project.tool("pack")
    project.git("switch", "main")
    project.tool("decide", "Use Postgres", "--why", "many", "--supersedes", "SQLite", "--yes")
    project.tool("pack")
    project.git("merge", "topic")
    (finding,) = project.json("check")["findings"]
    project.run("sh", "-c", finding["fix"].partition(": ")[2].partition(",")[0])
    assert texts(project, "decisions") == ["Use Postgres"] and project.codes() == ["uncommitted"]


def test_a_merge_keeps_tasks_under_their_subheadings(project):
    for task in ("one", "two"):
        project.tool("todo", "add", task)
    project.tool("pack")
    project.git("switch", "--create", "topic")
    project.edit("handoff.md", "- [ ] one\n", "## Now\n- [ ] one\n## Later\n")
    project.tool("pack")
    project.git("switch", "main")
    project.tool("todo", "add", "three")
    project.tool("todo", "done", "one")
    project.tool("pack")
    project.git("merge", "topic")
    assert "## Later\n- [ ] two\n- [ ] three\n" in project.read("handoff.md")


def test_rewording_a_typed_secret_away_leaves_it_nowhere(project):
    project.tool("todo", "add", "deploy it now")
    project.edit("handoff.md", "deploy it now", f"deploy it now {TOKEN}")
    project.tool("todo", "edit", "deploy", "deploy with the CI token")
    project.tool("pack")
    assert TOKEN not in project.read("context/archive.md")


def test_a_hook_for_conventional_commits_is_met_with_a_prefix(world):
    repo = world.repo("app")
    repo.write("AGENTS.md", "Be kind.\n")
    repo.commit_all()
    repo.script(".git/hooks/commit-msg", '#!/bin/sh\ngrep -q "^chore: " "$1"\n')
    said = repo.tool("init").stderr
    assert "commit_prefix" in said and "git alltoone init" in said
    repo.tool("config", "commit_prefix", "chore:")
    repo.tool("init")
    assert repo.git("log", "-1", "--format=%s").stdout == "chore: ctx: v1\n"
    assert repo.git("status", "--short").stdout == ""


def test_a_commit_of_one_twin_by_its_path_says_to_name_the_other(project):
    project.tool("todo", "add", "Ship")
    assert "with no paths" in project.git("commit", "--message", "One", "handoff.md", code=1).stderr


def test_pack_names_the_rule_that_ignores_the_memory(world):
    repo = world.repo("app")
    repo.write(".git/info/exclude", "context/\n")
    repo.tool("init")
    repo.run("sh", "-c", repo.tool("pack", code=1).stderr.partition("fix: ")[2])
    assert "Committed" in repo.tool("pack").stdout


def test_purge_leaves_the_files_that_are_older_than_the_memory(world):
    repo = world.repo("app")
    repo.write("context/lessons.md", "# Mine\n")
    repo.commit_all()
    repo.tool("init", "--yes")
    repo.tool("uninstall", "--purge", "--yes")
    assert repo.git("ls-files", "context").stdout == "context/lessons.md\n"


@pytest.mark.parametrize("typed", ["", "- [x] Ship\n"])
def test_a_hand_edit_closes_a_task_that_was_reworded_on_one_branch_and_closed_on_another(either, typed):
    do(either, "todo add Shpi", "todo add Launch", "pack")
    branch(either, "a", "todo done Shpi")
    branch(either, "b", "todo edit Shpi Ship")
    for name in "ab":
        either.git("merge", "--no-edit", name)
    either.tool("gather")
    assert either.codes() == ["closed-and-listed"]
    either.edit("handoff.md", "- [ ] Ship\n", typed)
    either.tool("pack")
    assert either.tasks() == ["Launch"] and either.codes() == []


def test_cutting_a_task_that_two_clones_left_in_doubt_closes_it(project):
    project.tool("todo", "add", "Ship")
    entries = "\n- [2026-03-01] task done: Ship\n- [2026-03-01] task reopened: Ship\n"
    project.append("context/archive.md", entries)
    project.tool("pack")
    project.edit("handoff.md", "- [ ] Ship\n", "")
    project.tool("pack")
    assert project.tasks() == [] and project.codes() == []


def test_a_secret_typed_into_a_cold_file_reaches_no_record(either):
    do(either, "lesson Slips --fix tape", "pack", "gather")
    either.edit("context/lessons.md", "tape", TOKEN)
    assert "holds a secret" in either.tool("todo", "add", "Next", code=1).stderr
    assert [name for name, data in either.files().items() if TOKEN.encode() in data] == ["context/lessons.md"]


def test_the_quotes_of_a_record_make_no_secret_of_plain_words(project):
    project.tool("decide", "Ask for the password:", "--why", "s3cure")
    project.tool("todo", "add", "Say where it is kept", "--detail", "password:\nVault7")
    assert project.codes() == ["uncommitted"]
