import json

import pytest

from git_alltoone.importers.found import Source
from git_alltoone.importers.trackers.backlog import read_backlog
from git_alltoone.importers.trackers.beads import read_beads
from git_alltoone.importers.trackers.follow import follow
from git_alltoone.model.errors import Refusal
from tests.formats.memories import fresh, memory_of


def beads(*issues):
    return read_beads([Source("issues.jsonl", "\n\n".join(map(json.dumps, issues)))])


def task(name, title, status, more=""):
    return Source(
        name, f"---\nid: {name[-4]}\ntitle: {title}\nstatus: {status}\n{more}---\n\n- [ ] #1 It works\n"
    )


def listed(found):
    changes = follow(memory_of(fresh()), found.tickets, []).changes
    tasks = [(change.item.text, change.did.replace("added", "")) for change in changes]
    return tasks + [(entry.item.text, entry.state) for entry in found.entries]


def test_beads_come_in_the_order_of_work_with_every_field_noted():
    found = beads(
        {"id": "a", "title": "Later", "status": "open", "priority": 3, "comments": [{"text": "Ask\nfirst"}]},
        {"id": "b", "title": "Urgent", "status": "open", "priority": 0},
        {"id": "c", "title": "Begun", "status": "in_progress", "priority": 4},
        {"id": "d", "title": "Over", "status": "Closed", "priority": 4, "closed_at": "2026-01-02T10:00:00Z"},
        {"id": "e", "title": "Gone", "status": "tombstone", "priority": 4},
        {"id": "f", "title": "Odd", "status": "simmering"},
        {"id": "g", "title": "Hello", "status": "open", "issue_type": "message"},
        {"_type": "memory", "key": "port", "value": "It is 8080"},
    )
    assert listed(found) == [
        ("Begun", ""),
        ("Urgent", ""),
        ("Later", ""),
        ("Over", "done"),
        ("Gone", "dropped"),
    ]
    assert follow(memory_of(fresh()), found.tickets, []).changes[3].date == "2026-01-02"
    assert found.doubts == ['f: status "simmering": Odd']
    notes = "\n".join(
        note.text for note in (*found.notes, *follow(memory_of(fresh()), found.tickets, []).notes)
    )
    assert all(text in notes for text in ("Ask\nfirst", "Odd", "Hello", "It is 8080"))


def test_two_issues_with_one_title_stay_two_and_two_lines_for_one_issue_are_one():
    found = beads(
        {"id": "a", "title": "Fix tests", "status": "closed", "updated_at": "2026-01-02T00:00:00Z"},
        {"id": "a", "title": "Fix tests", "status": "open", "updated_at": "2026-01-02T01:00:00+03:00"},
        {"id": "b", "title": "Fix tests", "status": "open"},
    )
    assert listed(found) == [("Fix tests (b)", ""), ("Fix tests", "done")]


@pytest.mark.parametrize(
    "line", ["{", "[1]", '{"id": "a"}', '{"title": 5}', '{"title": "\\ud800"}', "[" * 9999]
)
def test_a_bad_line_is_named(line):
    with pytest.raises(Refusal, match=r"issues\.jsonl, line 2"):
        read_beads([Source("issues.jsonl", f'{{"title": "Fine"}}\n{line}\n')])


def test_backlog_tasks_take_their_state_from_status_folder_and_board():
    found = read_backlog(
        [
            Source("config.yml", 'project_name: x\nstatuses: ["To Do", "Baking", "Eaten"]\n'),
            task("tasks/a.md", ">-\n  A folded\n  title", "To Do", "assignee: @me\n"),
            task("tasks/b.md", "'It''s: quoted'", "Baking", "priority: high\n"),
            task("tasks/c.md", "Last column", "Eaten"),
            task("completed/d.md", "Moved", "To Do"),
            task("archive/tasks/e.md", "Archived", "To Do"),
            task("drafts/f.md", "A draft", "Draft"),
            task("decisions/g.md", "Use tabs", "accepted"),
        ]
    )
    assert listed(found) == [
        ("It's: quoted", ""),
        ("A folded title", ""),
        ("Last column", "done"),
        ("Moved", "done"),
        ("Archived", "dropped"),
        ("Use tabs", ""),
    ]
    assert any("A draft" in note.text for note in found.notes)


def test_a_file_that_is_no_backlog_task_is_named():
    with pytest.raises(Refusal, match=r"tasks/a\.md: has no front matter"):
        read_backlog([Source("tasks/a.md", "# Just text\n")])
