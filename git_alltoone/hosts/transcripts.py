"""What the user typed and the agent answered, in the transcripts of Claude Code, Codex and DSH."""

import os
import re
import sys
from collections.abc import Iterator
from datetime import datetime
from glob import escape, glob
from io import BufferedIOBase
from itertools import islice
from typing import NamedTuple

from git_alltoone.git.repo import repo_around
from git_alltoone.hosts.loose_json import record_of
from git_alltoone.hosts.messages import answered, folder_of, time_of, typed
from git_alltoone.hosts.table import HOSTS

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

DAMAGE = (OSError, EOFError, zstd.ZstdError)
_SHORT_ANSWER = 1500  # Characters.

# Where each host keeps transcripts, from its home folder.
PLACES = {
    "claude": "projects/*/*.jsonl",
    "codex": "sessions/**/rollout-*.jsonl",
    "dsh": "sessions/*/*/session*.jsonl*",
}


class Message(NamedTuple):
    text: str
    at: datetime
    is_answer: bool = False


class Transcript(NamedTuple):
    host: str
    path: str
    session: str
    size: int
    written: float


class Reading(NamedTuple):
    messages: list[Message]
    end: int  # Where the next reading starts: after the last whole line.
    damaged: int  # Lines that are not JSON.
    fault: str = ""


def transcripts_of(root: str, since: float) -> Iterator[Transcript]:
    """Of chats held in `root` or below, and written to after `since`."""
    for host, pattern in PLACES.items():
        paths = glob(os.path.join(escape(HOSTS[host].folder()), pattern), recursive=True)
        for path in _newest_versions(paths) if host == "dsh" else sorted(paths):
            try:
                if os.path.isfile(path) and os.path.getmtime(path) >= since and _is_of(root, path):
                    name = os.path.basename(os.path.dirname(path) if host == "dsh" else path)
                    session, found = name.removesuffix(".jsonl")[-36:], os.stat(path)
                    yield Transcript(host, path, session, found.st_size, found.st_mtime)
            except DAMAGE:
                continue  # With no readable head, there is no telling whose it is.


def read_messages(transcript: Transcript, start: int) -> Reading:
    messages, end, damaged = [], start, 0
    try:
        with open_transcript(transcript.path) as file:
            file.seek(start)
            for line in file:
                record = record_of(line)
                if not record and not line.endswith(b"\n"):
                    break  # The host is still writing it.
                end += len(line)
                damaged += not record and bool(line.strip())
                if (text := typed(transcript.host, record)) and (at := time_of(record)):
                    messages.append(Message(text, at))
                elif (text := answered(transcript.host, record)) and (at := time_of(record)):
                    before = messages.pop().text if messages and messages[-1].is_answer else ""
                    messages.append(Message(_joined(before, text), at, is_answer=True))
    except EOFError:
        pass  # The host is still writing the last frame.
    except (OSError, zstd.ZstdError) as error:
        return Reading(messages, end, damaged, str(error))
    return Reading(messages, end, damaged)


def open_transcript(path: str) -> BufferedIOBase:
    return zstd.ZstdFile(path) if path.endswith(".zstd") else open(path, "rb")


def _joined(before: str, text: str) -> str:
    """An agent speaks between its tool calls, and sums up last. Codex records each text twice."""
    if before.endswith(text):
        return before
    return f"{before}\n\n{text}".strip() if len(before) + len(text) < _SHORT_ANSWER else text


def _newest_versions(paths: list[str]) -> list[str]:
    """DSH keeps `session.jsonl.zstd` when it rewrites it as `session.v2.jsonl.zstd`."""
    named = ((re.fullmatch(r"session(?:\.v(\d+))?\.jsonl(?:\.zstd)?", os.path.basename(p)), p) for p in paths)
    versions = sorted((int(name[1] or 0), path) for name, path in named if name)
    return sorted({os.path.dirname(path): path for _, path in versions}.values())


def _is_of(root: str, path: str) -> bool:
    with open_transcript(path) as file:
        for record in map(record_of, islice(file, 50)):
            if (folder := folder_of(record)) != "":
                return folder is not None and _is_inside(root, folder)
    return os.path.basename(os.path.dirname(path)) == re.sub(r"[^A-Za-z0-9]", "-", root)


def _is_inside(root: str, folder: str) -> bool:
    """Another repository that lies in it is not, unless that is a submodule or one of its work trees."""
    if not _as_prefix(folder).startswith(_as_prefix(root)):
        return False
    own, its = repo_around(root), repo_around(folder)
    return not (own and its) or _as_prefix(its.common_dir).startswith(_as_prefix(own.common_dir))


def _as_prefix(folder: str) -> str:
    return os.path.join(os.path.normcase(os.path.realpath(folder)), "")
