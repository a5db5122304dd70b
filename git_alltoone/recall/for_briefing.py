"""What a briefing takes from long-term memory. It loads no index."""

import re
from contextlib import suppress

from git_alltoone.formats import prose
from git_alltoone.formats.archive import plain_run
from git_alltoone.locale import _
from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.memory import Memory
from git_alltoone.model import names
from git_alltoone.model.changes import NOTE
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.findings import WARNING, Finding
from git_alltoone.model.items import LESSON, Items, by_key
from git_alltoone.model.notes import CONVENTION, PRIVATE, Note, visible_to
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.global_memory import GUIDES, lessons_in, open_global
from git_alltoone.project.note_files import NoteFile, tracked_note_files
from git_alltoone.project.project import Project
from git_alltoone.recall.focus import Focus
from git_alltoone.text.packages import COMMON, OWN

NEWEST_LESSONS = 5  # A briefing shows these whatever the next step is.
_BEARING = 3
_NEWEST_NOTES = 30
_MOST_OF_A_PACKAGE = 100
_TAIL = 12_000  # Bytes.


class LongTerm(NamedTuple):
    conventions: tuple[str, ...] = ()  # The global ones.
    lessons: Items = ()  # Of either level, that bear on the next step.
    guides: str = ""  # Their folder.
    topics: tuple[str, ...] = ()  # Of the global lessons.
    notes: tuple[Note, ...] = ()  # The project's newest, but for imported ones.
    older_notes: int = 0
    imported: int = 0
    pinned: Items = ()  # Notes that are pinned, however old.


def long_term_for(
    project: Project, memory: Memory, step: str, reader: str, focus: Focus | None = None
) -> tuple[LongTerm, list[Finding]]:
    """A fault in the global memory is a warning, and never costs the project its briefing."""
    home, own = open_global(), memory.live(LESSON)
    near = tuple(focus.shown(own[::-1]))[::-1] if focus else own
    long_term, findings, lessons = LongTerm(), [], near[:-NEWEST_LESSONS]
    try:
        conventions = conventions_in(NoteFile(home.files, names.CONVENTIONS).read(), reader)
        long_term = LongTerm(tuple(conventions), (), home.files.path(GUIDES) if home.guides() else "")
        known, everywhere = by_key(own), lessons_in(home)
        long_term = long_term._replace(topics=tuple(dict.fromkeys(x.topic for x in everywhere if x.topic)))
        lessons = (*(lesson for lesson in everywhere if lesson.key not in known), *lessons)
    except (Unreadable, OSError) as error:
        fix = _("correct it in {folder}", folder=home.root)
        findings.append(Finding("global-unreadable", WARNING, _("global memory: {error}", error=error), fix))
    if lessons and step:
        from git_alltoone.text.overlap import bearing_on  # Most briefings have nothing to choose from.

        long_term = long_term._replace(lessons=tuple(bearing_on(step, lessons, _BEARING)))
    with suppress(Unreadable, OSError):  # `check` names a month that can't be read.
        long_term = _with_notes(long_term, project, reader, focus)
        long_term = long_term._replace(pinned=_pinned_notes(project, memory))
    return long_term, findings


def _pinned_notes(project: Project, memory: Memory) -> Items:
    """A pin may outlast its note: by a merge with a `forget`, by a revert, or by a hand edit."""
    all_details = AllDetails(memory)
    detailed = (item for item in memory.details.items() if item.kind == NOTE)
    if not (pinned := [item for item in detailed if all_details.of(item).pinned]):
        return ()
    from git_alltoone.formats import notes

    runs = [plain_run(item.text) for item in pinned]
    bodies = (file.body() for file in tracked_note_files(project))
    there = {note.text for body in bodies if any(run in body for run in runs) for note in notes.parse(body)}
    return tuple(item for item in pinned if item.text in there)


def _with_notes(long_term: LongTerm, project: Project, reader: str, focus: Focus | None) -> LongTerm:
    """Only the ends of the newest months are parsed. The rest is counted by its lines."""
    if not (months := [note_file for note_file in tracked_note_files(project) if note_file.month]):
        return long_term
    from git_alltoone.formats import notes  # Many projects have none.

    newest: list[Note] = []
    older = imported = 0
    for note_file in reversed(months):
        data = note_file.folder.read(note_file.name) or b""
        if b"<!-- forgotten" in data:
            data = notes.without_forgotten(data.decode(errors="replace")).encode()
        if focus:  # It has read those already.
            data = notes.without_paths(data.decode(errors="replace")).encode()
        sourced = data.count(b" ref=")
        imported += sourced - data.count(b" ref=opening]")
        own = data.count(b"\n- ") + data.startswith(b"- ") - sourced
        if len(newest) < _NEWEST_NOTES and (own > 0 or not sourced):
            lines = re.sub(rb"(?m)^- \[[^]\n]* ref=.*\n?", b"", data) if sourced else data
            start = lines.find(b"\n- ", max(len(lines) - _TAIL, 0)) + 1 if len(lines) > _TAIL else 0
            found = notes.parse(lines[start:].decode("utf-8-sig", errors="replace"))[::-1]
            found = found[: _NEWEST_NOTES - len(newest)]
            newest += (n for n in found if n.scope in visible_to(reader) and n.scope != PRIVATE and not n.ref)
            own -= len(found)
        older += max(own, 0)
    if focus:
        placed = {n: at for n, at in focus.of_notes.items() if n.kind != CONVENTION and n.scope != PRIVATE}
        here, common = ([note for note in reversed(placed) if placed[note] == at] for at in (OWN, COMMON))
        newest = [*here[:_MOST_OF_A_PACKAGE], *sorted((*newest, *common), key=lambda n: n.day, reverse=True)]
        older += len(here[_MOST_OF_A_PACKAGE:])
    return long_term._replace(notes=tuple(newest), older_notes=older, imported=imported)


def conventions_in(text: str, reader: str) -> list[str]:
    """Each once, though two clones may both have recorded it."""
    if "<!-- forgotten" in text:
        from git_alltoone.formats.notes import without_forgotten

        text = without_forgotten(text, CONVENTION)
    lines = prose.statements(text) if text else []
    if any(line.startswith("[") for line in lines):
        from git_alltoone.formats.notes import unlabelled

        lines = unlabelled(lines, visible_to(reader))
    return list(dict.fromkeys(lines))
