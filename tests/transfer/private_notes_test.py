"""Private notes: their copy, and where they go outside any project."""

import os

from tests.recall.asking import found


def test_a_copy_brings_them_back_whole_in_another_clone(pair, world):
    ours, theirs = pair
    ours.tool(
        "remember", "Морж 海象 walrus\n[a] | b", "--scope", "private", "--kind", "feeling", "--mood", "-1"
    )
    ours.tool("remember", "A shared walrus")
    copy = world.folder / "private.jsonl"
    assert "1 private note" in ours.tool("export", "private", "-o", str(copy)).stdout
    assert os.name == "nt" or copy.stat().st_mode & 0o777 == 0o600
    assert "--yes" in theirs.tool("export", "private", "-o", str(copy), code=1).stderr
    theirs.tool("import", "private", str(copy))
    assert theirs.status() == ""
    assert theirs.tool("export", "private").stdout == copy.read_text(encoding="utf-8")
    assert [hit["id"] for hit in found(theirs, "walrus")] == [hit["id"] for hit in found(ours, "Морж")]
    assert "Imported 0" in ours.tool("import", "private", str(copy)).stdout
    assert "move it out" in ours.tool("export", "private", "-o", "mine.jsonl").stderr
    ours.tool("export", "private", "-o", "handoff.md", "--yes", code=1)


def test_outside_a_project_the_global_memory_keeps_them_and_opens_the_chat(world):
    folder = world.plain()
    folder.tool("resume", "--opening", code=1)
    folder.tool("remember", "For the team", code=1)
    said = folder.tool("remember", "Помощник по дому", "--kind", "self", "--scope", "private").stdout
    assert said.startswith("global private note")
    assert folder.tool("resume", "--opening").stdout.startswith("Это Помощник по дому. Остановились: записей")
    folder.tool("pack", "--topic", "Отпуск", "--ask", "Билеты куплены?")
    assert folder.tool("resume", "--opening").stdout.endswith("Отпуск. Спросить: Билеты куплены?\n")
    folder.tool("resume", "--opening", "--scope", "group", code=1)
    folder.tool("pack", "--note", "Needs a project", "--topic", "Отпуск", code=1)
    copy = folder.tool("export", "private").stdout
    assert "memory had 2 already" in folder.tool("import", "private", "-", stdin=copy).stdout
    assert folder.files() == {}
