"""A plan that is a Markdown checklist of numbered tasks, as spec-kit and Kiro write it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from textwrap import dedent

from git_alltoone.formats import markdown
from git_alltoone.importers import cues, headings, records
from git_alltoone.importers.boxes import BOX, lines_outside_code
from git_alltoone.importers.found import LIVE, UNCLEAR, UNNAMED, Found, Source, Ticket
from git_alltoone.importers.outline import split_field, unfenced
from git_alltoone.importers.prose import read_prose
from git_alltoone.importers.trackers.tickets import read_tickets
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.fields import LAST, NO_DETAILS, Details
from git_alltoone.model.items import DONE, DROPPED
from git_alltoone.text.escaping import unescape

PHASE = r"(?i)\W*(?:phase|fase|stage|milestone|user story|фаза|этап|[阶階]段|第.{1,3}[阶階]段|フェーズ)"

_HEADING = re.compile(r" {0,3}(#{1,6}) +(.*?)[ #]*$")
_TICKS = "xXхХ✓✔√✅"
_LEVELS = 20
_AFTER_NUMBER = r"(?:[*_`\]]*[.:：)、]|[*_`\]]+|(?=[\s\u3400-\u9fff])|$)(?:[*_]+(?=\s))?(?: +[—–-](?= ))?\s*"
_ONLY_TASKS = (
    r"(?:(?:implementation|all|the|main|core|detailed) )?(?:tasks?|plan)(?: list| breakdown)?|"
    r"(?:список )?задачи?|план(?: реализации)?|(?:实[施现])?(?:任务|计划)(?:列表|清单)?|タスク(?:一覧)?"
)


@dataclass(eq=False)
class Step:
    """A task, or the heading of a phase."""

    id: str
    title: str
    mark: str = ""  # What stands in its box.
    state: str = LIVE
    parent: "Step | None" = None
    is_phase: bool = False
    is_optional: bool = False
    lines: list[str] = field(default_factory=list)  # Its detail.
    details: Details = NO_DETAILS  # Its `after` has the ids of other steps.


@dataclass
class Checklist:
    steps: list[Step]
    rest: str  # The text that belongs to no step.
    passed: list[str]  # The open boxes that are no tasks.


@dataclass(eq=False)
class _Section:
    level: int
    title: str
    above: "_Section | None"
    lines: list[tuple[str, bool]] = field(default_factory=list)  # Each, and whether it is outside code.

    def line_up(self) -> list["_Section"]:
        """The outermost first."""
        return [*(self.above.line_up() if self.above else ()), self]


def read_plans(sources: list[Source], format_name: str, read: Callable[[str], Checklist]) -> Found:
    tickets, notes, passed, unsorted = list[Ticket](), [], list[str](), []
    plans: Counter[str] = Counter()
    for source in sources:
        checklist, plan = read(source.text), _plan_name(source)
        plans[plan] += 1
        plan = source.folder if plans[plan] > 1 else plan
        for step in checklist.steps:
            tickets.append(_ticket(step, format_name, plan, len(tickets)))
        notes += read_prose(
            Source(plan, checklist.rest), f"{format_name}:{plan}/tasks.md", headings.ASIDE
        ).notes
        passed += (f"{source.name}: {text}" for text in checklist.passed)
        unsorted += [] if checklist.steps else [source.name]
    if not tickets:
        message = _(
            "{name} has no tasks in the form of {format_name}", name=sources[0].name, format_name=format_name
        )
        raise Refusal(message, _("for any other Markdown, run: git alltoone import handoff FILE"))
    return read_tickets(tickets)._replace(notes=notes, passed=passed, unsorted=tuple(unsorted))


def read_checklist(text: str, number: str, in_headings: bool = False) -> Checklist:
    """`number` is the pattern of a task's id. With `in_headings`, a heading that has one is a task."""
    return _Reader(text, number, in_headings).checklist


def _plan_name(source: Source) -> str:
    """A feature is known by its folder."""
    stem = source.name.rpartition("/")[2].rpartition(".")[0]
    if stem and stem.casefold() != "tasks":
        return f"{source.folder.rpartition('/')[2]}/{stem}".lstrip("/")
    title = re.search(r"(?m)^# [^:：\n]*(?:[:：]| - ) *(\S.*)", source.text)
    return source.folder.rpartition("/")[2] or (title[1].strip()[:60] if title else UNNAMED)


