"""A plan: a nested Markdown checklist, as the changes that add all its tasks. Pure."""

import re
from collections.abc import Callable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from textwrap import dedent

from git_alltoone.formats import vocabulary
from git_alltoone.formats.nested_fields import split_label
from git_alltoone.locale import N_, _
from git_alltoone.memory.details import AllDetails, also_in, fields_between, set_details, with_typed
from git_alltoone.memory.identity import Identities
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.refs import NoMatch, find_among, find_any
from git_alltoone.memory.task_board import board_of, subtask
from git_alltoone.model.changes import ADDED, Change
from git_alltoone.model.errors import Refusal
from git_alltoone.model.fields import LISTS, REF, ROWS, Details, rows_of
from git_alltoone.model.items import QUESTION, TASK, Closed, Item
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.cleaning import clean, quoted

MOST_TASKS = 500
_DEEPEST = 20
_MARKDOWN = ("markdown", "md")

_BULLET = r"(?:[-*+•]|\d{1,4}[.)、])"
_TICKS = "xXхХ✓✔√"
# `[]word` is code, and `[x](url)` a link.
_BOX = rf"\[([^\w\]]|[{_TICKS}]|(?=](?:\*?(?: |$)|[^\x00-\x7f])))](?![(\[:])"
_BOXED = re.compile(rf"( *)(?:{_BULLET} *)?{_BOX}(?:\*(?= ))? *(.*)")
_BOLD_BOX = re.compile(r"\*\*(\[.?])(.*?)\*\*")
_PLAIN = re.compile(rf"( *){_BULLET} +()(.*)")
_PRIORITY = re.compile(r"^[\[(][Pp]([0-4])[\])] *| *[\[(（][Pp]([0-4])[\])）]$")


class Step(NamedTuple):
    line: int
    text: str
    parent: int | None  # Its place in the plan.
    is_ticked: bool
    nested: list[str]  # The lines under it that are no tasks.


class Planned(NamedTuple):
    tasks: list[tuple[int, Item]]  # Each with its depth.
    changes: list[Change]
    ticked: int
    closed: list[Item]  # Left out, since the plan has added them before.


def read_plan(text: str) -> list[Step]:
    """Where there are checkboxes they are the tasks, and otherwise the bullets are."""
    text = text.removeprefix("\ufeff").replace("\xa0", " ").replace("\u3000", "  ")
    text = _BOLD_BOX.sub(r"\1\2", text)
    lines = list(_outside_code(text.expandtabs(4).splitlines()))
    pattern = _BOXED if any(_BOXED.match(line) for line, is_code in lines if not is_code) else _PLAIN
    steps: list[Step] = []
    above: list[tuple[int, int]] = []  # The open tasks' indents and places, the outermost first.
    for number, (line, is_code) in enumerate(lines, 1):
        indent, found = len(line) - len(line.lstrip()), None if is_code else pattern.match(line)
        while line.strip() and above and above[-1][0] >= indent:
            above.pop()
        if found and not (pattern is _PLAIN and above and _field(line)[0]):
            steps.append(Step(number, found[3], above[-1][1] if above else None, found[2] in set(_TICKS), []))
            above.append((indent, len(steps) - 1))
        elif above:
            steps[above[-1][1]].nested.append(line.rstrip())
        if len(steps) > MOST_TASKS or len(above) > _DEEPEST:
            message = _("a plan may have {most} tasks, on {levels} levels", most=MOST_TASKS, levels=_DEEPEST)
            raise Refusal(message, _("split it"))
    return steps


Paths = tuple[str, ...]
# Gives a task its package and its paths: those typed under it, or else its parent's, if that is in the plan.
Placer = Callable[[Item, Sequence[str], Paths | None], tuple[Item, Paths]]


def plan_changes(
    memory: Memory, steps: list[Step], top: Item | None = None, placed: Placer = lambda task, *__: (task, ())
) -> Planned:
    """A task that is open already gains what the plan says of it. One that is ticked is left out.

    While any of them is open the plan is under way, and so those that have been closed are left out too.
    """
    planned = _planned(memory, steps, top, placed, is_under_way=True)
    is_open = Identities(memory).live
    if planned.closed and not any(is_open(task) for __, task in planned.tasks):
        return _planned(memory, steps, top, placed)
    return planned


