"""What the trackers' readers share: putting tickets in order, with links that memory can hold."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from git_alltoone.formats import markdown
from git_alltoone.formats.json_text import Json, canonical
from git_alltoone.importers.found import LIVE, UNCLEAR, Found, Ticket
from git_alltoone.model import bounds

PRIORITY_WORDS = {"critical": "0", "urgent": "0", "high": "1", "medium": "2", "low": "3"}


def read_tickets(tickets: list[Ticket]) -> Found:
    ordered = sorted(map(_trimmed, tickets), key=lambda ticket: (ticket.rank, ticket.created, ticket.ref))
    doubts = [f'{t.id}: status "{t.status}": {t.title}' for t in ordered if t.state == UNCLEAR]
    return Found([], [], doubts, tickets=_without_circles(ordered))


def as_record(fields: Json) -> str:
    """A JSON object as plain lines, with its description first."""
    keys = sorted(fields, key=lambda key: (key != "description", key))
    return "\n".join(f"{key}: {spelt(fields[key])}" for key in keys)


def spelt(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {spelt(value[key])}" for key in sorted(value))
    if isinstance(value, list):
        return "; ".join(map(spelt, value))
    return value.replace("\r\n", "\n") if isinstance(value, str) else canonical(value)


def _trimmed(ticket: Ticket) -> Ticket:
    """What has no room in the details is still in the ticket's note."""
    description = ticket.details.description.replace("\r\n", "\n").strip()
    if len(description) > bounds.ITEM_CHARACTERS:
        description = description[: bounds.ITEM_CHARACTERS - 1] + "…"
    details = ticket.details._replace(
        description=description,
        owner=" ".join(ticket.details.owner.split())[:200],
        parent=tuple(name.casefold() for name in ticket.details.parent[:1]),
        after=tuple(dict.fromkeys(name.casefold() for name in ticket.details.after)),
    )
    title = markdown.unwrap(ticket.title.replace("\ufeff", "").splitlines())
    return ticket._replace(title=title or ticket.id, details=details)


def _without_circles(tickets: list[Ticket]) -> list[Ticket]:
    """A task waits for its subtasks, so a wait between the two says nothing or can never end."""
    parents = {ticket.key: ticket.details.parent[0] for ticket in tickets if ticket.details.parent}
    for key in list(parents):
        if key in _above(key, parents):
            del parents[key]
    above = {ticket.key: {ticket.key, *_above(ticket.key, parents)} for ticket in tickets}
    after = {
        t.key: [key for key in t.details.after if key not in above[t.key] and t.key not in above.get(key, ())]
        for t in tickets
    }
    live = [ticket.key for ticket in tickets if ticket.state == LIVE]
    while wait := _wait_in_a_circle(live, parents, after):
        after[wait[0]].remove(wait[1])
    return [
        t._replace(
            details=t.details._replace(
                parent=t.details.parent * (t.key in parents), after=tuple(after[t.key])
            )
        )
        for t in tickets
    ]


def _above(key: str, parents: dict[str, str]) -> Iterator[str]:
    seen = set()
    while key in parents and key not in seen:
        seen.add(key)
        yield (key := parents[key])


def _wait_in_a_circle(
    live: list[str], parents: dict[str, str], after: dict[str, list[str]]
) -> tuple[str, str] | None:
    graph: TopologicalSorter[tuple[str, str]] = TopologicalSorter()
    for key in live:
        graph.add(("end", key), ("start", key))
        graph.add(("start", key), *(("end", other) for other in after[key]))
        if key in parents:
            graph.add(("start", key), ("start", parents[key]))
            graph.add(("end", parents[key]), ("end", key))
    try:
        graph.prepare()
    except CycleError as error:
        steps = pairwise(error.args[1])
        return next((then[1], first[1]) for first, then in steps if (first[0], then[0]) == ("end", "start"))
    return None
