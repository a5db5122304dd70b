"""The SQLite index: a copy of the files that follows them, and that can be thrown away."""

import os
import re
import sqlite3
import time
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from git_alltoone.formats.decoding import BOM, decode_merged
from git_alltoone.model.bounds import FILE_BYTES
from git_alltoone.model.errors import Refusal
from git_alltoone.model.notes import PRIVATE
from git_alltoone.search.documents import Document, Source
from git_alltoone.search.links import links_of
from git_alltoone.text.dates import seconds
from git_alltoone.text.secrets import mask
from git_alltoone.text.terms import terms

Progress = Callable[[int, int], None]  # Bytes done, and in all.

# Raise it with any change to the tables, the terms or a parser: older indexes are then rebuilt.
VERSION = 4
_SIGNATURE = b"A2o1"
STORED = ", ".join(Document._fields)
_SCHEMA = f"""
    CREATE TABLE files (
        file INTEGER PRIMARY KEY, path BLOB UNIQUE, stamp, size, crc, problem, count, length);
    CREATE TABLE docs (
        row INTEGER PRIMARY KEY, file, place, time, day, speaker, asked, {STORED}, terms);
    CREATE INDEX by_file ON docs (file);
    CREATE INDEX by_id ON docs (id);
    CREATE INDEX by_day ON docs (day, time, place) WHERE is_note;
    CREATE INDEX by_thread ON docs (thread, time, place) WHERE thread != '';
    CREATE TABLE links (row, name, key, PRIMARY KEY (row, name, key)) WITHOUT ROWID;
    CREATE INDEX by_key ON links (key);
    CREATE TABLE vectors (row INTEGER PRIMARY KEY, model TEXT, vector);
    CREATE INDEX by_model ON vectors (model);
    CREATE TABLE vocabulary (term TEXT PRIMARY KEY, docs) WITHOUT ROWID;
    CREATE VIRTUAL TABLE search USING fts5 (terms, content='', tokenize=ascii);
    PRAGMA application_id = {int.from_bytes(_SIGNATURE)};
    PRAGMA user_version = {VERSION}
"""
# A file this fresh could change again within its file system's tick, so its stamp proves nothing.
_RACY_NS = 2_000_000_000
_BATCH = 2000
_SLOW_BYTES = 300_000


class _Known(NamedTuple):
    file: int
    stamp: str
    size: int
    crc: int


def refresh(
    db: sqlite3.Connection,
    sources: Sequence[Source],
    with_private: bool,
    progress: Progress | None,
    is_hurried: bool = False,
) -> list[int]:
    """Brings the index up to date with the files, in one transaction. Gives those that haste left behind."""
    stats = {os.fsencode(s.path): (s, found) for s in sources if (found := _stats(s))}
    stamps = {path: _stamp(source, found) for path, (source, found) in stats.items()}
    known = _known(db) if _version(db) == VERSION else {}
    stale = [path for path in stats if path not in known or known[path].stamp != stamps[path]]
    skipped = _too_much({path: stats[path] for path in stale}, known) if is_hurried else set()
    behind = [known[path].file for path in skipped if path in known]
    if _version(db) == VERSION and skipped.issuperset(stale) and known.keys() <= stats.keys():
        return behind
    with db:
        db.execute("BEGIN IMMEDIATE")
        if _version(db) == 0:
            for statement in _SCHEMA.split(";"):
                db.execute(statement)
        elif _version(db) != VERSION:
            raise sqlite3.DatabaseError("the index is of another version")
        known = _known(db)  # Another process may have done the work while this one waited.
        stale = [path for path in stats if path not in known or known[path].stamp != stamps[path]]
        stale = [path for path in stale if path not in skipped]
        writer = _Writer(db, with_private, progress, sum(stats[path][1][0].st_size for path in stale))
        for path in known.keys() - stats.keys():
            writer.replace(known[path].file, [])
            db.execute("DELETE FROM files WHERE path = ?", (path,))
        for path in stale:
            source, found = stats[path]
            settled = all(abs(time.time_ns() - stat.st_mtime_ns) > _RACY_NS for stat in found)
            writer.take(source, known.get(path), stamps[path] if settled else "")
        writer.finish()
    return behind


