"""context/details.md: an entry for each item that has more to it than its line.

    - task: Buy shelves
      - Id: bd34aa8d
      - Priority: 1
      - After: Measure the wall

Entries of closed tasks stay, so the file only grows. An entry is parsed when it is asked for.
"""

import re
import time
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache

from git_alltoone.formats import markdown, vocabulary
from git_alltoone.formats.item_lines import join_parts, read_line, write_line
from git_alltoone.formats.nested_fields import fields_of, read_records, write_field
from git_alltoone.model import names
from git_alltoone.model.claims import Claim
from git_alltoone.model.fields import (
    BY_LINE,
    LISTS,
    LOWEST,
    NUMBER,
    ROWS,
    Details,
    DetailsEntry,
    is_allowed,
)
from git_alltoone.model.items import DECISION, Item
from git_alltoone.model.names import Files
from git_alltoone.text.dates import instant
from git_alltoone.text.escaping import escape, unescape

Span = tuple[int, int]

_ENTRY = (
    r"(?m)^[-*+] +([^:：\n]{1,20})[:：][ \t]*(.*?)[ \t\r]*+(?:\n|\Z)(?:(?:[ \t\r]*+\n)*+[ \t]++\S.*+\n?)*+"
)
_IDS, _ID = "ids", r"\b[0-9a-f]{8,12}\b"


class DetailsFile:
    """Immutable: `with_entries` gives another, which shares what has been read so far."""

    def __init__(self, text: str) -> None:
        self._stored = _stored(text)
        self._changed: dict[str, DetailsEntry] = {}  # By their keys.
        self._names: dict[str, tuple[str, ...]] = {}  # For the words of each of those, the keys of its cards.

    def __bool__(self) -> bool:
        return bool(self._changed or self._stored.spans)

    def named(self, item: Item) -> list[DetailsEntry]:
        """The entries with the item's words. A task that comes up again has one for each time."""
        return [
            entry
            for entry in map(self.with_key, self.keys_named(item))
            if entry and entry.item.key == item.key
        ]

    def keys_named(self, item: Item) -> list[str]:
        """Like `named`, without parsing those that are as they were stored."""
        keys = dict.fromkeys((*self._stored.keys_named(item.key), *self._names.get(item.key, ())))
        return [
            key
            for key in keys
            if not (entry := self._changed.get(key)) or (entry.item.key == item.key and not entry.is_empty)
        ]

    def with_key(self, key: str) -> DetailsEntry | None:
        entry = self._changed.get(key) or self._stored.entry(key)
        return None if not entry or (key in self._changed and entry.is_empty) else entry

    def with_id(self, item_id: str) -> DetailsEntry | None:
        """The last entry of an item that has, or once had, this id."""
        return next(
            (entry for entry in reversed(self.entries()) if item_id in (*entry.ids, entry.item.id)), None
        )

    def items(self) -> list[Item]:
        """What the entries are of, without parsing them."""
        return [*self._stored.items.values(), *(entry.item for entry in self._changed.values())]

    def entries(self) -> list[DetailsEntry]:
        return list(filter(None, map(self.with_key, {**self._stored.by_key, **self._changed})))

    def with_entries(self, all_details: Iterable[DetailsEntry]) -> "DetailsFile":
        new = DetailsFile("")
        new._stored, new._changed, new._names = self._stored, dict(self._changed), dict(self._names)
        for entry in all_details:
            new._changed[entry.key] = entry
            new._names[entry.item.key] = (*new._names.get(entry.item.key, ()), entry.key)
        return new

    def text(self, lang: str, empty: str) -> str:
        """`empty` is what a file that doesn't exist yet starts with. An empty entry is left out."""
        stored, text = self._stored, self._stored.text
        eol, edits, new = markdown.line_end(text[:4000]), [], ""
        for entry in self._changed.values():
            spans = stored.by_key.get(entry.key, [])
            if len(spans) == 1 and read_entry(text[slice(*spans[0])]) == entry:
                continue
            written = "" if entry.is_empty else write_entry(entry, lang).replace("\n", eol)
            edits += [(span, written if span == spans[0] else "") for span in spans]
            new += "" if spans else written
        parts, at = list[str](), 0
        for (start, end), written in sorted(edits):
            parts += (text[at:start], written)
            at = end
        text = "".join(parts) + text[at:]
        if not new:
            return text
        text = (text or empty).rstrip("\r\n")
        is_in_list = text[text.rfind("\n") + 1 :].startswith(("- ", " ", "\t"))
        return text + eol * (1 if is_in_list else 2) + new

    def prose(self) -> str:
        """All that is no entry."""
        return re.sub(_ENTRY, lambda found: "" if _item(found[1], found[2]) else found[0], self._stored.text)


class _Stored:
    def __init__(self, text: str) -> None:
        self.text = text
        self.items: dict[str, Item] = {}
        self.spans: dict[str, list[Span]] = {}  # By the item's words.
        self._all_details: dict[str, DetailsEntry] = {}
        for found in re.finditer(_ENTRY, text) if text else ():
            if item := _item(found[1], found[2]):
                self.items[key := item.key] = item
                self.spans.setdefault(key, []).append(found.span())

    def keys_named(self, words: str) -> list[str]:
        return [self._key(span) for span in self.spans.get(words, ())]

    def entry(self, key: str) -> DetailsEntry | None:
        if key not in self._all_details and key in self.by_key:
            self._all_details[key] = _as_one(
                [read_entry(self.text[start:end]) for start, end in self.by_key[key]]
            )
        return self._all_details.get(key)

    @cached_property
    def by_key(self) -> dict[str, list[Span]]:
        found: dict[str, list[Span]] = {}
        for span in sorted(span for spans in self.spans.values() for span in spans):
            found.setdefault(self._key(span), []).append(span)
        return found

    def _key(self, span: Span) -> str:
        text = self.text[span[0] : span[1]]
        usual = re.match(rf".*\n  - Id: ({_ID})", text)
        return usual[1] if usual else read_entry(text).key


