"""Setting the goal, and asking, pausing and resolving questions."""

from collections.abc import Sequence

from git_alltoone.locale import N_, _
from git_alltoone.locale.terms import term
from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.refs import find_live
from git_alltoone.model.changes import ADDED, Change
from git_alltoone.model.errors import NeedsYes
from git_alltoone.model.items import GOAL, OPEN, PAUSED, QUESTION, REPLACED, RESOLVED, Item, by_key
from git_alltoone.project.project import Project
from git_alltoone.records.item_fields import changed
from git_alltoone.saving.outcome import Outcome, Planned, carry_out, closing
from git_alltoone.saving.placing import Placing
from git_alltoone.text.cleaning import clean, quoted
from git_alltoone.text.escaping import printable
from git_alltoone.text.secrets import mask


def set_goal(project: Project, text: str, yes: bool = False) -> Outcome:
    goal = Item(GOAL, " ".join(clean(text, N_("the goal")).splitlines()))

    def plan(memory: Memory) -> Planned:
        if memory.goal in ("", goal.text):
            return goal, [Change(goal, ADDED)]
        if not (yes or is_guessed(project, memory.goal)):
            raise NeedsYes(_("Replace the goal {goal}?", goal=quoted(memory.goal)))
        return goal, [Change(Item(GOAL, memory.goal), REPLACED, goal.text)]

    return carry_out(project, "set", plan)


def is_guessed(project: Project, goal: str) -> bool:
    """Whether it is only what `init` takes from the README or the manifest. Nobody chose that."""
    from html import unescape

    from git_alltoone.project.new_memory import guessed_goal  # Only a new goal needs these.

    return unescape(goal) == guessed_goal(project)


def add_question(project: Project, text: str, paths: Sequence[str] = ()) -> Outcome:
    """Asking a paused question again opens it."""
    words, placing = Item(QUESTION, clean(text, N_("the question")), status=OPEN), Placing(project)
    stored = placing.stored(paths)

    def plan(memory: Memory) -> Planned:
        question, added = placing.added(words, stored, AllDetails(memory))
        old = by_key(memory.live(QUESTION)).get(question.key)
        if old and old.status == PAUSED:
            opened = changed(old, status=OPEN)
            return question, [opened._replace(fields=opened.fields + added.fields)]
        return question, [added]

    return carry_out(project, ADDED, plan)


def pause_question(project: Project, ref: str) -> Outcome:
    def plan(memory: Memory) -> Planned:
        question = find_live(memory, QUESTION, ref)
        return question, [changed(question, status=PAUSED)]

    return carry_out(project, PAUSED, plan)


def resolve_question(project: Project, ref: str, answer: str = "") -> Outcome:
    answer = clean(answer, N_("the answer"), required=False)
    return carry_out(project, RESOLVED, lambda memory: closing(memory, QUESTION, ref, RESOLVED, answer))


def question_lines(project: Project) -> list[str]:
    from git_alltoone.project.reading import read

    questions = read(project).memory.live(QUESTION)
    return [
        f"{q.id}  {printable(mask(q.text))}" + (f"  [{term(PAUSED)}]" if q.status == PAUSED else "")
        for q in questions
    ]
