"""What the next agent is told: the briefing, its short form, and the same as data."""

from collections.abc import Callable, Sequence

from git_alltoone.briefing.as_json import deed_json, session_json, work_json
from git_alltoone.briefing.git_state import ask_work
from git_alltoone.briefing.layout import CAP, Briefing, lay_out
from git_alltoone.briefing.model import Resumed
from git_alltoone.briefing.previous_chat import Quoted, previous_chat
from git_alltoone.briefing.scratch import read_scratch
from git_alltoone.briefing.sections import sections_of, task_tail
from git_alltoone.formats import prose
from git_alltoone.health.check import check
from git_alltoone.memory.as_json import item_json, task_json
from git_alltoone.memory.memory import last_sessions
from git_alltoone.model import names
from git_alltoone.model.changes import NOTE
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.findings import WARNING, Broken, Finding, health_json
from git_alltoone.model.items import DECISION, FILE, LESSON, QUESTION, Item
from git_alltoone.model.notes import CONVENTION, PRIVATE, visible_to
from git_alltoone.model.stale_marks import Claim, Stale, claims_of
from git_alltoone.project.project import KeptByOpenCode, Project
from git_alltoone.recall.for_briefing import long_term_for
from git_alltoone.stale.marks import find_stale, live_claims, stale_json
from git_alltoone.tasks.team_view import Others, ask_others, shared_view
from git_alltoone.text.cleaning import clipped
from git_alltoone.text.secrets import mask

_LISTS = {"decisions": DECISION, "questions": QUESTION, "files": FILE, "lessons": LESSON}


def resume(project: Project, reader: str = PRIVATE, is_complete: bool = False, session: str = "") -> Resumed:
    """Raises Broken. With `is_complete` it waits for git's status even in a large work tree.

    `session` is the host's id of the chat that asks, if it is known.
    """
    asked_others, asked_work = ask_others(project), ask_work(project, is_complete)
    reading, findings, history = check(project)
    others, sessions = asked_others(), last_sessions(reading.memory) if reading else []
    work = asked_work(others.branches, sessions)
    if reading is None:
        raise Broken(findings)
    scratch = ""
    try:
        scratch = read_scratch(project) if reader == PRIVATE else ""
    except Unreadable as error:
        findings.append(Finding("scratch-unreadable", WARNING, error.message, error.fix))
    shared = shared_view(reading.memory, others)
    step = shared.board.next
    long_term, faults = long_term_for(project, reading.memory, step.item.text if step else "", reader)
    resumed = Resumed(reading, findings + faults, history, scratch, shared, others, work, long_term, reader)
    is_quoted = reader == PRIVATE and reading.settings["previous_chat"]
    quoted, also_read = previous_chat(project, reading.lang, session) if is_quoted else (Quoted(), [])
    return resumed._replace(stale=_stale(project, resumed), previous_chat=quoted, also_read=also_read)


def resume_either(
    find: Callable[[], Project], reader: str = PRIVATE, is_complete: bool = False
) -> tuple[Project, Resumed]:
    """Like `resume` on the project that `find` gives, and reads OpenCode's state where that is the memory."""
    try:
        project = find()
    except KeptByOpenCode as kept:
        from git_alltoone.health import opencode  # It loads the importers.

        reading, findings, history = opencode.read(kept.project)
        return kept.project, Resumed(reading, findings, history, "", shared_view(reading.memory, Others()))
    return project, resume(project, reader, is_complete)


def briefing(resumed: Resumed, cap: int = CAP) -> str:
    return laid_out(resumed, cap).text


def laid_out(resumed: Resumed, cap: int = CAP) -> Briefing:
    """The briefing, and what had no room in it."""
    say, header = resumed.say, resumed.reading.memory.header
    title = say("title", project=clipped(header.project, 80), version=header.version)
    head = [title, say("data"), "", *_goal_and_next(resumed, with_id=True), *_branch(resumed)]
    foot = [*_lag(resumed), *_pause(resumed), say("ask")]
    return lay_out(head, sections_of(resumed), foot, resumed.reading.lang, cap)


def brief(resumed: Resumed) -> str:
    """Goal, decided, in progress, next and the question, in five lines at most."""
    say, memory, board = resumed.say, resumed.reading.memory, resumed.shared.board
    answers = {task.item: resumed.answers(task, 160) for task in board.tasks if task.answers}

    def summary(key: str, items: Sequence[Item]) -> list[str]:
        texts = [clipped(item.text, 160) + answers.get(item, "") for item in items[:3]]
        if len(items) > 3:
            texts.append(say("more", count=len(items) - 3))
        return [f"{say(key)}: {'; '.join(texts)}"] if items else []

    goal, step = _goal_and_next(resumed)
    started = [task.item for task in board.tasks if task.claim and not task.closed_in]
    count = [say("warning_count", count=len(resumed.findings))] if resumed.findings else []
    ready = [] if started else [task.item for task in board.tasks if task.is_ready][1:]
    middle = (
        summary("decided", memory.live(DECISION)[::-1]) + summary("tasks", started) + summary("ready", ready)
    )
    return "\n".join([goal, *middle, step, " ".join([*count, *_pause(resumed), say("ask")])]) + "\n"


