"""Recall for one reader. Every call first brings the index up to date with the files."""

import sqlite3
import time
from collections.abc import Callable, Collection, Sequence
from datetime import date
from typing import NamedTuple, Self, TypeVar

from git_alltoone.model.notes import PRIVATE, SCOPES, WORK
from git_alltoone.search import index, lookup, vectors
from git_alltoone.search.database import PATIENCE, Database
from git_alltoone.search.documents import Document, Source
from git_alltoone.search.linked_hits import CommittedWith
from git_alltoone.search.lookup import Filter
from git_alltoone.search.marks import Marks
from git_alltoone.search.query import parse_query
from git_alltoone.search.ranking import TOP, Hit, Search, newest, rank
from git_alltoone.search.weights import Clock, Mark, has_faded

T = TypeVar("T")


class Tally(NamedTuple):
    level: str
    kind: str
    scope: str
    is_note: bool
    number: int


class Tidied(NamedTuple):
    sunk: list[Document]
    raised: list[Document]  # Sunk before, and recalled since.


class Engine:
    """Readers who may not see private notes get an index of their own that never held one.

    So nothing can carry a private note to them: not a neighbour, a hop, a count or a score.
    """

    def __init__(
        self,
        index_path: str,
        marks_path: str,
        sources: Callable[[], Sequence[Source]],
        reader: str = PRIVATE,
        half_life_days: float = 30,
        progress: index.Progress | None = None,
        committed_with: CommittedWith = lambda _: (),
        only_private: bool = False,
        patience: float = PATIENCE,
    ) -> None:
        if reader not in SCOPES:
            raise ValueError(reader)
        self._with_private = reader == PRIVATE
        self._database = Database(index_path if self._with_private else f"{index_path}.shared", patience)
        self._marks = Marks(marks_path)
        self._sources = sources
        self._readable = Filter(scopes=(WORK,) if reader == WORK else (PRIVATE,) if only_private else ())
        self._half_life_days = half_life_days
        self._progress = progress
        self._committed_with = committed_with
        self.problems: list[str] = []  # The files that the last call had to leave out.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()
        self._marks.close()

    def search(
        self,
        text: str,
        limit: int = 10,
        kinds: Sequence[str] = (),
        moods: Sequence[int] = (),
        hops: int = 0,
        freshen: bool = True,
        other_phrasings: Sequence[str] = (),
        meaning: vectors.Meaning | None = None,
        ids: Collection[str] = (),
        but_ids: Collection[str] = (),
    ) -> list[Hit]:
        """With kinds and no words at all, it lists those kinds, newest first."""
        clock = self._clock()
        texts = dict.fromkeys(filter(None, map(str.strip, (text, *other_phrasings))))
        phrasings = [parse_query(text, date.today()) for text in texts]
        wanted = self._readable._replace(kinds=kinds, moods=moods, ids=ids, but_ids=but_ids)

        def find(db: sqlite3.Connection) -> list[Hit]:
            search = Search(
                db, self._marks, clock, wanted, min(limit, 10**9), meaning.model if meaning else None
            )
            if kinds and not phrasings:
                return newest(search)
            return rank(search, phrasings, self._committed_with if hops else None)

        hits = self._read(find, meaning=meaning)
        if freshen:
            recalled = {
                hit.document.id: hit.entry.time
                for hit in hits[:TOP]
                if (hit.matched or hit.by_meaning) and not hit.via
            }
            known = self._marks.of(recalled)
            self._marks.freshen(
                {id_: clock.freshened(max(at, known.get(id_, Mark()).time)) for id_, at in recalled.items()}
            )
        return hits

    def quick_audit(self, work: Callable[[sqlite3.Connection, Filter], T], wanted: Filter) -> T:
        """For a hook, which can't wait for a large file to be indexed, and so goes without it."""
        sources = [source for source in self._sources() if self._with_private or not source.is_private]
        scopes = [scope for scope in wanted.scopes if scope in (self._readable.scopes or SCOPES)]

        def fresh(db: sqlite3.Connection) -> T:
            behind = index.refresh(db, sources, self._with_private, None, is_hurried=True)
            return work(db, wanted._replace(scopes=scopes, but_files=behind))

        return self._database.run(fresh)

    def story(self, day: str) -> list[Document]:
        """The day's notes in order, after what has a date but no time."""
        return self._documents("day = ? ORDER BY is_note, time, place", day)

    def find(self, reference: str, level: str = "") -> list[Document]:
        """Notes and lessons, by id, the caller's id, their text, a piece of it or the start of an id."""
        tests = (
            "id = casefold(?)",
            "ref = ?",
            "text = ?",
            "has_fragment(text, ?)",
            "starts_id(id, ?)",
        )
        found = (
            self._documents(
                f"(is_note OR kind = 'lesson') AND ? IN ('', level) AND {test} LIMIT 1000",
                level,
                *[reference] * test.count("?"),
            )
            for test in tests
        )
        return next(filter(None, found), []) if reference else []

    def scrub(self) -> None:
        """FTS5 keeps the words of what was removed until it merges its segments."""
        self._read(lambda db: db.execute("INSERT INTO search (search) VALUES ('optimize')"), "IMMEDIATE")

    def tallies(self) -> list[Tally]:
        tests, values = self._readable.sql()
        groups = "level, kind, scope, is_note"
        sql = f"SELECT {groups}, count(DISTINCT id) FROM docs WHERE 1{tests} GROUP BY {groups}"
        return self._read(lambda db: [Tally(*row) for row in db.execute(sql, values)])

    def sunk(self) -> list[Document]:
        ids = self._marks.sunk()
        return (
            [note for note in self._documents("is_note ORDER BY time, place") if note.id in ids]
            if ids
            else []
        )

    def tidy(self, dry_run: bool = False) -> Tidied:
        tests, values = self._readable.sql()
        entries = self._read(lambda db: lookup.select(db, f"is_note{tests} ORDER BY time, place", values))
        known = self._marks.of(entry.document.id for entry in entries)
        clock, result = self._clock(), Tidied([], [])
        for entry in entries:
            mark = known.get(entry.document.id, Mark())
            if has_faded(entry.document, entry.time, mark, clock) != mark.is_sunk:
                (result.raised if mark.is_sunk else result.sunk).append(entry.document)
        if not dry_run:
            self.sink(result)
        return result

    def sink(self, tidied: Tidied) -> None:
        self._marks.sink({d.id: True for d in tidied.sunk} | {d.id: False for d in tidied.raised})

    def _clock(self) -> Clock:
        return Clock(time.time(), self._half_life_days)

    def _documents(self, where: str, *values: object) -> list[Document]:
        tests, scopes = self._readable.sql()
        entries = self._read(lambda db: lookup.select(db, f"1{tests} AND {where}", [*scopes, *values]))
        return list(
            {(entry.document.id, entry.document.source): entry.document for entry in entries}.values()
        )

    def _read(
        self, work: Callable[[sqlite3.Connection], T], mode: str = "", meaning: vectors.Meaning | None = None
    ) -> T:
        sources = [source for source in self._sources() if self._with_private or not source.is_private]

        def fresh(db: sqlite3.Connection) -> T:
            index.refresh(db, sources, self._with_private, self._progress)
            if meaning:
                vectors.complete(db, meaning)
            with db:
                db.execute(f"BEGIN {mode}")  # One view of the index, whatever others write meanwhile.
                self.problems = index.problems(db)
                return work(db)

        return self._database.run(fresh)
