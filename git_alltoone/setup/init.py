"""Giving a project its memory, or adopting the one that it has."""

from collections.abc import Callable
from contextlib import suppress

from git_alltoone.checks.files import secrets
from git_alltoone.decisions.goal_and_questions import is_guessed, set_goal
from git_alltoone.disk.read_only import is_read_only
from git_alltoone.formats.marked_block import block_body, has_block, with_block
from git_alltoone.formats.templates import empty_file
from git_alltoone.git.repo import Repo
from git_alltoone.git.status import first_ignored, read_status
from git_alltoone.git.trees import text_of_head
from git_alltoone.locale import N_, _, forget_language
from git_alltoone.model import names
from git_alltoone.model.digest import digest
from git_alltoone.model.errors import Refusal
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.settings import PULL_REQUESTS, WORKFLOW
from git_alltoone.project.baseline import ask_head, keep_snapshot
from git_alltoone.project.finding import KeptByOpenCode, is_initialised
from git_alltoone.project.install_hooks import install
from git_alltoone.project.new_memory import fresh_files
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.pull_requests import switching
from git_alltoone.saving.commit import commit, memory_paths
from git_alltoone.saving.marked_blocks import as_bytes, block_bodies, read_users_file, with_only_our_edits
from git_alltoone.setup.detect_workflow import landed_by_a_site
from git_alltoone.setup.files_in_the_way import refuse_foreign_files
from git_alltoone.text.cleaning import clean

# The digests of its words in earlier releases, under each workflow.
_EARLIER_BLOCKS = (
    "a1c34bdd66b5c707",
    "8bd6c5a316ecd4d4",
    "50f88229362464cb",
    "471c05a04e0dfe2b",
    "50f88229362464cb",
)


class Initialised(NamedTuple):
    is_new: bool
    goal: str
    written: list[str]
    installed: list[str]
    committed: str  # The commit's message, if there is one.
    notices: list[str]


def init(
    project: Project,
    goal: str = "",
    lang: str = "",
    with_commit: bool = True,
    fill: Callable[[], list[str]] | None = None,
    yes: bool = False,
    workflow: str = "",
    start_with: Files | None = None,
) -> Initialised:
    """`fill` is an import, which runs before the commit and gives more paths for it.

    `yes` lets a new memory take over the user's files that have the names of its cold ones.
    `workflow` is that of a new memory; with none, recent history decides.
    `start_with` are the files of a new memory that has been kept elsewhere.
    """
    notices = []
    goal = " ".join(clean(goal, N_("the goal"), required=False).splitlines())
    if not is_initialised(project):
        if not fill and project.files.has(names.OPENCODE_STATE):
            raise KeptByOpenCode(project)
        notices += refuse_foreign_files(project, yes)
        if workflow == PULL_REQUESTS:
            switching.refuse_foreign_changes(project)
    with project.locked():
        is_new = not is_initialised(project)
        wanted = [*names.HOT, *block_bodies()]
        if (is_new or project.left_out or project.leaves_out(wanted)) and project.check_out(wanted):
            notices.append(_("the sparse checkout now has context/ and the files that go with it"))
        if is_new:
            changes = dict(start_with or fresh_files(project, goal, lang))
            files = {**project.read(), **changes}
        else:
            files = project.read()
            lang = read(project, files).lang
            changes = {name: empty_file(name, lang).encode() for name in names.COLD if name not in files}
        blocks, left_out = _blocks(project)
        notices += left_out
        theirs = _with_users_changes(project, list(blocks))
        project.save(changes | blocks)
        if is_new:
            keep_snapshot(project, ask_head(project)().head, files)
            forget_language()
            if not workflow:
                workflow, why = _workflow_by_history(project)
                notices += why
        filled = fill() if fill else []
        installed = []
        if project.repo and is_read_only(project.repo.common_dir):
            notices.append(
                _(
                    "{folder} is read-only here, so no hooks or driver were installed",
                    folder=project.repo.common_dir,
                )
            )
        elif project.repo:
            installed = install(project)
        memory = read(project).memory
        if goal not in ("", memory.goal) and (not memory.goal or is_guessed(project, memory.goal)):
            set_goal(project, goal)
            changes |= dict.fromkeys((names.HANDOFF, names.STATE), b"")
            memory = read(project).memory
        elif goal not in ("", memory.goal):
            notices.append(
                _("memory has a goal already, which is kept; to replace it: git alltoone goal TEXT --yes")
            )
        if is_new and workflow == PULL_REQUESTS:
            switched = switching.write_switch(project, PULL_REQUESTS, with_stamp=False)
            ours = with_only_our_edits(project, project.repo, block_bodies()) if project.repo else []
            changes |= {
                name: b""
                for name in switched
                if name not in blocks and (names.memory_name(name) or name in ours)
            }
            memory = read(project).memory
        elif workflow not in ("", project.settings[WORKFLOW]):
            notices.append(
                _(
                    "the project keeps its workflow; to switch it: git alltoone config workflow {workflow}",
                    workflow=workflow,
                )
            )
        message = ""
        if with_commit and project.repo:
            notices += [
                _("{name} has changes of yours too, so commit it yourself", name=name) for name in theirs
            ]
            paths = [*map(project.real_name, changes), *(name for name in blocks if name not in theirs)]
            try:
                message = _commit(project, paths + filled, memory.header.version)
            except Refusal as refusal:
                notices.append(_("{cause}\nfix: {fix}", cause=refusal.message, fix=refusal.fix))
        return Initialised(is_new, memory.goal, [*changes, *blocks], installed, message, notices)


