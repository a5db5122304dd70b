import json

import pytest

AWKWARD = "a | b — c -- `d` <!-- e --> 🙂 中文 \\ *f* [x]"


def test_every_kind_of_item_keeps_its_text(project):
    project.tool("goal", AWKWARD, "--yes")
    project.tool("todo", "add", "-", stdin=f"{AWKWARD}\nsecond line\n")
    project.tool("decide", AWKWARD, "--why", AWKWARD)
    project.tool("question", "add", AWKWARD)
    project.tool("question", "pause", "中文")
    project.tool("file", "add", "../app.py", "--role", AWKWARD, cwd="context")
    project.tool("lesson", AWKWARD, "--cause", "haste", "--fix", "wait", "--topic", "git")
    project.tool("scratch", AWKWARD)
    project.tool("pack")
    overview = project.json("resume")
    assert overview["goal"] == overview["scratch"] == overview["lessons"][0]["text"] == AWKWARD
    assert overview["todo"][0]["text"] == f"{AWKWARD}\nsecond line"
    assert overview["decisions"][0]["what"] == overview["decisions"][0]["why"] == AWKWARD
    assert (overview["questions"][0]["text"], overview["questions"][0]["status"]) == (AWKWARD, "paused")
    assert overview["files"][1] == {"path": "app.py", "role": AWKWARD}
    assert (overview["health"]["findings"], project.status()) == ([], "")


def test_whatever_is_closed_leaves_its_text_in_the_archive(project):
    for task in ("Done one", "Dropped one", "Old wording"):
        project.tool("todo", "add", task)
    project.tool("todo", "done", project.json("todo", "list")["todo"][0]["id"])
    project.tool("todo", "drop", "dropped")
    project.tool("todo", "edit", "wording", "New words")
    project.tool("question", "add", "Which port?")
    project.tool("question", "resolve", "port", "--answer", "8080")
    project.tool("decide", "Use MySQL", "--why", "habit")
    project.tool("decide", "Use SQLite", "--why", "one file", "--supersedes", "MySQL", "--yes")
    overview = project.json("resume")
    assert (project.tasks(), overview["questions"]) == (["New words"], [])
    assert [decision["what"] for decision in overview["decisions"]] == ["Use SQLite"]
    for text in ("Done one", "Dropped one", "Old wording", "Which port?", "8080", "Use MySQL — habit"):
        assert text in project.read("context/archive.md")
    project.tool("todo", "add", "Done one", "--first")
    assert (project.tasks(), project.codes()) == (["Done one", "New words"], ["uncommitted"])


@pytest.mark.parametrize(
    "verb",
    [
        ("goal", "Another"),
        ("revoke", "MySQL"),
        ("decide", "Use SQLite", "--why", "one file", "--supersedes", "MySQL"),
        ("file", "add", "README.md", "--role", "another role"),
    ],
)
def test_a_destructive_change_needs_a_yes(project, verb):
    project.tool("goal", "Ship")
    project.tool("decide", "Use MySQL", "--why", "habit")
    before = project.files()
    assert "--yes" in project.tool(*verb, code=1, stdin="y\n").stderr
    assert project.files() == before
    project.tool(*verb, "--yes")
    assert project.files() != before


def test_a_reference_must_match_one_item(project):
    project.tool("todo", "add", "Test login")
    project.tool("todo", "add", "Test logout")
    assert "matches 2 tasks" in project.tool("todo", "done", "Test", code=1).stderr
    assert "no task matches" in project.tool("todo", "done", "deploy", code=1).stderr
    assert len(project.tasks()) == 2


@pytest.mark.parametrize(
    "args", ["frobnicate", "todo", "todo add", "todo add a b", "decide x", "resume --loud", "init --lang fr"]
)
def test_wrong_usage_exits_2(project, args):
    done = project.tool(*args.split(), code=2)
    assert done.stdout == "" and "fix:" in done.stderr


