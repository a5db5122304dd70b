"""context/archive.md: one bullet for each closed, superseded or folded item.

It only grows, so it is searched rather than parsed, and changed by cutting and appending.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import islice

from git_alltoone.formats import markdown, vocabulary
from git_alltoone.formats.item_lines import read_fields, read_line, write_fields, write_line
from git_alltoone.formats.list_file_writer import nested
from git_alltoone.model.items import FILE, TASK, Closed, Item
from git_alltoone.text.escaping import unescape

Span = tuple[int, int]

# The old role of a key file that is still listed.
ROLE = "role"

_ENTRY = r"[-*+] +\\?\[([^]\n]*)] ([^:\n]{1,40}):(?= |\r?\n[ \t]) ?(.*(?:\n(?:\r?\n)*+[ \t]++\S.*)*+\n?)"
_SEARCHES = 64  # Past this many, reading it all once is quicker.


class Archive:
    """Immutable: `with_changes` gives another, which shares what has been read so far."""

    def __init__(self, text: str) -> None:
        self._stored = _stored(text)
        self._cut: frozenset[Closed] = frozenset()
        self._added: dict[str, tuple[Closed, ...]] = {}

    def about(self, item: Item) -> list[Closed]:
        """Every entry for this item."""
        stored = [entry for entry, _ in self._stored.about(item) if entry not in self._cut]
        return [*stored, *self._added.get(item.key, ())]

    def mentioning(self, text: str) -> list[Closed]:
        """At least the entries whose item has this text, in any case."""
        return [
            *(entry for entry in self._stored.mentioning(text) if entry not in self._cut),
            *self.unwritten(),
        ]

    def has_text(self, line: str) -> bool:
        """Quick for many items. Where it says no, `about` may still find an entry spelt otherwise."""
        return line in self._stored.lines

    def in_state(self, kind: str, state: str) -> list[Closed]:
        stored = [entry for entry in self._stored.labelled(f"{kind} {state}") if entry not in self._cut]
        return stored + [
            entry for entry in self.unwritten() if (entry.item.kind, entry.state) == (kind, state)
        ]

    def newest(self, kind: str, state: str, count: int) -> list[Closed]:
        """Like the end of `in_state` for what is stored, without reading the rest."""
        return self._stored.labelled(f"{kind} {state}", count)

    def entries(self) -> list[Closed]:
        return [*(entry for entry, _ in self._stored.all() if entry not in self._cut), *self.unwritten()]

    def with_changes(self, add: Iterable[Closed] = (), cut: Collection[Closed] = ()) -> "Archive":
        changed = Archive("")
        changed._stored, changed._cut, changed._added = self._stored, self._cut.union(cut), dict(self._added)
        for key in {entry.item.key for entry in cut}:
            changed._added[key] = tuple(entry for entry in changed._added.get(key, ()) if entry not in cut)
        for entry in add:
            changed._added[entry.item.key] = (*changed._added.get(entry.item.key, ()), entry)
        return changed

    def text(self, lang: str, empty: str) -> str:
        """`empty` is what a file that doesn't exist yet starts with."""
        text = self._stored.text
        spans = sorted(
            {at for cut in self._cut for entry, at in self._stored.about(cut.item) if entry == cut}
        )
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        text = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        if not (lines := "".join(_write(entry, lang) for entry in self.unwritten())):
            return text
        text = text or empty
        last = text[-4000:].rstrip().rpartition("\n")[2]
        eol = markdown.line_end(text[:4000])
        gap = "" if last.startswith(("- ", "* ", "+ ", " ", "\t")) else eol
        return text.rstrip("\r\n") + eol + gap + lines.replace("\n", eol)

    def unwritten(self) -> list[Closed]:
        return [entry for entries in self._added.values() for entry in entries]


