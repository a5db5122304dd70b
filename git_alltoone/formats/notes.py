"""A month of notes: one top-level bullet each, so that clones merge them as a list.

    - [2026-03-01 14:05:09+03:00 preference group mood=1 thread=standup ref=m-17 in=packages/web] Text
    - [2026-03-02] Every part of the label is optional
    - and so is the label

Unknown `key=value` pairs are allowed, for later versions. Brackets that hold anything else are text.
conventions.md has the same lines; there a note's `usual` kind, which needs no label, is convention.
"""

import re
from collections.abc import Collection, Iterable, Iterator

from git_alltoone.formats import markdown
from git_alltoone.formats.markdown import line_end
from git_alltoone.locale import _
from git_alltoone.model.digest import digest
from git_alltoone.model.errors import Refusal
from git_alltoone.model.notes import FACT, KINDS, MOODS, PRIVATE, SCOPES, WORK, Note
from git_alltoone.text.dates import is_later
from git_alltoone.text.escaping import escape, unescape, unescape_start


def mark_of(text: str) -> str:
    return digest(text.encode(errors="surrogatepass"), size=6)


def with_mark(file_text: str, mark: str, tag: str = "") -> str:
    """A `tag` gives each forgetting a line of its own, so that a revert of one leaves the other."""
    if f"<!-- forgotten {mark} {tag}" in file_text:
        return file_text
    end = line_end(file_text)
    above = file_text.rstrip("\r\n") + end + end if file_text else ""
    return f"{above}<!-- forgotten {f'{mark} {tag}'.strip()} -->{end}"


def marks_in(file_text: str) -> set[str]:
    return set(
        re.findall(r"(?m)^\s*<!-- forgotten (\w+)[ \w]*-->", file_text) if "<!-- f" in file_text else ()
    )


def without_mark(file_text: str, mark: str, tag: str = "") -> str:
    """With a `tag`, the lines of other forgettings stay."""
    rest = rf" *(?:{re.escape(tag)} *)?" if tag else r"[ \w]*"
    return re.sub(rf"(?m)(?:^[ \t\r]*\n)?^<!-- forgotten {mark}\b{rest}-->[ \t\r]*\n?", "", file_text)


_TIME = r"\d{4}-\d\d-\d\d(?:[\sT]\d\d?:\d\d(?::\d\d)?(?:Z|[+-]\d\d:\d\d)?)?"
_WORD = rf"(?:{'|'.join(KINDS + SCOPES)}|[a-z]+=[^\s\]]*)"
_LABEL = rf"(?i)\[(?:({_TIME})|(?=\w))((?:(?:(?<=\[)|[\s,]+){_WORD})*)\s*\](?:\s+|$|(?=[^\x00-\x7f]))"
_WITH_PATHS = r"(?m)^[-*] \[[^]\n]* in=.*\n?(?:(?:[ \t\r]*+\n)*+[ \t]++\S.*\n?)*+"


def render(note: Note, usual: str = FACT) -> str:
    """The note's line, without its end."""
    words = [note.at] if note.at else []
    if note.kind != usual or not words:
        words.append(note.kind)
    if note.scope != WORK:
        words.append(note.scope)
    pairs = (("mood", str(note.mood or "")), ("thread", note.thread), ("ref", note.ref))
    words += (f"{key}={_quote(value)}" for key, value in pairs if value)
    words += (f"in={_quote(path)}" for path in note.paths)
    return f"- [{' '.join(words)}] {_spelt(note.text)}"


def checked_time(at: str) -> str:
    """As it will read back. A label with any other time would be text, and its scope would be lost."""
    if at and not re.fullmatch(_TIME, at, re.ASCII):
        message = _("a note's time is not like 2026-03-01 14:05:09+03:00")
        raise Refusal(message, _("give it so, or the day alone"))
    return _time(at)


def append(text: str, notes: Iterable[Note], title: str, usual: str = FACT) -> str:
    """`text` with the notes at its end. An empty file gets `title` as its heading."""
    end = markdown.line_end(text)
    if not text.strip():
        text = f"# {title}{end}{end}"
    elif not text.endswith("\n"):
        text += end
    last = text[text.rfind("\n", 0, -1) + 1 :]
    gap = "" if last.startswith(("- ", " ", "\t", "\r", "\n")) else end
    return text + gap + "".join(render(note, usual) + end for note in notes)


