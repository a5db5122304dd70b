"""Where HEAD and the branches have been, as the reflogs tell it."""

import os
import re

from git_alltoone.git.branches import current_branch
from git_alltoone.git.repo import Repo
from git_alltoone.model.quick_typing import NamedTuple

_LOOK_BACK = 1000  # Entries.
_VISITS = 300


class Switch(NamedTuple):
    time: int
    old: str  # Here and below, an empty name stands for a detached HEAD.
    new: str


class BranchHistory(NamedTuple):
    branch: str
    branches: frozenset[str]  # Its own names, old and new, and the branch that it was just made from.
    switches: list[Switch]  # The newest first.
    switched: float  # When HEAD last changed branch, at the latest.

    def branch_at(self, time: float) -> str | None:
        """None where that can't be told. A reflog counts whole seconds."""
        if time > self.switched:
            return self.branch
        is_in_last_stay = self.switches and all(time > switch.time + 1 for switch in self.switches[1:2])
        return self.switches[0].old if is_in_last_stay else None


def branch_history(repo: Repo) -> BranchHistory:
    branch = current_branch(repo)
    switches = [
        Switch(time, *("" if re.fullmatch("[0-9a-f]{40,}", name) else name for name in found.groups()))
        for time, said in _reflog(repo, "HEAD")
        if (found := re.fullmatch(r"checkout: moving from (\S+) to (\S+)", said)) and found[1] != found[2]
    ]
    own = _reflog(repo, f"refs/heads/{branch}") if branch else []
    renames = (re.fullmatch(r"(?i)branch: renamed refs/heads/(\S+) to \S+", said) for _, said in own)
    called = {branch, *(found[1] for found in renames if found)}
    switched = switches[0].time + 1.0 if switches else 0.0
    if switches and not os.path.isdir(os.path.join(repo.common_dir, "reftable")):
        switched = min(switched, os.stat(os.path.join(repo.git_dir, "HEAD")).st_mtime)
    called |= _just_made_from(repo, called, own, switches)
    return BranchHistory(branch, frozenset(called), switches, switched)


def _just_made_from(
    repo: Repo, called: set[str], own: list[tuple[int, str]], switches: list[Switch]
) -> set[str]:
    """Nothing, once HEAD has left the branch and come back."""
    if not own or not (made := re.fullmatch(r"branch: Created from (\S+)", own[-1][1])):
        return set()
    arrivals = [switch for switch in switches if switch.new in called and switch.time >= own[-1][0]]
    if len(arrivals) != 1:
        return set()
    if made[1] in ("HEAD", "@"):
        return {arrivals[0].old}
    ref = repo.text("rev-parse", "--symbolic-full-name", "--verify", "--quiet", "--end-of-options", made[1])
    found = re.fullmatch(r"refs/(?:heads|remotes/[^/]+)/(.+)", ref)
    return {found[1]} if found else set()


def earlier_tips(repo: Repo, ref: str, most: int) -> list[str]:
    return repo.text("rev-list", "--walk-reflogs", f"--max-count={most}", ref, "--").split()


def _reflog(repo: Repo, ref: str) -> list[tuple[int, str]]:
    """The time and the message of each entry, the newest first."""
    options = (f"--max-count={_LOOK_BACK}", "--no-show-signature", "--date=unix", "--format=%gd %gs")
    lines = repo.text("log", "--walk-reflogs", *options, ref, "--").split("\n")
    return [(int(found[1]), found[2]) for line in lines if (found := re.match(r"\S*@\{(\d+)\} (.*)", line))]


def visits(repo: Repo) -> dict[str, str]:
    """The commits that HEAD was lately on, each with the step that first led there: `commit (amend)`."""
    entries = repo.text(
        "reflog", "show", "--no-show-signature", f"-{_VISITS}", "--format=%H %gs", "HEAD", "--"
    )
    return dict(re.findall(r"(?m)^(\w+) ([^:\n]*)", entries))
