"""What recall searches, and where it comes from."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from git_alltoone.formats import notes, prose, vocabulary
from git_alltoone.formats.archive import Archive
from git_alltoone.formats.lessons import read_lessons, remarks_in
from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.memory import Memory
from git_alltoone.model import names
from git_alltoone.model.fields import Details
from git_alltoone.model.items import (
    DECISION,
    FILE,
    GOAL,
    LESSON,
    LOG,
    QUESTION,
    SUPERSEDED,
    TASK,
    Item,
    by_key,
)
from git_alltoone.model.notes import (
    CHAT,
    COMMIT,
    CONVENTION,
    FACT,
    KINDS,
    PRIVATE,
    PROJECT,
    SUPERSEDED_BY,
    WORK,
)
from git_alltoone.text.dates import iso_date

GUIDE, REMARK, OUTCOME = "guide", "remark", "outcome"
PAST_KINDS = (COMMIT, CHAT)  # They have indexes of their own.
SEARCHED_KINDS = (*KINDS, DECISION, TASK, QUESTION, GOAL, FILE, LOG, GUIDE, REMARK, OUTCOME, *PAST_KINDS)


class Document(NamedTuple):
    id: str
    text: str
    kind: str
    scope: str = WORK
    at: str = ""
    mood: int = 0
    thread: str = ""
    ref: str = ""
    status: str = ""  # Why it is no longer in force: superseded, revoked, done and so on.
    successor: str = ""  # The id of what superseded it.
    is_note: bool = False
    source: str = ""  # The index fills in these two from the Source.
    level: str = PROJECT
    links: str = ""  # See `links.with_links`.

    @property
    def head(self) -> str:
        """Its first line, without the reason, fix, answer or topic that follow an item's own text."""
        line = self.text.partition("\n")[0]
        return line if self.is_note else re.split(" [—→] | #", line)[0]


class Source(NamedTuple):
    path: str
    name: str  # As the user is shown it.
    parse: Callable[[str], Iterable[Document]]
    level: str = PROJECT
    is_log: bool = False  # Bullets added at its end can be parsed without the rest.
    is_private: bool = False
    also_reads: tuple[str, ...] = ()  # Other files that `parse` depends on.


def notes_source(path: str, name: str, month: str, is_private: bool = False) -> Source:
    """With no month, it is conventions.md. A private file's notes are private whatever their labels say."""

    def parse(text: str) -> Iterable[Document]:
        for note in notes.parse(text, FACT if month else CONVENTION):
            if month or prose.without_ours([note.text], "intro.conventions"):
                scope, at = PRIVATE if is_private else note.scope, note.at or month
                status = SUPERSEDED if note.text.startswith(SUPERSEDED_BY) else ""
                fields = (note.id, note.text, note.kind, scope, at, note.mood, note.thread, note.ref, status)
                yield Document(*fields, is_note=True)

    return Source(path, name, parse, is_log=True, is_private=is_private)


def lesson_documents(text: str) -> Iterable[Document]:
    return (*map(_document, read_lessons(text)), *remark_documents(remarks_in(text)))


def remark_documents(texts: Iterable[str]) -> Iterable[Document]:
    """Free text that people have typed between the items."""
    return (_document(Item(REMARK, text)) for text in texts)


def archive_documents(text: str) -> Iterable[Document]:
    """What has ended, and the old log. A folded decision is still in force, so it is among the live."""
    for entry in Archive(text).entries():
        item = entry.item
        if entry.ended or item.kind == LOG:
            document = _document(item._replace(date=entry.date))
            yield document._replace(
                text=f"{document.text} → {entry.answer}" if entry.answer else document.text,
                status=entry.state if entry.ended else "",
                successor=Item(item.kind, entry.successor).id if entry.successor else "",
            )


def live_documents(memory: Memory, file_of: Callable[[Item], str]) -> Iterable[Document]:
    """All that a full briefing has, but for the lessons of lessons.md."""
    stored = by_key(memory.lessons)
    items = [
        *([Item(GOAL, memory.goal)] if memory.goal else []),
        *(item for kind in (DECISION, TASK, QUESTION, FILE) for item in memory.live(kind)),
        *(lesson for lesson in memory.live(LESSON) if lesson.key not in stored),
        *(Item(LOG, entry["note"]) for entry in memory.log if entry.get("note")),
    ]
    all_details = AllDetails(memory)
    for item in items:
        yield _document(_with_details(item, all_details.of(item)))._replace(source=file_of(item))
    # The archive has a closed task's line, and what came of it is only on its entry.
    for details_entry in memory.details.entries():
        closed = _with_details(details_entry.item._replace(kind=OUTCOME), details_entry.details)
        if (
            closed.detail
            and details_entry.item.kind == TASK
            and not all_details.identities.live(all_details.identities.known(details_entry.item))
        ):
            date = max((entry.date for entry in memory.endings(details_entry.item)), default="")
            yield _document(closed._replace(date=date))._replace(source=names.DETAILS)


def _with_details(item: Item, details: Details) -> Item:
    texts = (item.detail.rstrip(), details.outcome, details.description, *details.progress, *details.rejected)
    return item._replace(detail="\n".join(filter(None, texts)))


def guide_documents(text: str) -> Iterable[Document]:
    """A rule each."""
    return (_document(Item(GUIDE, line)) for line in prose.statements(text))


def _document(item: Item) -> Document:
    text = item.line
    if item.kind == LESSON:
        topic = "" if vocabulary.meaning("headings", item.topic) == "general" else item.topic
        parts = ((" — ", item.reason), (" → ", item.fix), (" #", topic))
        text += "".join(sign + part for sign, part in parts if part)
    return Document(item.id, f"{text}\n{item.detail}".strip(), item.kind, at=iso_date(item.date))
