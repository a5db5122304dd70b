"""The History page: memory's versions on a timeline, and the decisions that replaced one another."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from flask import Blueprint, request

from git_alltoone.git.objects import Commit
from git_alltoone.history import log as history
from git_alltoone.history import why
from git_alltoone.history.log import Version
from git_alltoone.locale import language
from git_alltoone.model.changes import ADDED, Change
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import REPLACED, REWORDED, SUPERSEDED
from git_alltoone.web.request import page, visit
from git_alltoone.web.text import zone_of

pages = Blueprint("history", __name__)

LANES = 4  # Any further lines of work share the last.
_KNOWN: dict[str, dict[Commit, Version]] = {}  # By language. What a commit changed stays true.


class Row(NamedTuple):
    """A version, and the lanes that are drawn beside it."""

    version: Version
    lane: int
    above: set[int]  # These come in at its top edge,
    below: set[int]  # and these leave at its bottom edge.
    joins: set[int]  # Of those below, the ones that start at this merge.


@pages.get("/history")
def show() -> str:
    project, most = visit().project(), visit().limit("versions", 20)
    chat, author = request.args.get("chat", ""), request.args.get("author", "")
    log = history.log(project, _KNOWN.setdefault(language(), {})) if project.repo else iter(())
    chosen = (v for v in log if chat in ("", v.chat) and author in ("", v.commit.author))
    versions = list(islice(chosen, most + 1))
    pending, chains = [], None
    with suppress(Refusal):  # The page says that memory is broken, and its past is then of most use.
        chains = why.chains(project)
        pending = history.diff_of(project) if project.repo and not (chat or author) else []
    rows = lay_out(versions)
    return page(
        "history.html",
        has_git=bool(project.repo),
        rows=rows[:most],
        lanes=max((row.lane for row in rows), default=0) + 1,
        has_more=len(versions) > most,
        most=most,
        chosen={name: value for name, value in (("chat", chat), ("author", author)) if value},
        zone=zone_of(datetime.now().astimezone()),
        pending=pending,
        chains=chains,
    )


def lay_out(versions: Sequence[Version]) -> list[Row]:
    """A side lane runs up from each of its versions to the one before, or to the merge that took it in."""
    rows = [Row(version, min(version.lane, LANES - 1), {0}, {0}, set()) for version in versions]
    for end, row in enumerate(rows):
        for start in reversed(range(end)) if row.lane else ():
            upper = rows[start]
            if upper.lane == row.lane or (upper.version.is_merge and upper.lane < row.lane):
                upper.joins.update({row.lane} - {upper.lane})
                for place in range(start, end):
                    rows[place].below.add(row.lane)
                    rows[place + 1].above.add(row.lane)
                break
    if rows:
        rows[0].above.clear()
        rows[-1].below.clear()
    return rows


@pages.app_template_filter()
def told_once(changes: Sequence[Change]) -> list[Change]:
    """An item that took another's place is shown beside it, and not again as added."""
    told = {(c.item.kind, c.successor) for c in changes if c.did in (REWORDED, REPLACED, SUPERSEDED)}
    return [c for c in changes if c.did != ADDED or (c.item.kind, c.item.line) not in told]
