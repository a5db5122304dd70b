"""Everything that recall searches from one place: a project's files and the global ones, and their index."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial

from git_alltoone.formats import prose
from git_alltoone.git.repo import Repo, open_repo
from git_alltoone.locale import _
from git_alltoone.memory.parsed_files import TWINS
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import DECISION, FOLDED, Item, by_key
from git_alltoone.model.notes import GLOBAL, PRIVATE, PROJECT
from git_alltoone.past.past import FOR_A_PROGRAM, ChangeFiles, Past
from git_alltoone.project.global_memory import GlobalMemory, open_global, plain_cache
from git_alltoone.project.note_files import NoteFile, private_note_files, tracked_note_files
from git_alltoone.project.overlay import shown
from git_alltoone.project.private_notes import LOG
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.recall.focus import Focus, focus_of
from git_alltoone.search import documents
from git_alltoone.search.documents import Document, Source
from git_alltoone.search.engine import Engine
from git_alltoone.search.index import Progress, is_index

_MOST_LINES = 60  # More is an import or a reformatting.


def lines_committed_with(repo: Repo, file: str, text: str) -> list[str]:
    """The lines of Markdown that came with the last commit to bring `text` into `file`."""
    from git_alltoone.git.log import commits_with_words, patch_of

    unescaped = max(re.findall(r"[^\W_](?:[^\W_]| )*", text[:200]), key=len, default="").strip()
    if not unescaped:
        return []
    if not (commits := commits_with_words(repo, unescaped, paths=[f":(icase){file}"], most=1)):
        return []
    files = [name for name in names.PATHSPECS if name.endswith(".md")]
    diff = patch_of(repo, commits[0], files)
    added = re.findall(r"(?m)^\+([-*|] .*)", diff.decode(errors="replace"))
    return added if len(added) <= _MOST_LINES and any(unescaped in line for line in added) else []


_CHOSEN = "chosen-index"  # In `Project.shared`: the last `db` file that was ours to write.


class Library:
    """Use it in a `with` block, in one thread. `reader` is the widest scope that it may show."""

    def __init__(
        self,
        project: Project | None,
        reader: str = PRIVATE,
        progress: Progress | None = None,
        only_private: bool = False,
        waiting: ChangeFiles = FOR_A_PROGRAM,
    ):
        """With no project, it holds the global memory alone."""
        self.project = None if isinstance(project, GlobalMemory) else project
        self.home = open_global()
        self.reader = reader
        self._unlisted: list[str] = []
        self.ignored: list[str] = []  # Settings.
        self.words_alone = ""  # Why search by meaning is on, and yet was not used.
        self.in_other_packages = 0  # The matches that the last search left out.
        owner = self.project or self.home
        settings = owner.settings
        own, shared = _state_folders(owner)
        index = self._chosen_index(owner, settings["db"]) or os.path.join(own, "index.db")
        marks = os.path.join(shared, "marks.db")
        self.engine = Engine(
            index,
            marks,
            self._sources,
            reader,
            settings["half_life_days"],
            progress,
            self._committed_with,
            only_private,
            waiting.for_a_lock,
        )
        self.only_private = only_private
        self.past = Past(self.project, reader == PRIVATE, waiting) if self.project else None

    def __enter__(self) -> "Library":
        return self

    def __exit__(self, *__: object) -> None:
        self.engine.__exit__()
        if self.past:
            self.past.__exit__()

    @property
    def problems(self) -> list[str]:
        """What the last call had to leave out."""
        return [
            *self.ignored,
            *dict.fromkeys(self._unlisted),
            *self.engine.problems,
            *filter(None, [self.words_alone, self.past.gap if self.past else ""]),
        ]

    @cached_property
    def focus(self) -> Focus | None:
        """Broken memory can still be searched, as a whole."""
        with suppress(Refusal):
            if self.project and self.project.place:
                return focus_of(self.project, read(self.project).memory, self.reader)
        return None

    def owner_of(self, document: Document) -> Project:
        return self.project if self.project and document.level == PROJECT else self.home

    def file_of(self, note: Document) -> NoteFile:
        owner = self.owner_of(note)
        return next(
            note_file for note_file in self._note_files(owner) if _shown(owner, note_file) == note.source
        )

    def _committed_with(self, document: Document) -> list[str]:
        repo = self.owner_of(document).repo
        if not repo or document.scope == PRIVATE:
            return []
        return lines_committed_with(repo, document.source.removeprefix(f"{GLOBAL}:"), document.head)

    def _sources(self) -> list[Source]:
        self._unlisted, found = [], []
        for owner in filter(None, (self.project, self.home)):
            level = GLOBAL if owner is self.home else PROJECT
            found += [source._replace(level=level) for source in self._sources_of(owner)]
        return found

    def _sources_of(self, owner: Project) -> Iterator[Source]:
        """A file that is reached through a link is named and left out, and the rest is searched."""
        for note_file in self._note_files(owner):
            if path := self._path(note_file):
                yield documents.notes_source(
                    path, _shown(owner, note_file), note_file.month, note_file.is_private
                )
        folder = shown(owner)
        parsers = {names.LESSONS: documents.lesson_documents}
        if owner is self.home:
            with suppress(Refusal):
                parsers |= dict.fromkeys(self.home.guides(), documents.guide_documents)
        else:
            parsers[names.ARCHIVE] = documents.archive_documents
            paths = [self._path(NoteFile(folder, owner.real_name(name))) for name in names.MEMORY]
            if all(paths):
                yield Source(paths[0], names.HANDOFF, partial(_live, owner), also_reads=tuple(paths[1:]))
        for name, parse in parsers.items():
            if path := self._path(note_file := NoteFile(folder, name)):
                yield Source(path, _shown(owner, note_file), parse)

    def _note_files(self, owner: Project) -> list[NoteFile]:
        listers = [tracked_note_files]
        listers += (
            [private_note_files, partial(private_note_files, room=LOG)] if self.reader == PRIVATE else []
        )
        found = []
        for lister in listers:
            try:
                found += lister(owner)
            except Refusal as refusal:
                self._unlisted.append(refusal.message)
        return found

    def _path(self, note_file: NoteFile) -> str:
        try:
            return note_file.folder.path(note_file.name)
        except Refusal as refusal:
            self._unlisted.append(refusal.message)
            return ""

    def _chosen_index(self, owner: Project, typed: str) -> str:
        """The `db` setting, unless it would overwrite a file of the user's or put private notes in git."""
        if not typed:
            return ""
        path = os.path.realpath(os.path.join(owner.root, os.path.expanduser(typed)))
        path = os.path.join(path, "index.db") if os.path.isdir(path) else path
        files = (path, f"{path}.shared")
        is_chosen = owner.shared.read(_CHOSEN) == os.fsencode(path)
        if any(_could_be_tracked(place, file) for place in (owner, self.home) for file in files):
            cause = _("git could track it, and it holds private notes")
        elif is_chosen or all(is_index(file) for file in files):
            with suppress(OSError):
                if not is_chosen:
                    owner.shared.write(_CHOSEN, os.fsencode(path))
            return path
        else:
            cause = _("something else is there")
        self.ignored.append(_("the setting db is ignored, since {cause}: {path}", cause=cause, path=path))
        return ""


