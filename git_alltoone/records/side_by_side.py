"""Which decisions were recorded side by side, neither writer having seen the other.

The record that adds a decision names, as those that it saw, the latest ones that added any.
"""

from collections.abc import Iterator, Sequence

from git_alltoone.model.items import DECISION
from git_alltoone.model.records import RANK, Record
from git_alltoone.records.fate import Fate, Fates, rank_of

_NONE = "0"  # Its writer saw no decision. A record that names nothing is from an older format, or was typed.


def latest_decisions(fates: Fates) -> tuple[str, ...]:
    """What the record of a new decision names."""
    adds = _adds(fates)
    return tuple(sorted({add.tag for add in adds} - {tag for add in adds for tag in add.saw})) or (_NONE,)


def side_by_side(fates: Fates, decisions: Sequence[Fate]) -> Iterator[tuple[Fate, Fate]]:
    """Where a revert has taken a record away, its follower may have seen any before it."""
    seen: dict[str, int] = {_NONE: 0}  # For each record, a bit for itself and for each that its writer saw.
    adds = sorted(_adds(fates), key=rank_of)
    for at, add in enumerate(adds):
        seen[add.tag] = 1 << at
        for tag in add.saw:
            seen[add.tag] |= seen.get(tag, (1 << at) - 1)
    live = {key: fate for fate in decisions for key in fate.keys}
    alive = sum(1 << at for at, add in enumerate(adds) if add.tag in live)
    for at, add in enumerate(adds):
        unseen = alive & ~seen[add.tag] & ((1 << at) - 1) if add.tag in live else 0
        while unseen:
            other = adds[last := unseen.bit_length() - 1]
            unseen ^= 1 << last
            if live[other.tag] is not live[add.tag]:
                yield live[other.tag], live[add.tag]


def _adds(fates: Fates) -> list[Record]:
    return [
        r for r in fates.records.values() if r.saw and not r.keys and r.kind == DECISION and RANK in r.writes
    ]
