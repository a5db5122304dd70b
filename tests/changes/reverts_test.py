import pytest

from git_alltoone.changes.overlay import lay_over
from git_alltoone.changes.pending import read_pending
from git_alltoone.changes.reverts import Commit, after_reverts
from git_alltoone.formats import notes
from git_alltoone.merge.files import merge_files
from git_alltoone.model import names
from git_alltoone.model.items import Item
from git_alltoone.saving.change_file import NewChangeFile
from tests.formats.memories import TODAY, memory_of
from tests.records.replicas import State, change

AT = "2026-03-01 08:00:00+00:00"


def name(number):
    return f"{number:07}"


def commit(number, *parents, added="", reverts=None, subject="Revert"):
    message = "Work" if reverts is None else f"{subject}\n\nThis reverts commit {name(reverts)}."
    return Commit(name(number), tuple(map(name, parents)), message, tuple(added))


STORIES = {
    "a file that came back after its gather is not the second squash's": (
        [
            commit(1, added="a"),
            commit(2, 1, added="ab"),
            commit(3, 2, reverts=2)._replace(deleted=("a", "b")),
        ],
        {"b": False},
    ),
    "a squash that holds a revert has files of its own too": (
        [commit(1, added="a"), commit(2, 1, added="b", reverts=1, subject="Topic"), commit(3, 2, reverts=2)],
        {"a": True, "b": False},
    ),
    "to revert the merge of a revert redoes it": (
        [commit(1, added="a"), commit(2, 1, reverts=1), commit(3, 1, 2), commit(4, 3, reverts=3)],
        {"a": True},
    ),
    "a branch from before the revert does not redo it": (
        [commit(1, added="a"), commit(2, 1, added="b"), commit(3, 1, reverts=1), commit(4, 3, 2)],
        {"a": False},
    ),
    "the revert of a gather does not redo it": (
        [
            commit(1, added="a"),
            commit(2, 1)._replace(gathered=("a",)),
            commit(3, 2, reverts=1),
            commit(4, 3, added="a", reverts=2),
        ],
        {"a": False},
    ),
    "landing it again redoes it": (
        [commit(1, added="a"), commit(2, 1, reverts=1), commit(3, 2, added="a")],
        {"a": True},
    ),
}


@pytest.mark.parametrize(("history", "expected"), STORIES.values(), ids=STORIES)
def test_reverts_act_as_if_nothing_had_been_gathered(history, expected):
    assert {path: word.is_there for path, word in after_reverts(history, {}).items()} == expected


def test_gathered_changes_are_undone_from_the_last_to_the_first():
    files = {
        f"context/changes/00000{number}-0000000{number}.txt": f"convention {did}: [{AT}] Use tabs\n"
        for number, did in ((1, "added"), (2, "removed"))
    }
    tags = [entry.id for entry in read_pending({path: text.encode() for path, text in files.items()}).entries]
    records = "".join(f'["{tag}","change","","","",{{}}]\n' for tag in tags)
    pending = read_pending({names.RECORDS: records.encode()}, [(name(3), True, files)])
    assert [entry.change.did for entry in pending.entries if not entry.change.trace] == ["added", "removed"]
    stale = {path: text.encode() for path, text in files.items()}
    with_copies = read_pending({names.RECORDS: records.encode(), **stale}, [(name(3), True, files)])
    assert with_copies.entries == pending.entries


def test_a_lesson_that_two_forgot_stays_forgotten_when_one_of_them_is_reverted():
    lesson = Item("lesson", "It slips")
    start = State.empty().after(change(lesson, "added"), 1).gathered()
    ours, theirs = (start.after(change(lesson, "removed"), number) for number in (2, 3))
    gathered = ours.merged(theirs, start).laid()
    files = {path: data.decode() for path, data in ours.proposed.items() if names.is_change(path)}
    assert [e.change.did for e in read_pending(gathered, [(name(4), True, files)]).entries] == ["reverted"]


def test_a_note_that_a_revert_has_brought_back_can_be_forgotten_again():
    files = {"context/changes/000001-00000001.txt": f"convention removed: [{AT}] Use tabs\n"}
    [removal] = read_pending({path: text.encode() for path, text in files.items()}).entries
    records = f'["{removal.id}","change","","","",{{}}]\n'.encode()
    pending = read_pending({names.RECORDS: records}, [(name(3), True, files)])
    assert "Use tabs" in NewChangeFile({}, pending, 1).with_changes([removal.change], "en").text


