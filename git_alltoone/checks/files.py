"""What is wrong with memory that its files alone can show."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from git_alltoone.formats.record_file import is_in_a_value
from git_alltoone.formats.state import newer_format
from git_alltoone.memory.limits import Gauge, gauges
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.parsed_files import TWINS, Difference, ParsedFiles
from git_alltoone.memory.task_board import board_of
from git_alltoone.model import names
from git_alltoone.model.changes import Change
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.findings import ERROR, PRIVATE_NOTE, SECRET, WARNING, Finding
from git_alltoone.model.items import (
    DECISION,
    FILE,
    GOAL,
    GOAL_DISPUTE,
    LESSON,
    QUESTION,
    TASK,
    Closed,
    Item,
    Items,
    is_rival_goal,
)
from git_alltoone.model.names import Files
from git_alltoone.model.settings import Settings
from git_alltoone.text.cleaning import quoted
from git_alltoone.text.secrets import HOW_TO_ALLOW, Secret, find_secrets

REPAIR = "git alltoone repair"
HEADERS_DIFFER, TWINS_DISAGREE = "headers-differ", "twins-disagree"
OVER_LIMIT, KEY_FILE_MISSING = "over-limit", "key-file-missing"
_PIECE = 65_536  # Bytes.

SCRATCH_TRACKED = Finding(
    "scratch-tracked",
    ERROR,
    f"{names.SCRATCH_FOLDER}/ is for this machine only, but git tracks it",
    f"git rm -r --cached {names.SCRATCH_FOLDER}",
)

_BAD_RECORD = Finding(
    "bad-record",
    WARNING,
    f"{names.RECORDS} has a line that can't be read, so that line is skipped",
    f"put the line back as `git log -p {names.RECORDS}` shows it, or delete it",
)
_ADD = {
    TASK: "todo edit {id} TEXT",
    QUESTION: "question add TEXT",
    DECISION: "decide TEXT --why TEXT",
    FILE: "file add PATH --role TEXT",
    LESSON: "lesson TEXT",
}
_SETTLE = {
    TASK: "todo done {id}, or keep it with: git alltoone todo reopen {id}",
    QUESTION: "question resolve {id}, or keep it with: git alltoone question add TEXT",
    DECISION: "revoke {id} --yes, or keep it with: git alltoone decide TEXT --why TEXT",
    FILE: "file rm {id}, or keep it with: git alltoone file add PATH --role TEXT",
}


def broken(error: Unreadable) -> Finding:
    return Finding(error.code, ERROR, error.message, error.fix, error.path, True, not error.repairable)


def secrets(files: Files) -> list[Finding]:
    return [_secret(name, secret) for name, data in files.items() for secret in _secrets_in(name, data)]


def _secrets_in(name: str, data: bytes) -> list[Secret]:
    """The two files that only grow go in pieces of whole entries, most of which the next commit has too."""
    if not (entry := {names.RECORDS: b'\n["', names.ARCHIVE: b"\n- ["}.get(name)):
        return find_secrets(data.decode(errors="replace"))
    found, start, lines = list[Secret](), 0, 0
    while start < len(data):
        piece = data[start : data.find(entry, start + _PIECE) + 1 or len(data)]
        own = (
            s
            for s in _secrets_of(piece)
            if name != names.RECORDS or is_in_a_value(s, piece.decode(errors="replace"))
        )
        found += (secret._replace(line=secret.line + lines) for secret in own)
        start, lines = start + len(piece), lines + piece.count(b"\n")
    return found


def secrets_in_changes(files: Files) -> list[Finding]:
    """Those that don't make a change file be skipped."""
    return [
        _secret(name, secret)
        for name in filter(names.is_change, files)
        for secret in _secrets_of(files[name])
        if not secret.has_known_shape
    ]


@lru_cache(10_000)  # A walk through history meets each file many times.
def _secrets_of(data: bytes) -> list[Secret]:
    return find_secrets(data.decode(errors="replace"))


def _secret(name: str, secret: Secret) -> Finding:
    return Finding(
        SECRET,
        ERROR,
        f"{name}: line {secret.line} holds a secret ({secret.shape})",
        f"take it out of {name} and say where it is kept, or, {HOW_TO_ALLOW}; then run: {REPAIR}",
        secret.value,
    )


def leaks(files: Files) -> list[Finding]:
    """What must be in no commit: secrets, and notes that somebody labelled private in a tracked file."""
    found = secrets(files)
    for name, data in files.items():
        is_long_term = name in (names.CONVENTIONS, names.LESSONS) or names.is_notes(name)
        if is_long_term and (b"rivate" in data or b"RIVATE" in data):
            from git_alltoone.formats.notes import private_lines  # A briefing seldom needs it.

            fix = "take that line out, and keep it with: git alltoone remember TEXT --scope private"
            found += [
                Finding(PRIVATE_NOTE, ERROR, f"{name}: line {number} is a private note", fix, line)
                for number, line in private_lines(data.decode("utf-8-sig", errors="replace"))
            ]
    return found


def lockstep(parsed: ParsedFiles) -> list[Finding]:
    found = [_disagreement(difference) for difference in parsed.differences()]
    if not parsed.in_lockstep:
        one, other = (f"version {header.version} of {quoted(header.updated)}" for header in parsed.headers)
        message = f"{names.HANDOFF} is at {one}, but {names.STATE} is at {other}"
        found.insert(0, Finding(HEADERS_DIFFER, ERROR, message, REPAIR, fatal=True))
    return found


