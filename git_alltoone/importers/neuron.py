"""The SQLite file of the neuron memory plugin for DSH, opened read-only."""

import os
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from git_alltoone.importers.dsh import dsh_home
from git_alltoone.importers.found import checked
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.notes import GROUP, KINDS, PRIVATE, SUPERSEDED_BY, WORK, Note
from git_alltoone.text.dates import note_time


def usual_path() -> str:
    return os.path.join(dsh_home(), "neuron-memory", "neuron.db")


def read_notes(path: str) -> list[Note]:
    """Its notes. The links between them and its log of raw messages are derived data, and stay behind."""
    try:
        with closing(sqlite3.connect(f"{Path(path).absolute().as_uri()}?mode=ro", uri=True)) as db:
            db.row_factory = sqlite3.Row
            nodes = [
                dict(row) for row in db.execute("SELECT * FROM nodes WHERE trim(text) != '' ORDER BY id")
            ]
    except sqlite3.Error as error:
        message = _("{path}: not a neuron database ({error})", path=path, error=error)
        raise Refusal(message, _("give the path of neuron.db")) from None
    replaced = {str(node["supersedes"]): node for node in nodes if node.get("supersedes")}
    return [
        checked(_note(node, replaced.get(str(node["id"]))), _("{path}, node {id}", path=path, id=node["id"]))
        for node in nodes
    ]


def _note(node: dict[str, Any], successor: dict[str, Any] | None) -> Note:
    text = str(node["text"]).strip()
    if successor:
        text = f"{SUPERSEDED_BY}neuron:{successor['id']}) {text}"  # Its text may be private.
    # Its scopes may carry a name, as in `group:123`. Old files have none, and were one person's.
    scope = str(node.get("scope")).partition(":")[0]
    kind = node["kind"] if node.get("kind") in KINDS else "fact"
    return Note(
        text,
        kind,
        scope if scope in (WORK, GROUP) else PRIVATE,
        _time(node.get("ts")),
        ref=f"neuron:{node['id']}",
    )


def _time(stamp: object) -> str:
    """From ISO 8601, or from seconds or milliseconds since 1970."""
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(stamp, int | float):
            stamp = datetime.fromtimestamp(stamp / 1000 if stamp > 1e11 else stamp, UTC).isoformat()
        return note_time(str(stamp))
    return ""
