"""The tasks.json of Task Master: one list of tasks with subtasks, or one list for each tag."""

import re
from collections import Counter
from collections.abc import Iterator

from git_alltoone.formats import json_text
from git_alltoone.formats.json_text import Json
from git_alltoone.importers import cues
from git_alltoone.importers.found import LIVE, Found, Source, Ticket
from git_alltoone.importers.trackers.tickets import PRIORITY_WORDS, as_record, read_tickets, spelt
from git_alltoone.locale import _
from git_alltoone.model.changes import FIRST
from git_alltoone.model.errors import Refusal
from git_alltoone.model.fields import LAST, Details
from git_alltoone.model.items import DONE, DROPPED
from git_alltoone.model.notes import Note

_FORMAT = "task-master"
_USUAL_TAG = "master"  # Task Master gives it to a file that has no tags.
_TEXTS = {"description": "", "details": "## Details\n", "testStrategy": "## Test strategy\n"}


def read_task_master(sources: list[Source]) -> Found:
    tickets: list[Ticket] = []
    notes = []
    for source in sources:
        package = re.search(r"([^/]+)/\.taskmaster/tasks$", source.folder)
        tags: dict[str, _Tag] = {}
        for tag, holder in _lists(source):
            plan = f"{package[1]}/{tag}" if package else tag
            tickets += tags.setdefault(tag, _Tag(f"{source.name}, {tag}", plan)).read(holder["tasks"])
            about = holder.get("metadata", holder)
            if isinstance(about, dict) and about.get("description"):
                text = f"{plan}: {spelt(about['description'])}"
                notes.append(Note(text, ref=f"{_FORMAT}:{plan}/tasks.json"))
    ranked = [ticket._replace(rank=(at,)) for at, ticket in enumerate(tickets)]
    return read_tickets(ranked)._replace(notes=notes)


def _refusal(message: str) -> Refusal:
    return Refusal(message, _("mend it, or give the tasks.json that Task Master wrote"))


def _lists(source: Source) -> list[tuple[str, Json]]:
    """Each list of tasks with its tag, the outermost first. Agents edit the file, and nest them anyhow."""
    try:
        top = json_text.read_object(source.name, source.text)
    except Refusal as error:
        raise _refusal(error.message) from None
    found, pending = [], [(_USUAL_TAG, top)]
    for tag, holder in pending:
        for key, value in holder.items():
            if isinstance(value, dict):
                pending.append((key, value))
            elif key == "tasks" and (isinstance(value, list) or holder is top):
                found.append((tag, holder))
            elif isinstance(value, list):
                inner = [one for one in value if isinstance(one, dict)]
                pending += [(spelt(one.get("name", key)), one) for one in inner if "tasks" in one]
                tasks = [one for one in inner if {"id", "title"} <= one.keys() and "tasks" not in one]
                found += [(key, {"tasks": tasks})] if tasks and "tasks" not in holder else []
    if not found:
        raise _refusal(_('{where}: has no list of "tasks"', where=source.name))
    return found


class _Tag:
    def __init__(self, where: str, plan: str) -> None:
        self.where, self.plan = where, plan
        self.ids: Counter[str] = Counter()
        self.seen: set[tuple[str, str]] = set()

    def read(self, listed: object) -> list[Ticket]:
        """A tag may stand in the file twice, and then the first copy of a task counts."""
        tickets = [one for one in self.tickets(listed, None) if (one.under, one.title) not in self.seen]
        self.seen |= {(one.under, one.title) for one in tickets}
        return tickets

    def tickets(self, listed: object, parent: Ticket | None) -> Iterator[Ticket]:
        if not isinstance(listed, list) or not all(isinstance(task, dict) for task in listed):
            where = f"{self.where}, {parent.id}" if parent else self.where
            raise _refusal(_('{where}: has no list of "tasks"', where=where))
        beside = {str(task.get("id")) for task in listed}
        for at, task in enumerate(listed, 1):
            fields = {key: value for key, value in task.items() if value not in (None, "", [], {})}
            yield (ticket := self._ticket(fields, str(fields.get("id", at)), parent, beside))
            yield from self.tickets(fields.get("subtasks", []), ticket)

    def _ticket(self, task: Json, name: str, parent: Ticket | None, beside: set[str]) -> Ticket:
        name = f"{parent.id}.{name}" if parent and not name.startswith(f"{parent.id}.") else name
        self.ids[name] += 1
        name += f"-{self.ids[name]}" if self.ids[name] > 1 else ""
        title = task.get("title") or task.get("description")
        if not isinstance(title, str) or not title.strip():
            raise _refusal(_('{where}: "title" is missing or is not text', where=f"{self.where}, {name}"))
        status = spelt(task.get("status", "pending")).strip()
        state = cues.status_state(status)
        state = DROPPED if parent and parent.state == DROPPED and state == LIVE else state
        listed = task.get("dependencies", [])
        named = (
            [spelt(one) for one in listed]
            if isinstance(listed, list)
            else re.findall(r"[\d.]+", spelt(listed))
        )
        # In a subtask, a plain number is one beside it, if there is such a one.
        own = name.rpartition(".")[2]
        after = [f"{parent.id}.{one}" if parent and one in beside and one != own else one for one in named]
        is_last = (
            cues.is_put_off(status)
            or (status == "blocked" and not after)
            or (parent and parent.state == DONE)
        )
        is_begun = status.casefold().replace("_", "-") == "in-progress"
        origin = f"({_FORMAT}: {self.plan}, {name})"
        parts = (f"{heading}{spelt(task[key])}".strip() for key, heading in _TEXTS.items() if key in task)
        details = Details(
            priority=PRIORITY_WORDS.get(spelt(task.get("priority", "")).strip().casefold(), ""),
            put=LAST if is_last else FIRST if is_begun else "",
            owner=spelt(task.get("assignee", "")),
            parent=(parent.key,) if parent else (),
            after=tuple(f"{self.plan}#{one}" for one in after),
            description="\n\n".join([*parts, origin]),
        )
        record = as_record(
            {k: v for k, v in task.items() if k not in ("id", "title", "subtasks", "updatedAt")}
        )
        return Ticket(
            _FORMAT, name, title, status, state, f"{record}\n{origin}", details,
            plan=self.plan, under=parent.title if parent else "",
        )  # fmt: skip
