"""The folder of Backlog.md: a file for each task, decision and document."""

import re

from git_alltoone.formats.front_matter import find_front
from git_alltoone.importers import cues
from git_alltoone.importers.adr import read_adrs
from git_alltoone.importers.found import LIVE, UNCLEAR, Found, Source, Ticket
from git_alltoone.importers.headings import ASIDE
from git_alltoone.importers.outline import Outline, Part, read_outline
from git_alltoone.importers.prose import read_prose
from git_alltoone.importers.trackers.tickets import PRIORITY_WORDS, read_tickets
from git_alltoone.locale import _
from git_alltoone.model.changes import FIRST
from git_alltoone.model.errors import Refusal
from git_alltoone.model.fields import LAST, Details
from git_alltoone.model.items import DONE, DROPPED

CONFIG = "config.yml"

_PRIORITIES = {"critical": 0, "high": 1, "medium": 2, "low": 4}  # For the order; a task with none has 3.


def read_backlog(sources: list[Source]) -> Found:
    columns = next((_columns(source.text) for source in sources if source.name == CONFIG), [])
    tickets, decisions, notes = [], [], []
    for source in (source for source in sources if source.name != CONFIG):
        *folders, name = source.name.lower().split("/")
        if "decisions" in folders:
            decisions.append(source)
        elif {"docs", "drafts", "milestones"} & set(folders) or name == "readme.md":
            notes += read_prose(source, f"backlog:{source.name}", ASIDE).notes
        else:
            tickets.append(_ticket(source, folders, columns))
    tasks, decided = read_tickets(tickets), read_adrs(decisions, "backlog")
    return tasks._replace(
        entries=decided.entries, notes=decided.notes + notes, doubts=tasks.doubts + decided.doubts
    )


def _columns(config: str) -> list[str]:
    """The board's statuses, of which the last is the finished one."""
    listed = Outline(config, Part("", 0, (), [])).fields.get("statuses", "")
    return [name.casefold() for name in _listed(listed)]


def _ticket(source: Source, folders: list[str], columns: list[str]) -> Ticket:
    fields = read_outline(source.text).fields
    if not fields.get("title"):
        message = _("{name}: has no front matter with a title, so it is no Backlog.md task", name=source.name)
        fix = _("mend or move that file; for a plain list of tasks, run: git alltoone import handoff FILE")
        raise Refusal(message, fix)
    status = fields.get("status", "")
    state = LIVE if cues.is_put_off(status) else cues.status_state(status)
    if state == UNCLEAR and status.casefold() in columns:
        later = columns[columns.index(status.casefold()) + 1 :]
        is_past_done = any(cues.status_state(name) == DONE for name in columns[: -len(later) or None])
        state = UNCLEAR if is_past_done else LIVE if later else DONE
    if "completed" in folders:
        state = DONE
    elif "archive" in folders and state != DONE:
        state = DROPPED
    order = re.match(r"\d{1,15}", fields.get("ordinal", ""))
    rank = (
        status.casefold() != "in progress",
        _PRIORITIES.get(fields.get("priority", "").lower(), 3),
        int(order[0]) if order else float("inf"),
    )
    name = fields.get("id") or source.name.rpartition("/")[2].partition(" ")[0]
    created, ended = fields.get("created_date", ""), fields.get("updated_date", "")
    details = Details(
        priority=PRIORITY_WORDS.get(fields.get("priority", "").lower(), ""),
        put=FIRST if status.casefold() == "in progress" else LAST if cues.is_put_off(status) else "",
        owner=", ".join(_listed(fields.get("assignee", ""))),
        parent=_ids(fields.get("parent_task_id") or fields.get("parent", ""), name),
        after=_ids(fields.get("dependencies", ""), name),
        description=_description(source.text),
    )
    return Ticket("backlog", name, fields["title"], status, state, source.text, details, rank, created, ended)


def _ids(value: str, own: str) -> tuple[str, ...]:
    """A bare number has the prefix of the task's own id."""
    prefix = own.rstrip("0123456789.")
    return tuple(prefix + name if name[0].isdigit() else name for name in _listed(value))


def _listed(value: str) -> list[str]:
    """A list of the front matter, in either of YAML's spellings."""
    names = (name.strip("[]\"' ") for name in re.split(r",|(?:^| )- ", value))
    return [name for name in names if name]


def _description(text: str) -> str:
    """All below the front matter, without the tool's own marks."""
    body = re.sub(r"(?m)^<!-- [A-Z_:]+ -->[ \t]*\n?", "", find_front(text.strip() + "\n", lines_above=4)[2])
    return re.sub(r"\n{3,}", "\n\n", body).strip().removeprefix("## Description").strip()
