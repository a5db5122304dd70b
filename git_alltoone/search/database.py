"""A SQLite file that holds nothing precious: when it is damaged, it starts again."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress

from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import TypeVar
from git_alltoone.text.fragments import has_fragment, starts_id

T = TypeVar("T")

PATIENCE = 300  # Seconds. Another process may be in the middle of a full build.
_READ_ONLY = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)
_NOT_DAMAGE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class Database:
    def __init__(self, path: str, patience: float = PATIENCE) -> None:
        self._path, self._patience = path, patience
        self._db: sqlite3.Connection | None = None

    def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Calls `work`, and once more on an empty database if the first one is of no use."""
        try:
            return work(self._connect())
        except (sqlite3.DatabaseError, UnicodeDecodeError, OSError) as error:
            self.close()
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in _NOT_DAMAGE:
                raise Refusal(
                    f"{self._path}: {error}", _("check the disk's free space, and run it again")
                ) from None
            if code in _READ_ONLY or isinstance(error, OSError):
                self._path = ":memory:"  # Agents' sandboxes often make .git read-only.
            elif self._path != ":memory:":
                self.empty()
            return work(self._connect())

    def empty(self) -> None:
        """Windows can't delete a file that another process has open."""
        self.close()
        with suppress(FileNotFoundError):
            os.truncate(self._path, 0)

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def _connect(self) -> sqlite3.Connection:
        if self._db is None:
            if self._path != ":memory:" and not os.path.exists(self._path):
                os.makedirs(os.path.dirname(self._path), exist_ok=True)
                os.close(os.open(self._path, os.O_CREAT | os.O_WRONLY, 0o600))  # It holds private notes.
            self._db = sqlite3.connect(self._path, timeout=self._patience, isolation_level=None)
            self._db.execute("PRAGMA secure_delete = ON")
            self._db.create_function("casefold", 1, str.casefold, deterministic=True)
            for test in (has_fragment, starts_id):
                self._db.create_function(test.__name__, 2, test, deterministic=True)
        return self._db
