"""The items in a table of somebody else's Markdown."""

import re

from git_alltoone.formats import markdown
from git_alltoone.importers import cues, records
from git_alltoone.importers.found import LIVE, FoundItem
from git_alltoone.importers.lines import read_entries
from git_alltoone.model.items import DECISION, DONE, FILE, QUESTION, RESOLVED, TASK
from git_alltoone.text.escaping import unescape_cell

_WORK = r"task|todo|step|action|feature|milestone|задача|шаг|任务|事项|功能"
_SUBJECT = rf"{_WORK}|what|item|title|question|lesson|path|file|что|вопрос|файл|путь|内容|问题|文件"
_DESCRIPTION = r"description|role|purpose|описание|роль|назначение|描述|说明|作用"
_CHOSEN = r"choice|chosen(?: option)?|what we chose|выбор|选择"
_DETAIL = r"|#|№|id|no\.?|priority|owner|effort|when|приоритет|优先级|序号|编号"

Cells = list[tuple[str, str]]


def read_table(kind: str, rows: list[str]) -> tuple[list[FoundItem], list[str]]:
    """The entries, and the rows below the head. With no `kind`, only the columns can say what it lists."""
    if len(rows) < 2 or not markdown.is_table_rule(rows[1]):
        return [], rows
    names = [cell.strip("*_ ").casefold() for cell in markdown.read_row(rows[0])]
    entries = []
    for row in rows[2:]:
        cells = list(zip(names, map(unescape_cell, markdown.read_row(row, len(names))), strict=False))
        entries += _read_row(kind or _kind(cells), cells)
    return entries, rows[2:]


def _kind(cells: Cells) -> str:
    if records.field(cells, "choice") and records.field(cells, "why"):
        return DECISION
    status = records.field(cells, "status")
    is_open = cues.status_state(status) == LIVE and not re.search("(?i)active|ready|new", status)
    return TASK if _cell(cells, _WORK) and is_open else ""


def _read_row(kind: str, cells: Cells) -> list[FoundItem]:
    subject, description = _cell(cells, _SUBJECT), _cell(cells, _DESCRIPTION)
    if kind == DECISION:
        return _decision(subject, cells)
    if kind == FILE:
        path = subject if "`" in subject else f"`{subject}`"
        return read_entries(FILE, f"{path} — {description}") if subject else []
    if not re.search(r"[^\W\d_]{2}", subject):
        subject = description or _topic(cells)
    return [_with_status(entry, cells) for entry in read_entries(kind, subject)] if kind else []


def _decision(subject: str, cells: Cells) -> list[FoundItem]:
    choices = [value for name, value in cells if records.means("choice", name)]
    if len(choices) > 1 and _cell(cells, _CHOSEN):
        subject, *choices = choices  # Beside a column for the choice, "Decision" names the topic.
    topic, choice = subject or _topic(cells), choices[0] if choices else ""
    what = choice or subject
    if markdown.is_placeholder(what) or cues.is_undecided(what) or not what.strip("-—.… "):
        return []
    if cues.says_nothing(what) and not (topic and choice):
        return []
    others = [(name, value) for name, value in cells if not records.means("choice", name)]
    return [records.read_record(topic, [("decision", choice), *others])]


def _topic(cells: Cells) -> str:
    """The first cell that is no number, date or the like, unless a known field comes before it."""
    for name, value in cells:
        if records.means("choice", name) or records.means("why", name):
            break
        if not re.fullmatch(_DETAIL, name) and not records.is_field(name):
            return value
    return ""


def _cell(cells: Cells, names: str) -> str:
    return next((value for name, value in cells if re.fullmatch(names, name)), "")


def _with_status(entry: FoundItem, cells: Cells) -> FoundItem:
    status = records.field(cells, "status")
    is_ticked = any(re.fullmatch(r"\[[xX]]|[✅✔✓☑]\ufe0f?", value) for _, value in cells)
    if is_ticked or _cell(cells, "answer|resolution|ответ|答案").strip("-—? "):
        state = DONE
    else:
        state = cues.status_state(status) if status.strip("[] 🔄") else LIVE
    return entry._replace(
        state=entry.state or (RESOLVED if (entry.item.kind, state) == (QUESTION, DONE) else state)
    )
