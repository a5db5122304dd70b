"""A commit is judged by what it introduces: an error blocks it, and a fault that a parent had only warns."""

from collections.abc import Callable, Sequence

from git_alltoone.checks.files import (
    KEY_FILE_MISSING,
    OVER_LIMIT,
    REPAIR,
    broken,
    leaks,
    lockstep,
    scratch_tracked,
    secrets_in_changes,
    upkeep,
)
from git_alltoone.formats.config import uses_pull_requests
from git_alltoone.formats.decoding import with_lf
from git_alltoone.memory.budget import Budget
from git_alltoone.memory.formatters import looks_formatted
from git_alltoone.memory.load import read_memory
from git_alltoone.memory.parsed_files import faults, if_readable, parse_files
from git_alltoone.model import names
from git_alltoone.model.findings import ERROR, WARNING, Finding, skipped_change
from git_alltoone.model.items import FILE
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.settings import Settings


class Snapshot(NamedTuple):
    """The memory of one commit, made or about to be."""

    files: Files
    tracks_scratch: bool = False

    @property
    def is_ours(self) -> bool:
        return any(names.looks_ours(name, data) for name, data in self.files.items())


def errors(snapshot: Snapshot) -> list[Finding]:
    files = snapshot.files
    if not snapshot.is_ours:  # A user who is leaving, or another tool's handoff.md.
        return leaks({name: files[name] for name in files.keys() - {*names.HOT, names.CONFIG}})
    found = leaks(names.shared(files)) + [f for f in _skipped(files) if f.level == ERROR]
    found += secrets_in_changes(files)
    found += [scratch_tracked()] if snapshot.tracks_scratch else []
    if unreadable := faults(files):
        return [*map(broken, unreadable), *found]
    parsed = if_readable(parse_files, {name: files[name] for name in names.HOT})
    return lockstep(parsed) + found if parsed else found


def judge(
    commit: Snapshot,
    parents: Sequence[Snapshot],
    settings: Settings,
    exists: Callable[[str], bool],
    replayed: bool = False,
) -> list[Finding]:
    """`replayed` is for merges and commits made earlier, which limits and key files never block."""
    found = errors(commit)
    inherited = {fault_of(finding) for parent in parents for finding in errors(parent)} if found else set()
    found = [f._replace(level=WARNING) if fault_of(f) in inherited else f for f in found]
    found += (finding for finding in _skipped(commit.files) if finding.level == WARNING)
    if not (parsed := if_readable(parse_files, commit.files)):
        return found
    if uses_pull_requests(commit.files) or any(map(names.is_change, commit.files)):
        return found  # Its shared files are not all that it says. `check` tells of the whole.
    memory = read_memory(parsed, "")
    warnings = upkeep(parsed, memory, settings, exists)
    if replayed or not warnings:
        return found + warnings
    if looks_formatted({names.HANDOFF: commit.files[names.HANDOFF]}):  # Folding can't undo its padding.
        found += [f for f in warnings if f.code == OVER_LIMIT and f.subject.startswith("handoff")]
        warnings = [f for f in warnings if f not in found]
    budget = Budget(parsed, settings, parsed.handoff.lang)
    excused = {(OVER_LIMIT, gauge.name) for gauge in budget.gauges(budget.fold(memory)) if gauge.is_over}
    for before in filter(None, (if_readable(parse_files, parent.files) for parent in parents)):
        old = read_memory(before, "")
        excused |= {fault_of(finding) for finding in upkeep(before, old, settings, exists)}
        excused |= {(KEY_FILE_MISSING, file.text) for file in old.live(FILE)}
    return found + [f if fault_of(f) in excused else _as_block(f) for f in warnings]


def keeps_shared_files(parent: Files, files: Files) -> bool:
    """Whether items must stay in the shared files as the parent has them.

    They may change where the workflow does, in a gather, and to mend what is broken or leaks.
    """
    if not (uses_pull_requests(parent) and uses_pull_requests(files)):
        return False
    is_gathered = has_gathered(parent, files)
    return not is_gathered and not errors(Snapshot(names.shared(parent)))


def has_gathered(before: Files, after: Files) -> bool:
    """Under the pull-requests workflow, nothing else changes these."""
    return uses_pull_requests(before) and any(
        with_lf(before.get(n, b"")) != with_lf(after.get(n, b"")) for n in (names.RECORDS, names.LEDGER)
    )


def fault_of(finding: Finding) -> tuple[str, str]:
    return finding.code, finding.subject


def _skipped(files: Files) -> list[Finding]:
    if not any(map(names.is_change, files)):
        return []
    from git_alltoone.changes.pending import read_pending  # A direct project needs none.

    return list(map(skipped_change, read_pending(files).skipped))


def _as_block(warning: Finding) -> Finding:
    if warning.code == OVER_LIMIT:
        return warning._replace(level=ERROR, fix=REPAIR)
    return warning._replace(level=ERROR) if warning.code == KEY_FILE_MISSING else warning