def test_a_commit_from_before_the_recent_ones_can_be_reverted():
    assert after_reverts([commit(2, 1, reverts=0)], {name(0): {"a": True}}) == {"a": (False, name(2))}


def note_file(number, did, at=AT, text="Use tabs"):
    return {f"context/changes/00000{number}-0000000{number}.txt": f"convention {did}: [{at}] {text}\n"}


def gathered(files, waiting=(), reverts=()):
    waiting = {path: text.encode() for path, text in dict(waiting).items()}
    return lay_over(files, read_pending(files | waiting, reverts), TODAY).files


def conventions(files):
    return [note.text for note in notes.parse(files[names.CONVENTIONS].decode(), "convention") if note.at]


def forgetting(number, pending=None):
    [removal] = read_pending({path: text.encode() for path, text in note_file(2, "removed").items()}).entries
    file = NewChangeFile({}, pending or read_pending({}), number).with_changes([removal.change], "en")
    return {file.path: file.text}


def test_a_note_that_two_forgot_comes_back_only_when_both_are_reverted():
    one, other = forgetting(2), forgetting(3)
    files = gathered(State.empty().proposed, note_file(1, "added") | one | other)
    files = gathered(files, reverts=[(name(4), True, one)])
    assert conventions(files) == []
    assert conventions(gathered(files, reverts=[(name(4), True, one), (name(5), True, other)])) == [
        "Use tabs"
    ]


def test_a_forgotten_note_stays_forgotten_when_its_addition_is_reverted_and_lands_again():
    added = note_file(1, "added")
    files = gathered(
        gathered(State.empty().proposed, added | forgetting(2)), reverts=[(name(3), True, added)]
    )
    assert conventions(gathered(files, added)) == []


def test_so_does_one_whose_forgetting_was_gathered_first():
    added = note_file(1, "added")
    removal = forgetting(2, read_pending({path: text.encode() for path, text in added.items()}))
    assert conventions(gathered(gathered(State.empty().proposed, removal), added)) == []


def test_a_note_that_lands_late_goes_above_newer_ones():
    newer = note_file(2, "added", "2026-03-01 08:30:00+00:00", "Wrap lines")
    files = gathered(
        gathered(State.empty().proposed, newer), note_file(1, "added", "2026-03-01 11:00:00+03:00")
    )
    assert conventions(files) == ["Use tabs", "Wrap lines"]


def test_a_lesson_that_a_revert_has_brought_back_is_the_one_that_was_added():
    lesson = Item("lesson", "It slips", fix="tape it")
    states = [State.empty().after(change(lesson, "added"), 1)]
    states.append(states[0].gathered().after(change(lesson, "removed"), 2))
    added, removed = map(change_files, states)
    back = gathered(states[1].laid(), reverts=[(name(3), True, removed)])
    assert [found.fix for found in memory_of(back).live("lesson")] == ["tape it"]
    assert not memory_of(gathered(back, reverts=[(name(4), True, added)])).live("lesson")
    assert b"slips" not in b"".join(gathered(back, removed).values())


def change_files(state):
    return {path: data.decode() for path, data in state.proposed.items() if names.is_change(path)}


DIG = Item("task", "Dig")


def test_a_hand_written_closing_has_seen_the_wording_that_its_words_replaced():
    reworded = (
        State.empty().after(change(DIG, "added"), 1).gathered().after(change(DIG, "reworded", "Sow"), 2)
    )
    files = gathered(reworded.laid(), {"context/changes/000009-00000009-typed.txt": "task done: Sow\n"})
    assert not memory_of(gathered(files, reverts=[(name(3), True, change_files(reworded))])).live("task")


def test_the_archive_tells_of_a_rewording_only_while_it_stands():
    reworded = (
        State.empty().after(change(DIG, "added"), 1).gathered().after(change(DIG, "reworded", "Sow"), 2)
    )
    undone = gathered(reworded.laid(), reverts=[(name(3), True, change_files(reworded))])
    assert b"Sow" not in undone[names.ARCHIVE]
    assert gathered(undone, change_files(reworded))[names.ARCHIVE] == reworded.laid()[names.ARCHIVE]


def test_an_addition_whose_gather_is_reverted_is_still_the_task_that_was_closed():
    empty = State.empty().gathered()
    added = empty.after(change(DIG, "added"), 1)
    closed = added.gathered().after(change(DIG, "done"), 2).laid()
    files = gathered(merge_files(added.laid(), closed, empty.proposed), change_files(added))
    assert len(memory_of(files).records.fates.keys_with(DIG)) == len(memory_of(files).endings(DIG)) == 1
