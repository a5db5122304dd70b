"""Finishing a merge that git left in the index or in the text."""

import re
from contextlib import suppress

from git_alltoone.audit.remerge import base_files, base_of_markers, has_markers, merged_markers
from git_alltoone.checks.dropped_side import expected_merge, settled
from git_alltoone.disk.folder import Folder
from git_alltoone.formats.conflict_markers import versions
from git_alltoone.formats.decoding import decode_merged, with_lf
from git_alltoone.formats.details_file import DetailsFile
from git_alltoone.formats.notes import without_notes
from git_alltoone.git.index import BASE, OURS, THEIRS, Index, stage_paths, unmerged_paths
from git_alltoone.git.merges import continue_operation
from git_alltoone.git.repo import Repo
from git_alltoone.git.status import read_status
from git_alltoone.git.trees import files_at
from git_alltoone.locale import _
from git_alltoone.merge.files import merge_file, without_markers
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.names import Files
from git_alltoone.project.project import Project
from git_alltoone.saving.commit import memory_paths

_SIDES = ("HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD")


def merged_from_stages(repo: Repo, work_tree: Files) -> dict[str, bytes]:
    """Each conflicted file, merged from the three versions that git keeps. A file one side deleted stays."""
    index = Index(repo)
    base, inputs = index.files(BASE), [index.files(stage) for stage in (OURS, THEIRS)]
    ours, theirs = (_settled_stage(repo, files) for files in inputs)
    if repo.has("MERGE_HEAD") and any(has_markers(name, data) for name, data in base.items()):
        base = {**base_files(repo, ["HEAD"], "MERGE_HEAD")}  # Git merged a criss-cross's bases without us.
    if repo.has("REVERT_HEAD"):  # Of the commit that made a file: its entries go, and later ones stay.
        made = (name for name in base.keys() - theirs if name == names.DETAILS or names.is_notes(name))
        theirs = {**theirs, **{name: _without_entries(name, base[name]) for name in made}}
    both = {name: base.get(name, b"") for name in ours.keys() & theirs}
    merged = {**ours, **theirs, **expected_merge(both, ours, theirs)}
    # What the user has typed since, outside the conflicts or in place of them, is kept as well.
    nested = {name for files in inputs for name, data in files.items() if has_markers(name, data)}
    for name in both.keys() & work_tree.keys() - nested:
        with suppress(Refusal):
            typed = with_lf(work_tree[name])
            if has_markers(name, typed):
                typed = versions(name, typed.decode())[0].encode()
            merged[name] = merge_file(name, without_markers(name, both[name]), merged[name], typed)
    return merged


def _without_entries(name: str, data: bytes) -> bytes:
    text = decode_merged(name, data)
    return (DetailsFile(text).prose() if name == names.DETAILS else without_notes(text)).encode()


def markers_merged(repo: Repo | None, files: Files) -> dict[str, bytes]:
    """The files that hold conflict markers, without them."""
    return {
        name: merged_markers(name, data, _base_of_work_tree(repo, name) if repo else None)
        for name, data in files.items()
        if has_markers(name, data)
    }


def stage(project: Project, repo: Repo) -> bool:
    changed = [f":(literal){path}" for path in read_status(repo, memory_paths(project)).changes]
    if changed and (done := stage_paths(repo, *changed)).code:
        message = _("git could not stage memory: {output}", output=done.said)
        raise Refusal(message, _("mend what git says, and run repair again"))
    return bool(changed)


def has_conflicts(project: Project) -> bool:
    return bool(project.repo and read_status(project.repo, memory_paths(project)).having("UU"))


def conclude(project: Project, repo: Repo) -> list[str]:
    """Stages memory, and goes on with the operation if memory was its only conflict."""
    stage(project, repo)
    operation = repo.operation
    if others := unmerged_paths(repo):
        then = _(", then run: git {operation} --continue", operation=operation) if operation else ""
        return [_("Staged memory. Resolve {others} yourself{then}", others=", ".join(others), then=then)]
    if not operation:
        return [_("Staged memory")]
    if _asks_for_a_message(repo):
        return [_("Staged memory. This rebase has messages to edit, so run: git rebase --continue")]
    done = continue_operation(repo, operation, project.lock_env)
    if done.code and has_conflicts(project):
        return []  # The next commit's turn.
    if done.code:
        message = _(
            "Staged memory, and the {operation} has stopped again:\n{output}",
            operation=operation,
            output=done.said,
        )
        return [message]
    return [_("Finished the {operation}", operation=operation)]


def _asks_for_a_message(repo: Repo) -> bool:
    """Whether the step that stopped, or a later one, would open the user's editor."""
    folder = Folder(repo.git_dir, "rebase-merge")
    done, todo = ((folder.read(name) or b"").splitlines() for name in ("done", "git-rebase-todo"))
    return any(re.match(rb"(r|reword|s|squash|(f|fixup) -c) ", step) for step in (*done[-1:], *todo))


def _settled_stage(repo: Repo, files: Files) -> dict[str, bytes]:
    """A side of this merge may have the markers of an earlier one."""
    marked = {name: data for name, data in files.items() if has_markers(name, data)}
    merged = dict(files)
    for commit in filter(None, map(repo.commit_id, _SIDES)) if marked else ():
        same = [name for name, data in files_at(repo, commit).items() if marked.get(name) == data]
        merged |= {n: merged_markers(n, marked[n], base_of_markers(repo, n, commit)) for n in same}
    return settled(merged)


def _base_of_work_tree(repo: Repo, name: str) -> bytes | None:
    if not repo.has("MERGE_HEAD"):
        return base_of_markers(repo, name, "HEAD")
    with suppress(Refusal):
        return base_files(repo, ["HEAD"], "MERGE_HEAD").get(name)
    return None
