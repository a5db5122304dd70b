"""The private remote of a local memory. It is never one that holds code."""

import os
import re

from git_alltoone.git import remotes
from git_alltoone.git.log import commits_with_trailer
from git_alltoone.git.merges import merge_base
from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import ask_paths
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.project.local_place import CODE_TRAILER, ROOT_TRAILER
from git_alltoone.project.project import Project, need_repo

_UNTOUCHED = "untouched"  # In `Project.shared`: the first commit, where that holds nothing but guesses.
_NAME_ONE = "git alltoone sync --remote URL"
# The files that a hosting site offers to start a repository with.
_TO_START_WITH = r"(?i)\.git(ignore|attributes)|(readme|license)(\.\w+)?"
_MEMORY = r"(?i)\.git(ignore|attributes)|handoff\.md|context|agents\.md"
_COMMITS = 100_000


def mark_untouched(project: Project) -> None:
    project.shared.write(_UNTOUCHED, need_repo(project).commit_id("HEAD").encode())


def is_untouched(project: Project) -> bool:
    return project.shared.read(_UNTOUCHED) == need_repo(project).commit_id("HEAD").encode()


def name_remote(project: Project, address: str) -> None:
    if not (project.is_local and project.code):
        message = _("--remote is for a local memory, and this one travels with the project")
        raise Refusal(message, "git alltoone sync")
    address = remotes.addresses(project.code).get(address, [address])[0]
    address = os.path.abspath(address) if os.path.exists(address) else address
    _refuse_code(project.code, need_repo(project), [address])
    remotes.set_origin(need_repo(project), address)


def refuse_unless_private(project: Project) -> None:
    """Before every sync, since the remote may have been changed by hand."""
    assert project.code
    repo = need_repo(project)
    if not (named := remotes.addresses(repo)):
        raise Refusal(_("the local memory has no remote; make a private, empty repository for it"), _NAME_ONE)
    _refuse_code(project.code, repo, list({one for found in named.values() for one in found}))


def _refuse_code(code: Repo, repo: Repo, addresses: list[str]) -> None:
    """By its address, which tells even an empty one, by its commits, which tell a fork, and by its files."""
    theirs = {_plain(code, one) for found in remotes.addresses(code).values() for one in found}
    for address in addresses:
        is_theirs, shown = _plain(repo, address) in theirs, remotes.without_login(address)
        refs = {} if is_theirs else remotes.refs_of(repo, address)
        if is_theirs or remotes.shares_history(repo, address, refs, code):
            message = _(
                "{address} holds the project itself, so the local memory is not sent there", address=shown
            )
        elif any(_is_another_project(code, repo, tip) for tip in remotes.fetch_tips(repo, address, refs)):
            message = _(
                "{address} holds another project, so the local memory is not sent there", address=shown
            )
            if code.is_shallow():
                fix = _(
                    "if it is this project's memory, this clone is too shallow to tell: git fetch --unshallow"
                )
                raise Refusal(message, fix)
        else:
            continue
        raise Refusal(message, _("make a private, empty repository, then: {fix}", fix=_NAME_ONE))


def _is_another_project(code: Repo, repo: Repo, tip: str) -> bool:
    """A local memory's commits name those of its code, once that has any."""
    if merge_base(repo, "HEAD", tip):
        return False
    found = (commits_with_trailer(repo, key, _COMMITS, tip) for key in (CODE_TRAILER, ROOT_TRAILER))
    if named := [commit for commits in found for __, commit in commits]:
        return not remotes.known_objects(code, named)
    files = ask_paths(repo, tip)()
    return not any(all(re.fullmatch(kind, name) for name in files) for kind in (_TO_START_WITH, _MEMORY))


def _plain(repo: Repo, address: str) -> str:
    """The same for the ssh and the https address of one repository."""
    if os.path.exists(path := os.path.join(repo.root, address.removeprefix("file://"))):
        return os.path.realpath(path).removesuffix(".git").rstrip("/\\")
    bare = re.sub(r"^(\w+://)?([^/@]*@)?([^/:]+)(:\d+/|:/?|/)", r"\3/", address.lower())
    return bare.rstrip("/").removesuffix(".git")
