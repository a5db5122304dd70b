"""Changing one item: the use cases behind the write verbs, for every front door."""

import os
from collections.abc import Callable, Sequence

from git_alltoone.memory.details import Cards, fields_between
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.refs import already_closed, find, find_live
from git_alltoone.memory.task_board import board_of
from git_alltoone.model.changes import ADDED, NOTE, REMOVED, Change
from git_alltoone.model.details import YES
from git_alltoone.model.errors import NeedsYes, Refusal
from git_alltoone.model.items import (
    DECISION,
    DONE,
    DROPPED,
    FILE,
    GOAL,
    LESSON,
    OPEN,
    PAUSED,
    QUESTION,
    REOPENED,
    REPLACED,
    RESOLVED,
    REVOKED,
    SUPERSEDED,
    Closed,
    Item,
    by_key,
)
from git_alltoone.model.notes import CONVENTION
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.project import Project
from git_alltoone.records.item_fields import changed
from git_alltoone.saving.write import write
from git_alltoone.text.cleaning import clean, quoted


class Outcome(NamedTuple):
    item: Item
    did: str  # Such as "added" or "done"; "unchanged" if memory said so already.
    version: int
    is_waiting: bool  # In the backlog.
    notices: list[str]
    made_ready: tuple[Item, ...] = ()  # The tasks that waited for nothing else.

    def text(self) -> str:
        item = self.item
        name = item.kind if item.kind in (GOAL, NOTE, CONVENTION) else f"{item.kind} {item.id}"
        line = f"{name} {self.did}: {quoted(item.text)}"
        if self.is_waiting:
            line += " (it waits in the backlog)"
        return "\n".join([line, *(f"now ready: {task.id}  {quoted(task.text)}" for task in self.made_ready)])


# What a verb makes of memory: the item that it is about, and the changes.
Planned = tuple[Item, list[Change]]


def set_goal(project: Project, text: str, yes: bool = False) -> Outcome:
    goal = Item(GOAL, " ".join(clean(text, "the goal").splitlines()))

    def plan(memory: Memory) -> Planned:
        if memory.goal in ("", goal.text):
            return goal, [Change(goal, ADDED)]
        if not yes:
            raise NeedsYes(f"Replace the goal {quoted(memory.goal)}?")
        return goal, [Change(Item(GOAL, memory.goal), REPLACED, goal.text)]

    return carry_out(project, "set", plan)


def decide(
    project: Project,
    what: str,
    why: str,
    supersedes: str | Sequence[str] = (),
    yes: bool = False,
    rejected: Sequence[str] = (),
    pin: bool = False,
) -> Outcome:
    decision = Item(DECISION, clean(what, "the decision"), clean(why, "the reason"))
    refs = [supersedes] if isinstance(supersedes, str) else supersedes
    ruled_out = [clean(text, "what was rejected") for text in rejected]
    alike: list[Item] = []

    def plan(memory: Memory) -> Planned:
        found = [find(memory, DECISION, ref) for ref in refs if ref]
        for ending in found:
            if isinstance(ending, Closed) and ending.successor != decision.line:
                raise already_closed(ending)
        old = by_key(item for item in found if isinstance(item, Item))
        if decision.key in old:
            raise Refusal("a decision can't supersede itself", "give the new decision or its new reason")
        if old and not yes:
            raise NeedsYes(f"Supersede the decision {' and '.join(quoted(d.line) for d in old.values())}?")
        endings = [Change(item, SUPERSEDED, decision.line) for item in old.values()]
        cards = Cards(memory)
        known = cards.if_open(decision)
        is_pinned = pin or known.pinned or any(cards.of(item).pinned for item in old.values())
        details = known._replace(rejected=(*known.rejected, *ruled_out), pinned=YES if is_pinned else "")
        alike.extend(_on_the_same_subject(decision, [d for d in memory.live(DECISION) if d.key not in old]))
        return decision, [*endings, Change(decision, ADDED, fields=fields_between(known, details))]

    done = carry_out(project, ADDED, plan)
    if not alike:
        return done
    listed = "".join(f"\n  {item.id}  {quoted(item.line)}" for item in alike)
    how = f"if this one takes the place of one, run the same command with: --supersedes {alike[0].id} --yes"
    return done._replace(notices=[*done.notices, f"also in force on this subject:{listed}\n{how}"])


def _on_the_same_subject(decision: Item, others: list[Item]) -> list[Item]:
    if not others:
        return []
    from git_alltoone.text.overlap import on_subject  # Only a decision needs it.

    return on_subject(decision.text, [other for other in others if other.key != decision.key], 3)


def revoke(project: Project, ref: str, yes: bool = False) -> Outcome:
    def plan(memory: Memory) -> Planned:
        decision, changes = closing(memory, DECISION, ref, REVOKED)
        if changes and not yes:
            raise NeedsYes(f"Revoke the decision {quoted(decision.line)}?")
        return decision, changes

    return carry_out(project, REVOKED, plan)


