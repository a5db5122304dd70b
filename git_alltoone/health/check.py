"""The health of the work tree's memory."""

from collections.abc import Sequence

from git_alltoone.audit.recent_history import RecentHistory, recent_history
from git_alltoone.checks import files as content
from git_alltoone.formats.decoding import size_limit
from git_alltoone.formats.details_file import may_hold_guards
from git_alltoone.git.config import ask_config
from git_alltoone.git.repo import Repo
from git_alltoone.git.status import Status, ask_status
from git_alltoone.locale import _, ngettext
from git_alltoone.memory.parsed_files import faults
from git_alltoone.model import bounds, names
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.findings import ERROR, WARNING, Finding
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.settings import Settings
from git_alltoone.project import uncommitted
from git_alltoone.project.finding import has_memory
from git_alltoone.project.install_hooks import absences, old_git
from git_alltoone.project.last_good_copy import WATCHED, find_damage
from git_alltoone.project.project import Project
from git_alltoone.project.reading import Reading, read
from git_alltoone.saving.commit import ignored_memory

BEHIND = "behind"
LAGGING = 5  # Commits. A briefing mentions any lag; from here on it is a warning.
_MANY_CHANGES = 200


class Health(NamedTuple):
    reading: Reading | None  # None where memory can't be shown without guessing.
    findings: list[Finding]
    history: RecentHistory


def check(project: Project, thorough: bool = False) -> Health:
    """`thorough` also reads the notes, seeks secrets in what no briefing shows, and finishes the audit."""
    repo = project.repo
    if not repo:
        return _with_damage(project, _check_files(project, thorough), WATCHED)
    # Git tries each path on every entry of the index, so the folder is far quicker than its files.
    paths = (project.real_name(names.HANDOFF), names.FOLDER, names.SCRATCH_FOLDER)
    asked_status, asked_config = ask_status(repo, paths, ignored=True), ask_config(repo)
    reading, findings, __ = _check_files(project, thorough)
    status, config = asked_status(), asked_config()
    if status is None:
        fix = _("see why with: git status")
        failure = Finding("git-failed", WARNING, _("git won't open this repository"), fix)
        return Health(reading, [*findings, *old_git(repo), failure], RecentHistory())
    status = _without(status, tuple(filter(project.is_foreign, (*status.changes, *status.ignored))))
    if not project.change_files.is_ours:
        status = _without(status, (names.CHANGES, names.LEDGER))
    if unmerged := [path for path in status.having("UU") if names.memory_name(path)]:
        message = _(
            "a {operation} is unfinished: git could not merge {unmerged}",
            operation=repo.operation or "merge",
            unmerged=", ".join(unmerged),
        )
        unfinished = Finding("unfinished-merge", ERROR, message, content.REPAIR, fatal=True)
        return Health(None, [unfinished, *(f for f in findings if f.subject in unmerged)], RecentHistory())
    dirty = filter(
        names.is_shared, (names.memory_name(path) or "" for path in status.changes.keys() - {names.CONFIG})
    )
    reading, findings, __ = _with_damage(project, Health(reading, findings, RecentHistory()), list(dirty))
    history = recent_history(project, repo, status.head, thorough)
    if history.merges:
        size = sum(map(len, reading.files.values())) if reading else bounds.FILE_BYTES
        findings += _merge_findings(project, repo, history, size, thorough)
    findings += _git_findings(project, repo, status, history) + absences(project, repo, config)
    if project.is_local and has_memory(project.code_root):
        message = _("the repository now has memory of its own, which is not read while the local one is here")
        findings.append(
            Finding("second-memory", WARNING, message, _("to add yours to it: git alltoone init"))
        )
    if uncommitted.places(project.local):
        from git_alltoone.health.lost_files import lost_findings  # Most briefings meet no new file.

        findings += lost_findings(project, repo, status)
    if thorough:
        findings += old_git(repo)
    return Health(reading, sorted(findings, key=lambda finding: finding.level != ERROR), history)


def _with_damage(project: Project, health: Health, changed: Sequence[str]) -> Health:
    if not changed or not health.reading:
        return health
    files, passed_over = _read_files(project, any(map(names.is_notes, changed)))
    told = {*(error.path for error in passed_over), *(finding.subject for finding in health.findings)}
    damaged = find_damage(project, files, [name for name in changed if name not in told])
    found = [content.broken(one.error)._replace(fatal=False) for one in damaged]
    return health._replace(findings=found + health.findings)


def _stray_notes(project: Project) -> list[Finding]:
    paths = (f"{names.NOTES}/{name}" for name in project.files.names(names.NOTES))
    return [
        Finding(
            "stray-notes",
            WARNING,
            _("{path} is not named for a month, so it is not searched, packed or merged", path=path),
            _("move its text into context/notes/YYYY-MM.md, or the file out of that folder"),
            path,
        )
        for path in paths
        if path.endswith(names.MARKDOWN) and not names.is_notes(path)
    ]


