"""context/records.txt: the records, one JSON array a line, and then the listing.

    ["5f0c2a91d3e4","task","77a1b2c3d4e5","2026-03-01","77a1b2c3d4e5",{"state":"done"}]
    hot "task:Print labels"
    seal 0f3e5a7c9b1d2e4f 2026-03-01T10:00:00.000001Z

The listing says what the other files held when a write last left them. It merges as they do, and nobody edits
it, so where it differs from them a hand has been at work. The seal is a hash of all of that. While it fits,
the files agree with the records, and a reader can leave those unread. Its time is the header's, and tells an
old copy of the hot files from an edit. Where the lines don't show the order of the items,
the hash is followed by what does.
"""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from git_alltoone.formats.decoding import BOM
from git_alltoone.model.quick_typing import Any
from git_alltoone.model.records import VALUE, Record, short_hash
from git_alltoone.text.secrets import Secret, find_secrets

TITLE = "# Kept by git alltoone: what was added, changed and closed. Don't edit this file.\n"
SEAL, SETTING_LINE = "seal ", "setting "
_REVERTED = "reverted "
ORDERED = ('hot "', 'backlog "')  # The listing's lines whose order counts. The others are sorted.
_HASH_LENGTH = 16
_LISTED = ("hot ", "backlog ", "cold ", "ticked ", "field ", SETTING_LINE, _REVERTED)

# The records of the file that was read last, by their lines. Another version of it has few others.
_last: list[dict[str, Record | None]] = [{}]


class RecordFile:
    def __init__(self, text: str) -> None:
        self.text = text.removeprefix(BOM).replace("\r\n", "\n")
        self.body, _, seal = self.text.rpartition(f"\n{SEAL}")
        self.body, seal = (f"{self.body}\n", seal.strip()) if self.body else (self.text, "")
        self.seal, _, self.sealed_at = seal.partition(" ")
        self.order = self.seal[_HASH_LENGTH:]

    @cached_property
    def lines(self) -> list[str]:
        """The records as they are stored, with any line that can't be read."""
        others = (*_LISTED, SEAL, "#")
        return [line for line in self._all if line[0] == "[" or not line.startswith(others)]

    @cached_property
    def listing(self) -> list[str]:
        return [line for line in self._all if line[0] != "[" and line.startswith(_LISTED)]

    @cached_property
    def reverted(self) -> set[str]:
        """The listing's lines that `reverted_line` made."""
        return {line for line in self.listing if line.startswith(_REVERTED)}

    @cached_property
    def records(self) -> list[Record | None]:
        """One for each of `lines`."""
        known = _last[0]
        lines = [line for line in self.lines if line not in known]
        try:
            rows = json.loads(f"[{','.join(lines)}]")
        except (ValueError, RecursionError):
            rows = []
        new = map(_record, rows) if len(rows) == len(lines) else map(read_record, lines)
        records = [known[line] if line in known else next(new) for line in self.lines]
        _last[0] = dict(zip(self.lines, records, strict=True))
        return records

    @cached_property
    def tags(self) -> set[str]:
        return set(re.findall(r'\n\["(\w+)"', f"\n{self.text}"))

    def containing(self, word: str) -> list[Record]:
        """The records whose lines have this text, without reading the others."""
        lines = (line for line in self.lines if word in line) if word in self.text else ()
        return [record for record in map(read_record, lines) if record]

    @cached_property
    def _all(self) -> list[str]:
        return [line for line in map(str.strip, self.text.split("\n")) if line]


@lru_cache(4)
def record_file(text: str) -> RecordFile:
    return RecordFile(text)


def has_seal(data: bytes) -> bool:
    """Whether it fits or not. A merge that takes from both sides leaves none."""
    return data.rfind(f"\n{SEAL}".encode()) >= 0


def reverted_line(words: str) -> str:
    """For words whose record a merge took out. A line that had moved or been joined may still have them."""
    return _REVERTED + short_hash(words)


def pieces_of(field: str, value: str) -> set[str]:
    """What stays whole when a merge joins the value to another, each with the field's name."""
    return {" ".join((field, *piece.split())) for piece in re.split(r"[;\n]", value) if piece.strip()}


def read_record(line: str) -> Record | None:
    try:
        return _record(json.loads(line))
    except (ValueError, RecursionError):
        return None


def write_record(record: Record) -> str:
    tag, kind, keys, date, saw, writes = record
    row = [tag, kind, " ".join(keys), date, " ".join(saw), writes]
    return json.dumps(row, ensure_ascii=False, separators=(",", ":"), sort_keys=True)


def write_body(lines: Iterable[str], listing: Sequence[str]) -> str:
    """All but the seal."""
    ordered = sorted(
        (line for line in listing if line.startswith(ORDERED)), key=lambda line: line.partition(":")[0]
    )
    rest = sorted(line for line in listing if not line.startswith(ORDERED))
    return TITLE + "\n".join((*lines, *dict.fromkeys((*ordered, *rest)), ""))


def _record(row: Any) -> Record | None:
    try:
        tag, kind, keys, date, saw, writes = row
        "".join((tag, kind, keys, date, saw, *writes.values())).encode()  # All of them must be text.
    except (TypeError, ValueError, AttributeError):
        return None
    if kind in ("goal", "session") and VALUE not in writes:
        return None
    return Record._make((tag, kind, tuple(keys.split()), date, tuple(saw.split()), writes))


def is_in_a_value(secret: Secret, text: str) -> bool:
    """JSON's own quotes and escapes can make harmless words look like an assignment."""
    line = text.split("\n")[secret.line - 1]
    if record := read_record(line):
        return any(map(find_secrets, record.writes.values()))
    return not line.startswith(_LISTED)  # Those only repeat what the lists have.
