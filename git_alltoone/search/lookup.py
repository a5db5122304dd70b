"""Reading the index. Each search touches a bounded number of rows, however much is remembered."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from git_alltoone.search.documents import Document
from git_alltoone.search.index import STORED
from git_alltoone.search.query import Query
from git_alltoone.search.relevance import IndexedDocument, Pool, Term
from git_alltoone.text.terms import are_related

_CANDIDATES = 300
_MOST_RANKED = 10_000  # FTS5 scores every row that matches, at a few microseconds each.
_MOST_RELATIVES = 8


class Filter(NamedTuple):
    """Empty means any."""

    scopes: Sequence[str] = ()
    kinds: Sequence[str] = ()
    moods: Sequence[int] = ()
    but_files: Sequence[int] = ()  # Of the index, whose rows are out of date. Only `sql` knows of them.
    ids: Collection[str] = ()
    but_ids: Collection[str] = ()

    def admits(self, entry: IndexedDocument) -> bool:
        if entry.document.id in self.but_ids or (self.ids and entry.document.id not in self.ids):
            return False
        values = (entry.document.scope, entry.document.kind, entry.document.mood)
        return all(not allowed or value in allowed for allowed, value in zip(self[:3], values, strict=True))

    def sql(self) -> tuple[str, list[object]]:
        columns = zip(("scope", "kind", "mood"), self[:3], strict=True)
        tests = "".join(f" AND {column} IN ({_marks(allowed)})" for column, allowed in columns if allowed)
        tests += f" AND file NOT IN ({_marks(self.but_files)})" if self.but_files else ""
        lists = {test: ids for test, ids in (("IN", self.ids), ("NOT IN", self.but_ids)) if ids}
        tests += "".join(f" AND id {test} (SELECT value FROM json_each(?))" for test in lists)
        ids = (json.dumps(list(ids)) for ids in lists.values())
        return tests, [*self.scopes, *self.kinds, *self.moods, *self.but_files, *ids]


def select(db: sqlite3.Connection, where: str, values: Sequence[object] = ()) -> list[IndexedDocument]:
    rows = db.execute(
        f"SELECT row, time, place, speaker, asked, terms, {STORED} FROM docs WHERE {where}", values
    )
    return [IndexedDocument(r[0], r[1], r[2], r[3], r[4], r[5], Document._make(r[6:])) for r in rows]


def gather(db: sqlite3.Connection, query: Query, wanted: Filter, limit: int) -> Pool:
    count, length = db.execute("SELECT total(count), total(length) FROM files").fetchone()
    stems = [*query.keys, *query.hints]
    terms = [term for stem in stems if (term := find_term(db, stem, stem in query.keys)).docs]
    most = max(_CANDIDATES, 2 * limit)
    rows = _best_rows(db, [term for term in terms if term.is_key], wanted, most)
    if query.period and (query.period.day or query.is_only_period):
        tests, values = wanted.sql()
        dated = f"SELECT row FROM docs WHERE is_note AND day GLOB ?{tests} ORDER BY day DESC LIMIT {most}"
        rows += [row for (row,) in db.execute(dated, [query.period.pattern(), *values])]
    return widened(db, Pool(terms, {}, {}, int(count), max(length, 1) / max(count, 1)), rows)


def widened(db: sqlite3.Connection, pool: Pool, rows: Iterable[int]) -> Pool:
    """With these rows, and those around each in its thread."""
    added = {entry.row: entry for entry in by_rows(db, rows)}
    entries, nearby = {**pool.entries, **added}, dict(pool.nearby)
    for entry in added.values():
        if entry.document.thread:
            run = _run(db, entry)
            for at, row in enumerate(run):
                near = {d: run[at + d] for d in (-2, -1, 1, 2) if 0 <= at + d < len(run)}
                nearby[row] = {**nearby.get(row, {}), **near}
    entries.update((entry.row, entry) for entry in by_rows(db, nearby.keys() - entries.keys()))
    return pool._replace(entries=entries, nearby=nearby)


def by_rows(db: sqlite3.Connection, rows: Iterable[int]) -> list[IndexedDocument]:
    return select(db, f"row IN ({', '.join(map(str, rows))})")


def same_day(db: sqlite3.Connection, entry: IndexedDocument, wanted: Filter) -> list[IndexedDocument]:
    """The notes written just before and just after it."""
    tests, values = wanted.sql()
    where = f"is_note AND day = ? AND level = ? AND id != ?{tests} AND (time, place, row)"
    document = entry.document
    values = [document.at[:10], document.level, document.id, *values, entry.time, entry.place, entry.row]
    return [
        *select(db, f"{where} < (?, ?, ?) ORDER BY time DESC, place DESC, row DESC LIMIT 1", values),
        *select(db, f"{where} > (?, ?, ?) ORDER BY time, place, row LIMIT 1", values),
    ]


def newest(db: sqlite3.Connection, wanted: Filter, most: int) -> list[IndexedDocument]:
    """An open item with no date is of the present."""
    tests, values = wanted.sql()
    order = "(time OR is_note OR status != ''), time DESC, status != '', place DESC, id"
    return select(db, f"1{tests} ORDER BY {order} LIMIT {most}", values)


def likeliest(db: sqlite3.Connection, terms: Iterable[str]) -> list[IndexedDocument]:
    """The few documents that share most with these terms."""
    known = [
        Term(term, (), docs, True)
        for term in list(dict.fromkeys(terms))[:200]
        if (docs := frequency(db, term))
    ]
    return by_rows(db, _best_rows(db, known, Filter(), 10))


def sharing_most(
    db: sqlite3.Connection, counts: Mapping[str, int], wanted: Filter, most: int
) -> list[IndexedDocument]:
    """With the terms that `counts` has the frequencies of."""
    known = [Term(term, (), docs, True) for term, docs in counts.items()]
    return by_rows(db, _best_rows(db, known, wanted, most)[: 2 * most])


def size(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT total(count) FROM files").fetchone()[0])


def frequencies(db: sqlite3.Connection, terms: Iterable[str]) -> dict[str, int]:
    listed = ", ".join(f"'{term}'" for term in terms)  # Letters and digits only.
    return dict(db.execute(f"SELECT term, docs FROM vocabulary WHERE term IN ({listed})"))


def terms_starting(db: sqlite3.Connection, start: str) -> list[str]:
    rows = db.execute(
        "SELECT term FROM vocabulary WHERE term >= :start AND term < :start || char(0x10FFFF)",
        {"start": start},
    )
    return [term for (term,) in rows]


def frequency(db: sqlite3.Connection, term: str) -> int:
    found = db.execute("SELECT docs FROM vocabulary WHERE term = ?", (term,)).fetchone()
    return int(found[0]) if found else 0


def commonest(db: sqlite3.Connection, terms: Iterable[str]) -> list[str]:
    """The one of these that most documents hold, if any does."""
    listed = ", ".join(f"'{term}'" for term in terms)  # Letters only, and too many to bind in old SQLite.
    rows = db.execute(
        f"SELECT term FROM vocabulary WHERE term IN ({listed}) ORDER BY docs DESC, term LIMIT 1"
    )
    return [term for (term,) in rows]


def has_phrase(db: sqlite3.Connection, *terms: str) -> bool:
    found = db.execute("SELECT 1 FROM search WHERE search MATCH ? LIMIT 1", [_any([" ".join(terms)])])
    return found.fetchone() is not None


def find_term(db: sqlite3.Connection, stem: str, is_key: bool = True) -> Term:
    docs = frequency(db, stem)
    relatives: list[tuple[int, str]] = []
    if len(stem) >= 4 and stem.isalpha():
        similar = db.execute(
            "SELECT docs, term FROM vocabulary WHERE term = :short OR (term >= :start"
            " AND term < :start || char(0x10FFFF) AND term NOT GLOB '*[0-9]*') LIMIT 500",
            {"short": stem[:4], "start": stem[: 4 if len(stem) < 7 else 5]},
        )
        relatives = sorted((pair for pair in similar if are_related(stem, pair[1])), reverse=True)
        del relatives[_MOST_RELATIVES:]
    return Term(stem, tuple(term for _, term in relatives), docs + sum(n for n, _ in relatives) / 2, is_key)


def _best_rows(db: sqlite3.Connection, terms: list[Term], wanted: Filter, most: int) -> list[int]:
    """By the rarer terms. Those too common to rank in time narrow the search instead of widening it."""
    terms = sorted(terms, key=lambda term: term.docs)
    groups = [_any((term.stem, *term.relatives)) for term in terms]
    rare = sum(sum(term.docs for term in terms[: n + 1]) <= _MOST_RANKED for n in range(len(terms)))
    rows = _ranked(db, " OR ".join(groups[:rare]), wanted, most) if rare else []
    if rare < len(terms):
        rows += _ranked(db, " AND ".join(groups), wanted, most)
        rest = " OR ".join(groups[max(rare, 1) :][:4])
        if rest:
            rows += _ranked(db, f"({' OR '.join(groups[: max(rare, 1)])}) AND ({rest})", wanted, most)
        if len(set(rows)) < most:
            rows += _ranked(db, " OR ".join(groups[rare:][:4]), wanted, most)
    return rows


def _ranked(db: sqlite3.Connection, match: str, wanted: Filter, most: int) -> list[int]:
    tests, values = wanted.sql()
    tables = "search CROSS JOIN docs ON row = search.rowid" if tests else "search"
    newest = (
        f"SELECT search.rowid AS found, bm25(search) AS score FROM {tables} WHERE search MATCH ?{tests}"
        f" ORDER BY search.rowid DESC LIMIT {_MOST_RANKED}"
    )
    best = db.execute(
        f"SELECT found FROM ({newest}) ORDER BY score, found DESC LIMIT {most}", [match, *values]
    )
    return [row for (row,) in best]


def _run(db: sqlite3.Connection, entry: IndexedDocument) -> list[int]:
    """Its row with the two before and the two after it in its thread."""
    rows = "SELECT row FROM docs WHERE thread != '' AND thread = ? AND (time, place, row)"
    values = (entry.document.thread, entry.time, entry.place, entry.row)
    before = db.execute(
        f"{rows} < (?, ?, ?) ORDER BY time DESC, place DESC, row DESC LIMIT 2", values
    ).fetchall()
    after = db.execute(f"{rows} > (?, ?, ?) ORDER BY time, place, row LIMIT 2", values).fetchall()
    return [row for (row,) in (*reversed(before), (entry.row,), *after)]


def _any(terms: Iterable[str]) -> str:
    # A term is letters and digits only, so inside quotes it is never FTS5 syntax.
    return "(" + " OR ".join(f'"{term}"' for term in terms) + ")"


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))
