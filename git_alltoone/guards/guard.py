"""A decision's guard, and what a change does against it. Pure."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from git_alltoone.model import names
from git_alltoone.model.file_changes import FileChange
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.pathspecs import matcher
from git_alltoone.text.patterns import line_search

FORBID, FROZEN, NEEDS = "forbid", "frozen", "needs"
ALLOW = "alltoone: allow"

# With no --in, a guard leaves these alone: the rule itself is often written there.
_NO_CODE = (*names.MARKDOWN, ".rst", ".adoc", ".gitattributes", ".gitignore", ".cursorrules")


class Guard(NamedTuple):
    ids: Sequence[str]  # The decision's, first, and those that it had before.
    text: str
    why: str
    paths: Sequence[str] = ()
    forbid: Sequence[str] = ()
    frozen: bool = False
    needs: Sequence[str] = ()
    allowed: Sequence[str] = ()  # Exceptions, as they are stored.

    @property
    def id(self) -> str:
        return self.ids[0]

    @property
    def rules(self) -> object:
        return self.paths, self.forbid, self.frozen, self.needs

    @property
    def stops_anything(self) -> bool:
        return bool(self.forbid or self.frozen or self.needs)

    def covers(self) -> Callable[[str], bool]:
        """Raises ValueError for a bad pathspec."""
        is_named = matcher(self.paths, otherwise=lambda path: not path.lower().endswith(_NO_CODE))
        return lambda path: is_named(path) and not names.memory_name(path)


class Break(NamedTuple):
    guard: Guard
    how: str  # FORBID, FROZEN or NEEDS.
    path: str
    line: int = 0
    text: str = ""  # Of the line.
    pattern: str = ""

    @property
    def cause(self) -> tuple[str, str]:
        """The same in each diff that has this break, wherever the line stands by then."""
        return self.how, self.text.strip() if self.how == FORBID else self.path if self.how == FROZEN else ""


def breaks(
    guards: Iterable[Guard],
    changes: Sequence[FileChange],
    allowed: Callable[[Guard], Sequence[str]] | None = None,
) -> list[Break]:
    """The guards must be sound. `allowed` gives the files and folders for which a guard has an exception."""
    everything, found = b"\n".join(_added(change) for change in changes if change.added), []
    for guard in guards:
        patterns = [pattern for pattern in guard.forbid if line_search(pattern)(everything)]
        if not (patterns or guard.frozen or guard.needs):
            continue
        covers = guard.covers()
        own = [change for change in changes if any(map(covers, change.paths))]
        on_lines = list(_forbidden(guard, patterns, own, covers))
        on_paths = [(c, Break(guard, FROZEN, next(filter(covers, c.paths)))) for c in own if guard.frozen]
        if guard.needs and own and not _has_what_it_needs(guard, changes):
            on_paths += ((c, Break(guard, NEEDS, next(filter(covers, c.paths)))) for c in own)
        excepted = allowed(guard) if allowed and guard.allowed and (on_lines or on_paths) else ()
        found += _unexcused(guard, on_lines, on_paths, excepted)
    return found


def broken_guards(found: Iterable[Break]) -> list[Guard]:
    """Each once. A guard holds lists, so it has no hash."""
    return list({id(one.guard): one.guard for one in found}.values())


def _has_what_it_needs(guard: Guard, changes: Sequence[FileChange]) -> bool:
    """Memory rides along with most commits, so it counts only where it is named, and not by a wildcard."""
    is_needed, is_named = matcher(guard.needs), matcher([x for x in guard.needs if "*" not in x] or [":!."])
    paths = (path for change in changes for path in change.paths)
    return any(is_needed(path) and (not names.memory_name(path) or is_named(path)) for path in paths)


def _added(change: FileChange) -> bytes:
    return _as_utf8(b"\n".join(line for __, line in change.added))


def _as_utf8(text: bytes) -> bytes:
    """In RE2 not even a dot matches a byte of another encoding."""
    return text if text.isascii() else text.decode(errors="replace").removeprefix("\ufeff").encode()


def _forbidden(
    guard: Guard, patterns: list[str], changes: list[FileChange], covers: Callable[[str], bool]
) -> Iterator[Break]:
    """A line that the change removes from a guarded file is an old one, which was moved or indented.

    That is unless it matches only now, as when the pattern is about spaces.
    """
    removed = (_as_utf8(x) for c in changes if patterns and covers(c.paths[-1]) for x in c.removed)
    old: dict[bytes, list[bytes]] = {}
    for line in removed:
        old.setdefault(line.strip(), []).append(line)
    for change in (change for change in changes if patterns and change.added and covers(change.path)):
        text = _added(change)
        hit = [pattern for pattern in patterns if line_search(pattern)(text)]
        for (number, __), line in zip(change.added, text.split(b"\n"), strict=True) if hit else ():
            if pattern := next((pattern for pattern in hit if line_search(pattern)(line)), ""):
                same = old.get(line.strip(), [])
                while same and not line_search(pattern)(same[-1]):
                    same.pop()
                if same:
                    same.pop()
                elif not has_exception(guard, line):
                    yield Break(guard, FORBID, change.path, number, line.decode(errors="replace"), pattern)


def _unexcused(
    guard: Guard, on_lines: list[Break], on_paths: list[tuple[FileChange, Break]], excepted: Sequence[str]
) -> list[Break]:
    """One exception serves for a whole change that lacks what it needs, and that is told of once."""

    def is_excepted(path: str) -> bool:
        return any(f"{path}/".startswith(f"{place}/") for place in excepted)

    frozen, needs, is_need_waived = list[Break](), list[Break](), False
    for change, one in on_paths:
        if is_excepted(one.path) or any(has_exception(guard, line) for __, line in change.added):
            is_need_waived = True
        else:
            line = change.added[0][0] if change.added and one.path == change.path else 0
            (frozen if one.how == FROZEN else needs).append(one._replace(line=line))
    return (
        [one for one in on_lines if not is_excepted(one.path)]
        + frozen
        + ([] if is_need_waived else needs[:1])
    )


def has_exception(guard: Guard, line: bytes) -> bool:
    """Whether the line says `alltoone: allow ID REASON`. The end of a comment is no reason."""
    for rest in (
        line.decode(errors="replace").replace("：", ": ").split("alltoone:")[1:]
        if b"alltoone" in line
        else ()
    ):
        verb, named, reason = [*rest.split(maxsplit=2), "", "", ""][:3]
        if verb == "allow" and named.strip("[]:,") in guard.ids and any(map(str.isalnum, reason)):
            return reason.split()[0] != "REASON"
    return False
