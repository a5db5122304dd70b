"""The listing and the seal of records.txt: what the other files hold, in a form that merges as they do."""

import json
from collections.abc import Iterable, Iterator, Mapping

from git_alltoone.formats.decoding import BOM
from git_alltoone.formats.details_file import values_of
from git_alltoone.formats.record_file import SETTING_LINE
from git_alltoone.memory.memory import DATED, QUEUED, Memory, without
from git_alltoone.model import names
from git_alltoone.model.changes import NOTE
from git_alltoone.model.digest import digest
from git_alltoone.model.items import (
    FILE,
    GOAL,
    LESSON,
    QUESTION,
    TICKED,
    Item,
    Items,
    by_key,
    of_kind,
)
from git_alltoone.model.notes import CONVENTION
from git_alltoone.model.records import short_hash
from git_alltoone.records.item_fields import fields_of

HOT, BACKLOG, COLD = "hot", "backlog", "cold"  # Folded decisions and lessons.md are cold.
_SEALED = (names.DECISIONS, names.QUESTIONS, names.BACKLOG, names.ARCHIVE, names.LESSONS, names.DETAILS)


def listing_of(memory: Memory) -> list[str]:
    lines = [
        *(line_of(HOT, item) for item in memory.hot),
        *(line_of(BACKLOG, item) for item in memory.backlog),
    ]
    lines += (line_of(TICKED, task) for task in memory.spent)
    lines += (line for line in memory.records.file.listing if line.startswith(SETTING_LINE))
    folded = memory.folded_decisions()
    lines += (line_of(COLD, item) for item in (*folded, *memory.lessons))
    lines += _fields(GOAL, [("value", memory.goal)])
    for place, items in places_of(memory, folded).items():
        for item in (item for item in items if item.detail or item.kind in (FILE, QUESTION, LESSON)):
            lines += _fields(place + item.key, fields_of(item).items())
    listed = lines_by_words(memory, folded)
    for named in by_key(memory.details.items()).values():
        if named.key in listed or named.kind in (NOTE, CONVENTION):
            entries = memory.details.named(named)
            lines += (line for entry in entries for line in _fields(entry.key, values_of(entry.details)))
        else:  # A closed item's entry is listed as a whole, since there may be many.
            lines += (f"{COLD} card {key}" for key in memory.details.keys_named(named))
    return lines


def places_of(memory: Memory, folded: Items) -> dict[str, Items]:
    """A line's fields are listed with its place, since a merge loses the edit of a line that has moved."""
    stored = by_key(memory.lessons)
    return {HOT: without(memory.hot, stored), BACKLOG: memory.backlog, COLD: (*memory.lessons, *folded)}


def lines_by_words(memory: Memory, folded: Items) -> dict[str, Item]:
    """Every item that a file lists, by the copy that says most."""
    return by_key((*memory.lessons, *memory.hot, *memory.backlog, *folded))


def line_of(place: str, item: Item) -> str:
    """The words are spelt out only where the order counts, since a merge breaks ties by them."""
    is_ordered = place in (HOT, BACKLOG) and item.kind in QUEUED
    return f"{place} {json.dumps(item.key, ensure_ascii=False) if is_ordered else short_hash(item.key)}"


def is_of_hot_files(line: str) -> bool:
    return line.startswith((HOT, TICKED, f"field {short_hash(GOAL, 'value')}"))


def value_hash(text: str) -> str:
    return short_hash(*text.split())[:8]


def _fields(owner: str, values: Iterable[tuple[str, str]]) -> Iterator[str]:
    return (f"field {short_hash(owner, name)} {value_hash(text)}" for name, text in values if text.strip())


