"""The formats that are free-form Markdown: a handoff file, OpenCode's state, and a memory bank."""

import re

from git_alltoone.importers import cues
from git_alltoone.importers.boxes import boxes_left
from git_alltoone.importers.found import Found, Source
from git_alltoone.importers.headings import ASIDE
from git_alltoone.importers.lines import goal
from git_alltoone.importers.listed_twice import with_ticks_shared
from git_alltoone.importers.outline import read_outline, split_field, statements
from git_alltoone.importers.prose import read_prose
from git_alltoone.model.items import DECISION, GOAL, TASK

# A memory bank's files, the one to believe first.
_BANK = ("projectbrief", "brief", "productcontext", "activecontext", "progress")
_ROLES = {"decisionlog": DECISION, "decisions": DECISION, "todo": TASK}
_SET_ASIDE = ("archive", "archived", "template", "templates")

_BRIEF = r"brief|бриф|описание проекта|项目简[介报]"
_ABOUT_THE_PROJECT = (
    r"project (?:overview|summary|description|vision|goals?)|what (?:this|the) (?:project )?is|what is this|"
    r"о проекте|(?:обзор|описание|суть) проекта|项目(?:概述|简介|概览|概况|描述)"
)
_OVERVIEW = r"overview|summary|description|vision|about|обзор|описание|概述|简介"


def read_handoff(sources: list[Source]) -> Found:
    return _read(sources, "handoff")


def read_opencode(sources: list[Source]) -> Found:
    return _read(sources, "opencode")


def read_memory_bank(sources: list[Source]) -> Found:
    ordered = sorted(sources, key=lambda source: (*_BANK, _stem(source)).index(_stem(source)))
    return _read(ordered, "memory-bank")


def _read(sources: list[Source], format_name: str) -> Found:
    files = [read_prose(source, f"{format_name}:{source.name}", _role(source)) for source in sources]
    entries = with_ticks_shared([file.entries for file in files])
    unsorted = [title for file in files for title in file.unsorted]
    if all(entry.item.kind != GOAL for entry in files[0].entries) and (overview := _overview(sources[0])):
        heading, text = overview
        entries.insert(0, goal(text))
        unsorted = [title for title in unsorted if title != f"{sources[0].name}: {heading}"]
    passed = [line for file in files for line in file.passed]
    for source, file in zip(sources, files, strict=True):
        passed += (f"{source.name}: {text}" for text in boxes_left(source.text, entries, file.doubts))
    return Found(
        entries,
        [note for file in files for note in file.notes],
        [doubt for file in files for doubt in file.doubts],
        unsorted=tuple(unsorted),
        passed=passed,
    )


def _stem(source: Source) -> str:
    return "".join(filter(str.isalpha, source.name.rpartition("/")[2].rpartition(".")[0].lower()))


def _role(source: Source) -> str:
    if any(folder in _SET_ASIDE for folder in source.name.lower().split("/")[:-1]):
        return ASIDE
    return _ROLES.get(_stem(source), "")


def _overview(source: Source) -> tuple[str, str] | None:
    """The heading and the sentence that say what the project is. They stand in for a missing goal."""
    parts = [part for part in read_outline(source.text).root.walk() if part.title]
    is_brief = bool(parts and re.search(_BRIEF, f"{source.name} {parts[0].title}".casefold()))
    names = f"{_ABOUT_THE_PROJECT}|{_OVERVIEW}" if is_brief else _ABOUT_THE_PROJECT
    about = [part for part in parts if re.fullmatch(names, cues.plain_words(part.title))]
    for part in about + (parts[:1] if is_brief else []):
        for text in statements(part.blocks):
            is_remark = re.match(r"(?i)this (?:file|document)|[\[(<]", text) or cues.says_nothing(text)
            if not is_remark and not split_field(text)[0]:
                return part.title, text
    return None
