"""The files and lines that commits or the index change. No setting or attribute hides any."""

import os
from collections.abc import Callable, Iterator, Sequence

from git_alltoone.git.repo import Repo, records
from git_alltoone.model.file_changes import FileChange, between
from git_alltoone.model.quick_typing import NamedTuple

_FILES = ("-r", "--find-renames", "--ignore-submodules=none", "--raw", "--no-abbrev", "-z")
_LINES = ("-r", "--find-renames", "--patch", "--unified=0", "--full-index", "--no-ext-diff", "--no-textconv")
_WITH_MODE, _SUBMODULE = (b"index ", b"new file mode ", b"deleted file mode "), b"160000"
_NO_CONTEXT = {"GIT_DIFF_OPTS": ""}
_LARGEST_HIDDEN = 2_000_000  # Bytes of a text file that git takes for binary.
_MOST_OF_HISTORY = 64_000_000  # Bytes of patches.

Blobs = tuple[bytes, bytes]  # Before and after.


class _Patch(NamedTuple):
    added: list[tuple[int, bytes]]
    removed: list[bytes]
    is_binary: bool


def ask_staged(repo: Repo, base: str, with_lines: bool) -> Callable[[], list[FileChange]]:
    """Against the commit `base`, or against nothing if there is no such commit yet."""

    def ask(tree: str) -> Callable[[], dict[str, list[FileChange]] | None]:
        return _ask(repo, ("diff-index", "--cached", "--ita-invisible-in-index"), (tree, "--"), with_lines)

    answer = ask(base)
    return lambda: (answer() or ask(empty_tree(repo))() or {}).get("", [])


def changes_between(repo: Repo, old: str, new: str, with_lines: bool) -> list[FileChange] | None:
    """None if the clone lacks their content."""
    found = _ask(repo, ("diff-tree",), (old, new, "--"), with_lines, may_fetch=True)()
    return None if found is None else found[""]


def changes_of(
    repo: Repo, commits: Sequence[str], with_lines: bool, may_fetch: bool = False
) -> dict[str, list[FileChange]]:
    """By commit. Left out are merges, and commits that are too large or that the clone lacks in part."""
    is_cut_off = os.path.exists(
        os.path.join(repo.common_dir, "shallow")
    )  # Its oldest seem to add every file.
    command = ("diff-tree", "--stdin", "--always", *(() if is_cut_off else ("--root",)))
    found: dict[str, list[FileChange]] = {}
    for start in range(0, len(commits), 50):  # So many ids fit in any pipe.
        ids = "".join(f"{commit}\n" for commit in commits[start : start + 50]).encode()
        found |= _ask(repo, command, (), with_lines, ids, may_fetch)() or {}
    return {commit: changes for commit, changes in found.items() if commit}


def empty_tree(repo: Repo) -> str:
    return repo.read("hash-object", "-t", "tree", "--stdin").decode().strip()


def ids_at(repo: Repo, commit: str, paths: Sequence[str]) -> list[str]:
    """Of each file or folder in the commit. Empty where it has none."""
    asked = os.fsencode("".join(f"{commit}:{repo.prefix}{path}\n" for path in paths))
    lines = repo.run("cat-file", "--batch-check=%(objectname)", stdin=asked).out.splitlines() if paths else []
    return [line.decode() if line.isalnum() else "" for line in lines] or [""] * len(paths)


