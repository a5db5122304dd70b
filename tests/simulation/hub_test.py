import pytest

from git_alltoone.formats import ledger
from git_alltoone.rules import gathering
from git_alltoone.workspace import change_drafts
from tests.simulation.hub import HubHistory
from tests.simulation.judge import Fault
from tests.simulation.record import ADDED, CLOSED, LAST

TASK = ("task", "Dig")


def add(history, clone, item=TASK):
    history.note(clone, item, ADDED, LAST, reasons=history.put(clone, *item))


def close(history, clone):
    history.verb(clone, "todo", "done", TASK[1])
    history.note(clone, TASK, CLOSED)


def land(history, clone, method):
    history.commit(clone)
    history.push(clone)
    history.land(clone, method)


def test_a_random_history_of_pull_requests_keeps_its_items(start):
    history = start(HubHistory)
    history.play(12)
    assert history.counts["items judged"] > 50 and history.counts["gathers judged"]
    assert history.counts["pieces of work on a branch that had landed"]


def test_the_hub_has_no_driver_and_the_simulator_notices_a_conflict(start):
    history = start(HubHistory)
    with pytest.raises(Fault, match="manual conflicts"):
        for clone in history.clones:
            add(history, clone, ("task", clone.path.name))
            history.verb(clone, "gather", "--yes")
            land(history, clone, "merge")


def test_the_simulator_notices_a_change_that_is_applied_twice(start, monkeypatch):
    monkeypatch.setattr(change_drafts, "ledger_with", lambda _: ledger.with_steps("", []).encode())
    history = start(HubHistory)
    clone = history.clones[0]
    add(history, clone)
    land(history, clone, "squash")
    history.gather()
    close(history, history.hub)
    history.commit(history.hub)
    history.gather()
    add(history, clone, ("task", "Sow"))
    with pytest.raises(Fault, match="revivals"):
        land(history, clone, "squash")


def test_the_simulator_notices_a_closing_that_beats_an_addition_it_never_saw(start, monkeypatch):
    monkeypatch.setattr(gathering, "settle", lambda _, memory, *__: memory)
    history = start(HubHistory)
    one, other = history.clones
    add(history, one)
    land(history, one, "rebase")
    history.gather()
    add(history, other)
    close(history, other)
    with pytest.raises(Fault, match="losses"):
        land(history, other, "merge")


def test_the_simulator_notices_a_gather_that_shows(start, monkeypatch):
    def reversing(files, queue, *args, **options):
        return gathering.lay_over(files, queue._replace(entries=queue.entries[::-1]), *args, **options)

    history = start(HubHistory)
    for text in ("Dig", "Sow"):
        add(history, history.hub, ("task", text))
    history.commit(history.hub)
    monkeypatch.setattr(change_drafts, "lay_over", reversing)
    with pytest.raises(Fault, match="gathers that showed"):
        history.gather()
