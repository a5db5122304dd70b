"""Reading formats 1 and 2, which have no records. What they listed stays listed, and nothing else is.

Their lines then get records as any typed line does. A branch from that time may bring its marks at any later
merge, so those are always read.
"""

import re
from collections.abc import Iterable

from git_alltoone.formats import markdown
from git_alltoone.formats.archive import Archive
from git_alltoone.memory.listing import lines_by_words
from git_alltoone.memory.memory import QUEUED, Memory, without
from git_alltoone.model.changes import ADDED, CHANGED, REMOVED, Change
from git_alltoone.model.fields import LISTS, Details
from git_alltoone.model.items import (
    DECISION,
    FOLDED,
    GOAL,
    LESSON,
    QUESTION,
    REOPENED,
    REPLACED,
    RESOLVED,
    REWORDED,
    SUPERSEDED,
    Item,
    by_key,
    of_kind,
)
from git_alltoone.model.records import DOUBT, STATE, TEXT, Record, Trace, is_adopted, short_hash
from git_alltoone.records.archive_entries import ArchiveEdits
from git_alltoone.records.fate import Fate, Fates, named_key
from git_alltoone.records.item_fields import changed
from git_alltoone.records.new_record import is_closing
from git_alltoone.text.dates import iso_date

_MARK = r"(?m)^<!-- (moved up|tidied): ([0-9a-f]{8}) -->[ \t\r]*(?:\n|\Z)"


def as_listed_before(memory: Memory, backlog: str, fates: Fates) -> Memory:
    """Without the lines that a merge left of closed items, and with those that it took of reopened ones."""
    archive_edits = ArchiveEdits(memory.archive, memory.today)
    marks = re.findall(_MARK, backlog) if "<!-- " in backlog else []
    moved, tidied = (
        {item_id for label, item_id in marks if label == name} for name in ("moved up", "tidied")
    )

    def is_closed(item: Item) -> bool:
        if (fate := fates.live(item)) and not _is_as_migrated(fate):
            return False
        entries = archive_edits.unrecorded(item, fates) if fate else memory.archive.about(item)
        if not entries or any(entry.state == REOPENED for entry in memory.archive.about(item)):
            return False
        return any(e.ended and not (item.kind == DECISION and _is_later(item.date, e.date)) for e in entries)

    def is_stale(item: Item) -> bool:
        """Once an item is migrated its line gets no mark, and a closing from an old branch needs none."""
        if fates.has_key(item.id) and (fates.live(item) or not fates.keys_with(item)):
            return item.kind != LESSON and is_closed(item)
        return item.id in moved and item.kind in QUEUED and is_closed(item)

    stale = by_key(filter(is_stale, (*memory.hot, *memory.backlog)))
    overruled = [entry for entry in memory.archive.in_state(DECISION, FOLDED) if is_closed(entry.item)]
    memory = memory._replace(
        hot=without(memory.hot, stale),
        backlog=without(memory.backlog, stale),
        folded=tuple(item for item in memory.folded if not is_closed(item)),
        archive=memory.archive.with_changes(cut=overruled) if overruled else memory.archive,
    )
    listed = lines_by_words(memory, memory.folded_decisions())
    reopened = (
        entry.item for kind in (*QUEUED, DECISION) for entry in memory.archive.in_state(kind, REOPENED)
    )
    missing = [
        item
        for item in without(by_key(reopened).values(), listed)
        if not fates.keys_with(item) and (item.id in tidied or memory.endings(item))
    ]
    return memory._replace(
        backlog=(*(item for item in missing if item.kind != DECISION), *memory.backlog),
        folded=(*memory.folded, *of_kind(missing, DECISION)),
    )


def _is_as_migrated(fate: Fate) -> bool:
    """Whether it had no closing then, and nobody has reworded or reopened it since."""
    was_reworded = any(head.keys for head in fate.heads[TEXT])
    return all(map(is_adopted, fate.keys)) and not (
        was_reworded or STATE in fate.heads or DOUBT in fate.heads
    )


def first_goal(memory: Memory, day: str) -> Change:
    """It replaces the goals in the archive, since another branch may be migrated with one of those."""
    goal = Item(GOAL, memory.goal)
    earlier = {entry.item.text for entry in memory.archive.in_state(GOAL, REPLACED)} - {goal.text}
    saw = tuple(sorted(short_hash(GOAL, text) for text in earlier))
    return Change(
        goal, ADDED, date=day, trace=Trace(short_hash(GOAL, goal.text), (named_key(goal),), saw, at="0")
    )


def disputed_before(archive: Archive) -> list[Item]:
    """The decisions that two clones replaced, and the questions that two clones answered."""
    states = ((DECISION, REWORDED), (DECISION, SUPERSEDED), (QUESTION, RESOLVED))
    items = [entry.item for kind, state in states for entry in archive.in_state(kind, state)]
    first = by_key(items)
    return list(by_key(item for item in items if first[item.key] is not item).values())


def without_marks(backlog: str) -> str:
    text = re.sub(_MARK, "", backlog)
    return text if text == backlog else text.rstrip("\r\n") + markdown.line_end(backlog)


def gathered_before(ledger: str) -> set[str]:
    """The ids in format 2's gathered.txt, with those that a closing there has overtaken."""
    closings = re.findall(r"(?m)^\d+ \w+ -.*", ledger)
    return {*re.findall(r"(?m)^\d+ ([0-9a-f]{10})\b", ledger), *re.findall(r"<(\w{10})\b", "".join(closings))}


def seen_in_format_2(change: Change, fate: Fate, tags: Iterable[str]) -> tuple[str, ...]:
    """Of the writes that a change would replace, those whose words or values it names as the old ones."""
    unseen = {closing.tag for closing in fate.closings if is_closing(change)}
    if is_closing(change) or change.did == REWORDED:
        wordings = [record for record in fate.records if TEXT in record.writes]
        unseen |= _all_but(wordings, [r for r in wordings if r.wording.key == change.item.key] or wordings)
    for name, old, _ in change.fields:
        if name in Details._fields and name not in LISTS and fate.value(name) != old:
            writes = [record for record in fate.records if name in record.writes]
            unseen |= _all_but(writes, [record for record in writes if record.writes[name] == old])
    return tuple(tag for tag in tags if tag not in unseen or (tag in fate.keys and change.did != CHANGED))


def sparing_older_lesson(way_back: Change, fates: Fates) -> Change:
    """Format 2 also said "lesson added" where a known lesson gained a cause or a fix. Then only those go."""
    own = way_back.item
    if (own.kind, way_back.did) != (LESSON, REMOVED) or not (fate := fates.live(own)):
        return way_back
    lesson = fate.item
    left = {
        name: "; ".join(part for part in whole.split("; ") if part not in added.split("; "))
        for name, whole, added in (("cause", lesson.reason, own.reason), ("fix", lesson.fix, own.fix))
    }
    is_older = any(left.values()) or _is_later(own.date or way_back.date, lesson.date)
    return changed(lesson, **left) if is_older else way_back


def day_of(memory: Memory) -> str:
    """For the records of a migration. It comes from the files, so that every clone writes the same."""
    found = re.match(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", memory.header.updated)
    return found[0] if found else memory.today


def _all_but(records: list[Record], seen: list[Record]) -> set[str]:
    return {record.tag for record in records}.difference(*((record.tag, *record.saw) for record in seen))


def _is_later(date: str, other: str) -> bool:
    return iso_date(date)[:2] == iso_date(other)[:2] == "20" and iso_date(date) > iso_date(other)