def _ask(
    repo: Repo,
    command: tuple[str, ...],
    ends: tuple[str, ...],
    with_lines: bool,
    commits: bytes = b"",
    may_fetch: bool = False,
) -> Callable[[], dict[str, list[FileChange]] | None]:
    """Two gits work side by side, since only the one can name any path, and only the other give lines."""
    env = _NO_CONTEXT | ({"GIT_NO_LAZY_FETCH": "0"} if may_fetch else {})
    most = _MOST_OF_HISTORY if commits and not may_fetch else None
    files = repo.ask(*command, *_FILES, *ends, stdin=commits, env=env)
    lines = repo.ask(*command, *_LINES, *ends, stdin=commits, env=env, most=most) if with_lines else bytes

    def answer() -> dict[str, list[FileChange]] | None:
        listing, patch = files(), lines()
        if listing is None or patch is None or len(patch) == most:
            return None
        patches = dict(_patches(patch))
        found: dict[str, list[FileChange]] = {"": []}
        hidden = _hidden_texts(repo, [blobs for blobs, one in patches.items() if one.is_binary])
        for commit, status, blobs, paths in _files(listing):
            own = found.setdefault(commit, [])
            if not paths:
                continue
            one = patches.get(blobs, _Patch([], [], False))
            if status == b"T":  # It became a link, or the reverse: one patch removes it, and one adds it.
                nothing = b"0" * len(blobs[0])
                gone, one = (patches.get(key, one) for key in ((blobs[0], nothing), (nothing, blobs[1])))
                one = one._replace(removed=gone.removed)
            change = FileChange(paths[-1], "".join(paths[:-1]), one.added, one.removed)
            if one.is_binary and blobs[1] in hidden:
                text = between(change.path, hidden.get(blobs[0], b""), hidden[blobs[1]])
                change = text._replace(moved_from=change.moved_from)
            own.append(change)
        return found

    return answer


def _files(listing: bytes) -> Iterator[tuple[str, bytes, Blobs, list[str]]]:
    commit, records = "", iter(listing.split(b"\0")[:-1])
    for record in records:
        if not record.startswith(b":"):
            yield (commit := record.decode()), b"", (b"", b""), []
            continue
        old, new, status = record.split()[2:]
        paths = [os.fsdecode(next(records)) for __ in range(1 + status.startswith(b"R"))]
        yield commit, status, (old, new), paths


def _patches(text: bytes) -> Iterator[tuple[Blobs, _Patch]]:
    for part in (b"\n" + text).split(b"\ndiff --git ")[1:]:
        head, *hunks = part.split(b"\n@@ ")
        modes = [line.split()[-1] for line in head.split(b"\n") if line.startswith(_WITH_MODE)]
        if _SUBMODULE in modes or b"\nindex " not in head:  # The latter changes no content.
            continue
        old, new = head.partition(b"\nindex ")[2].split()[0].split(b"..")
        patch = _Patch([], [], b"\nBinary files " in head)
        for hunk in hunks:
            place, *lines = hunk.split(b"\n")
            first = int(place.split()[1].partition(b",")[0])
            patch.added.extend(enumerate((x[1:].removesuffix(b"\r") for x in lines if x[:1] == b"+"), first))
            patch.removed.extend(x[1:].removesuffix(b"\r") for x in lines if x[:1] == b"-")
        yield (old, new), patch


def _hidden_texts(repo: Repo, changed: list[Blobs]) -> dict[bytes, bytes]:
    """As UTF-8: the blobs that are binary only by an attribute such as `-diff`, or by being UTF-16."""
    asked = b"".join(blob + b"\n" for blobs in changed for blob in blobs if blob.strip(b"0"))
    sizes = (
        (line.split() for line in repo.run("cat-file", "--batch-check", stdin=asked).out.splitlines())
        if asked
        else ()
    )
    small = [words[0] for words in sizes if len(words) == 3 and int(words[2]) <= _LARGEST_HIDDEN]
    out = repo.run("cat-file", "--batch", stdin=b"\n".join(small) + b"\n").out if small else b""
    at, found = 0, dict[bytes, bytes]()
    for blob in small:
        start = out.index(b"\n", at) + 1
        at = start + int(out[at:start].split()[2]) + 1
        data = out[start : at - 1]
        data = data.decode("utf-16", "replace").encode() if data[:2] in (b"\xff\xfe", b"\xfe\xff") else data
        found |= {} if b"\0" in data else {blob: data}
    return found


def files_in(repo: Repo, commit: str = "") -> list[str]:
    """By default, those of the index."""
    return records(
        repo.ask(*(("ls-tree", "-r", "--name-only", "-z", commit) if commit else ("ls-files", "-z")))()
    )


def messages_of(repo: Repo, tip: str, base: str = "", most: int = -1) -> dict[str, str]:
    """Of the commits that `tip` has and `base` lacks, newest first, without merges."""
    span = (f"--max-count={most}", "--no-merges", tip, *((f"^{base}",) if base else ()), "--")
    out = repo.ask("log", "-z", "--no-show-signature", "--format=%H %B", *span)() or b""
    return dict(record.partition(" ")[::2] for record in out.decode(errors="replace").split("\0")[:-1])
