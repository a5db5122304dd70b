"""Lessons as people spell them out under a heading: a line each for the symptom, the cause and the fix."""

import re

from git_alltoone.formats import markdown, vocabulary
from git_alltoone.model.items import LESSON, Item
from git_alltoone.text.escaping import unescape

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
