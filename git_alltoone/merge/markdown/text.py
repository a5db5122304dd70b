"""Merges the inside of one block: by line, and by word where both sides changed the same lines."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from git_alltoone.formats.markdown import split_lines
from git_alltoone.merge.markdown.diff import align, common_start, stretches
from git_alltoone.model.quick_typing import NamedTuple

# Chinese has no spaces, so each character is a word. A date, version or path is one word, because
# half of one side's and half of the other's would be a value that nobody wrote.
_WIDE = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_WIDE}]|[^\W{_WIDE}]+(?:[-./:'’,][^\W{_WIDE}]+)*")
_TOKEN = re.compile(rf"\[[ xX]\]|{_WORD.pattern}|\r?\n[ \t]*|[ \t]+|.")
_ORDINAL = re.compile(r"^([ \t]*)\d{1,9}(?=[.)]\s)", re.MULTILINE)
_FIELD = re.compile(r"[\w-]+(?=:(?:\s|$))")
_STOPS = (".", "!", "?", "。", "！", "？")
_COMMAS = (",", ";", "，", "；", "、")


class Conflict(NamedTuple):
    ours: str
    theirs: str


class Blend(str):
    """Lines that hold both sides' edits to their words."""

    sources: tuple[str, ...]  # What the base, ours and theirs have in their place.


Piece = str | Conflict


class _Edit(NamedTuple):
    start: int
    end: int
    new: list[str]
    side: int


class _Clash(NamedTuple):
    """A stretch of the base, and what each side made of it."""

    base: list[str]
    ours: list[str]
    theirs: list[str]
    only_removes: bool


def words(text: str) -> set[str]:
    return set(_WORD.findall(unnumbered(text).lower()))


def unnumbered(text: str) -> str:
    """Drops list numbers, which change whenever a neighbour comes or goes."""
    return _ORDINAL.sub(r"\1", text)


def is_clean(pieces: list[Piece]) -> bool:
    return all(isinstance(piece, str) for piece in pieces)


def merge_lines(base: str, ours: str, theirs: str) -> list[Piece]:
    """The cautious merge that knows no Markdown: changes that so much as touch are a conflict."""
    lines = split_lines(base)
    edits = _edits(lines, split_lines(ours), 0) + _edits(lines, split_lines(theirs), 1)
    pieces: list[Piece] = []
    for part in _walk(lines, _groups(edits, touching=True)):
        pieces += [part] if isinstance(part, str) else conflict(part.ours, part.theirs)
    return pieces


def merge_whole_lines(base: str, ours: str, theirs: str) -> list[Piece]:
    """Makes every addition and removal of a line, however close. Both must not have changed the same line."""
    lines = split_lines(base)
    edits = _edits(lines, split_lines(ours), 0) + _edits(lines, split_lines(theirs), 1)
    removed = Counter(at for edit in edits for at in range(edit.start, edit.end))
    if any(times > 1 and words(lines[at]) for at, times in removed.items()):
        return conflict(split_lines(ours), split_lines(theirs))
    added = {(edit.start, edit.side): edit for edit in edits}
    pieces: list[Piece] = []
    for at, line in enumerate([*lines, ""]):
        here = [added[at, side] for side in (0, 1) if (at, side) in added]
        here.sort(key=lambda edit: (edit.end, edit.new))  # What replaces this line goes below what doesn't.
        if len(here) == 2 and (here[1].end == at or set(here[0].new) & set(here[1].new)):
            pieces += _both_additions(added[at, 0].new, added[at, 1].new)
        else:
            pieces += [new for edit in here for new in edit.new]
        if at not in removed:
            pieces.append(line)
    return pieces


def merge_block(base: str, ours: str, theirs: str) -> list[Piece]:
    base, ours, theirs = _same_number(base, ours, theirs)
    if ours in (base, theirs) or theirs == base:
        return [theirs if ours == base else ours]
    lines = split_lines(base)
    edits = _edits(lines, split_lines(ours), 0) + _edits(lines, split_lines(theirs), 1)
    # A line that both added must be seen in one piece, even if one side also edited its neighbour.
    both_added = (set(split_lines(ours)) & set(split_lines(theirs))) - set(lines)
    pieces: list[Piece] = []
    for part in _walk(lines, _groups(edits, touching=bool(both_added))):
        pieces += [part] if isinstance(part, str) else _settle_lines(part)
    return pieces


def conflict(ours: list[str], theirs: list[str]) -> list[Piece]:
    """Markers around the lines that differ, and no others."""
    start = common_start(ours, theirs)
    end = common_start(ours[start:][::-1], theirs[start:][::-1])
    middle = Conflict("".join(ours[start : len(ours) - end]), "".join(theirs[start : len(theirs) - end]))
    return [*ours[:start], middle, *ours[len(ours) - end :]]


def _same_number(base: str, ours: str, theirs: str) -> tuple[str, str, str]:
    """Two renumberings of one list item aren't worth a conflict: the higher stands."""
    old, one, other = (_ORDINAL.match(text) for text in (base, ours, theirs))
    if not (old and one and other) or old[0] in (one[0], other[0]):
        return base, ours, theirs
    number = max(one[0], other[0], key=lambda text: (int(text), text))
    return number + base[old.end() :], number + ours[one.end() :], number + theirs[other.end() :]


