"""Under the pull-requests workflow only `gather` may change the items in the shared files."""

from contextlib import suppress

from git_alltoone.checks.commit import has_gathered, keeps_shared_files
from git_alltoone.checks.files import REPAIR
from git_alltoone.formats.config import uses_pull_requests
from git_alltoone.formats.decoding import with_lf
from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import files_at
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.findings import ERROR, WARNING, Finding
from git_alltoone.model.names import Files

SHARED_EDIT = "shared-edit"


def in_commit(parent: Files, files: Files) -> list[Finding]:
    if not (set(edited := _edited(parent, files)) - {names.CONFIG} and keeps_shared_files(parent, files)):
        return []
    from git_alltoone.changes.from_shared_files import as_changes  # Few commits need it.
    from git_alltoone.changes.pending import read_pending

    with suppress(Unreadable):  # That has a finding of its own.
        if as_changes(names.items_only(parent), names.items_only(files), read_pending({}), "", lambda __: "")[
            0
        ]:
            message = _(
                "this commit edits items in {edited}, which would conflict in a pull request",
                edited=", ".join(edited),
            )
            return [Finding(SHARED_EDIT, ERROR, message, REPAIR)]
    return []


def in_range(repo: Repo, base: str, name: str, tip: str) -> list[Finding]:
    """What a pull request from `tip` into `base` would do to the shared files, unless it is a gather."""
    from git_alltoone.git.merges import merge_base

    if not (uses_pull_requests(files_at(repo, base)) and (fork := merge_base(repo, base, tip))):
        return []
    start, end = files_at(repo, fork), files_at(repo, tip)
    if not (edited := _edited(start, end)) or has_gathered(start, end):
        return []
    message = _("these commits edit {edited}, so their pull request may conflict", edited=", ".join(edited))
    fix = _(
        "git alltoone repair --to-changes {name} moves any items into a change file; prose may stay",
        name=name,
    )
    return [Finding(SHARED_EDIT, WARNING, message, fix)]


def _edited(old: Files, new: Files) -> list[str]:
    wanted = sorted({*names.shared(old), *names.shared(new)})
    return [name for name in wanted if with_lf(old.get(name, b"")) != with_lf(new.get(name, b""))]
