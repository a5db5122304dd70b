"""The change file that a write goes to.

A file grows until git first sees it, so that a commit has about one. After that it must never change: a
squash merge would leave two versions of it, and those conflict.
"""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress

from git_alltoone.changes.pending import Pending
from git_alltoone.formats import vocabulary
from git_alltoone.formats.archive import plain_run
from git_alltoone.formats.change_file import (
    file_name,
    first_line,
    order_of,
    read_entries,
    without_entries,
    write_change,
)
from git_alltoone.formats.decoding import decode
from git_alltoone.git.status import Status
from git_alltoone.model.changes import ADDED, REMOVED, SESSION, SETTING, Change
from git_alltoone.model.items import LESSON
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.records import Trace
from git_alltoone.project import clock
from git_alltoone.project.project import Project
from git_alltoone.records.fate import named_key
from git_alltoone.records.new_record import record_of
from git_alltoone.records.settings import setting_fates, trace_of

_GROWING = "growing.json"
_FULL = 20_000  # Characters.


class NewChangeFile(NamedTuple):
    shared: Files  # As the write leaves them.
    pending: Pending  # With what this file holds.
    order: int
    path: str = ""  # Empty until the first change gives it a name.
    text: str = ""
    uncommitted: Mapping[str, str] = {}  # The text of each other change file that no commit has.
    shortened: Mapping[str, str] = {}  # Those of them that have lost a change, with what is left.

    def with_changes(self, changes: Sequence[Change], lang: str) -> "NewChangeFile":
        """A change to an item has its trace already."""
        new_file = self
        for change in (change for change in changes if change.did == REMOVED):
            if (shorter := new_file._without(change)) is not None:
                new_file, changes = shorter, [other for other in changes if other is not change]
                if change.note:
                    heirs = (other.id for other in changes if other.below.startswith(change.id))
                    new_file = new_file._with_heir(change.id, next(heirs, change.below.partition(" ")[0]))
        if not changes:
            return new_file
        path = new_file.path or file_name(self.order, os.urandom(4).hex(), changes[0])
        dated = [change._replace(date=change.date or clock.today()) for change in changes]
        traced = (change if change.trace else _traced(change, self.pending) for change in dated)
        lines = "".join(write_change(change, lang, self._is_repeat(change)) for change in traced)
        return new_file._with_text(path, (new_file.text or first_line(path)) + lines)._replace(path=path)

    def _is_repeat(self, change: Change) -> bool:
        if change.trace and change.trace.keys:
            return change.item.kind != SESSION
        words = plain_run(change.item.text)
        return not change.note and (
            words in self.pending.records
            or any(e.change.item.key == change.item.key for e in self.pending.entries)
        )

    def _without(self, removal: Change) -> "NewChangeFile | None":
        """A note or a lesson that is forgotten before any commit has it leaves no trace."""
        keys = set(removal.trace.keys if removal.trace and removal.item.kind == LESSON else ())
        own = [
            entry
            for entry in self.pending.entries
            if (removal.note and entry.change.id == removal.id)
            or (entry.change.trace and not keys.isdisjoint((entry.id, *entry.change.trace.keys)))
        ]
        texts = {**self.uncommitted, **self.shortened, self.path: self.text}
        texts.pop("", None)  # What a revert has brought back is in no file.
        if not own or own[0].change.did != ADDED or any(entry.path not in texts for entry in own):
            return None
        if not keys <= {entry.id for entry in own}:
            return None
        new_file = self
        for path in {entry.path for entry in own}:
            new_file = new_file._with_text(
                path, without_entries(path, texts[path], {entry.id for entry in own})
            )
        return new_file

    def _with_heir(self, note_id: str, heir: str) -> "NewChangeFile":
        """Notes that went below one which has left no trace go below what has its place now."""
        new_file, texts = self, {**self.uncommitted, **self.shortened, self.path: self.text}
        labels = tuple(f"  - {label}:" for label in vocabulary.spellings("fields", "below"))
        for path, text in texts.items():
            if heir and note_id in text:
                lines = (x.replace(note_id, heir) if x.startswith(labels) else x for x in text.split("\n"))
                new_file = new_file._with_text(path, "\n".join(lines))
        return new_file

    def _with_text(self, path: str, text: str) -> "NewChangeFile":
        decode(path, text.encode())  # A file that would be too large to read again is refused now.
        entries = [entry for entry in self.pending.entries if entry.path != path]
        entries += read_entries(path, text) if text else ()
        new_file = self._replace(pending=self.pending._replace(entries=entries))
        if path in self.uncommitted:
            return new_file._replace(shortened={**self.shortened, path: text})
        return new_file._replace(text=text)


def _traced(change: Change, pending: Pending) -> Change:
    """For a note, a setting or a session, which need no memory to be read."""
    trace = Trace("", () if change.note else (named_key(change.item),))
    if change.item.kind == SESSION:
        sessions = [entry for entry in pending.entries if entry.change.item.kind == SESSION]
        followed = {
            tag for e in sessions for tag in (e.change.trace.saw if e.change.trace else e.follows or ())
        }
        trace = trace._replace(saw=tuple(entry.id for entry in sessions if entry.id not in followed))
    elif change.note and change.did == REMOVED:
        adds = (e for e in pending.entries if e.change.did == ADDED and e.path and e.change.id == change.id)
        trace = trace._replace(saw=tuple(entry.id for entry in adds))
    elif change.item.kind == SETTING:
        trace = trace_of(change, setting_fates(pending.records, pending.entries), "")
    return change._replace(trace=trace._replace(tag=os.urandom(4).hex() + record_of(change, trace).checksum))


def open_change_file(project: Project, shared: Files, status: Status | None) -> NewChangeFile:
    waiting = project.change_files
    pending = waiting.pending()
    others = [*pending.paths, *(finding.subject for finding in waiting.skipped)]
    last = pending.paths[-1] if pending.paths else ""
    highest = max((order_of(path) or 0 for path in others), default=0)
    changes = status.changes if status else {}
    new = {path: text for path, text in waiting.texts.items() if changes.get(path, " ")[0] in "?A"}
    is_unseen = changes.get(last) == "??" and project.local.read(_GROWING) == _mark(project, last)
    if is_unseen and order_of(last) == highest and len(text := new[last]) < _FULL:
        del new[last]
        return NewChangeFile(
            shared, pending, highest, last, text if text.endswith("\n") else f"{text}\n", new
        )
    return NewChangeFile(shared, pending, highest + 1, uncommitted=new)


def let_grow(project: Project, new_file: NewChangeFile) -> None:
    """Call it once the file is saved."""
    if project.repo and new_file.path:
        with suppress(OSError):
            project.local.write(_GROWING, _mark(project, new_file.path))


def _mark(project: Project, path: str) -> bytes:
    """A reset makes a committed file look new again, so any move of HEAD ends the growing."""
    moves = []
    for name in (
        ("HEAD", "logs/HEAD", "ORIG_HEAD", "COMMIT_EDITMSG", "reftable/tables.list") if project.repo else ()
    ):
        with suppress(OSError):
            found = os.stat(os.path.join(project.repo.git_dir if project.repo else "", name))
            moves.append([name, found.st_size, found.st_mtime_ns])
    return json.dumps([path, moves]).encode()
