"""The index of a clone's commits, built in steps from the newest.

A row is a commit's for good, so it can't go stale. Which rows a work tree's HEAD reaches is kept apart.
"""

import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable
from itertools import islice

from git_alltoone.git import commit_texts
from git_alltoone.git.commit_texts import RawCommit
from git_alltoone.git.repo import Repo
from git_alltoone.past import index
from git_alltoone.past.commit_text import MOST_FILES, code_terms, passage_of, subject_of
from git_alltoone.past.passage import Entry, telling_terms, terms_of

_TABLES = """
    CREATE TABLE commits (row INTEGER PRIMARY KEY, id TEXT UNIQUE, lacks_code);
    CREATE INDEX without_code ON commits (row) WHERE lacks_code;
    CREATE TABLE reaches (tree BLOB PRIMARY KEY, written, tip, cut_off, rows, frontier)
"""
_FIRST_BATCH, _BATCH, _CODE_BATCH = 16, 500, 40
_MOST_TREES = 20
_LONGEST_CHAIN = 4  # Of reverts of reverts.


class _Reach:
    """The tip's ancestors are the marked rows, and the frontier with its own ancestors."""

    def __init__(self, tip: str = "", rows: bytes = b"", frontier: Iterable[str] = ()) -> None:
        self.tip, self.rows, self.frontier = tip, bytearray(rows), set(frontier)

    def has(self, row: int) -> bool:
        return row < len(self.rows) and bool(self.rows[row])

    def mark(self, row: int, is_reached: bool) -> None:
        self.rows.extend(bytes(max(row + 1 - len(self.rows), 0)))
        self.rows[row] = is_reached


