"""What each git hook does. Only the commit's own changes anything: the headers, and the records."""

import os
from collections.abc import Iterable
from contextlib import suppress

from git_alltoone.checks.files import HEADERS_DIFFER, REPAIR, TWINS_DISAGREE
from git_alltoone.disk.lock import Busy
from git_alltoone.formats.config import uses_pull_requests
from git_alltoone.git.branches import ask_branches, default_branch
from git_alltoone.git.index import Index, index_behind_partial_commit
from git_alltoone.git.repo import Repo
from git_alltoone.githooks.check_commits import PUT_BACK, Staged, check_commits, judge_staged, read_staged
from git_alltoone.githooks.hand_edits import record_staged_edits
from git_alltoone.githooks.untracked_memory import add_to_commit_of_all, left_out
from git_alltoone.locale import N_, _
from git_alltoone.memory.parsed_files import if_readable, parse_files, same_stamp
from git_alltoone.memory.version_stamp import STAMPED, due_stamp, header_of, with_stamp
from git_alltoone.model import names
from git_alltoone.model.findings import ERROR, WARNING, Finding, is_healthy
from git_alltoone.model.items import Header
from git_alltoone.model.names import Files
from git_alltoone.project import clock
from git_alltoone.project.finding import has_memory
from git_alltoone.project.project import Project, need_repo

RESTAGE = f"{REPAIR} --stage"

_ADVISED = "advised-workflow"  # In `Project.shared`.


def pre_commit(project: Project) -> list[Finding]:
    """Bumps the staged headers, unless the commit is blocked."""
    repo = need_repo(project)
    forgotten = add_to_commit_of_all(project, repo)
    staged = read_staged(repo)
    if not staged.holds_memory:
        return forgotten
    old, stamp = staged.commit.files, _due(staged)
    bumped = _restamped(old, old, stamp) if stamp else {}
    findings = _judged(project, staged._replace(commit=staged.commit._replace(files={**old, **bumped})))
    if not is_healthy(findings) and index_behind_partial_commit(repo):
        fix = _("git alltoone repair --stage, then commit with no paths, or name every changed memory file")
        findings = [f._replace(fix=fix) if f.fix == RESTAGE else f for f in findings]
    if is_healthy(findings):
        findings += record_staged_edits(project, repo, staged)
    if stamp and is_healthy(findings):
        Index(repo).replace(bumped)
        if pending := index_behind_partial_commit(repo):
            pending.replace(_restamped(pending.files(), old, stamp))
        # A pack may hold our lock while it waits for this commit's index. The next write stamps them anyway.
        with suppress(Busy), project.locked(patience=1):
            project.save(_restamped(project.read(), old, stamp))
    return findings + forgotten


def framework_bump(project: Project) -> list[Finding]:
    """A fixer: it edits the work tree and fails once. Staging here would lose the user's unstaged work."""
    staged = read_staged(need_repo(project))
    stamp = _due(staged) if staged.holds_memory else None
    if not stamp or not is_healthy(f for f in judge_staged(project, staged) if f.code != HEADERS_DIFFER):
        return []  # One of the other two hooks has the one fix to give.
    with project.locked():
        project.save(_restamped(project.read(), staged.commit.files, stamp))
    message = _(
        "this commit changes memory, so both headers must be at version {version}", version=stamp.version
    )
    return [
        Finding(HEADERS_DIFFER, ERROR, message, f"git add {project.real_name(names.HANDOFF)} {names.STATE}")
    ]


def framework_lockstep(project: Project) -> list[Finding]:
    """Headers that differ are told only where nothing else is wrong, since the same fix mends them."""
    findings = _framework_findings(project)
    twins = [finding for finding in findings if finding.code == TWINS_DISAGREE]
    return twins or [finding for finding in findings if finding.code == HEADERS_DIFFER]


def framework_health(project: Project) -> list[Finding]:
    findings = [f for f in _framework_findings(project) if f.code not in (TWINS_DISAGREE, HEADERS_DIFFER)]
    return findings + left_out(project, need_repo(project), N_("commit"))


AT_COMMIT = {
    "pre-commit": pre_commit,
    "bump": framework_bump,
    "lockstep": framework_lockstep,
    "health": framework_health,
}


def pre_push(project: Project, remote: str, updates: Iterable[str]) -> list[Finding]:
    """`updates` are git's lines: the local name and id, and the remote name and id."""
    from git_alltoone.git.remotes import remote_names

    repo, findings, advice = need_repo(project), [], []
    is_named = remote in remote_names(repo)
    for __, local, ref, theirs in (line.split() for line in updates if len(line.split()) == 4):
        if tip := repo.commit_id(local):
            known = [
                *filter(None, [repo.commit_id(theirs)]),
                f"--remotes={remote}" if is_named else "--remotes",
            ]
            findings += check_commits(project, repo, tip, known)
            advice += _workflow_advice(project, repo, remote, ref, [tip, "--not", *known])
            advice += left_out(project, repo, N_("push")) if tip == repo.commit_id("HEAD") else []
    return [finding for finding in dict.fromkeys(findings) if finding.level == ERROR] + advice[:2]


def _workflow_advice(project: Project, repo: Repo, remote: str, ref: str, span: list[str]) -> list[Finding]:
    """Once in a clone, when a direct project pushes memory on what may become a pull request."""
    from git_alltoone.git.revisions import list_commits

    if project.shared.has(_ADVISED) or project.writes_changes or not ref.startswith("refs/heads/"):
        return []
    default = default_branch(
        [b for b in ask_branches(repo)() if b.ref.startswith(f"refs/remotes/{remote}/")], remote
    )
    if (
        not default
        or default.name == f"{remote}/{ref.removeprefix('refs/heads/')}"
        or not has_memory(project.root)
    ):
        return []
    if not list_commits(repo, *span, most=1, paths=names.SHARED_PATHSPECS):
        return []
    with suppress(OSError):
        project.shared.write(_ADVISED, b"")
    message = _("this branch changes memory, and two such pull requests conflict on a hosting site")
    fix = _("on the default branch, run: git alltoone config workflow pull-requests")
    return [Finding("workflow-advice", WARNING, message, fix)]


def _framework_findings(project: Project) -> list[Finding]:
    staged = read_staged(need_repo(project))
    return _judged(project, staged) if staged.holds_memory else []


def _judged(project: Project, staged: Staged) -> list[Finding]:
    """A mend helps a blocked commit only once it is staged, so the fix does both."""
    return [
        finding
        if finding.level == WARNING or finding.beyond_repair
        else finding._replace(fix=finding.fix.replace(REPAIR, RESTAGE))
        for finding in judge_staged(project, staged)
    ]


def _due(staged: Staged) -> Header | None:
    parsed = if_readable(parse_files, {n: data for n, data in staged.commit.files.items() if n in names.HOT})
    if not parsed or parsed.state.is_newer or PUT_BACK in os.environ:
        return None
    # There only gathering makes a version, and it stamps the files itself.
    if parsed.in_lockstep and all(uses_pull_requests(s.files) for s in (staged.commit, *staged.parents[:1])):
        return None
    return due_stamp(staged.commit.files, [parent.files for parent in staged.parents], clock.now())


def _restamped(files: Files, staged: Files, stamp: Header) -> dict[str, bytes]:
    """Each of `files` that has the header which was staged. One with another was written since."""
    pairs = {name: (header_of(name, files), header_of(name, staged)) for name in STAMPED}
    return {
        name: with_stamp(name, files[name], stamp)
        for name, (own, old) in pairs.items()
        if own and old and same_stamp(own, old)
    }
