"""A file in context/changes/: a few changes, in the archive's grammar.

    - [2026-03-01] task done: Buy shelves
      - Record: 5f0c2a91d3e4 keys=77a1b2c3d4e5 saw=77a1b2c3d4e5

The bullet and the date are optional. So is the record: without it, an item is found by its text.
"""

import json
import re
from collections.abc import Iterator

from git_alltoone.formats import notes, vocabulary
from git_alltoone.formats.item_lines import read_line, write_line
from git_alltoone.formats.json_text import canonical
from git_alltoone.formats.nested_fields import Record, fields_of, read_records, split_label, write_field
from git_alltoone.formats.state import TRIGGERS
from git_alltoone.locale import _
from git_alltoone.locale.terms import term
from git_alltoone.model import bounds, names
from git_alltoone.model.changes import (
    ADDED,
    BEFORE,
    CHANGED,
    FIRST,
    LATER,
    NOTE,
    PUT_BACK,
    REMOVED,
    SESSION,
    SESSION_FIELDS,
    SETTING,
    Change,
    Field,
)
from git_alltoone.model.digest import digest
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.fields import LISTS, ROWS, Details, is_allowed
from git_alltoone.model.items import (
    DECISION,
    FILE,
    FOLDED,
    GOAL,
    LESSON,
    OPEN,
    PAUSED,
    QUESTION,
    REPLACED,
    REWORDED,
    TASK,
    Item,
)
from git_alltoone.model.notes import CONVENTION, FACT
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.records import Trace, short_hash
from git_alltoone.model.settings import SETTINGS, WORKFLOW
from git_alltoone.text.escaping import escape, printable, unescape

# Earlier releases don't know this line, so they skip the file and don't gather half of it.
_FORMAT = "# format 3"
_NAMED_WORDS = 32  # Characters.

# For each kind: the fields that are parts of the item, and the attribute that holds each.
_PARTS = {
    TASK: {"detail": "detail"},
    FILE: {"role": "reason", "detail": "detail"},
    DECISION: {"why": "reason", "since": "date", "detail": "detail"},
    QUESTION: {"status": "status", "since": "date", "detail": "detail"},
    LESSON: {"cause": "reason", "fix": "fix", "topic": "topic", "since": "date", "detail": "detail"},
}
_IN_THE_LINE = ("role", "why")
_OWN_FIELDS = {SESSION: SESSION_FIELDS} | dict.fromkeys((*_PARTS, NOTE, CONVENTION), Details._fields)


class Entry(NamedTuple):
    """A change as a file holds it."""

    change: Change
    follows: tuple[str, ...] | None = None  # Of format 2: the changes to its item that its writer saw.
    id: str = ""  # The tag of its record.
    path: str = ""
    order: int = 0  # The number in its file's name.
    is_way_back: bool = False  # It is in no file, and takes back a change whose commit was reverted.

    @property
    def is_of_format_2(self) -> bool:
        """Whether that release wrote it, and not a hand."""
        is_named_by_us = re.search(r"/[0-9]{6,}-[0-9a-f]{8}-", self.path) and self.change.date
        return not self.change.trace and (self.follows is not None or bool(is_named_by_us))


class EntryIds:
    """The ids of one file's changes, in their order. They stay as they are while the file grows."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._seen: dict[str, int] = {}

    def next(self, record: Record) -> str:
        text = record.text
        self._seen[text] = self._seen.get(text, 0) + 1
        return digest(f"{self._path}\n{self._seen[text]}\n{text}".encode(errors="replace"), size=5)


def file_name(order: int, random: str, first: Change) -> str:
    """Only ASCII, so that git never quotes it and every file system spells it alike."""
    # A note or a lesson may be forgotten before any commit, and must then leave no trace.
    words = "" if first.item.kind in (NOTE, CONVENTION, LESSON) else first.item.text[:200]
    text = f"{first.item.kind} {first.did} {words}".lower()
    words = "-".join(re.findall(r"[a-z0-9]+", text))
    if len(words) > _NAMED_WORDS:
        words = words[: _NAMED_WORDS + 1].rpartition("-")[0]
    return f"{names.CHANGES}/{order:06}-{random}-{words}.txt"


def first_line(path: str) -> str:
    """It has the start of the file's name, which tells the file from a copy that served as a template."""
    return f"{_FORMAT} {'-'.join(path.rpartition('/')[2].split('-')[:2])}\n"


def order_of(path: str) -> int | None:
    found = re.match(r"[0-9]+", path.rpartition("/")[2])
    return int(found[0]) if found else None


def read_entries(path: str, text: str) -> list[Entry]:
    """Raises Unreadable unless all of the file is understood."""
    if (order := order_of(path)) is None:
        fix = _("rename it to start with a number above those of the other changes")
        raise Unreadable(path, _("its name starts with no number, so its turn is unknown"), fix=fix)
    entries, ids = [], EntryIds(path)
    for record in _changes_in(text):
        try:
            entry = _entry(record)
        except ValueError as error:
            fix = _("correct it as context/changes/README.md shows, or delete it")
            raise Unreadable(
                path, _("line {number}: {error}", number=record.number, error=error), fix=fix
            ) from None
        entries.append(entry._replace(id=_id_of(entry, ids.next(record)), path=path, order=order))
    if not entries:
        raise Unreadable(path, _("is empty"), fix=_("write a change in it, or delete it"))
    return entries


