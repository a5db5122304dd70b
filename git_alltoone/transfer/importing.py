"""Taking another tool's memory in: what fits a kind as items, and the rest as notes."""

import os
from collections.abc import Sequence
from itertools import count

from git_alltoone.formats import notes as note_lines
from git_alltoone.formats.notes import mark_of
from git_alltoone.importers.adopt import adopt
from git_alltoone.importers.finding import (
    find_place,
    read_place,
    read_sources,
    set_aside,
    shown,
    source_of,
)
from git_alltoone.importers.found import LIVE, Adopted, Found
from git_alltoone.locale import N_, _
from git_alltoone.model import names
from git_alltoone.model.changes import ADDED, CHANGED, LATER, Change, note_change
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import GOAL, REWORDED, by_key
from git_alltoone.model.names import Files
from git_alltoone.model.notes import Note
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.finding import KeptByOpenCode, is_initialised
from git_alltoone.project.forgotten import forgotten_marks
from git_alltoone.project.global_memory import GlobalMemory
from git_alltoone.project.guesses import language_of
from git_alltoone.project.new_memory import fresh_files
from git_alltoone.project.note_files import tracked_note_files
from git_alltoone.project.project import Project
from git_alltoone.recall.notes import new_notes
from git_alltoone.records.new_record import successor_of
from git_alltoone.saving.commit import commit, memory_paths, refuse_mid_operation
from git_alltoone.saving.draft import Draft, finish, open_shared
from git_alltoone.saving.transaction import Transaction
from git_alltoone.saving.write import autocommit
from git_alltoone.setup import init
from git_alltoone.setup.files_in_the_way import refuse_foreign_files
from git_alltoone.text.cleaning import quoted

_NAMED_DOUBTS = 10


class Imported(NamedTuple):
    source: str
    is_new: bool  # Whether the import made the memory.
    changes: list[Change]  # Of items.
    notes: list[Note]
    waiting: int  # How many of the new items are in the backlog.
    renamed: str  # The source's new name, where our memory takes over from it.
    committed: str  # The commit's message, if there is one.
    notices: list[str]
    unsorted: tuple[str, ...] = ()  # The sections that gave only notes.


def import_memory(
    project: Project,
    format_name: str,
    path: str = "",
    stdin: bytes | None = None,
    dry_run: bool = False,
    yes: bool = False,
) -> Imported:
    """`project` may have no memory yet. Whatever is refused is refused before the first write."""
    notices: list[str] = []
    if stdin is None:
        place = find_place(project, format_name, path)
        sources, notices = read_place(project, format_name, place)
        where = shown(project, place)
    else:
        sources, where = [source_of("stdin", stdin, "stdin")], "stdin"
    if format_name != "opencode" and not any(source.text.strip() for source in sources):
        message = _("{where} is empty, so there is nothing to import", where=where)
        raise Refusal(message, _("give the file that has the text"))
    found = read_sources(format_name, sources, where)
    done = import_found(project, format_name, where, found, dry_run, yes)
    notices += _named(N_("kept as a note, since it may be open or finished: {name}"), found.doubts)
    notices += _named(N_("not taken for an open task: {name}"), found.passed) + done.notices
    return done._replace(notices=notices, unsorted=found.unsorted if done.notes else ())


def import_found(
    project: Project, format_name: str, source: str, found: Found, dry_run: bool, yes: bool
) -> Imported:
    """Every import ends here. A preview lists the same changes that the import would make."""
    job = _Import(project, format_name, source, found, yes or dry_run)
    if dry_run or job.is_new:
        done = job.preview()
    if not dry_run:
        project.refuse_if_paused()
        with project.locked():
            done = job.create() if job.is_new else job.extend()
    return done


