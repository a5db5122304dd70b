"""The documents' vectors in the index. A vector goes with its row, so only what changed needs a new one."""

import sqlite3
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from git_alltoone.locale import _
from git_alltoone.model.errors import ModelFailed
from git_alltoone.search.index import Progress
from git_alltoone.search.lookup import Filter

_BATCH = 32  # All that an interruption loses.
_SCANNED = 1000


class Model(Protocol):
    id: str

    def vectors(self, texts: Sequence[str]) -> list[bytes]: ...

    def likeness_to(self, query: str) -> Callable[[Sequence[bytes]], list[float]]:
        """For each vector, in standard deviations above what unrelated texts have."""


class Meaning(NamedTuple):
    """How a search gets its vectors."""

    model: Model
    seconds: float  # How long it may spend on making those that are missing.
    progress: Progress | None = None  # In documents.


def complete(db: sqlite3.Connection, meaning: Meaning) -> None:
    """It holds no lock while the model runs, and keeps each batch as soon as it is made."""
    model, deadline = meaning.model, time.monotonic() + meaning.seconds
    lacks_one = "NOT EXISTS (SELECT 1 FROM vectors INDEXED BY by_model WHERE model = ? AND row = docs.row)"
    # By length, so that a batch needs little padding.
    found = db.execute(
        f"SELECT row FROM docs INDEXED BY by_file WHERE {lacks_one} ORDER BY length(text)", [model.id]
    )
    missing = [row for (row,) in found]
    for done in range(0, len(missing), _BATCH):
        if done and time.monotonic() > deadline:
            fix = _("each search makes more, and git alltoone recall in a terminal makes them all")
            raise ModelFailed(_("{count} texts have no vector yet", count=len(missing) - done), fix)
        if meaning.progress and len(missing) > _BATCH:
            meaning.progress(done, len(missing))
        rows = ", ".join(map(str, missing[done : done + _BATCH]))
        batch = db.execute(f"SELECT row, text FROM docs WHERE row IN ({rows}) AND {lacks_one}", [model.id])
        _add(db, model, dict(batch))
    if meaning.progress and len(missing) > _BATCH:
        meaning.progress(len(missing), len(missing))


def likenesses(db: sqlite3.Connection, model: Model, query: str, wanted: Filter) -> dict[int, float]:
    """Of all that is wanted, by row."""
    likeness, (tests, values) = model.likeness_to(query), wanted.sql()
    tables = "vectors NOT INDEXED" + (" CROSS JOIN docs USING (row)" if tests else "")
    stored = db.execute(f"SELECT row, vector FROM {tables} WHERE model = ?{tests}", [model.id, *values])
    found: dict[int, float] = {}
    while block := dict(stored.fetchmany(_SCANNED)):
        try:
            found.update(zip(block, likeness(list(block.values())), strict=True))
        except (ValueError, TypeError):
            raise sqlite3.DatabaseError("a vector is damaged") from None
    return found


def _add(db: sqlite3.Connection, model: Model, texts: dict[int, str]) -> None:
    vectors = model.vectors(list(texts.values())) if texts else []
    with db:
        db.execute("BEGIN IMMEDIATE")
        # Another process may have given the row to another text meanwhile.
        db.executemany(
            "INSERT OR REPLACE INTO vectors SELECT row, ?, ? FROM docs WHERE row = ? AND text = ?",
            [(model.id, vector, *item) for vector, item in zip(vectors, texts.items(), strict=True)],
        )