def add(text: str, notes: Iterable[Note], title: str, usual: str = FACT) -> str:
    """As `append`, but one that lands late goes above the last notes, if those are newer."""
    last: list[Note] = []
    for note in notes:
        if note.at and not note.ref and (at := _above_newer(text, note.at)) is not None:
            text = text[:at] + render(note, usual) + markdown.line_end(text) + text[at:]
        else:
            last.append(note)
    return append(text, last, title, usual) if last else text


def _above_newer(text: str, time: str) -> int | None:
    found, end = None, len(text)
    while end > 0:
        start = text.rfind("\n", 0, end - 1) + 1
        line, end = text[start:end], start
        if (timed := re.match(rf"- \[({_TIME})[] ]", line)) and is_later(timed[1], time):
            found = start
        elif not (line[0].isspace() or line.startswith("<!-- forgotten ")):
            break
    return found


def parse(text: str, usual: str = FACT) -> list[Note]:
    """Bullets, and the paragraphs, table rows and code that people type between them."""
    found, marks = _notes_in(markdown.parse(text), usual), marks_in(text)
    return [note for note in found if note.id not in marks] if marks else found


def labelled(data: bytes, word: str) -> Iterator[Note]:
    """The notes whose label has this word, in order. It decodes and parses only the lines that it finds."""
    needle, at = word.encode(), 0
    while (at := data.find(needle, at)) >= 0:
        start, at = data.rfind(b"\n", 0, at) + 1, data.find(b"\n", at) + 1 or len(data)
        if (
            data.startswith((b"- [", b"* ["), start)
            and needle in data[start + 3 : at].partition(b"]")[0].split()
        ):
            found = parse(data[start:at].decode(errors="replace"))
            yield from (note for note in found if f"<!-- forgotten {note.id}".encode() not in data)


def with_paths(text: str, usual: str = FACT) -> list[Note]:
    """The notes that say where they apply. It parses only their bullets."""
    found, marks = parse("".join(re.findall(_WITH_PATHS, text)), usual), marks_in(text)
    return [note for note in found if note.paths and note.id not in marks]


def without_paths(text: str) -> str:
    """All but those."""
    return re.sub(_WITH_PATHS, "", text)


def with_text(text: str, wanted: str) -> Iterator[Note]:
    """The notes that we wrote with this text. Like `labelled`, it parses only what it finds."""
    needle, at = f"] {_spelt(wanted)}", 0
    while (at := text.find(needle, at)) >= 0:
        start, at = text.rfind("\n", 0, at) + 1, at + len(needle)
        if text[at : at + 1] in ("", "\r", "\n"):
            yield from (note for note in parse(text[start:at]) if f"<!-- forgotten {note.id}" not in text)


def unlabelled(lines: Iterable[str], scopes: Collection[str]) -> list[str]:
    """Of these bullets' texts, those in the scopes, without their labels."""
    shown = []
    for line in lines:
        match = re.match(_LABEL, line) if line.startswith("[") else None
        note = _note(line, "", FACT) if line.startswith("[") else None
        if (note.scope if note else WORK) in scopes:
            shown.append(unescape_start(line[match.end() :]) if match else line)
    return list(filter(None, shown))


def private_lines(text: str) -> list[tuple[int, str]]:
    """The lines labelled private, with their numbers."""
    if not any(word in text for word in ("rivate", "RIVATE")):
        return []
    return [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if _says_private(line)]


def _says_private(line: str) -> bool:
    """However loosely the label is typed, since a misread one would publish the note."""
    if PRIVATE not in line[:2000].lower():
        return False
    start = re.match(r"\s*(?:[-*+•–—]|\d+[.)])?[\s*]*((?:\[[^][]*+](?!\()\s*+)+)", line)
    labels = re.findall(r"\[(.*?)]", start[1].lower()) if start else []
    worded = (set(re.findall(r"[^\W\d_]{2,}", re.sub(r"\b(?!scope=)\w+=\S*", "", x))) for x in labels)
    return any(PRIVATE in words and words <= {*KINDS, *SCOPES, "note", "scope", "kind"} for words in worded)


def remove(text: str, ids: Collection[str], usual: str = FACT) -> str:
    """`text` without those notes, and otherwise the same bytes."""
    document = markdown.parse(text)
    gone = {block.raw for block, note in _blocks(document, usual) if note and note.id in ids}
    sections = []
    for section in document.sections:
        kept, gap = [], ""
        for block in section.blocks:
            if block.raw in gone:
                gap = gap or block.gap
            else:
                kept.append(block._replace(gap=block.gap or gap))
                gap = ""
        sections.append(section._replace(blocks=tuple(kept)))
    return document._replace(sections=tuple(sections)).text()


