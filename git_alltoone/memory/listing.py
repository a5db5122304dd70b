"""The listing and the seal of records.txt: what the other files hold, in a form that merges as they do."""

import json
from collections.abc import Iterable, Iterator, Mapping

from git_alltoone.formats.decoding import BOM
from git_alltoone.formats.details_file import values_of
from git_alltoone.formats.record_file import SETTING_LINE
from git_alltoone.memory.memory import Memory, without
from git_alltoone.model import names
from git_alltoone.model.changes import NOTE
from git_alltoone.model.digest import digest
from git_alltoone.model.items import (
    FILE,
    GOAL,
    LESSON,
    QUESTION,
    TASK,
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
            cards = memory.details.named(named)
            lines += (line for card in cards for line in _fields(card.key, values_of(card.details)))
        else:  # A closed item's card is listed as a whole, since there may be many.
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
    is_ordered = place in (HOT, BACKLOG) and item.kind in (TASK, QUESTION)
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

    def has_closed_card(self, key: str) -> bool:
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


def places_in(memory: Memory) -> str | None:
    """Of the hot tasks among all, if a waiting one is ahead. None if even they can't tell the order."""
    tasks, hot, waiting = memory.live(TASK), of_kind(memory.hot, TASK), of_kind(memory.backlog, TASK)
    if tasks == (*hot, *waiting):
        return ""
    shown = by_key(hot)
    places = [at for at, task in enumerate(tasks) if task.key in shown]
    is_told = tuple(tasks[at] for at in places) == hot and without(tasks, shown) == waiting
    return "".join(f"+{at}" for at in places) if is_told else None


def ranks_by(places: str, memory: Memory) -> dict[str, float]:
    """The reverse of `places_in`. They keep the tasks' order, and are not those of the records."""
    taken, tasks = places.split("+")[1:], of_kind((*memory.hot, *memory.backlog), TASK)
    ranks = {str(at): float(at) for at in range(len(tasks) if places else 0)}
    order = [*(ranks.pop(at, 0.0) for at in taken), *ranks.values()]
    return {task.key: rank for task, rank in zip(tasks, order, strict=False)}


def seal_of(body: str, memory: Memory, texts: Mapping[str, str], places: str) -> str:
    """Without the headers, which the commit hook writes anew."""
    hot = [(item.key, item.reason, item.detail.split()) for item in memory.hot]
    tasks = [task.key for task in of_kind(memory.hot, TASK)]
    parts = [body, ascii((memory.goal, tasks, sorted(hot), [task.key for task in memory.spent]))]
    parts += (texts.get(name, "").removeprefix(BOM).replace("\r\n", "\n") for name in _SEALED)
    return digest(b"\0".join(map(str.encode, parts)) + places.encode(), size=8) + places