@pytest.mark.parametrize("verb", [("repair",), ("pack",), ("lesson", "Slow start")])
@pytest.mark.parametrize("is_committed", [False, True])
def test_hand_edits_to_either_twin_are_taken_in(project, verb, is_committed):
    for task in ("Ticked", "Deleted there", "Deleted here", "Kept"):
        project.tool("todo", "add", task)
    if is_committed:
        project.tool("pack")
    project.edit("handoff.md", "- [ ] Ticked", "- [x] Ticked")
    project.edit("handoff.md", "- [ ] Deleted here\n", "* [ ] Typed here\n")
    project.edit("context/state.json", '"Deleted there"', '"Typed there"')
    project.write("context/open-questions.md", project.read("context/open-questions.md") + "- Which port?\n")
    assert "twins-disagree" in project.codes()
    assert "Typed here" in (shown := project.tool("resume").stdout) and "Typed there" in shown
    project.tool(*verb)
    assert project.tasks() == ["Typed there", "Typed here", "Kept"]
    assert json.loads(project.read("context/state.json"))["todo"] == project.tasks()
    assert "Which port?" in project.read("handoff.md")
    assert project.json("check")["ok"]
    assert all(
        text in project.read("context/archive.md") for text in ("Ticked", "Deleted here", "Deleted there")
    )


def test_pack_commits_memory_alone_and_only_when_it_changed(project):
    project.write("app.py", "print('staged')\n")
    project.git("add", "app.py")
    project.tool("save", "--note", "Stopped at the parser", "--chat", "opus", "--failed")
    log = json.loads(project.read("context/state.json"))["resume_log"]
    assert log[0].pop("at").endswith("Z")
    assert log == [{"v": 2, "chat": "opus", "ok": False, "note": "Stopped at the parser", "branch": "main"}]
    assert project.git("log", "-1", "--format=%s").stdout == "ctx: v2\n"
    head = project.head()
    project.tool("pack")
    assert (project.head(), project.status()) == (head, "M  app.py\n")


def test_autocommit(project):
    project.tool("config", "autocommit", "on")
    project.tool("todo", "add", "Ship")
    assert (project.status(), project.tool("config", "autocommit").stdout) == ("", "true\n")


def test_unknown_keys_sections_and_scratch_keys_survive(project):
    project.edit("context/state.json", '"goal"', '"theirs": {"a": [1]},\n  "goal"')
    project.write("handoff.md", project.read("handoff.md") + "\n# Ours\n  odd   spacing \n")
    project.write(".agnes/session-state.json", '{"other": 1}')
    project.tool("todo", "add", "Ship")
    project.tool("scratch", "note")
    assert '"theirs": {"a": [1]}' in project.read("context/state.json")
    assert project.read("handoff.md").endswith("\n# Ours\n  odd   spacing \n")
    assert json.loads(project.read(".agnes/session-state.json"))["other"] == 1


def test_a_newer_format_is_read_only(project):
    project.edit("context/state.json", '"format": 3', '"format": 4')
    before = project.files()
    for verb in ("todo add Ship", "remember Fact", "config lang ru", "pack"):
        assert "format" in project.tool(*verb.split(), code=1).stderr
    assert "Goal:" in project.tool("resume").stdout
    assert project.files() == before


@pytest.mark.parametrize("name", ["handoff.md", "context/state.json", "context/decisions-active.md"])
def test_a_deleted_hot_file_is_named_and_put_back(project, name):
    project.tool("todo", "add", "Ship")
    project.tool("decide", "Use SQLite", "--why", "one file")
    (project.path / name).unlink()
    said = project.tool("resume", code=1)
    assert said.stdout == "" and all(word in said.stderr for word in (name, "--from-history", "--reinit"))
    project.tool("todo", "add", "More", code=1)
    project.tool("repair")
    overview = project.json("resume")
    assert (project.tasks(), overview["decisions"][0]["why"], overview["health"]["ok"]) == (
        ["Ship"],
        "one file",
        True,
    )