def _added_before(all_details: AllDetails, memory: Memory, task: Item, above: Item | None) -> Item | None:
    """What the task is called now, if memory has had it under the same parent. It may be closed."""
    known = all_details.identities.known
    if not (all_details.identities.live(now := known(task)) or memory.endings(now)):
        return None
    parents = [known(Item(TASK, text)).key for text in all_details.of(now).parent]
    return now if parents == ([known(above).key] if above else []) else None


def _planned(
    memory: Memory, steps: list[Step], top: Item | None, placed: Placer, is_under_way: bool = False
) -> Planned:
    all_details, parents = AllDetails(memory), {task.item.key: task.parent for task in board_of(memory).tasks}
    items: dict[int, Item] = {}
    wanted: dict[Item, Details] = {}
    refs: list[tuple[int, str]] = []
    holders: list[Item | None] = []  # For each step, the task that its subtasks go under.
    named, closed = list[Item](), list[Item]()
    for at, step in enumerate(steps):
        parent = top if step.parent is None else holders[step.parent]
        with _At(step):
            words, given, after = _parts(step)
            named.append(Item(TASK, words))
            if not step.is_ticked:
                above = wanted[parent].paths if parent and parent != top else None
                item, own = placed(Item(TASK, clean(words, N_("the task"))), given.pop("in", ()), above)
                item = subtask(item, parent, parents)
                head = top if step.parent is None else named[step.parent]
                old = _added_before(all_details, memory, item, head) if is_under_way else None
                item = named[at] = old or item
                if old and not all_details.identities.live(old):
                    closed.append(old)
                    holders.append(parent)
                    continue
                if item in wanted:
                    message = _("an earlier line has the task {text} too", text=quoted(item.text))
                    raise Refusal(message, _("give them other words, or put each under a box of its own"))
                items[at] = item
                parents.setdefault(item.key, parent)
                details = also_in(with_typed(all_details.if_open(item), given), own)
                wanted[item] = details._replace(parent=(parent.text,)) if parent else details
                refs += ((at, ref) for ref in after)
        holders.append(items.get(at, parent))
    for at, ref in refs:
        with _At(steps[at]):
            if other := _awaited(memory, steps, items, at, ref):
                name, details = "after" if other.kind == TASK else "questions", wanted[items[at]]
                texts = tuple(dict.fromkeys((*getattr(details, name), other.text)))
                wanted[items[at]] = details._replace(**{name: texts})  # type: ignore[arg-type]
    _refuse_circles(memory, wanted)
    depths = {item: _depth(item, parents) for item in wanted}
    ticked = sum(step.is_ticked for step in steps)
    return Planned([(depths[i], i) for i in wanted], _changes(all_details, wanted), ticked, closed)


class _At:
    """Makes a refusal name the step's line."""

    def __init__(self, step: Step) -> None:
        self._line = step.line

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        if isinstance(error, Refusal):
            raise Refusal(
                _("line {line}: {cause}", line=self._line, cause=error.message), error.fix
            ) from None


