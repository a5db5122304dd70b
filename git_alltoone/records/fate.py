"""What a set of records says of each item: whether it is open, in which words, with which fields."""

from collections.abc import Iterable, Sequence
from math import isfinite

from git_alltoone.formats.details_file import as_one_value
from git_alltoone.formats.item_lines import join_parts
from git_alltoone.model.changes import REMOVED
from git_alltoone.model.fields import BY_LINE, LISTS, NO_DETAILS, ROWS, Details
from git_alltoone.model.items import DECISION, FILE, LESSON, QUESTION, TASK, Item
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.records import (
    DOUBT,
    FORGOTTEN,
    LATER_RANKS,
    RANK,
    STATE,
    TEXT,
    UNDONE,
    VALUE,
    Record,
    short_hash,
    undo_key,
)  # fmt: skip
from git_alltoone.records.item_fields import attributes

# The kinds that are added, reworded and closed. The others have one record of fate for each text or name.
LISTED = (TASK, QUESTION, FILE, DECISION, LESSON)
WAITS = {"after": TASK, "questions": QUESTION, "parent": TASK}  # The fields that name another item.
_CLOSED = frozenset((TEXT, STATE))  # The fields that a closing must have seen.
_NAMED = 20  # A write names this many replaced ones too, in case the one that replaced them is reverted.

Heads = dict[str, list[Record]]  # For each field, the writes that no other has replaced.


class Fate(NamedTuple):
    """Of one item. Open items with the same words are one, with several keys."""

    keys: tuple[str, ...]
    wording: Item
    records: Sequence[Record]
    heads: Heads
    closings: Sequence[Record]  # Those that nobody has taken back. In an open item, they missed its wording.
    is_open: bool

    def value(self, name: str) -> str:
        """Where clones wrote side by side, the values are joined as the merge of their files joins them."""
        heads = self.heads.get(name, ())
        if len(heads) < 2:
            return heads[0].writes[name] if heads else ""
        shared = set.intersection(*(set(head.saw) for head in heads))
        before = heads_of([record for record in self.records if record.tag in shared]).get(name, ())
        return joined(name, [head.writes[name] for head in heads], before[0].writes[name] if before else "")

    @property
    def item(self) -> Item:
        known = attributes(self.wording.kind) | {"since": "date", "topic": "topic"}
        return self.wording._replace(
            **{known[name]: self.value(name) for name in known if name in self.heads}
        )

    @property
    def rank(self) -> float:
        return min(map(rank_of, self.heads.get(RANK, ())), default=0.0)

    @property
    def wordings(self) -> list[Item]:
        """More than one, where clones reworded it side by side."""
        heads = self.heads.get(TEXT, ())
        ended = _ended(self.records, self.closings)
        found = {head.wording for head in heads if head.wording.key not in ended}
        return sorted(found) if len(found) > 1 else [self.wording]

    @property
    def is_in_doubt(self) -> bool:
        return self.is_open and bool(self.closings or self.value(DOUBT))

    def entries(self, field: str) -> dict[str, str]:
        """A list's texts, by the names that their writes go by."""
        names = (name for name in self.heads if name.startswith(f"{field} "))
        found = sorted(
            (entry_of(min(head.writes[name] for head in self.heads[name])), name) for name in names
        )
        return {name: text for (_, text), name in found if text}

    @property
    def next_turn(self) -> int:
        lists = (head.writes[name] for name, heads in self.heads.items() if " " in name for head in heads)
        return max((entry_of(value)[0] for value in lists), default=0) + 1

    def seen(self, fields: Iterable[str]) -> tuple[str, ...]:
        """What a write to these fields replaces."""
        tags: set[str] = set()
        for name in fields:
            tags.update(head.tag for head in self.heads.get(name, ()))
            tags.update([record.tag for record in self.records if name in record.writes][-_NAMED:])
        return tuple(sorted(tags))


