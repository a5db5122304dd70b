"""The packages of a monorepo: which one a path is in, how a line names it, and whose an item is.

A package is a folder below the top. Paths are from the top, with forward slashes.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress

from git_alltoone.model.names import MANIFESTS
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.pathspecs import literal_part, parse

OWN, COMMON, OTHER = range(3)  # An item as it is seen from one package, in the order of a listing.

IsSo = Callable[[str], bool]  # Of a folder or a file.


class Line(NamedTuple):
    """`web: Upgrade dependencies`, taken apart."""

    packages: tuple[str, ...]
    prefix: str  # With its colon and space.
    words: str


class Place(NamedTuple):
    """Where a command is run."""

    package: str  # The nearest folder with a manifest, or else the current one.
    has_manifest: IsSo

    def standing(self, text: str, paths: Sequence[str], known: Collection[str] = ()) -> int:
        return min(map(self._standing, self.packages(text, paths, known)), default=COMMON)

    def packages(self, text: str, paths: Sequence[str], known: Collection[str] = ()) -> Sequence[str]:
        """A line that names none, as a decision's, is of those with a manifest or that are `known`."""
        return read_line(text, paths).packages or [
            nearest(path, self.has_manifest) or nearest(path, known.__contains__) for path in literals(paths)
        ]

    def _standing(self, package: str) -> int:
        if not package:
            return COMMON
        is_above = is_within(self.package, package)
        if not self.has_manifest(self.package):
            return OWN if is_above or is_within(package, self.package) else OTHER
        if is_within(package, self.package) and nearest(package, self.has_manifest) == self.package:
            return OWN
        return COMMON if is_above else OTHER


def is_manifest(name: str) -> bool:
    return name in MANIFESTS or name.endswith(".csproj")


def is_within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def nearest(path: str, is_wanted: IsSo) -> str:
    """The path itself or a folder above it. Empty if there is none below the top."""
    while path and not is_wanted(path):
        path = path.rpartition("/")[0]
    return path


def literals(paths: Iterable[str]) -> list[str]:
    """For each pathspec that excludes nothing, the file or folder that all its matches are in."""
    found = []
    for text in paths:
        with suppress(ValueError):  # It was typed into a file.
            spec = parse(text)
            found += [] if "exclude" in spec.magic else [literal_part(spec)]
    return found


def are_apart(paths: Sequence[str], others: Sequence[str]) -> bool:
    """Whether each says where it applies, and no file is in both."""
    pairs = [(one, other) for one in literals(paths) for other in literals(others)]
    return bool(pairs) and not any(is_within(one, other) or is_within(other, one) for one, other in pairs)


def packages_in(paths: Sequence[str], has_manifest: IsSo, is_file: IsSo) -> tuple[str, ...]:
    folders = (path.rpartition("/")[0] if is_file(path) else path for path in literals(paths))
    return tuple(sorted({nearest(folder, has_manifest) or folder for folder in folders} - {""}))


def names_of(package: str) -> list[str]:
    """All that it may be called, from its last folder to its whole path."""
    parts = _spelt(package).split("/")
    names = ("/".join(parts[at:]) for at in reversed(range(len(parts))))
    return [name for name in names if _folder_named(name, package) == package]


def name_of(package: str, files: Iterable[str], has_manifest: IsSo) -> str:
    """The shortest that tells it from the others. It goes by the code's files, so that clones agree."""
    last = f"/{package.rpartition('/')[2]}/"
    alike = {folder for file in files if last in f"/{file}" for folder in _ending_in(last, file)} - {package}
    rivals = [
        folder
        for folder in alike
        if has_manifest(folder)
        or "/" not in folder
        or not (has_manifest(package) or nearest(folder, has_manifest))
    ]
    names = names_of(package)
    return next((name for name in names if not any(name in names_of(one) for one in rivals)), names[-1])


def prefix_of(names: Iterable[str]) -> str:
    return f"{joined}: " if (joined := ", ".join(names)) else ""


def whole_prefix(packages: Iterable[str]) -> str:
    """No other packages have it."""
    return prefix_of(map(_spelt, packages))


def read_line(text: str, paths: Sequence[str]) -> Line:
    """What stands before the colon names packages only if the item's paths lead through them."""
    head, colon, words = text.partition(": ")
    if not (paths and colon):
        return Line((), "", text)
    places = literals(paths)
    found = tuple(_meant_by(name, places) for name in head.split(", "))
    return Line(found, head + colon, words) if all(found) else Line((), "", text)


def is_whole_package(text: str, paths: Sequence[str]) -> bool:
    """Whether the paths say no more than the line does."""
    named = read_line(text, paths).packages
    return bool(named) and set(named) == {path.removesuffix("**").rstrip("/") for path in paths}


def without_typed(text: str, packages: Sequence[str]) -> str:
    """The words, where the user has typed the packages' names before them."""
    head = text.replace("：", ":").partition(":")[0]
    names = {name.casefold() for package in packages for name in names_of(package)}
    words = text[len(head) + 1 :]
    is_typed = all(name.strip().casefold() in names for name in head.split(","))
    is_label = words[:1].isspace() or not text[len(head) : len(head) + 2].isascii()  # Not `web:build`.
    return words.lstrip() if is_typed and is_label and words.strip() else text


def is_named_in(text: str, package: str) -> bool:
    last = re.escape(package.rpartition("/")[2])
    return bool(re.search(rf"(?<![A-Za-z0-9]){last}(?![A-Za-z0-9])", text, re.IGNORECASE))


def _meant_by(name: str, places: Sequence[str]) -> str:
    return next(filter(None, (_folder_named(name, path) for path in places)), "")


def _folder_named(name: str, path: str) -> str:
    """The first on the way to the path."""
    whole = f"/{_spelt(path)}/"
    if not name or (at := whole.find(f"/{name}/")) < 0:
        return ""
    return "/".join(path.split("/")[: whole.count("/", 0, at + len(name) + 1)])


def _ending_in(last: str, file: str) -> Iterator[str]:
    at = 0
    while (at := f"/{file}".find(last, at) + 1) > 0:
        yield file[: at + len(last) - 3]


def _spelt(path: str) -> str:
    """Without what ends a name in a line."""
    return path.replace(": ", ":").replace(", ", ",")
