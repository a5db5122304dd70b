"""The issues.jsonl of beads: an issue a line."""

import re

from git_alltoone.formats import json_text
from git_alltoone.formats.json_text import Json
from git_alltoone.importers import cues
from git_alltoone.importers.found import LIVE, UNCLEAR, Found, Source, Ticket
from git_alltoone.importers.trackers.tickets import as_record, read_tickets, spelt
from git_alltoone.locale import _
from git_alltoone.model.changes import FIRST
from git_alltoone.model.errors import NotJson, Refusal
from git_alltoone.model.fields import LAST, PRIORITIES, Details
from git_alltoone.model.items import DONE
from git_alltoone.model.notes import Note
from git_alltoone.text.dates import day_in, instant

_NOT_WORK = ("message", "event", "agent", "role", "rig", "gate", "decision")
_WAITS = ("blocks", "conditional-blocks", "waits-for")  # Other links, such as "related", hold nothing up.
_TEXTS = {
    "description": "",
    "design": "## Design\n",
    "acceptance_criteria": "## Acceptance criteria\n",
    "notes": "## Notes\n",
}


def read_beads(sources: list[Source]) -> Found:
    issues: dict[str, Json] = {}
    others: list[Json] = []
    for source in sources:
        for number, line in enumerate(source.text.split("\n"), 1):
            if not line.strip():
                continue
            issue = _issue(_("{name}, line {number}", name=source.name, number=number), line)
            name = str(issue.get("id") or f"line-{number}")
            if not _is_work(issue):
                others.append(issue)
            elif (twin := issues.setdefault(name, issue)) != issue:  # A merge left two; the later one counts.
                older, issues[name] = sorted((twin, issue), key=lambda i: instant(str(i.get("updated_at"))))
                others.append(older)
    found = read_tickets([_ticket(name, issue) for name, issue in issues.items()])
    found.notes.extend(
        Note(as_record(o), at=day_in(str(o.get("created_at"))), ref="beads") for o in others if o
    )
    return found


def _issue(where: str, line: str) -> Json:
    fix = _("mend that line, or write the file again with: bd export")
    try:
        fields = json_text.read_object(where, line).items()
    except NotJson as error:
        message = _("{where}: not JSON: {complaint}", where=where, complaint=error.complaint)
        raise Refusal(message, fix) from None
    except Refusal as error:
        raise Refusal(error.message, fix) from None
    issue = {key.strip().lower(): value for key, value in fields if value not in (None, "", [], {})}
    if issue.get("_type", "issue") == "issue" and not (
        type(issue.get("title")) is str and issue["title"].strip()
    ):
        message = _('{where}: "title" is missing or is not text, so this is no beads issue', where=where)
        raise Refusal(message, fix)
    return issue


def _is_work(issue: Json) -> bool:
    is_issue = issue.get("_type", "issue") == "issue" and issue.get("issue_type") not in _NOT_WORK
    return is_issue and issue.get("is_template") is not True


def _ticket(name: str, issue: Json) -> Ticket:
    status, ended = str(issue.get("status", "")), str(issue.get("closed_at") or issue.get("deleted_at") or "")
    state = cues.status_state(status) if status else UNCLEAR if ended else LIVE
    state = DONE if state == UNCLEAR and ended else state
    priority = re.search(r"\d", str(issue.get("priority", 2)))
    rank = (
        status.lower() != "in_progress",
        status.lower() in ("blocked", "deferred"),
        int(priority[0]) if priority else 2,
    )
    record = as_record({key: value for key, value in issue.items() if key != "title"})
    created = str(issue.get("created_at", ""))
    details = _details(issue, status.lower())
    return Ticket("beads", name, issue["title"], status, state, record, details, rank, created, ended)


def _details(issue: Json, status: str) -> Details:
    listed = issue.get("dependencies")
    links = [link for link in listed if isinstance(link, dict)] if isinstance(listed, list) else []
    targets = [
        (
            link.get("type") or link.get("dependency_type") or "blocks",
            str(link.get("depends_on_id") or link.get("id")),
        )
        for link in links
    ]
    after = tuple(name for kind, name in targets if kind in _WAITS)
    parents = [name for kind, name in targets if kind == "parent-child"]
    parents += [issue["parent"]] if type(issue.get("parent")) is str else []
    until = day_in(spelt(issue.get("defer_until", "")))
    parts = (f"{heading}{spelt(issue[key])}".strip() for key, heading in _TEXTS.items() if key in issue)
    priority = str(issue.get("priority", "")).upper().removeprefix("P")
    is_put_off = not until and (
        cues.is_put_off(status)
        or spelt(issue.get("defer_until", "")) > "2100"
        or (status == "blocked" and not after)
    )
    return Details(
        priority=priority if priority in PRIORITIES else "",
        put={"in_progress": FIRST}.get(status, LAST if is_put_off else ""),
        owner=spelt(issue.get("assignee") or issue.get("owner") or ""),
        not_before=until,
        parent=tuple(parents),
        after=after,
        description="\n\n".join(parts),
    )
