"""What a Markdown memory file says outside its lists of items, a line for each block."""

from git_alltoone.formats import markdown, vocabulary
from git_alltoone.formats.list_file import HOW, ListFile, is_placeholder, is_table_head
from git_alltoone.text.escaping import unescape


def statements(text: str) -> list[str]:
    """Every bullet and paragraph of a file such as conventions.md, but for our own introduction."""
    blocks = [block for section in markdown.parse(text.lstrip("\ufeff")).sections for block in section.blocks]
    return without_ours([_line(block) for block in blocks if not is_placeholder(block)], "intro.conventions")


def remarks(*list_files: ListFile) -> list[str]:
    """The free text of a handoff, and the other files' bullets that are no items, so that none is hidden."""
    return without_ours([line for list_file in list_files for line in _remarks(list_file)], "backlog_pointer")


def _remarks(list_file: ListFile) -> list[str]:
    """Text in a section that we don't know comes with its heading."""
    lines = []
    for at, (section, role) in enumerate(zip(list_file.document.sections, list_file.roles, strict=True)):
        label = f"{section.title}: " if section.title and (role.inherited or not role.name) else ""
        for number, block in enumerate(section.blocks):
            if (at, number) in list_file.entries or (list_file.dated and block.kind != markdown.BULLET):
                continue
            if role.name == HOW and not _is_appended(section, block):
                continue
            is_frame = is_placeholder(block) or (
                block.kind == markdown.ROW and is_table_head(section, number)
            )
            if not is_frame and (line := _line(block)):
                lines.append(label + line)
    return lines


def _is_appended(section: markdown.Section, block: markdown.Block) -> bool:
    """A bullet after the numbered steps that end a handoff was added at the file's end, and is no step."""
    return block.kind == markdown.BULLET and section.blocks[0].raw[0].isdigit() and not block.raw[0].isdigit()


def _line(block: markdown.Block) -> str:
    if block.kind == markdown.BULLET:
        bullet = markdown.read_bullet(block.raw)
        return " ".join([*(["[x]"] if bullet.ticked else []), unescape(bullet.text), *bullet.detail.split()])
    text = markdown.unwrap(block.raw.splitlines())
    return "" if text.startswith("<!--") or not any(map(str.isalnum, text)) else unescape(text)


def without_ours(lines: list[str], key: str) -> list[str]:
    ours = tuple(vocabulary.spellings("texts", key))
    return [line for line in lines if line and not line.endswith(ours)]
