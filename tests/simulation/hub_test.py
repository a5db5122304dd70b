import pytest

from git_alltoone.changes import overlay
from git_alltoone.changes.overlay import lay_over
from git_alltoone.memory import recorder
from git_alltoone.project import change_files
from tests.simulation.hub import HubHistory
from tests.simulation.judge import Fault
from tests.simulation.record import ENDED, Ending, record_of

TASK = ("task", "Dig")


def add(history, clone, item=TASK):
    history.add_item(clone, *item)


def close(history, clone):
    history.close_item(clone, record_of(clone.events).open[TASK])


def land(history, clone, method):
    history.commit(clone)
    history.push(clone)
    history.land(clone, method)


def test_a_random_history_of_pull_requests_keeps_its_items(start):
    history = start(HubHistory)
    history.play(9)
    assert history.counts["items judged"] > 30 and history.counts["gathers judged"]


def test_the_hub_has_no_driver_and_the_simulator_notices_a_conflict(start):
    history = start(HubHistory)
    with pytest.raises(Fault, match="manual conflicts"):
        for clone in history.clones:
            add(history, clone, ("task", clone.path.name))
            history.verb(clone, "gather", "--yes")
            land(history, clone, "merge")


def test_the_simulator_notices_a_revert_that_a_gather_has_made_void(start, monkeypatch):
    monkeypatch.setattr(change_files, "find_reverts", lambda *_: [])
    history = start(HubHistory)
    clone = history.clones[0]
    add(history, clone)
    land(history, clone, "squash")
    history.gather()
    with pytest.raises(Fault, match="inventions"):
        history.revert(clone)


def test_the_simulator_notices_a_closing_that_beats_an_addition_it_never_saw(start, monkeypatch):
    def by_its_words(self, change):
        self.ask(change._replace(trace=None), change.trace.tag)

    history = start(HubHistory)
    one, other = history.clones
    add(history, one)
    land(history, one, "rebase")
    history.gather()
    add(history, other)
    close(history, other)
    monkeypatch.setattr(recorder.Recorder, "take", by_its_words)
    with pytest.raises(Fault, match="losses"):
        land(history, other, "merge")


def test_the_simulator_notices_a_gather_that_shows(start, monkeypatch):
    def skipping(files, queue, *args, **options):
        entries = queue.entries if options else queue.entries[:-1]  # Readers give options.
        return lay_over(files, queue._replace(entries=entries), *args, **options)

    history = start(HubHistory)
    for text in ("Dig", "Sow"):
        add(history, history.hub, ("task", text))
    history.commit(history.hub)
    monkeypatch.setattr(overlay, "lay_over", skipping)
    with pytest.raises(Fault, match="gathers that showed"):
        history.gather()


@pytest.mark.parametrize("has_hooks", [True, False])
def test_a_task_that_two_branches_cut_by_hand_stays_closed_when_one_is_reverted(start, has_hooks):
    history = start(HubHistory)
    add(history, history.hub)
    history.commit(history.hub)
    history.gather()
    for clone in history.clones:
        history.start(clone)
        clone.edit("handoff.md", "- [ ] Dig\n", "")
        history.note(clone, record_of(clone.events).open[TASK], {ENDED: Ending()})
        if has_hooks:
            history.verb(clone, "repair")
            history.commit(clone)
        else:
            clone.commit_all("Cut", "--no-verify")
            history.verb(clone, "repair", "--to-changes", "origin/main")
    for clone in history.clones:
        history.push(clone)
        history.land(clone, "squash")
    history.gather()
    history.revert(clone)
    assert "Dig" not in [task["text"] for task in history.resumed(clone)["todo"]]