def is_index(path: str) -> bool:
    """Whether the file is ours to overwrite: one of our indexes, empty, or not there."""
    if not os.path.isfile(path):
        return not os.path.lexists(path)
    with open(path, "rb") as file:
        header = file.read(72)
    return not header or header[68:] == _SIGNATURE


def problems(db: sqlite3.Connection) -> list[str]:
    """The files that could not be read, each with its cause."""
    return [problem for (problem,) in db.execute("SELECT problem FROM files WHERE problem != ''")]


def _too_much(
    stale: dict[bytes, tuple[Source, list[os.stat_result]]], known: dict[bytes, _Known]
) -> set[bytes]:
    """The largest changes. What is live is always taken, since a briefing reads it too."""

    def new_bytes(path: bytes) -> int:
        source, (stat, *_) = stale[path]
        has_grown = source.is_log and path in known and stat.st_size >= known[path].size
        return 0 if source.also_reads else stat.st_size - (known[path].size if has_grown else 0)

    paths = sorted((path for path in stale if not stale[path][0].is_private), key=new_bytes)
    totals = zip(paths, accumulate(map(new_bytes, paths)), strict=True)
    return stale.keys() - {path for path, total in totals if total <= _SLOW_BYTES}


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _known(db: sqlite3.Connection) -> dict[bytes, _Known]:
    return {
        path: _Known(*rest) for path, *rest in db.execute("SELECT path, file, stamp, size, crc FROM files")
    }


def _stats(source: Source) -> list[os.stat_result]:
    found = []
    for path in (source.path, *source.also_reads):
        with suppress(FileNotFoundError, NotADirectoryError):
            found.append(os.stat(path))
    return found


def _stamp(source: Source, stats: list[os.stat_result]) -> str:
    return f"{source.level} {[(s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino) for s in stats]}"


