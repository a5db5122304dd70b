"""Claude Code's own memory: an index, and a file for each memory with its type in the front matter.

Older versions wrote loose Markdown, with no types.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from glob import escape, glob
from pathlib import Path

from git_alltoone.formats import markdown
from git_alltoone.formats.front_matter import find_front, read_fields
from git_alltoone.hosts.loose_json import record_of, text_at
from git_alltoone.hosts.table import HOSTS
from git_alltoone.importers import dsh
from git_alltoone.importers.found import checked, read_text
from git_alltoone.importers.loose_notes import cut, entries, markdown_files
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import LESSON, Item
from git_alltoone.model.notes import FACT, PRIVATE, WORK, Note
from git_alltoone.text.dates import day_in

_TYPE = re.compile(r"""(?im)(?:^|[{,])\s*type:\s*["']?(\w+)""")
_PERSONAL_NAME = re.compile(
    r"(?i)\b(user|preferences?|personal|about me"
    r"|пользователь|пользователе|предпочтения|обо мне)\b|偏好|个人|关于我"
)
_PERSONAL_TEXT = re.compile(
    r"(?i)\b(the|this) user\b|^\W*(user|I|my)\b|\buser(['’]s| (is|has|does|doesn't|\w+s))\b|\bprefers\b"
    r"|\bпользовател[ьюя]\b|\bпредпочита|(该|这位)用户|用户(是|不|想|要|希望|喜欢|习惯|讨厌)|偏好"
)
_LABEL = re.compile(r"(?im)^[-*_ ]*(why|how to apply)[*_]*[:：](?:\*\*|__)?")
_LONGEST_PART = 500  # Of a lesson, which every briefing may show. A longer one stays a note.

_LONGEST_NAME = 200  # A longer one is cut, and gets a hash that we can't work out.


def read_notes(path: str) -> list[Note]:
    """Whatever may be about the user is private: that can be mended, and a commit can't."""
    folder = next((p for p in (Path(path, "memory"), Path(path)) if p.is_dir()), None)
    if folder is None:
        message = _("{path}: no such folder", path=path)
        raise Refusal(message, _("give the folder that /memory opens in Claude Code"))
    return [
        checked(note._replace(text=part, ref=f"claude:{file.relative_to(folder).as_posix()}"), str(file))
        for file in markdown_files(folder)
        for note in _notes_in(file)
        for part in cut(note.text)
    ]


def lessons_in(note: Note) -> list[Item]:
    """Feedback is a rule, then perhaps why, and how to apply it."""
    if note.scope == PRIVATE:
        return []
    if note.kind != LESSON:
        return dsh.lessons_in(note)
    rule, *rest = (" ".join(part.split()) for part in _LABEL.split(note.text))
    parts = dict(zip(map(str.lower, rest[::2]), rest[1::2], strict=True))
    is_whole = rule and len(parts) * 2 == len(rest) and "```" not in note.text
    if not is_whole or max(map(len, [rule, *rest])) > _LONGEST_PART:
        return []
    return [Item(LESSON, rule, parts.get("why", ""), fix=parts.get("how to apply", ""), date=note.day)]


def _notes_in(file: Path) -> Iterator[Note]:
    __, front, body = find_front(read_text(str(file)).replace("\r\n", "\n"), lines_above=0)
    fields, typed = read_fields(front), _TYPE.search(front)
    summary = fields.get("description", "")
    if not typed:
        yield from _loose_notes(file, f"{summary}\n\n{body}".lstrip())
        return
    type_, body = typed[1].lower(), body.strip()
    is_personal = type_ == "user" or any(map(_PERSONAL_TEXT.search, (summary, _LABEL.split(body)[0])))
    # A lesson's rule says what its summary does.
    is_lesson = type_ == "feedback" and not is_personal
    text = body if summary in body or (is_lesson and _LABEL.split(body)[0].strip()) else f"{summary}\n{body}"
    kind = LESSON if is_lesson else "preference" if type_ in ("user", "feedback") else FACT
    if text.strip():
        yield Note(text.strip(), kind, PRIVATE if is_personal else WORK, day_in(fields.get("modified", "")))


def _loose_notes(file: Path, text: str) -> Iterator[Note]:
    document = markdown.parse(text)
    above = {0: re.sub(r"[-_]", " ", file.stem)}  # The headings that a section is under, by level.
    for section, texts in entries(document, file):
        if section.level:
            above = {level: title for level, title in above.items() if level < section.level}
            above[section.level] = section.title
        for entry in texts:
            if any(map(_PERSONAL_NAME.search, above.values())) or _PERSONAL_TEXT.search(entry):
                yield Note(entry, "preference", PRIVATE)
            else:
                yield Note(entry)


def memory_folder(roots: Sequence[str]) -> str:
    """Of the first root that has one. Only the user's settings may move it: a project's could name any."""
    home = HOSTS["claude"].folder()
    with suppress(OSError):
        if moved := text_at(record_of(Path(home, "settings.json").read_bytes()), "autoMemoryDirectory"):
            return os.path.expanduser(moved)
    for root in roots:
        name = re.sub(r"[^A-Za-z0-9]", "-", root)
        pattern = f"{name[:_LONGEST_NAME]}-*" if len(name) > _LONGEST_NAME else name
        if len(found := glob(os.path.join(escape(home), "projects", pattern, "memory"))) == 1:
            return found[0]
    message = _("found no memory of {root} in {home}", root=roots[0], home=os.path.join(home, "projects"))
    raise Refusal(message, _("give the folder that /memory opens in Claude Code"))