def _ticket(step: Step, format_name: str, plan: str, at: int) -> Ticket:
    label = "" if step.is_phase or step.id.startswith("box") else step.id
    origin = ", ".join(filter(None, (f"{format_name}: {plan}", label, "optional" * step.is_optional)))
    text = re.sub(r"\n{3,}", "\n\n", dedent("\n".join(step.lines))).strip()
    details = step.details._replace(
        description=f"{text}\n\n({origin})".strip(),
        put=LAST if step.is_optional or _is_put_off(step.title) else step.details.put,
        parent=(f"{plan}#{step.parent.id}",) if step.parent else (),
        after=tuple(f"{plan}#{name}" for name in step.details.after),
    )
    return Ticket(
        format_name, step.id, step.title, f"[{step.mark}]", step.state, details.description, details, (at,),
        plan=plan, under=step.parent.title if step.parent else "", is_phase=step.is_phase,
    )  # fmt: skip


class _Reader:
    def __init__(self, text: str, number: str, in_headings: bool) -> None:
        self.number = re.compile(rf"[*_`\[]*(?:Task +)?({number}){_AFTER_NUMBER}")
        self.steps: list[Step] = []
        self.rest: list[str] = []
        self.passed: list[str] = []
        self.ids: Counter[str] = Counter()
        self.phases: dict[_Section, Step] = {}
        sections = list(_sections(unfenced(text.strip())))
        self.tops = sum(section.level == 1 for section in sections)
        numbered = {section for section in sections if any(map(self._has_number, section.lines))}
        titled = {one for one in sections if in_headings and self._split(_unmarked(one.title)[1])[0]}
        self.tasks = titled - {above for one in numbered for above in one.line_up()}
        self.working = {self._group(section) or section for section in numbered | self.tasks}
        headed: dict[_Section, Step] = {}
        for section in sections:
            owner = next((headed[one] for one in reversed(section.line_up()) if one in headed), None)
            if section in self.tasks:
                owner = headed[section] = self._headed_task(section, owner)
            else:
                (owner.lines if owner else self.rest).append(f"{'#' * section.level} {section.title}".strip())
            self._read(section, owner)
        for step in reversed(headed.values()):
            step.state = step.state or _state_of(step, [one for one in self.steps if one.parent is step])
        for phase in self.phases.values():
            states = {step.state for step in self.steps if step is not phase and _top(step) is phase}
            phase.state = LIVE if states & {LIVE, UNCLEAR} else DONE if DONE in states else DROPPED
        self.checklist = Checklist(self.steps, "\n".join(self.rest), self.passed)

    def _split(self, text: str) -> tuple[str, str]:
        """The id, if there is one, and the words."""
        struck = "~~" * text.startswith("~~")
        found = self.number.match(text := text.removeprefix(struck).lstrip(f"{cues.TICKS}\ufe0f "))
        words = text[found.end() :] if found else text
        words = words.replace("**", "", 1) if words.count("**") % 2 else words
        return found[1] if found else "", struck + words

    def _has_number(self, line: tuple[str, bool]) -> bool:
        return bool(line[1] and (box := BOX.match(line[0])) and self._split(box["text"])[0])

    def _group(self, section: _Section) -> _Section | None:
        """The heading that is its tasks' parent: a phase, or else the nearest with a subject."""
        line = [one for one in section.line_up() if one.level > (self.tops == 1)]
        line = [one for one in line if one not in self.tasks]
        phase = next(
            (
                one
                for one in line
                if re.match(PHASE, one.title) and re.search(r"\d|[阶階]段|[:：]", one.title)
            ),
            None,
        )
        subjects = (
            one for one in reversed(line) if not re.fullmatch(_ONLY_TASKS, cues.plain_words(one.title))
        )
        return phase or next(subjects, None)

    def _phase(self, section: _Section) -> Step | None:
        if not (group := self._group(section)):
            return None
        if group not in self.phases:
            title = (
                re.sub(r"\s*(?:🎯.*|[✅⚠🚧⏳].*)$", "", group.title.lstrip(f"{cues.TICKS}\ufe0f "))
                or group.title
            )
            said = [
                line
                for line, is_text in group.lines
                if is_text and re.match(r"\*\*[^*]+(?:\*\*[:：]|[:：]\*\*)", line)
            ]
            self.phases[group] = self._add(
                "phase", cues.marked_state(title)[1] or title, is_phase=True, lines=said
            )
        return self.phases[group]

    def _add(self, name: str, title: str, is_phase: bool = False, lines: list[str] | None = None) -> Step:
        self.ids[name] += 1
        name = name if self.ids[name] == 1 and name not in ("box", "phase") else f"{name}-{self.ids[name]}"
        self.steps.append(Step(name, unescape(title).strip(), is_phase=is_phase, lines=lines or []))
        return self.steps[-1]

    def _task(self, mark: str, text: str, parent: Step | None) -> Step:
        name, words = self._split(text)
        marked, bare = cues.marked_state(words) if words else (LIVE, words)
        is_ticked = bool(mark.strip()) and mark.strip()[0] in _TICKS
        is_struck = words.startswith("~~")
        # In `Add the status: cancelled` those are the task's own words. A mark there has a capital.
        is_own_words = words.startswith(bare) and words[len(bare) :].islower()
        marked = LIVE if is_own_words and not re.search(r"\*\*|\[", words[len(bare) :]) else marked
        step = self._add(name or "box", bare if is_struck else words)
        step.mark, step.parent = mark.strip(), parent
        step.state = DONE if is_ticked else DROPPED if is_struck or marked == DROPPED else LIVE
        return step

    def _headed_task(self, section: _Section, owner: Step | None) -> Step:
        mark, text = _unmarked(section.title)
        state, bare = cues.marked_state(text)
        step = self._task(mark, bare if state == DONE else text, owner or self._phase(section))
        step.state = step.state or (DONE if state in (DONE, UNCLEAR) else LIVE)
        return step

    def _read(self, section: _Section, owner: Step | None) -> None:
        """`owner` is the task whose heading it stands under."""
        titles = (one.title for one in section.line_up()[2:] or [section] if one not in self.tasks)
        is_aside = any(map(_is_aside, titles))
        is_work = owner or not self.working or (self._group(section) or section) in self.working
        above: list[tuple[int, Step]] = []
        is_wrapped, label = False, ""
        for line, is_text in section.lines:
            indent, box = len(line) - len(line.lstrip()), BOX.match(line) if is_text else None
            while line.strip() and above and above[-1][0] >= indent:
                above.pop()
            name, words = self._split(box["text"]) if box else ("", "")
            is_fresh = name and not (is_aside and name in self.ids)
            is_task = is_fresh or above or (is_work and not is_aside and not _is_aside(label))
            if box and is_task and re.search(r"\w", words) and len(above) < _LEVELS:
                parent = above[-1][1] if above else owner or self._phase(section)
                step = self._task(box["mark"], box["text"], parent)
                step.is_optional, is_wrapped = bool(box["optional"]), True
                above.append((indent, step))
                continue
            is_wrapped = is_wrapped and bool(above) and is_text and _goes_on(line)
            if is_wrapped:
                above[-1][1].title = markdown.unwrap([above[-1][1].title, unescape(line)])
            elif above:
                above[-1][1].lines.append(line)
            else:
                (owner.lines if owner else self.rest).append("" if line == "---" else line)
                label = label if box or not line.strip() else cues.label_of(line.strip().removeprefix("- "))
            if box and not box["mark"].strip() and box["text"]:
                self.passed.append(box["text"])


