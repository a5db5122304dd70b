"""The last step of a merge: what a side typed, and the result has no place for, stays as a quotation.

It takes odd edits on both sides: a remark after a status that the other side changed, say, or a heading
whose removal turns the other side's prose into items.
"""

from collections.abc import Iterator

from git_alltoone.formats import vocabulary
from git_alltoone.formats.list_file import ListFile, is_placeholder, is_table_head, read_list_file
from git_alltoone.formats.markdown import ROW, is_table_rule
from git_alltoone.text.escaping import escape

# Two clones may have run `init` in different languages. Our own title is nothing that they typed.
_TITLED = ("decisions", "questions", "backlog", "archive", "lessons", "conventions")


def with_leftovers(text: str, base: ListFile | None, ours: ListFile, theirs: ListFile) -> str:
    known = _lines(text) | _lines(base.text if base else "")
    typed = [
        (label, lines)
        for side in (ours, theirs)
        for label, raw in _free_text(side, known)
        if (lines := [line for line in raw.split("\n") if _bare(line) not in known])
    ]
    if not typed:
        return text
    # A remark on an item's own line is no line of the file.
    list_files = filter(None, (base, read_list_file(ours.name, text)))
    known = {
        line
        for list_file in list_files
        for entry in list_file.entries.values()
        for line in _lines(entry.item.detail)
    }
    known |= {f"# {title}" for key in _TITLED for title in vocabulary.spellings("texts", f"title.{key}")}
    quotes = set()
    for label, lines in typed:
        if lost := [line.strip() for line in lines if _bare(line) not in known]:
            quotes.add("".join(f"> {line}\n" for line in (label, *lost) if line))
    return "\n".join([text, *sorted(quotes)])


def _free_text(list_file: ListFile, known: set[str]) -> Iterator[tuple[str, str]]:
    """All that is not an item's own text, with the line of the item that it stands under."""
    for at, section in enumerate(list_file.document.sections):
        if section.title and not vocabulary.meaning("headings", section.title):
            yield "", section.heading.partition("\n")[0]
        for index, block in enumerate(section.blocks):
            if entry := list_file.entries.get((at, index)):
                if entry.item.detail:
                    yield escape(entry.item.line), entry.item.detail
            elif block.kind == ROW and (is_table_rule(block.raw) or is_table_head(section, index)):
                continue
            elif not _lines(block.raw) <= known and not is_placeholder(block):
                yield "", block.raw


def _lines(text: str) -> set[str]:
    return {"", *map(_bare, text.split("\n"))}


def _bare(line: str) -> str:
    return line.lstrip(" \t>-*+").strip()
