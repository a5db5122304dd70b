"""Lines with fields nested under them, as change files and details.md hold them.

- A record's own line
  - Label: a value of one line
  - Label:
    > a value of
    > several lines
"""

import re

from git_alltoone.formats import vocabulary
from git_alltoone.formats.decoding import BOM
from git_alltoone.model.fields import ROWS
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.escaping import (
    as_code_span,
    escape,
    escape_code,
    in_code_span,
    unescape,
    unescape_code,
)


class Record(NamedTuple):
    number: int  # Of its line in the file.
    line: str  # Without its bullet.
    nested: list[str]  # The lines under it, as typed.

    @property
    def text(self) -> str:
        """The same whatever line ends, indents and trailing spaces an editor or git gave the file."""
        return "\n".join([self.line, *(line.strip() for line in self.nested)])


class RecordField(NamedTuple):
    name: str  # Empty where the label is not in the vocabulary.
    value: str
    is_old: bool  # Its label has a remark in brackets, as in "Role (was)".
    lines: list[str]


def read_records(text: str) -> list[Record]:
    """Each line that is not indented starts one."""
    records: list[Record] = []
    for number, line in enumerate(text.removeprefix(BOM).split("\n"), 1):
        if not (line := line.rstrip(" \t\r")):
            continue
        if line[0] in " \t\xa0\u3000" and records:
            records[-1].nested.append(line)
        else:
            records.append(Record(number, _without_bullet(line), []))
    return records


def fields_of(record: Record) -> list[RecordField]:
    groups: list[list[str]] = []
    for line in record.nested:
        if groups and _is_cut_short(groups[-1]) and not line.lstrip().startswith(("- ", "* ", "+ ", ">")):
            groups[-1][0] += f" {line.lstrip()}"
            continue
        if not groups or not line.lstrip().startswith(">"):
            groups.append([])
        groups[-1].append(line)
    return [_field(lines) for lines in groups]


def write_field(name: str, value: str, lang: str, is_old: bool = False) -> str:
    label = vocabulary.word("fields", name, lang)
    if is_old:
        label += f" ({vocabulary.word('words', 'was', lang)})"
    if "\n" not in value:
        line = as_code_span(value) if value and _is_code(name) else escape(value)
        return f"  - {label}: {line}".rstrip(" ") + "\n"
    return f"  - {label}:\n" + "".join(
        f"    > {_kept(line)}".rstrip(" ") + "\n" for line in value.split("\n")
    )


def split_label(line: str) -> tuple[str, str]:
    """What is before the first colon, and what is after it. With no colon, there is no label."""
    found = re.match(r"([^:：]{1,60})[:：](.*)", line)
    return (found[1], found[2].strip(" \t")) if found else ("", line)


def _without_bullet(line: str) -> str:
    line = line.lstrip()
    return line[2:].lstrip(" \t") if line[:2] in ("- ", "* ", "+ ") else line


def _field(lines: list[str]) -> RecordField:
    label, value = split_label(_without_bullet(lines[0]))
    quoted = [unescape_code(line.lstrip()[1:].removeprefix(" ")) for line in lines[1:]]
    name = vocabulary.meaning("fields", label)
    first = (_is_code(name) and in_code_span(value)) or unescape(value)
    return RecordField(name, "\n".join([first] * bool(value) + quoted), "(" in label or "（" in label, lines)


def _is_cut_short(lines: list[str]) -> bool:
    """Whether a formatter has wrapped the field's line before its code span, or within it."""
    label, value = split_label(_without_bullet(lines[0]))
    is_open = value[:1] in ("", "`") and not in_code_span(value)
    return is_open and _is_code(vocabulary.meaning("fields", label))


def _is_code(name: str) -> bool:
    return name in ROWS and ROWS[name].is_code


def _kept(line: str) -> str:
    """Editors and hooks strip the spaces at the end of a line."""
    line = escape_code(line)
    return f"{line[:-1]}&#32;" if line.endswith(" ") else line
