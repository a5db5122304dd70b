"""How each kind of item is spelt after its bullet."""

import re

from git_alltoone.formats import vocabulary
from git_alltoone.formats.markdown import is_placeholder, split_lines, unwrap
from git_alltoone.model.items import DECISION, FILE, LESSON, OPEN, QUESTION, Item
from git_alltoone.text.dates import split_date
from git_alltoone.text.escaping import escape, escape_code, unescape, unescape_code

# In the order of trust: we write the first.
_DASHES = (" — ", "——", "—", " – ", " -- ", " - ")
_NOTHING = {word.casefold() for word in vocabulary.spellings("words", "nothing")}
_STATUS = rf"(?i)({'|'.join(vocabulary.spellings('fields', 'status'))})(\**\s?)([:：])"


def says_nothing(line: str) -> bool:
    """`None` or `нет`, typed to fill an empty list."""
    text = line.strip("*_.。")
    return len(text) < 12 and text.casefold() in _NOTHING


def is_struck_out(line: str) -> bool:
    """`~~text~~` or `[-] text`: somebody has called it off, and it is no item."""
    is_struck = "~~" in line and re.match(r"(?:\[[^]]*]\s*)?~~[^~]+~~\s*(?:$|[-–—(（])", line)
    return bool(is_struck) or line.startswith("[-] ")


def read_line(kind: str, line: str, dated: bool) -> Item | None:
    """None for a line that is free text. `dated` says that the file gives its items dates."""
    if kind == FILE:
        return _read_file(line)
    if kind not in (DECISION, QUESTION, LESSON):
        return Item(kind, unescape(line))
    date, line = split_date(line, loosely=dated)
    if kind == DECISION:
        what, why = _split_at_dash(line)
        return Item(kind, unescape(what), unescape(why), date) if what else None
    text, status, remark = _split_status(line) if kind == QUESTION else (line, "", "")
    detail = f"  - {remark}\n" if remark else ""
    return Item(kind, unescape(text), date=date, status=status, detail=detail) if text else None


def write_line(item: Item, dated: bool, lang: str) -> str:
    if item.kind == FILE:
        return _code_span(item.text) + (f" — {escape(item.reason)}" if item.reason else "")
    line = escape(item.text)
    if item.kind == DECISION:
        line = line.replace("—", "&mdash;")
        if item.reason:
            line += f" — {escape(item.reason)}"
        else:
            line = line.replace(" -", " &#45;").replace(" –", " &#8211;")
    if item.kind == QUESTION:
        if ":" in line or "：" in line:
            line = re.sub(_STATUS, lambda match: f"{match[1]}{match[2]}&#{ord(match[3])};", line)
        if dated:
            status = vocabulary.word("statuses", item.status or OPEN, lang)
            line += f" — {vocabulary.word('fields', 'status', lang)}: {status}"
    if dated and item.date and item.kind in (DECISION, QUESTION, LESSON):
        return f"[{item.date}] {_escape_first(line) if line.startswith((': ', '— ', '- ')) else line}"
    is_filler = item.kind in (DECISION, QUESTION, LESSON) and says_nothing(line)
    return _escape_first(line) if is_filler or split_date(line, loosely=dated)[0] else line


def read_fields(detail: str, *names: str) -> tuple[dict[str, str], str]:
    """The nested `- Name: text` bullets with these names, and the rest of the detail."""
    groups: list[list[str]] = []
    for line in split_lines(detail):
        if not groups or not line.strip() or line.lstrip().startswith(("- ", "* ", "+ ")):
            groups.append([])
        groups[-1].append(line)
    fields, rest = {}, ""
    for group in groups:
        label, colon, text = unwrap(group)[2:].partition(":" if ":" in group[0][:24] else "：")
        name = vocabulary.meaning("fields", label) if colon and group[0].strip() else ""
        if name in names and name not in fields:
            fields[name] = unescape(text.removeprefix("** ").strip())
        else:
            rest += "".join(group)
    return fields, rest