class Fates:
    """An index of records. `copy` it before you `add`, unless it is your own."""

    def __init__(self, records: Iterable[Record] = ()) -> None:
        self.records: dict[str, Record] = {}
        self._by_key: dict[str, tuple[str, ...]] = {}
        self._by_words: dict[str, tuple[str, ...]] = {}  # The keys of all that ever had them.
        self._known: dict[str, Fate | None] = {}
        self._ends = [0.0, 0.0, LATER_RANKS]  # The lowest rank, the highest, and the highest that is put off.
        for record in records:
            self.add(record)

    def copy(self) -> "Fates":
        new = Fates()
        new.records, new._by_key, new._by_words = dict(self.records), dict(self._by_key), dict(self._by_words)
        new._known, new._ends = dict(self._known), list(self._ends)
        return new

    def is_news(self, record: Record) -> bool:
        known = self.records.get(record.tag)
        return not known or (known != record and record.precedence > known.precedence)

    def add(self, record: Record) -> None:
        tag, _, keys, _, _, writes = record
        is_known = tag in self.records
        if is_known and not self.is_news(record):
            return
        self.records[tag] = record
        for key in keys or ((tag,) if writes else ()):
            tags = self._by_key.get(key, ())
            if not is_known or tag not in tags:
                self._by_key[key] = (*tags, tag)
            if key in self._known:
                del self._known[key]
            if TEXT in writes:
                self._name(key, record.words)
            if writes.get(FORGOTTEN):
                self._name(key, writes[FORGOTTEN])
        if UNDONE in writes:
            self._known.clear()
        if RANK in writes:
            rank, ends = rank_of(record), self._ends
            tier = 2 if rank >= LATER_RANKS else 1
            if rank > ends[tier]:
                ends[tier] = rank
            elif rank < ends[0]:
                ends[0] = rank

    def _name(self, key: str, words: str) -> None:
        if key not in (keys := self._by_words.get(words, ())):
            self._by_words[words] = (*keys, key)

    def rewrite(self, record: Record) -> None:
        """Takes words out of a record for good."""
        del self.records[record.tag]
        for key in record.keys or (record.tag,):
            self._by_key[key] = tuple(tag for tag in self._by_key[key] if tag != record.tag)
        self.add(record)

    def drop(self, key: str) -> None:
        """As if the item had never been."""
        for tag in self._by_key.pop(key, ()):
            self.records.pop(tag, None)
        self._known.pop(key, None)

    def has_key(self, key: str) -> bool:
        return key in self._by_key or key in self.records

    def is_undone(self, tag: str) -> bool:
        fate = undo_key(tag) in self._by_key and self.of(undo_key(tag))
        return bool(fate and all(head.writes[UNDONE] for head in fate.heads.get(UNDONE, ())))

    def of(self, key: str) -> Fate | None:
        """For this key alone. None if no record that counts has made the item."""
        if key not in self._known:
            tags = self._by_key.get(key, ())
            if not key.startswith("!"):
                tags = tuple(tag for tag in tags if not self.is_undone(tag))
            self._known[key] = _fate(key, [self.records[tag] for tag in tags if tag in self.records])
        return self._known[key]

    def whole(self, key: str) -> Fate | None:
        """With the other open items that have its words, or with those that were closed as one with it."""
        if not (fate := self.of(key)) or fate.is_open:
            return fate and (self.live(fate.wording) or fate)
        others = map(self.of, dict.fromkeys((key, *(k for closing in fate.closings for k in closing.keys))))
        return as_one(
            [other for other in others if other and not other.is_open and other.wording == fate.wording]
        )

    def live(self, item: Item) -> Fate | None:
        if item.kind not in LISTED:
            return self.of(named_key(item))
        words = item.key
        found = map(self.of, self._by_words.get(words, ()))
        return as_one([fate for fate in found if fate and fate.is_open and fate.wording.key == words])

    def all_live(self) -> dict[str, Fate]:
        """By their words."""
        groups: dict[str, list[Fate]] = {}
        for one in self._unfinished():
            if one.is_open and one.wording.kind in LISTED:
                groups.setdefault(one.wording.key, []).append(one)
        return {words: fate for words, group in groups.items() if (fate := as_one(group))}

    def all_closed(self) -> list[Fate]:
        return [fate for fate in map(self.of, list(self._by_key)) if fate and not fate.is_open]

    def all_closed_twice(self) -> list[Fate]:
        return [fate for fate in self._unfinished() if not fate.is_open and len(fate.closings) > 1]

    def _unfinished(self) -> list[Fate]:
        """Without those whose last record closed all before it, which in an old project are most."""
        by_key, records, found = self._by_key, self.records, []
        reverted = {key[1:] for key in by_key if key[:1] == "!"}
        for key, tags in by_key.items():
            last = records.get(tags[-1]) if tags else None
            if last and last.writes.get(STATE) and last.kind in LISTED and reverted.isdisjoint(tags):
                for tag in tags[:-1]:
                    if tag not in last.saw and not _CLOSED.isdisjoint(records.get(tag, last).writes):
                        break
                else:
                    continue
            if fate := self.of(key):
                found.append(fate)
        return found

    def keys_with(self, item: Item) -> tuple[str, ...]:
        """Of every item that has or once had these words, oldest first."""
        return (*self._by_words.get(item.key, ()), *self._by_words.get(short_hash(item.key), ()))

    def meant_by(self, item: Item) -> Fate | None:
        """The open item with these words. Else one that is open in other words, or the last one closed."""
        if live := self.live(item):
            return live
        found = [fate for fate in map(self.whole, self.keys_with(item)) if fate]
        if still_open := [fate for fate in found if fate.is_open]:
            return still_open[-1]
        if not found:
            return None
        # One closing may have ended several that clones added side by side.
        places = {tag: at for at, tag in enumerate(self.records)} if len(found) > 1 else {}
        last = max(found, key=lambda fate: max((r.date, places.get(r.tag, 0)) for r in fate.closings))
        tags = {record.tag for record in last.closings}
        return as_one([fate for fate in found if any(record.tag in tags for record in fate.closings)])

    def stored(self, key: str) -> list[Record]:
        """Also those that were undone."""
        return [self.records[tag] for tag in self._by_key.get(key, ())]

    def next_rank(self, is_later: bool = False) -> float:
        return self._ends[2 if is_later else 1] // 1 + 1

    def first_rank(self) -> float:
        return self._ends[0] // 1 - 1

    def details(self, fate: Fate) -> Details:
        """A wait has the present words of the item that it is for."""
        if not (fields := {name.partition(" ")[0] for name in fate.heads}.intersection(Details._fields)):
            return NO_DETAILS
        values = {
            name: tuple(dict.fromkeys(self.texts(fate, name).values())) if name in LISTS else fate.value(name)
            for name in fields
        }
        return NO_DETAILS._replace(**values)  # type: ignore[arg-type]

    def texts(self, fate: Fate, field: str) -> dict[str, str]:
        """A wait ends with the revert of the item that it is for, and passes to no other with its words."""
        entries = fate.entries(field)
        for name in list(entries) if field in WAITS else ():
            if other := self.of(key := name.partition(" ")[2]):
                entries[name] = other.wording.text or entries[name]
            elif any(key in head.saw for head in fate.heads[name]):
                del entries[name]
        return entries


