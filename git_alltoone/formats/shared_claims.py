"""The file in the remote's ref of claims: a JSON list with a row a line. It has no task's text."""

import json
from collections.abc import Iterable
from contextlib import suppress

from git_alltoone.model.claims import STARTED
from git_alltoone.model.items import DONE, DROPPED
from git_alltoone.model.quick_typing import NamedTuple

_KEPT = 30 * 86_400  # Seconds. By then every clone has pulled what was done.
_MOST = 2000


class SharedClaim(NamedTuple):
    keys: str  # Of the task, with commas between them.
    holder: str  # The clone's id, a dash, and a hash for the chat or the work tree.
    who: str
    branch: str
    at: int
    state: str = STARTED  # Or DONE or DROPPED, for work that may not have landed.
    closing: str = ""  # The tag of that record. A memory that has it and lists the task has reopened it.

    def is_of(self, keys: Iterable[str]) -> bool:
        return not set(self.keys.split(",")).isdisjoint(keys)

    @property
    def clone(self) -> str:
        return self.holder.partition("-")[0]


def read_claims(data: bytes) -> list[SharedClaim]:
    """Anybody who can push may have written it, so a row that isn't one is left out."""
    rows: object = None
    with suppress(ValueError, RecursionError):
        rows = json.loads(data)
    shape = [str, str, str, str, int, str, str]
    sound = (row[:7] for row in rows if isinstance(row, list)) if isinstance(rows, list) else ()
    found = (SharedClaim(*row) for row in sound if list(map(type, row)) == shape)
    return [
        row._replace(who=row.who[:100], branch=row.branch[:200])
        for row in found
        if row.state in (STARTED, DONE, DROPPED) and 0 < row.at < 2**40
    ][-_MOST:]


def write_claims(rows: Iterable[SharedClaim], now: float) -> bytes:
    """Without the old ones. A time in the future would never lapse."""
    recent = (row._replace(at=min(row.at, int(now))) for row in rows if row.at > now - _KEPT)
    kept = sorted(recent, key=lambda row: (row.state == STARTED, row.at, row))[-_MOST:]
    return ("[\n" + ",\n".join(map(json.dumps, kept)) + "\n]\n").encode()
