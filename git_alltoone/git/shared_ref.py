"""One small file that clones share through a ref of their remote, changed by compare-and-swap.

Each version is a commit with no parent, so the ref never grows. Nothing here asks for a password, runs one of
the user's hooks, or leaves a ref in the clone.
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

from git_alltoone.git.branches import current_branch
from git_alltoone.git.remotes import remote_names
from git_alltoone.git.repo import Outcome, Repo

_FILE = "claims.json"
_LARGEST = 2_000_000  # Bytes.
_PATIENCE = 4.0  # Seconds, until the remote has shown that it is only busy.
_UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "LC_ALL": "C",
}
_NO_UPKEEP = ("-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "fetch.writeCommitGraph=false")


class Unreachable(Exception):
    """With git's own words, or with none if it took too long."""


def team_remote(repo: Repo) -> str:
    """The same on every branch, so that a clone has one place for its claims. Empty if there is none."""
    names = remote_names(repo)
    own = repo.config(f"branch.{current_branch(repo)}.remote")
    return next((name for name in ("origin", own, *names) if name in names), "")


class SharedRef:
    def __init__(self, repo: Repo, remote: str, ref: str) -> None:
        self._repo, self._remote, self._ref = repo, remote, ref
        self._tip = ""  # What the remote had when it was last read.
        self.patience = _PATIENCE
        self.refusal = ""  # What git said of the last swap that failed.

    def read(self) -> tuple[str, bytes]:
        """The remote's commit and its file. Both are empty if it has no such ref. Raises Unreachable."""
        own = f"refs/alltoone/reading-{os.urandom(4).hex()}"
        # A pattern is no error where it matches nothing.
        wanted = f"+{self._ref[:-1]}*{self._ref[-1]}:{own}*x"
        options = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--refmap=")
        try:
            done = self._run(*_NO_UPKEEP, "fetch", *options, "--no-prune", "--", self._remote, wanted)
        finally:
            fetched = self._repo.text("for-each-ref", "--format=%(refname) %(objectname)", f"{own}*")
            tips = dict(line.split() for line in fetched.splitlines())
            if tips:
                self._repo.ask(
                    "update-ref", "--stdin", stdin="".join(f"delete {r}\n" for r in tips).encode()
                )()
        if done.code:
            raise Unreachable(done.said)
        self._tip = tips.get(f"{own}x", "")
        found = self._tip and self._repo.ask("cat-file", "blob", f"{self._tip}:{_FILE}", most=_LARGEST)()
        return self._tip, found or b""

    def swap(self, data: bytes) -> bool:
        """False if the remote has moved on since `read`, or refuses the ref. Raises Unreachable."""
        repo = self._repo
        blob = repo.read("hash-object", "-w", "--stdin", stdin=data).decode().strip()
        tree = repo.read("mktree", stdin=f"100644 blob {blob}\t{_FILE}\n".encode()).decode().strip()
        # Two pushes of the very same commit would both succeed.
        make = ("commit-tree", "--no-gpg-sign", "-m", f"Claims {os.urandom(8).hex()}", tree)
        commit = repo.text(*make) or repo.text("-c", "user.name=alltoone", "-c", "user.email=", *make)
        options = ("--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no", "--porcelain")
        lease, mirror = f"--force-with-lease={self._ref}:{self._tip}", f"remote.{self._remote}.mirror=false"
        done = self._run("-c", mirror, "push", *options, lease, "--", self._remote, f"{commit}:{self._ref}")
        self.refusal = done.said if done.code else ""
        return not done.code

    def _run(self, *args: str) -> Outcome:
        """With no terminal, so that ssh can't ask either."""
        start, pipe = time.monotonic(), subprocess.PIPE
        command, env = ["git", "-C", self._repo.root, *args], self._repo.environment(_UNATTENDED)
        git = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, env=env, start_new_session=True
        )
        try:
            out, err = git.communicate(timeout=self.patience)
        except subprocess.TimeoutExpired:
            raise Unreachable from None
        finally:
            if git.returncode is None:
                with suppress(OSError):
                    git.terminate() if sys.platform == "win32" else os.killpg(git.pid, signal.SIGTERM)
        self.patience = max(self.patience, 4 * (time.monotonic() - start))
        return Outcome(git.returncode, out, err.decode(errors="replace"))