class _Stored:
    def __init__(self, text: str) -> None:
        self.text = text
        self._found: dict[str, list[tuple[Closed, Span]]] = {}
        self._by_key: dict[str, list[int]] | None = None  # Where the entries start.
        self._at: dict[int, tuple[Closed, Span] | None] = {}
        self._by_label: dict[tuple[str, int], list[Closed]] = {}

    def all(self) -> Iterator[tuple[Closed, Span]]:
        for match in re.finditer(f"^{_ENTRY}", self.text, re.MULTILINE):
            if entry := _read(match):
                yield entry, match.span()

    def about(self, item: Item) -> list[tuple[Closed, Span]]:
        if self._by_key is None and (found := self._search(plain_run(item.text))) is not None:
            return [(entry, span) for entry, span in found if entry.item.key == item.key]
        if self._by_key is None:
            self._by_key = {}
            for key, start in self._keys():
                self._by_key.setdefault(key, []).append(start)
        return list(self._entries_at(self._by_key[key])) if (key := item.key) in self._by_key else []

    def _keys(self) -> Iterator[tuple[str, int]]:
        """Most entries are one line about a task, and their keys can be had without reading the rest."""
        for match in re.finditer(f"^{_ENTRY}", self.text, re.MULTILINE):
            if _label(match[2])[:1] == [TASK] and "\n" not in (line := match[3].strip()):
                yield f"{TASK}:{unescape(line)}", match.start()
            else:
                yield from ((entry.item.key, span[0]) for entry, span in self._entries_at([match.start()]))

    def mentioning(self, text: str) -> list[Closed]:
        if self._is_wrapped:
            return [entry for entry, _ in self.all()]
        found = re.finditer(re.escape(plain_run(text.partition(" — ")[0])) + ".*", self.text, re.IGNORECASE)
        starts = [self.text.rfind("\n", 0, match.start()) + 1 for match in found]
        return [entry for entry, _ in self._entries_at(starts)]

    @cached_property
    def lines(self) -> set[str]:
        return set(re.findall(r"(?m)^- \[[^]\n]*] [^:\n]*: ([^\r\n]*)", self.text))

    @cached_property
    def _is_wrapped(self) -> bool:
        """Whether a formatter may have broken an entry's text over lines, where no search would find it."""
        return bool(re.search(r"\n-.*\n  [^-\s]", self.text))

    def labelled(self, name: str, last: int = 0) -> list[Closed]:
        if (name, last) not in self._by_label:
            labels = vocabulary.spellings("archive", name)
            starts = sorted({start for label in labels for start in self._line_starts(f"] {label}:")})
            entries = (entry for entry, _ in self._entries_at(starts[-last:]))
            self._by_label[name, last] = [e for e in entries if f"{e.item.kind} {e.state}" == name]
        return self._by_label[name, last]

    def _search(self, needle: str) -> list[tuple[Closed, Span]] | None:
        if needle not in self._found:
            starts = list(islice(self._line_starts(needle), 4 * _SEARCHES))
            if self._is_wrapped or len(self._found) >= _SEARCHES or len(starts) == 4 * _SEARCHES:
                return None
            self._found[needle] = list(self._entries_at(starts))
        return self._found[needle]

    def _line_starts(self, needle: str) -> Iterator[int]:
        at = 0
        while 0 <= (at := self.text.find(needle, at)) < len(self.text):
            yield self.text.rfind("\n", 0, at) + 1
            at = self.text.find("\n", at) + 1 or len(self.text)

    def _entries_at(self, starts: list[int]) -> Iterator[tuple[Closed, Span]]:
        for start in starts:
            if start not in self._at:
                match = re.compile(_ENTRY).match(self.text, start)
                self._at[start] = (entry, match.span()) if match and (entry := _read(match)) else None
            if found := self._at[start]:
                yield found


@lru_cache(4)  # One command parses the files several times, and most leave the archive as it is.
def _stored(text: str) -> _Stored:
    return _Stored(text)


def plain_run(text: str) -> str:
    """The longest stretch of the text that no escaping alters."""
    return max(
        "".join(c if c.isalnum() or c == " " else "\n" for c in text[1:200]).split("\n"), key=len
    ).strip()


@cache
def _label(text: str) -> list[str]:
    return vocabulary.meaning("archive", text).split()


def _read(match: re.Match[str]) -> Closed | None:
    if not (label := _label(match[2])):
        return None
    kind, state = label
    line, detail = match[3].strip(), ""
    if "\n" in line:
        _, line, detail = markdown.read_bullet(f"- {match[3].lstrip()}".replace("\r\n", "\n"))
    if not (item := read_line(FILE if kind == ROLE else kind, line, dated=False)):
        return None
    fields, detail = read_fields(detail, "since", "successor", "answer", "earlier") if detail else ({}, "")
    item = item._replace(kind=kind, date=fields.get("since", match[1]), detail=detail)
    return Closed(
        item, state, match[1], *[fields.get(name, "") for name in ("successor", "answer", "earlier")]
    )


def _write(entry: Closed, lang: str) -> str:
    item = entry.item
    label = vocabulary.word("archive", f"{item.kind} {entry.state}", lang)
    line = write_line(item._replace(kind=FILE) if item.kind == ROLE else item, False, lang)
    since = "" if item.date == entry.date else item.date
    fields = write_fields(
        {"since": since, "successor": entry.successor, "answer": entry.answer, "earlier": entry.earlier}, lang
    )
    return f"- [{entry.date}] {label}: {line}\n{fields}{nested(item.detail)}"
