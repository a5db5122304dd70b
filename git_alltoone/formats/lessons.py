"""lessons.md: pitfalls as symptom, cause and fix, under topic headings, with an index on top."""

import re
from collections.abc import Collection, Iterable, Iterator

from git_alltoone.formats import markdown, vocabulary
from git_alltoone.formats.decoding import BOM
from git_alltoone.formats.item_lines import as_one, read_fields, read_line, write_fields, write_line
from git_alltoone.formats.list_file_writer import assemble, join, nested
from git_alltoone.formats.markdown import BULLET, Block, Section
from git_alltoone.model.items import LESSON, Item, Items
from git_alltoone.text.escaping import escape, unescape

SYMPTOM, CAUSE, FIX = _FIELDS = ("symptom", "cause", "fix")


def split_label(line: str) -> tuple[str, str]:
    """The field that a line starts with, if any, and its text."""
    if ":" in line[:40] or "：" in line[:40]:
        match = re.match(r"\s*(?:[-*+] +)?[*_]*([^\W\d_][^:：(（/&]{0,24})[:：](?:\*\*|__)?(.*)", line)
        if match and (name := vocabulary.meaning("fields", match[1])) in _FIELDS:
            return name, match[2].strip()
    return "", line.strip()


def spelt_lessons(section: markdown.Section) -> list[tuple[list[int], Item]]:
    """Each with the numbers of its blocks. Where no symptom is given, the heading is the symptom."""
    groups: list[tuple[list[int], dict[str, str]]] = []
    for at, block in enumerate(section.blocks):
        name = split_label(block.raw.partition("\n")[0])[0]
        if not name or block.kind == markdown.VERBATIM:
            continue
        if not groups or groups[-1][0][-1] != at - 1 or (name == SYMPTOM and name in groups[-1][1]):
            groups.append(([], {}))
        places, fields = groups[-1]
        places.append(at)
        for label, text in map(split_label, block.raw.splitlines()):
            name = label or name
            joint = "; " if label else " "
            fields[name] = joint.join(filter(None, (fields.get(name), unescape(text))))
    title = unescape(section.title) if section.level > 1 else ""
    return [
        (places, Item(LESSON, text, fields.get(CAUSE, ""), fix=fields.get(FIX, ""), topic=topic))
        for places, fields in groups
        for text, topic in [(fields[SYMPTOM], title) if fields.get(SYMPTOM) else (title, "")]
        if text and (len(fields) > 1 or section.blocks[places[0]].kind != markdown.BULLET)
    ]


def read_lessons(text: str) -> Items:
    """In the file's order. Two copies of a lesson, as a merge may leave, are one with both fixes."""
    found: dict[str, list[Item]] = {}
    for section in markdown.parse(text.removeprefix(BOM)).sections:
        for _, lesson in _lessons(section):
            found.setdefault(lesson.key, []).append(lesson)
    return tuple(map(as_one, found.values()))


def with_lessons(
    text: str, lang: str, add: Iterable[Item] = (), remove: Collection[str] = (), order: Items = ()
) -> str:
    """Takes out the lessons with the keys in `remove`, then puts each new one under its topic.

    It goes last there, unless `order` has it ahead of others.
    """
    ranks = {lesson.key: at for at, lesson in enumerate(order)}
    eol = markdown.line_end(text)
    document = markdown.parse(text.removeprefix(BOM))
    sections = [_without(section, remove, eol) for section in document.sections]
    topics: dict[str, tuple[str, list[tuple[str, str]]]] = {}
    for lesson in add:
        topic = lesson.topic or vocabulary.word("headings", "general", lang)
        fields = write_fields({"cause": lesson.reason, "fix": lesson.fix}, lang)
        line = write_line(lesson, True, lang)
        line = line.replace(":", "&#58;").replace("：", "&#65306;") if split_label(line)[0] else line
        raw = f"- {line}\n{fields}{nested(lesson.detail)}"
        topics.setdefault(topic.casefold(), (topic, []))[1].append((lesson.key, raw))
    for key, (topic, raws) in topics.items():
        at = next((at for at, section in enumerate(sections) if _topic(section).casefold() == key), None)
        if at is None:
            _add_to_index(sections, topic, lang, eol)
            at = len(sections)
            sections.append(_section(topic, eol))
        sections[at] = _with_ranked(sections[at], raws, ranks, eol)
    return (BOM if text.startswith(BOM) else "") + assemble(sections, document.tail, eol).text()


