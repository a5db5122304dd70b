"""What this machine has recalled and sunk. It is kept apart from the index, to outlive a rebuild."""

import sqlite3
from collections.abc import Iterable, Mapping

from git_alltoone.search.database import Database
from git_alltoone.search.weights import Mark


class Marks:
    def __init__(self, path: str) -> None:
        self._database = Database(path)

    def of(self, ids: Iterable[str]) -> dict[str, Mark]:
        wanted = list(ids)

        def read(db: sqlite3.Connection) -> dict[str, Mark]:
            _prepare(db)
            found = {}
            for start in range(0, len(wanted), 900):  # Old SQLite takes 999 values in a statement.
                some = wanted[start : start + 900]
                rows = db.execute(f"SELECT * FROM marks WHERE id IN ({', '.join('?' * len(some))})", some)
                found.update({id_: Mark(time, bool(is_sunk)) for id_, time, is_sunk in rows})
            return found

        return self._database.run(read)

    def sunk(self) -> set[str]:
        def read(db: sqlite3.Connection) -> set[str]:
            _prepare(db)
            return {id_ for (id_,) in db.execute("SELECT id FROM marks WHERE is_sunk")}

        return self._database.run(read)

    def freshen(self, times: Mapping[str, float]) -> None:
        self._set("time", times)

    def sink(self, states: Mapping[str, bool]) -> None:
        self._set("is_sunk", states)

    def close(self) -> None:
        self._database.close()

    def _set(self, column: str, values: Mapping[str, float]) -> None:
        def write(db: sqlite3.Connection) -> None:
            _prepare(db)
            with db:
                db.execute("BEGIN IMMEDIATE")
                db.executemany(
                    f"INSERT INTO marks (id, {column}) VALUES (?, ?)"
                    f" ON CONFLICT (id) DO UPDATE SET {column} = excluded.{column}",
                    values.items(),
                )

        if values:
            self._database.run(write)


def _prepare(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA synchronous = OFF")  # A search should not wait for the disk.
    db.execute(
        "CREATE TABLE IF NOT EXISTS marks"
        " (id TEXT PRIMARY KEY, time DEFAULT 0, is_sunk DEFAULT 0) WITHOUT ROWID"
    )
