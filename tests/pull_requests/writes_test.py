"""Under the pull-requests workflow a write means what it means in a direct project, and only adds a file."""

import pytest

from tests.pull_requests.branches import branch, do, land, listed, shared, waiting
from tests.world import TOKEN

EVERY_KIND = (
    "goal 'Ship it' --yes",
    "todo add 'Buy shelves'",
    "todo add '# 买 <b>胶水</b>: потом'",
    "todo add Later --later",
    "todo add Urgent --first",
    "todo edit shelves 'Buy oak shelves'",
    "todo done Urgent",
    "todo add Urgent",
    "decide 'Use pine' --why 'it is cheap'",
    "decide 'Use oak — solid' --why 'it lasts' --supersedes pine --yes",
    "question add 'Which wall?'",
    "question add 'Which varnish?'",
    "question pause varnish",
    "question resolve wall --answer North",
    "question resolve 'Which wall?' --answer South",
    "file add app.py --role 'the entry'",
    "file add app.py --role 'the start' --yes",
    "file rm README.md",
    "lesson 'The drill slips' --cause glaze --fix tape --topic Tools",
    "remember 'Measure twice' --kind convention",
    "remember 'The shop closes at six'",
    "config stale_days 10",
    "config unpack_triggers 'onward, дальше'",
    "pack --note 'First stop'",
    "pack --note 'Second stop'",
)


def test_every_kind_of_write_gives_what_a_direct_project_has(world, team):
    direct, before = world.project("direct"), shared(team)
    do(direct, *EVERY_KIND)
    do(team, *EVERY_KIND)
    assert shared(team) == before and len(waiting(team)) == 2
    for _ in ("waiting", "gathered"):
        assert listed(team) == listed(direct)
        assert team.json("config") == direct.json("config") | {"workflow": "pull-requests"}
        for word in ("shop", "drill", "pine", "South", "twice"):
            found = [[hit["text"] for hit in side.json("recall", word)["results"]] for side in (team, direct)]
            assert found[0] == found[1] != []
        assert team.json("why", "oak")["decisions"][0]["recorded"]["subject"].startswith("ctx: ")
        team.tool("gather")
    assert waiting(team) == [] and team.status() == "" and team.json("resume")["version"] == 2


def test_gathering_nothing_does_nothing_and_a_dry_run_only_lists(team):
    head = team.head()
    assert team.json("gather")["changes"] == [] and team.head() == head
    do(team, "todo add One", "pack")
    files = team.files()
    assert [change["text"] for change in team.json("gather", "--dry-run")["changes"]] == ["One"]
    assert team.files() == files
    assert team.json("gather")["committed"] == "ctx: v2"


def test_a_write_that_changes_nothing_adds_nothing(team):
    do(team, "todo add One", "remember Fact", "pack")
    do(team, "todo add One", "remember Fact", "config stale_days 30", "pack")
    assert len(waiting(team)) == 1 and team.status() == ""


@pytest.mark.parametrize("undo", ["--soft", "--mixed"])
def test_a_file_that_was_ever_committed_never_grows(team, undo):
    do(team, "todo add One")
    [path] = waiting(team)
    text = team.read(path)
    team.commit_all()
    team.git("reset", "--quiet", undo, "HEAD^")
    do(team, "todo add Two")
    assert team.read(path) == text and team.tasks() == ["One", "Two"]


def test_a_note_is_forgotten_wherever_it_is(team):
    do(team, "remember 'Old fact'", "gather", "remember 'Waiting fact'", "pack", "remember 'Fresh fact'")
    do(team, "forget Fresh --yes")
    assert team.status() == ""
    do(team, "forget Old --yes", "forget Waiting --yes")
    assert team.json("recall", "fact")["results"] == []
    team.tool("gather")
    assert not any(b" fact" in data for data in shared(team).values())


def test_a_private_note_stays_out_of_the_change_files(team):
    do(team, "remember 'My own' --scope private")
    assert team.status() == "" and team.json("recall", "own")["results"]


def test_an_import_is_one_change_file(team):
    team.write(
        "old.md",
        "# TODO\n\n- [ ] Paint\n- [x] Sand\n\n# Decisions\n\n- Oak — lasts\n\n# Notes\n\nThe wall is damp.\n",
    )
    before = shared(team)
    team.tool("import", "handoff", "old.md")
    team.tool("import", "handoff", "old.md")
    assert shared(team) == before and len(waiting(team)) == 1
    assert team.tasks() == ["Paint"] and team.json("recall", "damp")["results"]


def test_optimize_follows_a_rename_with_a_change(team):
    team.git("mv", "README.md", "ABOUT.md")
    team.commit_all()
    before = shared(team)
    team.tool("optimize")
    assert shared(team) == before and team.status() == ""
    assert [file["path"] for file in team.json("resume")["files"]] == ["ABOUT.md"]


