"""Trees and blobs: files as commits hold them."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from git_alltoone.formats.users_own_files import without_foreign
from git_alltoone.git.repo import Repo, is_object_id, records
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import TypeVar

T = TypeVar("T")

# What hand edits are found against.
BASELINE = (*names.HOT, names.BACKLOG, names.LESSONS)
_PIPE = 4096  # Bytes that fit in any pipe.
_RECENT = 1000  # Commits of memory.


def ask_baseline(repo: Repo, revision: str = "HEAD") -> Callable[[], tuple[str, Files]]:
    return ask_files(repo, revision, (*names.HOT, *names.COLD, names.DETAILS))


def ask_files(repo: Repo, revision: str, wanted: Iterable[str]) -> Callable[[], tuple[str, Files]]:
    """The commit's id, with those of these files that it has. Both are empty if there is no such commit."""
    paths = list(wanted)
    paths += [names.HANDOFF_IN_CAPITALS] if names.HANDOFF in paths else []
    asked = [revision, *(f"{revision}:{repo.prefix}{path}" for path in paths)]
    answer = repo.ask("cat-file", "--batch", stdin=os.fsencode("\n".join(asked)) + b"\n")

    def files() -> tuple[str, Files]:
        commit, *blobs = _objects(answer() or b"") or [None]
        found = {path: blob[1] for path, blob in zip(paths, blobs, strict=False) if blob}
        return commit[0] if commit else "", by_name(found)

    return files


def added_lines(repo: Repo, tip: str, known: str = "") -> dict[str, list[str]]:
    """For each memory file, the lines that the newest commits which `known` lacks have added to it."""
    options = ("--patch", "--unified=0", "--format=", "--no-prefix", "--no-color", "--no-renames")
    plainly = ("--no-ext-diff", "--no-textconv", f"--max-count={_RECENT}")
    span = (tip, f"^{known}") if known else (tip,)
    patch = repo.ask("log", *options, *plainly, *span, "--", *names.PATHSPECS)() or b""
    found: dict[str, list[str]] = {}
    name = None
    for line in patch.decode(errors="replace").split("\n"):
        if line.startswith("diff --git "):
            name = names.memory_name(line.rpartition(" ")[2])
        elif name and line.startswith("+") and not line.startswith("+++ "):
            found.setdefault(name, []).append(line[1:])
    return found


def files_at(repo: Repo, revision: str, fetch: bool = True) -> dict[str, bytes]:
    """`fetch` lets a partial clone get what it lacks from its remote."""
    return dict((_files_of_commit if is_object_id(revision) else _files_at)(repo, revision, fetch))


@lru_cache(8)  # A commit never changes, and a hook's checks each ask for the same few.
def _files_of_commit(repo: Repo, commit: str, fetch: bool) -> Files:
    return _files_at(repo, commit, fetch)


def _files_at(repo: Repo, revision: str, fetch: bool) -> dict[str, bytes]:
    paths = (*names.MEMORY, names.HANDOFF_IN_CAPITALS, names.NOTES, names.CHANGES, names.LEDGER)
    listing = records(repo.read("ls-tree", "-r", "-z", revision, "--", *paths))
    ids = {path: head.split()[2] for head, __, path in (entry.partition("\t") for entry in listing)}
    return read_blobs(repo, by_name(ids), fetch)


def read_blobs(repo: Repo, ids: Mapping[str, str], fetch: bool = True) -> dict[str, bytes]:
    if not ids:
        return {}
    asked, env = "\n".join(ids.values()).encode() + b"\n", None if fetch else {"GIT_NO_LAZY_FETCH": "1"}
    blobs = _objects(repo.ask("cat-file", "--batch", stdin=asked)() or b"") if len(asked) < _PIPE else []
    if len(blobs) < len(ids) or not all(blobs):
        blobs = _objects(repo.run("cat-file", "--batch", stdin=asked, env=env).out)
    found = {name: blob[1] for name, blob in zip(ids, blobs, strict=False) if blob}
    for name in ids.keys() - found:
        message = _("{name}: this clone lacks its content in that commit", name=name)
        raise Refusal(message, "git fetch --refetch")
    return without_foreign(found)


def blob_at(repo: Repo, revision: str, path: str) -> bytes | None:
    return repo.ask("cat-file", "blob", f"{revision}:{repo.prefix}{path}")()


def text_of_head(repo: Repo, path: str) -> str:
    """Empty if HEAD has no such file."""
    return (blob_at(repo, "HEAD", path) or b"").decode(errors="surrogateescape")


def ask_paths(repo: Repo, revision: str, *paths: str) -> Callable[[], list[str]]:
    """Those of the paths that the commit has. It needs no blob, so a partial clone can tell."""
    answer = repo.ask("ls-tree", "-z", "--name-only", revision, "--", *paths)
    return lambda: records(answer())


def has_path(repo: Repo, revision: str, path: str) -> bool:
    return bool(ask_paths(repo, revision, path)())


def has_text(repo: Repo, revision: str, text: str, paths: Iterable[str]) -> bool:
    return bool(repo.text("grep", "-l", "-F", "-e", text, revision, "--", *paths))


def existing(repo: Repo, revision: str, paths: Iterable[str]) -> set[str]:
    """Those of the paths that the commit has, as files or folders."""
    asked = [path for path in paths if path.isprintable() and ".." not in path]
    stdin = "".join(f"{revision}:{repo.prefix}{path.rstrip('/')}\n" for path in asked).encode()
    lines = repo.run("cat-file", "--batch-check", stdin=stdin).out.splitlines()
    return {path for path, line in zip(asked, lines, strict=False) if not line.endswith(b" missing")}


def by_name(found: Mapping[str, T]) -> dict[str, T]:
    """Only the memory among these paths, by name. Beside a handoff.md, a HANDOFF.md is somebody else's."""
    return {name: found[path] for path in sorted(found) if (name := names.memory_name(path))}


def _objects(batch: bytes) -> list[tuple[str, bytes] | None]:
    found: list[tuple[str, bytes] | None] = []
    at = 0
    while (end := batch.find(b"\n", at)) > 0:
        head, at = batch[at:end].split(), end + 1
        if head[-1].isdigit():
            size = int(head[-1])
            found.append((head[0].decode(), batch[at : at + size]))
            at += size + 1
        else:
            found.append(None)
    return found


class Unknown(Exception):
    """This clone lacks the part of the history that would tell."""


def before_word(repo: Repo, path: str, word: bytes) -> bytes | None:
    """Its latest version in HEAD's history without the word. None if there was no such file then."""
    commits = repo.text("rev-list", "--topo-order", "HEAD", "--", f":(literal){path}").split()
    for commit in commits:
        if not (entry := repo.text("ls-tree", commit, "--", f":(literal){path}")):
            return None
        if (data := repo.ask("cat-file", "blob", entry.split()[2])()) is None:
            raise Unknown
        if word not in data:
            return data
    # The oldest commit of a shallow clone seems to add every file.
    is_first = commits and not repo.commit_id(f"{commits[-1]}^")
    if is_first and repo.is_shallow():
        raise Unknown
    return None


def paths_at(repo: Repo, commit: str) -> list[str] | None:
    listed = repo.ask("ls-tree", "-r", "-t", "-z", "--name-only", commit)()
    return None if listed is None else records(listed)
