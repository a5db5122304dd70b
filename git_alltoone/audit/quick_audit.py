"""The quick part of the audit: many merges at once, with no file parsed."""

from collections.abc import Sequence

from git_alltoone.audit.merge import DOUBTFUL, LACKING, ONE_SIDED, SEEMS_WHOLE, WHOLE, Merge
from git_alltoone.checks.merged_lines import Versions, keeps_both_sides
from git_alltoone.git.merges import changes_from, merge_bases
from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import read_blobs
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal

_AT_ONCE = 10  # Merges whose files are held in memory together.

Mixed = dict[str, Versions]  # The files that a merge did not plainly take from the side that changed them.


def quick_audit(repo: Repo, merges: Sequence[Merge], most: int) -> dict[Merge, str]:
    """The state of each merge that could be told, comparing the lines of at most `most`."""
    true_merges = [merge for merge in merges if not merge.base]
    pairs = [(merge.ours, merge.theirs) for merge in true_merges]
    bases = dict(zip(true_merges, merge_bases(repo, pairs), strict=True))
    bases |= {merge: [merge.base] for merge in merges if merge.base}
    states = {merge: LACKING if found else DOUBTFUL for merge, found in bases.items()}
    states |= {merge: DOUBTFUL for merge, found in bases.items() if len(found) > 1}
    unsure = []
    for merge, mixed in _mixed(repo, {m: found[0] for m, found in bases.items() if len(found) == 1}).items():
        if not mixed:
            states[merge] = WHOLE
        else:
            del states[merge]
            unsure.append((merge, mixed))
    unsure.sort(key=lambda pair: not _is_one_sided(pair[1]))
    states |= {merge: ONE_SIDED for merge, mixed in unsure[most:] if _is_one_sided(mixed)}
    del unsure[most:]
    for start in range(0, len(unsure), _AT_ONCE):
        states |= _by_lines(repo, dict(unsure[start : start + _AT_ONCE]))
    return states


def _mixed(repo: Repo, bases: dict[Merge, str]) -> dict[Merge, Mixed]:
    """Leaves out the merges whose trees this clone lacks."""
    pairs = [(base, at) for merge, base in bases.items() for at in (merge.ours, merge.theirs, merge.commit)]
    changes, found = changes_from(repo, pairs), {}
    for merge, *sides in zip(bases, changes[::3], changes[1::3], changes[2::3], strict=False):
        old = {name: ids[0] for side in sides for name, ids in side.items() if name != names.CONFIG}
        versions = {
            name: Versions(blob, *(side[name][1] if name in side else blob for side in sides))
            for name, blob in old.items()
        }
        found[merge] = {name: ids for name, ids in versions.items() if not ids.is_plain}
    return found


def _by_lines(repo: Repo, merges: dict[Merge, Mixed]) -> dict[Merge, str]:
    wanted = {blob: blob for mixed in merges.values() for ids in mixed.values() for blob in ids if blob}
    try:
        blobs = read_blobs(repo, wanted, fetch=False)
    except Refusal:
        return {merge: ONE_SIDED if _is_one_sided(mixed) else LACKING for merge, mixed in merges.items()}

    def state(mixed: Mixed) -> str:
        if all(keeps_both_sides(name, [blobs.get(blob, b"") for blob in ids]) for name, ids in mixed.items()):
            return SEEMS_WHOLE
        return ONE_SIDED if _is_one_sided(mixed) else DOUBTFUL

    return {merge: state(mixed) for merge, mixed in merges.items()}


def _is_one_sided(mixed: Mixed) -> bool:
    return any(ids.is_one_sided for ids in mixed.values())