def _check_files(project: Project, thorough: bool) -> Health:
    settings, findings = project.read_settings()
    try:
        files, passed_over = _read_files(project, thorough)
    except Unreadable as error:
        return Health(None, [content.broken(error), *findings], RecentHistory())
    in_bounds = {name: data for name, data in names.shared(files).items() if len(data) <= size_limit(name)}
    findings += _waiting_findings(project) + content.leaks(
        {
            name: data
            for name, data in in_bounds.items()
            if thorough or name not in (names.ARCHIVE, names.RECORDS)
        }
    )
    findings += content.secrets_in_changes(
        {path: t.encode() for path, t in project.change_files.texts.items()}
    )
    try:
        reading, broken = _read_despite_cold_files(project, files, settings)
    except Unreadable as error:
        errors = (*(faults(files) or [error]), *passed_over)
        return Health(None, [*map(content.broken, errors), *findings], RecentHistory())
    findings = [content.broken(error)._replace(fatal=False) for error in (*passed_over, *broken)] + findings
    findings = content.lockstep(reading.parsed) + findings
    if project.files.has(names.OPENCODE_STATE):
        message = _(".opencode/handoff/STATE.md is a second memory in this folder, and is not read")
        findings.append(Finding("second-memory", WARNING, message, "git alltoone import opencode"))
    findings += content.upkeep(reading.parsed, reading.memory, settings, project.holds)
    findings += reading.findings
    if may_hold_guards({names.DETAILS: reading.memory.details.text("en", "").encode()}):
        from git_alltoone.guards.reading import sound_guards  # It loads RE2.

        findings += sound_guards(reading.memory)[1]
    findings += _stray_notes(project) if thorough else []
    if project.is_paused:
        message = _("memory is paused in this clone")
        findings.append(Finding("paused", WARNING, message, "git alltoone unpause"))
    return Health(None if any(finding.fatal for finding in findings) else reading, findings, RecentHistory())


def _read_files(project: Project, notes: bool) -> tuple[Files, list[Unreadable]]:
    try:
        return project.read(notes), []
    except (Unreadable, PermissionError):
        from git_alltoone.health.salvage import read_what_opens  # Sound files need none.

        return read_what_opens(project, notes)


def _read_despite_cold_files(
    project: Project, files: Files, settings: Settings
) -> tuple[Reading, list[Unreadable]]:
    try:
        return read(project, files, settings), []
    except Unreadable:
        from git_alltoone.health.salvage import salvaged  # Sound files need none.

        files, broken = salvaged(files)
        return read(project, files, settings), broken


def _without(status: Status, start: str | tuple[str, ...]) -> Status:
    changes = {path: state for path, state in status.changes.items() if not path.startswith(start)}
    return status._replace(
        changes=changes, ignored=tuple(p for p in status.ignored if not p.startswith(start))
    )


def _waiting_findings(project: Project) -> list[Finding]:
    found, count = list(project.change_files.skipped), project.change_files.size
    if count >= _MANY_CHANGES:
        message = _("{count} changes wait in context/changes/, which slows every write", count=count)
        found.append(
            Finding("many-changes", WARNING, message, _("on the default branch, run: git alltoone gather"))
        )
    return found


def _merge_findings(
    project: Project, repo: Repo, history: RecentHistory, size: int, thorough: bool
) -> list[Finding]:
    from git_alltoone.audit.audit import THOROUGH, audit, briefing_budget

    merges = audit(project, repo, history.merges, THOROUGH if thorough else briefing_budget(size))
    found = []
    if merges.dropped:
        from git_alltoone.audit.remerge import finding_of, still_showing

        found += [finding_of(*pair) for pair in still_showing(merges.dropped, project.read(notes=True))]
    if count := len(merges.waiting):
        message = ngettext(
            "{count} recent merge is not yet audited for a dropped side of memory",
            "{count} recent merges are not yet audited for a dropped side of memory",
            count,
        )
        if merges.one_sided:
            message = _(
                "{message}, and {commit} looks as if it took one side only",
                message=message,
                commit=merges.one_sided[0].commit[:10],
            )
        found.append(Finding("unaudited-merges", WARNING, message, "git alltoone check"))
    return found


def _git_findings(project: Project, repo: Repo, status: Status, history: RecentHistory) -> list[Finding]:
    found = []
    scratch = [state for path, state in status.changes.items() if path.startswith(names.SCRATCH_FOLDER)]
    may_track = history.tracks_scratch or any(state != "??" for state in scratch)
    if may_track and repo.tracks(names.SCRATCH_FOLDER):
        found.append(content.scratch_tracked())
    if project.left_out:
        message = _("this sparse checkout leaves memory out, so it is read from HEAD and can't be written")
        found.append(Finding("sparse-checkout", WARNING, message, project.checkout_fix(project.left_out)))
    found += ignored_memory(status)
    if dirty := [path for path in status.changes if names.memory_name(path)]:
        if not repo.operation:
            message, fix = _("not committed: {dirty}", dirty=", ".join(dirty)), "git alltoone pack"
        else:
            message, fix = (
                _("a {operation} is under way", operation=repo.operation),
                _("git alltoone repair --stage, then go on with it"),
            )
        found.append(Finding("uncommitted", WARNING, message, fix))
    elif not (history.last_change or history.is_unknown):
        fix = _("stop ignoring the memory files, then run: git alltoone pack")
        found.append(Finding("uncommitted", WARNING, _("git has no commit with memory in it"), fix))
    if history.behind >= LAGGING:
        message = ngettext(
            "memory is {count} commit behind the code",
            "memory is {count} commits behind the code",
            history.behind,
        )
        found.append(
            Finding(BEHIND, WARNING, message, _("record what has changed, then run: git alltoone pack"))
        )
    return found
