"""From dirty memory to pushed, by the user's own git settings and never by force."""

import re
import shlex
from collections.abc import Callable
from contextlib import suppress

from git_alltoone.git import remotes
from git_alltoone.git.index import has_staged, unmerged_paths, unstaged_paths
from git_alltoone.git.log import code_commits, paths_touched
from git_alltoone.git.merges import abort_operation
from git_alltoone.git.reflogs import earlier_tips
from git_alltoone.git.remotes import RemoteBranch, Route
from git_alltoone.git.repo import Repo
from git_alltoone.git.revisions import count_commits
from git_alltoone.githooks.check_commits import check_commits
from git_alltoone.locale import N_, _
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.findings import ERROR
from git_alltoone.model.names import is_our_subject
from git_alltoone.project.project import Project, need_repo
from git_alltoone.saving.claims_upkeep import after_write
from git_alltoone.saving.commit import refuse_mid_operation
from git_alltoone.saving.pack import pack
from git_alltoone.sync.joining import join
from git_alltoone.sync.local_sync import is_untouched, refuse_unless_private

Tell = Callable[[str], None]

_TRIES = 5
_SAFE = N_("memory is committed here, and nothing is lost")


def sync(project: Project, tell: Tell) -> str:
    """Says each step through `tell`, and gives the result in a line."""
    try:
        return _sync(project, tell)
    except Refusal as refusal:
        if project.is_local and "git alltoone" not in refusal.fix:  # Or it would be done to the project.
            refusal.fix = _("in {folder}: {fix}", folder=project.root, fix=refusal.fix)
        raise


def _sync(project: Project, tell: Tell) -> str:
    repo = need_repo(project)
    refuse_mid_operation(repo)
    if not project.is_paused and (packed := pack(project)).changed:
        tell(_("committed {subject}", subject=packed.subject))
    if project.is_local:
        refuse_unless_private(project)
        with project.locked():
            join(project, repo, is_untouched(project))

    def check(known: list[str]) -> None:
        for finding in check_commits(project, repo, repo.commit_id("HEAD"), known):
            if finding.level == ERROR:
                raise Refusal(_("nothing was pushed: {cause}", cause=finding.message), finding.fix)

    result = exchange(project, check, tell)
    for notice in after_write(project, is_urgent=True) if project.has_claims else ():
        tell(notice)
    return result


def exchange(project: Project, check: Callable[[list[str]], None], tell: Tell, verb: str = "sync") -> str:
    """Fetches, merges, checks and pushes what is committed, again if another clone pushes first.

    `check` is given the commits that the remotes have.
    """
    repo = need_repo(project).top
    try:
        route = remotes.route(repo)
    except Refusal as refusal:
        raise Refusal(f"{refusal.message}; {_(_SAFE)}", refusal.fix) from None
    tips = _fetch(repo, route, verb)
    for attempt in range(_TRIES):
        known = list(filter(None, tips.values()))
        for source, tip in tips.items():
            if tip and count_commits(repo, tip, "^HEAD"):
                with project.locked():
                    _pull(project, repo, route, source, tips, tell)
        if not count_commits(repo, "HEAD", "--not", *([tips[route.target]] if tips[route.target] else known)):
            return _("In step with {name}", name=route.upstream.name)
        check(known)
        if not attempt and project.files.has(names.STATE) and not project.is_local:  # Others have no code.
            _tell_code_commits(repo, known, tell)
        pushed = remotes.push(repo, route.target)
        if not pushed.code:
            return _("Pushed to {name}", name=route.target.name)
        before = tips[route.target]
        with suppress(Refusal):  # What the push said is the better clue.
            tips = _fetch(repo, route, verb)
        if tips[route.target] == before or attempt == _TRIES - 1:
            break
        tell(_("another clone pushed first; merging again"))
    name, said = route.target.name, pushed.said
    message = _("could not push to {name}; {safe}:\n{output}", name=name, safe=_(_SAFE), output=said)
    raise Refusal(message, _("mend what git says, and sync again"))


