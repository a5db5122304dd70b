"""Whether a text names a file: by its path, as git compares paths, or by something that the file defines."""

import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from git_alltoone.model import names
from git_alltoone.model.errors import Unreadable
from git_alltoone.project.project import Project
from git_alltoone.text.mentions import is_match, members_in, paths_in, symbols_in

_MOST_BYTES = 2**19  # Of a source file.


class Naming:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._sources: dict[str, str] = {}
        self._defined: dict[str, set[str]] = {}

    def means(self, name: str, path: str, is_whole: bool = False) -> bool:
        """A name that is a whole path means that one, and no other that ends alike."""
        if self._compares(lambda short, long: short.rstrip("/") == long, name, path):
            return True
        return not is_whole and self._compares(is_match, name, path) and not self._project.holds(name)

    def is_inside(self, name: str, folder: str) -> bool:
        return self._compares(str.startswith, name, f"{folder}/")

    def names(self, text: str, path: str) -> bool:
        named = paths_in(composed(text))
        return any(self.means(name, path) for name in named) or self.names_symbol(text, path, named)

    def names_symbol(self, text: str, path: str, named: list[str]) -> bool:
        """`named` is the paths in the text."""
        # A class or a module often goes by its file's name: InvoiceStore.
        stem = path.rpartition("/")[2].partition(".")[0]
        if stem in text and not any(stem in name for name in named) and stem in symbols_in(text):
            return True
        if not (source := self._source(path)):
            return False
        members, symbols = members_in(text), symbols_in(text)
        files = {name for name in named if _is_source(name) or self._project.holds(name)}
        # A member is sought where its owner is, and `main` or `run` could be any file's.
        owners = {
            owner for owner, member in members if not owner.islower() and f"{owner}.{member}" not in files
        }
        owners |= {member for owner, member in members if owner == stem}
        alone = {name for name in symbols if not (name.isalpha() and name.islower() and len(name) < 7)}
        alone -= {name for pair in members for name in pair if pair[0] not in ("self", "this")}
        wanted = {name for name in owners | alone if name in source and not name.startswith("__")}
        return bool(wanted and wanted & self._definitions(path))

    def _compares(self, test: Callable[[str, str], bool], one: str, other: str) -> bool:
        """In any Unicode form. Git is asked whether it ignores case only where that would matter."""
        one, other = composed(one), composed(other)
        return test(one, other) or (test(one.casefold(), other.casefold()) and self._ignores_case)

    @cached_property
    def _ignores_case(self) -> bool:
        if repo := self._project.code:
            return repo.config_is_true("core.ignorecase")
        return self._project.holds(names.STATE.upper())

    def _source(self, path: str) -> str:
        if path not in self._sources:
            self._sources[path] = ""
            if _is_source(path):
                with suppress(Unreadable, OSError):
                    data = self._project.code_files.read(path, _MOST_BYTES) or b""
                    self._sources[path] = data.decode("utf-8-sig", errors="replace")
        return self._sources[path]

    def _definitions(self, path: str) -> set[str]:
        from git_alltoone.text.definitions import defined_in

        if path not in self._defined:
            # What a function assigns for its own use is not what the file is known by.
            lines = (line for line in self._sources[path].splitlines() if not _is_local(line))
            self._defined[path] = defined_in(list(lines))
        return self._defined[path]


def composed(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def _is_source(path: str) -> bool:
    from git_alltoone.text.definitions import SOURCE_FILES  # Its patterns are slow to compile.

    return path.rpartition(".")[2].lower() in SOURCE_FILES.split()


def _is_local(line: str) -> bool:
    left, sign, _ = line.partition("= ")
    return bool(sign) and line[0].isspace() and "(" not in left and not left.isupper()
