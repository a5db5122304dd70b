"""Claude Code's own memory folder."""

import json
import re

import pytest

from git_alltoone.importers.claude_memory import lessons_in, read_notes
from tests.recall.asking import found
from tests.world import TOKEN, Clone

FILES = {
    "MEMORY.md": "- [Role](user_role.md) — who asks\n\n## Build\n- The walrus image needs 8 GB\n\n"
    "## User preferences\n### Editor\n- Vim, with a walrus theme\n",
    "user_role.md": "---\ndescription: Background\nmetadata:\n  type: user\n---\nKeeps a walrus.\n",
    "db.md": "---\r\ndescription: No mocks\r\ntype: feedback\r\n---\r\nTest on a real database.\r\n\r\n"
    "**Why:** A mock hid a bad migration.\r\n**How to apply:** Use the db fixture.\r\n",
    "terse.md": "---\ntype: feedback\n---\nThe user wants no walrus jokes.\n**Why:** They distract.\n",
    "freeze.md": "---\ntype: project\nmodified: 2026-03-02T10:00:00Z\n---\nЗаморозка walrus до апреля\n",
}


def remember_as_claude(world, project, files):
    name = re.sub(r"[^A-Za-z0-9]", "-", str(project.path))
    for file, text in files.items():
        Clone(world, world.home).write(f".claude/projects/{name}/memory/{file}", text)


def test_what_is_about_the_user_is_private_and_feedback_is_a_lesson(world, project):
    remember_as_claude(world, project, FILES)
    project.git("worktree", "add", "../tree")
    tree = Clone(world, world.folder / "tree")
    assert (
        "Would import 6 notes, 3 of them private" in tree.tool("import", "claude-memory", "--dry-run").stdout
    )
    assert tree.status() == ""
    tree.tool("import", "claude-memory")
    hits = {hit["text"]: hit for hit in found(tree, "walrus", "--limit", "9")}
    assert {text: hit["scope"] for text, hit in hits.items()} == {
        "Build: The walrus image needs 8 GB": "work",
        "Заморозка walrus до апреля": "work",
        "Editor: Vim, with a walrus theme": "private",
        "Background\nKeeps a walrus.": "private",
        "The user wants no walrus jokes.\n**Why:** They distract.": "private",
    }
    assert hits["Заморозка walrus до апреля"]["date"] == "2026-03-02"
    assert re.search("real database.*bad migration.*db fixture", tree.tool("resume").stdout)
    assert "Imported 0" in tree.tool("import", "claude-memory").stdout


def test_a_missing_folder_or_a_secret_is_named_and_a_project_cannot_move_the_folder(world, project):
    project.write("elsewhere/a.md", "A walrus\n")
    moved = json.dumps({"autoMemoryDirectory": str(project.path / "elsewhere")})
    project.write(".claude/settings.json", moved)
    assert "found no memory" in project.tool("import", "claude-memory", code=1).stderr
    remember_as_claude(world, project, {"key.md": f"It is {TOKEN}\n"})
    assert "key.md: holds a secret" in project.tool("import", "claude-memory", code=1).stderr
    Clone(world, world.home).write(".claude/settings.json", moved)
    assert "Imported 1 note" in project.tool("import", "claude-memory").stdout


@pytest.mark.parametrize(
    ("type_", "text", "scope"),
    [
        ("feedback", "User prefers short answers", "private"),
        ("feedback", "Пользователь просит отвечать кратко", "private"),
        ("feedback", "用户希望回答简短", "private"),
        ("project", "The user is on leave in May", "private"),
        ("project", "Users log in by email", "work"),
        ("project", "用户表按月分区", "work"),
        ("reference", "Пользователи пишут в трекер", "work"),
    ],
)
def test_the_user_is_told_from_the_products_users(tmp_path, type_, text, scope):
    (tmp_path / "a.md").write_text(f"---\ntype: {type_}\n---\n{text}\n", encoding="utf-8")
    assert [note.scope for note in read_notes(str(tmp_path))] == [scope]


@pytest.mark.parametrize("body", ["Run\n```\nmake\n```", "Rule\nWhy: a\nWhy: b", "long " * 200])
def test_feedback_that_a_lesson_cannot_hold_stays_a_whole_note(tmp_path, body):
    (tmp_path / "a.md").write_text(f"---\ntype: feedback\n---\n{body}\n")
    (note,) = read_notes(str(tmp_path))
    assert (note.text, lessons_in(note)) == (body.strip(), [])