class Commits:
    def __init__(self, db: sqlite3.Connection, repo: Repo) -> None:
        index.prepare(db, _TABLES)
        self.db, self._repo = db, repo
        self._tree = repo.git_dir.encode(errors="surrogateescape")
        self._head = repo.commit_id("HEAD")
        self._cut_off = " ".join(commit_texts.cut_off(repo))
        self._reach = self._load()

    @property
    def is_whole(self) -> bool:
        """Whether it has every message."""
        return not self._head or (self._reach.tip == self._head and not self._reach.frontier)

    @property
    def count(self) -> int:
        return self._reach.rows.count(1)

    def has(self, row: int) -> bool:
        """Until the index has followed HEAD it can't tell, and gives nothing."""
        return self._reach.tip == self._head and self._reach.has(row)

    def take_messages(self, deadline: float, report: Callable[[int], None]) -> None:
        """One step at least, which follows HEAD."""
        batch = _FIRST_BATCH
        while not self.is_whole and (batch == _FIRST_BATCH or time.monotonic() < deadline):
            with index.writing(self.db):
                self._reach = self._load()  # Another process may have gone on meanwhile.
                if not (self.is_whole or self._step(batch, deadline)):
                    return
                self._save()
            batch = min(4 * batch, _BATCH)
            report(self.count)

    def take_code(self, deadline: float, report: Callable[[int], None]) -> None:
        """The paths and symbols. In a partial clone, only what can be had without a fetch."""
        waiting = "SELECT id, row FROM commits WHERE lacks_code AND row > ? ORDER BY row LIMIT ?"
        held, after, done = None, 0, 0
        while time.monotonic() < deadline and (
            rows := self.db.execute(waiting, (after, _CODE_BATCH)).fetchall()
        ):
            held = held or commit_texts.held(self._repo)
            if not held.trees:
                return
            batch = {id_: row for id_, row in rows if self.has(row) and id_ not in self._cut_off}
            code = self._code(list(batch), held.blobs) if batch else {}
            after = max((batch[id_] for id_ in code), default=rows[-1][1])
            with index.writing(self.db):
                taken = "UPDATE commits SET lacks_code = 0 WHERE lacks_code AND id = ? AND row = ?"
                new = [id_ for id_ in code if self.db.execute(taken, (id_, batch[id_])).rowcount]
                index.add_code(self.db, {batch[id_]: code[id_] for id_ in new})
            report(done := done + len(code))

    def related(self, entry: Entry) -> list[Entry]:
        """What it reverts and what reverts it, and so on."""
        chain = [entry]
        for link in chain:
            if len(chain) < _LONGEST_CHAIN:
                near = (*self._reverted_by(link), *self._reverts_of(link))
                chain += [other for other in near if self.has(other.row) and other not in chain]
        return chain[1:_LONGEST_CHAIN]

    def newest(self, most: int) -> list[Entry]:
        rows = (row for (row,) in self.db.execute("SELECT row FROM passages ORDER BY time DESC, row"))
        entries = index.by_rows(self.db, islice(filter(self.has, rows), most))
        return sorted(entries, key=lambda entry: (-entry.passage.time, entry.row))

    def named(self, start: str) -> list[Entry]:
        """By the start of its id."""
        rows = "SELECT row FROM commits WHERE id >= ?1 AND id < ?1 || 'g' LIMIT 5"
        return [entry for entry in index.select(self.db, f"row IN ({rows})", [start]) if self.has(entry.row)]

    def _reverted_by(self, entry: Entry) -> list[Entry]:
        """After a rebase the id in a revert is of no commit here, and only the subject is left."""
        reference, subject = entry.passage.refers_to, subject_of(entry.passage)
        if not reference or (found := self.named(reference)):
            return found if reference else []
        wanted = subject.partition('"')[2].rpartition('"')[0]
        if not (terms := telling_terms(wanted)):
            return []
        alike = index.by_rows(self.db, (row for row, _ in index.holders(self.db, terms, 30)))
        same = (e for e in alike if subject_of(e.passage) == wanted and e.passage.time <= entry.passage.time)
        return sorted((e for e in same if self.has(e.row)), key=lambda e: e.passage.time)[-1:]

    def _reverts_of(self, entry: Entry) -> list[Entry]:
        id_, subject = entry.passage.id, subject_of(entry.passage)
        where = "refers_to != '' AND (refers_to = ? OR refers_to BETWEEN ? AND ?) LIMIT 10"
        found = index.select(self.db, where, (f'"{subject}"', id_[:7], id_))
        return [other for other in found if entry in self._reverted_by(other)]

    def _step(self, batch: int, deadline: float) -> bool:
        """False if git can't read any further."""
        reach, has_moved = self._reach, self._reach.tip != self._head
        commits = commit_texts.walk(self._repo, [self._head] if has_moved else sorted(reach.frontier), batch)
        if not commits:
            return False
        if has_moved:
            if reach.tip and not any(reach.tip in commit.parents for commit in commits):
                reach = self._reach = self._without_what_is_left(max(deadline - time.monotonic(), 0.1))
            reach.tip = self._head
        for row in self._store(commits):
            reach.mark(row, True)
        ends = reach.frontier.union(*(commit.parents for commit in commits))
        ends.difference_update(commit.id for commit in commits)
        reach.frontier = ends.difference(id_ for id_, row in self._rows(ends).items() if reach.has(row))
        return True

    def _without_what_is_left(self, seconds: float) -> _Reach:
        reach = self._reach
        gone = commit_texts.left_behind(self._repo, reach.tip, self._head, min(seconds, 60))
        if gone is None:
            return _Reach()  # The rows are kept, so the walk is quick.
        for row in self._rows(gone).values():
            reach.mark(row, False)
        reach.frontier.difference_update(gone)
        return reach

    def _store(self, commits: list[RawCommit]) -> list[int]:
        known = self._rows(commit.id for commit in commits)
        (last,) = self.db.execute("SELECT coalesce(max(row), 0) FROM commits").fetchone()
        new = dict(enumerate((commit for commit in commits if commit.id not in known), last + 1))
        passages = {row: passage for row, commit in new.items() if (passage := passage_of(commit))}
        rows = [(row, commit.id, row in passages) for row, commit in new.items()]
        self.db.executemany("INSERT INTO commits VALUES (?, ?, ?)", rows)
        index.add(self.db, [Entry(row, passage, terms_of(passage)) for row, passage in passages.items()])
        return [*known.values(), *new]

    def _code(self, ids: list[str], has_blobs: bool) -> dict[str, list[str]]:
        """Of the first few at least. Where git can't read a change, what can be had of it must do."""
        paths = commit_texts.changed_paths(self._repo, ids) or {id_: [] for id_ in ids}
        small = [id_ for id_, changed in paths.items() if has_blobs and 0 < len(changed) <= MOST_FILES]
        patches: dict[str, str] = {}
        while small and (more := commit_texts.patches(self._repo, small)):
            patches |= more
            small = small[len(more) :]
        return {id_: code_terms(changed, patches.get(id_, "")) for id_, changed in paths.items()}

    def _rows(self, ids: Iterable[str]) -> dict[str, int]:
        listed = ", ".join(f"'{id_}'" for id_ in ids)  # Hex, and too many to bind in old SQLite.
        return dict(self.db.execute(f"SELECT id, row FROM commits WHERE id IN ({listed})"))

    def _load(self) -> _Reach:
        """A new work tree starts from another's. After a shallow clone is deepened, none holds."""
        found = self.db.execute(
            "SELECT tip, rows, frontier FROM reaches WHERE cut_off = ?"
            " ORDER BY tree != ?, written DESC LIMIT 1",
            (self._cut_off, self._tree),
        ).fetchone()
        try:
            return _Reach(found[0], zlib.decompress(found[1]), found[2].split()) if found else _Reach()
        except zlib.error:
            raise sqlite3.DatabaseError("the index is damaged") from None

    def _save(self) -> None:
        reach = self._reach
        rows, frontier = zlib.compress(reach.rows, 1), " ".join(reach.frontier)
        self.db.execute(
            "REPLACE INTO reaches VALUES (?, ?, ?, ?, ?, ?)",
            (self._tree, time.time(), reach.tip, self._cut_off, rows, frontier),
        )
        latest = f"SELECT tree FROM reaches ORDER BY written DESC LIMIT {_MOST_TREES}"
        self.db.execute(f"DELETE FROM reaches WHERE tree NOT IN ({latest})")
