"""The ranks of lines that were typed or moved by hand."""

from collections.abc import Collection, Iterator, Mapping
from itertools import groupby

from git_alltoone.formats.details_file import as_named
from git_alltoone.memory.listing import Listing
from git_alltoone.memory.memory import QUEUED
from git_alltoone.memory.recorder import Recorder
from git_alltoone.model.changes import CHANGED, NEXT, Change
from git_alltoone.model.items import TASK, Item
from git_alltoone.model.records import LATER_RANKS
from git_alltoone.records.fate import Fates
from git_alltoone.text.order import longest_rising


def place_lines(
    recorder: Recorder,
    listing: Listing,
    lines: Mapping[str, Item],
    new: Collection[str],
    seen: Collection[str],
) -> Iterator[tuple[str, float]]:
    """Records the moves within one list, and gives the words and the rank of each of its new lines."""
    fates = {key: fate for key, line in lines.items() if (fate := recorder.fates.live(line))}
    places = {key: p for key in fates if (p := listing.position(lines[key])) is not None}
    is_queued = any(line.kind in QUEUED for line in lines.values())
    rising = longest_rising(places.values())
    moved = {key for key, place in places.items() if is_queued and place not in rising}
    order = [key for key in lines if key in fates or key in new]
    if is_queued and not moved:
        strays = _strays({key: fate.rank for key, fate in fates.items()}, seen)
        order = [key for key in order if key not in strays]
    known = [None if key in new or key in moved else fates[key].rank for key in order]
    known = _without_ties(known) if is_queued else known
    ranks = _ranks(known, recorder.fates) if is_queued else _ranks_ahead(known, recorder.fates)
    for key, old, rank in zip(order, known, ranks, strict=True):
        if key in new:
            yield key, rank
        elif old is None:
            did = NEXT if key == order[0] and lines[key].kind == TASK else CHANGED
            recorder.write(Change(as_named(lines[key]), did), fates[key], rank=rank)


def _strays(ranks: Mapping[str, float], seen: Collection[str]) -> set[str]:
    """Lines that the typist never saw, and that a merge has put too high. They must place no new line."""
    found, lowest = set(), float("inf")
    for key, rank in reversed(list(ranks.items())):
        if key in seen:
            lowest = min(lowest, rank)
        elif rank > lowest:
            found.add(key)
    return found


def _without_ties(known: list[float | None]) -> list[float | None]:
    """Items that clones added side by side share a rank. To make room between them, the later ones move."""
    found: list[float | None] = []
    last = None
    for rank in known:
        is_tied = rank == last and found[-1:] == [None]
        found.append(None if is_tied else rank)
        last = last if rank is None else rank
    return found


def _ranks_ahead(known: list[float | None], fates: Fates) -> list[float]:
    """For a list whose lines may be out of order. A new line goes ahead of all that stand below it."""
    ranks: list[float] = []
    for is_gap, run in groupby(known, lambda rank: rank is None):
        values = list(run)
        if not is_gap:
            ranks += (rank for rank in values if rank is not None)
        elif below := [rank for rank in known[len(ranks) :] if rank is not None]:
            high = min(below)
            above = [rank for rank in ranks if rank < high]
            ranks += _ranks([*sorted(above)[-1:], *values, high], fates)[bool(above) : -1]
        else:
            ranks += _ranks([*sorted(ranks)[-1:], *values], fates)[bool(ranks) :]
    return ranks


def _ranks(known: list[float | None], fates: Fates) -> list[float]:
    """Fills the gaps, each between the ranks around it."""
    ranks: list[float] = []
    low, at = None, 0
    for is_gap, run in groupby(known, lambda rank: rank is None):
        values = list(run)
        at += len(values)
        if not is_gap:
            ranks += (rank for rank in values if rank is not None)
            low = max(ranks)
            continue
        high = next((rank for rank in known[at:] if rank is not None and (low is None or rank > low)), None)
        if high is None or (high >= LATER_RANKS and (low or 0) < LATER_RANKS):
            start, step = fates.next_rank(is_later=(low or 0) >= LATER_RANKS) - 1, 1.0
        elif low is None:
            start, step = fates.first_rank() - len(values), 1.0
        else:
            start, step = low, (high - low) / (len(values) + 1)
        ranks += (start + step * (n + 1) for n in range(len(values)))
    return ranks
