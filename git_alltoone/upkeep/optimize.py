"""Upkeep that is safe with nobody watching: it cleans what loses nothing, and asks about the rest."""

from collections import Counter
from collections.abc import Sequence

from git_alltoone.checks.files import KEY_FILE_MISSING, OVER_LIMIT, TWINS_DISAGREE
from git_alltoone.formats.decoding import decode_merged
from git_alltoone.git.removals import moved_to
from git_alltoone.health.check import BEHIND, check
from git_alltoone.locale import _
from git_alltoone.locale.terms import term
from git_alltoone.memory.apply import apply
from git_alltoone.memory.memory import Memory
from git_alltoone.model import names
from git_alltoone.model.changes import Change
from git_alltoone.model.errors import Refusal
from git_alltoone.model.findings import ERROR, Broken, Finding, health_json
from git_alltoone.model.items import FILE, REWORDED, by_key
from git_alltoone.model.names import Files
from git_alltoone.model.notes import PRIVATE
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.stale_marks import Stale
from git_alltoone.project.project import Project
from git_alltoone.project.reading import Reading
from git_alltoone.records.new_record import successor_of
from git_alltoone.saving.commit import refuse_mid_operation
from git_alltoone.saving.draft import Draft, finish
from git_alltoone.saving.pack import save_and_commit
from git_alltoone.saving.transaction import Transaction
from git_alltoone.stale.marks import find_stale, live_claims, note_claims, stale_json
from git_alltoone.text.cleaning import quoted
from git_alltoone.upkeep import cleaning
from git_alltoone.upkeep.optimize_questions import Question, questions, stale_question

HAND_EDITS, DUPLICATES, RENAMES, FOLDS, REFILLS = "hand edits", "duplicates", "renames", "folds", "refills"

# These findings are cleaned up or asked about, and so are not told as drift too.
_HANDLED = (BEHIND, TWINS_DISAGREE, OVER_LIMIT, KEY_FILE_MISSING, "closed-and-listed", "goal-disputed")


class Cleanup(NamedTuple):
    kind: str
    text: str


class Optimized(NamedTuple):
    behind: int  # Commits of code since memory last changed.
    changed_files: tuple[str, ...]  # The first of the files that those changed.
    drift: list[Finding]
    cleanups: list[Cleanup]
    questions: list[Question]
    version: int
    is_applied: bool = False
    committed: str = ""  # The commit's message.
    notices: tuple[str, ...] = ()
    stale: Sequence[Stale] = ()


def optimize(project: Project, dry_run: bool = False, reader: str = PRIVATE) -> Optimized:
    """With nothing to clean it writes nothing, not even memory that is waiting to be committed."""
    if not dry_run:
        project.refuse_if_paused()
    with project.locked():
        reading, findings, history = check(project, thorough=True)
        if reading is None:
            raise Broken(findings)
        for finding in findings:
            if finding.level == ERROR and finding.code != TWINS_DISAGREE:
                raise Refusal(_("{cause}, so nothing was optimized", cause=finding.message), finding.fix)
        tidied: Files
        cleanups: list[Cleanup]
        transaction = Transaction(project)
        if project.writes_changes or project.change_files.texts:
            tidied, cleanups, draft = {}, [], transaction.open()
        else:
            tidied, cleanups = _without_repeats(reading.files)
            draft = transaction.open({**reading.files, **tidied})
        renames = _renames(project, draft.memory)
        cleaned = draft._replace(memory=cleaning.without_repeated_log(draft.memory))
        trial = finish(cleaned, renames, refill=True)
        renamed = apply(cleaned.memory, renames, draft.budget, "trial").memory
        if not draft.is_shared:  # The rest would edit the shared files, and gathering does it.
            cleanups = [Cleanup(HAND_EDITS, _("take in what was edited by hand"))] if draft.unsaved else []
            cleanups += _followed(renames)
        else:
            cleanups += _cleanups(draft, renamed, trial.memory, bool(trial.files), renames)
        drift = [finding for finding in findings if finding.code not in _HANDLED]
        stale = _stale(project, reading, renames, reader)
        # A key file that is gone has a question of its own.
        asked = [stale_question(one) for one in stale if not _is_missing_file(project, one)]
        asked += questions(project, draft, trial)
        done = Optimized(history.behind, history.changed, drift, cleanups, asked, draft.memory.header.version)
        done = done._replace(stale=stale)
        return done if dry_run or not cleanups else _applied(transaction, cleaned, renames, tidied, done)


def as_json(done: Optimized) -> dict[str, object]:
    return {
        "version": done.version,
        "behind": done.behind,
        "changed_files": list(done.changed_files),
        "drift": health_json(done.drift)["findings"],
        "cleanups": [cleanup._asdict() for cleanup in done.cleanups],
        "questions": [question._asdict() for question in done.questions],
        "stale": stale_json(done.stale),
        "applied": done.is_applied,
        "committed": done.committed,
    }


