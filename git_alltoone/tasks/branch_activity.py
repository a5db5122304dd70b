"""What another line of work has done to memory, and which of that is still news here."""

from collections.abc import Iterable

from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.task_board import keys_here
from git_alltoone.model import names
from git_alltoone.model.changes import ADDED, CHANGED, Change
from git_alltoone.model.claims import KEY, STARTED, Activity
from git_alltoone.model.items import (
    DECISION,
    DONE,
    DROPPED,
    GOAL,
    QUESTION,
    REOPENED,
    RESOLVED,
    REVOKED,
    SUPERSEDED,
    TASK,
    Item,
)
from git_alltoone.model.names import Files
from git_alltoone.model.records import is_adopted

_ENDINGS = ((TASK, DONE), (TASK, DROPPED), (QUESTION, RESOLVED), (DECISION, REVOKED), (DECISION, SUPERSEDED))
_MOST_ADDED = 200  # Of items other than decisions, which a briefing only counts.


def activity_between(base: Files, tip: Files) -> list[Activity]:
    """Raises Unreadable."""
    from git_alltoone.changes.diff import diff  # A briefing from the cache needs none of these.
    from git_alltoone.changes.overlay import as_gathered
    from git_alltoone.formats.archive import Archive
    from git_alltoone.memory.load import read_memory
    from git_alltoone.memory.parsed_files import parse_files

    if names.STATE not in tip or not (changes := diff(base, tip)):
        return []
    memory = read_memory(parse_files(as_gathered(tip)), "")
    all_details, before = AllDetails(memory), Archive(base.get(names.ARCHIVE, b"").decode(errors="replace"))
    activities, added = [], [c for c in changes if c.did == ADDED and c.item.kind != DECISION]
    left_out = set(added[_MOST_ADDED:])
    for change in (change for change in changes if change not in left_out):
        for activity in _activities(change, memory, all_details):
            was_reopened = change.did == REOPENED or any(
                e.state == REOPENED for e in before.about(activity.item)
            )
            fate = memory.records.fates.meant_by(activity.item) if names.RECORDS in tip else None
            tags = tuple(closing.tag for closing in fate.closings) if fate and not fate.is_open else ()
            activities.append(
                activity._replace(
                    texts=all_details.identities.names(activity.item), was_reopened=was_reopened, tags=tags
                )
            )
    return list(dict.fromkeys(activities))


def news(memory: Memory, all_details: AllDetails, activities: Iterable[Activity]) -> list[Activity]:
    """Those that this memory lacks, each once. So a branch that has landed, by whatever method, has none."""
    found: dict[tuple[str, str, str], Activity] = {}
    for activity in activities:
        key = (activity.did, activity.item.key, activity.remark)
        if key not in found and _is_news(memory, all_details, activity):
            found[key] = activity
    return list(found.values())


def _activities(change: Change, memory: Memory, all_details: AllDetails) -> Iterable[Activity]:
    """As things stand at the end, whatever happened in between."""
    item = all_details.identities.known(change.item) if change.did == CHANGED else change.item
    named, is_live = Item(item.kind, item.text, item.reason), bool(all_details.identities.live(item))
    if change.did in (ADDED, REOPENED) and (is_live or (item.kind, item.text) == (GOAL, memory.goal)):
        yield Activity(ADDED, named, ())
    if (item.kind, change.did) in _ENDINGS and not is_live:
        date = max((entry.date for entry in memory.endings(item)), default="")
        yield Activity(
            change.did, named, (), change.answer or change.successor or all_details.of(item).outcome, date
        )
    if item.kind == TASK and is_live:
        started = (field.new for field in change.fields if field.name == STARTED)
        yield from (
            Activity(STARTED, named, (), line) for line in started if line in all_details.of(item).started
        )


def _is_news(memory: Memory, all_details: AllDetails, activity: Activity) -> bool:
    kind = activity.item.kind
    if kind == GOAL:
        return activity.item.text != memory.goal and not memory.archive.about(activity.item)
    is_live = bool(keys_here(all_details, kind, activity.texts))
    entries = [
        entry
        for text in activity.texts
        if text[:1] != KEY
        for entry in memory.archive.about(Item(kind, text))
    ]
    if activity.tags and (is_live or not entries):
        return not memory.records.file.tags.issuperset(activity.tags)
    if activity.did == ADDED:
        keys = {text[1:] for text in activity.texts if text.startswith(KEY) and not is_adopted(text[1:])}
        is_unknown = keys.isdisjoint(memory.records.file.tags) if keys else not entries
        return not is_live and (activity.was_reopened or is_unknown)
    if not is_live:
        return not entries
    # Closed there and open here. It is no news if this side has had that closing, and opened the item again.
    reopened = (entry for entry in entries if entry.state == REOPENED)
    return (
        activity.did == STARTED or activity.was_reopened or not any(e.date >= activity.date for e in reopened)
    )
