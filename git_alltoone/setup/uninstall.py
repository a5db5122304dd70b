"""Taking ourselves out of a clone, or out of the project altogether."""

import os
import shutil
import tempfile
from contextlib import suppress

from git_alltoone.agents import add_remove
from git_alltoone.briefing.scratch import IGNORE, IGNORE_ALL, KEY
from git_alltoone.disk.folder import Folder
from git_alltoone.formats import json_text
from git_alltoone.formats.decoding import decode, with_lf
from git_alltoone.formats.marked_block import has_block, without_block
from git_alltoone.git.config import DRIVER, ask_config
from git_alltoone.git.log import commit_that_added
from git_alltoone.git.repo import Repo
from git_alltoone.git.status import read_status
from git_alltoone.git.trees import ask_paths, blob_at, files_at
from git_alltoone.health.restore import memory_as_it_is
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import NeedsYes, NotCommitted, Refusal
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project import clock
from git_alltoone.project.finding import is_initialised
from git_alltoone.project.install_hooks import other_memories, remove_from_clone
from git_alltoone.project.overlay import OVERLAY
from git_alltoone.project.private_notes import ROOMS
from git_alltoone.project.project import Project
from git_alltoone.project.staging import COPIES
from git_alltoone.project.uncommitted import UNPACKED
from git_alltoone.pull_requests import ci
from git_alltoone.saving.commit import commit, refuse_mid_operation
from git_alltoone.saving.marked_blocks import as_bytes, block_bodies, read_users_file
from git_alltoone.saving.pack import pack
from git_alltoone.settings.pause import unpause

MESSAGE = "ctx: remove the memory"

_OUR_FOLDERS = (names.NOTES, names.CHANGES, "context", names.SCRATCH_FOLDER)

Changes = dict[str, bytes | None]


class Uninstalled(NamedTuple):
    removed: list[str]  # From the clone: the hooks, the driver.
    notices: list[str]
    deleted: tuple[str, ...] = ()
    edited: tuple[str, ...] = ()
    last_commit: str = ""  # The one that still has the memory.
    is_committed: bool = False


def uninstall(project: Project) -> Uninstalled:
    """Memory stays, and the verbs go on working without putting the hooks back."""
    if not project.repo or not (is_initialised(project) or os.path.isdir(project.shared.path())):
        return Uninstalled([], [])
    return Uninstalled(remove_from_clone(project), _out_of_reach(project, project.repo))


def purge(project: Project, yes: bool = False) -> Uninstalled:
    """Packs, and then removes our files and blocks. What the pack could not commit is kept as a copy."""
    repo, has_memory = project.repo, is_initialised(project)
    # Where there is no memory, a file with one of its names is somebody else's.
    if not has_memory and not _without_blocks(project)[0]:
        return uninstall(project)
    if repo:
        refuse_mid_operation(repo)
    if not yes:
        where = _("; git's history keeps it") if repo else _(", which has no git history")
        raise NeedsYes(_("Remove all the memory from {folder}{where}?", folder=project.root, where=where))
    with project.locked():
        theirs = set(read_status(repo, ["."], untracked="no").changes) if repo else set()
        if has_memory:
            project.read(notes=True)  # A link in a memory file's place stops the purge before it starts.
        unwired = add_remove.remove_all(project)  # So does a host's config that can't be parsed.
        notices = [*unwired.notices, *(_pack(project) if has_memory else [])]
        files = memory_as_it_is(project) if has_memory else {}
        for name in _older_than_memory(repo) & files.keys() if repo else ():
            notices.append(_("{name} is left, since the project had it before it had memory", name=name))
            del files[name]
        last_commit = repo.commit_id("HEAD") if repo and has_memory else ""
        blocks, left = _without_blocks(project)
        scratch, note = _without_scratch(project)
        jobs, kept_jobs = ci.removable(project)
        notices += left + kept_jobs + _keep_uncommitted(project, {**files, **note}, last_commit)
        changes: Changes = {**dict.fromkeys([*map(project.real_name, files), *jobs]), **blocks, **scratch}
        project.save(changes)
        deleted = (*(name for name, data in changes.items() if data is None), *unwired.deleted)
        edited = (*(name for name, data in changes.items() if data is not None), *unwired.written)
        removed = [] if other_memories(project) else remove_from_clone(project)
        done = Uninstalled(removed, notices, deleted, edited, last_commit)
        if repo:
            done = _committed(project, repo, done, theirs)
            done.notices.extend(_out_of_reach(project, repo))
    return done._replace(notices=done.notices + _tidy(project, jobs))


def _pack(project: Project) -> list[str]:
    unpause(project)
    try:
        return pack(project).notices
    except Refusal as refusal:
        return [_("memory could not be packed: {cause}", cause=refusal.message)]


