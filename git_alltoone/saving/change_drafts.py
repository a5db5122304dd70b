"""Drafts that start from the shared files with the waiting changes laid over them."""

from collections.abc import Mapping

from git_alltoone.changes.overlay import lay_over
from git_alltoone.checks.commit import keeps_shared_files
from git_alltoone.formats.decoding import with_lf
from git_alltoone.git.status import Status, read_status
from git_alltoone.git.trees import files_at
from git_alltoone.memory.budget import Budget
from git_alltoone.memory.load import Baseline, read_memory
from git_alltoone.memory.parsed_files import parse_files
from git_alltoone.memory.render import render_hot
from git_alltoone.model import names
from git_alltoone.model.changes import Change
from git_alltoone.model.names import Files
from git_alltoone.project import clock
from git_alltoone.project.last_sound import refuse_damage, unformatted
from git_alltoone.project.project import Project
from git_alltoone.project.with_changes import laid_over
from git_alltoone.saving.change_file import open_proposal
from git_alltoone.saving.draft import Draft, finish
from git_alltoone.wording import counted


def gathering(project: Project, shared: Draft) -> Draft:
    """Saving it puts the changes into the shared files, and removes their own."""
    found, queue = project.read(notes=True), project.waiting.queue()
    refuse_damage(project, found, filter(names.is_notes, project.waiting.targets))
    taken_in = finish(shared)
    files, unmatched = lay_over(
        {**names.shared(found), **shared.files, **taken_in.files}, queue, clock.today()
    )
    unsaved: dict[str, bytes | None] = {name: data for name, data in files.items() if data != found.get(name)}
    kept = {entry.path for entry in unmatched}
    unsaved |= dict.fromkeys(path for path in (*queue.paths, names.LEDGER) if path in found.keys() - kept)
    return _draft(shared, files)._replace(unsaved=unsaved, told=tuple(taken_in.notices))


def proposing(project: Project, shared: Draft) -> Draft:
    """Saving it adds a change file. A hand edit of an item goes there too, and its file is put back."""
    paths = (project.real_name(names.HANDOFF), names.FOLDER)
    status = read_status(project.repo, paths) if project.repo else None
    changes, unsaved, told = _hand_edits(project, shared, status)
    files = {name: data for name, data in {**shared.files, **unsaved}.items() if data is not None}
    proposal = open_proposal(project, files, status).with_changes(changes, shared.budget.lang)
    if changes:
        laid: Files = lay_over(files, proposal.queue, clock.today(), with_months=False).files
        unsaved[proposal.path] = proposal.text.encode()
    else:
        laid = laid_over(project, files)[0]
    return _draft(shared, laid)._replace(unsaved=unsaved, proposal=proposal, told=tuple(told))


def _draft(shared: Draft, files: Files) -> Draft:
    parsed = parse_files(files)
    budget = Budget(parsed, shared.budget.settings, shared.budget.lang)
    memory = read_memory(parsed, clock.today())
    return shared._replace(files=files, memory=memory, budget=budget, baseline=Baseline(parsed, True))


def _hand_edits(
    project: Project, shared: Draft, status: Status | None
) -> tuple[list[Change], dict[str, bytes | None], list[str]]:
    """The changes that they amount to, the files to save, and the notices."""
    repo = project.repo
    dirty = filter(None, map(names.memory_name, status.changes)) if status else names.HOT
    if not any(map(names.is_shared, dirty)):
        return [], {}, []
    found = project.read(notes=True)
    committed = files_at(repo, shared.head.head) if repo and shared.head.head else {}
    is_replayed = repo and (repo.operation or repo.has("SQUASH_MSG"))
    if is_replayed or not keeps_shared_files(committed, found):
        return [], dict(finish(shared).files), shared.notices
    from git_alltoone.changes.from_shared_files import as_changes  # Most writes meet no hand edit.

    base, edited = unformatted(project, names.items_only(committed), names.items_only(found))
    finish(shared)  # It refuses a secret.
    in_step = twins_in_step(shared)
    changes, undone = as_changes(base, {**edited, **in_step}, project.waiting.queue(), clock.today())
    undone = {name: committed.get(name) if data == base.get(name) else data for name, data in undone.items()}
    unsaved = as_checked_out({**in_step, **undone}, found)
    if not changes:
        return [], unsaved, []
    copy = project.keep_copy({name: found[name] for name in unsaved.keys() & found}, clock.now())
    told = f"a hand edit became {counted(len(changes), 'change')} in {names.CHANGES}/"
    return changes, unsaved, [f"{told}; the files as they were edited are in {copy}"]


def twins_in_step(draft: Draft) -> dict[str, bytes]:
    """The hot files that differ from their twins, with nothing else of a write."""
    texts = render_hot(draft.lines, draft.parsed, draft.budget.lang)
    return {name: text.encode() for name, text in texts.items() if text != draft.parsed.texts[name]}


def as_checked_out(wanted: Mapping[str, bytes | None], found: Files) -> dict[str, bytes | None]:
    """Those that differ from the work tree's, with its line ends."""
    files: dict[str, bytes | None] = {}
    for name, data in wanted.items():
        if data and b"\r\n" in found.get(name, b"")[:4000]:
            data = with_lf(data).replace(b"\n", b"\r\n")
        if data != found.get(name):
            files[name] = data
    return files
