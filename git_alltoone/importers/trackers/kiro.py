"""The tasks.md of a Kiro spec: tasks numbered 1, 1.1, 1.2, one file for each feature."""

import re
from collections.abc import Iterator
from contextlib import suppress

from git_alltoone.formats import json_text
from git_alltoone.importers.found import LIVE, Found, Source
from git_alltoone.importers.trackers.checklists import Checklist, read_checklist, read_plans
from git_alltoone.model.changes import FIRST
from git_alltoone.model.errors import Refusal

_ID = r"\d{1,3}(?:\.\d{1,3}){0,4}[a-z]?(?!\.?\d)"
_DEPENDS = r"(?im)^[\s*_-]*(?:depends(?: on)?|dependencies|blocked by|зависит от|依赖)[*_]*[:：](.*)"
_WAVES = r'(?m)^ *```\w*\n(\s*\{\s*"waves"[^`]*)```'


def read_kiro(sources: list[Source]) -> Found:
    return read_plans(sources, "kiro", _read)


def _read(text: str) -> Checklist:
    checklist = read_checklist(
        text, rf"(?=\d+\w?[*_]*[.:：)、]){_ID}"
    )  # Not the number in `100 users can log in`.
    steps = {step.id: step for step in checklist.steps}
    after: dict[str, list[str]] = {}
    required: list[str] = []
    for wave in _waves(checklist.rest):
        after |= dict.fromkeys(wave, required)
        required = [name for name in wave if name in steps and not steps[name].is_optional] or required
    if after:
        checklist.rest = re.sub(_WAVES, "", checklist.rest)
    for step in checklist.steps:
        # Kiro often leaves 2.1 at the margin, beside 2.
        if not step.parent or step.parent.is_phase:
            step.parent = steps.get(step.id.rpartition(".")[0], step.parent)
        if step.title.startswith("* "):
            step.title, step.is_optional = step.title[2:], True
        said = " ".join(re.findall(_DEPENDS, "\n".join(step.lines)))
        named = re.findall(rf"(?<![\w.]){_ID}(?![^\W_])", re.sub(r"\([^()]*\)", "", said))
        is_begun = step.mark == "-" and step.state == LIVE
        step.details = step.details._replace(after=(*named, *after.get(step.id, ())), put=FIRST * is_begun)
    return checklist


def _waves(text: str) -> Iterator[list[str]]:
    """Of the dependency graph: the tasks of each wave wait for the wave before."""
    for block in re.findall(_WAVES, text)[:1]:
        with suppress(Refusal, TypeError, KeyError):  # A graph of another form stays a note.
            yield from [list(map(str, wave["tasks"])) for wave in json_text.read_object("", block)["waves"]]
