"""What the issue trackers share: a ticket becomes a task with its details, and its whole record a note."""

from collections import Counter
from typing import NamedTuple

from git_alltoone.formats import markdown
from git_alltoone.importers.found import UNCLEAR, Found, FoundItem
from git_alltoone.importers.lines import shortened
from git_alltoone.model import bounds
from git_alltoone.model.fields import NO_DETAILS, Details
from git_alltoone.model.items import TASK, Item
from git_alltoone.model.notes import Note
from git_alltoone.text.dates import day_in


class Ticket(NamedTuple):
    id: str
    title: str
    status: str  # As the tracker spells it.
    state: str
    rank: tuple[float, ...]  # The lowest is done first.
    created: str
    ended: str
    record: str
    details: Details = NO_DETAILS  # Its `after` has the ids of other tickets.


def read_tickets(format_name: str, tickets: list[Ticket]) -> Found:
    found = Found([], [], [])
    seen: Counter[str] = Counter()
    ranked, texts = [], {}
    for ticket in sorted(tickets, key=lambda ticket: (ticket.created, ticket.id)):
        title = markdown.unwrap(ticket.title.splitlines())
        text = shortened(title)
        seen[text] += 1
        if seen[text] > 1:  # An item is its text, so two tickets with one title would be one task.
            text = f"{text} ({ticket.id or seen[text]})"
        lines = (text, "" if title in text else title, ticket.record.strip())
        card = Note(
            "\n".join(filter(None, lines)), at=day_in(ticket.created), ref=f"{format_name}:{ticket.id}"
        )
        found.notes.append(card)
        if ticket.state == UNCLEAR:
            found.doubts.append(f'{ticket.id}: status "{ticket.status}": {text}')
        else:
            entry = FoundItem(
                Item(TASK, text), ticket.state, day_in(ticket.ended), card=card, details=ticket.details
            )
            ranked.append((ticket.rank, entry))
            texts[ticket.id.casefold()] = text
    found.entries.extend(_with_waits(entry, texts) for _, entry in sorted(ranked, key=lambda pair: pair[0]))
    return found


def _with_waits(entry: FoundItem, texts: dict[str, str]) -> FoundItem:
    """What has no room in the details, or names no task, is still in the ticket's note."""
    details, others = entry.details, (texts.get(name.casefold()) for name in entry.details.after)
    after = tuple(dict.fromkeys(text for text in others if text and text != entry.item.text))
    description = details.description.replace("\r\n", "\n").strip()
    if len(description) > bounds.ITEM_CHARACTERS:
        description = description[: bounds.ITEM_CHARACTERS - 1] + "…"
    owner = " ".join(details.owner.split())[:200]
    return entry._replace(details=details._replace(after=after, description=description, owner=owner))
