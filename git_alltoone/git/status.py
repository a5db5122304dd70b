"""How the work tree stands towards the index and HEAD, and which paths git ignores."""

import os
from collections.abc import Callable, Collection, Iterable

from git_alltoone.git import queries
from git_alltoone.git.repo import QUIETLY, Repo, records, repo_around
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import NamedTuple

_FIELDS = {"1": 8, "u": 10, "?": 1}


class Status(NamedTuple):
    head: str  # Empty before the first commit.
    changes: dict[str, str]  # Git's two letters for each path, "??" if untracked, "UU" for any conflict.
    ignored: tuple[str, ...] = ()  # Only if asked for.

    def having(self, letters: str) -> list[str]:
        return [path for path, state in self.changes.items() if state == letters]


def ask_status(
    repo: Repo, paths: Iterable[str], untracked: str = "all", ignored: bool = False
) -> Callable[[], Status | None]:
    """None where git won't open the repository."""
    everything = ["."] if repo.prefix else []
    answer = repo.ask(*queries.status(untracked, ignored), *(list(paths) or everything))

    def status() -> Status | None:
        if (output := answer()) is None:
            return None
        head, changes = "", {}
        for record in records(output):
            if record.startswith("# branch.oid ") and not record.endswith(")"):
                head = record.split()[2]
            elif record[0] in _FIELDS:
                fields = record.split(" ", _FIELDS[record[0]])
                changes[fields[-1].removeprefix(repo.prefix)] = {"u": "UU", "?": "??"}.get(
                    record[0]
                ) or fields[1]
        return Status(
            head, changes, tuple(r[2:].removeprefix(repo.prefix) for r in records(output) if r[0] == "!")
        )

    return status


def read_status(repo: Repo, paths: Iterable[str], untracked: str = "all") -> Status:
    if (status := ask_status(repo, paths, untracked)()) is None:
        repo.must("status", "--short")  # Fails likewise, and says why.
    return status or Status("", {})


def matching_ignore_rules(repo: Repo, paths: Collection[str]) -> set[str]:
    asked = b"".join(os.fsencode(f"./{path}\0") for path in paths)
    out = repo.run("check-ignore", "--no-index", "-z", "--stdin", stdin=asked, env=QUIETLY).out
    return {path.removeprefix("./") for path in records(out)}


def ignored(root: str, paths: Collection[str]) -> set[str]:
    """Those of the paths, given from `root`, that an ignore rule names, whether or not they are tracked."""
    if not paths:
        return set()
    if repo := repo_around(root):
        return _check_ignore(repo, root, paths, {})
    import tempfile  # Slow to import.

    # A copied folder still has its .gitignore files, and git reads them only for a repository.
    with tempfile.TemporaryDirectory() as empty:
        Repo(empty, empty, empty).must("init", "--quiet", "--bare", "--template=")
        return _check_ignore(Repo(root, empty, empty), root, paths, {"GIT_DIR": empty, "GIT_WORK_TREE": root})


def _check_ignore(repo: Repo, root: str, paths: Collection[str], env: dict[str, str]) -> set[str]:
    # The dot keeps a colon at a name's start from meaning anything.
    asked = {f"./{os.path.relpath(os.path.join(root, p), repo.root).replace(os.sep, '/')}": p for p in paths}
    stdin = b"".join(os.fsencode(path) + b"\0" for path in asked)
    done = repo.run("check-ignore", "--no-index", "--stdin", "-z", stdin=stdin, env=env)
    if done.code > 1:
        message = _("git can't say which files it ignores: {output}", output=done.said)
        raise Refusal(message, _("mend what git says, and try again"))
    return {asked[path] for path in records(done.out)}


def first_ignored(repo: Repo, *paths: str, even_tracked: bool = False) -> str:
    """Empty if git ignores none of them."""
    options = ["--no-index"] if even_tracked else []
    return repo.text("check-ignore", *options, "--", *paths).partition("\n")[0]
