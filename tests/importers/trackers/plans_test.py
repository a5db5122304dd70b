"""The files of spec-kit, Kiro and Task Master."""

import json

import pytest

from git_alltoone.model.errors import Refusal
from tests.importers.trackers.imports import Imports

SPEC_KIT = """\
# Tasks: Tool library

## Format: `[ID] [P?] Description`
- **[P]**: may run beside others

## Phase 1: Setup
- [X] T001 Make the folders
- [ ] **T002** [P] Pick a
  label printer

## Phase 2: User Story 1 - Loans (Priority: P1) 🎯 MVP
**Goal**: lend a ladder
### Tests for User Story 1
- [ ] T003 [P] [US1] Write tests
- [ ] T004 [US1] Record a loan (depends on T003)
  - Keep the day
- [-] T005 Ask the council

## Phase 3: User Story 2 - Returns (Priority: P2)
- [ ] T006 [US2] Write tests
- [ ] T007 Record a return
- [ ] ~~T008 Charge fines~~

## Phase 4: Polish
- [ ] T009 Tidy up

## Dependencies
- T006 blocks T007
- T003, T006 can run in parallel after T009
```
- [ ] T010 An example
```

## Validation checklist
- [ ] Every story has tests
"""

KIRO = """\
# Implementation Plan

- [x] 1. Add the timer
  - [ ]* 1.1 Test it at midnight

- [ ] 2. Ring the bell


- [ ] 2.1 Pick a sound
  - _Requirements: 1.2_
- [-] 2.2 Play it
- [ ] 3. Snooze
  - _Depends: 2.1_
- [ ] 4. Announce it

## Success criteria
- [ ] 100 alarms can be set

```json
{"waves": [{"id": 0, "tasks": ["2.2", "1.1"]}, {"id": 1, "tasks": ["4"]}]}
```
"""


def test_spec_kit_gives_phases_with_waits_and_names_the_boxes_that_are_no_tasks():
    memory = Imports()
    notices = memory.take("spec-kit", SPEC_KIT, "specs/001-lend")
    setup, loans, returns = (
        f"Phase {title} (001-lend)"
        for title in ("1: Setup", "2: User Story 1 - Loans", "3: User Story 2 - Returns")
    )
    assert memory.tree() == [
        f"{loans} < {setup}",
        "  Write tests",
        "  Record a loan (depends on T003) < Write tests",
        setup,
        "  Pick a label printer",
        f"{returns} < {setup}",
        "  Write tests (001-lend)",
        "  Record a return < Write tests (001-lend)",
        f"Phase 4: Polish (001-lend) < {loans} < {returns}",
        "  Tidy up",
    ]
    assert memory.ready() == ["Pick a label printer"]
    assert (memory.ended("Make the folders"), memory.ended("Charge fines")) == (["done"], ["dropped"])
    detail = memory.details("Record a loan (depends on T003)").description
    assert detail == "- Keep the day\n[US1]\n\n(spec-kit: 001-lend, T004)"
    assert notices == ['T005: status "[-]": Ask the council', "tasks.md: Every story has tests"]


def test_a_heading_with_a_number_is_a_task_and_its_boxes_are_subtasks_unless_they_are_criteria():
    memory = Imports()
    notices = memory.take(
        "spec-kit",
        "## Tasks\n### T001: Saw ✅\n### T002 [P] Sand\n- [ ] The lid\n\n"
        "**Acceptance criteria**:\n- [ ] Smooth\n"
        "### Task 3: Oil\n**Status**: Done\n### T004 Wax\n- [x] The lid\n",
    )
    assert (memory.tree(), notices) == (["Sand", "  The lid"], ["tasks.md: Smooth"])
    assert "- [ ] Smooth" in memory.details("Sand").description


def test_a_task_that_is_marked_as_deferred_goes_last():
    memory = Imports()
    memory.take("spec-kit", "- [ ] T001 Oil (deferred: no oil)\n- [ ] T002 Show deferred loans\n")
    assert memory.ready() == ["Show deferred loans", "Oil (deferred: no oil)"]


