"""The Recall page. Looking at a note here doesn't freshen it, so the page shows the ranking unswayed."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from git_alltoone.locale import _
from git_alltoone.memory.details import AllDetails
from git_alltoone.model import bounds
from git_alltoone.model.changes import NOTE
from git_alltoone.model.errors import MovedOn, Refusal
from git_alltoone.model.items import LESSON, Item
from git_alltoone.model.notes import CONVENTION, FACT, GLOBAL, GROUP, KINDS, PRIVATE, SCOPES, WORK
from git_alltoone.project.global_memory import lessons_in
from git_alltoone.project.project import Project
from git_alltoone.recall import promote_forget, queries
from git_alltoone.recall.about import Bearing, about
from git_alltoone.recall.library import Library
from git_alltoone.recall.notes import remember
from git_alltoone.recall.why_lines import WhyLines, notices, why_lines
from git_alltoone.search.documents import SEARCHED_KINDS, Document
from git_alltoone.text.cleaning import quoted
from git_alltoone.web import forms
from git_alltoone.web.actions import act, with_undo
from git_alltoone.web.request import Done, page, visit
from git_alltoone.web.undo import Undo

pages = Blueprint("recall", __name__)

_ONLY_PRIVATE = "only-private"
_SCOPES = (PRIVATE, GROUP, WORK, _ONLY_PRIVATE)


@pages.get("/recall")
def show() -> str:
    """What is asked for wrongly is said so, and the rest of the screen stays."""
    here = visit()
    query, other = (request.args.get(name, "").strip()[: bounds.ITEM_CHARACTERS] for name in ("q", "or"))
    scope, kind = _scope_and_kind()
    is_alone, most = scope == _ONLY_PRIVATE, here.limit("hits", queries.LIMIT)
    kinds = [kind] if kind else SEARCHED_KINDS if is_alone else ()
    with Library(here.project(), PRIVATE if is_alone else scope, only_private=is_alone) as library:
        hops, note_id = int(bool(request.args.get("hops"))), request.args.get("note", "")
        hits = queries.recall(library, query, most + 1, kinds, (), hops, False, [other])
        try:
            (day, story), bad_day = queries.story(library, request.args.get("day", "")), None
        except Refusal as refusal:
            (day, story), bad_day = queries.story(library), refusal
        bearings, bad_path = _about(PRIVATE if is_alone else scope)
        lines, bad_lines = _why_lines()
        return page(
            "recall.html",
            lines=lines,
            line_notices=notices(lines.history) if lines else [],
            bad_lines=bad_lines,
            is_search=bool(query or other),
            is_list=bool(kinds),
            scope=scope,
            scopes=_SCOPES,
            kinds=SEARCHED_KINDS,
            hits=[(hit, queries.reasons(hit), queries.shares(hit)) for hit in hits],
            stale=queries.stale_among(library, hits),
            usual=queries.LIMIT,
            note=next((n for n in library.engine.find(note_id) if n.id == note_id), None),
            private_path=lambda document: _private_path(library, document),
            is_pinned=_is_pinned,
            lesson_of=lambda document: _lesson_of(library, document),
            note_kinds=[kind for kind in KINDS if kind != LESSON],
            note_scopes=SCOPES,
            day=day,
            bad_day=bad_day,
            days=(_moved(day, -1), _moved(day, 1)),
            story=story,
            bearings=bearings,
            bad_path=bad_path,
            sunk=queries.sunk(library)[::-1],
            counts=queries.stats(library),
            problems=library.problems,
        )


@pages.post("/notes/add")
def add() -> ResponseReturnValue:
    def action(project: Project) -> Done:
        kind, scope = forms.typed("kind") or FACT, forms.typed("scope") or WORK
        made = remember(project, forms.typed("text"), kind, scope, paths=forms.typed_lines("in"))
        return Done("remembered" if made.is_new else "unchanged", made.note.text, made.notices)

    return act(action, "recall.show")


@pages.post("/lessons/correct")
def correct_global_lesson() -> ResponseReturnValue:
    def action(library: Library, document: Document) -> Done:
        known = (one for one in lessons_in(library.home) if forms.fingerprint(one) == forms.typed("seen"))
        if not (old := next(known, None)):
            raise MovedOn
        values = {"text": old.text, "cause": old.reason, "fix": old.fix}
        if not (edits := forms.edits(values)):
            return Done("unchanged", old.text)
        values |= edits
        return Done("corrected", values["text"], promote_forget.correct_global_lesson(library, old, **values))

    return _act(action)


@pages.post("/notes/correct")
def correct() -> ResponseReturnValue:
    def action(library: Library, note: Document) -> Done:
        text = forms.edited().get("text", note.text)
        return Done(
            "unchanged" if text == note.text else "corrected",
            text,
            promote_forget.correct(library, note.id, text),
        )

    return _act(action)


@pages.post("/notes/forget")
def forget() -> ResponseReturnValue:
    return _act(
        lambda library, note: Done(
            "forgotten", note.text, promote_forget.forget(library, note.id, True).notices
        )
    )


def _act(action: Callable[[Library, Document], Done]) -> ResponseReturnValue:
    """A note's id is made from all of it, so it serves as the fingerprint."""

    def in_library(project: Project) -> Done:
        with Library(project) as library:
            ref = forms.typed("ref")
            if not (copies := [copy for copy in library.engine.find(ref) if copy.id == ref]):
                raise MovedOn
            way_back = Undo(project, library.home, words=[forms.typed("text")])
            done = action(library, copies[0])
        return with_undo(done, project, way_back)

    return act(in_library, "recall.show")


