"""Notes from JSON lines, DSH folders and the neuron plugin."""

import sqlite3
from contextlib import closing

import pytest

from tests.recall.asking import found, texts, write_jsonl
from tests.world import TOKEN


def make_neuron(path, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE TABLE nodes (id, kind, text, ts, scope)")
        db.executemany("INSERT INTO nodes VALUES (?, ?, ?, ?, ?)", rows)


def test_jsonl_keeps_its_fields_and_a_second_run_adds_nothing(project):
    notes = [
        {"text": "walrus a", "kind": "event", "scope": "group", "at": "2025-03-01T10:00Z", "ref": "m 1]"},
        {"text": "walrus b"},
    ]
    assert "Would import 2" in write_jsonl(project, *notes, options=["--dry-run"]).stdout
    assert project.status() == ""
    write_jsonl(project, *notes)
    before = project.files()
    assert "Imported 0" in write_jsonl(project, *notes).stdout
    assert project.files() == before
    (hit,) = found(project, "walrus", "--kind", "event")
    assert (hit["ref"], hit["scope"], hit["date"]) == ("m 1]", "group", "2025-03-01")


@pytest.mark.parametrize(
    "bad", [{"text": TOKEN}, {"text": "x", "ref": TOKEN}, {"text": "x", "scope": "secret"}, {"at": "x"}, []]
)
def test_one_bad_line_is_named_and_nothing_is_imported(project, bad):
    said = write_jsonl(project, {"text": "good"}, bad, code=1).stderr
    assert "notes.jsonl, line 2" in said and TOKEN not in said
    assert project.status() == ""


def test_importing_into_a_new_folder_starts_its_memory(world):
    folder = world.plain()
    write_jsonl(folder, {"text": "walrus"}, options=["--dry-run"])
    assert folder.files() == {}
    write_jsonl(folder, {"text": "walrus"})
    assert texts(folder, "walrus") == ["walrus"]


def test_dsh_of_the_project_and_of_the_user(world, project):
    project.write(".dsh/memory/lessons/db.md", "# DB\n\n## [+]\u00a0Walrus locks\n\nCause: long writes.\n")
    (world.home / ".dsh/memory").mkdir(parents=True)
    (world.home / ".dsh/memory/conventions.md").write_text("- Name every walrus\n")
    project.tool("import", "dsh")
    project.tool("import", "dsh", world.home / ".dsh/memory")
    assert "had 1 already" in project.tool("import", "dsh", "--global").stdout
    assert {(hit["level"], hit["kind"], hit["text"]) for hit in found(project, "walrus")} == {
        ("project", "lesson", "Walrus locks — long writes."),
        ("global", "convention", "Name every walrus"),
    }
    project.write(".dsh/memory/keys.md", f"- {TOKEN}\n")
    assert "keys.md: holds a secret" in project.tool("import", "dsh", code=1).stderr


def test_neuron_is_only_read_and_its_private_notes_stay_private(world, project):
    make_neuron(
        file := world.home / ".dsh/neuron-memory/neuron.db",
        (1, "fact", "walrus at work", "2025-03-01T10:00:00.000Z", "work"),
        (2, "feeling", "walrus diagnosis", 1740823200000, "private"),
        (3, "odd", "walrus unlabelled", None, None),
    )
    before = file.read_bytes()
    assert "2 of them private" in project.tool("import", "neuron").stdout
    assert texts(project, "walrus", "--scope", "group") == ["walrus at work"]
    assert found(project, "diagnosis")[0]["date"] == "2025-03-01"
    assert not any(b"diagnosis" in data for data in project.files().values())
    assert (file.read_bytes(), list(file.parent.iterdir())) == (before, [file])
    assert "not a neuron database" in project.tool("import", "neuron", "README.md", code=1).stderr
    make_neuron(leaky := world.folder / "leaky.db", (1, "fact", TOKEN, None, "private"))
    assert "holds a secret" in project.tool("import", "neuron", leaky, code=1).stderr