def _edits(base: list[str], changed: list[str], side: int) -> list[_Edit]:
    found = stretches(align(base, changed), len(base), len(changed))
    return [_Edit(out.start, out.stop, changed[put.start : put.stop], side) for out, put in found]


def _groups(edits: list[_Edit], touching: bool) -> list[list[_Edit]]:
    """Edits that overlap or add at one spot, and with `touching` also those that are next to each other."""
    groups: list[list[_Edit]] = []
    end = -1
    for edit in sorted(edits):
        meets = edit.start == end and (touching or edit.end == groups[-1][-1].start)
        if edit.start < end or meets:
            groups[-1].append(edit)
        else:
            groups.append([edit])
        end = max(end, edit.end)
    return groups


def _walk(base: list[str], groups: list[list[_Edit]]) -> Iterator[str | _Clash]:
    at = 0
    for group in groups:
        start, end = group[0].start, max(edit.end for edit in group)
        yield "".join(base[at:start])
        old = base[start:end]
        ours, theirs = (_apply(base, start, end, [e for e in group if e.side == side]) for side in (0, 1))
        if ours in (old, theirs) or theirs == old:
            yield "".join(theirs if ours == old else ours)
        else:
            yield _Clash(old, ours, theirs, not any(edit.new for edit in group))
        at = end
    yield "".join(base[at:])


def _apply(base: list[str], start: int, end: int, edits: list[_Edit]) -> list[str]:
    result: list[str] = []
    for edit in edits:
        result += base[start : edit.start] + edit.new
        start = edit.end
    return result + base[start:end]


def _settle_lines(clash: _Clash) -> list[Piece]:
    base, ours, theirs, only_removes = clash
    if only_removes:
        return []
    if not base:
        return _both_additions(ours, theirs)
    sources = "".join(base), "".join(ours), "".join(theirs)
    if (merged := _merge_words(*sources)) is not None:
        blend = Blend(merged)
        blend.sources = sources
        return [blend]
    if len(base) == len(ours) == len(theirs) > 1:
        return [piece for lines in zip(base, ours, theirs, strict=True) for piece in merge_block(*lines)]
    return conflict(ours, theirs)


def _both_additions(ours: list[str], theirs: list[str]) -> list[Piece]:
    shorter, longer = sorted((ours, theirs), key=len)
    rest = iter(longer)
    if all(line in rest for line in shorter):
        return [*longer]
    start = common_start(ours, theirs)
    first, second = sorted((ours[start:], theirs[start:]))
    if len(first) == len(second) == 1 and _field(first[0]) and _field(first[0]) == _field(second[0]):
        return conflict(ours, theirs)  # One `key: value` can't have two values.
    return [*ours[:start], *first, *second]


def _field(line: str) -> str:
    match = _FIELD.match(line)
    return match[0] if match else ""


def _merge_words(base: str, ours: str, theirs: str) -> str | None:
    if _is_rewrite(base, ours) or _is_rewrite(base, theirs):
        return None
    tokens = _TOKEN.findall(base)
    edits = _edits(tokens, _TOKEN.findall(ours), 0) + _edits(tokens, _TOKEN.findall(theirs), 1)
    groups = _groups(edits, touching=False)
    if _splits_a_word(tokens, groups):
        return None
    merged: list[str] = []
    for part in _walk(tokens, groups):
        text = part if isinstance(part, str) else _settle_words(part, merged[-1])
        if text is None:
            return None
        merged.append(text)
    result = "".join(merged)
    return result if result.endswith("\n") else None


def _is_rewrite(base: str, changed: str) -> bool:
    """The few words left after a rewrite match by chance, so the other side's edit has no place in it."""
    old = words(base)
    return not (old and changed) or 3 * len(old & words(changed)) < len(old)


def _splits_a_word(tokens: list[str], groups: list[list[_Edit]]) -> bool:
    """True where the sides' edits meet with no space or punctuation between them."""
    for before, after in pairwise(groups):
        left, right = max(before, key=lambda edit: edit.end), after[0]
        if left.end == right.start:
            last = left.new or tokens[left.start : left.end]
            first = right.new or tokens[right.start : right.end]
            removes = not (left.new and right.new)
            if (removes and last[-1].strip() and first[0].strip()) or (last[-1] + first[0]).isalnum():
                return True
    return False


def _settle_words(clash: _Clash, before: str) -> str | None:
    base, ours, theirs = ("".join(tokens) for tokens in clash[:3])
    if clash.only_removes:
        return ""
    for one, other in ((ours, theirs), (theirs, ours)):
        if _is_rewrap(base, one) and not _is_rewrap(base, other):
            return other
    if base:
        return min(ours, theirs) if ours.isspace() and theirs.isspace() else None
    first, second = sorted((ours, theirs))
    if second.startswith(first) and not second[len(first)].isalnum():
        return second
    # Two words put at one spot would read as a phrase that nobody wrote; sentences and list members don't.
    sentences = all(text.rstrip().endswith(_STOPS) for text in (before, first, second))
    members = first.startswith(_COMMAS) and second.startswith(_COMMAS)
    return first + second if sentences or members else None


def _is_rewrap(base: str, changed: str) -> bool:
    return bool(base) and base.split() == changed.split() and "\n" in base + changed
