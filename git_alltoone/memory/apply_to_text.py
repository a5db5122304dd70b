"""Applying changes to the files that need no other to be understood: notes, settings and global lessons.

These work while the hot files are broken.
"""

import json
from collections.abc import Sequence
from itertools import groupby

from git_alltoone.formats import notes, vocabulary
from git_alltoone.formats.config import with_setting
from git_alltoone.formats.decoding import BOM
from git_alltoone.formats.lessons import read_lessons, with_lessons
from git_alltoone.formats.notes import mark_of, marks_in, with_mark, without_mark
from git_alltoone.formats.templates import empty_file
from git_alltoone.memory.memory import below
from git_alltoone.memory.recorder import with_known_lesson
from git_alltoone.model import names
from git_alltoone.model.changes import REMOVED, SETTING, Change
from git_alltoone.model.items import by_key
from git_alltoone.model.notes import CONVENTION, FACT, PRIVATE, Note
from git_alltoone.model.settings import SETTINGS

_RULE_CHARACTERS = 300  # A longer imported convention is a document, and would crowd every briefing.


def file_of(change: Change) -> str:
    """The tracked file that the change goes to."""
    if change.note:
        return change.place or usual_file(change.note)
    return names.CONFIG if change.item.kind == SETTING else names.LESSONS


def usual_file(note: Note) -> str:
    if note.kind == CONVENTION and (not note.ref or len(note.text) <= _RULE_CHARACTERS):
        return names.CONVENTIONS
    return f"{names.NOTES}/{note.at[:7]}.md"


def apply_to_text(name: str, text: str, changes: Sequence[Change]) -> str:
    """`text` is empty for a file that doesn't exist."""
    if name == names.CONFIG:
        return _with_settings(text, changes)
    if name == names.LESSONS:
        return _with_lessons(text, changes)
    return _with_notes(name, text, changes)


def _with_settings(text: str, changes: Sequence[Change]) -> str:
    for change in changes:
        key, default = change.item.text, SETTINGS[change.item.text].default
        value = default if change.did == REMOVED else json.loads(change.item.reason)
        if text or value != default:
            text = with_setting(names.CONFIG, text, key, value)
    return text


def _with_lessons(text: str, changes: Sequence[Change]) -> str:
    for change in changes:
        old = by_key(read_lessons(text)).get(change.item.key)
        if change.did == REMOVED:
            text = with_lessons(text, "en", (), {change.item.key})
        elif (new := with_known_lesson(change.item, old)) != old:
            order = below(read_lessons(text), new, change.below) if change.below else ()
            text = with_lessons(text or empty_file(names.LESSONS, "en"), "en", [new], {new.key}, order)
    return text


def _with_notes(name: str, text: str, changes: Sequence[Change]) -> str:
    is_conventions = name == names.CONVENTIONS
    usual = CONVENTION if is_conventions else FACT
    title = vocabulary.word("texts", "title.conventions", "en") if is_conventions else name[-10:-3]
    for (is_removal, is_placed), run in groupby(changes, lambda c: (c.did == REMOVED, bool(c.below))):
        group = [(change, change.note) for change in run if change.note]
        gone = {change.id if is_removal else change.successor for change, __ in group} - {""}
        if marks := marks_in(text) | gone:
            # A merge may have brought back the line of one that was forgotten before.
            text = (BOM if text.startswith(BOM) else "") + notes.remove(text.removeprefix(BOM), marks, usual)
        if is_removal:
            for change, note in group:
                text = _with_marks(text, change, note)
            continue
        for change, note in (pair for pair in group if marks and pair[1].id in marks):
            text = without_mark(text, note.id, change.undoes)
        if any(change.undoes for change, __ in group):  # Somebody else may have forgotten it too.
            barred = marks_in(text) | {note.id for note in notes.parse(text.removeprefix(BOM), usual)}
            group = list({note.id: (c, note) for c, note in group if note.id not in barred}.values())
        for change, note in group if is_placed else ():
            text = _with_placed(without_mark(text, mark_of(note.text)), change, note, title, usual)
        text = text if is_placed else notes.add(text, [note for __, note in group], title, usual)
    return text


def _with_marks(text: str, change: Change, note: Note) -> str:
    if note.ref and not change.is_undo:  # It came from a source that any clone may import again.
        text = with_mark(text, mark_of(note.text))
    if note.at and change.is_committed and note.scope != PRIVATE:  # Without a time, it may be typed anew.
        text = with_mark(text, note.id, change.trace.tag if change.trace else change.undoes)
    return text


def _with_placed(text: str, change: Change, note: Note, title: str, usual: str) -> str:
    """Where another clone has taken away all that marked its place, it goes last."""
    body = text.removeprefix(BOM) if text.strip() else f"# {title}\n"
    if (new := notes.insert(body, note, change.below, change.spelling, usual)) is None:
        return notes.add(text, [note], title, usual)
    return (BOM if text.startswith(BOM) else "") + new
