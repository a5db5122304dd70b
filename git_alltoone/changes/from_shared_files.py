"""What was done to the shared files, as changes that do it again, and the files with that undone."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from git_alltoone.changes.diff import diff
from git_alltoone.changes.from_records import changes_of
from git_alltoone.changes.overlay import memory_with
from git_alltoone.changes.pending import Pending
from git_alltoone.formats import json_text, notes, vocabulary
from git_alltoone.formats.archive import Archive
from git_alltoone.formats.change_file import Entry
from git_alltoone.formats.config import read_settings, settings_in
from git_alltoone.formats.decoding import BOM
from git_alltoone.formats.details_file import DetailsFile
from git_alltoone.formats.json_text import Json, canonical
from git_alltoone.formats.state import TRIGGERS, read_state
from git_alltoone.memory.apply import is_for_memory
from git_alltoone.memory.apply_to_text import apply_to_text, file_of
from git_alltoone.memory.budget import Budget, language
from git_alltoone.memory.listing import listing_of
from git_alltoone.memory.load import Baseline, load_edits, read_lines, record_edits
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.parsed_files import ParsedFiles, parse_files
from git_alltoone.memory.render import render_cold, render_hot
from git_alltoone.model import names
from git_alltoone.model.changes import (
    ADDED,
    CHANGED,
    FAILED,
    REMOVED,
    SESSION,
    SESSION_FIELDS,
    SETTING,
    Change,
    Field,
)
from git_alltoone.model.fields import NO_DETAILS
from git_alltoone.model.items import FOLDED, LOG, Item
from git_alltoone.model.names import Files
from git_alltoone.model.notes import CONVENTION, FACT
from git_alltoone.model.records import short_hash
from git_alltoone.model.settings import WORKFLOW
from git_alltoone.records.fate import LISTED

Seeds = Callable[[Change], str]  # What tells a hand edit from the same one on another branch, if anything.

_WORKFLOW = Item(SETTING, WORKFLOW).key


def as_changes(
    base: Files, edited: Files, pending: Pending, today: str, seed_of: Seeds, with_records: bool = False
) -> tuple[list[Change], dict[str, bytes | None]]:
    """The changes, and what each file that differs becomes: `base`'s again, or that with the new prose.

    The twins of `edited` are in step. `pending` is what waits beside `base`. `with_records`, those of
    `edited` become changes and keep their tags, so that branches which share them agree. Raises Unreadable.
    """
    before, after = parse_files(base), parse_files(edited)
    old, new = read_lines(before, today), read_lines(after, today)
    budget = Budget(before, settings_in(base), language(before, settings_in(base)))
    start = load_edits(old, before)
    known, listing = memory_with(start, pending, budget)[0], listing_of(old)
    if recorded := _recorded(known, old, new) if with_records else []:
        entries = [*pending.entries, *(Entry(c, id=c.trace.tag) for c in recorded if c.trace)]
        known = memory_with(start, pending._replace(entries=entries), budget)[0]
        listing = new.records.file.listing
    lines = new._replace(records=known.records)
    typed = record_edits(lines, after, Baseline(before, exact=True), listing)[0].made
    changes = [*recorded, *_with_own_tags(typed, seed_of), *_sessions(old, new)]
    if new.triggers != old.triggers:
        changes.append(Change(Item(SETTING, TRIGGERS, canonical(list(new.triggers))), CHANGED))
    files = _without_items(old, new, before, after, budget.lang, bool(changes))
    undone: dict[str, bytes | None] = {
        name: base.get(name) if text is None else text.encode() for name, text in files.items()
    }
    undone |= (
        {names.RECORDS: base.get(names.RECORDS)}
        if edited.get(names.RECORDS) != base.get(names.RECORDS)
        else {}
    )
    found = diff(base, edited)
    for name in {file_of(change) for change in found if not is_for_memory(change)}:
        own = [change for change in found if not is_for_memory(change) and file_of(change) == name]
        if _says_it_all(name, own, base.get(name, b"").decode(), edited.get(name, b"").decode()):
            changes += (_as_setting(c) if name == names.CONFIG else c for c in own if c.item.key != _WORKFLOW)
            undone[name] = base.get(name)
    return changes, undone


def _recorded(known: Memory, old: Memory, new: Memory) -> list[Change]:
    """What a branch has records of. If it has reverted earlier ones, only its lines say all that it did."""
    if not old.records.file.lines or not old.records.file.tags <= new.records.file.tags:
        return []
    fates = known.records.fates
    records = (record for record in new.records.file.records if record and record.tag not in fates.records)
    notes = (item for side in (old, new) for item in side.details.items() if item.kind not in LISTED)
    return list(changes_of(records, fates, notes))


def _with_own_tags(changes: list[Change], seed_of: Seeds) -> Iterator[Change]:
    """A hand edit's tag comes from its content. Two branches may make the same, and one may be reverted."""
    tags: dict[str, str] = {}

    def renamed(old: Iterable[str]) -> tuple[str, ...]:
        return tuple(tags.get(tag, tag) for tag in old)

    for change in changes:
        assert change.trace
        old, keys, saw, waits, *_ = change.trace
        waits = tuple("+".join(renamed(wait.split("+"))) for wait in waits)
        trace = change.trace._replace(keys=renamed(keys), saw=renamed(saw), waits=waits)
        tags[old] = short_hash(seed, old) if (seed := seed_of(change)) else old
        yield change._replace(trace=trace._replace(tag=tags[old]))