class Listing:
    """What the files held when a write last left them."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._places = {line: at for at, line in enumerate(lines)}
        self._values: dict[str, set[str]] = {}
        for line in self._places:
            if line.startswith("field "):
                self._values.setdefault(line[6:18], set()).add(line[19:])

    def has(self, item: Item, *places: str) -> bool:
        return any(line_of(place, item) in self._places for place in places or (HOT, BACKLOG, COLD))

    def has_closed_details(self, key: str) -> bool:
        return f"{COLD} card {key}" in self._places

    def position(self, item: Item) -> int | None:
        """Among the hot and the waiting items."""
        waiting = self._places.get(line_of(BACKLOG, item))
        return self._places.get(line_of(HOT, item), None if waiting is None else len(self._places) + waiting)

    def line_values(self, item: Item, place: str, name: str) -> set[str]:
        """Of a field of its line. If the listing has that elsewhere, a hand has moved it."""
        places = [place] if self.has(item, place) else (HOT, BACKLOG, COLD)
        return set[str]().union(*(self.values(place + item.key, name) for place in places))

    def values(self, owner: str, name: str) -> set[str]:
        """Hashes. A field that holds one text has several after a merge of two writes to it."""
        return self._values.get(short_hash(owner, name), set()) if self._values else set()


def order_in(memory: Memory) -> str | None:
    """What the seal says of the order, where the lines don't show it. None if it can't be said.

    If a waiting item is ahead of a hot one, that is each hot item's place among all, as in `+0+2`, with a
    slash between the kinds. For each decision or lesson that is out of place, it is its place and its line's,
    as in `~3=4`.
    """
    parts = []
    for kind in QUEUED:
        items, hot, waiting = memory.live(kind), of_kind(memory.hot, kind), of_kind(memory.backlog, kind)
        shown = by_key(hot)
        places = [] if items == (*hot, *waiting) else [at for at, x in enumerate(items) if x.key in shown]
        if places and (tuple(items[at] for at in places) != hot or without(items, shown) != waiting):
            return None
        parts.append("".join(f"+{at}" for at in places))
    order = "/".join(parts).rstrip("/")
    if memory.places:
        lines = {item.key: at for at, item in enumerate(_dated(memory._replace(places={})))}
        moved = ((at, lines[item.key]) for at, item in enumerate(_dated(memory)))
        order += "".join(f"~{at}={line}" for at, line in moved if at != line)
    return order


def with_order(memory: Memory, order: str) -> Memory:
    """The reverse of `order_in`. The ranks keep the order, and are not those of the records."""
    queued, *moved = order.split("~")
    ranks: dict[str, float] = {}
    for kind, places in zip(QUEUED, f"{queued}//".split("/"), strict=False) if queued else ():
        items = of_kind((*memory.hot, *memory.backlog), kind)
        free = {str(at): float(at) for at in range(len(items))}
        own = [*(free.pop(at, 0.0) for at in places.split("+")[1:]), *free.values()]
        ranks |= {item.key: rank for item, rank in zip(items, own, strict=False)}
    pairs = (pair.partition("=") for pair in moved)
    place_of = {line: int(at[:9]) for at, _, line in pairs if at.isdecimal()}
    dated = enumerate(_dated(memory) if moved else ())
    return memory._replace(ranks=ranks, places={item.key: place_of.get(str(at), at) for at, item in dated})


def _dated(memory: Memory) -> Items:
    return tuple(item for kind in DATED for item in memory.live(kind))


def seal_of(body: str, memory: Memory, texts: Mapping[str, str], order: str) -> str:
    """Without the headers, which the commit hook writes anew."""
    hot = [(item.key, item.reason, item.detail.split()) for item in memory.hot]
    in_order = [item.key for kind in (*QUEUED, LESSON) for item in of_kind(memory.hot, kind)]
    parts = [body, ascii((memory.goal, in_order, sorted(hot), [task.key for task in memory.spent]))]
    parts += (texts.get(name, "").removeprefix(BOM).replace("\r\n", "\n") for name in _SEALED)
    return digest(b"\0".join(map(str.encode, parts)) + order.encode(), size=8) + order