def remarks_in(text: str) -> Iterator[str]:
    """What else the file says under its topics, with the heading."""
    for section in markdown.parse(text.removeprefix(BOM)).sections:
        taken = {at for places, _ in _lessons(section) for at in places}
        rest = [b.raw.strip() for at, b in enumerate(section.blocks) if b.kind != BULLET and at not in taken]
        if rest and section.level > 1:
            yield "\n".join([_topic(section), *rest])


def _lessons(section: Section) -> Iterator[tuple[list[int], Item]]:
    """Each with the numbers of its blocks."""
    yield from (spelt := spelt_lessons(section))
    taken = {at for places, _ in spelt for at in places}
    for at, block in enumerate(section.blocks):
        if block.kind != BULLET or at in taken:
            continue
        bullet = markdown.read_bullet(block.raw.replace("\r\n", "\n"))
        is_link = bullet.text.startswith("[") and "](#" in bullet.text and _is_index(section)
        if is_link or not bullet.text or markdown.is_placeholder(bullet.text):
            continue
        if item := read_line(LESSON, bullet.text, dated=True):
            fields, detail = read_fields(bullet.detail, "cause", "fix")
            cause, fix = fields.get("cause", ""), fields.get("fix", "")
            yield [at], item._replace(reason=cause, fix=fix, detail=detail, topic=_topic(section))


def _topic(section: Section) -> str:
    return unescape(section.title) if section.level > 1 else ""


def _is_index(section: Section) -> bool:
    return vocabulary.meaning("headings", section.title) == "index"


def _without(section: Section, keys: Collection[str], eol: str) -> Section:
    gone = {
        at for places, lesson in (_lessons(section) if keys else ()) if lesson.key in keys for at in places
    }
    blocks = [(block, at - 1 in gone) for at, block in enumerate(section.blocks) if at not in gone]
    if blocks:
        blocks[0] = blocks[0][0]._replace(gap=section.blocks[0].gap), False
    return section._replace(blocks=join(blocks, eol))


def _section(title: str, eol: str) -> Section:
    spelt = escape(title)
    if spelt.rstrip("#").endswith(" "):  # The hashes would close the heading.
        spelt = spelt[:-1] + "&#35;"
    return Section(eol, f"## {spelt}{eol}", 2, spelt, ())


def _with_ranked(section: Section, raws: list[tuple[str, str]], ranks: dict[str, int], eol: str) -> Section:
    """Each of `raws` is a lesson's key and its lines."""
    known = [(places[0], ranks.get(lesson.key, -1)) for places, lesson in _lessons(section)]
    groups: dict[int, list[str]] = {}
    for key, raw in raws:
        later = (at for at, rank in known if rank > ranks.get(key, len(ranks)))
        groups.setdefault(min(later, default=len(section.blocks)), []).append(raw)
    for at in sorted(groups, reverse=True):
        section = _with_bullets(section, groups[at], eol, at)
    return section


def _with_bullets(section: Section, raws: list[str], eol: str, at: int | None = None) -> Section:
    """Above the block at that place, or last."""
    rest = section.blocks[at:] if at is not None else ()
    blocks = [(block, False) for block in section.blocks[:at]]
    for raw in raws:
        gap = "" if blocks else rest[0].gap if rest else eol
        blocks.append((Block(BULLET, gap, raw.replace("\n", eol)), True))
    blocks += [(block._replace(gap=block.gap if at else ""), True) for block in rest[:1]]
    return section._replace(blocks=join([*blocks, *((block, False) for block in rest[1:])], eol))


def _add_to_index(sections: list[Section], topic: str, lang: str, eol: str) -> None:
    at = next((at for at, section in enumerate(sections) if _is_index(section)), None)
    if at is None:
        at = next((at for at, section in enumerate(sections) if section.level > 1), len(sections))
        sections.insert(at, _section(vocabulary.word("headings", "index", lang), eol))
    anchor = "".join(c for c in topic.lower() if c.isalnum() or c in " -_").replace(" ", "-")
    label = escape(topic).replace("[", "&#91;").replace("]", "&#93;")
    sections[at] = _with_bullets(sections[at], [f"- [{label}](#{anchor})\n"], eol)
