"""Taking the user's own messages from the hosts' transcripts into this clone's private log."""

import json
import os
import time
import zlib
from datetime import UTC, datetime

from git_alltoone.hosts.loose_json import count_at, record_of
from git_alltoone.hosts.transcripts import Message, Transcript, read_messages, recent_transcripts
from git_alltoone.locale import _
from git_alltoone.model.notes import PRIVATE, Note
from git_alltoone.model.quick_typing import Any, NamedTuple
from git_alltoone.project.project import Project
from git_alltoone.recall.notes import add_to_log

DAYS = 2

_MARKS = "ingested.json"
_TAKEN, _MOST_TAKEN = "taken", 5_000  # The last messages, so that no forked chat brings back a forgotten one.


class Ingested(NamedTuple):
    messages: int  # That the log didn't have.
    chats: int  # That were held in this project on those days.
    notices: list[str]


class _Mark(NamedTuple):
    """How far a transcript has been read."""

    size: int
    end: int
    passed_over: int  # The time of the newest message that was too old.


def ingest(project: Project, days: int = DAYS) -> Ingested:
    project.refuse_if_paused()
    since = max(0, int(time.time()) - days * 86400)
    saved = record_of(project.shared.read(_MARKS) or b"")
    marks: dict[str, Any] = {path: mark for path, mark in saved.items() if os.path.exists(path)}
    transcripts = list(recent_transcripts(project.root, datetime.fromtimestamp(since, UTC)))
    taken = _taken(saved.get(_TAKEN))
    notes: list[Note] = []
    notices = []
    for transcript in transcripts:
        mark = _Mark(*(count_at(marks, transcript.path, field) for field in _Mark._fields))
        if mark.size > transcript.size or mark.passed_over >= since:
            mark = _Mark(0, 0, 0)
        if mark.size == transcript.size:
            continue
        messages, end, damaged, fault = read_messages(transcript, mark.end)
        fresh = [m for m in messages if m.at.timestamp() >= since and _trace(m) not in taken]
        notes += (_note(transcript, message) for message in fresh)
        taken |= dict.fromkeys(map(_trace, fresh))
        too_old = (int(message.at.timestamp()) for message in messages if message.at.timestamp() < since)
        if damaged:
            message = _(
                "{path}: passed over lines that are not JSON records: {damaged}",
                path=transcript.path,
                damaged=damaged,
            )
            notices.append(message)
        if fault:
            message = _("{path}: could be read only in part ({fault})", path=transcript.path, fault=fault)
            notices.append(message)
        else:
            marks[transcript.path] = _Mark(transcript.size, end, max([mark.passed_over, *too_old]))._asdict()
    new = add_to_log(project, sorted(notes, key=lambda note: note.at)) if notes else []
    marks |= {_TAKEN: list(taken)[-_MOST_TAKEN:]} if taken else {}
    if marks != saved:  # After the log, which takes no message twice, so that a crash loses none.
        project.shared.write(_MARKS, json.dumps(marks).encode())
    return Ingested(len(new), len(transcripts), notices)


def _taken(saved: object) -> dict[str, None]:
    return dict.fromkeys(map(str, saved if isinstance(saved, list) else ()))


def _trace(message: Message) -> str:
    """Too little of the text to guess it from."""
    return f"{message.at.timestamp()}:{zlib.crc32(message.text.encode(errors='replace')) % 2**16:x}"


def _note(transcript: Transcript, message: Message) -> Note:
    at = message.at.astimezone().isoformat(" ", "seconds")
    return Note(message.text, "quote", PRIVATE, at, thread=f"{transcript.host}:{transcript.session}")
