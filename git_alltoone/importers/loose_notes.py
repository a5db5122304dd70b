"""Folders of Markdown that an agent keeps for itself, cut into the texts of notes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from git_alltoone.formats import markdown
from git_alltoone.formats.lessons import spelt_lessons
from git_alltoone.model import bounds


def markdown_files(folder: Path) -> list[Path]:
    files = [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]
    return sorted(f for f in files if f.suffix.lower() == ".md" and f.is_file() and not f.is_symlink())


def entries(document: markdown.Document, file: Path) -> Iterator[tuple[markdown.Section, list[str]]]:
    """Each section with its texts: one in all, or one for each bullet where it is only a list."""
    for section, following in zip(document.sections, [*document.sections[1:], None], strict=True):
        yield section, list(_texts(section, following, file))


def _texts(section: markdown.Section, following: markdown.Section | None, file: Path) -> Iterator[str]:
    title = section.title.removeprefix("[+]").lstrip()
    if not section.blocks:
        if section.level > 1 and (following is None or following.level <= section.level):
            yield title
    elif all(block.kind == markdown.BULLET for block in section.blocks) and not spelt_lessons(section):
        for bullet in (markdown.read_bullet(block.raw) for block in section.blocks):
            box = "" if bullet.ticked is None else "[x] " if bullet.ticked else "[ ] "
            if bullet.text and not _is_index_line(bullet.text, file):
                yield f"{title}{': ' if title else ''}{box}{bullet.text}\n{bullet.detail}".strip()
    else:
        yield f"{title}\n{''.join(block.gap + block.raw for block in section.blocks).strip()}".strip()


def _is_index_line(text: str, file: Path) -> bool:
    link = re.match(r"\[[^]]*]\(<?([\w./-]+\.md)>?\)", text)
    return (
        file.name.lower() in ("index.md", "memory.md")
        and link is not None
        and (file.parent / link[1]).is_file()
    )


def cut(text: str) -> Iterator[str]:
    while len(text) > bounds.ITEM_CHARACTERS:
        end = (
            max(text.rfind(mark, 0, bounds.ITEM_CHARACTERS) for mark in "\n 。") + 1 or bounds.ITEM_CHARACTERS
        )
        yield text[:end]
        text = text[end:]
    yield text
