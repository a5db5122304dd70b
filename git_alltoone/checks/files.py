"""What is wrong with memory that its files alone can show."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from git_alltoone.formats.record_file import is_in_a_value
from git_alltoone.formats.state import newer_format
from git_alltoone.locale import N_, _
from git_alltoone.locale.terms import all_of, first_of, term
from git_alltoone.memory.limits import Gauge, gauges
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.parsed_files import TWINS, Difference, ParsedFiles
from git_alltoone.memory.task_board import Board, board_of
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


_ADD = {
    TASK: "todo edit {id} TEXT",
    QUESTION: "question add TEXT",
    DECISION: "decide TEXT --why TEXT",
    FILE: "file add PATH --role TEXT",
    LESSON: "lesson TEXT",
}
_LISTS = {
    GOAL: N_("the goal"),
    FILE: N_("the key files"),
    TASK: N_("the tasks"),
    DECISION: N_("the decisions"),
    QUESTION: N_("the questions"),
}
_SETTLE = {
    TASK: N_("todo done {id}, or keep it with: git alltoone todo reopen {id}"),
    QUESTION: N_("question resolve {id}, or keep it with: git alltoone question add TEXT"),
    DECISION: N_("revoke {id} --yes, or keep it with: git alltoone decide TEXT --why TEXT"),
    FILE: N_("file rm {id}, or keep it with: git alltoone file add PATH --role TEXT"),
}


def scratch_tracked() -> Finding:
    message = _(".agnes/ is for this machine only, but git tracks it")
    return Finding("scratch-tracked", ERROR, message, f"git rm -r --cached {names.SCRATCH_FOLDER}")


def _bad_record() -> Finding:
    message = _("context/records.txt has a line that can't be read, so that line is skipped")
    fix = _("put the line back as `git log -p context/records.txt` shows it, or delete it")
    return Finding("bad-record", WARNING, message, fix)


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
    message = _(
        "{name}: line {line} holds a secret ({secret})", name=name, line=secret.line, secret=_(secret.shape)
    )
    fix = _(
        "take it out of {name} and say where it is kept, or, {hint}; then run: git alltoone repair",
        name=name,
        hint=_(HOW_TO_ALLOW),
    )
    return Finding(SECRET, ERROR, message, fix, secret.value)


def leaks(files: Files) -> list[Finding]:
    """What must be in no commit: secrets, and notes that somebody labelled private in a tracked file."""
    found = secrets(files)
    for name, data in files.items():
        is_long_term = name in (names.CONVENTIONS, names.LESSONS) or names.is_notes(name)
        if is_long_term and (b"rivate" in data or b"RIVATE" in data):
            from git_alltoone.formats.notes import private_lines  # A briefing seldom needs it.

            fix = _("take that line out, and keep it with: git alltoone remember TEXT --scope private")
            found += [
                Finding(
                    PRIVATE_NOTE,
                    ERROR,
                    _("{name}: line {number} is a private note", name=name, number=number),
                    fix,
                    line,
                )
                for number, line in private_lines(data.decode("utf-8-sig", errors="replace"))
            ]
    return found


def lockstep(parsed: ParsedFiles) -> list[Finding]:
    found = [_disagreement(difference) for difference in parsed.differences()]
    if not parsed.in_lockstep:
        one, other = (
            _("version {version} of {updated}", version=header.version, updated=quoted(header.updated))
            for header in parsed.headers
        )
        message = _("handoff.md is at {one}, but context/state.json is at {other}", one=one, other=other)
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
    found += (_side_by_side(*pair) for pair in disputes.side_by_side)
    found += map(_joined_guards, disputes.guards)
    found += (guessed_rewording(*pair) for pair in disputes.guessed)
    found += [_bad_record()] if disputes.bad_lines else []
    found += _disputes(memory.hot)
    if memory.details:
        board = board_of(memory)
        found += [
            *(_circle(*pair, board) for pair in board.circles),
            *map(_orphan, board.all_details.orphans()),
        ]
    if parsed.state.is_newer:
        error = newer_format(parsed.state.data)
        found.append(Finding(error.code, WARNING, error.message, error.fix))
    return found


def _disagreement(difference: Difference) -> Finding:
    kind, in_handoff, in_twin = difference
    twin = TWINS[kind]
    sides = [
        _("only {path} has {items}", path=path, items=_some(items))
        for path, items in ((names.HANDOFF, in_handoff), (twin, in_twin))
        if items
    ]
    what = _(_LISTS[kind])
    message = _(
        "handoff.md and {twin} disagree on {what}: {sides}",
        twin=twin,
        what=what,
        sides="; ".join(sides) or _("their order differs"),
    )
    subject = "\n".join([kind, *sorted(item.line for item in (*in_handoff, *in_twin))])
    return Finding(TWINS_DISAGREE, ERROR, message, REPAIR, subject)


def _some(items: list[Item]) -> str:
    return first_of([quoted(item.line) for item in items], 3)


def _over_limit(gauge: Gauge) -> Finding:
    message = _(
        "{path} has {used} {unit}, over its limit of {limit}",
        path=gauge.path,
        used=gauge.used,
        unit=_(gauge.unit),
        limit=gauge.limit,
    )
    fix = _(
        "git alltoone repair folds what it can; then close or shorten items, or raise limits.{name}",
        name=gauge.name,
    )
    return Finding(OVER_LIMIT, WARNING, message, fix, gauge.name)


def _missing(file: Item) -> Finding:
    message = _(
        "the key file {text} is not in the project; if it was renamed, optimize follows it",
        text=quoted(file.text),
    )
    if " " in file.text or ":" in file.text:
        message = _(
            "{message}; if it is no file, reword its line so that it doesn't start with a code span",
            message=message,
        )
    return Finding(KEY_FILE_MISSING, WARNING, message, f"git alltoone file rm {file.id}", file.text)


def _doubt(item: Item) -> Finding:
    message = _(
        "the {kind} {text} is listed, but may have been closed: see context/archive.md",
        kind=term(item.kind),
        text=quoted(item.line),
    )
    fix = _("close it with: git alltoone {command}", command=_(_SETTLE[item.kind], id=item.id))
    return Finding("closed-and-listed", WARNING, message, fix, item.key)


def _rewordings(items: Items) -> Finding:
    shown = items[0]
    message = _(
        "two clones reworded one {kind} differently: {items}",
        kind=term(shown.kind),
        items=" | ".join(quoted(i.line) for i in items),
    )
    fix = _(
        "ask the user which holds, then run: git alltoone {command}",
        command=_ADD[shown.kind].format(id=shown.id),
    )
    if shown.kind == DECISION:
        return Finding("decision-disputed", WARNING, message, fix, shown.key)
    return Finding("wording-disputed", WARNING, message, fix, shown.key)


def _rivalry(one: Item, other: Item) -> Finding:
    message = _(
        "two clones replaced one decision differently: by {text} and by {other_text}",
        text=quoted(one.line),
        other_text=quoted(other.line),
    )
    fix = _("ask the user which holds, and revoke the other: git alltoone revoke {id} --yes", id=one.id)
    return Finding("decision-disputed", WARNING, message, fix, one.key)


def _joined_guards(decision: Item) -> Finding:
    message = _(
        "two clones guarded the decision {text} in different places, and the guards are now one",
        text=quoted(decision.line),
    )
    fix = _(
        "see it with: git alltoone guard list; then set it anew with guard {id}, or keep it: confirm {id}",
        id=decision.id,
    )
    return Finding("decision-disputed", WARNING, message, fix, decision.key)


def _side_by_side(one: Item, other: Item) -> Finding:
    message = _(
        "decisions on one subject were recorded side by side: {text} [{id}] and {other_text} [{other_id}]",
        text=quoted(one.line),
        id=one.id,
        other_text=quoted(other.line),
        other_id=other.id,
    )
    fix = _(
        "ask the user which holds, and revoke or supersede the other; "
        "if both do, run for each: git alltoone confirm ID"
    )
    return Finding("decisions-side-by-side", WARNING, message, fix, one.key + other.key)


def _rival_answers(entries: Sequence[Closed]) -> Finding:
    question = entries[0].item
    answers = all_of(map(quoted, sorted({entry.answer for entry in entries})))
    message = _(
        "two clones answered {text} differently: {answers}", text=quoted(question.text), answers=answers
    )
    fix = _(
        "ask the user which holds, then run: git alltoone question resolve {id} --answer TEXT", id=question.id
    )
    return Finding("answer-disputed", WARNING, message, fix, question.key)


def _circle(task: Item, other: Item, board: Board) -> Finding:
    message = _(
        "after a merge, {text} and {other_text} wait for each other",
        text=quoted(task.text),
        other_text=quoted(other.text),
    )
    fix = _(
        "the first counts as free; to settle it: git alltoone todo edit {id} --not-after {other_id}",
        id=task.id,
        other_id=other.id,
    )
    if other in board.task(task).subtasks:
        fix = _('to settle it: git alltoone todo edit {id} --parent ""', id=other.id)
    return Finding("task-circle", WARNING, message, fix, task.key)


def _orphan(item: Item) -> Finding:
    message = _(
        "context/details.md has details of the {kind} {text}, which is nowhere in memory",
        kind=term(item.kind),
        text=quoted(item.line),
    )
    fix = _(
        "if it was reworded by hand, give its line in context/details.md the new words; else delete the entry"
    )
    return Finding("details-orphaned", WARNING, message, fix, item.key)


def _disputes(items: Iterable[Item]) -> list[Finding]:
    return [
        Finding(
            "goal-disputed",
            WARNING,
            _(
                "two clones set different goals, or one of the two copies was edited; the other is {text}",
                text=quoted(item.text.removeprefix(GOAL_DISPUTE)),
            ),
            _(
                "ask the user, then run: git alltoone goal TEXT --yes, or: git alltoone todo drop {id}",
                id=item.id,
            ),
            item.key,
        )
        for item in items
        if is_rival_goal(item)
    ]


def unmatched_change(path: str, change: Change) -> Finding:
    message = _(
        "{path}: no {kind} has the words {text}, so that change waits",
        path=path,
        kind=term(change.item.kind),
        text=quoted(change.item.line),
    )
    return Finding(
        "unmatched-change",
        WARNING,
        message,
        _("correct the words in {path}, or delete that change", path=path),
        path,
    )


def guessed_rewording(old: Item, new: Item) -> Finding:
    message = _(
        "{text} stands where {other_text} did, so it has that item's details",
        text=quoted(new.text),
        other_text=quoted(old.text),
    )
    return Finding(
        "taken-as-reworded", WARNING, message, _("if it is another item, close it and add it again")
    )
