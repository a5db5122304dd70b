"""What is staged, and committing it. Inside a hook, git's GIT_INDEX_FILE says which index that is."""

import os
import time
from collections.abc import Iterable, Mapping
from functools import partial

from git_alltoone.git.repo import Env, Outcome, Repo, records
from git_alltoone.git.trees import by_name, read_blobs
from git_alltoone.model import names
from git_alltoone.model.quick_typing import NamedTuple

MERGED, BASE, OURS, THEIRS = range(4)

_EMPTY_BLOBS = ("e69de29bb2d1d643", "473a0f4c3be8a936")


class StagedFile(NamedTuple):
    path: str
    mode: str
    blob: str


class Index(NamedTuple):
    repo: Repo
    env: Env | None = None

    def entries(self, stage: int = MERGED) -> dict[str, StagedFile]:
        found = {}
        for record in records(self._list("-s", "-z", "--", *names.PATHSPECS)):
            head, _, path = record.partition("\t")
            mode, blob, number = head.split()
            if int(number) == stage:
                found[path] = StagedFile(path, mode, blob)
        return by_name(found)

    def files(self, stage: int = MERGED) -> dict[str, bytes]:
        """An empty file counts as absent, since `git add --intent-to-add` looks the same."""
        blobs = {name: entry.blob for name, entry in self.entries(stage).items()}
        return read_blobs(self.repo, {n: blob for n, blob in blobs.items() if blob[:16] not in _EMPTY_BLOBS})

    def holds(self, path: str) -> bool:
        return bool(self._list("--", path))

    def replace(self, files: Mapping[str, bytes]) -> None:
        """Gives staged files new content, and leaves the work tree alone."""
        entries, lines = self.entries(), []
        for name, data in files.items():
            blob = self.repo.read("hash-object", "-w", "--stdin", "--no-filters", stdin=data).decode().strip()
            lines.append(f"{entries[name].mode} {blob}\t{self.repo.prefix}{entries[name].path}\n")
        self.repo.read("update-index", "--index-info", stdin=os.fsencode("".join(lines)), env=self.env)

    def _list(self, *args: str) -> bytes:
        return self.repo.read("ls-files", *args, env=self.env)


def index_behind_partial_commit(repo: Repo) -> Index | None:
    """`git commit PATH` commits a temporary index, and then puts this one in the real one's place."""
    if not os.path.basename(repo.environment().get("GIT_INDEX_FILE", "")).startswith("next-index"):
        return None
    pending = os.path.join(repo.git_dir, "index.lock")
    return Index(repo, {"GIT_INDEX_FILE": pending}) if os.path.exists(pending) else None


def has_staged(repo: Repo) -> bool:
    return bool(repo.top.text("diff", "--cached", "--name-only", "--no-ext-diff"))


def unstaged_paths(repo: Repo) -> list[str]:
    return records(repo.must("diff", "--name-only", "-z", "--no-renames"))


def unmerged_paths(repo: Repo, *pathspecs: str) -> list[str]:
    return repo.text("diff", "--name-only", "--diff-filter=U", "--", *pathspecs).splitlines()


def untracked_paths(repo: Repo, *pathspecs: str) -> list[str]:
    return records(repo.ask("ls-files", "-z", "--others", "--exclude-standard", "--", *pathspecs)())


def folders_with_memory(top: Repo) -> list[Repo]:
    """Below the top, as the index has them. Samples are left out by the attribute `-alltoone`."""
    listed = records(top.ask("ls-files", "-z", "--", f":(attr:!alltoone)*/{names.DECISIONS}")())
    return [top.below(path.removesuffix(names.DECISIONS)) for path in dict.fromkeys(listed)]


def stage_paths(repo: Repo, *pathspecs: str) -> Outcome:
    return patiently(repo, "add", "--all", "--", *pathspecs)


def stage_in_hook(repo: Repo, paths: Iterable[str]) -> None:
    stdin = os.fsencode("".join(f"{path}\0" for path in paths))
    repo.run("update-index", "--add", "-z", "--stdin", stdin=stdin)


def unstage_paths(repo: Repo, *pathspecs: str, wait: bool = True) -> None:
    (partial(patiently, repo) if wait else repo.run)("reset", "--quiet", "HEAD", "--", *pathspecs)


def commit_nothing(repo: Repo, message: str, env: Env) -> None:
    """Whatever is staged stays staged."""
    repo.must("commit", "--only", "--allow-empty", "--message", message, env=env)


def first_commit(repo: Repo, files: Mapping[str, bytes], message: str, env: Env) -> None:
    """Of these contents, whatever the work tree has, with no hook and no signature."""
    lines = [
        f"100644 {repo.must('hash-object', '-w', '--stdin', stdin=data).decode().strip()}\t{name}\n"
        for name, data in files.items()
    ]
    repo.must("update-index", "--index-info", stdin="".join(lines).encode())
    tree = repo.must("write-tree").decode().strip()
    commit = repo.must("commit-tree", "--no-gpg-sign", "-m", message, tree, env=env)
    repo.must("update-ref", "HEAD", commit.decode().strip(), env=env)
    repo.run("update-index", "-q", "--refresh")


def commit_only(repo: Repo, paths: list[str], untracked: Iterable[str], message: str, env: Env) -> Outcome:
    """Commits these paths as the work tree has them. Whatever else is staged stays staged."""
    if new := list(untracked):
        added = patiently(repo, "add", "--intent-to-add", "--", *new)
        if added.code:
            return added
    done = patiently(repo, "commit", "--quiet", "--only", "--message", message, "--", *paths, env=env)
    if done.code and new:
        patiently(repo, "rm", "--cached", "--quiet", "--force", "--", *new)
    if not done.code:
        _catch_up_with_hooks(repo, paths)
    return done


def patiently(repo: Repo, *args: str, env: Env | None = None) -> Outcome:
    """Waits a few seconds for another git that has the index or the branch."""
    for _ in range(100):
        done = repo.run(*args, env=env)
        is_locked_out = done.code and ("index.lock" in done.err or "cannot lock ref" in done.err)
        # Git names the same locks when it may not create them, and no wait helps with that.
        if not (is_locked_out and _is_writable(repo.git_dir) and _is_writable(repo.common_dir)):
            break
        time.sleep(0.05)
    return done


def _catch_up_with_hooks(repo: Repo, paths: list[str]) -> None:
    """What a hook stages during `git commit --only` reaches the commit, but not the real index."""
    if not (behind := _staged_against(repo, "HEAD")):
        return
    # A hook may have added other files too. Where the user had staged one of those, their version stays.
    added = behind - _staged_against(repo, "HEAD^") if repo.commit_id("HEAD^") else set()
    pathspecs = [*paths, *(f":(literal){path}" for path in sorted(added))]
    unstage_paths(repo, *pathspecs)


def _staged_against(repo: Repo, commit: str) -> set[str]:
    return set(records(repo.ask("diff-index", "--cached", "--name-only", "-z", commit, "--")()))


def _is_writable(folder: str) -> bool:
    """Found by trying, since a sandbox may refuse what the permissions allow."""
    import tempfile  # Slow to import.

    try:
        with tempfile.TemporaryFile(dir=folder):
            return True
    except OSError:
        return False