class _Writer:
    def __init__(
        self, db: sqlite3.Connection, with_private: bool, progress: Progress | None, total: int
    ) -> None:
        self._db = db
        self._with_private = with_private
        self._progress = progress
        self._total = total
        self._done = self._size = 0
        self._has_reported = False
        self._vocabulary: Counter[str] = Counter()

    def take(self, source: Source, known: _Known | None, stamp: str) -> None:
        path = os.fsencode(source.path)
        if known is None:
            cursor = self._db.execute("INSERT INTO files (path, count, length) VALUES (?, 0, 0)", (path,))
            known = _Known(cursor.lastrowid or 0, "", 0, 0)
        data, problem = b"", ""
        try:
            with open(source.path, "rb") as file:
                data = file.read(FILE_BYTES + 1)
            self._size = len(data)
            self._update(source, known, data)
        except (OSError, Refusal) as error:
            data = b""
            problem = error.message if isinstance(error, Refusal) else f"{source.name}: {error.strerror}"
            self.replace(known.file, [])
        self._done += self._size
        self._db.execute(
            "UPDATE files SET stamp = ?, size = ?, crc = ?, problem = ? WHERE file = ?",
            (stamp, len(data), zlib.crc32(data), problem, known.file),
        )

    def replace(self, file: int, documents: list[Document]) -> None:
        """Makes these the file's documents, and touches only the rows that differ."""
        places = {document: place for place, document in enumerate(documents)}
        moved, gone = [], []
        for row, was, held, *values in self._db.execute(
            f"SELECT row, place, terms, {STORED} FROM docs WHERE file = ?", (file,)
        ):
            place = places.pop(Document._make(values), None)
            if place is None:
                gone.append((row, held))
                self._vocabulary.subtract(set(held.split()))
            elif place != was:
                moved.append((place, row))
        self._db.executemany(
            "INSERT INTO search (search, rowid, terms) VALUES ('delete', ?, ?)", sorted(gone)
        )
        for table in ("docs", "links", "vectors"):
            self._db.executemany(f"DELETE FROM {table} WHERE row = ?", [(row,) for row, _ in gone])
        self._db.executemany("UPDATE docs SET place = ? WHERE row = ?", moved)
        self._count(file, -len(gone), -sum(len(held.split()) for _, held in gone))
        self._add(file, list(places.items()))

    def finish(self) -> None:
        changes = sorted(self._vocabulary.items())
        self._db.executemany(
            "INSERT INTO vocabulary VALUES (?, ?)"
            " ON CONFLICT (term) DO UPDATE SET docs = docs + excluded.docs",
            changes,
        )
        self._db.executemany(
            "DELETE FROM vocabulary WHERE term = ? AND docs <= 0", [(term,) for term, n in changes if n <= 0]
        )
        if self._has_reported:
            self._report(self._total)

    def _update(self, source: Source, known: _Known, data: bytes) -> None:
        starts_the_same = (
            len(data) >= known.size > 0 and zlib.crc32(memoryview(data)[: known.size]) == known.crc
        )
        if starts_the_same and len(data) == known.size and not source.also_reads:
            return
        added = data[known.size - 1 :] if starts_the_same and source.is_log else b""
        if _is_whole_bullets(added):
            (count,) = self._db.execute("SELECT count FROM files WHERE file = ?", (known.file,)).fetchone()
            documents = self._parse(source, added)
            self._add(known.file, [(document, count + n) for n, document in enumerate(documents)])
        else:
            self.replace(known.file, self._parse(source, data))

    def _parse(self, source: Source, data: bytes) -> list[Document]:
        return [
            document._replace(
                text=mask(document.text), source=document.source or source.name, level=source.level
            )
            for document in source.parse(decode_merged(source.name, data).removeprefix(BOM))
            if self._with_private or document.scope != PRIVATE
        ]

    def _add(self, file: int, documents: list[tuple[Document, int]]) -> None:
        (last,) = self._db.execute("SELECT coalesce(max(row), 0) FROM docs").fetchone()
        for start in range(0, len(documents), _BATCH):
            if len(documents) > _BATCH or (self._total > _SLOW_BYTES and len(documents) > 1):
                self._report(self._done + self._size * start // len(documents))
            rows, links, length = [], [], 0
            for row, (document, place) in enumerate(documents[start : start + _BATCH], last + start + 1):
                held = terms(document.text)
                length += len(held)
                links += [(row, link.name, link.key) for link in links_of(document)]
                self._vocabulary.update(set(held))
                when = seconds(document.at, is_local=True) or 0
                rows.append(
                    (row, file, place, when, document.at[:10], *_turn(document), *document, " ".join(held))
                )
            self._db.executemany(f"INSERT INTO docs VALUES ({', '.join('?' * len(rows[0]))})", rows)
            self._db.executemany(
                "INSERT INTO search (rowid, terms) VALUES (?, ?)", [(r[0], r[-1]) for r in rows]
            )
            self._db.executemany("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", links)
            self._count(file, len(rows), length)

    def _report(self, done: int) -> None:
        if self._progress:
            self._has_reported = True
            self._progress(done, self._total)

    def _count(self, file: int, count: int, length: int) -> None:
        self._db.execute(
            "UPDATE files SET count = count + ?, length = length + ? WHERE file = ?", (count, length, file)
        )


def _is_whole_bullets(added: bytes) -> bool:
    """Anything else could continue the note above it, or close a fence or comment opened further up."""
    is_lines = added.startswith(b"\n- ") and added.endswith(b"\n")
    return is_lines and added.count(b"\n") - 1 == added.count(b"\n- ") and b"-->" not in added


def _turn(document: Document) -> tuple[str, str]:
    """For a turn in a conversation: the terms of its `Name:`, and those of its questions."""
    if not document.thread:
        return "", ""
    speaker = re.match(r"(\w{1,24}(?: \w{1,24})?)(?:: |：)", document.text)
    said = document.text[speaker.end() :] if speaker else document.text
    questions = [part for part in re.findall(r"[^.!?。！？]+[?？]?", said) if part[-1] in "?？"]
    return " ".join(terms(speaker[1])) if speaker else "", " ".join(terms(" ".join(questions)))
