"""Memory that stays out of the repository: making it, publishing it later, and removing it."""

import os
import shutil
import tempfile
from contextlib import suppress

from git_alltoone.agents import add_remove
from git_alltoone.briefing.scratch import read_scratch, write_scratch
from git_alltoone.changes.diff import diff
from git_alltoone.formats.notes import parse
from git_alltoone.git.config import commit_unattended
from git_alltoone.git.repo import Repo, init_repo
from git_alltoone.locale import _
from git_alltoone.memory.memory import Memory
from git_alltoone.model import names
from git_alltoone.model.changes import ADDED, SESSION, SETTING, Change
from git_alltoone.model.errors import NeedsYes, Refusal
from git_alltoone.model.items import DECISION, FILE, GOAL, LESSON, QUESTION, TASK
from git_alltoone.model.names import Files
from git_alltoone.project import clock, private_notes
from git_alltoone.project.finding import is_initialised, refuse_bare
from git_alltoone.project.forgotten import FORGOTTEN
from git_alltoone.project.install_hooks import other_memories, remove_from_clone
from git_alltoone.project.local_place import local_folder, local_repo
from git_alltoone.project.note_files import tracked_note_files
from git_alltoone.project.project import CLAIMS, UNINSTALLED, Project
from git_alltoone.saving.commit import refuse_mid_operation
from git_alltoone.saving.pack import pack
from git_alltoone.saving.write import write
from git_alltoone.setup.init import Initialised, init
from git_alltoone.stale.marks import CONFIRMED
from git_alltoone.sync.local_sync import mark_untouched
from git_alltoone.text.cleaning import quoted


def init_local(project: Project, goal: str, lang: str) -> tuple[Project, Initialised]:
    if not project.is_local:
        if not (code := project.repo):
            message = _(
                "{folder} is in no git repository, so its memory is local anyway", folder=project.root
            )
            raise Refusal(message, "git alltoone init")
        refuse_bare(project)
        if is_initialised(project):
            message = _("{folder} has memory of its own, and one memory serves a clone", folder=project.root)
            raise Refusal(message, _("for what is yours alone: git alltoone remember TEXT --scope private"))
        os.makedirs(folder := local_folder(code), mode=0o700, exist_ok=True)
        init_repo(folder)
        project = Project(folder, local_repo(code), code)
    assert project.repo and project.code
    commit_unattended(project.repo, project.code)
    done = init(project, goal, lang)
    if done.is_new and not goal:
        mark_untouched(project)
    hidden = (
        _("the memory in {folder} is not read while the local one is here", folder=other.root)
        for other in other_memories(Project(project.code_root, project.code))
    )
    return project, done._replace(notices=[*done.notices, *hidden])


def publish(
    local: Project, goal: str, with_commit: bool, yes: bool, workflow: str
) -> tuple[Project, Initialised]:
    """Until its last step the local memory is whole and in force, so one that is cut off can be run again."""
    assert local.code
    project = Project(local.code.root, local.code)
    has_own = is_initialised(project)
    local.refuse_if_paused()
    refuse_mid_operation(local.code)
    if has_own:
        project.refuse_if_paused()
    else:
        _refuse_taken_names(project)
    if not yes:
        raise NeedsYes(
            _("Add the local memory to the repository's own, for all to read? Private notes stay private.")
            if has_own
            else _("Publish the local memory to all readers of this repository? Private notes stay private.")
        )
    with local.locked(), project.locked():
        pack(local, is_routine=True)
        files = names.shared(local.read(notes=True))
        notices = _take_in(project, files) if has_own else []
        done = init(project, goal, with_commit=with_commit, workflow=workflow, start_with=files)
        if has_own and with_commit and (packed := pack(project, is_routine=True)).committed:
            done = done._replace(committed=packed.subject)
        _hand_over_private_things(local, project)
    notices += add_remove.remove_all(local).notices
    kept = project.shared.path(f"replaced/{clock.now().replace(':', '-')}")
    os.renames(local.root, kept)
    notices.append(_("the local memory is no longer read; its history is kept in {place}", place=kept))
    return project, done._replace(written=[], notices=notices + done.notices)


def _refuse_taken_names(project: Project) -> None:
    """A yes to publishing is none to taking over the project's own files."""
    taken = [*project.read(notes=True), *filter(project.is_foreign, names.MEMORY)]
    for name in map(project.real_name, taken):
        message = _("{name} exists and is not an AllToOne file, so nothing was written", name=name)
        raise Refusal(message, _("rename it to {name}.old and run init again", name=name))


def _take_in(project: Project, files: Files) -> list[str]:
    """What the repository's memory says of an item stands, and so do its goal and its settings."""
    changes, notices = [c for c in diff({}, files) if c.item.kind not in (SETTING, SESSION)], list[str]()
    noted = {note.text for file in tracked_note_files(project) for note in parse(file.body())}
    changes = [change for change in changes if not (change.note and change.note.text in noted)]

    def new(memory: Memory) -> list[Change]:
        known = {item.key for kind in (DECISION, TASK, QUESTION, FILE, LESSON) for item in memory.live(kind)}
        known |= {change.item.key for change in changes if memory.endings(change.item)}
        goals = [c.item.text for c in changes if (c.item.kind, c.did) == (GOAL, ADDED) and memory.goal]
        notices[:] = (
            _("the repository keeps its goal; yours was: {goal}", goal=quoted(goal))
            for goal in goals
            if goal != memory.goal
        )
        return [c for c in changes if c.item.key not in known and not (c.item.kind == GOAL and memory.goal)]

    return write(project, new).notices + notices


def _hand_over_private_things(local: Project, project: Project) -> None:
    for room in private_notes.ROOMS:
        private_notes.move(local.shared, project.shared, room)
    for name in (local.local_config, CLAIMS, FORGOTTEN, CONFIRMED):
        if (data := local.shared.read(name)) and not project.shared.has(name):
            project.shared.write(name, data)
    if (note := read_scratch(local)) and not read_scratch(project):
        write_scratch(project, note)


def purge_local(local: Project, yes: bool) -> tuple[list[str], list[str]]:
    """Gives what was removed from the clone, and the notices."""
    assert local.code
    if not yes:
        raise NeedsYes(_("Remove the local memory from {folder}?", folder=local.code_root))
    notices = add_remove.remove_all(local).notices
    removed = remove_from_clone(local)
    local.shared.remove(UNINSTALLED)
    # No commit of the project has it, and the clone must be left as it was.
    kept = shutil.move(local.root, tempfile.mkdtemp(prefix="alltoone-purged-"))
    _tidy(local.code)
    message = _(
        "to bring the memory back, move {kept} to {place}; it is lost when temporary files are cleared",
        kept=kept,
        place=local.root,
    )
    return [_("the local memory"), *removed], [*notices, message]


def _tidy(code: Repo) -> None:
    with suppress(OSError):
        os.rmdir(os.path.dirname(local_folder(code)))
