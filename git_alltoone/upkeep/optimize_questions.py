"""What upkeep leaves to the user, because doing it would lose something or be a guess."""

from datetime import date

from git_alltoone.checks.files import KEY_FILE_MISSING, OVER_LIMIT, upkeep
from git_alltoone.history.log import log
from git_alltoone.locale import N_, _
from git_alltoone.locale.terms import term
from git_alltoone.memory.load import read_memory
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.parsed_files import if_readable, parse_files
from git_alltoone.model.items import DECISION, PAUSED, QUESTION, TASK, Item, by_key
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.stale_marks import Stale
from git_alltoone.project.project import Project
from git_alltoone.saving.draft import Draft, Written
from git_alltoone.text.cleaning import quoted
from git_alltoone.text.dates import iso_date
from git_alltoone.upkeep.cleaning import look_alikes

_CLOSE = {TASK: "todo drop {}", QUESTION: "question resolve {}", DECISION: "revoke {} --yes"}
_ASKED = {
    KEY_FILE_MISSING: N_("Take it off the list?"),
    OVER_LIMIT: N_("Close or shorten some items, or raise the limit?"),
    "closed-and-listed": N_("Which is right?"),
    "goal-disputed": N_("Which is the goal?"),
}


class Question(NamedTuple):
    code: str
    text: str
    command: str  # It names an item by its id, never by its text, so it is safe to paste into a shell.


def questions(project: Project, draft: Draft, cleaned: Written) -> list[Question]:
    memory, settings = cleaned.memory, draft.budget.settings
    found = [
        Question(
            "untouched",
            _(
                "the {kind} {text} has not changed for {days} days. Is it still open?",
                kind=term(item.kind),
                text=quoted(item.text),
                days=days,
            ),
            _close(item),
        )
        for item, days in _ages(project, draft, memory)
        if days >= settings["stale_days"]
    ]
    found += [
        Question(
            "look-alike",
            _(
                "the {kind} {text} looks like the later {other_text}. Close the first?",
                kind=term(one.kind),
                text=quoted(one.line),
                other_text=quoted(other.line),
            ),
            _close(one),
        )
        for one, other in look_alikes(memory)
    ]
    parsed = parse_files({**draft.files, **cleaned.files})
    for finding in upkeep(parsed, memory, settings, project.holds):
        command = finding.fix
        if finding.code == OVER_LIMIT:
            command = f"git alltoone config limits.{finding.subject} NUMBER"
        found.append(Question(finding.code, f"{finding.message}. {_(_ASKED.get(finding.code, ''))}", command))
    return found


def stale_question(stale: Stale) -> Question:
    item = stale.claim.item
    text = _(
        "the {kind} {text} may be out of date: {why}. Does it still hold?",
        kind=term(item.kind),
        text=quoted(item.line),
        why=stale.why,
    )
    return Question("stale", text, f"git alltoone confirm {stale.claim.id}")


def _close(item: Item) -> str:
    return "git alltoone " + _CLOSE[item.kind].format(item.id)


def _ages(project: Project, draft: Draft, memory: Memory) -> list[tuple[Item, int]]:
    """The days since each task and open question last changed. A task has no date, so only git knows."""
    items = by_key(item for kind in (TASK, QUESTION) for item in memory.live(kind) if item.status != PAUSED)
    days = {key: iso_date(item.date) for key, item in items.items()}
    if project.repo:
        committed = if_readable(parse_files, draft.head.files)
        past = read_memory(committed, "") if committed else None
        wanted = items.keys() & by_key((*past.hot, *past.backlog) if past else ())
        for version in log(project) if wanted else ():
            for key in wanted.intersection(change.item.key for change in version.changes):
                days[key] = version.commit.time.date().isoformat()
                wanted.remove(key)
            if not wanted:
                break
    ages = ((items[key], _days_between(day, memory.today)) for key, day in days.items())
    return sorted(ages, key=lambda pair: -pair[1])


def _days_between(day: str, today: str) -> int:
    try:
        return (date.fromisoformat(today) - date.fromisoformat(day)).days
    except ValueError:
        return 0
