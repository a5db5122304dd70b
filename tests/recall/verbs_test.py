"""Writing notes and finding them again, through the command line."""

import json
import os
import subprocess
import sys
from datetime import date

import pytest

from tests.recall.asking import MONTH, TODAY, found, texts, write_jsonl
from tests.world import BIN, TOKEN


def test_a_note_comes_back_whole_with_the_reasons_for_its_place(project):
    text = "Deploys | `stop` <!-- on Fridays -->\nвсегда 🙂"
    project.tool("remember", text, "--kind", "preference", "--mood", "-2")
    assert "unchanged" in project.tool("remember", text, "--kind", "preference", "--mood", "-2").stdout
    (hit,) = found(project, "deploying")
    assert {"id", "ref", "text", "kind", "scope", "date", "score", "source", "context"} <= hit.keys()
    assert (hit["text"], hit["kind"], hit["date"], hit["source"]) == (text, "preference", TODAY, MONTH)
    assert hit["why"] == {"match": 1, "kind": 1.15, "mood": 1.04}
    assert "kind 1.15" in project.tool("recall", "deploying", "--why").stdout
    assert texts(project, "deploying", "--mood", "1") == texts(project, "deploying", "--kind", "fact") == []
    assert project.tool("recall", "zebra").stdout == ""


def test_recall_searches_every_kind_of_item_and_changes_no_file(project):
    project.tool("decide", "Use Postgres", "--why", "walrus joins")
    project.tool("todo", "add", "Wash the walrus")
    project.tool("todo", "done", "Wash")
    project.tool("question", "add", "Which zoo?")
    project.tool("question", "resolve", "zoo", "--answer", "the walrus one")
    project.tool("lesson", "Build hangs", "--fix", "drop the walrus operator")
    project.tool("remember", "Name every walrus", "--kind", "convention")
    project.tool("todo", "add", "Feed the walrus", "--later")
    before = project.files()
    assert {(hit["kind"], hit["status"], hit["source"]) for hit in found(project, "walrus")} == {
        ("decision", "", "context/decisions-active.md"),
        ("task", "", "context/backlog.md"),
        ("task", "done", "context/archive.md"),
        ("question", "resolved", "context/archive.md"),
        ("lesson", "", "context/lessons.md"),
        ("convention", "", "context/conventions.md"),
    }
    assert project.files() == before
    assert project.json("stats")["kinds"]["task"] == 2
    assert project.json("resume")["conventions"] == ["Name every walrus"]


def test_a_superseded_decision_ranks_below_its_successor_and_is_marked(project):
    project.tool("decide", "Keep sessions in Redis", "--why", "it is quick")
    project.tool("decide", "Use signed cookies", "--why", "no server", "--supersedes", "Redis", "--yes")
    new, old = found(project, "redis sessions")
    assert (new["text"], new["status"]) == ("Use signed cookies — no server", "")
    assert (old["status"], old["successor"]) == ("superseded", new["id"])
    assert f"superseded by {new['id']}" in project.tool("recall", "redis").stdout


def test_stdin_gives_one_line_for_each_query(project):
    project.tool("remember", "缓存放在内存里")
    queries = '\ufeff缓存\r\n\r\n"NEAR(\n'.encode() + b"\xff\n" + "内存".encode()
    lines = project.tool("recall", "--stdin", "--json", stdin=queries).stdout.splitlines()
    assert [len(json.loads(line)["results"]) for line in lines] == [1, 0, 0, 0, 1]


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_notes_of_two_clones_merge_and_are_found_right_after_the_pull(pair, how):
    """Scenario 16. The first round makes the month's file on both sides, and the second adds to it."""
    one, other = pair
    assert texts(other, "walrus") == []
    for turn in (1, 2):
        for clone in pair:
            clone.tool("remember", f"walrus {turn} of {clone.path.name}")
            clone.tool("remember", f"walrus rule {turn} of {clone.path.name}", "--kind", "convention")
            clone.tool("pack")
        one.git("push")
        other.git("pull", how)
        assert len(texts(other, "walrus")) == 4 * turn
        other.git("push")
        one.git("pull", how)
    assert one.read(MONTH).count("# ") == 1
    one.tool("forget", "walrus 2 of app", "--yes")
    other.tool("remember", "narwhal")
    for clone in pair:
        clone.tool("sync")
    assert len(texts(other, "walrus narwhal")) == 8
    assert "walrus 2 of app" not in other.read(MONTH)


def test_story_gives_one_day_in_order(project):
    times = {"tea": "2026-03-01T17:00", "outage": "2026-03-01T09:30", "fix": "2026-03-02T08:00"}
    write_jsonl(project, *({"text": text, "at": at} for text, at in times.items()))
    for day in ("2026-03-01", "1 March 2026", "01.03.2026", "2026年3月1日"):
        assert [note["text"] for note in project.json("story", day)["results"]] == ["outage", "tea"]
    assert "is not one day" in project.tool("story", "2026-03", code=1).stderr


def test_tidy_sinks_by_the_half_life_and_changes_no_file(project):
    old = date.fromordinal(date.today().toordinal() - 60).isoformat()
    write_jsonl(project, {"text": "staging certificate expired", "at": old})
    assert project.json("tidy")["sunk"] == []
    project.tool("config", "half_life_days", "10")
    before = project.files()
    assert len(project.json("tidy", "--dry-run")["sunk"]) == 1
    assert project.json("stats")["sunk"] == 0
    project.tool("tidy")
    assert (project.json("stats")["sunk"], project.files()) == (1, before)
    assert texts(project, "staging database") == []
    assert found(project, "staging certificate")[0]["sunk"]