class _Import:
    def __init__(self, project: Project, format_name: str, source: str, found: Found, yes: bool) -> None:
        self.project, self.found, self.yes = project, found, yes
        self.format_name, self.source = format_name, source
        self.is_global = isinstance(project, GlobalMemory)
        self.is_new = not self.is_global and not is_initialised(project)
        self.converts = format_name == "opencode" and source == names.OPENCODE_STATE and not project.is_local
        self.is_in_the_way = self.is_new and source == project.real_name(names.HANDOFF)
        self.new_name = self._free_name() if self.converts or self.is_in_the_way else ""
        if self.is_new and not self.converts and project.files.has(names.OPENCODE_STATE):
            raise KeptByOpenCode(project)
        if self.is_new:
            refuse_foreign_files(project, yes, but=source if self.is_in_the_way else "")
        if self.new_name and project.repo:
            refuse_mid_operation(project.repo)
        items = [entry.item for entry in found.entries if entry.state == LIVE]
        self.goal = next((item.text for item in items if item.kind == GOAL), "")
        lines = [*(item.line for item in items[:50]), *(ticket.title for ticket in found.tickets[:50])]
        self.lang = language_of(" ".join([*lines, *(note.text[:200] for note in found.notes[:50])]))

    def preview(self) -> Imported:
        if not self.is_new:
            return self._plan()[1]
        return self._plan(self.project.read() | fresh_files(self.project, self.goal, self.lang))[1]

    def create(self) -> Imported:
        """One commit holds the new memory with all that it took in."""
        done: list[Imported] = []
        moved = self._set_aside() if self.is_in_the_way else []

        def fill() -> list[str]:
            done.append(self._write())
            return [names.NOTES_GLOB, *moved, *(self._set_aside() if self.converts else [])]

        made = init.init(self.project, self.goal, self.lang, fill=fill, yes=self.yes)
        return done[0]._replace(committed=made.committed, notices=done[0].notices + made.notices)

    def extend(self) -> Imported:
        project, done = self.project, self._write()
        if not self.converts:
            is_changed = (done.changes or done.notes) and not self.is_global
            return done._replace(notices=done.notices + (autocommit(project) if is_changed else []))
        message = f"ctx: v{open_shared(project).memory.header.version}"
        return done._replace(
            committed=message
            if commit(project, message, [*memory_paths(project), *self._set_aside()])
            else ""
        )

    def _write(self) -> Imported:
        transaction, done = self._plan()
        transaction.save()
        return done

    def _plan(self, files: Files | None = None) -> tuple[Transaction, Imported]:
        """`files` stands in for the work tree's. Notes alone need no hot files."""
        project, forgotten = self.project, forgotten_marks(self.project)
        found = _without_lessons(self.found, forgotten)
        changes = [Change(lesson, ADDED, place=LATER) for lesson in found.lessons]
        transaction, written, notes, notices = Transaction(project), None, list(found.records), []
        if not self.is_global and (found.entries or found.tickets or found.notes or changes or self.converts):
            draft, adopted = self._adopted(transaction.open(files, after_merge=True), found)
            changes, notes, notices = changes + adopted.changes, notes + adopted.notes, adopted.notices
            if changes or self.converts:
                written = finish(draft, changes, packing=self.converts)
                notices += written.notices
        notes = [note for note in new_notes(project, notes) if mark_of(note.text) not in forgotten]
        transaction.stage([*changes, *map(note_change, notes)], written)
        added = by_key(change.item for change in changes if change.did == ADDED)
        changes = [
            c for c in changes if c.did != CHANGED or c.item.key not in added
        ]  # Links that had to wait.
        backlog = by_key(written.memory.backlog if written else ())
        shown = [c._replace(item=successor_of(c, c.item)) if c.did == REWORDED else c for c in changes]
        waiting = sum(change.item.key in backlog for change in shown)
        return transaction, Imported(
            self.source, self.is_new, shown, notes, waiting, self.new_name, "", notices
        )

    def _adopted(self, draft: Draft, found: Found) -> tuple[Draft, Adopted]:
        memory, project = draft.memory, self.project
        known = [
            note for note_file in tracked_note_files(project) for note in note_lines.parse(note_file.body())
        ]
        if self.is_new:
            # The goal and the key files that the source names go before those guessed from the top level.
            given = by_key(entry.item for entry in self.found.entries)
            hot = tuple(item for item in memory.hot if item.key not in given)
            header = memory.header._replace(version=0)  # So that the first commit is of version 1.
            memory = memory._replace(header=header, hot=hot, goal="" if self.goal else memory.goal)
            draft = draft._replace(memory=memory)
        ref = f"{self.format_name}:{os.path.basename(self.source).replace('.imported.', '.')}"
        return draft, adopt(memory, found, known, self._stays, ref, self.yes)

    def _stays(self, path: str) -> bool:
        return self.project.holds(path) and not (self.new_name and path == self.source)

    def _free_name(self) -> str:
        first = set_aside(self.source)
        numbered = (first.replace(".md", f"-{n}.md") if n > 1 else first for n in count(1))
        return next(name for name in numbered if not self.project.files.has(name))

    def _set_aside(self) -> list[str]:
        """Gives the paths to commit: none for a file that git was never given."""
        files, repo = self.project.files, self.project.repo
        is_tracked = bool(repo and repo.tracks(self.source))
        os.rename(files.path(self.source), files.path(self.new_name))
        return [self.source, self.new_name] if is_tracked else []


def _without_lessons(found: Found, forgotten: set[str]) -> Found:
    return found._replace(
        entries=[entry for entry in found.entries if mark_of(entry.item.id) not in forgotten],
        lessons=[lesson for lesson in found.lessons if mark_of(lesson.id) not in forgotten],
    )


def _named(message: str, doubts: Sequence[str]) -> list[str]:
    named = [_(message, name=quoted(doubt)) for doubt in doubts[:_NAMED_DOUBTS]]
    rest = len(doubts) - _NAMED_DOUBTS
    return named + ([_("and {rest} more like that", rest=rest)] if rest > 0 else [])
