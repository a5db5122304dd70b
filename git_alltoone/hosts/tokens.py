"""How full a chat's context is, by the host's own count at the end of its transcript."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from git_alltoone.hosts.loose_json import Record, count_at, record_of, value_at

# The last count is usually in the first of these; one long tool result may push it further back.
_TAILS = (64 * 1024, 2 * 1024 * 1024)


class Fill(NamedTuple):
    """In tokens; 0 where the host didn't say."""

    used: int = 0
    window: int = 0


def last_fill(host: str, transcript: str) -> Fill | None:
    """None where the transcript says nothing; an empty Fill where nothing was counted since a compaction."""
    read = _READERS.get(host)
    if read is None or not os.path.isfile(transcript):
        return None
    try:
        return next((fill for line in _last_lines(transcript) if (fill := read(record_of(line)))), None)
    except OSError:
        return None


def _last_lines(path: str) -> Iterator[bytes]:
    with open(path, "rb") as file:
        size = file.seek(0, os.SEEK_END)
        for tail in _TAILS:
            file.seek(max(0, size - tail))
            yield from reversed(file.read(tail).splitlines())


def _claude(record: Record) -> Fill | None:
    if record.get("isSidechain"):
        return None
    if record.get("subtype") == "compact_boundary" or record.get("isCompactSummary"):
        return Fill()
    parts = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    used = sum(count_at(record, "message", "usage", part) for part in parts)
    return Fill(used) if used else None


def _codex(record: Record) -> Fill | None:
    if record.get("type") == "compacted":
        return Fill()
    info = value_at(record, "payload", "info")
    used = count_at(info, "last_token_usage", "total_tokens")
    return Fill(used, count_at(info, "model_context_window")) if used else None


def _gemini(record: Record) -> Fill | None:
    used = count_at(record, "tokens", "total") or count_at(record, "tokens", "input")
    return Fill(used) if used else None


_READERS: dict[str, Callable[[Record], Fill | None]] = {"claude": _claude, "codex": _codex, "gemini": _gemini}
