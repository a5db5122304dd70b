"""The table of decisions in handoff.md, whatever other columns it has been given."""

from git_alltoone.formats import vocabulary
from git_alltoone.formats.item_lines import is_struck_out
from git_alltoone.formats.markdown import is_placeholder, read_row
from git_alltoone.model.items import DECISION, Item
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.escaping import escape_cell, unescape_cell


class Columns(NamedTuple):
    what: int = 0
    why: int = 1
    width: int = 2


def is_head(raw: str) -> bool:
    return {"what", "why"} <= {vocabulary.meaning("columns", cell) for cell in read_row(raw)}


def read_head(raw: str) -> Columns:
    names = [vocabulary.meaning("columns", cell) for cell in read_row(raw)]
    if "what" in names and "why" in names:
        return Columns(names.index("what"), names.index("why"), len(names))
    return Columns(width=max(2, len(names)))


def write_head(lang: str) -> list[str]:
    what, why = (vocabulary.word("columns", name, lang) for name in ("what", "why"))
    return [f"| {what} | {why} |", "|---|---|"]


def read_decision(raw: str, columns: Columns) -> Item | None:
    cells = read_row(raw)
    if len(cells) > columns.width:  # A bar that nobody escaped belongs to the last cell's text.
        cells = read_row(raw, columns.width)
    cells += [""] * (columns.width - len(cells))
    what, why = cells[columns.what], cells[columns.why]
    if not what.strip("—–- ") or is_placeholder(what) or is_struck_out(what):
        return None
    others = [cell for at, cell in enumerate(cells) if cell and at not in columns[:2]]
    detail = f"  - {'; '.join(others)}\n" if others else ""
    return Item(DECISION, unescape_cell(what), unescape_cell(why), detail=detail)


def write_decision(item: Item, columns: Columns) -> str:
    cells = [""] * columns.width
    cells[columns.what], cells[columns.why] = escape_cell(item.text), escape_cell(item.reason)
    return f"| {' | '.join(cells)} |"
