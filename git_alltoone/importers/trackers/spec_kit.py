"""The tasks.md of spec-kit: phases of tasks numbered from T001, one file for each feature."""

import re
from collections.abc import Iterator
from itertools import pairwise

from git_alltoone.importers.boxes import lines_outside_code
from git_alltoone.importers.found import LIVE, UNCLEAR, Found, Source
from git_alltoone.importers.trackers.checklists import PHASE, Checklist, Step, read_checklist, read_plans

_ID = r"T-?\d{1,4}(?:[a-zA-Z]\d?|[._]\d{1,2})?(?![A-Za-z\d])"
_RANGE = rf"(?<![A-Za-z\d])({_ID})(?:\s*(?:[-–—~]|\.\.+|to|through)\s*({_ID}))?"
_LIST = rf"(?:{_RANGE}(?:[\s,，、&+/*`]|and\b|и\b|和)*)+"
_WAITS = (
    r"depends? (?:up)?on|dependenc(?:y|ies)|deps|requires?|blocked by|waits? for|after|"
    r"зависит от|после|依[赖賴][于於]?"
)
_STORY = r"(?i)user story|\bUS ?\d|истори|用[户戶]故事|使用者故事|ユーザーストーリー"


def read_spec_kit(sources: list[Source]) -> Found:
    return read_plans(sources, "spec-kit", _read)


def _read(text: str) -> Checklist:
    checklist = read_checklist(text, rf"{_ID}|(?<=Task )\d+(?:\.\d+)?", in_headings=True)
    ids = [step.id for step in checklist.steps if re.fullmatch(_ID, step.id)]
    after: dict[str, list[str]] = {}
    for step in checklist.steps:
        said = "\n".join([step.title, *([] if step.is_phase else step.lines)])
        for found in re.finditer(rf"(?i:{_WAITS})[\s*:：(]*(?P<ids>{_LIST})", said):
            after.setdefault(step.id, []).extend(_named(found["ids"], ids))
        _take_marks(step)
    for later, first in _stated_waits(checklist.rest, ids):
        after.setdefault(later, []).extend(first)
    for phase, first in _phase_waits([s for s in checklist.steps if s.is_phase and re.match(PHASE, s.title)]):
        after.setdefault(phase, []).extend(first)
    for step in checklist.steps:
        step.details = step.details._replace(after=tuple(after.get(step.id, ())))
    return checklist


def _take_marks(step: Step) -> None:
    if step.is_phase and (found := re.search(r"\s*[(（](?:[^()（）]{1,12}[:：] *)?P(\d)[)）]", step.title)):
        step.title = step.title.replace(found[0], "")
        step.details = step.details._replace(priority=min(found[1], "4"))
    elif marks := re.match(r"(?:[*`]*\[(?:P|US ?\d+\w?)\][*`]*:?\s*)+(?=\S)", step.title):
        step.title = step.title[marks.end() :]
        step.lines.append(marks[0].strip())
    if step.mark == "-" and step.state == LIVE:
        step.state = UNCLEAR  # Some mean "skipped" by it, and others "begun".


def _named(text: str, ids: list[str]) -> list[str]:
    """The tasks in `T001, T004-T007`."""
    named: list[str] = []
    for first, last in re.findall(_RANGE, text):
        named += ids[ids.index(first) : ids.index(last) + 1] if first in ids and last in ids else [first]
    return named


def _stated_waits(text: str, ids: list[str]) -> Iterator[tuple[str, list[str]]]:
    """From lines such as `T008 blocks T009`. One that says more, or says it of two pairs, is only a note."""
    for line, is_text in lines_outside_code(text):
        if not is_text or re.search(r"(?i)parallel|\b(?:not?|independent\w*)\b|n't|并行|параллель", line):
            continue
        for clause in re.split(r"[;；。]|\. ", line[:1000]):
            backwards = re.split(rf"(?i)\b(?:{_WAITS})\b|依[赖賴]", clause)
            forwards = re.split(r"(?i)\b(?:blocks?|before|блокирует)\b|→|->", clause)
            is_plain = len(backwards) == 1 or (len(backwards), len(forwards)) == (2, 1)
            sides = backwards[::-1] if len(backwards) > 1 else forwards
            if is_plain and not any(re.search(rf"{_ID}.*,.*{_ID}", side) for side in sides[1:-1]):
                for first, later in pairwise(_named(side, ids) for side in sides):
                    yield from ((one, first) for one in later)


def _phase_waits(phases: list[Step]) -> Iterator[tuple[str, list[str]]]:
    """Phases go in order, but for those of user stories, which need only what comes before them all."""
    base: list[str] = []
    stories: list[str] = []
    for phase in phases:
        if re.search(_STORY, phase.title):
            yield phase.id, base
            stories.append(phase.id)
        else:
            yield phase.id, stories or base
            base, stories = [phase.id], []