def test_forget_needs_a_yes_and_one_match(project):
    project.tool("remember", "walrus one")
    project.tool("remember", "walrus two")
    project.tool("lesson", "narwhal bites")
    assert "matches several" in project.tool("forget", "walrus", "--yes", code=1).stderr
    assert "--yes" in project.tool("forget", "walrus one", code=1).stderr
    project.tool("forget", found(project, "one")[0]["id"], "--yes")
    project.tool("forget", "narwhal", "--yes")
    assert texts(project, "walrus narwhal") == ["walrus two"]
    assert project.json("resume")["lessons"] == []


@pytest.mark.parametrize(
    "command",
    [
        ("remember", TOKEN),
        ("remember", TOKEN, "--scope", "private"),
        ("remember", TOKEN, "--global"),
        ("lesson", "x", "--fix", TOKEN, "--global"),
        ("pack", "--topic", "x", "--ask", TOKEN),
        ("pack", "--topic", "x", "--note", TOKEN),
    ],
)
def test_a_secret_is_refused_and_not_echoed(project, command):
    assert TOKEN not in project.tool(*command, code=1).output
    assert project.json("stats")["notes"] == 0


def test_a_broken_file_is_named_and_the_rest_is_searched(project, tmp_path):
    project.tool("remember", "walrus")
    project.write("context/state.json", "{")
    (tmp_path / "outside.md").write_text("- walrus outside\n")
    os.symlink(tmp_path / "outside.md", project.path / "context/notes/2020-01.md")
    done = project.tool("recall", "walrus")
    assert "walrus" in done.stdout and "outside" not in done.stdout
    assert "state.json" in done.stderr and "2020-01.md" in done.stderr


def test_db_moves_the_index_which_is_rebuilt_there_when_corrupt(project, tmp_path):
    project.tool("remember", "walrus")
    project.tool("config", "db", str(chosen := tmp_path / "mine.db"))
    for _ in range(2):
        assert texts(project, "walrus") == ["walrus"]
        assert chosen.read_bytes().startswith(b"SQLite")
        chosen.write_bytes(b"damage" * 99)
    assert not (project.path / "context/config.json").exists()


def test_db_never_overwrites_a_file_or_comes_from_a_clone(project, tmp_path):
    project.tool("remember", "walrus")
    project.write("context/config.json", json.dumps({"db": str(tmp_path / "theirs.db")}))
    assert texts(project, "walrus") == ["walrus"]
    (precious := tmp_path / "thesis.txt").write_text("years of work")
    for path in (precious, project.path / "index.db"):
        project.tool("config", "db", str(path))
        done = project.tool("recall", "walrus")
        assert "walrus" in done.stdout and "db is ignored" in done.stderr
    assert precious.read_text() == "years of work"
    assert not [*tmp_path.glob("theirs*"), *project.path.glob("index*")]


def test_the_opening_keeps_all_three_parts_in_250_characters(project):
    project.tool("todo", "add", "Add retries")
    assert "Add retries" in project.tool("resume", "--opening").stdout
    project.tool("remember", "Reviewer " * 90, "--kind", "self")
    parts = ("--topic", "Billing | " * 90, "--progress", "Половина " * 90, "--ask", "继续吗" * 90)
    project.tool("pack", *parts, "--mood", "1")
    said = project.tool("resume", "--opening").stdout
    assert len(said) <= 250
    assert all(
        part in said for part in ("app", "Reviewer", "Billing | B", "Половина", "继续吗", "mood: good")
    )
    assert project.status() == ""
    assert "Nothing has changed" in project.tool("pack", *parts, "--mood", "1").stdout
    project.tool("pack", "--topic", "Refunds")
    assert "Refunds. Ask: Shall we go on with “Add retries”?" in project.tool("resume", "--opening").stdout


@pytest.mark.parametrize(
    "command", [("resume",), ("resume", "--opening"), ("remember", "y"), ("lesson", "y")]
)
def test_the_quick_verbs_load_no_database_or_stemmer(project, command):
    project.tool("lesson", "retry storms", "--global")
    project.tool("todo", "add", "Add retries")
    imports = project.tool(*command, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "git_alltoone" in imports
    assert not [name for name in ("sqlite3", "Stemmer", "dataclasses") if name in imports]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_full_build_shows_progress_on_a_terminal_only(project):
    project.write(MONTH, "".join(f"- note {n}\n" for n in range(2500)))
    screen, terminal = os.openpty()
    command = [BIN / "git-alltoone", "recall", "7"]
    subprocess.run(command, cwd=project.path, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    os.close(terminal)
    assert b"indexing" in os.read(screen, 4096)
    os.close(screen)
    (project.path / ".git/alltoone/index.db").unlink()
    assert project.tool("recall", "7").stderr == ""


def test_a_pin_does_not_bring_a_forgotten_note_back(either):
    either.tool("remember", "The door code is 4711")
    either.tool("pack")
    either.git("switch", "--quiet", "--create", "side")
    either.tool("pin", "door code")
    either.tool("pack")
    assert "4711 [pinned]" in either.tool("resume").stdout
    either.git("switch", "--quiet", "main")
    either.tool("forget", "door code", "--yes")
    either.tool("pack")
    either.git("merge", "--no-edit", "side")
    assert "4711" not in either.tool("resume").stdout
