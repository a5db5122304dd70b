"""What the records leave for a person to settle."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from git_alltoone.memory.memory import Disputes, Memory
from git_alltoone.memory.recorder import Recorder
from git_alltoone.model.items import DECISION, LESSON, RESOLVED, Closed, Item, Items, by_key
from git_alltoone.model.records import ANSWER, SUCCESSOR, TEXT
from git_alltoone.records.archive_entries import ArchiveEdits
from git_alltoone.records.fate import Fate, Fates
from git_alltoone.records.side_by_side import side_by_side


def disputes_in(memory: Memory, live: Mapping[str, Fate], recorder: Recorder) -> Disputes:
    fates, archive_edits = recorder.fates, ArchiveEdits(memory.archive, memory.today)
    items = [fate for fate in live.values() if fate.wording.kind != LESSON]
    forks = fates.all_closed_twice()
    answers = (
        {
            r.writes[ANSWER]: Closed(fate.wording, RESOLVED, r.date, "", r.writes[ANSWER])
            for r in fate.closings
            if r.writes.get(ANSWER)
        }
        for fate in forks
    )
    rivals = tuple(
        dict.fromkeys(
            pair for f in forks if f.wording.kind == DECISION for pair in pairwise(_successors(memory, f))
        )
    )
    return Disputes(
        doubtful=tuple(f.item for f in items if f.is_in_doubt or archive_edits.unrecorded(f.wording, fates)),
        wordings=tuple(
            tuple(by_key((f.wording, *f.wordings)).values())
            for f in live.values()
            if len(f.heads[TEXT]) > 1 and len(by_key(f.wordings)) > 1
        ),
        rivals=rivals,
        side_by_side=tuple(
            pair for pair in _on_one_subject(fates, items) if set(pair) not in map(set, rivals)
        ),
        guards=tuple(f.item for f in items if f.keys[1:] and _has_joined_guards(fates, f)),
        answers=tuple(dict.fromkeys(tuple(sorted(found.values())) for found in answers if len(found) > 1)),
        bad_lines=memory.records.file.records.count(None),
    )


def beside(decision: Item) -> str:
    """What `confirm` leaves on a decision that holds in spite of this one."""
    return f"beside {decision.id}"


def _has_joined_guards(fates: Fates, decision: Fate) -> bool:
    """As one they may stop more or less than each did, until somebody sets or confirms the guard."""
    own = [fates.details(fate) for fate in map(fates.of, decision.keys) if fate]
    if len({frozenset(one.paths) for one in own}) < 2 or not any(
        d.forbid or d.frozen or d.needs for d in own
    ):
        return False
    written = {name.partition(" ")[0] for r in decision.records if r.keys[1:] for name in r.writes}
    return written.isdisjoint(("paths", "forbid", "frozen", "needs", "confirmed"))


def _on_one_subject(fates: Fates, live: list[Fate]) -> Iterator[Items]:
    """Unless both are confirmed, or they apply in different places."""
    pairs = side_by_side(fates, [fate for fate in live if fate.wording.kind == DECISION])
    for one, other in {(a.keys, b.keys): (a, b) for a, b in pairs}.values():
        from git_alltoone.text.overlap import shared_subject  # Most decisions have seen each other.
        from git_alltoone.text.packages import are_apart

        if are_apart(fates.details(one).paths, fates.details(other).paths):
            continue
        if shared_subject(one.wording.text, other.wording.text) and not all(
            beside(b.wording) in fates.details(a).confirmed for a, b in ((one, other), (other, one))
        ):
            yield one.item, other.item


def _successors(memory: Memory, decision: Fate) -> Items:
    """Those in force. A clone may have replaced its own successor since."""
    lines = sorted({closing.writes.get(SUCCESSOR, "") for closing in decision.closings} - {""})
    if len(lines) < 2:
        return ()
    live = by_key(memory.live(DECISION))
    for line in lines:
        later = () if (item := Item(DECISION, line)).key in live else memory.endings(item)
        lines += (entry.successor for entry in later if entry.successor not in ("", *lines))
    return tuple(by_key(live[key] for line in lines if (key := Item(DECISION, line).key) in live).values())
