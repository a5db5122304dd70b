"""Giving a project the CI files that check its pull requests and gather its changes, and taking them back."""

from contextlib import suppress

from git_alltoone.locale import _
from git_alltoone.locale.terms import all_of
from git_alltoone.model.errors import NeedsYes, Refusal, Unreadable
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.settings import PULL_REQUESTS, WORKFLOW
from git_alltoone.project import clock
from git_alltoone.project.project import Project, need_repo, refuse_if_local
from git_alltoone.pull_requests import ci_files
from git_alltoone.pull_requests.ci_files import GITHUB, GITLAB, GITLAB_JOBS, GITLAB_MAIN
from git_alltoone.pull_requests.installed_from import installed_from
from git_alltoone.text.secrets import find_secrets


class Written(NamedTuple):
    paths: list[str]  # Those that changed.
    notices: list[str]


def write(
    project: Project, site: str, protected: bool = False, package: str = "", yes: bool = False
) -> Written:
    """Commits nothing. With no `package`, the files keep theirs, or else get this copy's."""
    refuse_if_local(project)
    if need_repo(project).prefix:
        message = _(
            "these jobs serve memory at the top of a repository, and this is in {folder}", folder=project.root
        )
        raise Refusal(message, _("in a job of your own: git alltoone -C FOLDER check --range BASE..HEAD"))
    if not package.isprintable() or find_secrets(package):
        message = _("the package must be one line with no secret, as it is committed")
        raise Refusal(message, _("give its plain address"))
    with project.locked():
        folder = "" if site == GITLAB else _workflows_folder(project, site)
        paths = [f"{folder}/{name}" for name in ci_files.WORKFLOWS] if folder else [GITLAB_JOBS]
        project.refuse_if_left_out(paths if folder else [*paths, GITLAB_MAIN])
        known = next(filter(None, (ci_files.package_in(_text(project, path)) for path in paths)), "")
        package = package or ("" if known else installed_from())
        named = ci_files.as_yaml(package) if package or not known else known
        if folder:
            texts = {
                f"{folder}/{name}": text for name, text in ci_files.workflows(site, protected, named).items()
            }
        else:
            texts = {GITLAB_JOBS: ci_files.gitlab_jobs(protected, named)}
            if not project.files.has(GITLAB_MAIN):
                texts[GITLAB_MAIN] = ci_files.signed(ci_files.GITLAB_INCLUDE)
        texts = {path: text for path, text in texts.items() if text != _text(project, path)}
        notices = _keep_the_users(project, list(texts), yes)
        project.save({path: text.encode() for path, text in texts.items()})
    if not (package or known):
        again = f"git alltoone ci {site}{' --protected' * protected} --package git+URL@COMMIT"
        notices.append(
            _("the jobs fail until they know where to install git-alltoone from; run: {again}", again=again)
        )
    return Written(list(texts), notices + _left_to_do(project, site, protected))


def removable(project: Project) -> tuple[list[str], list[str]]:
    """The files that go with the memory, and a notice for each that has to stay."""
    texts = {}
    for path in ci_files.PATHS:
        with suppress(Unreadable):
            texts[path] = _text(project, path)
    ours = [path for path, text in texts.items() if ci_files.is_unedited(text)]
    # GitLab runs no pipeline at all if an included file is missing.
    if GITLAB_JOBS in texts.get(GITLAB_MAIN, "") and GITLAB_MAIN not in ours and GITLAB_JOBS in ours:
        ours.remove(GITLAB_JOBS)
    if texts.get(GITLAB_JOBS) and GITLAB_JOBS not in ours and GITLAB_MAIN in ours:
        ours.remove(GITLAB_MAIN)
    left = [path for path, text in texts.items() if path not in ours and text and "alltoone" in path + text]
    left += project.leaves_out(path for path in ci_files.PATHS if path != GITLAB_MAIN)
    return ours, [_("{path} still has CI for the memory; take that out by hand", path=path) for path in left]


def _text(project: Project, path: str) -> str:
    return (project.files.read(path) or b"").decode(errors="replace").replace("\r\n", "\n")


def _workflows_folder(project: Project, site: str) -> str:
    """The one that the site reads now, since a new folder would switch off the user's workflows."""
    folders = ci_files.FOLDERS[site]
    for folder in folders:
        project.refuse_if_left_out([f"{folder}/{ci_files.CHECK}"])
        if found := set(project.files.names(folder)):
            return folder if found.difference(ci_files.WORKFLOWS) else folders[0]
    return folders[0]


def _keep_the_users(project: Project, paths: list[str], yes: bool) -> list[str]:
    theirs = [p for p in paths if project.files.has(p) and not ci_files.is_unedited(_text(project, p))]
    if not theirs:
        return []
    if not yes:
        raise NeedsYes(_("Replace {theirs}, which you wrote or edited?", theirs=all_of(theirs)))
    place = project.keep_copy({path: project.files.read(path) or b"" for path in theirs}, clock.now())
    return [_("what was replaced is kept in {place}", place=place)]


def _left_to_do(project: Project, site: str, protected: bool) -> list[str]:
    found = []
    if site == GITLAB:
        if GITLAB_JOBS not in _text(project, GITLAB_MAIN):
            message = _(
                "{main} is yours, so add `- local: {jobs}` under its `include:`, and `test` to its "
                "`stages:` if it lists any",
                main=GITLAB_MAIN,
                jobs=GITLAB_JOBS,
            )
            found.append(message)
        message = _(
            "so that the job may push, turn on 'Allow Git push requests to the repository' under "
            "Settings, CI/CD, Job token permissions; or put a personal or project access token with "
            "write_repository in the masked, protected CI/CD variable ALLTOONE_TOKEN"
        )
        found.append(message)
    elif protected and site == GITHUB:
        found.append(_("in the repository's Actions settings, allow GitHub Actions to create pull requests"))
    elif protected:
        found.append(_("put an access token with write:repository in the Actions secret ALLTOONE_TOKEN"))
    if project.settings[WORKFLOW] != PULL_REQUESTS:
        message = _("there is nothing to gather until you run: git alltoone config workflow pull-requests")
        found.append(message)
    return found