def _outside_code(lines: list[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is in a fence or a comment. A fence around the whole plan is none."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    fences = [at for at in filled if lines[at].startswith("```")]
    is_closed_early = (
        len(fences) > 2 and lines[fences[1]].strip() == "```" and lines[fences[0]].strip("`") not in _MARKDOWN
    )
    if fences and (fences[0], fences[-1]) == (filled[0], filled[-1]) and not is_closed_early:
        lines[filled[0]] = lines[filled[-1]] = ""
    end = ""
    for line in lines:
        was_in, bare = bool(end), line.strip()
        if end:
            end = "" if (end in bare if end == "-->" else bare.startswith(end)) else end
        elif bare.startswith(("```", "~~~")) and bare[:3] not in bare[3:].lstrip(bare[0]):
            end = bare[:3]
        elif bare.startswith("<!--") and "-->" not in bare:
            end = "-->"
        yield line, was_in or bool(end)


def _field(line: str) -> tuple[str, str]:
    """The name and the value, if the line has one of details.md's labels for a task."""
    label, value = split_label(re.sub(rf"^ *(?:{_BULLET} +)?", "", line))
    name = vocabulary.meaning("fields", label)
    is_known = name in ("after", "questions") or (
        name in ROWS and ROWS[name] in rows_of(TASK) and ROWS[name].shape != REF
    )
    return (name, value.lstrip("*_ ") if label.startswith(("*", "_")) else value) if is_known else ("", "")


def _parts(step: Step) -> tuple[str, dict[str, list[str]], list[str]]:
    """Its words, its fields, and a REF for each thing that it waits for."""
    given: dict[str, list[str]] = {}
    if found := _PRIORITY.search(step.text.strip()):
        given["priority"] = [found[1] or found[2]]
    after, detail = [], []
    for line, is_code in _outside_code(["", *step.nested, "."]):
        name, value = ("", "") if is_code else _field(line)
        if name in ("after", "questions"):
            after.append(value)
        elif name and name != "description":
            key = ROWS[name].key
            given[key] = [
                *(given.get(key, ()) if name in LISTS else ()),
                value.strip("`") if ROWS[name].is_code else value,
            ]
        else:
            detail.append(" " * (len(line) - len(line.lstrip())) + value if name else line)
    if text := dedent("\n".join(detail[1:-1])).strip():
        given["detail"] = [text]
    return _PRIORITY.sub("", step.text.strip()), given, after


def _awaited(memory: Memory, steps: list[Step], items: dict[int, Item], at: int, ref: str) -> Item | None:
    """A task beside it comes first, then any of the plan, then memory. None if it is ticked in the plan."""
    ref = ref.strip().strip('"`')
    others = {n: Item(TASK, _parts(step)[0]) for n, step in enumerate(steps) if n != at}
    beside = {n: item for n, item in others.items() if steps[n].parent == steps[at].parent}
    for group in (beside, {n: items.get(n, item) for n, item in others.items()}):
        is_whole = group is not beside or not any(item.text == ref for item in others.values())
        named = [item for item in group.values() if is_whole or item.text == ref]
        if found := find_among(list(dict.fromkeys(named)), ref):
            return items.get(next(n for n, item in group.items() if item == found))
    try:
        known = find_any(memory, (TASK, QUESTION), ref)
    except NoMatch as error:
        raise Refusal(error.message, _("give a few words of one task or question, a line for each")) from None
    return known.item if isinstance(known, Closed) else known


def _refuse_circles(memory: Memory, wanted: dict[Item, Details]) -> None:
    """A task waits for its subtasks, and they wait for all that it comes after."""
    board = board_of(memory)
    known = {task.item.text: task.details for task in board.tasks if not board.circles}
    known |= {item.text: details for item, details in wanted.items()}
    graph: TopologicalSorter[tuple[str, str]] = TopologicalSorter()
    for text, details in known.items():
        graph.add(("end", text), ("start", text))
        own = (other for other in details.after if other in known)
        graph.add(("start", text), *(("end", other) for other in own))
        for parent in details.parent[:1]:
            graph.add(("start", text), ("start", parent))
            graph.add(("end", parent), ("end", text))
    try:
        graph.prepare()
    except CycleError as error:
        texts = list(dict.fromkeys(text for __, text in error.args[1]))
        if any(Item(TASK, text) in wanted for text in texts):
            message = _(
                "these tasks would wait for each other: {texts}", texts=", ".join(map(quoted, texts[:5]))
            )
            raise Refusal(message, _("take out one of their waits")) from None


def _changes(all_details: AllDetails, wanted: dict[Item, Details]) -> list[Change]:
    """A wait for a task further down is set once that has been added."""
    added, later, to_come = [], list[Change](), {item.text for item in wanted}
    for item, details in wanted.items():
        to_come.remove(item.text)
        first = details._replace(after=tuple(text for text in details.after if text not in to_come))
        old = all_details.if_open(item)
        first = first._replace(after=tuple(dict.fromkeys((*old.after, *first.after))))
        added.append(Change(item, ADDED, fields=fields_between(old, first)))
        later += set_details(item, first, details)
    return added + later


def _depth(item: Item, parents: dict[str, Item | None]) -> int:
    depth, parent = 0, parents.get(item.key)
    while parent and depth < _DEEPEST:
        depth, parent = depth + 1, parents.get(parent.key)
    return depth
