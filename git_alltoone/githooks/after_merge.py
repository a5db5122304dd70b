"""What to tell the user after a merge or a rebase. Git may yet apply a stash, so nothing is written."""

from collections.abc import Iterable

from git_alltoone.audit.audit import UNHURRIED, suspects
from git_alltoone.audit.merge import SEEMS_WHOLE, WHOLE, Merge
from git_alltoone.audit.quick_audit import quick_audit
from git_alltoone.audit.recent_history import keep_picks
from git_alltoone.audit.remerge import dropped_by, finding_of, unmended
from git_alltoone.changes.diff import diff
from git_alltoone.changes.overlay import as_gathered
from git_alltoone.checks.commit import Snapshot, errors
from git_alltoone.checks.files import upkeep
from git_alltoone.disk.folder import Folder
from git_alltoone.git.diffs import memory_differs
from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import files_at
from git_alltoone.locale import N_, _
from git_alltoone.locale.terms import counted
from git_alltoone.memory.load import read_memory
from git_alltoone.memory.parsed_files import parse_files
from git_alltoone.model import names
from git_alltoone.model.changes import CHANGED, NEXT, SESSION, SETTING, Change
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.findings import WARNING, Finding
from git_alltoone.model.items import GOAL, REWORDED, TASK, by_key, successor
from git_alltoone.project.project import Project, need_repo
from git_alltoone.records.new_record import OPENING
from git_alltoone.text.cleaning import quoted

MergeNews = tuple[str, list[Finding]]  # What changed in memory, in a line; and the warnings.

# Settling a merge of more memory than this would keep git waiting for seconds. `resume` gives its warnings.
_MOST_BYTES = 2**20
_DIFF = "git alltoone diff ORIG_HEAD HEAD"


def after_merge(project: Project) -> MergeNews:
    repo = need_repo(project)
    summary, findings = _merge_news(project, repo)
    return summary, findings + _dropped_sides(project, repo)


def after_rebase(project: Project, rewritten: Iterable[str]) -> MergeNews:
    """`rewritten` are git's lines: a commit's old id and its new one."""
    repo = need_repo(project)
    pairs = [line.split()[:2] for line in rewritten if len(line.split()) > 1]
    picks, onto = [], _onto(repo)
    for old, new in pairs:
        is_alone = sum(new == other for __, other in pairs) == 1  # Not squashed with others.
        if is_alone and memory_differs(repo, old):
            # A commit that came out empty is said to have become the one that it was replayed on.
            ours = new if new == onto else repo.commit_id(f"{new}^")
            picks.append(Merge(new, ours, old, repo.commit_id(f"{old}^")))
    verdicts = quick_audit(repo, picks, len(picks)) if picks else {}
    if picks := [
        pick for pick in picks if verdicts.get(pick) not in (WHOLE, SEEMS_WHOLE) and dropped_by(repo, pick)
    ]:
        keep_picks(project, picks)
    return after_merge(project)


def _onto(repo: Repo) -> str:
    found = (Folder(repo.git_dir).read(f"{backend}/onto") for backend in ("rebase-merge", "rebase-apply"))
    return next(filter(None, found), b"").decode().strip()


def _dropped_sides(project: Project, repo: Repo) -> list[Finding]:
    if not (merges := suspects(project, repo, repo.commit_id("HEAD"), UNHURRIED)):
        return []
    found = unmended(repo, merges, files_at(repo, "HEAD"))
    return [finding_of(*pair)._replace(level=WARNING) for pair in found]


def _merge_news(project: Project, repo: Repo) -> MergeNews:
    if not memory_differs(repo, "ORIG_HEAD", "HEAD"):
        return "", []
    new = files_at(repo, "HEAD")
    is_large = sum(map(len, new.values())) > _MOST_BYTES
    judged = {n: data for n, data in new.items() if not (is_large and n in (names.ARCHIVE, names.RECORDS))}
    findings = [finding._replace(level=WARNING) for finding in errors(Snapshot(judged))]
    if is_large:
        return _("memory has changed. To see how: {command}", command=_DIFF), findings
    try:
        parsed, changes = parse_files(as_gathered(new)), diff(files_at(repo, "ORIG_HEAD"), new)
    except Unreadable:
        return "", findings
    memory = read_memory(parsed, "")
    findings += upkeep(parsed, memory, project.settings, project.holds)
    has_waiting = any(map(names.is_change, new))  # They make no version until they are gathered.
    news = (
        _("memory has changed")
        if has_waiting
        else _("memory is now v{version}", version=memory.header.version)
    )
    return ", ".join([news, *_counts(changes, memory.goal)]), findings


def _counts(changes: list[Change], goal: str) -> list[str]:
    """What came and went on the other side is no news here."""
    listed = [change for change in changes if change.item.kind not in (GOAL, SESSION, SETTING)]
    reworded = [change for change in listed if change.did == REWORDED]
    wordings = by_key(item for c in reworded for item in (c.item, successor(c.item, c.successor)))
    new = by_key(c.item for c in listed if c.did in OPENING and c.item.key not in wordings)
    closed = by_key(change.item for change in listed if change.did not in (*OPENING, CHANGED, NEXT, REWORDED))
    parts = (
        [_("the goal is {goal}", goal=quoted(goal))]
        if any(change.item.kind == GOAL for change in changes)
        else []
    )
    for line, one, other in ((N_("{items} new"), new, closed), (N_("{items} closed"), closed, new)):
        kinds = [item.kind for key, item in one.items() if key not in other]
        parts += [
            _(line, items=counted(kinds.count(kind), kind))
            for kind in dict.fromkeys(sorted(kinds, key=lambda kind: kind != TASK))
        ]
    return parts