def insert(text: str, note: Note, below: str, spelling: str, usual: str = FACT) -> str | None:
    """`text` with a copy of the note at each place in `below`. None if it has none of them.

    Spaces part the places. Each lists the names of lines, between bars, and the first that is there counts.
    """
    document, end = markdown.parse(text), line_end(text)
    known = {name: place for name, place, __ in _named_lines(document, usual)}
    found = (next((known[name] for name in one.split("|") if name in known), None) for one in below.split())
    if not (places := sorted(filter(None, found), reverse=True)):
        return None
    wanted = sorted([*_notes_in(document, usual), *[note] * len(places)])
    line = render(note, usual) + "\n"
    for spelt in filter(None, (spelling, line, f"\n{line}\n")):
        sections = list(document.sections)
        for section, at in places:
            sections[section] = _with_lines(sections[section], at, spelt, spelt == line, end)
        new = document._replace(sections=tuple(sections)).text()
        if sorted(_notes_in(markdown.parse(new), usual)) == wanted:  # It has run into no neighbour.
            return new
    return None


def place_of(text: str, old: Note, new: Note, replaced: str, usual: str = FACT) -> tuple[str, str]:
    """What `insert` needs to put `new` where `text` has `old`, in the style of that line.

    `replaced` is the id of a note that will be standing there, if any.
    """
    document, places, spellings = markdown.parse(text), list[str](), list[str]()
    above: list[str] = []
    for name, (section, at), note in _named_lines(document, usual):
        blocks = document.sections[section].blocks
        if note and note.id == old.id:
            places.append("|".join([*([replaced + name[len(old.id) :]] if replaced else []), *above]))
            raw = blocks[at - 1].raw if new == old else _respelt(blocks[at - 1].raw, new, usual)
            spellings.append(blocks[at - 1].gap + raw + "".join(block.gap for block in blocks[at : at + 1]))
        else:  # A mark may be taken out.
            above = [name, *above[-1:]] if at and marks_in(blocks[at - 1].raw) else [name]
    below, spelling = " ".join(places), "".join(spellings[:1]).replace("\r\n", "\n")
    is_usual = spelling in ("", render(new, usual) + "\n") or (
        spelling.strip() == render(new, usual) and len(places) > 1
    )
    return below, "" if is_usual else spelling


def under_headings(text: str, usual: str = FACT) -> list[tuple[str, Note]]:
    """Each note with the title of its section."""
    document, marks = markdown.parse(text), marks_in(text)
    found = ((document.sections[place[0]].title, note) for __, place, note in _named_lines(document, usual))
    return [(title, note) for title, note in found if note and note.id not in marks]


def _named_lines(
    document: markdown.Document, usual: str
) -> Iterator[tuple[str, tuple[int, int], Note | None]]:
    """Each heading and block: its name, and the section and the number of the block that come below it."""
    counts: dict[str, int] = {}
    for number, section in enumerate(document.sections):
        found = {block.raw: note for block, note in _blocks(markdown.Document((section,), ""), usual)}
        for at, raw in enumerate((section.heading, *(block.raw for block in section.blocks))):
            name = note.id if (note := found.get(raw)) else mark_of(" ".join(raw.split()))
            counts[name] = counts.get(name, 0) + 1
            yield name + (f".{counts[name]}" if counts[name] > 1 else ""), (number, at), note


def _with_lines(section: markdown.Section, at: int, spelt: str, is_usual: bool, end: str) -> markdown.Section:
    """The blank lines that `spelt` ends with take the place of those above the next block."""
    above, rest = list(section.blocks[:at]), list(section.blocks[at:])
    start = len(spelt) - len(spelt.lstrip("\n"))
    stop = spelt.find("\n", len(spelt.rstrip())) + 1 or len(spelt)
    gap, raw, next_gap = (
        part.replace("\n", end) for part in (spelt[:start], spelt[start:stop], spelt[stop:])
    )
    if is_usual:
        gap = end * (above[-1].kind != markdown.BULLET) if above else rest[0].gap if rest else end
        next_gap = rest[0].gap if rest and rest[0].kind != markdown.BULLET else ""
    if above and not above[-1].raw.endswith("\n"):
        above[-1] = above[-1]._replace(raw=above[-1].raw + end)
    rest[:1] = (block._replace(gap=next_gap) for block in rest[:1])
    new = markdown.Block(markdown.BULLET, gap, raw if raw.endswith("\n") else raw + end)
    heading = section.heading + end * (section.heading[-1:] not in ("", "\n"))
    return section._replace(heading=heading, blocks=(*above, new, *rest))