def add_question(project: Project, text: str) -> Outcome:
    """Asking a paused question again opens it."""
    question = Item(QUESTION, clean(text, "the question"), status=OPEN)

    def plan(memory: Memory) -> Planned:
        old = by_key(memory.live(QUESTION)).get(question.key)
        is_paused = old and old.status == PAUSED
        return question, [changed(old, status=OPEN) if old and is_paused else Change(question, ADDED)]

    return carry_out(project, ADDED, plan)


def pause_question(project: Project, ref: str) -> Outcome:
    def plan(memory: Memory) -> Planned:
        question = find_live(memory, QUESTION, ref)
        return question, [changed(question, status=PAUSED)]

    return carry_out(project, PAUSED, plan)


def resolve_question(project: Project, ref: str, answer: str = "") -> Outcome:
    answer = clean(answer, "the answer", required=False)
    return carry_out(project, RESOLVED, lambda memory: closing(memory, QUESTION, ref, RESOLVED, answer))


def add_file(project: Project, path: str, role: str, yes: bool = False, start: str = "") -> Outcome:
    """`path` is from the folder `start`, or else from the project's root."""
    file = Item(FILE, existing_path(project, path, start), clean(role, "the role"))

    def plan(memory: Memory) -> Planned:
        old = by_key(memory.live(FILE)).get(file.key)
        if old is None or old.reason == file.reason:
            return file, [Change(file, ADDED)]
        if old.reason and not yes:
            raise NeedsYes(f"Rewrite the role of {quoted(old.text)}, now {quoted(old.reason)}?")
        return file, [changed(old, role=file.reason)]

    return carry_out(project, ADDED, plan)


def existing_path(project: Project, path: str, start: str = "") -> str:
    if not project.holds(found := key_path(project, clean(path, "the path"), start)):
        raise Refusal(
            f"{quoted(path)} is not a file or folder in {project.root}", "give the path of one that is"
        )
    return found


def remove_file(project: Project, path: str, start: str = "") -> Outcome:
    def plan(memory: Memory) -> Planned:
        listed = by_key(memory.live(FILE)).get(Item(FILE, key_path(project, path, start)).key)
        return closing(memory, FILE, listed.id if listed else path, DROPPED)

    return carry_out(project, REMOVED, plan)


def lesson_of(text: str, cause: str = "", fix: str = "", topic: str = "") -> Item:
    cause, fix, topic = (clean(part, required=False) for part in (cause, fix, topic))
    return Item(LESSON, clean(text, "the lesson"), cause, fix=fix, topic=" ".join(topic.split()))


def add_lesson(project: Project, lesson: Item) -> Outcome:
    return carry_out(project, ADDED, lambda _: (lesson, [Change(lesson, ADDED)]))


def keep(project: Project, item: Item) -> None:
    """Readers show an item that only one twin still has, though the next write would take it for deleted."""
    write(project, lambda _: [Change(item, REOPENED)])


def closing(memory: Memory, kind: str, ref: str, state: str, answer: str = "") -> Planned:
    """Closing an item twice in the same way is a retry, and in another way a mistake."""
    found = find(memory, kind, ref)
    if isinstance(found, Item):
        return found, [Change(found, state, answer=answer)]
    if found.state != state:
        raise already_closed(found)
    item = found.item
    return item, [Change(item, state, answer=answer)] if answer else []


def carry_out(project: Project, did: str, plan: Callable[[Memory], Planned]) -> Outcome:
    planned: list[tuple[Memory, Item]] = []

    def changes_to(memory: Memory) -> list[Change]:
        item, changes = plan(memory)
        planned.append((memory, item))
        return changes

    memory, files, notices, _ = write(project, changes_to)
    before, item = planned[0]
    is_waiting = item.key in by_key(memory.backlog)
    freed = _made_ready(before, memory) if memory.details and did in (DONE, DROPPED, RESOLVED) else ()
    return Outcome(item, did if files else "unchanged", memory.header.version, is_waiting, notices, freed)


def _made_ready(before: Memory, after: Memory) -> tuple[Item, ...]:
    blocked = {task.item.key for task in board_of(before).tasks if task.waits_for}
    return tuple(
        task.item for task in board_of(after).tasks if task.item.key in blocked and not task.waits_for
    )


def key_path(project: Project, path: str, start: str) -> str:
    """From the root, with forward slashes. A folder keeps the slash that was typed after it."""
    typed = path.replace("\\", "/")
    places = [
        os.path.normpath(os.path.join(folder, typed)) for folder in (start or project.root, project.root)
    ]
    place = next(filter(os.path.lexists, places), places[0])
    if not project.holds(place):  # It may be spelt through a link to the project's folder.
        place = os.path.join(os.path.realpath(os.path.dirname(place)), os.path.basename(place))
    if os.path.splitdrive(place)[0] != os.path.splitdrive(project.root)[0]:
        return typed
    return os.path.relpath(place, project.root).replace(os.sep, "/") + ("/" if typed.endswith("/") else "")
