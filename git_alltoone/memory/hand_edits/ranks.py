"""The ranks of lines that were typed or moved by hand."""

from collections.abc import Collection, Iterator, Mapping
from itertools import groupby

from git_alltoone.formats.details_file import as_named
from git_alltoone.memory.listing import Listing
from git_alltoone.memory.recorder import Recorder
from git_alltoone.model.changes import CHANGED, NEXT, Change
from git_alltoone.model.items import TASK, Item
from git_alltoone.model.records import LATER_RANKS
from git_alltoone.records.fate import Fates
from git_alltoone.text.order import longest_rising


def place_lines(
    recorder: Recorder, listing: Listing, lines: Mapping[str, Item], new: Collection[str]
) -> Iterator[tuple[str, float]]:
    """Records the moves within one list, and gives the words and the rank of each of its new lines."""
    fates = {key: fate for key, line in lines.items() if (fate := recorder.fates.live(line))}
    places = {key: p for key in fates if (p := listing.position(lines[key])) is not None}
    rising = longest_rising(place for key, place in places.items() if lines[key].kind == TASK)
    moved = {key for key, place in places.items() if lines[key].kind == TASK and place not in rising}
    order = [key for key in lines if key in fates or key in new]
    ranks = _ranks([None if key in new or key in moved else fates[key].rank for key in order], recorder.fates)
    for key, rank in zip(order, ranks, strict=True):
        if key in new:
            yield key, rank
        elif key in moved:
            did = NEXT if key == order[0] else CHANGED
            recorder.write(Change(as_named(lines[key]), did), fates[key], rank=rank)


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