def _state_folders(owner: Project) -> tuple[str, str]:
    """For the index and the marks."""
    folder = plain_cache(owner)
    if not owner.repo:
        return folder, folder
    if os.path.isdir(folder):  # From before `git init`. No later `forget` would reach its copies.
        import shutil

        shutil.rmtree(folder, ignore_errors=True)
    for name in ("index.db", "index.db.shared"):  # Nor would it reach those from a sandbox.
        owner.local.drop_spare(name)
    return owner.local.path(), owner.shared.path()


def _could_be_tracked(owner: Project, path: str) -> bool:
    """By this owner, even after a `git init`, or by any other repository."""
    from git_alltoone.git.status import first_ignored

    if not owner.repo and path.startswith(os.path.join(owner.root, "")):
        return True
    if not (repo := open_repo(folder := os.path.dirname(path)) or Project(folder, None).enclosing):
        return False
    is_in_git = path.startswith(os.path.join(repo.git_dir, ""))
    return not is_in_git and not first_ignored(repo, path)


def _shown(owner: Project, note_file: NoteFile) -> str:
    return (f"{GLOBAL}:" if isinstance(owner, GlobalMemory) else "") + note_file.name


def _live(project: Project, __: str) -> Iterator[Document]:
    reading = read(project)
    memory = reading.memory
    waiting = by_key(memory.backlog)
    listed = by_key((*memory.hot, *reading.parsed.context.of(FOLDED)))

    def file_of(item: Item) -> str:
        if item.key in waiting:
            return names.BACKLOG
        if item.kind == DECISION and item.key not in listed:
            return names.ARCHIVE
        return TWINS.get(item.kind, names.HANDOFF if item.key in listed else names.STATE)

    yield from documents.live_documents(memory, file_of)
    yield from documents.remark_documents(prose.remarks(*reading.parsed.list_files))
