"""Moving the waiting changes into the shared files, in one commit. What readers see stays as it was."""

from git_alltoone.changes.overlay import lay_over
from git_alltoone.git.branches import ask_branches, current_branch, trunks
from git_alltoone.history.log import change_json
from git_alltoone.locale import _
from git_alltoone.model.changes import Change
from git_alltoone.model.errors import NeedsYes
from git_alltoone.model.findings import Finding, health_json
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project import clock
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.saving.draft import finish
from git_alltoone.saving.pack import save_and_commit, subject_of
from git_alltoone.saving.transaction import Transaction

# Our CI jobs build this branch anew from the default one, and gather there with no --yes.
_OF_THE_JOBS = "alltoone/gather"


def default_branch_if_elsewhere(project: Project) -> str:
    """Its name, where gathering needs a yes. Empty too if the clone shows no default branch."""
    if not (repo := project.repo) or not (defaults := trunks(ask_branches(repo)())):
        return ""
    if branch := current_branch(repo):
        is_there = branch == _OF_THE_JOBS or any(default.is_current for default in defaults)
    else:  # As most runners check it out.
        is_there = repo.head() in (default.commit for default in defaults)
    return "" if is_there else defaults[0].name


def refuse_off_default(project: Project) -> None:
    if default := default_branch_if_elsewhere(project):
        question = _(
            "Gather here, and not on {default}? This branch's pull request may then conflict.",
            default=default,
        )
        raise NeedsYes(question)


class Gathered(NamedTuple):
    version: int
    changes: list[Change]
    files: list[str]  # The change files that it removes. One that came back may hold nothing new.
    warnings: list[Finding]
    is_applied: bool = False
    committed: str = ""  # The commit's message.
    notices: tuple[str, ...] = ()


def gather(project: Project, dry_run: bool = False, yes: bool = False) -> Gathered:
    """With nothing to gather it writes nothing."""
    with project.locked():
        reading, waiting = read(project), project.change_files
        pending, kept = waiting.pending(), {finding.subject for finding in reading.findings}
        changes = [entry.change for entry in pending.entries]
        if kept:  # A change that matches no item goes on waiting, and its file with it.
            unmatched = lay_over(project.read(), pending, clock.today(), with_months=False).unmatched
            changes = [entry.change for entry in pending.entries if entry not in unmatched]
        paths = [path for path in pending.paths if path not in kept]
        plan = Gathered(reading.memory.header.version, changes, paths, [*waiting.skipped, *reading.findings])
        if dry_run or not (changes or paths):
            return plan
        project.refuse_if_paused()
        if not yes:
            refuse_off_default(project)
        transaction = Transaction(project, gathering=True)
        written = finish(transaction.open(), packing=True)
        packed = save_and_commit(transaction.stage((), written), message := subject_of(written))
    return plan._replace(
        version=packed.version,
        warnings=[*packed.warnings, *reading.findings],
        is_applied=True,
        committed=message if packed.committed else "",
        notices=tuple(packed.notices),
    )


def waiting_changes(project: Project) -> list[Change]:
    return (
        [entry.change for entry in project.change_files.pending().entries]
        if project.change_files.size
        else []
    )


def as_json(gathered: Gathered) -> dict[str, object]:
    return {
        "version": gathered.version,
        "changes": list(map(change_json, gathered.changes)),
        "files": gathered.files,
        "warnings": health_json(gathered.warnings)["findings"],
        "applied": gathered.is_applied,
        "committed": gathered.committed,
    }
