"""A model's say in a search of the past. It reads the best matches by words first, and the rest as it can."""

import sqlite3
import time
from collections.abc import Callable, Sequence
from heapq import nlargest
from math import log

from git_alltoone.past import index
from git_alltoone.past.evidence import Found
from git_alltoone.past.ranking import Source, best_first
from git_alltoone.search.vectors import Model

_BATCH = 8
_START = 400  # Characters of a passage that the model reads.
_MOST_VECTORS = 5000  # Of the newest passages that are more than a title.
_MOST_ALIKE = 20
_WORTH = 1.2  # In strength, of one standard deviation of likeness.
_BAR, _BAR_RISE = 0.8, 0.26  # The more passages there are, the more alike the best of them is by chance.
_WAITING = f"""
    SELECT row FROM (SELECT row FROM passages WHERE body != '' ORDER BY time DESC LIMIT {_MOST_VECTORS})
    WHERE row NOT IN (SELECT row FROM vectors WHERE model = ?)
"""


def waiting(db: sqlite3.Connection, model: Model) -> list[int]:
    return [row for (row,) in db.execute(_WAITING, [model.id])]


def add_vectors(
    db: sqlite3.Connection,
    model: Model,
    rows: Sequence[int],
    deadline: float,
    report: Callable[[int], None] = lambda _: None,
) -> None:
    lacks_one = "row NOT IN (SELECT row FROM vectors WHERE model = ?)"
    for start in range(0, len(rows), _BATCH):
        if time.monotonic() > deadline:
            return
        report(start)
        listed = ", ".join(map(str, rows[start : start + _BATCH]))
        if entries := index.select(db, f"row IN ({listed}) AND {lacks_one}", [model.id]):
            vectors = model.vectors([entry.passage.text[:_START] for entry in entries])
            with index.writing(db):  # Another process may have built the index anew meanwhile.
                db.executemany(
                    "REPLACE INTO vectors SELECT row, ?, ? FROM passages WHERE row = ? AND id = ?",
                    [(model.id, v, e.row, e.passage.id) for v, e in zip(vectors, entries, strict=True)],
                )


def likenesses(source: Source, model: Model, query: str) -> dict[int, float]:
    """By row, above what the best of so many unrelated passages would have."""
    stored = source.db.execute("SELECT row, vector FROM vectors WHERE model = ?", [model.id])
    likeness, found = model.likeness_to(query), dict[int, float]()
    while block := dict(stored.fetchmany(1000)):
        try:
            found.update(zip(block, likeness(list(block.values())), strict=True))
        except (ValueError, TypeError):
            raise sqlite3.DatabaseError("a vector is damaged") from None
    bar = _BAR + _BAR_RISE * log(len(found) + 70)
    return {row: value - bar for row, value in found.items() if source.has(row)}


def most_alike(alike: dict[int, float]) -> list[int]:
    return [row for row in nlargest(_MOST_ALIKE, alike, key=alike.__getitem__) if alike[row] > 0]


def blended(found: Sequence[Found], alike: dict[int, float]) -> list[Found]:
    def blend(one: Found) -> Found:
        gain = _WORTH * alike.get(one.entry.row, -1)
        share = max(gain, 0) / (max(gain, 0) + 10 * one.coverage + 1e-9)
        return one._replace(strength=one.strength + gain, by_meaning=share)

    return best_first(map(blend, found))
