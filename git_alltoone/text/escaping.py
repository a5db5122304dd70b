"""Any text as one line of Markdown that reads back exactly and renders as text.

People type the same words into state.json and handoff.md, so reading undoes as little as it can:
`\\<`, numeric character references, `&mdash;`, and a backslash before the first character.
"""

import re

_UNSEEN = r"\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff"
_REFERENCE = r"#\d{1,7};|mdash;"
_OPENERS = "#>|-*+_=~`([<•–—（"


def escape(text: str) -> str:
    if text[:1].isalpha() and text.isprintable() and text[-1] != " " and not {"&", "<", "\\"} & set(text):
        return text
    # Inside a code span `<` is harmless, and a backslash would show.
    parts = re.split(r"((?<![`\\])`[^`]+`(?!`))", text) if "`" in text else [text]
    for index, part in enumerate(parts):
        part = re.sub(rf"&(?={_REFERENCE})|\\(?=[<|])|[{_UNSEEN}]", _reference, part)
        parts[index] = part if index % 2 else re.sub(r"<(?=[A-Za-z/!?])", r"\\<", part)
    line = "".join(parts)
    if line[-1:].isspace():
        line = f"{line[:-1]}&#{ord(line[-1])};"
    return _escape_start(line)


def unescape(line: str) -> str:
    if "\\" not in line and "&" not in line:
        return line
    return re.sub(rf"^\\[{re.escape(_OPENERS)}]|\\<|&(?:{_REFERENCE})", _character, line)


def unescape_start(line: str) -> str:
    """For the rest of a line that was unescaped whole: only its start can still have a backslash."""
    return line[1:] if line[:1] == "\\" and line[1:2] in _OPENERS and line[1:2] not in ("", "<") else line


def escape_cell(text: str) -> str:
    return escape(text).replace("\\|", "&#124;").replace("|", "\\|")


def unescape_cell(cell: str) -> str:
    return unescape(cell.replace("\\|", "|"))


def escape_code(text: str) -> str:
    """For a code span, where Markdown escapes nothing: only what would break the line is changed."""
    if text.isprintable() and "&" not in text:
        return text
    return re.sub(rf"&(?={_REFERENCE})|[{_UNSEEN}]", _reference, text)


def unescape_code(code: str) -> str:
    return re.sub(rf"&(?:{_REFERENCE})", _character, code) if "&" in code else code


def as_code_span(text: str) -> str:
    """A formatter that wraps lines joins spaces even there, so only single ones stay as they are."""
    code = re.sub(r"(?<![^ ]) | $", _reference, escape_code(text))
    fence = "`" * (1 + max(map(len, re.findall("`+", code)), default=0))
    space = " " * ("`" in (code[0], code[-1]))
    return f"{fence}{space}{code}{space}{fence}"


def in_code_span(line: str) -> str:
    """Empty unless the whole line is one."""
    fence = line[: len(line) - len(line.lstrip("`"))]
    code = line[len(fence) : len(line) - len(fence)]
    if not (fence and code and line.endswith(fence)) or code[-1] == "`" or fence in re.findall("`+", code):
        return ""
    return unescape_code(code.strip(" "))


def printable(text: str) -> str:
    """One line that can't steer a terminal."""
    return text if text.isprintable() else re.sub(rf"[{_UNSEEN}\ud800-\udfff]+", " ", text)


def _escape_start(line: str) -> str:
    """Keeps the line from reading as a heading, list, checkbox, date, fence or placeholder."""
    if not line or line[0].isalpha():
        return line
    is_bracketed = line[0] == "[" and "\\]" in line[:44]  # With a backslash before it, this could be a date.
    markers = r"\d+[.)](\s|$|\[)|\d+[、．）]|(-|\d+[.)])[^\x00-\x7f]|[•–—]"
    if is_bracketed or re.match(rf"\s|{markers}|\\[{re.escape(_OPENERS.replace('<', ''))}]|（", line):
        return f"&#{ord(line[0])};{line[1:]}"
    marks = r"[#>|(=]|[-*+_][-*+_–—\s]*$|[-*+][\s\[]|[*_][*_| ]*[(（]|```|~~|<<"
    if re.match(rf"{marks}|\[(.?|[^]\d]*\d[^]]*)]|\[.*]:|(?i:\**\[.*private)", line):
        return "\\" + line
    return line


def _reference(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"


def _character(match: re.Match[str]) -> str:
    token = match[0]
    if token[0] == "\\":
        return token[1]
    code = ord("—") if token == "&mdash;" else int(token[2:-1])
    return token if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF else chr(code)