def _applied(
    transaction: Transaction, draft: Draft, renames: list[Change], tidied: Files, done: Optimized
) -> Optimized:
    if repo := transaction.project.repo:
        refuse_mid_operation(repo)
        if not repo.head_ref():
            raise Refusal(_("HEAD is detached, so a commit would be on no branch"), "git switch BRANCH")
    written = finish(draft, renames, refill=True, packing=True)
    written = written._replace(files={**tidied, **written.files})
    counts = Counter(cleanup.kind for cleanup in done.cleanups)
    message = f"ctx: optimize ({', '.join(f'{kind}: {count}' for kind, count in counts.items())})"
    packed = save_and_commit(transaction.stage(renames, written), message)
    return done._replace(
        drift=[finding for finding in done.drift if finding.code != "uncommitted"],
        version=packed.version,
        is_applied=True,
        committed=message if packed.committed else "",
        notices=tuple(packed.notices),
    )


def _without_repeats(files: Files) -> tuple[dict[str, bytes], list[Cleanup]]:
    """The cold files that no write puts in order."""
    tidied: dict[str, bytes] = {}
    cleanups: list[Cleanup] = []
    for name in (name for name in (names.LESSONS, names.CONVENTIONS) if name in files):
        text, repeated = cleaning.without_repeated_bullets(decode_merged(name, files[name]))
        if repeated:
            tidied[name] = text.encode()
            cleanups += (
                Cleanup(DUPLICATES, _("keep one {line} in {name}", line=quoted(line), name=name))
                for line in repeated
            )
    return tidied, cleanups


def _renames(project: Project, memory: Memory) -> list[Change]:
    """Of the key files that git shows were moved."""
    renames, listed = [], by_key(memory.live(FILE))
    for file in memory.live(FILE):
        if project.code and file.text.isprintable() and not project.holds(file.text):
            trail = moved_to(project.code, file.text.replace("\\", "/").removeprefix("./"))
            new = file._replace(text=trail[-1]) if trail else file
            # Where the new path is listed already, its two roles are for the user to choose between.
            if project.holds(new.text) and new.text.isprintable() and new.key not in listed:
                listed[new.key] = new
                renames.append(Change(file, REWORDED, new.line))
    return renames


def _stale(project: Project, reading: Reading, renames: list[Change], reader: str) -> list[Stale]:
    """A key file that is followed to its new path needs no question."""
    followed = by_key(change.item for change in renames)
    claims = [claim for claim in live_claims(reading.memory) if claim.item.key not in followed]
    head = project.repo.head() if project.repo else ""
    return find_stale(
        project, reading, head, claims + note_claims(project, reader), "optimize", thorough=True
    )


def _is_missing_file(project: Project, stale: Stale) -> bool:
    return stale.claim.item.kind == FILE and not project.holds(stale.claim.item.text)


def _followed(renames: list[Change]) -> list[Cleanup]:
    return [
        Cleanup(
            RENAMES,
            _(
                "follow {text} to {other_text}",
                text=quoted(c.item.text),
                other_text=quoted(successor_of(c, c.item).text),
            ),
        )
        for c in renames
    ]


def _cleanups(
    draft: Draft, before: Memory, after: Memory, changes: bool, renames: list[Change]
) -> list[Cleanup]:
    if not changes:
        return []
    found = [
        Cleanup(
            HAND_EDITS, _("bring the two copies of the {kind} list into step", kind=term(difference.kind))
        )
        for difference in draft.parsed.differences()
    ]
    found += [
        Cleanup(
            HAND_EDITS,
            _(
                "record that the {kind} {text} was {state} by a hand edit",
                kind=term(e.item.kind),
                text=quoted(e.item.line),
                state=term(e.state),
            ),
        )
        for e in draft.memory.archive.unwritten()
        if e.ended
    ]
    found += [
        Cleanup(DUPLICATES, _("keep one of the {kind} {text}", kind=term(item.kind), text=quoted(item.line)))
        for item in cleaning.repeated_items(draft.parsed)
    ]
    if len(before.log) < len(draft.memory.log):
        found.append(Cleanup(DUPLICATES, _("keep one of each entry in the resume log")))
    found += _followed(renames)
    found += [
        Cleanup(FOLDS, _("fold the {kind} {text}", kind=term(item.kind), text=quoted(item.line)))
        for item in cleaning.folded_between(before, after)
    ]
    found += [
        Cleanup(FOLDS, _("fold the log entry {note}", note=quoted(entry.get("note", ""))))
        for entry in before.log
        if entry not in after.log
    ]
    waiting = by_key(after.backlog)
    found += [
        Cleanup(
            REFILLS,
            _("move the {kind} {text} up from the backlog", kind=term(item.kind), text=quoted(item.line)),
        )
        for item in before.backlog
        if item.key not in waiting
    ]
    return found or [Cleanup(HAND_EDITS, _("take in what was edited by hand or left over from a merge"))]
