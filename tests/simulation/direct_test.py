import re

import pytest

from tests.simulation.direct import History
from tests.simulation.judge import TWINS, Fault


def test_a_random_history_keeps_its_items_with_their_reasons_and_order(start):
    history = start(History)
    history.play(7)
    assert history.counts["items judged"] > 20
    assert history.counts["reasons judged"] and history.counts["pairs judged for order"]


def test_the_simulator_notices_a_driver_that_keeps_one_side(start):
    history = start(History)
    for clone in history.clones:
        clone.git("config", "merge.ours.driver", "true")
        clone.write(".git/info/attributes", clone.read(".git/info/attributes") + "* merge=ours\n")
    for clone in history.clones:
        history.add_item(clone, "task", clone.path.name)
    with pytest.raises(Fault):
        history.play(0)


@pytest.mark.parametrize(
    ("swaps", "fault"),
    [({"Reason": "Pretext"}, "wrong reasons"), ({"Dig": "Sow", "Sow": "Dig"}, "wrong orders")],
)
def test_the_simulator_notices_another_reason_and_swapped_tasks(start, swaps, fault):
    history = start(History)
    clone, history.whys["Plant"] = history.clones[0], "Reason"
    for item in (("task", "Dig"), ("task", "Sow"), ("decision", "Plant")):
        history.add_item(clone, *item)
    history.pack(clone)
    history.look(clone)
    for name in (*TWINS, "context/records.txt"):
        clone.write(name, re.sub("|".join(swaps), lambda match: swaps[match[0]], clone.read(name)))
    history.briefings.clear()
    with pytest.raises(Fault, match=fault):
        history.look(clone)


def test_a_blocked_commit_is_a_fault(start):
    history = start(History)
    clone = history.clones[0]
    history.edit_by_hand(clone)
    history.commit(clone)
    clone.write("context/state.json", "{")
    with pytest.raises(Fault, match="blocked commits"):
        history.commit(clone)
