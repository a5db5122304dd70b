"""Long-term memory where two levels, two clones or a person's typing meet."""

import pytest

from tests.recall import asking


def found(project, *query):
    return [hit["text"] for hit in asking.found(project, *query) if hit["kind"] != "guide"]


def test_one_symptom_with_another_fix_at_each_level_gives_both(project):
    project.tool("lesson", "Tests hang", "--fix", "close the cursor", "--global")
    project.tool("lesson", "Tests hang", "--fix", "stop postgres")
    assert sorted(found(project, "hang")) == ["Tests hang → close the cursor", "Tests hang → stop postgres"]


@pytest.mark.parametrize(
    "line",
    [
        "- [2026-03-01] [private] salary",
        "- [01.03.2026 private] salary",
        "* [Private 2026-03-01] salary",
        "- [2026-03-01 14:05+0300 note, private] salary",
        "- [scope: private]: salary",
        "- About Friday\n  - [private] salary",
    ],
)
def test_a_loosely_typed_private_label_is_private(project, line):
    project.write("context/notes/2026-03.md", f"# 2026-03\n\n{line}\n")
    assert "private note" in project.tool("pack", code=1).stderr
    assert len(found(project, "salary")) == 1 and found(project, "salary", "--scope", "group") == []


def test_the_word_private_in_a_text_is_no_label(project):
    project.write("context/notes/2026-03.md", "- [private API] moved\n- [private](docs/private.md) moved\n")
    project.tool("remember", "[private] members moved")
    project.tool("lesson", "[private] fields moved")
    project.tool("pack")
    assert len(found(project, "moved", "--scope", "work")) == 4


def test_a_private_convention_is_not_exported(project):
    project.append("context/conventions.md", "\n- [private] Avoid the boss\n- Use tabs\n")
    exported = project.tool("export").stdout
    assert "Use tabs" in exported and "boss" not in exported


def test_the_opening_follows_whichever_note_came_last(project):
    handover = ("--topic", "Refunds", "--note", "Schema done")
    project.tool("pack", *handover)
    assert "Nothing has changed" in project.tool("pack", *handover).stdout
    project.tool("todo", "add", "Deploy")
    project.tool("pack")
    assert "Refunds" in project.tool("resume", "--opening").stdout
    project.tool("pack", "--note", "API merged")
    opening = project.tool("resume", "--opening").stdout
    assert "API merged" in opening and "Refunds" not in opening
    project.tool("pack", "--topic", "Payouts")
    assert "Payouts" in project.tool("resume", "--opening").stdout


SPELT = [
    "## Docker\n- **Symptom**: Build exits 137\n- **Cause**: no memory\n- **Fix**: raise the limit\n",
    "### Build exits 137\n**Cause:** no\nmemory\n\n**Fix:** raise the limit\n",
    "## Docker\n现象：Build exits 137\n原因：no memory\n解决：raise the limit\n",
    "## Docker\n* Симптом: Build exits 137\n  * Причина: no memory\n  * Решение: raise the limit\n",
]


@pytest.mark.parametrize("section", SPELT)
@pytest.mark.parametrize("is_imported", [False, True])
def test_a_lesson_spelt_out_under_a_heading_is_one_lesson(project, section, is_imported):
    if is_imported:
        project.write(".dsh/memory/lessons/env.md", section)
        assert "Imported 1 " in project.tool("import", "dsh").stdout
        assert "Imported 0 " in project.tool("import", "dsh").stdout
    else:
        project.append("context/lessons.md", f"\n{section}")
    project.tool("lesson", "Build exits 137", "--fix", "prune")
    lessons = [(one["text"], one["cause"], one["fix"]) for one in project.json("resume")["lessons"]]
    assert lessons == [("Build exits 137", "no memory", "raise the limit; prune")]
    assert len(found(project, "137")) == 1


def test_a_lesson_given_to_remember_is_in_the_briefing(project):
    project.tool("remember", "Docker hangs on ARM", "--kind", "lesson")
    assert "Docker hangs on ARM" in project.tool("resume").stdout


def test_free_text_is_searched_and_a_stray_file_is_named(project):
    project.append("context/lessons.md", "\n## Build\n\nMind the walrus.\n")
    project.append("handoff.md", "\n# Risks\n\nThe heron may leave.\n")
    project.write(
        "context/notes/2026-03.md", "| Host | Port |\n|---|---|\n| otter | 22 |\n\n```\nssh lynx\n```\n"
    )
    assert [len(found(project, word)) for word in ("walrus", "heron", "otter", "lynx")] == [1] * 4
    project.tool("pack")
    project.write("context/notes/deploy.md", "- By hand\n")
    assert project.codes() == ["stray-notes"]


def test_a_convention_recorded_twice_is_one(project):
    project.append("context/conventions.md", "\n- [2026-03-01] Use tabs\n- [2026-03-02] Use tabs\n")
    project.tool("promote", "Use tabs")
    assert project.tool("resume").stdout.count("Use tabs") == 1 and found(project, "tabs") == ["Use tabs"]
    project.tool("forget", "Use tabs", "--yes")
    assert found(project, "tabs") == []


def test_signs_in_a_language_name_count_and_accents_do_not(project):
    for text in ("Parser in C", "Parser in C++ for now", "Parser in C# for later", "José likes the café"):
        project.tool("remember", text)
    firsts = [found(project, query)[0] for query in ("c++", "C#", "jose cafe")]
    assert firsts == ["Parser in C++ for now", "Parser in C# for later", "José likes the café"]


def test_the_index_stays_out_of_another_repository(project):
    project.git("init", "../other")
    project.tool("config", "db", "../other/index.db")
    assert "config db" in project.tool("recall", "anything").stderr
    assert project.git("-C", "../other", "status", "--short").stdout == ""


def test_json_lines_come_from_stdin(project):
    project.tool("import", "jsonl", "-", stdin='{"text": "Piped in"}\n')
    assert found(project, "piped") == ["Piped in"]