def upkeep(
    parsed: ParsedFiles, memory: Memory, settings: Settings, exists: Callable[[str], bool]
) -> list[Finding]:
    """The warnings: limits, key files, and what a merge left for the user to settle."""
    found = [_over_limit(gauge) for gauge in gauges(memory, parsed.texts, settings) if gauge.is_over]
    found += [_missing(file) for file in memory.live(FILE) if not exists(file.text)]
    disputes = memory.disputes
    found += [*map(_doubt, disputes.doubtful), *map(_rewordings, disputes.wordings)]
    found += [*(_rivalry(*pair) for pair in disputes.rivals), *map(_rival_answers, disputes.answers)]
    found += (guessed_rewording(*pair) for pair in disputes.guessed)
    found += [_BAD_RECORD] if disputes.bad_lines else []
    found += _disputes(memory.hot)
    if memory.details:
        board = board_of(memory)
        found += [*(_circle(*pair) for pair in board.circles), *map(_orphan, board.cards.orphans())]
    if parsed.state.is_newer:
        error = newer_format(parsed.state.data)
        found.append(Finding(error.code, WARNING, error.message, error.fix))
    return found


def _disagreement(difference: Difference) -> Finding:
    kind, in_handoff, in_twin = difference
    twin = TWINS[kind]
    sides = [
        f"only {path} has {_some(items)}"
        for path, items in ((names.HANDOFF, in_handoff), (twin, in_twin))
        if items
    ]
    what = {GOAL: "the goal", FILE: "the key files"}.get(kind, f"the {kind}s")
    message = f"{names.HANDOFF} and {twin} disagree on {what}: {'; '.join(sides) or 'their order differs'}"
    subject = "\n".join([kind, *sorted(item.line for item in (*in_handoff, *in_twin))])
    return Finding(TWINS_DISAGREE, ERROR, message, REPAIR, subject)


def _some(items: list[Item]) -> str:
    rest = f" and {len(items) - 3} more" if len(items) > 3 else ""
    return ", ".join(quoted(item.line) for item in items[:3]) + rest


def _over_limit(gauge: Gauge) -> Finding:
    message = f"{gauge.path} has {gauge.used} {gauge.unit}, over its limit of {gauge.limit}"
    fix = f"{REPAIR} folds what it can; then close or shorten items, or raise limits.{gauge.name}"
    return Finding(OVER_LIMIT, WARNING, message, fix, gauge.name)


def _missing(file: Item) -> Finding:
    message = (
        f"the key file {quoted(file.text)} is not in the project; if it was renamed, optimize follows it"
    )
    if " " in file.text or ":" in file.text:
        message += "; if it is no file, reword its line so that it doesn't start with a code span"
    return Finding(KEY_FILE_MISSING, WARNING, message, f"git alltoone file rm {file.id}", file.text)


def _doubt(item: Item) -> Finding:
    message = f"the {item.kind} {quoted(item.line)} is listed, but may have been closed: see {names.ARCHIVE}"
    fix = "close it with: git alltoone " + _SETTLE[item.kind].format(id=item.id)
    return Finding("closed-and-listed", WARNING, message, fix, item.key)


def _rewordings(items: Items) -> Finding:
    shown = items[0]
    message = f"two clones reworded one {shown.kind} differently: {' | '.join(quoted(i.line) for i in items)}"
    fix = "ask the user which holds, then run: git alltoone " + _ADD[shown.kind].format(id=shown.id)
    if shown.kind == DECISION:
        return Finding("decision-disputed", WARNING, message, fix, shown.key)
    return Finding("wording-disputed", WARNING, message, fix, shown.key)


def _rivalry(one: Item, other: Item) -> Finding:
    message = (
        f"two clones replaced one decision differently: by {quoted(one.line)} and by {quoted(other.line)}"
    )
    fix = f"ask the user which holds, and revoke the other: git alltoone revoke {one.id} --yes"
    return Finding("decision-disputed", WARNING, message, fix, one.key)


def _rival_answers(entries: Sequence[Closed]) -> Finding:
    question = entries[0].item
    answers = " and ".join(map(quoted, sorted({entry.answer for entry in entries})))
    message = f"two clones answered {quoted(question.text)} differently: {answers}"
    fix = f"ask the user which holds, then run: git alltoone question resolve {question.id} --answer TEXT"
    return Finding("answer-disputed", WARNING, message, fix, question.key)


def _circle(task: Item, other: Item) -> Finding:
    message = f"after a merge, {quoted(task.text)} and {quoted(other.text)} wait for each other"
    fix = f"the first counts as free; to settle it: git alltoone todo edit {task.id} --not-after {other.id}"
    return Finding("task-circle", WARNING, message, fix, task.key)


def _orphan(item: Item) -> Finding:
    message = (
        f"{names.DETAILS} has details of the {item.kind} {quoted(item.line)}, which is nowhere in memory"
    )
    fix = f"if it was reworded by hand, give its line in {names.DETAILS} the new words; else delete the entry"
    return Finding("details-orphaned", WARNING, message, fix, item.key)


def _disputes(items: Iterable[Item]) -> list[Finding]:
    return [
        Finding(
            "goal-disputed",
            WARNING,
            "two clones set different goals, or one of the two copies was edited; "
            f"the other is {quoted(item.text.removeprefix(GOAL_DISPUTE))}",
            f"ask the user, then run: git alltoone goal TEXT --yes, or: git alltoone todo drop {item.id}",
            item.key,
        )
        for item in items
        if is_rival_goal(item)
    ]


def unmatched_change(path: str, change: Change) -> Finding:
    message = f"{path}: no {change.item.kind} has the words {quoted(change.item.line)}, so that change waits"
    return Finding(
        "unmatched-change", WARNING, message, f"correct the words in {path}, or delete that change", path
    )


def guessed_rewording(old: Item, new: Item) -> Finding:
    message = f"{quoted(new.text)} stands where {quoted(old.text)} did, so it has that item's details"
    return Finding("taken-as-reworded", WARNING, message, "if it is another item, close it and add it again")
