"""Tasks that a source lists twice: once as finished, and once as open."""

import re

from git_alltoone.importers.found import LIVE, FoundItem
from git_alltoone.model.items import TASK


def with_ticks_kept(entries: list[FoundItem]) -> list[FoundItem]:
    """Of one file. The tick wins, unless the open task is of a later day or of another group."""
    finished: dict[str, list[FoundItem]] = {}
    for entry in entries:
        if entry.item.kind == TASK and entry.state != LIVE:
            finished.setdefault(_name(entry), []).append(entry)
    kept = []
    groups: dict[str, str] = {}  # Of the first open box with these words.
    for entry in entries:
        twins = finished.get(_name(entry), []) if _is_open_task(entry) else []
        if all(_is_another(entry, twin) for twin in twins):
            is_ambiguous = entry.group and any(twin.item.key == entry.item.key for twin in twins)
            if entry.is_boxed and _is_open_task(entry) and entry.group:
                is_ambiguous = is_ambiguous or groups.setdefault(entry.item.key, entry.group) != entry.group
            kept.append(in_its_group(entry) if is_ambiguous else entry)
    return kept


def with_ticks_shared(files: list[list[FoundItem]]) -> list[FoundItem]:
    """Files go stale one by one, so a task that one lists and another has finished is finished."""
    finished: set[str] = set()
    for entries in files:
        still_open = {_name(entry) for entry in entries if _is_open_task(entry)}
        finished |= {_name(e) for e in entries if e.item.kind == TASK and e.state != LIVE} - still_open
    return [e for entries in files for e in entries if not (_is_open_task(e) and _name(e) in finished)]


def in_its_group(entry: FoundItem) -> FoundItem:
    return entry._replace(item=entry.item._replace(text=f"{entry.group}: {entry.item.text}"))


def _is_open_task(entry: FoundItem) -> bool:
    return entry.item.kind == TASK and entry.state == LIVE


def _name(entry: FoundItem) -> str:
    return " ".join(re.findall(r"\w+", entry.item.text.removeprefix(f"{entry.group}: ").casefold()))


def _is_another(entry: FoundItem, finished: FoundItem) -> bool:
    groups = {entry.group, finished.group}
    return "" < finished.ended < entry.ended or (len(groups) == 2 and "" not in groups)
