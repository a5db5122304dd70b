"""Merges that are already in history, done again to see whether they dropped a side."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from git_alltoone.audit.merge import Merge
from git_alltoone.audit.recent_history import RECENT, merges_among
from git_alltoone.audit.squashes import find_squashes
from git_alltoone.checks.dropped_side import (
    Dropped,
    dropped_side,
    expected_merge,
    holdings,
    settled,
    still_dropped,
)
from git_alltoone.checks.files import REPAIR
from git_alltoone.checks.merged_lines import adds_nothing
from git_alltoone.formats.conflict_markers import first_marker, shows_bases, versions
from git_alltoone.formats.decoding import decode
from git_alltoone.git.merges import all_merge_bases
from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import files_at
from git_alltoone.locale import _
from git_alltoone.locale.terms import all_of, first_of, term
from git_alltoone.memory.parsed_files import if_readable
from git_alltoone.merge.files import merge_file, merge_files, without_markers
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.findings import ERROR, Finding
from git_alltoone.model.items import Item
from git_alltoone.model.names import Files
from git_alltoone.project.project import Project
from git_alltoone.text.cleaning import quoted


def has_markers(name: str, data: bytes) -> bool:
    return b"<<<<<<<" in data and bool(first_marker(decode(name, data)))


def base_files(repo: Repo, ours: Sequence[str], theirs: str) -> Files:
    """After a criss-cross there are several bases, and like git we merge them first."""
    bases = all_merge_bases(repo, theirs, *ours)
    if not bases and repo.is_shallow():
        message = _("this shallow clone lacks the commit that the merge started from")
        raise Refusal(message, "git fetch --unshallow")
    files: Files = settled_at(repo, bases[0]) if bases else {}
    for at, other in enumerate(bases[1:], 1):
        files = expected_merge(base_files(repo, bases[:at], other), files, settled_at(repo, other))
    return files


def settled_at(repo: Repo, commit: str) -> dict[str, bytes]:
    """Markers that can't be merged stay, for whoever reads the file to name."""
    files = files_at(repo, commit, fetch=False)
    for name, data in files.items():
        with suppress(Refusal):
            if has_markers(name, data):
                files[name] = merged_markers(name, data, base_of_markers(repo, name, commit))
    return files


def merged_markers(name: str, data: bytes, base: bytes | None) -> bytes:
    """Git's usual markers don't show the base, and without one a closed item would come back."""
    ours, *__, theirs = (side.encode() for side in versions(name, data.decode()))
    if (
        base is None
        or shows_bases(data.decode())
        or any(has_markers(name, side) for side in (base, ours, theirs))
    ):
        return without_markers(name, data)
    return merge_file(name, base, ours, theirs)


def base_of_markers(repo: Repo, name: str, tip: str) -> bytes | None:
    """The file as it was before the merge that left the markers which `tip` has, if that can be found."""
    from git_alltoone.git.revisions import list_commits, parents_of

    paths = (name, names.HANDOFF_IN_CAPITALS) if name == names.HANDOFF else (name,)

    def is_marked(commit: str) -> bool:
        return has_markers(name, files_at(repo, commit, fetch=False).get(name, b""))

    with suppress(Refusal):
        for commit in list_commits(repo, tip, most=50, paths=paths):
            if not is_marked(commit):
                break
            parents = parents_of(repo, commit)
            if len(parents) == 2 and not any(map(is_marked, parents)):
                return base_files(repo, parents[:1], parents[1]).get(name)
    return None


def find_suspects(project: Project, repo: Repo, commits: Sequence[list[str]]) -> list[Merge]:
    """Of commits with their parents: those that dropped a side, oldest first."""
    suspects = []
    copies = find_squashes(repo, [commit for commit, *__ in commits[:RECENT]])
    for merge in reversed(merges_among(project, repo, commits, copies)):
        with suppress(Refusal):  # A partial clone may lack the files.
            if dropped_by(repo, merge):
                suspects.append(merge)
    return suspects


def dropped_by(repo: Repo, merge: Merge) -> Dropped:
    from git_alltoone.git.diffs import memory_differs

    if not merge.base:
        difference = memory_differs(repo, merge.ours, merge.theirs)
        if difference is None:
            message = _("this clone lacks the sides of {commit}", commit=merge.commit[:10])
            raise Refusal(message, "git fetch --refetch")
        if not difference:
            return Dropped([], [])
    base, ours, theirs, actual = _versions(repo, merge)
    if merge.is_guessed and not adds_nothing(ours, theirs, actual):
        return Dropped([], [])  # It is work of its own, and not a choice between these two sides.
    return dropped_side(base, ours, theirs, actual)


def unmended(repo: Repo, suspects: Iterable[Merge], now: Files) -> list[tuple[Merge, Dropped]]:
    """The merges whose loss still shows in `now`."""
    return still_showing({merge: dropped_by(repo, merge) for merge in suspects}, now)


def still_showing(
    losses: Mapping[Merge, tuple[list[Item], list[Item]]], now: Files
) -> list[tuple[Merge, Dropped]]:
    if not (losses and (held := if_readable(holdings, now))):
        return []
    found = [(merge, still_dropped(Dropped(*loss), held)) for merge, loss in losses.items()]
    return [(merge, dropped) for merge, dropped in found if dropped]


def finding_of(merge: Merge, dropped: Dropped) -> Finding:
    lost, back = dropped
    parts = [_("lost {lost}", lost=_some(lost))] if lost else []
    parts += [_("brought back {back}", back=_some(back))] if back else []
    commit, did = merge.commit[:10], all_of(parts)
    message = _("the merge {commit} dropped one side of memory: it {parts}", commit=commit, parts=did)
    message = _(
        "{message}. If that was meant, say so with: git alltoone repair --keep-merge", message=message
    )
    return Finding("dropped-side", ERROR, message, REPAIR, merge.commit)


def mend(repo: Repo, merge: Merge, now: Files) -> dict[str, bytes]:
    """`now` with what the merge dropped, and with all that its author and later commits did."""
    base, ours, theirs, actual = _versions(repo, merge)
    whole = merge_files(settled(base), actual, expected_merge(base, ours, theirs))
    return {**now, **merge_files(actual, now, whole)}


def _versions(repo: Repo, merge: Merge) -> tuple[Files, Files, Files, Files]:
    ours, theirs, actual = (settled_at(repo, at) for at in (merge.ours, merge.theirs, merge.commit))
    base = settled_at(repo, merge.base) if merge.base else base_files(repo, [merge.ours], merge.theirs)
    return base, ours, theirs, actual


def _some(items: list[Item]) -> str:
    return first_of(
        [_("the {kind} {text}", kind=term(item.kind), text=quoted(item.text, 80)) for item in items], 3
    )
