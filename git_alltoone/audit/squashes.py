"""Squashes and cherry-picks: merges whose commit has only one parent, so that the other side must be sought.

The surest evidence is git's own message. Next comes a commit with the same author, time and subject, and
last a branch that made the same changes.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from git_alltoone.audit.merge import Merge
from git_alltoone.formats.front_matter import split_front
from git_alltoone.git.log import Commit, commits_beside, read_commits
from git_alltoone.git.merges import changes_from, merge_bases
from git_alltoone.git.reflogs import visits
from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import read_blobs
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal

_LOOK_BACK = 90 * 24 * 3600  # How much older than a copy its original may be, unless the message names it.
# An amended commit differs from its original on purpose, and the hook after a rebase checks each pick.
_REWRITTEN = r"\((?:amend|pick|fixup|squash|reword|edit)\)"

Changes = dict[str, tuple[str, str]]


def find_squashes(repo: Repo, ids: Sequence[str]) -> list[Merge]:
    """Of these commits, newest first: the copies for which both sides had changed memory."""
    commits = [commit for commit in read_commits(repo, ids) if len(commit.parents) == 1]
    if not commits:
        return []
    found = _named(repo, commits)
    steps = visits(repo)
    rest = [c for c in commits if c.id not in found and not re.search(_REWRITTEN, steps.get(c.id, ""))]
    # A revert makes memory look like an earlier commit's, also on purpose.
    if rest := [commit for commit in rest if not commit.subject.startswith('Revert "')]:
        beside = commits_beside(repo, ids[0], list(steps), min(c.committed for c in rest) - _LOOK_BACK)
        picks = _picks(_without_namesakes(rest, commits), beside, steps)
        found = _squashes(repo, rest, beside) | picks | found
    return _contested(repo, list(found.values()))


def _named(repo: Repo, commits: list[Commit]) -> dict[str, Merge]:
    picked, squashed = {}, {}
    for commit in commits:
        if ids := re.findall(r"(?m)^commit ([0-9a-f]{40,64})\nAuthor: ", commit.body):
            squashed[commit.id] = ids[0]
        elif ids := re.findall(r"(?m)^\(cherry picked from commit ([0-9a-f]{40,64})\)", commit.body):
            picked[commit.id] = ids[-1]
    sources = {source.id: source for source in read_commits(repo, [*picked.values(), *squashed.values()])}
    found = {}
    for commit in commits:
        if source := sources.get(squashed.get(commit.id, "")):
            found[commit.id] = Merge(commit.id, commit.parents[0], source.id)
        elif (source := sources.get(picked.get(commit.id, ""))) and len(source.parents) == 1:
            found[commit.id] = Merge(commit.id, commit.parents[0], source.id, source.parents[0])
    return found


def _without_namesakes(commits: list[Commit], history: list[Commit]) -> list[Commit]:
    """Two agents of one user may commit in one second with one subject. An original then fits both."""
    counts = Counter((commit.authorship, commit.subject) for commit in history)
    return [commit for commit in commits if counts[commit.authorship, commit.subject] == 1]


def _picks(commits: list[Commit], beside: list[Commit], steps: dict[str, str]) -> dict[str, Merge]:
    """Where the reflog says that a commit finished a cherry-pick, it may have been given a new subject."""
    found = {}
    for commit in commits:
        if steps.get(commit.id) == "commit" and commit.authorship.endswith(f" {commit.committed}"):
            continue  # Written afresh, as when a script starts over within one second.
        same_time = [other for other in beside if other.authorship == commit.authorship]
        twins = [other for other in same_time if other.subject == commit.subject]
        if not twins and steps.get(commit.id) == "commit (cherry-pick)":
            twins = same_time
        # A script makes several such commits in a row, and a guess between them would invent a loss.
        if _has_ancestor_among(twins, beside):
            continue
        if twin := next((t for t in twins if t.committed <= commit.committed and len(t.parents) == 1), None):
            found[commit.id] = Merge(commit.id, commit.parents[0], twin.id, twin.parents[0], is_guessed=True)
    return found


def _has_ancestor_among(commits: list[Commit], beside: list[Commit]) -> bool:
    ids, ancestors = {commit.id for commit in commits}, set[str]()
    for commit in beside if len(ids) > 1 else ():
        if commit.id in ids or commit.id in ancestors:
            ancestors.update(commit.parents)
    return bool(ids & ancestors)


def _squashes(repo: Repo, commits: list[Commit], beside: list[Commit]) -> dict[str, Merge]:
    """A squash changes the same code files as its branch, and has one of them, or handoff.md, just alike."""
    branches = _branch_changes(beside)
    by_code: dict[frozenset[str], list[Commit]] = {}
    for tip in beside:
        if any(map(names.memory_name, branches[tip.id])):
            by_code.setdefault(_code(branches[tip.id]), []).append(tip)
    found = {}
    bodies = _handoff_bodies(repo, [*(c.changes for c in commits), *branches.values()]) if by_code else {}
    for commit in commits:
        tips = [tip for tip in by_code.get(_code(commit.changes), []) if tip.committed <= commit.committed]
        alike = {t.id: len(_results(commit.changes, bodies) & _results(branches[t.id], bodies)) for t in tips}
        if any(alike.values()):
            newest_best = max(alike, key=alike.__getitem__)
            found[commit.id] = Merge(commit.id, commit.parents[0], newest_best, is_guessed=True)
    return found


def _branch_changes(beside: list[Commit]) -> dict[str, Changes]:
    """For each commit, all that its branch has changed up to it."""
    branches: dict[str, Changes] = {}
    for commit in reversed(beside):
        before = branches.get(commit.parents[0], {}) if commit.parents else {}
        own = {path: (before.get(path, ids)[0], ids[1]) for path, ids in commit.changes.items()}
        branches[commit.id] = {path: ids for path, ids in (before | own).items() if ids[0] != ids[1]}
    return branches


def _code(changes: Changes) -> frozenset[str]:
    return frozenset(path for path in changes if not names.memory_name(path))


def _handoff(changes: Changes) -> tuple[str, str]:
    return changes.get(names.HANDOFF) or changes.get(names.HANDOFF_IN_CAPITALS) or ("", "")


def _handoff_bodies(repo: Repo, changes: list[Changes]) -> dict[str, str]:
    """By content id, without the header, which the commit hook writes anew. Only where no code tells more."""
    ids = {blob: blob for each in changes if not _code(each) for blob in _handoff(each) if blob.strip("0")}
    with suppress(Refusal):  # A partial clone may lack them.
        blobs = read_blobs(repo, ids, fetch=False)
        return {blob: split_front(data.decode(errors="replace"))[1] for blob, data in blobs.items()}
    return {}


def _results(changes: Changes, bodies: dict[str, str]) -> set[tuple[str, str]]:
    old, new = (bodies.get(blob, "") for blob in _handoff(changes))
    handoff = {(names.HANDOFF, new)} if new and new != old else set()
    return {(path, changes[path][1]) for path in _code(changes)} or handoff


def _contested(repo: Repo, copies: list[Merge]) -> list[Merge]:
    """Unless the sides changed one memory file in different ways, there was no conflict to resolve."""
    shared = merge_bases(repo, [(copy.commit, copy.theirs) for copy in copies]) if copies else []
    # What came after a commit can't be its original, however alike they are.
    bases = {
        c: c.base or ids[0] for c, ids in zip(copies, shared, strict=True) if ids and c.commit not in ids
    }
    pairs = [(base, side) for copy, base in bases.items() for side in (copy.ours, copy.theirs)]
    changes = changes_from(repo, pairs) if pairs else []
    sides = zip(bases, changes[::2], changes[1::2], strict=False)
    return [copy for copy, ours, theirs in sides if any(theirs.get(n, ours[n]) != ours[n] for n in ours)]
