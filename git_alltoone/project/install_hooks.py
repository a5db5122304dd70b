"""Hooks, the driver and its attributes for one clone. None of them travels with `git clone`."""

import os
import re
from contextlib import suppress

from git_alltoone.disk.folder import write_whole
from git_alltoone.formats.details_file import may_hold_guards
from git_alltoone.formats.marked_block import block_body, has_block, with_block, without_block
from git_alltoone.git import hooks
from git_alltoone.git.config import (
    HOOKS_PATH,
    ask_config,
    has_driver,
    has_driver_in_own_file,
    register_driver,
    unregister_driver,
)
from git_alltoone.git.repo import BELOW, Repo, get_git
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.assets import asset
from git_alltoone.model.errors import Refusal
from git_alltoone.model.findings import WARNING, Finding
from git_alltoone.project.finding import has_memory
from git_alltoone.project.project import UNINSTALLED, Project

ATTRIBUTES = ".gitattributes"
INSTALL = "git alltoone install"

_RULE = b"/context/state.json text=auto merge=alltoone"
# The hook may be shared with people who lack the program, so only its verdict stops a commit.
_HOOK_LINE = (
    "if command -v git-alltoone >/dev/null; then git alltoone hook pre-commit || [ $? != 86 ] || exit 1; fi"
)


def install(project: Project) -> list[str]:
    """Says what was missing and is now in place."""
    if not (repo := project.repo):
        message = _("{folder} is not the top of a git repository, so it needs no hooks", folder=project.root)
        raise Refusal(message, "git init")
    with project.locked():
        for served in (project, *other_memories(project)):
            served.shared.remove(UNINSTALLED)
        project.shelter_private_notes()
        config, done = ask_config(repo)(), []
        if not has_driver(config):
            register_driver(repo)
            done.append(_("the merge driver"))
        _give_attributes(repo)
        code = project.code or repo
        is_foreign = _foreign_hooks_folder(code, config if code is repo else ask_config(code)())
        missing = [] if is_foreign else _missing_hooks(project, code)
        for hook in missing:
            hooks.install_hook(code, hook)
        return [*done, _("the hooks")] if missing else done


def install_for_every_clone() -> None:
    home = os.path.expanduser("~")
    register_driver(Repo(home if os.path.isdir(home) else ".", "", ""), "--global")


def auto_install(project: Project) -> list[str]:
    """What every verb does first. Whatever can't be installed is left for the health check to name."""
    repo = project.repo
    if not repo or project.shared.has(UNINSTALLED):
        return []
    if (
        has_driver_in_own_file(repo)
        and _has_own_attributes(repo)
        and not _missing_hooks(project, project.code or repo)
    ):
        return []
    with suppress(Refusal, OSError):
        if project.settings["autoinstall"] and repo.can_be_opened():
            return install(project)
    return []


def remove_from_clone(project: Project) -> list[str]:
    """Undoes `install`, and keeps the verbs from doing it again. Says what was there."""
    if not (repo := project.repo):
        return []
    with project.locked():
        had_driver = unregister_driver(repo)  # First, so that without git nothing is changed.
        for served in (project, *other_memories(project)):
            served.shared.write(UNINSTALLED, b"")
        if has_block(ATTRIBUTES, _own_attributes(repo)):
            _set_own_attributes(repo, without_block(ATTRIBUTES, _own_attributes(repo)))
        serve_another = project.is_local and project.code and has_driver_in_own_file(project.code)
        had_hooks = not serve_another and bool(hooks.remove_hooks(project.code or repo))
        return [
            name for name, had in ((_("the merge driver"), had_driver), (_("the hooks"), had_hooks)) if had
        ]


def other_memories(project: Project) -> list[Project]:
    """In other folders of the repository. One set of hooks serves them all."""
    from git_alltoone.git.index import folders_with_memory  # Only installing and removing need it.

    repos = [repo.top, *folders_with_memory(repo.top)] if (repo := project.repo) else []
    return [Project(one.root, one) for one in repos if one.root != project.root and has_memory(one.root)]


