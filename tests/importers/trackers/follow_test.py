"""Importing again, after the source or the user has changed something."""

from git_alltoone.importers.found import Source
from git_alltoone.importers.trackers.backlog import read_backlog
from git_alltoone.model.changes import Field
from tests.importers.trackers.imports import Imports


def plan(*titles):
    return "".join(
        f"- [{'x' if title[0] == '+' else ' '}] {n}. {title.lstrip('+')}\n"
        for n, title in enumerate(titles, 1)
    )


def planned(*titles):
    memory = Imports()
    memory.take("kiro", plan(*titles))
    return memory


def issue(name, title, after="", parent="", **more):
    links = [
        {"depends_on_id": to, "type": kind}
        for to, kind in ((after, "blocks"), (parent, "parent-child"))
        if to
    ]
    return {"id": name, "title": title, "dependencies": links, **more}


def test_new_numbers_move_no_task_and_revive_none():
    memory = planned("Saw", "Sand", "Oil", "Wax")
    memory.user("Saw", "done")
    memory.user("Sand", "reworded", "Sand by hand")
    memory.take("kiro", plan("Measure", "Saw", "Sand", "+Oil", "Wax"))
    assert (memory.tree(), memory.ended("Oil")) == (["Sand by hand", "Wax", "Measure"], ["done"])


def test_a_task_follows_its_rewording_there_and_back():
    memory = planned("Saw", "Sand")
    for title in ("Polish", "Sand", "Polish"):
        memory.take("kiro", plan("Saw", title))
        assert memory.tree() == ["Saw", title]


def test_another_plan_under_the_same_name_takes_no_task_away():
    memory = planned("Saw", "Sand")
    notices = memory.take("kiro", plan("Bake", "Glaze"))
    assert memory.tree() == ["Saw", "Sand", "Bake", "Glaze"]
    assert notices[0] == 'no longer in the source, and left open here: "Saw"'


def test_new_work_under_a_closed_tasks_number_is_new():
    memory = planned("Saw", "+Sand")
    memory.take("kiro", plan("Saw", "Paint the lid"))
    assert memory.tree() == ["Saw", "Paint the lid"]


def test_a_task_that_the_user_reopened_stays_open():
    memory = planned("Saw", "+Sand")
    memory.user("Sand", "reopened")
    memory.take("kiro", plan("Measure", "Saw", "+Sand"))
    assert "Sand" in memory.tree()


def test_a_subtask_is_not_the_users_task_with_its_words():
    memory = Imports()
    memory.user("Test", "added")
    memory.take("kiro", "- [ ] 1. Lid\n  - [ ] 1.1 Test\n")
    assert memory.tree() == ["Test", "Lid", "  Test (Lid)"]


def test_only_what_the_source_changed_is_taken_over():
    memory = Imports()
    memory.beads(issue("a", "Saw"), issue("b", "Sand", after="a", priority=2, defer_until="2099-01-01"))
    assert memory.details("Sand").not_before == "2099-01-01"
    memory.user("Sand", "changed", fields=(Field("priority", "2", "3"),))
    memory.beads(issue("a", "Saw"), issue("b", "Sand", priority=2, description="Gently"))
    details = memory.details("Sand")
    assert (details.after, details.not_before, details.priority, details.description) == (
        (),
        "",
        "3",
        "Gently",
    )


def test_a_blocker_and_a_parent_may_come_in_any_order_and_in_any_file():
    doors, frames, house = issue("d", "Doors", "f", "h"), issue("f", "Frames"), issue("h", "House")
    for first, second in (
        ([doors], [frames, house]),
        ([frames, house], [doors]),
        ([doors], [doors, frames, house]),
    ):
        memory = Imports()
        memory.beads(*first)
        memory.beads(*second)
        assert sorted(memory.tree()) == ["  Doors < Frames", "Frames", "House"]


def test_links_in_a_circle_leave_work_to_start():
    memory = Imports()
    memory.beads(
        issue("a", "Saw", "b"),
        issue("b", "Sand", "a"),
        issue("c", "Box", "d", "d"),
        issue("d", "Lid", parent="c"),
    )
    assert len(memory.ready()) == 2


def test_a_note_of_an_earlier_release_gains_the_parent():
    memory = Imports()
    issues = [issue("h", "House"), issue("d", "Doors", parent="h")]
    memory.beads(*issues)
    memory.user("Doors", "changed", fields=(Field("parent", "House", ""),))
    memory.notes = [note._replace(text=note.text.partition("\nImported as:")[0]) for note in memory.notes]
    memory.beads(*issues)
    assert (memory.tree(), len(memory.notes)) == (["House", "  Doors"], 3)


def test_backlog_keeps_a_parent_a_deferral_and_a_wait_by_number():
    text = "---\nid: BACK-4.1\ntitle: Lid\nstatus: On Hold\nparent_task_id: back-4\ndependencies: [2]\n---\n"
    (ticket,) = read_backlog([Source("tasks/a.md", text)]).tickets
    assert (ticket.details.parent, ticket.details.after, ticket.details.put) == (
        ("back-4",),
        ("back-2",),
        "last",
    )


def test_a_ticket_too_long_for_one_note_is_followed_too():
    memory, detail = Imports(), "  - With the grain\n" * 2500
    for title in ("Sand", "Sand it"):
        memory.take("kiro", f"- [ ] 1. Saw\n- [ ] 2. {title}\n{detail}")
        assert memory.tree() == ["Saw", title]
    memory.take("kiro", f"- [ ] 1. Saw\n- [x] 2. Sand it\n{detail}")
    assert memory.tree() == ["Saw"]
