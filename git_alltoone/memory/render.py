"""From one memory back to the files' texts."""

from git_alltoone.formats import json_text, list_file_writer, markdown, state, vocabulary
from git_alltoone.formats.lessons import read_lessons, with_lessons
from git_alltoone.formats.list_file import ListFile, read_list_file
from git_alltoone.formats.record_file import SEAL, write_body
from git_alltoone.formats.templates import empty_file
from git_alltoone.memory.listing import listing_of, order_in, seal_of
from git_alltoone.memory.memory import NO_DISPUTES, QUEUED, Memory
from git_alltoone.memory.parsed_files import ParsedFiles
from git_alltoone.model import names
from git_alltoone.model.items import (
    DECISION,
    FILE,
    FOLDED,
    GOAL,
    LESSON,
    QUESTION,
    RESOLVED,
    TASK,
    TICKED,
    Items,
    View,
    goal_list,
    of_kind,
)  # fmt: skip
from git_alltoone.text.dates import same_time

# A write measures the same memory that it then saves, so the last rendering is kept.
_last: list[tuple[Memory, ParsedFiles, str, dict[str, str]]] = []


def render_hot(memory: Memory, parsed: ParsedFiles, lang: str) -> dict[str, str]:
    for known, files, language, texts in _last[:]:
        if known is memory and files is parsed and language == lang:
            return dict(texts)
    _last[:] = [(memory, parsed, lang, texts := _render_hot(memory, parsed, lang))]
    return dict(texts)


def _render_hot(memory: Memory, parsed: ParsedFiles, lang: str) -> dict[str, str]:
    list_files = (parsed.handoff, parsed.decisions, parsed.questions)
    texts = {list_file.name: _list_file(list_file, memory, lang) for list_file in list_files}
    if memory.backlog and "backlog.md" not in texts[names.HANDOFF]:
        eol = markdown.line_end(texts[names.HANDOFF])
        last = "" if texts[names.HANDOFF].endswith("\n") else eol
        texts[names.HANDOFF] += f"{last}{eol}{vocabulary.word('texts', 'backlog_pointer', lang)}{eol}"
    return texts | {names.STATE: _state(memory, parsed)}


def render(memory: Memory, parsed: ParsedFiles, lang: str) -> dict[str, str]:
    texts = render_hot(memory, parsed, lang) | render_cold(memory, parsed, lang)
    is_same = all(text == parsed.texts.get(name) for name, text in texts.items())
    if is_same and not memory.records.is_changed:
        return texts
    old = parsed.texts.get(names.RECORDS, "")
    body = write_body(memory.records.lines(), listing_of(memory))
    if is_same and body == memory.records.file.body:  # A seal alone is not worth a commit.
        return texts
    file, order = memory.records.file, order_in(memory)
    mark = seal_of(body, memory, texts, order or "")
    at = file.sealed_at if mark == file.seal else "".join(memory.header.updated.split())[:40]
    # A seal says that the files alone show all that the records do.
    can_be_sealed = order is not None and memory.disputes._replace(orphans=(), guessed=()) == NO_DISPUTES
    seal = f"{SEAL}{mark} {at}".rstrip() + "\n" if can_be_sealed else ""
    return texts | {names.RECORDS: (body + seal).replace("\n", markdown.line_end(old[:200]))}


def render_cold(memory: Memory, parsed: ParsedFiles, lang: str) -> dict[str, str]:
    """A file that doesn't exist is made only when there is something to put in it."""
    backlog = parsed.backlog
    if not backlog.text and memory.backlog:
        backlog = read_list_file(names.BACKLOG, empty_file(names.BACKLOG, lang))
    texts = {
        names.BACKLOG: _without_old_marks(_list_file(backlog, memory, lang)),
        names.ARCHIVE: memory.archive.text(lang, empty_file(names.ARCHIVE, lang)),
        names.DETAILS: memory.details.text(lang, empty_file(names.DETAILS, lang)),
        names.LESSONS: _lessons(memory, parsed.texts.get(names.LESSONS, ""), lang),
    }
    return {name: text for name, text in texts.items() if text}


def _without_old_marks(backlog: str) -> str:
    if "<!-- " not in backlog:
        return backlog
    from git_alltoone.memory.migration import without_marks  # Migrated memory has none.

    return without_marks(backlog)


def verify(memory: Memory, texts: dict[str, str]) -> None:
    for name in texts.keys() & {names.HANDOFF, names.DECISIONS, names.QUESTIONS, names.BACKLOG}:
        list_file_writer.verify(name, texts[name], _lists(name, memory))


def _lists(name: str, memory: Memory) -> dict[str, Items]:
    if name == names.BACKLOG:
        return {TICKED: (), RESOLVED: ()} | {kind: of_kind(memory.backlog, kind) for kind in QUEUED}
    if name == names.DECISIONS:
        return {DECISION: of_kind(memory.hot, DECISION), FOLDED: memory.folded}
    if name == names.QUESTIONS:
        return {RESOLVED: (), QUESTION: of_kind(memory.hot, QUESTION)}
    lists = {kind: of_kind(memory.hot, kind) for kind in (FILE, DECISION, TASK, QUESTION, LESSON)}
    return {GOAL: goal_list(memory.goal), TICKED: memory.spent, RESOLVED: ()} | lists


def _list_file(list_file: ListFile, memory: Memory, lang: str) -> str:
    header = memory.header if list_file.name == names.HANDOFF else None
    if header and same_time(header.updated, list_file.view.header.updated):
        header = header._replace(updated=list_file.view.header.updated)
    return list_file_writer.rewrite(list_file, _lists(list_file.name, memory), lang, header, memory.renested)


def _state(memory: Memory, parsed: ParsedFiles) -> str:
    lists = {GOAL: goal_list(memory.goal), TASK: of_kind(memory.hot, TASK), FILE: of_kind(memory.hot, FILE)}
    data = state.with_view(parsed.state.data, View(memory.header, lists))
    if data["updated"] == parsed.state.view.header.updated:
        data["updated"] = parsed.state.data["updated"]
    data[state.RESUME_LOG] = list(memory.log)
    if memory.triggers or state.TRIGGERS in data:
        data[state.TRIGGERS] = list(memory.triggers)
    if memory.records.is_changed or memory.records.file.text:
        data = {"format": 0, **data} | {"format": max(state.FORMAT, data.get("format", 0))}
    return parsed.state.text if data == parsed.state.data else json_text.rewrite(parsed.state.text, data)


def _lessons(memory: Memory, text: str, lang: str) -> str:
    stored, wanted = set(read_lessons(text)), set(memory.lessons)
    if stored == wanted:
        return text
    new = [lesson for lesson in memory.lessons if lesson not in stored]
    gone = {item.key for item in stored - wanted}
    return with_lessons(text or empty_file(names.LESSONS, lang), lang, new, gone, memory.lessons)
