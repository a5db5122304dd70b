"""The tables of an index of passages. A look-up reads a bounded number of rows, however many there are."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from git_alltoone.past.passage import Entry, Passage, Terms
from git_alltoone.text.terms import are_related

# Raise it with any change to the tables, the terms or what counts as noise: older indexes are then rebuilt.
VERSION = 2
_COLUMNS = ", ".join((*Passage._fields, *Terms._fields))
# In `search` a passage has three rows, from three times its own: the title, and what body and code add.
_SCHEMA = f"""
    CREATE TABLE passages (row INTEGER PRIMARY KEY, {_COLUMNS});
    CREATE INDEX by_reference ON passages (refers_to) WHERE refers_to != '';
    CREATE TABLE vocabulary (term TEXT PRIMARY KEY, passages) WITHOUT ROWID;
    CREATE VIRTUAL TABLE search USING fts5 (terms, content='', tokenize=ascii, detail=none, columnsize=0);
    CREATE TABLE vectors (row INTEGER PRIMARY KEY, model TEXT, vector);
    PRAGMA user_version = {VERSION}
"""
_TOTAL = ""  # In `vocabulary`, every passage holds this term.


def prepare(db: sqlite3.Connection, more_tables: str) -> None:
    db.execute("PRAGMA synchronous = OFF")  # If the power fails, it is built again.
    if _version(db) == 0:
        with writing(db):
            for statement in f"{_SCHEMA};{more_tables}".split(";") if _version(db) == 0 else ():
                db.execute(statement)
    if _version(db) != VERSION:
        raise sqlite3.DatabaseError("the index is of another version")


@contextmanager
def writing(db: sqlite3.Connection) -> Iterator[None]:
    with db:
        db.execute("BEGIN IMMEDIATE")
        yield


def add(db: sqlite3.Connection, entries: Sequence[Entry]) -> None:
    """A word that a chat goes on using is no commoner for that, so it counts once in a few turns."""
    rows: list[tuple[int, str]] = []
    counts, lately = Counter({_TOTAL: len(entries)}), dict[tuple[str, str], int]()
    for row, passage, terms in entries:
        title, body = set(terms.title.split()), set(terms.body.split())
        rows += ((3 * row, " ".join(title)), (3 * row + 1, " ".join(body - title)))
        held = title | body
        if passage.thread:
            held = {term for term in held if row - lately.get((passage.thread, term), -99) > 8}
            lately.update({(passage.thread, term): row for term in held})
        counts.update(held)
    marks = ", ".join("?" * (1 + len(Passage._fields) + len(Terms._fields)))
    db.executemany(f"INSERT INTO passages VALUES ({marks})", [(e.row, *e.passage, *e.terms) for e in entries])
    _index(db, rows, counts)


def add_code(db: sqlite3.Connection, code: dict[int, list[str]]) -> None:
    rows, counts = [], Counter[str]()
    for row, _, terms in by_rows(db, code):
        new = set(code[row]).difference(terms.title.split(), terms.body.split())
        db.execute("UPDATE passages SET code = ? WHERE row = ?", (" ".join(code[row]), row))
        rows.append((3 * row + 2, " ".join(new)))
        counts.update(new)
    _index(db, rows, counts)


def size(db: sqlite3.Connection) -> int:
    return frequencies(db, [_TOTAL]).get(_TOTAL, 0)


def frequencies(db: sqlite3.Connection, terms: Collection[str]) -> dict[str, int]:
    """How many passages hold each of those that any does."""
    listed = ", ".join(f"'{term}'" for term in terms)  # Letters and digits only.
    return dict(db.execute(f"SELECT term, passages FROM vocabulary WHERE term IN ({listed})"))


def relatives(db: sqlite3.Connection, term: str) -> list[str]:
    """Forms of it that the stemmer leaves apart."""
    start = term[: 5 if term.isascii() else 4]
    alike = db.execute(
        "SELECT term FROM vocabulary WHERE term >= ?1 AND term < ?1 || char(0x10FFFF) LIMIT 50", [start]
    )
    return [other for (other,) in alike if other.isalpha() and are_related(term, other)]


def holders(db: sqlite3.Connection, terms: Iterable[str], most: int) -> list[tuple[int, int]]:
    """The rows of passages that hold all of these terms in one place, with the number of that place."""
    match = " ".join(f'"{term}"' for term in terms)
    return db.execute(
        "SELECT rowid / 3, rowid % 3 FROM search WHERE search MATCH ? LIMIT ?", (match, most)
    ).fetchall()


def select(db: sqlite3.Connection, where: str, values: Sequence[object] = ()) -> list[Entry]:
    cut = 1 + len(Passage._fields)
    rows = db.execute(f"SELECT row, {_COLUMNS} FROM passages WHERE {where}", values)
    return [Entry(row[0], Passage._make(row[1:cut]), Terms._make(row[cut:])) for row in rows]


def by_rows(db: sqlite3.Connection, rows: Iterable[int]) -> list[Entry]:
    return select(db, f"row IN ({', '.join(map(str, rows))})")


def _index(db: sqlite3.Connection, rows: list[tuple[int, str]], counts: Counter[str]) -> None:
    db.executemany("INSERT INTO search (rowid, terms) VALUES (?, ?)", [row for row in rows if row[1]])
    db.executemany(
        "INSERT INTO vocabulary VALUES (?, ?)"
        " ON CONFLICT (term) DO UPDATE SET passages = passages + excluded.passages",
        sorted(counts.items()),
    )


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
