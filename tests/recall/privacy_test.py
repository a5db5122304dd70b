"""Each way in which a private note could reach git, or a reader who may not see it."""

import pytest

from git_alltoone.model.notes import Note
from git_alltoone.project.finding import find_project
from git_alltoone.recall.notes import add_to_log
from tests.recall.asking import MONTH, TODAY, found, global_memory, texts, write_jsonl
from tests.world import TOKEN

WORD = "diagnosis"  # In every private note here, and in no other.


def add_private_notes(project):
    project.tool("remember", f"cache zephyr {WORD}", "--scope", "private", "--mood", "-2")
    project.tool("remember", f"I have a {WORD}", "--scope", "private", "--kind", "self")
    project.tool("remember", f"cache {WORD} rule", "--scope", "private", "--kind", "convention", "--global")
    project.tool("pack", "--topic", WORD, "--ask", f"{WORD}?", "--mood", "-2", "--scope", "private")
    write_jsonl(project, {"text": f"zephyr {WORD}", "Scope": "PRIVATE", "thread": "chat", "ref": WORD})
    project.tool("promote", f"cache zephyr {WORD}")
    add_to_log(find_project(str(project.path)), [Note(f"said: cache {WORD}", thread="chat")])


def everything_in_git(clone):
    clone.git("add", "--all", "--force")
    return clone.git("log", "--all", "--patch").stdout + clone.git("diff", "--cached").stdout


def test_private_notes_change_nothing_that_a_group_reader_sees(project):
    views = [
        ("recall", "cache", "--json"),  # With the neighbours.
        ("recall", "cache", "--hops", "1", "--json"),
        ("recall", WORD, "--json"),
        ("recall", "diagnosys cache"),
        ("story", "--json"),
        ("stats", "--json"),
        ("resume", "--opening"),
        ("resume",),
        ("resume", "--json"),
    ]

    def seen():
        return [project.tool(*view, "--scope", "group").stdout for view in views]

    project.tool("remember", "tea at five", "--global")
    write_jsonl(project, *({"text": text, "thread": "chat"} for text in ("cache zephyr", "zephyr reboots")))
    project.tool("pack", "--topic", "Billing")
    before = [[hit["id"] for hit in found(project, "cache", "--hops", "1", "--scope", "group")], *seen()[2:]]
    add_private_notes(project)
    assert sum(WORD in text for text in texts(project, WORD)) == 6
    assert WORD in project.tool("resume", "--opening").stdout
    after = seen()
    assert WORD not in "".join(after)
    hits = [hit["id"] for hit in found(project, "cache", "--hops", "1", "--scope", "group")]
    assert [hits, *after[2:]] == before


def test_a_work_reader_sees_no_group_note(project):
    project.tool("remember", "walrus for all")
    project.tool("remember", "walrus for the team", "--scope", "group", "--kind", "convention")
    assert len(texts(project, "walrus", "--scope", "group")) == 2
    for view in (("recall", "walrus", "--json"), ("story",), ("resume",)):
        assert "team" not in project.tool(*view, "--scope", "work").stdout


def test_private_notes_are_in_no_commit_of_either_repository(world, project):
    add_private_notes(project)
    assert texts(project, WORD)
    project.tool("remember", "tea", "--global")
    project.tool("pack")
    assert WORD not in everything_in_git(project) + everything_in_git(global_memory(world))
    assert WORD not in project.tool("export").stdout


def test_a_note_labelled_private_by_hand_is_not_committed_or_shown_to_a_group(project):
    project.write(MONTH, f"- [{TODAY}\u00a0private] {WORD}\n")
    project.write("context/conventions.md", f"- [Private] {WORD} rule\n")
    assert project.codes().count("private-note") == 2
    for done in (project.tool("pack", code=1), project.commit_all(code=1)):
        assert "is a private note" in done.output and WORD not in done.output
    assert texts(project, WORD, "--scope", "group") == []
    assert WORD not in project.tool("resume", "--scope", "group").stdout


def test_a_line_typed_into_a_private_file_is_private_without_a_label(project):
    project.write(f".git/alltoone/private/{TODAY[:7]}.md", f"- {WORD}\n")
    assert found(project, WORD)[0]["scope"] == "private"
    project.tool("promote", WORD)
    assert texts(project, WORD, "--scope", "group") == []


def test_a_private_pack_refuses_the_note_that_would_be_committed(project):
    project.tool("pack", "--note", WORD, "--scope", "private", code=2)
    assert WORD not in everything_in_git(project)


def test_a_forgotten_private_note_leaves_no_trace(world, project):
    project.tool("remember", f"my {WORD}", "--scope", "private")
    project.tool("promote", WORD)
    project.tool("forget", WORD, "--yes")
    files = [path for path in world.folder.rglob("*") if path.is_file()]
    assert [path for path in files if WORD[:-1].encode() in path.read_bytes()] == []


def test_private_notes_of_a_plain_folder_outlive_git_init(world):
    folder = world.plain()
    folder.tool("init")
    folder.tool("remember", f"old {WORD}", "--scope", "private")
    assert texts(folder, WORD) == [f"old {WORD}"]
    folder.git("init")
    folder.commit_all()
    assert WORD not in folder.git("log", "--patch").stdout
    folder.tool("remember", f"new {WORD}", "--scope", "private")
    folder.git("clean", "-xfd")
    assert sorted(texts(folder, WORD)) == [f"new {WORD}", f"old {WORD}"]


def test_a_linked_work_tree_shares_the_private_notes(world, project):
    project.git("worktree", "add", "../side")
    project.tool("remember", WORD, "--scope", "private", cwd="../side")
    project.git("worktree", "remove", "../side")
    assert texts(project, WORD) == [WORD]


@pytest.mark.parametrize("message", [f"use {TOKEN} for the walrus", "walrus " * 9000])
def test_the_log_takes_any_message_once_and_keeps_no_secret(project, message):
    opened = find_project(str(project.path))
    assert [len(add_to_log(opened, [Note(message, at=TODAY)])) for _ in range(2)] == [1, 0]
    (hit,) = found(project, "walrus")
    assert hit["scope"] == "private"
    assert TOKEN not in project.read(f".git/alltoone/{hit['source']}")