def without_entries(path: str, text: str, unwanted: set[str]) -> str:
    lines, records = text.split("\n"), _changes_in(text)
    ends = [*(record.number - 1 for record in records[1:]), len(lines) - 1]
    spans = (
        (record.number - 1, end)
        for record, end, entry in zip(records, ends, read_entries(path, text), strict=True)
        if entry.id not in unwanted
    )
    kept = "".join(f"{line}\n" for start, end in spans for line in lines[start:end])
    return kept and first_line(path) + kept


def _changes_in(text: str) -> list[Record]:
    return [record for record in read_records(text) if not record.line.startswith(_FORMAT)]


def _id_of(entry: Entry, by_its_lines: str) -> str:
    return entry.change.trace.tag if entry.change.trace else by_its_lines


def write_change(change: Change, lang: str, is_repeat: bool = False) -> str:
    """`is_repeat` says that other change files may have had the same words.

    Git takes a new file for the rename of a deleted one if half of it is the same, and then a revert of the
    old one conflicts. So such a change is padded with digits of its own.
    """
    name = f"{change.item.kind} {change.did}"
    label = vocabulary.word("archive" if vocabulary.has("archive", name) else "changes", name, lang)
    text = f"- [{change.date}] {label}: {_line(change, lang)}".rstrip(" ") + "\n"
    text += "".join(write_field(name, value, lang) for name, value in _values(change) if value)
    for field in change.fields:
        if field.new or (field.name not in LISTS and (field.old or change.did == CHANGED)):
            text += write_field(field.name, field.new, lang)
        if field.old:
            text += write_field(field.name, field.old, lang, is_old=True)
    if trace := change.trace:
        values = {name: ",".join(v) if isinstance(v, tuple) else v for name, v in trace._asdict().items()}
        line = " ".join([str(values.pop("tag")), *(f"{name}={v}" for name, v in values.items() if v)])
        if is_repeat and (lacking := len((_FORMAT + text).encode()) - len(line)) > 0:
            line += " pad=" + "".join(short_hash(trace.tag, str(at)) for at in range(0, lacking, 12))
        text += f"  - {vocabulary.word('fields', 'record', lang)}: {line}\n"
    return text


def _trace(value: str) -> Trace:
    """Raises ValueError."""
    tag, *words = value.split() or [""]
    parts = dict(word.partition("=")[::2] for word in words)
    if not re.fullmatch(r"[0-9a-f]{8,12}", tag) or not re.fullmatch(r"[\w\s=,.:+!-]*", value, re.ASCII):
        raise ValueError(_("its record is garbled; without that line, the item is found by its text"))
    keys, saw, waits = (tuple(filter(None, parts.get(n, "").split(","))) for n in ("keys", "saw", "waits"))
    return Trace(tag, keys, saw, waits, *(parts.get(name, "") for name in ("rank", "turn", "at")))


def _line(change: Change, lang: str) -> str:
    item = change.item
    if change.note:
        return notes.render(change.note, CONVENTION if item.kind == CONVENTION else FACT).removeprefix("- ")
    if item.kind == SETTING:
        return escape(item.text if change.did == REMOVED else f"{item.text} = {item.reason}")
    return write_line(item, False, lang)


def _values(change: Change) -> Iterator[tuple[str, str]]:
    item = change.item
    for name, attribute in _PARTS.get(item.kind, {}).items() if change.did != CHANGED else ():
        value = getattr(item, attribute)
        if name not in _IN_THE_LINE and (name, value) not in (("status", OPEN), ("since", change.date)):
            yield name, value
    yield from (("successor", change.successor), ("answer", change.answer), ("place", change.place))
    yield from (("below", change.below), ("spelling", change.spelling)) if change.did == ADDED else ()


def _entry(record: Record) -> Entry:
    """Raises ValueError, with the cause."""
    dated = re.match(r"\[([^]]{0,40})]\s*", record.line)
    label, line = split_label(record.line[dated.end() :] if dated else record.line)
    kind, __, did = (vocabulary.meaning("changes", label) or vocabulary.meaning("archive", label)).partition(
        " "
    )
    if kind not in (*_PARTS, GOAL, NOTE, CONVENTION, SESSION, SETTING) or did == FOLDED:
        raise ValueError(_('it starts with no label that is known, such as "task added:" or "task done:"'))
    entry = Entry(_named(kind, did, line)._replace(date=dated[1] if dated else ""))
    for name, value, is_old, lines in fields_of(record):
        entry = (
            _with_old_value(entry, name, value) if name and is_old else _with_field(entry, name, value, lines)
        )
    return entry._replace(change=_checked(entry.change))


