"""Carrying the global memory between the user's machines, through a remote of their own."""

import shlex

from git_alltoone.checks.files import leaks
from git_alltoone.formats.decoding import decode_merged
from git_alltoone.git.config import ask_config, has_driver, register_driver
from git_alltoone.git.log import patches_of
from git_alltoone.git.repo import Repo
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.names import Files
from git_alltoone.project.global_memory import GUIDES, set_up_global
from git_alltoone.project.project import need_repo
from git_alltoone.saving.commit import commit, refuse_mid_operation
from git_alltoone.sync.joining import join
from git_alltoone.sync.sync import Tell, exchange

_VERB = "sync --global"
_PATHS = (names.LESSONS, names.CONVENTIONS, names.CONFIG, names.NOTES_GLOB, f":(glob){GUIDES}/*.md")


def sync_global(tell: Tell) -> str:
    """Commits, fetches, merges, checks and pushes. Gives the result in a line."""
    memory = set_up_global()
    repo = need_repo(memory)
    try:
        refuse_mid_operation(repo)
        if not has_driver(ask_config(repo)()):
            register_driver(repo)
        with memory.locked():
            files = memory.read(notes=True) | {
                name: memory.files.read(name) or b"" for name in memory.guides()
            }
            for name, data in files.items():
                decode_merged(name, data)
            _refuse_leaks(files)
            if commit(memory, "ctx: global memory", (*_PATHS, ".gitattributes"), verb=_VERB):
                tell(_("committed the global memory"))
            join(memory, repo)
        return exchange(memory, lambda known: _check_outgoing(repo, known), tell, _VERB)
    except Refusal as refusal:
        fix = _("in {folder}: {fix}", folder=shlex.quote(memory.root), fix=refusal.fix)
        raise Refusal(_("global memory: {cause}", cause=refusal.message), fix) from None


def _check_outgoing(repo: Repo, known: list[str]) -> None:
    """The user may have committed by hand, and there is no hook here."""
    patch = patches_of(repo, "HEAD", "--not", *known)
    added = b"\n".join(line[1:] for line in patch.split(b"\n") if line.startswith(b"+"))
    if leaks({names.CONVENTIONS: added}):
        message = _("a commit holds a secret or a private note, so nothing was pushed")
        raise Refusal(message, _("take it out of that commit with: git rebase --interactive"))


def _refuse_leaks(files: Files) -> None:
    for finding in leaks(files):
        message = _("{cause}, so nothing was committed", cause=finding.message)
        raise Refusal(message, _("take that line out, and sync again"))