def absences(project: Project, repo: Repo, config: dict[str, str]) -> list[Finding]:
    found = []
    if not has_driver(config):
        found.append(
            Finding("driver-missing", WARNING, _("this clone has no merge driver for memory"), INSTALL)
        )
    if _RULE not in _bytes(os.path.join(project.root, ATTRIBUTES)) and not project.leaves_out([ATTRIBUTES]):
        message = _(".gitattributes doesn't give the memory files their merge driver")
        fix = "git alltoone init --local" if project.is_local else "git alltoone init"
        found.append(Finding("attributes-missing", WARNING, message, fix))
    if project.is_local and project.code:
        return found + _local_absences(project, project.code)
    if folder := _foreign_hooks_folder(repo, config):
        if not (hooks.is_called_from(folder) or hooks.run_by_config(repo, "pre-commit", config)):
            message = _(
                "our hooks are off, since git takes its hooks from {folder}", folder=os.path.realpath(folder)
            )
            fix = _("add this line at the top of your pre-commit hook: {line}", line=_HOOK_LINE)
            found.append(Finding("hooks-missing", WARNING, message, fix))
    elif missing := [h for h in hooks.missing_hooks(repo) if not hooks.run_by_config(repo, h, config)]:
        message = _("this clone lacks our {missing}", missing=", ".join(missing))
        found.append(Finding("hooks-missing", WARNING, message, INSTALL))
    return found


def _local_absences(project: Project, code: Repo) -> list[Finding]:
    """The project's hooks folder may be tracked, so no fix here edits it."""
    if not may_hold_guards({names.DETAILS: _bytes(os.path.join(project.root, names.DETAILS))}):
        return []
    if folder := _foreign_hooks_folder(code, config := ask_config(code)()):
        if hooks.is_called_from(folder) or hooks.run_by_config(code, "pre-commit", config):
            return []
        message = _("guards don't judge commits here, since git takes its hooks from {folder}", folder=folder)
        return [Finding("hooks-missing", WARNING, message, _("before a commit: git alltoone check --staged"))]
    message = _("this clone lacks our {missing}", missing="pre-commit")
    return [Finding("hooks-missing", WARNING, message, INSTALL)] if _missing_hooks(project, code) else []


def _missing_hooks(project: Project, code: Repo) -> list[str]:
    """With a local memory the project's commits hold none, and only its guards have anything to judge."""
    return hooks.missing_hooks(code, ("pre-commit",) if project.is_local else hooks.HOOKS)


def old_git(repo: Repo) -> list[Finding]:
    """Only a warning, since much works with an older git."""
    complaint = repo.version_complaint()
    return [Finding("git-too-old", WARNING, complaint, get_git())] if complaint else []


def _foreign_hooks_folder(repo: Repo, config: dict[str, str]) -> str:
    """The folder that git takes hooks from, unless it is the clone's own. We never write to another."""
    own = os.path.join(os.path.realpath(repo.common_dir), "hooks")
    folder = os.path.join(repo.top.root, os.path.expanduser(config.get(HOOKS_PATH, own)))
    return "" if os.path.realpath(folder) == own else folder


def _give_attributes(repo: Repo) -> None:
    """A branch from before `init` has no .gitattributes, and git would merge into it without us.

    The settings are left out, since there a file of that name would be the user's own.
    """
    from git_alltoone.git.index import folders_with_memory  # Only a new clone needs it.

    lines = asset("merge_driver/attributes").replace(" text=auto", "").splitlines()
    text, served = _own_attributes(repo), [repo, *folders_with_memory(repo.top)]
    rules = block_body(ATTRIBUTES, text).splitlines()
    rules += (_rule(one, line) for one in served for line in lines if names.CONFIG not in line)
    if (new := with_block(ATTRIBUTES, text, "\n".join(dict.fromkeys(rules)))) != text:
        _set_own_attributes(repo, new)
    if any(one.prefix for one in served):
        os.makedirs(os.path.join(repo.common_dir, BELOW), exist_ok=True)


def _rule(repo: Repo, line: str) -> str:
    """In a folder's name, what has a meaning in a pattern stands for any character."""
    return "/" + re.sub(r'[\s*?\[\\"]', "?", repo.prefix, flags=re.ASCII) + line[1:]


def _has_own_attributes(repo: Repo) -> bool:
    return f"\n{_rule(repo, f'/{names.STATE}')} merge=alltoone" in _own_attributes(repo)


def _own_attributes(repo: Repo) -> str:
    return os.fsdecode(_bytes(os.path.join(repo.common_dir, "info", "attributes")))


def _set_own_attributes(repo: Repo, text: str) -> None:
    path = os.path.join(repo.common_dir, "info", "attributes")
    if text:
        write_whole(path, os.fsencode(text))
    else:
        os.remove(path)


def _bytes(path: str) -> bytes:
    if os.path.islink(path) or not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read()