def _with_old_value(entry: Entry, name: str, value: str) -> Entry:
    """It belongs to the field above it. In a list it stands alone, for an entry that is taken out."""
    fields = list(entry.change.fields)
    if fields and fields[-1].name == name and name not in LISTS:
        fields[-1] = fields[-1]._replace(old=value)
    else:
        fields.append(Field(name, value, ""))
    return entry._replace(change=entry.change._replace(fields=tuple(fields)))


def _named(kind: str, did: str, line: str) -> Change:
    if kind in (NOTE, CONVENTION) and did != CHANGED:
        found = notes.parse(f"- {line}", CONVENTION if kind == CONVENTION else FACT)
        if not found:
            raise ValueError(_("the note has no text"))
        return Change(Item(kind, found[0].text), did, note=found[0])
    if kind == SETTING:
        key, __, value = unescape(line).partition("=")
        return Change(Item(kind, key.strip(), _setting(key.strip(), value, did)), did)
    if kind == FILE and not line.startswith("`"):
        path, dash, role = line.partition(" — ")
        line = f"`{path}`{dash}{role}"
    item = read_line(kind, line, dated=False)
    if not item or not (item.text or kind == SESSION):
        raise ValueError(_("it names no {kind}", kind=term(kind)))
    return Change(item._replace(status=item.status or OPEN) if kind == QUESTION else item, did)


def _setting(key: str, typed: str, did: str) -> str:
    """The value, as JSON."""
    setting = SETTINGS.get(key)
    if key != TRIGGERS and (not setting or setting.local or key == WORKFLOW):
        raise ValueError(_("that is no setting which a change can make"))
    if did == REMOVED:
        return ""
    try:
        value = json.loads(typed)
    except (ValueError, RecursionError):
        value = typed.strip()
    if setting and not setting.accepts(value):
        raise ValueError(_("{key} must be {expected}", key=key, expected=setting.expected))
    if not setting and not (isinstance(value, list) and all(isinstance(part, str) for part in value)):
        raise ValueError(_("{key} must be a JSON list of texts", key=key))
    return canonical(value)


def _with_field(entry: Entry, name: str, value: str, lines: list[str]) -> Entry:
    change, kind = entry.change, entry.change.item.kind
    parts = _PARTS.get(kind, {})
    if name == "status":
        value = vocabulary.meaning("statuses", value) or value
    if name == "follows":
        return entry._replace(follows=tuple(re.findall(r"\b[0-9a-f]{10}\b", value)))
    if name == "record":
        change = change._replace(trace=_trace(value))
    elif name in ("successor", "answer", "place") or (change.note and name in ("below", "spelling")):
        change = change._replace(**{name: value})  # type: ignore[arg-type]
    elif name in _OWN_FIELDS.get(kind, ()) or (name in parts and change.did == CHANGED):
        change = change._replace(fields=(*change.fields, Field(name, "", value)))
    elif name in parts:
        change = change._replace(item=change.item._replace(**{parts[name]: value}))
    elif parts and change.did == ADDED:  # As under an item in any other file.
        nested = "".join(f"  {line.strip()}\n" for line in lines)
        change = change._replace(item=change.item._replace(detail=change.item.detail + nested))
    else:
        raise ValueError(_('this change has no field "{line}"', line=printable(lines[0].strip()[:30])))
    return entry._replace(change=change)


def _checked(change: Change) -> Change:
    item = change.item
    texts = (*item, change.successor, change.answer, *(field.new for field in change.fields))
    if any(len(text) > 2 * bounds.ITEM_CHARACTERS for text in texts):
        raise ValueError(_("a text is longer than {limit} characters", limit=bounds.ITEM_CHARACTERS))
    if change.did in (REWORDED, REPLACED) and not change.successor:
        raise ValueError(_('the new text is missing, which goes on a line "  - Replaced by: …"'))
    if {item.status, change.value("status")} - {"", OPEN, PAUSED}:
        raise ValueError(_('a question is open or paused, and "question resolved:" closes it'))
    if (
        change.note
        and change.place
        and change.place != names.CONVENTIONS
        and not names.is_notes(change.place)
    ):
        raise ValueError(_("a note's place is a month in context/notes/, or context/conventions.md"))
    if change.note and change.did == REMOVED and not (change.note.at or change.place):
        raise ValueError(_("a note to forget is named with its label in brackets, as its file has it"))
    is_put_back = item.kind == TASK and re.fullmatch(rf"{BEFORE}\w+", change.place)
    is_put_back = is_put_back or (change.did == CHANGED and re.fullmatch(PUT_BACK, change.place))
    if not (change.note or is_put_back) and change.place not in ("", FIRST, LATER):
        raise ValueError(_("the place is {first} or {later}", first=FIRST, later=LATER))
    for row in (ROWS[field.name] for field in change.fields if not is_allowed(field.name, field.new)):
        field, first, last = term(row.key), row.choices[0], row.choices[-1]
        message = _("a {field} is a number from {first} to {last}", field=field, first=first, last=last)
        raise ValueError(message)
    if change.date and not re.fullmatch(r"\d{4}-\d\d-\d\d", change.date, re.ASCII):
        raise ValueError(_("the date is not like [2026-03-01]"))
    return change