def test_two_features_with_the_same_ids_and_words_stay_apart_also_when_they_come_one_by_one():
    memory = Imports()
    memory.take("spec-kit", "- [ ] T001 Write tests\n", "specs/a")
    memory.take("spec-kit", "- [ ] T001 Write tests\n", "specs/b")
    assert memory.tree() == ["Write tests", "Write tests (b)"]
    memory.take("spec-kit", "- [x] T001 Write tests\n", "specs/b")
    assert memory.tree() == ["Write tests"]


def test_kiro_nests_by_number_and_offers_what_is_optional_last():
    memory = Imports()
    assert memory.take("kiro", KIRO, ".kiro/specs/alarm") == ["tasks.md: 100 alarms can be set"]
    assert memory.tree() == [
        "Ring the bell",
        "  Play it",
        "  Pick a sound",
        "Snooze < Pick a sound",
        "Announce it < Play it",
        "Test it at midnight",
    ]
    assert not any("waves" in note.text for note in memory.notes)


TASKS = [
    {"id": 1, "title": "Dig", "status": "done", "priority": "high"},
    {"id": 2, "title": "Fence", "status": "deferred", "priority": "high"},
    {"id": 3, "title": "Sow", "status": "pending", "dependencies": [1, "4"], "details": "In rows",
     "subtasks": [
        {"id": 1, "title": "Beans", "status": "pending"},
        {"id": 2, "title": "Peas", "status": "review", "dependencies": [1]},
        {"id": 3, "title": "Leeks", "status": "pending", "dependencies": ["3.2", 3]},
    ]},
    {"id": "4", "title": "Rake", "status": "pending", "priority": "low"},
    {"id": 5, "title": "Pond", "status": "cancelled", "subtasks": [{"id": 1, "title": "Fish"}]},
]  # fmt: skip


def test_task_master_reads_alike_with_tags_and_without():
    memory = Imports()
    memory.take("task-master", json.dumps({"tasks": TASKS}), "tasks")
    tree = ["Sow < Rake", "  Beans", "  Peas < Beans", "  Leeks < Peas", "Rake", "Fence"]
    assert (memory.tree(), memory.ready(), memory.ended("Fish")) == (tree, ["Rake", "Fence"], ["dropped"])
    assert memory.details("Sow").description == "## Details\nIn rows\n\n(task-master: master, 3)"
    tagged = {
        "master": {"tasks": TASKS},
        "autumn": [TASKS[3]],
    }
    memory.take("task-master", json.dumps(tagged), ".taskmaster/tasks")
    assert memory.tree() == [*tree[:-1], "Rake (autumn)", "Fence"]
    memory.take("task-master", json.dumps({"version": "1", "autumn": [TASKS[3]], "tags": tagged}))
    assert memory.tree() == [*tree[:-1], "Rake (autumn)", "Fence"]


@pytest.mark.parametrize(
    ("format_name", "text", "said"),
    [
        ("task-master", "{", "tasks.md"),
        ("task-master", '{"version": 2}', 'no list of "tasks"'),
        ("task-master", '{"a": {"tasks": [1]}}', 'a: has no list of "tasks"'),
        ("task-master", '{"tasks": [{"id": 7}]}', '7: "title" is missing'),
        ("kiro", "# Design\n- A timer\n", "no tasks in the form of kiro"),
        ("spec-kit", '{"tasks": []}', "is JSON"),
    ],
)
def test_a_file_of_another_form_is_refused(format_name, text, said):
    with pytest.raises(Refusal, match=said):
        Imports().take(format_name, text)


def test_an_open_box_that_only_speaks_of_cancelling_stays_open():
    memory, texts = Imports(), ["Add the status: cancelled", "Add a badge (deprecated)", "Статус: отменено"]
    boxes = (f"- [ ] T00{at} {text}\n" for at, text in enumerate([*texts, "Charge fines (CANCELLED)"]))
    memory.take("spec-kit", "".join(boxes))
    assert memory.tree() == texts