def _scope_and_kind() -> tuple[str, str]:
    """A scope that is none gives the narrowest."""
    here = visit()
    scope, kind = request.args.get("scope") or PRIVATE, request.args.get("kind", "")
    if kind not in ("", *SEARCHED_KINDS):
        fix = _("give one of {kinds}", kinds=", ".join(SEARCHED_KINDS))
        here.refusal, kind = here.refusal or Refusal(_("there is no kind {kind}", kind=quoted(kind)), fix), ""
    if scope not in _SCOPES:
        fix = _("give one of {scopes}", scopes=", ".join(_SCOPES))
        here.refusal, scope = here.refusal or Refusal(_("there is no such scope"), fix), WORK
    return scope, kind


def _about(reader: str) -> tuple[list[Bearing], Refusal | None]:
    """What bears on the path that is asked for, or why that is no path."""
    if not (path := request.args.get("path", "").strip()):
        return [], None
    project = visit().project()
    try:
        [bearings] = about(project, [path], project.code_root, reader).paths.values()
    except Refusal as refusal:
        return [], refusal
    return bearings, None


def _why_lines() -> tuple[WhyLines | None, Refusal | None]:
    if not (place := request.args.get("lines", "").strip()):
        return None, None
    try:
        if found := why_lines(place, visit().project().root):
            return found, None
    except Refusal as refusal:
        return None, refusal
    message = _("{text} names no lines of a file", text=quoted(place))
    return None, Refusal(message, _("give PATH:LINE or PATH:A-B"))


def _is_pinned(note: Document) -> bool:
    reading, item = visit().sight.reading, Item(CONVENTION if note.kind == CONVENTION else NOTE, note.text)
    return bool(reading and AllDetails(reading.memory).of(item).pinned)


def _lesson_of(library: Library, document: Document) -> Item | None:
    if document.kind != LESSON or document.is_note:
        return None
    if document.level == GLOBAL:
        lessons = lessons_in(library.home)
    else:
        lessons = reading.memory.live(LESSON) if (reading := visit().sight.reading) else ()
    return next((lesson for lesson in lessons if lesson.id == document.id), None)


def _private_path(library: Library, document: Document) -> str:
    """Where a note is that git never sees. Its `source` would pass for a path in the project."""
    if not (
        document.is_note and document.scope == PRIVATE and (file := library.file_of(document)).is_private
    ):
        return ""
    return file.folder.path(file.name).removeprefix(os.path.join(visit().visits.root, ""))


def _moved(day: str, days: int) -> str:
    with suppress(OverflowError):
        return (date.fromisoformat(day) + timedelta(days)).isoformat()
    return day