def as_json(resumed: Resumed) -> dict[str, object]:
    """Complete, backlog included."""
    reading, memory, board = resumed.reading, resumed.reading.memory, resumed.shared.board
    long_term, last = resumed.long_term, last_sessions(memory)
    return {
        "version": memory.header.version,
        "project": mask(memory.header.project),
        "lang": reading.lang,
        "goal": mask(memory.goal),
        "next": board.next and task_json(board.next),
        "todo": list(map(task_json, board.tasks)),
        **{key: [item_json(i, board.cards.of(i)) for i in memory.live(kind)] for key, kind in _LISTS.items()},
        "elsewhere": list(map(deed_json, resumed.shared.elsewhere)),
        "missing_here": [
            {"where": home, "count": len(found)} for home, found in resumed.shared.lacking.items()
        ],
        "work": work_json(resumed.work),
        "stale": stale_json(resumed.stale.values()),
        "previous_chat": list(resumed.previous_chat.lines),
        "previous_chat_may_be_open": resumed.previous_chat.may_be_open,
        "conventions": list(map(mask, resumed.conventions)),
        "global_conventions": list(map(mask, long_term.conventions)),
        "next_step_lessons": list(map(item_json, long_term.lessons)),
        "notes": list(map(mask, prose.remarks(*reading.parsed.list_files))),
        "remembered": [{"id": n.id, "text": mask(n.text), "date": n.day} for n in long_term.notes],
        "last_session": mask("\n".join(filter(None, map(resumed.session_note, last)))),
        "sessions": list(map(session_json, resumed.sessions)),
        "scratch": mask(resumed.scratch),
        "behind": resumed.history.behind,
        "changed_files": list(resumed.history.changed),
        "health": health_json(resumed.findings),
    }


def _stale(project: Project, resumed: Resumed) -> dict[str, Stale]:
    """Of all that a briefing may show."""
    memory, cards = resumed.reading.memory, resumed.shared.board.cards
    notes = list(resumed.long_term.notes)
    if resumed.conventions:
        from git_alltoone.formats.notes import parse  # Many projects have none.

        conventions = parse(resumed.reading.parsed.texts[names.CONVENTIONS], CONVENTION)
        notes += (note for note in conventions if note.scope in visible_to(resumed.reader))
    shown = {note.text for note in notes}
    carded = (item for item in memory.details.items() if item.kind == NOTE and item.text not in shown)
    claims = [*live_claims(memory), *(claim for note in notes for claim in claims_of(note))]
    claims += (Claim(item) for item in carded if cards.of(item).pinned)
    found = find_stale(project, resumed.reading, resumed.history.head, claims, "briefing")
    return {stale.claim.item.id: stale for stale in found}


def _goal_and_next(resumed: Resumed, with_id: bool = False) -> list[str]:
    say, board = resumed.say, resumed.shared.board
    if task := board.next:
        step = clipped(resumed.line(task.item), 700) + (
            task_tail(resumed, task) if with_id else resumed.answers(task)
        )
    else:
        step = say("none_ready" if board.tasks else "no_next")
    return [
        f"{say('goal')}: {clipped(resumed.reading.memory.goal, 900) or say('no_goal')}",
        f"{say('next')}: {step}",
    ]


def _branch(resumed: Resumed) -> list[str]:
    say, work = resumed.say, resumed.work
    parts = [say("branch", branch=work.branch or say("detached"))]
    if work.ahead or work.behind:
        parts.append(say("distance", ahead=work.ahead, behind=work.behind, default=work.default))
    if work.operation:
        parts.append(say("operation", operation=work.operation))
    return [clipped("; ".join(parts))] if work.is_in_git else []


def _pause(resumed: Resumed) -> list[str]:
    return [resumed.say("on_pause")] if any(f.code == "paused" for f in resumed.findings) else []


def _lag(resumed: Resumed) -> list[str]:
    history = resumed.history
    if not history.behind:
        return []
    files = [clipped(path, 60) for path in history.changed[:12]]
    if history.changed_count > 12:
        files.append(resumed.say("more", count=history.changed_count - 12))
    return [resumed.say("behind", count=history.behind, files=", ".join(files) or "0")]
