"""Taking what the user typed and the agent answered from the hosts' transcripts into the private log."""

import json
import os
import time
import zlib
from math import inf

from git_alltoone.hosts.loose_json import count_at, record_of, text_at
from git_alltoone.hosts.transcripts import Message, Transcript, read_messages, transcripts_of
from git_alltoone.locale import _
from git_alltoone.model.notes import PRIVATE, Note
from git_alltoone.model.quick_typing import Any, NamedTuple
from git_alltoone.project.project import Project
from git_alltoone.recall.notes import add_to_log, as_logged

DAYS, ALL_DAYS = 2, 36500

_MARKS = "ingested.json"
_TAKEN, _MOST_TAKEN = "taken", 20_000  # The last messages, so that no fork brings back a forgotten one.


class Ingested(NamedTuple):
    messages: int  # That the log didn't have.
    chats: int  # That were held in this project on those days.
    notices: list[str]
    is_whole: bool  # Else it ran out of time.


class _Mark(NamedTuple):
    """How far a transcript has been read."""

    size: int
    end: int
    passed_over: int  # The time of the newest message that was too old.
    asked: str = ""  # The id in the log of the last message, whose answer may be yet to come.


def ingest(project: Project, days: int = DAYS, seconds: float = inf) -> Ingested:
    """The latest chats first, for as long as it may."""
    deadline = time.monotonic() + seconds
    project.refuse_if_paused()
    since = max(0, int(time.time()) - days * 86400)
    saved = record_of(project.shared.read(_MARKS) or b"")
    marks: dict[str, Any] = {path: mark for path, mark in saved.items() if os.path.exists(path)}
    transcripts = list(transcripts_of(project.code_root, since))
    taken = _taken(saved.get(_TAKEN))
    notes: list[Note] = []
    notices, is_whole = [], True
    for transcript in sorted(transcripts, key=lambda transcript: -transcript.written):
        size, end, passed_over = (count_at(marks, transcript.path, field) for field in _Mark._fields[:3])
        mark = _Mark(size, end, passed_over, text_at(marks, transcript.path, "asked"))
        if mark.size > transcript.size or mark.passed_over >= since:
            mark = _Mark(0, 0, 0)
        if mark.size == transcript.size:
            continue
        if not (is_whole := not notes or time.monotonic() < deadline):
            break
        messages, end, damaged, fault = read_messages(transcript, mark.end)
        turns, asked = _as_notes(transcript, messages, since, mark.asked)
        notes += (note for said, note in turns if said.is_answer or _trace(said) not in taken)
        taken |= dict.fromkeys(_trace(said) for said, __ in turns if not said.is_answer)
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
            passed_over = max([mark.passed_over, *too_old])
            marks[transcript.path] = _Mark(transcript.size, end, passed_over, asked)._asdict()
    new = add_to_log(project, sorted(notes, key=lambda note: note.at)) if notes else []
    marks |= {_TAKEN: sorted(taken)[-_MOST_TAKEN:]} if taken else {}
    if marks != saved:  # After the log, which takes no message twice, so that a crash loses none.
        project.shared.write(_MARKS, json.dumps(marks).encode())
    return Ingested(len(new), len(transcripts), notices, is_whole)


def has_older(project: Project, days: int) -> bool:
    """Whether chats were held before the last so many days, and have not been taken in."""
    marks, since = record_of(project.shared.read(_MARKS) or b""), time.time() - days * 86400
    return any(
        count_at(marks, one.path, "passed_over") or (one.written < since and one.path not in marks)
        for one in transcripts_of(project.code_root, 0)
    )


def _taken(saved: object) -> dict[str, None]:
    return dict.fromkeys(map(str, saved if isinstance(saved, list) else ()))


def _trace(message: Message) -> str:
    """Too little of the text to guess it from."""
    return f"{message.at.timestamp()}:{zlib.crc32(message.text.encode(errors='replace')) % 2**16:x}"


def _as_notes(
    transcript: Transcript, messages: list[Message], since: int, asked: str
) -> tuple[list[tuple[Message, Note]], str]:
    """With the id of the user's last message. An answer's `ref` is the id of the one before it."""
    turns, thread = [], f"{transcript.host}:{transcript.session}"
    for message in messages:
        at, ref = message.at.astimezone().isoformat(" ", "seconds"), asked if message.is_answer else ""
        is_wanted = message.at.timestamp() >= since and (ref or not message.is_answer)
        note = Note(message.text, "quote", PRIVATE, at, 0, thread, ref)
        turns += [(message, note)] if is_wanted else []
        if not message.is_answer:
            logged = as_logged(note) if is_wanted else None
            asked = logged.id if logged else ""
    return turns, asked