def write_fields(fields: dict[str, str], lang: str) -> str:
    return "".join(
        f"  - {vocabulary.word('fields', name, lang)}: {escape(text)}\n"
        for name, text in fields.items()
        if text
    )


def join_parts(*texts: str) -> str:
    """Several wordings of one field as one, saying nothing twice."""
    return "; ".join(dict.fromkeys(part for text in texts for part in text.split("; ") if part))


def with_part(old: str, new: str) -> str:
    """`old` with `new` after it, unless it has that very part. "Restart" is no part of "Do not restart"."""
    return old if not new or f"; {new}; " in f"; {old}; " else f"{old}; {new}" if old else new


def has_lines(detail: str, other: str) -> bool:
    """Whether `detail` has every line of `other`."""
    return {line.strip() for line in other.split("\n")} <= {
        "",
        *(line.strip() for line in detail.split("\n")),
    }


def as_one(copies: list[Item]) -> Item:
    """An item that a file lists more than once: the first copy, with all that the others add."""
    first = copies[0]
    if len(copies) == 1:
        return first
    return first._replace(
        reason=first.reason if first.kind == DECISION else join_parts(*(copy.reason for copy in copies)),
        fix=join_parts(*(copy.fix for copy in copies)),
        detail="".join(dict.fromkeys(copy.detail for copy in copies)),
    )


def _escape_first(line: str) -> str:
    return f"&#{ord(line[0])};{line[1:]}"


def _split_at_dash(line: str) -> tuple[str, str]:
    dash = next((dash for dash in _DASHES if dash in line), None)
    what, _, why = line.partition(dash) if dash else (line, "", "")
    return what.strip(), why.strip()


def _split_status(line: str) -> tuple[str, str, str]:
    """The question, its status, and what else is said after the status, such as the answer."""
    for match in reversed(list(re.finditer(_STATUS, line))[-4:] if ":" in line or "：" in line else []):
        before, after = line[: match.start()].rstrip("* \xa0\u3000"), line[match.end() :]
        status, remark = _read_status(after)
        if before.endswith(("—", "–", "-")):
            text = before[:-2] if before.endswith(("——", " --")) else before[:-1]
            return text.rstrip(), status or OPEN, remark if status else line[match.start() :]
        if status and before.endswith(("(", "（", ",", "，", ";", "|")):
            return before[:-1].rstrip(), status, remark
        if status and before.endswith(("?", "？", ".", "。")):
            return before, status, remark
    return line, "", ""


def _read_status(text: str) -> tuple[str, str]:
    for word in list(re.finditer(r"[^\W\d_]+", text[:40]))[:2]:
        if status := vocabulary.meaning("statuses", text[: word.end()]):
            remark = text[word.end() :].lstrip("*_`)）.。,，;:：—–- ")
            return status, remark.strip("(（）)") if is_placeholder(remark) else remark
    return "", ""


def _read_file(line: str) -> Item | None:
    bare = line.replace("**`", "`", 1).replace("`**", "`", 1) if line.startswith("**`") else line
    if fence := bare[: len(bare) - len(bare.lstrip("`"))]:
        path, closed, rest = bare[len(fence) :].partition(fence)
        rest = rest.strip()
        dash = next((dash for dash in ("——", "—", "–", "--", "-", ":", "：") if rest.startswith(dash)), "")
        if not closed or not path.strip() or (rest and not dash):
            return None
        return Item(FILE, unescape_code(path.strip()), unescape(rest[len(dash) :].strip()))
    path, role = _split_at_dash(line)
    looks_like_path = role and re.fullmatch(r"[\w.@+-]*/[\w./@+-]*|[\w.-]*\.[A-Za-z]\w{0,9}", path[:300])
    return Item(FILE, path, unescape(role)) if looks_like_path else None


def _code_span(path: str) -> str:
    code = escape_code(path)
    # Three backticks in a row would open a fence.
    return f"`` {code.replace('``', '`&#96;')} ``" if "`" in code else f"`{code}`"
