"""Checkboxes in free-form files."""

import pytest

from git_alltoone.importers.finding import read_sources
from git_alltoone.importers.found import Source
from git_alltoone.model.errors import Refusal
from tests.importers.prose_test import listed, noted, read


def test_where_a_file_has_checkboxes_they_are_its_tasks():
    found = read("# Shop\n## Next\n- Mind the budget\n- [ ] Labels\n- [ ]* Stickers\n- [ ]**Ink**\n")
    assert listed(found) == [("Labels", ""), ("Stickers", ""), ("**Ink**", "")]
    assert found.passed == ["HANDOFF.md: Mind the budget"]
    assert "Mind the budget" in noted(found)


def test_a_finished_checklist_has_no_open_task():
    found = read("# Tasks: Shop\n**Input**: the spec\n## Paths\n- Code is in app\n## Phase 1\n- [x] Labels\n")
    assert listed(found) == [("Labels", "done")]


@pytest.mark.parametrize(
    "text",
    [
        "# Acceptance criteria\n- [ ] Print labels\n",
        "# Shop\n> - [ ] Print labels\n",
        "# Shop\n| [ ] | Print labels |\n|---|---|\n",
        "# Shop\n## [ ] Print labels\n",
        "# Next\n- [ ] Print labels\n# Done\n- [x] Print labels\n",
        "# Next\n- [ ] [Print labels]\n",
    ],
)
def test_an_open_box_that_gives_no_task_is_named(text):
    found = read(text)
    assert [line for line, state in listed(found) if not state] == []
    assert ["Print labels" in line for line in found.passed] == [True]


def test_the_same_box_under_two_parents_is_two_tasks():
    found = read("- [ ] Loans\n  - [ ] Tests\n- [ ] Fines\n  - [ ] Tests\n")
    assert [line for line, __ in listed(found)] == ["Loans", "Tests", "Fines", "Fines: Tests"]


@pytest.mark.parametrize(
    "text",
    ['{"a": 1}', '[\n {"a": 1', '{"a": 1}\n{"a": 2}\n', '["a", "b"]', '```json\n{"a": 1}\n```\n', "[]"],
)
def test_json_is_no_note(text):
    with pytest.raises(Refusal, match=r"a\.md is JSON"):
        read_sources("handoff", [Source("a.md", text)], "a.md")


@pytest.mark.parametrize(
    "text", ["[ ] Labels", "[1] A source", "{{name}}", '```json\n{"a": 1}\n```\nIs the reply.']
)
def test_what_only_opens_like_json_is_read(text):
    found = read_sources("handoff", [Source("a.md", text)], "a.md")
    assert found.entries or found.notes
