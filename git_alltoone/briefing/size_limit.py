"""The text that a new chat reads first. It fills its room by worth, and counts what it leaves out."""

from collections.abc import Sequence

from git_alltoone.locale import _
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.cleaning import LINE, clipped

CAP = 9000  # Bytes.
PINNED = 1000  # The worth of a pinned item, which is above any other.
EVERYTHING = "git alltoone resume --json"


class Line(NamedTuple):
    text: str
    worth: float
    tail: str = ""  # Its id and marks, which are never clipped.
    limit: int = LINE


class Section(NamedTuple):
    title: str
    lines: Sequence[Line]  # In the order in which they are shown.
    command: str = EVERYTHING  # It shows what is left out.
    beyond: int = 0  # How many more there are, for which no line was made.


class Cut(NamedTuple):
    title: str
    lines: list[str]
    size: int  # With those for which no line was made.
    command: str


class Briefing(NamedTuple):
    text: str
    cut: list[Cut]


def lay_out(head: list[str], sections: Sequence[Section], foot: list[str], cap: int = CAP) -> Briefing:
    sections = [section for section in sections if section.lines or section.beyond]
    texts = [[f"- {clipped(line.text, line.limit)}{line.tail}" for line in s.lines] for s in sections]
    everything = _("Everything, in full: git alltoone resume --json")
    room = (
        cap - _size([*head, "", *foot, everything]) - _size([f"\n{section.title}:" for section in sections])
    )
    chosen = _chosen(sections, texts, room)
    if count := _pins_left_out(sections, chosen):
        room -= _size([_pins_warning(10 * count)])
        chosen = _chosen(sections, texts, room)
        foot = [_pins_warning(_pins_left_out(sections, chosen)), *foot]
    parts, cut, is_clipped = ["\n".join(head)], [], False
    for section, lines, places in zip(sections, texts, chosen, strict=True):
        shown = [text for at, text in enumerate(lines) if at in places]
        is_clipped |= any("…" in text for text in shown)
        if count := len(lines) - len(shown) + section.beyond:
            shown.append(_count_line(section, count))
            left = [text[2:] for at, text in enumerate(lines) if at not in places]
            cut.append(Cut(section.title, left, count, section.command))
        parts.append("\n".join([f"{section.title}:", *shown]))
    return Briefing("\n\n".join([*parts, "\n".join(([everything] if is_clipped else []) + foot)]) + "\n", cut)


def _chosen(sections: Sequence[Section], texts: list[list[str]], room: int) -> list[set[int]]:
    """For each section, the places of the lines that fit. A section that is shown whole needs no count."""
    chosen: list[set[int]] = [set() for __ in sections]
    if not any(section.beyond for section in sections) and sum(map(_size, texts)) <= room:
        return [set(range(len(lines))) for lines in texts]
    counts = [_size([_count_line(s, len(s.lines) + s.beyond)]) for s in sections]
    room -= sum(counts)
    places = ((-line.worth, at, of) for of, s in enumerate(sections) for at, line in enumerate(s.lines))
    for __, at, of in sorted(places):
        is_last = len(chosen[of]) + 1 == len(texts[of]) and not sections[of].beyond
        cost = _size([texts[of][at]]) - (counts[of] if is_last else 0)
        if cost <= room:
            room -= cost
            chosen[of].add(at)
    return chosen


def _pins_warning(n: int) -> str:
    return _("Warning: pinned items with no room here: {count}. Unpin some: git alltoone unpin REF", count=n)


def _pins_left_out(sections: Sequence[Section], chosen: list[set[int]]) -> int:
    pairs = zip(sections, chosen, strict=True)
    return sum(
        line.worth >= PINNED and at not in places for s, places in pairs for at, line in enumerate(s.lines)
    )


def _count_line(section: Section, count: int) -> str:
    return f"- … {_('and {count} more', count=count)}: {section.command}"


def _size(lines: list[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)
