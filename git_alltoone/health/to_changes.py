"""Turning what a branch did to the shared files into a change file, so that its pull request can land."""

from functools import partial

from git_alltoone.changes.from_shared_files import as_changes
from git_alltoone.changes.pending import read_pending
from git_alltoone.checks.commit import has_gathered
from git_alltoone.checks.files import leaks
from git_alltoone.formats.archive import plain_run
from git_alltoone.formats.config import uses_pull_requests
from git_alltoone.formats.decoding import with_lf
from git_alltoone.git.log import last_authorship
from git_alltoone.git.merges import merge_base
from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import files_at
from git_alltoone.githooks.check_commits import PUT_BACK
from git_alltoone.health.repair import Repaired
from git_alltoone.locale import _
from git_alltoone.locale.terms import counted
from git_alltoone.memory.load import Baseline, dated, read_lines
from git_alltoone.memory.parsed_files import parse_files
from git_alltoone.model import names
from git_alltoone.model.changes import Change
from git_alltoone.model.errors import Refusal
from git_alltoone.model.names import Files
from git_alltoone.model.settings import PULL_REQUESTS
from git_alltoone.project import clock
from git_alltoone.project.baseline import keep_snapshot
from git_alltoone.project.last_good_copy import keep_copies, unformatted
from git_alltoone.project.project import Project, need_repo
from git_alltoone.pull_requests.switching import refuse_foreign_changes, switched_files
from git_alltoone.records.new_record import is_closing
from git_alltoone.saving.change_file import open_change_file
from git_alltoone.saving.commit import commit, memory_paths, refuse_mid_operation
from git_alltoone.saving.draft import Draft, as_checked_out, open_shared, twins_in_step
from git_alltoone.saving.marked_blocks import AGENTS, ATTRIBUTES, with_only_our_edits
from git_alltoone.text.cleaning import quoted

MESSAGE = "ctx: turn this branch's memory into changes"


def to_changes(project: Project, base: str) -> Repaired:
    """It commits, since shared files that are put back but not committed would look like a hand edit."""
    repo = need_repo(project)
    refuse_mid_operation(repo)
    project.refuse_if_paused()
    with project.locked():
        refuse_foreign_changes(project)
        draft, found = open_shared(project), project.read(notes=True)
        start = _start(repo, base, found)
        old = unformatted(project, names.shared(start))[0]
        in_step = twins_in_step(_against_the_start(draft, old))
        edited = {**unformatted(project, names.shared(found))[0], **in_step}
        seed_of = partial(_seed, repo, f"{repo.commit_id(base)}..HEAD")
        changes, undone = as_changes(
            old, edited, read_pending(start), clock.today(), seed_of, with_records=True
        )
        wanted = {name: start.get(name) if data == old.get(name) else data for name, data in undone.items()}
        shared = {name: data for name, data in {**edited, **wanted}.items() if data is not None}
        if uses_pull_requests(found) and not uses_pull_requests(files_at(repo, base)):
            wanted |= switched_files(project, shared, PULL_REQUESTS)  # The switch itself is this branch's.
        files = as_checked_out({**in_step, **wanted}, found)
        new_file = open_change_file(project, shared, None).with_changes(changes, draft.budget.lang)
        files |= {new_file.path: new_file.text.encode()} if changes else {}
        if not files:
            return Repaired([], [])
        for leak in leaks({name: data for name, data in files.items() if names.is_change(name) and data}):
            raise Refusal(_("this branch's memory holds a secret, so nothing was changed"), leak.fix)
        project.save(files)
        keep_copies(project, draft.head.head, {name: data or b"" for name, data in files.items()})
        blocks = with_only_our_edits(project, repo, (AGENTS, ATTRIBUTES))
        commit(
            project,
            MESSAGE,
            [*memory_paths(project), *blocks],
            verb=f"repair --to-changes {base}",
            env={PUT_BACK: "1"},
        )
        keep_snapshot(project, repo.head(), project.read())
    steps = [_("Put the shared files back as this branch found them, and committed that")]
    if changes:
        message = _("Wrote {changes} to {path}", changes=counted(len(changes), "change"), path=new_file.path)
        steps.insert(0, message)
    kept = [
        name
        for name, data in names.shared(project.read(notes=True)).items()
        if with_lf(data) != with_lf(start.get(name, b""))
    ]
    notices = (
        [_("{kept} still has edits that are no items, which git merges as text", kept=", ".join(kept))]
        if kept
        else []
    )
    return Repaired(steps, notices)


def _against_the_start(draft: Draft, start: Files) -> Draft:
    """Where an edit to one twin was committed, as from a browser, HEAD can't tell which twin was edited."""
    if not (draft.baseline and draft.baseline.parsed.differences()):
        return draft
    baseline = Baseline(parse_files(start), exact=False)
    return draft._replace(lines=dated(read_lines(draft.parsed, clock.today(), baseline), draft.parsed))


def _seed(repo: Repo, span: str, change: Change) -> str:
    """A stacked branch holds the same commit and must get the same seed, even after a rebase.

    Only for a closing is it plain which commit made it: the last to touch the item's words.
    """
    words = plain_run(change.item.text) if is_closing(change) else ""
    return words and last_authorship(repo, words, span, names.SHARED_PATHSPECS)


def _start(repo: Repo, base: str, found: Files) -> Files:
    """The memory that this branch set out from."""
    if not (commit := repo.commit_id(base)):
        message = _("{base} is not a commit in this clone", base=quoted(base))
        raise Refusal(message, _("give the branch to land on, such as origin/main"))
    if not (fork := merge_base(repo, "HEAD", commit)):
        message = _("this branch and {base} have no commit in common here", base=quoted(base))
        raise Refusal(message, "git fetch --unshallow")
    files = files_at(repo, fork)
    if names.STATE not in files:
        message = _("there was no memory where this branch left {base}", base=quoted(base))
        raise Refusal(message, f"git merge {commit[:10]}")
    gone = set(filter(names.is_change, files.keys() - found.keys()))  # Gathered, or else reverted.
    if gone and has_gathered(files, found):
        fix = _("land it as it is, or revert the commit that gathered, and run this again")
        raise Refusal(_("this branch has gathered since it left {base}", base=quoted(base)), fix)
    return {name: data for name, data in files.items() if name not in gone}