def _respelt(raw: str, note: Note, usual: str) -> str:
    """With the marker of `raw`, with a label only if it needs one, and with nested lines left nested."""
    marker = found[0] if (found := re.match(r"[ \t]*(?:[-*+]|\d+[.)]) +", raw)) else ""
    first, __, nested = note.text.partition("\n")
    labelled = render(note._replace(text=first), usual).removeprefix("- ")
    ways = [f"{marker}{line}\n{nested}".rstrip("\n") + "\n" for line in (_spelt(first), labelled)]
    ways += [f"{marker}{_spelt(note.text)}\n", f"{note.text}\n"]
    return next((way for way in ways if parse(way, usual) == [note]), render(note, usual) + "\n")


def _notes_in(document: markdown.Document, usual: str) -> list[Note]:
    return [note for __, note in _blocks(document, usual) if note]


def without_forgotten(text: str, usual: str = FACT) -> str:
    """For a reader that doesn't `parse` all of it."""
    return remove(text, marks, usual) if (marks := marks_in(text)) else text


def without_notes(text: str, usual: str = FACT) -> str:
    """Its headings and comments, which are no notes."""
    document = markdown.parse(text)
    gone = {block.raw for block, note in _blocks(document, usual) if note}
    kept = (s._replace(blocks=tuple(b for b in s.blocks if b.raw not in gone)) for s in document.sections)
    return document._replace(sections=tuple(kept)).text()


def _spelt(text: str) -> str:
    # An arrow would close a comment that somebody left open further up, and hide all that is between.
    return escape(text).replace("-->", "--&#62;")


def _blocks(document: markdown.Document, usual: str) -> Iterator[tuple[markdown.Block, Note | None]]:
    for section in document.sections:
        for block in section.blocks:
            if block.kind == markdown.BULLET:
                bullet = markdown.read_bullet(block.raw)
                yield block, _note(bullet.text, bullet.detail, usual)
            elif block.kind == markdown.PARAGRAPH:
                yield block, _note(markdown.unwrap(markdown.split_lines(block.raw)), "", usual)
            elif block.kind == markdown.ROW or block.raw.lstrip().startswith(("```", "~~~")):
                text = block.raw.replace("\r\n", "\n").strip()
                yield block, Note(text, usual) if any(map(str.isalnum, text)) else None


def _note(line: str, detail: str, usual: str) -> Note | None:
    match = re.match(_LABEL, line)
    if not match and markdown.is_placeholder(line):
        return None
    text = unescape(line[match.end() :] if match else line)
    if detail.strip():
        text += "\n" + detail.replace("\r\n", "\n").strip("\n")
    if not text:
        return None
    is_private = _says_private(line) or any(map(_says_private, detail.splitlines()))
    if not match:
        return Note(text, usual, PRIVATE if is_private else WORK)

    kind, scope, pairs, paths = usual, WORK, {}, []
    for word in match[2].replace(",", " ").split():
        key, is_pair, value = word.partition("=")
        name = (value if key.lower() in ("kind", "scope") else word).lower()
        if name in KINDS:
            kind = name
        elif name in SCOPES:
            scope = name
        elif key.lower() == "in" and value:
            paths.append(_unquote(value))
        elif is_pair:
            pairs[key.lower()] = _unquote(value)
    scope = PRIVATE if is_private else scope
    typed = pairs.get("mood", "").lstrip("+")
    mood = next((mood for mood in MOODS if str(mood) == typed), 0) if typed else 0
    thread, ref = pairs.get("thread", ""), pairs.get("ref", "")
    return Note(text, kind, scope, _time(match[1] or ""), mood, thread, ref, tuple(paths))


def _time(typed: str) -> str:
    day, clock = typed[:10], typed[11:].upper()
    if clock[1:2] == ":":
        clock = f"0{clock}"
    return f"{day} {clock}".strip()


def _quote(value: str) -> str:
    return re.sub(r"[^\w.:/@#+-]|(?<![^\W_])_", lambda m: "%" + m[0].encode().hex("%").upper(), value)


def _unquote(value: str) -> str:
    if "%" not in value:
        return value
    return re.sub(
        r"(?:%[0-9A-Fa-f]{2})+",
        lambda m: bytes.fromhex(m[0].replace("%", "")).decode(errors="replace"),
        value,
    )