def _sessions(old: Memory, new: Memory) -> Iterator[Change]:
    known = set(map(canonical, _log(old)))
    for entry in _log(new):
        if canonical(entry) not in known and (entry.get("note") or entry.get("ok") is False):
            fields = tuple(Field(name, "", str(entry[name])) for name in SESSION_FIELDS if entry.get(name))
            did = FAILED if entry.get("ok") is False else ADDED
            yield Change(Item(SESSION, str(entry.get("note", ""))), did, fields=fields)


def _log(memory: Memory) -> Iterator[Json]:
    for folded in memory.archive.in_state(LOG, FOLDED):
        with suppress(ValueError, RecursionError):
            if isinstance(entry := json.loads(folded.item.text), dict):
                yield entry
    yield from memory.log


def _without_items(
    old: Memory, new: Memory, before: ParsedFiles, after: ParsedFiles, lang: str, has_changes: bool
) -> dict[str, str | None]:
    """None for a file whose prose is as it was, which can go back whole."""
    # The format stays as it was, since only `gather` migrates.
    data = {key: value for key, value in after.state.data.items() if key != "format"}
    data = {"format": before.state.data["format"], **data} if "format" in before.state.data else data
    after = after._replace(state=read_state(json_text.rewrite(after.state.text, data)))
    empty = old._replace(goal="", hot=(), backlog=(), folded=(), spent=(), lessons=(), log=(), triggers=())
    old_prose, new_prose = (_texts(empty, side, lang, with_entries=False) for side in (before, after))
    expected, undone = (
        _texts(new._replace(records=old.records, spent=old.spent), before, lang),
        _texts(_in_place_of(old, after), after, lang),
    )
    pointers = set(vocabulary.spellings("texts", "backlog_pointer"))
    files: dict[str, str | None] = {}
    for name in (*names.HOT, names.BACKLOG, names.ARCHIVE, names.LESSONS, names.DETAILS):
        text, was = after.texts.get(name, ""), before.texts.get(name, "")
        if text == was or (name not in (names.HANDOFF, names.STATE) and not has_changes):
            continue
        added = (
            _lines(new_prose.get(name, "")) - _lines(old_prose.get(name, "")) - _lines(expected.get(name, ""))
        )
        deleted = _lines(old_prose.get(name, "")) - _lines(new_prose.get(name, "")) - _lines(text)
        files[name] = undone.get(name, text) if added - pointers or deleted else None
    return files


def _in_place_of(old: Memory, after: ParsedFiles) -> Memory:
    """The old items, for the edited files. The archive and the cards are their files' text, so they stay."""
    return old._replace(archive=after.archive, details=DetailsFile(after.texts.get(names.DETAILS, "")))


def _texts(memory: Memory, parsed: ParsedFiles, lang: str, with_entries: bool = True) -> dict[str, str]:
    if not with_entries:
        archive = Archive(parsed.texts.get(names.ARCHIVE, ""))
        memory = memory._replace(archive=archive.with_changes(cut=archive.entries()))
        entries = DetailsFile(parsed.texts.get(names.DETAILS, ""))
        memory = memory._replace(
            details=entries.with_entries(c._replace(details=NO_DETAILS) for c in entries.entries())
        )
    return render_hot(memory, parsed, lang) | render_cold(memory, parsed, lang)


def _says_it_all(name: str, changes: list[Change], base: str, edited: str) -> bool:
    """Whether nothing more was edited in a file of notes or settings."""
    if name == names.CONFIG:
        known = {*read_settings(name, base, local=False)[0], *read_settings(name, edited, local=False)[0]}
        return all(change.item.text in known for change in changes)
    old, new = (_lines(_without_notes(name, text)) for text in (base, edited))
    return old <= new <= _lines(apply_to_text(name, base, changes)) | old


def _as_setting(change: Change) -> Change:
    return Change(change.item, REMOVED if change.did == REMOVED else CHANGED)


def _without_notes(name: str, text: str) -> str:
    return notes.without_notes(text.removeprefix(BOM), CONVENTION if name == names.CONVENTIONS else FACT)


def _lines(text: str) -> set[str]:
    return {line.strip(f" \t\r,{BOM}") for line in text.split("\n")} - {""}