def _fetch(repo: Repo, route: Route, verb: str) -> dict[RemoteBranch, str]:
    """The newest commit of each, or nothing where the branch isn't there yet. A fork comes first."""
    tips = {}
    for source in dict.fromkeys((route.target, route.upstream)):
        fetched, tips[source] = remotes.fetch(repo, source)
        if fetched.code:
            fix = _("run git alltoone {verb} again when it can be reached", verb=verb)
            name, said = source.name, fetched.said
            message = _(
                "could not fetch from {name}; {safe}:\n{output}", name=name, safe=_(_SAFE), output=said
            )
            raise Refusal(message, fix)
    return tips


def _pull(
    project: Project,
    repo: Repo,
    route: Route,
    source: RemoteBranch,
    tips: dict[RemoteBranch, str],
    tell: Tell,
) -> None:
    tip, is_fork = tips[source], source != route.upstream
    if is_fork and tips[route.upstream] != tip:
        _refuse_if_rewritten(repo, route, tip)
    settings = [repo.config(key) for key in ("pull.rebase", f"branch.{route.branch}.rebase")]
    # A rebase of commits that the other remote has could be pushed only by force.
    others = [other for other in tips.values() if other not in ("", tip)]
    are_all_ours = not others or count_commits(repo, "HEAD", f"^{tip}") == count_commits(
        repo, "HEAD", "--not", tip, *others
    )
    by_setting = are_all_ours and (any(settings) or repo.config("pull.ff"))
    rebases = are_all_ours and any(setting not in ("", "false") for setting in settings)
    where = [source.address, source.ref] if is_fork else []
    stash = rebases and _can_stash(repo, tip)
    pulled, command = remotes.pull(repo, where, bool(by_setting), stash, project.lock_env)
    if not pulled.code:
        tell(_("took in the commits from {name}", name=source.name))
        for line in pulled.err.splitlines():
            if re.match(r"alltoone: |  [\w ]+: ", line):  # Our hook's message, or its fix in any language.
                tell(line.removeprefix("alltoone: ").strip())
        return
    conflicts = unmerged_paths(repo)
    if operation := repo.operation:
        abort_operation(repo, operation, project.lock_env)
    if conflicts:
        message = _(
            "{conflicts} conflicts with {name}, so the {operation} was undone; {safe}",
            conflicts=", ".join(conflicts),
            name=source.name,
            operation=operation,
            safe=_(_SAFE),
        )
        raise Refusal(message, _("{command}, resolve the conflict, and sync again", command=command))
    message = _("git could not pull; {safe}:\n{output}", safe=_(_SAFE), output=pulled.said)
    raise Refusal(message, _("mend what git says, and sync again"))


def _refuse_if_rewritten(repo: Repo, route: Route, tip: str) -> None:
    """After a rebase or an amend here, merging the fork would bring the old commits back beside the new."""
    earlier = earlier_tips(repo, f"refs/heads/{route.branch}", 200)
    if count_commits(repo, "HEAD", f"^{tip}") and not count_commits(repo, tip, "--not", *set(earlier)):
        name, ref = route.target.name, shlex.quote(route.target.ref)
        message = _(
            "{name} still has commits that you have rewritten or dropped here; {safe}",
            name=name,
            safe=_(_SAFE),
        )
        fix = _(
            "to replace them: git push --force-with-lease={ref}:{tip} {name} HEAD:{ref}",
            ref=ref,
            tip=tip,
            name=name,
        )
        raise Refusal(message, fix)


def _can_stash(repo: Repo, tip: str) -> bool:
    """A rebase needs a clean work tree. Unstaged work is put aside only where it is sure to come back."""
    dirty, incoming = set(unstaged_paths(repo)), paths_touched(repo, f"HEAD..{tip}")
    return bool(dirty) and dirty.isdisjoint(incoming) and not has_staged(repo)


def _tell_code_commits(repo: Repo, known: list[str], tell: Tell) -> None:
    found = code_commits(repo, "HEAD", "--not", *known)
    # A commit of ours may hold our blocks in AGENTS.md and .gitattributes, which are no code.
    if lines := [line for line in found if not is_our_subject(line)]:
        rest = [_("and {count} more", count=len(lines) - 20)] if len(lines) > 20 else []
        tell("\n  ".join([_("pushing these code commits too:"), *lines[:20], *rest]))
