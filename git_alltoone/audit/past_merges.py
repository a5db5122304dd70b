"""What a merge in history started from, and the files of a commit as they would be without its markers."""

from collections.abc import Sequence
from contextlib import suppress

from git_alltoone.checks.dropped_side import expected_merge
from git_alltoone.formats.conflict_markers import first_marker, shows_bases, versions
from git_alltoone.formats.decoding import decode
from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import files_at
from git_alltoone.locale import _
from git_alltoone.merge.files import merge_file, without_markers
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.names import Files


def has_markers(name: str, data: bytes) -> bool:
    return b"<<<<<<<" in data and bool(first_marker(decode(name, data)))


def base_files(repo: Repo, ours: Sequence[str], theirs: str) -> Files:
    """After a criss-cross there are several bases, and like git we merge them first."""
    bases = repo.text("merge-base", "--all", theirs, *ours).split()
    if not bases and repo.text("rev-parse", "--is-shallow-repository") == "true":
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
    paths = (name, names.HANDOFF_IN_CAPITALS) if name == names.HANDOFF else (name,)

    def is_marked(commit: str) -> bool:
        return has_markers(name, files_at(repo, commit, fetch=False).get(name, b""))

    with suppress(Refusal):
        for commit in repo.text("rev-list", "--max-count=50", tip, "--", *paths).split():
            if not is_marked(commit):
                break
            parents = repo.text("rev-parse", f"{commit}^@").split()
            if len(parents) == 2 and not any(map(is_marked, parents)):
                return base_files(repo, parents[:1], parents[1]).get(name)
    return None
