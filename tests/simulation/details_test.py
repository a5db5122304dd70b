import pytest

from tests.simulation.details import AFTER, id_of, judge_details
from tests.simulation.judge import Fault
from tests.simulation.record import ENDED, TEXT, Ending, Event, Record
from tests.simulation.record_test import add, write

# One clone rewords a task and gives it an owner. Another writes the rest to the old wording.
EVENTS = [
    add(1, "Old"),
    Event(2, "question", "Which wall?", {TEXT: "Which wall?"}),
    write(3, detail="pine #1."),
    write(4, 3, text="New", owner="desk #3."),
    write(5, 3, detail="oak #2.", owner="shop #4.", priority=1, progress="sawn #5."),
    Event(6, "task", "Old", {(AFTER, frozenset({2})): True}, frozenset({1})),
]
RECORD = Record(EVENTS)
WALL = id_of(RECORD.items[2])
RIGHT = {
    "text": "New",
    "detail": "oak #2.",
    "owner": "desk #3.; shop #4.",
    "priority": 1,
    "progress": ["2026-03-01: sawn #5."],
    "outcome": "",
    "after": [WALL],
}


def test_details_are_judged_through_a_rewording():
    assert judge_details(RIGHT, RECORD.items[1], RECORD)["details judged through a rewording"] == 4


def test_words_that_are_added_again_may_not_have_the_old_details():
    record = Record([*EVENTS, write(7, 4, **{ENDED: Ending()}), add(8, "New", 1, 4, 7)])
    with pytest.raises(Fault, match="wrong details"):
        judge_details(RIGHT, record.open["task", "New"], record)


@pytest.mark.parametrize(
    "wrong",
    [
        {"detail": "pine #1.\n\noak #2."},
        {"owner": "desk #3."},
        {"priority": None},
        {"priority": 2},
        {"progress": []},
        {"progress": RIGHT["progress"] * 2},
        {"outcome": "done #6."},
        {"after": []},
        {"after": [WALL, "other"]},
    ],
    ids=str,
)
def test_a_detail_that_is_lost_revived_doubled_or_invented_is_a_fault(wrong):
    with pytest.raises(Fault, match="wrong details"):
        judge_details(RIGHT | wrong, RECORD.items[1], RECORD)
