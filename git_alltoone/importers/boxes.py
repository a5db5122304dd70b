"""Checkboxes in somebody else's Markdown, however they are typed."""

import re
from collections.abc import Iterator, Sequence

from git_alltoone.importers.found import LIVE, FoundItem, words
from git_alltoone.importers.outline import unfenced

_BULLET = r"(?:[-*+•–—]|\d{1,4}[.)、])"
_OPTIONAL = r"\\?\*(?=\s)"
BOX = re.compile(
    rf" *(?:{_BULLET} *)?\\?\[(?P<mark> {{0,2}}| ?[xXхХ✓✔√✅~/>!?-]\ufe0f? ?)\\?\](?![(\[:])"
    rf"(?P<optional>{_OPTIONAL})? *(?P<text>.*)"
)
_OPEN_ANYWHERE = re.compile(r"(?:^[\s>#*+\d.)-]*|\|\s*)\[ \]\*?(?!\()")


def lines_outside_code(text: str) -> Iterator[tuple[str, bool]]:
    """Each line with plain spaces, and whether it is outside fences and comments that are closed."""
    lines = text.replace("\xa0", " ").replace("\u3000", "  ").expandtabs(4).split("\n")
    end, unclosed = -1, set()
    for at, line in enumerate(lines):
        opener = re.match(r"\s*(`{3,}(?!.*`)|~{3,}(?!.*~)|<!--)", line) if at > end else None
        if opener and (mark := opener[1]) not in unclosed:
            closer, start = (".*-->", at) if mark == "<!--" else (rf"\s*{mark}+\s*$", at + 1)
            end = next((n for n in range(start, len(lines)) if re.match(closer, lines[n])), -1)
            unclosed |= {mark} if end < 0 else set()
        yield line.rstrip(), at > end


def with_plain_boxes(text: str) -> str:
    """`[ ]*`, which marks an optional task, and `[ ]Text` become `[ ] `."""
    return re.sub(rf"(?m)^([ \t]*{_BULLET} *\[[ xX]\])(?:{_OPTIONAL}[ \t]*|(?=[\w*`]))", r"\1 ", text)


def boxes_left(text: str, entries: Sequence[FoundItem], named: Sequence[str]) -> Iterator[str]:
    """The open boxes that gave no open item, and that are not among those `named` already."""
    held = [*(words(entry.item.line) for entry in entries if entry.state == LIVE), *map(words, named)]
    exact = set(map(frozenset, held))
    for line, is_text in lines_outside_code(unfenced(text.strip())):
        box = BOX.match(line)
        if is_text and ((box and not box["mark"].strip()) or _OPEN_ANYWHERE.search(line)):
            said = box["text"] if box else _OPEN_ANYWHERE.sub(" ", line).strip(" |")
            own = words(said[:400])
            if own and own not in exact and not any(5 * len(own & one) >= 4 * len(own) + 1 for one in held):
                yield said
