"""A file that is emptied or cut short is named, refused and restored, like one that is deleted."""

import shutil

import pytest

from tests.world import Clone, World

ARCHIVE, CONVENTIONS, STATE = "context/archive.md", "context/conventions.md", "context/state.json"
FILES = (
    ARCHIVE, CONVENTIONS, STATE, "context/backlog.md", "context/lessons.md", "handoff.md",
    "context/decisions-active.md", "context/open-questions.md", "context/records.txt",
)  # fmt: skip


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    project = World(tmp_path_factory.mktemp("full")).project()
    project.tool("config", "limits.decisions_bytes", "260")
    for n in range(3):
        for m in range(3):
            project.tool("decide", f"Decision {n}{m}", "--why", "it is simpler that way")
        project.tool("todo", "add", f"Task {n}")
        project.tool("todo", "add", f"Later {n}", "--later")
        project.tool("question", "add", f"Question {n}?")
        project.tool("lesson", f"Pitfall {n}", "--fix", "step around")
        project.tool("remember", f"Rule {n}", "--kind", "convention")
        project.tool("remember", f"Fact {n}")
    project.tool("pack")
    return project.path


@pytest.fixture
def full(world, template):
    return Clone(world, shutil.copytree(template, world.folder / "full"))


def listed(project):
    overview = project.json("resume")
    return {key: overview[key] for key in ("todo", "decisions", "questions", "lessons", "conventions")}


def cut_in_a_line(text):
    return text[: len(text) * 2 // 3].rstrip()[:-2]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("harm", [lambda _: "", cut_in_a_line], ids=["emptied", "cut"])
def test_damage_is_named_refused_and_mended_with_what_was_not_committed(full, name, harm):
    full.tool("todo", "add", "Not committed")
    full.tool("decide", "Nor this", "--why", "it is new")
    before = listed(full)
    full.write(name, harm(full.read(name)))
    assert name in full.tool("check", code=1).output
    assert name in full.tool("todo", "done", "Task 0", code=1).stderr
    assert name in full.commit_all(code=1).output
    full.tool("repair")
    assert listed(full) == before


def test_a_month_of_notes_is_watched_too(full):
    [month] = (name for name in full.files() if name.startswith("context/notes/"))
    before = full.read(month)
    full.write(month, "")
    for args in (("check",), ("pack",), ("remember", "More")):
        assert month in full.tool(*args, code=1).output
    full.tool("repair")
    assert full.read(month) == before


def test_what_was_typed_into_an_emptied_file_stays(full):
    full.write(CONVENTIONS, "- Typed since\n")
    full.tool("pack", code=1)
    full.tool("repair")
    assert sorted(listed(full)["conventions"]) == ["Rule 0", "Rule 1", "Rule 2", "Typed since"]


def test_an_archive_that_lost_its_last_entry_is_cut_short(full):
    full.write(ARCHIVE, full.read(ARCHIVE).rstrip().rpartition("\n")[0] + "\n")
    assert "missing-file" in full.codes()


def test_edits_and_git_s_own_moves_are_no_damage(full):
    full.write(CONVENTIONS, full.read(CONVENTIONS).rstrip().rpartition("\n")[0] + "\n")
    for n in range(2):
        full.tool("forget", f"Pitfall {n}", "--yes")
    for n in range(3):
        full.tool("todo", "done", f"Later {n}")
    full.git("stash")
    assert full.codes() == []
    full.git("stash", "pop")
    full.commit_all()
    full.git("checkout", "HEAD~1", "--", "context", "handoff.md")
    assert "missing-file" not in full.codes()


def test_a_folder_without_git_is_watched_too(world):
    folder = world.plain()
    folder.tool("init")
    folder.tool("remember", "> 80% coverage", "--kind", "convention")
    folder.write(CONVENTIONS, "")
    assert "missing-file" in folder.codes()
    folder.tool("repair")
    assert folder.json("resume")["conventions"] == ["> 80% coverage"]