def named_key(item: Item) -> str:
    """For the goal, a setting, the sessions or a note."""
    return short_hash(item.kind, "" if item.kind in ("goal", "session") else item.text)


def heads_of(records: Sequence[Record]) -> Heads:
    heads: Heads = {}
    replaced: dict[str, set[str]] = {}
    for record in records:
        for name in record.writes:
            heads.setdefault(name, []).append(record)
            if record.saw:
                replaced.setdefault(name, set()).update(record.saw)
    for name, tags in replaced.items():
        heads[name] = [record for record in heads[name] if record.tag not in tags] or heads[name]
    return heads


def joined(name: str, values: Sequence[str], base: str = "") -> str:
    texts = sorted(set(values))
    if len(texts) < 2 or name in ("status", "since", "topic", VALUE):
        return texts[-1] if name in (VALUE, "topic") else texts[0]
    if name in ROWS and ROWS[name].merge == BY_LINE and len(texts) == 2:
        from git_alltoone.merge.details import merge_value  # Slow to import, and seldom needed.

        return merge_value(name, base, *texts)
    if name in Details._fields:
        return as_one_value(name, texts)
    return "".join(texts) if name == "detail" else join_parts(*texts)


def rank_of(record: Record) -> float:
    try:
        rank = float(record.writes[RANK])
    except ValueError:
        return 0.0
    return rank if isfinite(rank) else 0.0


def entry_of(value: str) -> tuple[int, str]:
    """A list's entry is stored as its number and its text, and as nothing once it is taken out."""
    turn, _, text = value.partition(" ")
    return int(turn[:9]) if turn.isdecimal() else 0, text


def as_one(fates: Sequence[Fate]) -> Fate | None:
    if len(fates) < 2:
        return fates[0] if fates else None
    records = list({record.tag: record for fate in fates for record in fate.records}.values())
    closings = list({record.tag: record for fate in fates for record in fate.closings}.values())
    keys = tuple(sorted({key for fate in fates for key in fate.keys}))
    heads = heads_of(records)
    own = min(fate.wording for fate in fates)
    if all(len(fate.wordings) < 2 for fate in fates):
        heads[TEXT] = [head for head in heads.get(TEXT, ()) if head.wording == own]
    return Fate(keys, own, records, heads, closings, fates[0].is_open)


def _ended(records: Sequence[Record], closings: Sequence[Record]) -> set[str]:
    seen = {tag for closing in closings for tag in (closing.tag, *closing.saw)}
    return {record.wording.key for record in records if record.tag in seen and TEXT in record.writes}


def _fate(key: str, records: list[Record]) -> Fate | None:
    """A closing ends the wordings that it saw. A mended typo and a wider scope look alike, so any other
    wording stays open, in doubt.
    """
    if not records:
        return None
    heads, kind = heads_of(records), records[0].kind
    if (
        len(records) == 1
        and records[0].tag == key
        and TEXT in heads
        and STATE not in heads
        and kind in LISTED
    ):
        return Fate((key,), records[0].wording, records, heads, [], True)  # It was only added.
    if kind not in LISTED:
        return Fate((key,), Item(kind, ""), records, heads, (), True)
    if not any(record.tag == key for record in records):
        return None
    closings = [record for record in heads.get(STATE, ()) if record.writes[STATE]]
    if TEXT not in heads or any(closing.writes[STATE] == REMOVED for closing in closings):
        return Fate((key,), Item(kind, ""), records, heads, closings, False) if closings else None
    wordings = [head.wording for head in heads[TEXT]]
    if closings:
        ended = _ended(records, closings)
        if not (missed := [wording for wording in wordings if wording.key not in ended]):
            return Fate((key,), max(wordings), records, heads, closings, False)
        wordings = missed
    return Fate((key,), max(wordings), records, heads, closings, True)
