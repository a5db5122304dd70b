"""Slips with an editor or with git lose nothing, revive nothing, and are told."""

import pytest

from tests.merge.operations_test import record


def decisions(clone):
    return [decision["what"] for decision in clone.json("resume")["decisions"]]


@pytest.mark.parametrize("name", ["handoff.md", "context/state.json"])
@pytest.mark.parametrize("is_committed", [True, False])
def test_an_old_copy_of_one_file_takes_nothing_newer_with_it(project, name, is_committed):
    project.tool("todo", "add", "Finished")
    if is_committed:
        project.tool("pack")
    old = project.read(name)
    record(project, ("todo", "done", "Finished"), ("todo", "add", "Newer"), ("decide", "D", "--why", "y"))
    project.write(
        name, old.replace("Finished", 'Finished", "Typed' if "json" in name else "Finished\n- [ ] Typed")
    )
    project.tool("pack", "--auto", code=1)
    project.tool("repair")
    assert decisions(project) == ["D"]
    is_in_doubt = not is_committed and name == "handoff.md"  # Nothing shows that the copy is an old one.
    assert sorted(project.tasks()) == ["Finished"] * is_in_doubt + ["Newer", "Typed"]
    assert ("closed-and-listed" in project.codes()) == is_in_doubt


def test_what_a_hand_edit_removed_is_named(project):
    record(project, ("todo", "add", "Ship"), ("decide", "Use SQLite", "--why", "one file"))
    project.edit("handoff.md", "- [ ] Ship\n", "")
    project.edit("handoff.md", "| Use SQLite | one file |\n", "")
    assert set(project.codes()) == {"twins-disagree", "uncommitted"}
    said = project.tool("pack").stderr
    assert '"Ship" was dropped' in said and 'one file" was revoked' in said


def test_a_removal_from_one_copy_that_was_committed_unchecked(project):
    record(project, ("todo", "add", "Removed"), ("todo", "add", "Kept"))
    project.edit("handoff.md", "- [ ] Removed\n", "")
    project.commit_all("Sneak", "--no-verify")
    project.tool("repair")
    assert project.tasks() == ["Kept"]


def test_putting_the_hot_files_back_keeps_a_task_that_had_moved_up(project):
    record(project, ("todo", "add", "Now"), ("todo", "add", "Waiting", "--later"))
    project.tool("todo", "done", "Now")
    project.git("checkout", "--", "handoff.md", "context/state.json")
    project.tool("todo", "add", "Next")
    assert "Waiting" in project.tasks()


def test_a_task_cut_by_hand_goes_from_the_backlog_too(project):
    record(project, ("todo", "add", "Twice"), ("todo", "add", "Other", "--later"))
    project.edit("context/backlog.md", "Other", "Twice")
    project.commit_all()
    project.edit("handoff.md", "- [ ] Twice\n", "")
    project.tool("pack")
    assert project.tasks() == []


def test_an_old_stash_reopens_nothing(project):
    project.tool("decide", "Use float", "--why", "simple")
    project.git("stash")
    project.git("stash", "apply")
    record(project, ("decide", "Use Decimal", "--why", "exact", "--supersedes", "float", "--yes"))
    project.git("stash", "pop")
    assert decisions(project) == ["Use Decimal"] and "closed-and-listed" not in project.codes()


@pytest.mark.parametrize("name", ["context/archive.md", "context/backlog.md", "context/conventions.md"])
def test_a_deleted_cold_file_is_never_started_afresh(project, name):
    record(project, ("todo", "add", "Ship"))
    before = project.files()
    (project.path / name).unlink()
    assert "missing-file" in project.codes()
    for verb in ("pack", "todo done Ship", "remember Tabs --kind convention"):
        assert name in project.tool(*verb.split(), code=1).stderr
    assert name in project.commit_all(code=1).stderr
    project.tool("repair", "--stage")
    assert (project.files(), project.codes()) == (before, [])


def test_a_sparse_checkout_loses_no_notes(project):
    record(project, ("remember", "The old note"))
    project.git("sparse-checkout", "set", "src")
    project.tool("remember", "The new note", code=1)
    project.tool("repair")
    project.tool("remember", "The new note")
    assert len(project.json("recall", "note", "--kind", "fact")["results"]) == 2


def test_memory_that_git_ignores_is_named(project):
    project.write(".git/info/exclude", "notes/\n")
    project.tool("remember", "A fact")
    said = project.tool("pack").stderr
    assert "git ignores context/notes/" in said and project.codes() == ["ignored"]
    project.run("sh", "-c", said.partition("fix: ")[2])
    project.tool("pack")
    assert project.codes() == []


def test_memory_below_the_top_of_a_repository_keeps_no_private_note_in_git(world):
    folder = world.plain("app/part")
    folder.tool("init")
    folder.tool("remember", "First", "--scope", "private")
    folder.git("init", "..")
    folder.git("add", "--force", ".")
    folder.tool("remember", "Second", "--scope", "private")
    folder.git("grep", "--untracked", "--no-exclude-standard", "Second", code=1)
    assert "Second" in folder.tool("recall", "Second").stdout


def test_a_note_with_no_room_in_the_state_is_still_the_last_session(project):
    project.tool("pack", "--note", "An earlier session")
    note = "Остановились на выгрузке, парсер падает на пустых строках. " * 15
    project.tool("pack", "--note", note)
    assert note.strip() not in project.read("context/state.json")
    assert project.json("resume")["last_session"] == note.strip()
    assert "Остановились" in project.tool("resume", "--opening").stdout
    head = project.git("rev-parse", "HEAD").stdout
    project.tool("pack", "--note", note)
    assert project.git("rev-parse", "HEAD").stdout == head and project.codes() == []


def test_after_a_merge_the_last_session_is_the_highest_version_or_both(project):
    project.git("switch", "--create", "topic")
    project.tool("pack", "--note", "Started")
    project.git("switch", "main")
    project.tool("pack", "--note", "Halfway")
    project.git("merge", "topic")
    assert sorted(project.json("resume")["last_session"].splitlines()) == ["Halfway", "Started"]
    project.git("reset", "--hard", "HEAD~")
    project.tool("pack", "--note", "Finished")
    project.git("merge", "topic")
    assert project.json("resume")["last_session"] == "Finished"


def test_a_pack_on_no_branch_says_so(project):
    project.git("switch", "--detach")
    assert "no branch" in project.tool("pack", "--note", "Here").stderr
