"""Hand edits in a commit get their records there, while it is known that they were just typed."""

import os
from contextlib import suppress

from git_alltoone.checks.files import guessed_rewording
from git_alltoone.disk.lock import Busy
from git_alltoone.formats.config import uses_pull_requests
from git_alltoone.formats.decoding import with_lf
from git_alltoone.git.commit_kind import is_of_all
from git_alltoone.git.index import Index
from git_alltoone.git.repo import Repo
from git_alltoone.githooks.check_commits import Staged
from git_alltoone.memory.edits_on_record import KEPT_BY_US, with_edits_on_record
from git_alltoone.memory.load import is_sealed, read_lines, record_edits
from git_alltoone.memory.parsed_files import if_readable, parse_files
from git_alltoone.memory.scrubbing import forget_replaced
from git_alltoone.model import names
from git_alltoone.model.findings import Finding
from git_alltoone.project import clock
from git_alltoone.project.baseline import Past, find_baseline
from git_alltoone.project.last_good_copy import unformatted
from git_alltoone.project.project import Project
from git_alltoone.saving.draft import as_checked_out


def record_staged_edits(project: Project, repo: Repo, staged: Staged) -> list[Finding]:
    """For the commit hook. It changes no list, and leaves a partial commit as the user made it."""
    files = staged.commit.files
    if (
        staged.is_replayed
        or not staged.parents
        or uses_pull_requests(files)
        or not all(n in files for n in KEPT_BY_US)
    ):
        return []
    parsed = if_readable(parse_files, files)
    if not parsed or parsed.state.is_newer or is_sealed(read_lines(parsed, ""), parsed):
        return []
    if os.path.basename(repo.environment().get("GIT_INDEX_FILE", "index")) != "index" and not is_of_all(repo):
        return []
    with suppress(Busy), project.locked(patience=1):
        found = project.read()
        if any(with_lf(found.get(name, b"")) != with_lf(files[name]) for name in KEPT_BY_US):
            return []  # A write that is not staged has recorded them.
        files, committed = unformatted(project, names.shared(files), staged.parents[0].files)
        parsed = parse_files(files)
        baseline = find_baseline(project, files, parsed, Past(repo.head(), committed))
        lines = read_lines(parsed, clock.today(), baseline, keeps_twins=True)
        recorder, orphans = record_edits(lines, parsed, baseline)
        if recorder.made and not orphans:  # Those are for `check` to name.
            forget_replaced(recorder.fates, recorder.memory.records, lambda: staged.parents[0].files)
            new = with_edits_on_record(recorder, parsed)
            project.save(as_checked_out(new, found))
            Index(repo).replace(new)
            return [guessed_rewording(*pair) for pair in recorder.guessed]
    return []
