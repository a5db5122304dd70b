"""The shared files as every reader sees them: with the waiting changes laid over them."""

import os
from contextlib import suppress
from functools import cached_property

from git_alltoone.disk.cache import read_cache, write_cache
from git_alltoone.disk.folder import Folder
from git_alltoone.locale import language
from git_alltoone.model import bounds, names
from git_alltoone.model.digest import digest
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.findings import Finding
from git_alltoone.model.names import Files
from git_alltoone.project import clock
from git_alltoone.project.last_good_copy import unformatted
from git_alltoone.project.project import Project

OVERLAY = "overlay"  # In `Project.local`: copies for whoever reads by path, and the cache.
_CACHE = f"{OVERLAY}/cache.json"
_WITH_ITEMS = (
    *names.HOT,
    names.HANDOFF_IN_CAPITALS,
    names.BACKLOG,
    names.ARCHIVE,
    names.LESSONS,
    names.DETAILS,
    names.RECORDS,
)


def laid_over(project: Project, files: Files) -> tuple[Files, bool, list[Finding]]:
    """`files` are the shared ones, unformatted. Also says whether their twins were in step, and which
    changes match no item.

    Raises Unreadable. The months of notes are left as they are: `ShownFolder` has those.
    """
    waiting, files = project.change_files, names.shared(files)
    key = (waiting.key, [(name, digest(files[name], 16)) for name in names.MEMORY if name in files])
    if kept := read_cache(project.local, _CACHE, key):
        lang, is_in_step, texts, findings = kept
        if not findings or lang == language():
            altered = {name: text.encode() for name, text in texts.items()}
            return files | altered, is_in_step, [Finding(*finding) for finding in findings]
    from git_alltoone.changes.overlay import lay_over
    from git_alltoone.checks.files import unmatched_change
    from git_alltoone.memory.parsed_files import parse_files

    laid, unmatched = lay_over(files, waiting.pending(), clock.today(), with_months=False)
    parsed, findings = parse_files(files), [unmatched_change(entry.path, entry.change) for entry in unmatched]
    is_in_step = parsed.in_lockstep and not parsed.differences()
    texts = {name: data.decode() for name, data in laid.items() if data != files.get(name)}
    write_cache(project.local, _CACHE, [findings and language(), is_in_step, texts, findings], key)
    return laid, is_in_step, findings


def shown(project: Project) -> Folder:
    """For reading one file, by its name or its path."""
    return ShownFolder(project) if project.change_files.size or project.unsealed_records() else project.files


class ShownFolder(Folder):
    """Only to be read. The path of a file that the changes alter is that of a copy."""

    def __init__(self, project: Project) -> None:
        super().__init__(project.root)
        self._project = project

    def path(self, name: str = "") -> str:
        if (data := self._altered(name)) is None:
            return self._project.files.path(name)
        cache, copy = self._project.local, f"{OVERLAY}/{name}"
        if not os.path.exists(cache.path(copy)) or cache.read(copy) != data:
            cache.write(copy, data)
        return cache.path(copy)

    def has(self, name: str) -> bool:
        return self._project.files.has(name) or self._altered(name) is not None

    def read(self, name: str, limit: int = bounds.FILE_BYTES) -> bytes | None:
        return self._altered(name) or self._project.files.read(name, limit)

    def names(self, folder: str = "") -> list[str]:
        places = (path.rpartition("/") for path in self._project.change_files.targets)
        added = (name for parent, _, name in places if parent == folder)
        return sorted({*self._project.files.names(folder), *added})

    def _altered(self, name: str) -> bytes | None:
        project = self._project
        if name in project.change_files.targets:
            return project.change_files.over(name, project.files.read(name))
        return self._memory.get(names.memory_name(name) or "") if name in _WITH_ITEMS else None

    @cached_property
    def _memory(self) -> Files:
        """Empty while the shared files are broken, which is told elsewhere."""
        with suppress(Unreadable):
            found = self._project.read()
            laid = laid_over(self._project, unformatted(self._project, found)[0])[0]
            return {name: data for name, data in laid.items() if data != found.get(name)}
        return {}