@lru_cache(4)
def _stored(text: str) -> _Stored:
    return _Stored(text)


@lru_cache(10_000)  # A server reads the file again and again, and a write changes few of its entries.
def read_entry(text: str) -> DetailsEntry:
    found = re.match(_ENTRY, text)
    item = _item(found[1], found[2]) if found else None
    assert item
    values: dict[str, list[str]] = {}
    unknown: list[str] = []
    for name, value, is_old, lines in fields_of(read_records(text)[0]):
        value = value.upper().removeprefix("P") if name in ROWS and ROWS[name].shape == NUMBER else value
        if name not in (_IDS, *ROWS) or is_old or not is_allowed(name, value):
            unknown += lines
        elif value:
            values.setdefault(name, []).append(value)
    ids = tuple(dict.fromkeys(re.findall(_ID, " ".join(values.pop(_IDS, ())))))
    return DetailsEntry(item, ids or (item.id,), _details(values), tuple(unknown))


def write_entry(entry: DetailsEntry, lang: str) -> str:
    item = entry.item
    line = write_line(item, False, lang) if item.kind == DECISION else escape(item.text)
    fields = [(_IDS, " ".join(entry.ids)), *values_of(entry.details)]
    nested = [*(write_field(name, value, lang) for name, value in fields), *(f"{x}\n" for x in entry.unknown)]
    return f"- {vocabulary.word('kinds', item.kind, lang)}: {line}\n" + "".join(nested)


def values_of(details: Details) -> Iterator[tuple[str, str]]:
    """A list gives its name with each of its entries."""
    for name, value in details._asdict().items():
        yield from ((name, text) for text in (value if name in LISTS else [value]) if text)


def language_of(text: str) -> str:
    """Of the first entry's label."""
    found = re.search(_ENTRY, text)
    return (found and vocabulary.language("kinds", found[1])) or "en"


def as_named(item: Item) -> Item:
    """No more of the item than tells it from others."""
    return Item(item.kind, item.text, item.reason if item.kind == DECISION else "")


def as_one_value(name: str, values: Iterable[str]) -> str:
    """Where a field that holds one text was given several, all are kept unless its rule is LOWEST."""
    texts = list(dict.fromkeys(filter(None, values)))
    if ROWS[name].merge == LOWEST or len(texts) < 2:
        return min(texts, default="")
    return "\n\n".join(texts) if ROWS[name].merge == BY_LINE else join_parts(*texts)


def _details(values: dict[str, list[str]]) -> Details:
    fields = {
        name: tuple(dict.fromkeys(texts)) if name in LISTS else as_one_value(name, texts)
        for name, texts in values.items()
    }
    return Details()._replace(**fields)  # type: ignore[arg-type]


def _as_one(all_details: list[DetailsEntry]) -> DetailsEntry:
    if len(all_details) == 1:
        return all_details[0]
    values: dict[str, list[str]] = {}
    for name, value in (pair for entry in all_details for pair in values_of(entry.details)):
        values.setdefault(name, []).append(value)
    ids = tuple(dict.fromkeys(item_id for entry in all_details for item_id in entry.ids))
    latest = max(all_details, key=lambda entry: len(entry.ids))
    return DetailsEntry(
        latest.item, ids, _details(values), tuple(line for entry in all_details for line in entry.unknown)
    )


def _item(label: str, line: str) -> Item | None:
    if not line or not (kind := _kind(label)):
        return None
    found = read_line(kind, line, dated=False) if kind == DECISION else Item(kind, unescape(line))
    return found and as_named(found)


@cache
def _kind(label: str) -> str:
    return vocabulary.meaning("kinds", label)


def write_claim(claim: Claim) -> str:
    at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(claim.at))
    return f"{claim.who} on {claim.branch or 'HEAD'}, {at}, clone {claim.clone}"


def read_claim(line: str, texts: tuple[str, ...]) -> Claim | None:
    found = re.fullmatch(r"(.*) on (\S+), (\S+), clone (\w+)", line[:1000])
    return (
        Claim(texts, found[1], found[2], instant(found[3]), clone=found[4], is_advice=True) if found else None
    )


@cache
def guard_line() -> str:
    """A pattern for Python and for `git grep`. It finds a guard's line, also in a change file."""
    labels = (text for name in ("forbid", "frozen", "needs") for text in vocabulary.spellings("fields", name))
    spelt = (one for text in labels for one in (text, text.lower(), text.replace("ё", "е")))
    return f"({'|'.join(dict.fromkeys(spelt))})[*_ ]*(:|：)"


def may_hold_guards(files: Files) -> bool:
    texts = (data for name, data in files.items() if name == names.DETAILS or names.is_change(name))
    return any(
        re.search(guard_line(), data.decode(errors="replace"), re.IGNORECASE) for data in texts if data
    )
