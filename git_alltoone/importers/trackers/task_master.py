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
        for tag, fields in _tags(source).items():
            plan = f"{package[1]}/{tag}" if package else tag
            tickets += _Tag(f"{source.name}, {tag}", plan).tickets(fields["tasks"], None)
            about = fields.get("metadata")
            if isinstance(about, dict) and about.get("description"):
                notes.append(
                    Note(f"{plan}: {spelt(about['description'])}", ref=f"{_FORMAT}:{plan}/tasks.json")
                )
    ranked = [ticket._replace(rank=(at,)) for at, ticket in enumerate(tickets)]
    return read_tickets(ranked)._replace(notes=notes)


def _refusal(message: str) -> Refusal:
    return Refusal(message, _("mend it, or give the tasks.json that Task Master wrote"))


def _tags(source: Source) -> dict[str, Json]:
    try:
        top = json_text.read_object(source.name, source.text)
    except Refusal as error:
        raise _refusal(error.message) from None
    tags = {tag: value for tag, value in top.items() if isinstance(value, dict) and "tasks" in value}
    if "tasks" in top and "tasks" not in tags:
        tags = {"tasks" if _USUAL_TAG in tags else _USUAL_TAG: top} | tags
    if not tags:
        raise _refusal(_('{where}: has no list of "tasks"', where=source.name))
    return tags


class _Tag:
    def __init__(self, where: str, plan: str) -> None:
        self.where, self.plan = where, plan
        self.ids: Counter[str] = Counter()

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