def _keep_uncommitted(project: Project, files: Files, head: str) -> list[str]:
    committed = files_at(project.repo, head) if project.repo and head else {}
    if all(with_lf(data) == with_lf(committed.get(name, b"")) for name, data in files.items()):
        return []
    if project.repo:
        place = project.keep_copy(files, clock.now())
    else:  # The folder itself must be left clean.
        place = tempfile.mkdtemp(prefix="alltoone-purged-")
        for name, data in files.items():
            Folder(place).write(name, data)
    return [_("git doesn't have all of the memory, so a copy is in {place}", place=place)]


def _without_blocks(project: Project) -> tuple[Changes, list[str]]:
    changes: Changes = {}
    notices = []
    for name in block_bodies():
        try:
            path, text = read_users_file(project, name)
            if has_block(name, text):
                rest = as_bytes(without_block(name, text))
                changes[path] = rest if rest or path != name or _was_the_users(project, name) else None
        except Refusal as refusal:
            notices.append(_("{name} is left as it is: {cause}", name=name, cause=refusal.message))
    return changes, notices


def _was_the_users(project: Project, name: str) -> bool:
    """Whether a file that holds only our block was there, empty, before it."""
    if not (repo := project.repo):
        return False
    added = commit_that_added(repo, name)
    first = blob_at(repo, added, name) if added else None
    return first is not None and b"alltoone:begin" not in first


def _older_than_memory(repo: Repo) -> set[str]:
    first = commit_that_added(repo, names.STATE)
    return set(ask_paths(repo, f"{first}^", *names.COLD, names.CONFIG)() if first else ())


def _without_scratch(project: Project) -> tuple[Changes, Files]:
    """The scratch file without our keys, and as it is now if it has a note."""
    with suppress(Refusal):
        data = project.files.read(names.SCRATCH) or b"{}"
        found = json_text.read_object(names.SCRATCH, text := decode(names.SCRATCH, data))
        rest = {key: value for key, value in found.items() if key not in (KEY, f"{KEY}_updated")}
        if rest != found:
            left = json_text.rewrite(text, rest).encode() if rest else None
            return {names.SCRATCH: left}, {names.SCRATCH: data} if found.get(KEY) else {}
    return {}, {}


def _committed(project: Project, repo: Repo, done: Uninstalled, theirs: set[str]) -> Uninstalled:
    """Never a file that git doesn't track, or one that had changes of the user's."""
    paths = [f":(literal){name}" for name in (*done.deleted, *done.edited) if not os.path.isabs(name)]
    changed = list(read_status(repo, paths, untracked="no").changes) if paths else []
    mixed = [name for name in changed if name in theirs and name not in done.deleted]
    done.notices.extend(
        _("{name} has changes of yours too, so commit it yourself", name=name) for name in mixed
    )
    try:
        ours = [f":(literal){name}" for name in changed if name not in mixed]
        return done._replace(is_committed=bool(ours) and commit(project, MESSAGE, ours))
    except Refusal as refusal:
        said = refusal.git_said if isinstance(refusal, NotCommitted) else ""
        done.notices.append(
            "\n".join([_("git did not commit the removal, so commit it yourself"), said]).strip()
        )
        return done


def _out_of_reach(project: Project, repo: Repo) -> list[str]:
    """What still calls us from files that are the user's own."""
    found = []
    if DRIVER in ask_config(repo)():
        undo = "git config --global --remove-section merge.alltoone"
        message = _("the merge driver is still registered for every clone; to undo that: {undo}", undo=undo)
        found.append(message)
    with suppress(Refusal):
        if b"alltoone-" in (project.files.read(".pre-commit-config.yaml") or b""):
            found.append(_(".pre-commit-config.yaml still lists the alltoone hooks; take them out by hand"))
    return found


def _tidy(project: Project, jobs: list[str]) -> list[str]:
    """Removes the caches and the empty folders. Private notes and replaced files stay: git lacks them."""
    kept = [room for room in ROOMS if project.shared.names(room)]
    # If git refused the commit, HEAD still has memory, and the mark must keep the hooks from coming back.
    for folder in () if is_initialised(project) else (project.local, project.shared):
        for name in folder.names():
            with suppress(OSError):
                if name in (COPIES, OVERLAY, UNPACKED):
                    shutil.rmtree(folder.path(name))
                elif os.path.isdir(folder.path(name)):
                    os.rmdir(folder.path(name))
                elif not (name == ".gitignore" and kept):
                    folder.remove(name)
        with suppress(OSError):
            os.rmdir(folder.path())
    with suppress(OSError, Refusal):
        if project.files.read(IGNORE) == IGNORE_ALL:
            project.files.remove(IGNORE)
    for name in (*_OUR_FOLDERS, *(folder for path in jobs for folder in _folders_above(path))):
        with suppress(OSError, Refusal):
            os.rmdir(project.files.path(name))
    return [
        _("what is private to this clone is kept in {room}", room=project.shared.path(room)) for room in kept
    ]


def _folders_above(path: str) -> list[str]:
    return [path.rsplit("/", depth)[0] for depth in range(1, path.count("/") + 1)]
