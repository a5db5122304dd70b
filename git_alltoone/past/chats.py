"""The index of old chats: a copy of the private log's turns, which follows its files in steps."""

import os
import sqlite3
import time
import zlib
from collections.abc import Sequence

from git_alltoone.formats import notes
from git_alltoone.hosts.table import HOSTS
from git_alltoone.model.notes import CHAT
from git_alltoone.past import index
from git_alltoone.past.passage import Entry, Passage, terms_of, visible
from git_alltoone.text.dates import seconds

_TABLES = """
    CREATE INDEX by_id ON passages (id);
    CREATE INDEX by_thread ON passages (thread, time);
    CREATE TABLE files (path BLOB PRIMARY KEY, stamp, size, crc)
"""
_BATCH = 60_000  # Bytes.


class Chats:
    def __init__(self, db: sqlite3.Connection, paths: Sequence[str]) -> None:
        """Where a turn has left its file the index counts as damaged, so that nothing of that turn stays."""
        index.prepare(db, _TABLES)
        self.db, self._left_out = db, set[int]()
        stamps = {os.fsencode(path): _stamp(path) for path in paths}
        known = {path: rest for path, *rest in db.execute("SELECT path, stamp, size, crc FROM files")}
        self._behind = {path: stamp for path, stamp in stamps.items() if known.get(path, [""])[0] != stamp}
        for path, (_, size, crc) in known.items():
            if path not in stamps or (path in self._behind and zlib.crc32(_read(path, 0, size)) != crc):
                raise sqlite3.DatabaseError("a turn was changed or forgotten")

    @property
    def is_whole(self) -> bool:
        return not self._behind

    def has(self, row: int) -> bool:
        return row not in self._left_out

    def leave_out(self, session: str) -> None:
        threads = [f"{host}:{session[-36:]}".encode(errors="replace").decode() for host in HOSTS]
        rows = f"SELECT row FROM passages WHERE thread IN ({', '.join('?' * len(threads))})"
        self._left_out = {row for (row,) in self.db.execute(rows, threads)}

    def openings(self, most: int) -> list[Entry]:
        """The first message of each chat, the latest chat first."""
        return index.select(
            self.db, f"refers_to = '' GROUP BY thread HAVING min(time) ORDER BY time DESC LIMIT {most}"
        )

    def take_turns(self, deadline: float) -> None:
        """The newest month first."""
        for path in sorted(self._behind, key=os.path.basename, reverse=True):
            while not self._step(path, self._behind[path]):
                if time.monotonic() > deadline:
                    return
            del self._behind[path]

    def related(self, entry: Entry) -> list[Entry]:
        return [turn for turn in self.around(entry, 1, 1) if turn != entry]

    def around(self, entry: Entry, before: int, after: int) -> list[Entry]:
        """Its exchange, with so many on each side. An exchange is a user's message and the answer to it."""
        found = (
            index.select(self.db, "id = ?", [entry.passage.refers_to]) if entry.passage.refers_to else [entry]
        )
        if not found:
            return []
        where, values = "refers_to = '' AND thread = ? AND (time, row)", _place(found[0])
        earlier = index.select(
            self.db, f"{where} < (?, ?) ORDER BY time DESC, row DESC LIMIT {before}", values
        )
        later = index.select(self.db, f"{where} > (?, ?) ORDER BY time, row LIMIT {after}", values)
        answers = "refers_to != '' AND refers_to = ? ORDER BY time DESC, row DESC LIMIT 2"
        return [
            turn
            for message in (*earlier[::-1], found[0], *later)
            for turn in (message, *index.select(self.db, answers, [message.passage.id])[::-1])
        ]

    def _step(self, path: bytes, stamp: str) -> bool:
        """Whether it got to the file's end."""
        with index.writing(self.db):
            known = self.db.execute("SELECT size, crc FROM files WHERE path = ?", (path,)).fetchone()
            size, crc = known or (0, 0)
            data = _read(path, size, _BATCH, to_line_end=True)
            (last,) = self.db.execute("SELECT coalesce(max(row), 0) FROM passages").fetchone()
            turns = (
                Passage(note.id, CHAT, visible(note.text), at, note.day, note.thread, note.ref)
                for note in notes.parse(data.decode("utf-8-sig", errors="replace"))
                if note.thread and (at := seconds(note.at, is_local=True))
            )
            index.add(self.db, [Entry(row, turn, terms_of(turn)) for row, turn in enumerate(turns, last + 1)])
            is_done = len(data) < _BATCH
            state = (path, stamp if is_done else "", size + len(data), zlib.crc32(data, crc))
            self.db.execute("REPLACE INTO files VALUES (?, ?, ?, ?)", state)
        return is_done


def _place(entry: Entry) -> tuple[str, float, int]:
    return entry.passage.thread, entry.passage.time, entry.row


def _stamp(path: str) -> str:
    found = os.stat(path)
    return f"{found.st_size} {found.st_mtime_ns} {found.st_ino}"


def _read(path: bytes, start: int, size: int, to_line_end: bool = False) -> bytes:
    with open(path, "rb") as file:
        file.seek(start)
        return file.read(size) + (file.readline() if to_line_end else b"")