def _workflow_by_history(project: Project) -> tuple[str, list[str]]:
    """With the reason. Nothing where history says nothing, or where the settings have chosen already."""
    if not project.repo or WORKFLOW.encode() in (project.files.read(names.CONFIG) or b""):
        return "", []
    if not (commit_id := landed_by_a_site(project.repo)):
        return "", []
    try:
        switching.refuse_foreign_changes(project)
    except Refusal:
        message = _(
            "branches land through a hosting site here, but context/changes/ holds the project's own "
            "files; move them, and run: git alltoone config workflow pull-requests"
        )
        return "", [message]
    message = _(
        "took the pull-requests workflow, since commit {commit} shows that branches land through a "
        "hosting site; to switch: git alltoone config workflow direct",
        commit=commit_id,
    )
    return PULL_REQUESTS, [message]


def _blocks(project: Project) -> tuple[dict[str, bytes], list[str]]:
    """The user's files that lack today's block, with it put in; and why any had to be left out."""
    changes, notices = {}, []
    for name, body in block_bodies(project.settings[WORKFLOW] == PULL_REQUESTS).items():
        try:
            path, text = read_users_file(project, name)
            if not has_block(name, text) or _is_outdated(block_body(name, text)):
                changes[path] = as_bytes(with_block(name, text, body))
        except Refusal as refusal:
            message = _(
                "{cause}, so it has no block of ours; {fix}, and run init again",
                cause=refusal.message,
                fix=refusal.fix,
            )
            notices.append(message)
    return changes, notices


def _is_outdated(body: str) -> bool:
    """A block that somebody has edited is theirs, and stays."""
    return digest(" ".join(body.split()).encode(errors="surrogateescape"), 8) in _EARLIER_BLOCKS


def _with_users_changes(project: Project, paths: list[str]) -> list[str]:
    return list(read_status(project.repo, paths).changes) if project.repo and paths else []


def _commit(project: Project, paths: list[str], version: int) -> str:
    """With the memory that git has never seen, such as that of an earlier `init --no-commit`."""
    assert project.repo
    status = read_status(project.repo, [*memory_paths(project), *block_bodies()])
    for name, state in status.changes.items():
        if state == "??" if names.memory_name(name) else _gained_only_our_block(project, project.repo, name):
            paths.append(name)
    for finding in secrets({name: data for name, data in project.read(notes=True).items() if name in paths}):
        raise Refusal(_("{cause}, so nothing was committed", cause=finding.message), finding.fix)
    if ignored := first_ignored(project.repo, *map(project.real_name, names.HOT)):
        fix = _("stop ignoring the memory files, then run: git alltoone init")
        message = _("git ignores {ignored}, so nothing was committed", ignored=ignored)
        raise Refusal(message, fix)
    return f"ctx: v{version}" if commit(project, f"ctx: v{version}", paths, verb="init") else ""


def _gained_only_our_block(project: Project, repo: Repo, name: str) -> bool:
    committed = text_of_head(repo, name)
    with suppress(Refusal):
        return not has_block(name, committed) and bool(with_only_our_edits(project, repo, [name]))
    return False