def _sections(text: str) -> Iterator[_Section]:
    section = _Section(0, "", None)
    for line, is_text in lines_outside_code(text):
        if is_text and (heading := _HEADING.match(line)):
            yield section
            above = next(one for one in reversed(section.line_up()) if one.level < len(heading[1]))
            section = _Section(len(heading[1]), heading[2], above)
        else:
            section.lines.append((line, is_text))
    yield section


def _unmarked(title: str) -> tuple[str, str]:
    """What stands in a heading's box, and its text without the box."""
    box = re.search(rf"(?:^|(?<= ))(?:- )?\[([ {_TICKS}])\] *", title)
    return (box[1], (title[: box.start()] + title[box.end() :]).strip()) if box else ("", title)


def _state_of(step: Step, subtasks: list[Step]) -> str:
    """Of a task that is a heading: by its status, or else by its own boxes."""
    status = records.field([split_field(line.strip().removeprefix("- ")) for line in step.lines], "status")
    mark, status = _unmarked(status)
    if mark.strip() or status:
        return DONE if mark.strip() else cues.status_state(status) if not mark else LIVE
    if subtasks:
        return LIVE if any(one.state == LIVE for one in subtasks) else DONE
    marks = [box["mark"].strip() for box in map(BOX.match, step.lines) if box]
    return DONE if marks and all(mark and mark[0] in _TICKS for mark in marks) else LIVE


def _is_put_off(title: str) -> bool:
    """By a mark such as `[DEFERRED]`, `(postponed: no data yet)` or ` - on hold`."""
    return any(map(cues.is_put_off, re.split(r"[\[\]()（）:：]| [—–-] ", title)[1:]))


def _is_aside(title: str) -> bool:
    """Boxes under it say when the work is good, and are not the work."""
    words = r"(?i)criteria|checklist|checkpoint|definition of done|критери|чек-?лист|验收|检查清单"
    return bool(title) and (headings.heading_role(title) == headings.ASIDE or bool(re.search(words, title)))


def _goes_on(line: str) -> bool:
    """Whether an indented line is the rest of a task's wrapped title."""
    is_block = re.match(r"\s*(?:[-*+_>|]|\d+[.)] )", line)
    return bool(line.strip()) and not is_block and not split_field(line)[0]


def _top(step: Step) -> Step:
    return _top(step.parent) if step.parent else step