def test_the_readmes_own_example_can_be_typed_by_hand(team):
    example = team.read("context/changes/README.md").split("```")[1].removeprefix("text")
    team.write("context/changes/7-by-hand.txt", "\ufeff" + example.replace("\n", " \r\n"))
    assert team.codes().count("unmatched-change") == 5
    earlier = ["task added: measure the  wall", "task added: Paint the door", "task added: Fix the lamp"]
    earlier += ["decision added: Use pine — it is cheap", "question added: Which wall?"]
    team.write("context/changes/6-earlier.txt", "\n".join(earlier))
    shown = listed(team)
    assert shown["codes"] == ["goal-disputed", "key-file-missing"]
    assert [task["text"] for task in shown["todo"]][1:] == ["Fix the hall lamp", "Buy shelves"]
    assert shown["lessons"][0]["fix"] == "Tape the spot first"
    assert shown["last_session"] == "Stopped at the second shelf"
    team.tool("gather")
    assert listed(team) == shown


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("5-words.txt", "task added: Fine\nWe should buy shelves\n"),
        ("no-number.txt", "task added: Fine\n"),
        ("5-wrong.md", "task added: Fine\n"),
        ("5-empty.txt", ""),
        ("5-utf16.txt", "task added: Fine\n".encode("utf-16")),
        ("5-out.txt", "note added: Fine\n  - Place: ../../outside.md\n"),
        ("5-local.txt", 'setting changed: db = "/tmp/x"\n'),
        ("5-long.txt", "task added: " + "x" * 50_000),
    ],
    ids=lambda value: value if value[-3:] in ("txt", ".md") else "",
)
def test_a_malformed_change_is_named_skipped_and_kept(team, name, content):
    path = f"context/changes/{name}"
    team.write(path, content)
    do(team, "todo add Sound")
    team.commit_all()
    assert path in team.tool("resume").stdout and team.tasks() == ["Sound"]
    assert path in team.tool("gather").stderr and team.codes() == ["bad-change"]
    assert (team.path / path).exists() and team.status() == ""


@pytest.mark.parametrize("line", [f"task added: Use {TOKEN}", "note added: [private] My own"])
def test_what_must_be_in_no_commit_is_blocked_and_never_shown_or_gathered(team, line):
    team.write("context/changes/5-leak.txt", line + "\n")
    assert "5-leak.txt" in team.commit_all(code=1).stderr
    team.tool("pack", code=1)
    team.git("commit", "--quiet", "--no-verify", "--message", "Leak")
    team.tool("check", "--range", "HEAD^..HEAD", code=1)
    do(team, "todo add Sound", "gather")
    assert team.tasks() == ["Sound"] and waiting(team) == ["context/changes/5-leak.txt"]
    assert TOKEN not in team.tool("resume").output + team.tool("log").output


def test_log_and_diff_show_each_change_once(team):
    branch(team, "work", "todo add One", "todo edit One Two")
    land(team, "work")
    do(team, "gather", "todo done Two")
    told = [
        (c["did"], c["text"]) for version in team.json("log")["versions"][:-1] for c in version["changes"]
    ]
    assert sorted(told) == [("added", "One"), ("added", "Two"), ("reworded", "One")]
    assert [(c["did"], c["text"]) for c in team.json("diff")["changes"]] == [("done", "Two")]


def test_switching_there_and_back_keeps_everything(project):
    do(project, "todo add Before", "config workflow pull-requests", "pack")
    assert project.status() == ""
    assert "context/changes/" in project.read("AGENTS.md")
    branch(project, "open", "todo add 'Still open'")
    do(project, "todo add During", "config workflow direct", "pack")
    assert project.status() == ""
    assert "context/changes/" not in project.read("AGENTS.md") and "During" in project.read("handoff.md")
    land(project, "open")
    assert project.tasks() == ["Before", "During", "Still open"]
    do(project, "todo add After", "pack")
    assert project.tasks() == ["Before", "During", "Still open", "After"]
    assert waiting(project) == [] and project.codes() == []


def test_a_folder_of_the_projects_own_is_left_alone(project):
    project.write("context/changes/12.feature.txt", "task added: Not ours\n")
    do(project, "todo add Ours", "pack")
    assert project.tasks() == ["Ours"] and project.codes() == []
    assert project.status() == "?? context/changes/\n"
    assert "own files" in project.tool("config", "workflow", "pull-requests", code=1).stderr


def test_a_purge_takes_the_changes_too(team):
    do(team, "todo add One", "gather", "todo add Two", "uninstall --purge --yes")
    assert sorted(team.files()) == ["README.md", "app.py"] and team.status() == ""


def test_a_fresh_start_ends_the_waiting_items_and_keeps_the_lessons(team):
    do(team, "todo add One", "lesson Slips", "pack", "repair --reinit --yes", "todo add Two")
    assert team.tasks() == ["Two"] and "Slips" in team.read("context/lessons.md")
