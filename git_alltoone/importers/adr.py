"""Architecture decision records, a file each, in Nygard's form or MADR's."""

import re

from git_alltoone.importers import records
from git_alltoone.importers.found import LIVE, UNCLEAR, Found, FoundItem, Source
from git_alltoone.importers.headings import ASIDE
from git_alltoone.importers.outline import Part, own_fields, read_outline
from git_alltoone.importers.prose import read_prose
from git_alltoone.model.items import SUPERSEDED
from git_alltoone.model.notes import Note
from git_alltoone.text.dates import DAY


def read_adrs(sources: list[Source], format_name: str = "adr") -> Found:
    """A decision for each record that was accepted. The full text of all is kept as notes."""
    read = [_record(source) for source in sources]
    numbered = {_number(source.name.rpartition("/")[2]): at for at, source in enumerate(sources)}
    entries = [entry for entry, _ in read]
    for at, (entry, status) in enumerate(read):
        successor = numbered.get(_number(entry.successor), at)
        if entry.state == SUPERSEDED and successor != at:
            entries[at] = entry._replace(successor=entries[successor].item.line)
        # The record that was replaced is often left saying "accepted".
        for clause in records.clauses(status) if entry.state == LIVE else ():
            replaced = re.search(r"(?i)super[sc]edes\W{1,4}(?:adr\W?)?(\d+)", clause)
            old = (
                numbered.get(_number(replaced[1]), at) if replaced and not records.is_partial(clause) else at
            )
            if old != at and not records.is_partly_ended(read[old][1]):
                entries[old] = entries[old]._replace(state=SUPERSEDED, successor=entry.item.line)
    found = Found([entry for entry in entries if entry.state != UNCLEAR], [], [])
    for source, entry, (_, status) in zip(sources, entries, read, strict=True):
        label = status if entry.state == UNCLEAR else entry.state
        notes = read_prose(source, f"{format_name}:{source.name}", ASIDE).notes
        found.notes.extend(_labelled(note, label[:40], entry.item.date) for note in notes)
        if entry.state == UNCLEAR and status and not re.match(r"(?i)\W*(?:proposed|draft|rejected)", status):
            found.doubts.append(f'{source.name}: status "{status}"')
    return found


def _record(source: Source) -> tuple[FoundItem, str]:
    outline = read_outline(source.text)
    parts = list(outline.root.walk())
    titled = next((part for part in parts if part.title and not records.is_field(part.title)), None)
    sections = [part for part in parts if records.is_field(part.title)]
    fields = [*outline.fields.items(), *own_fields(outline.root), *(own_fields(titled) if titled else ())]
    fields += records.record_fields(Part("", 0, (), sections))
    name = source.name.rpartition("/")[2].lower()
    title = outline.fields.get("title") or (titled.title if titled else "")
    status = records.field(fields, "status")
    is_blank = re.search(r"^(?:readme|index)\.|(?:^|^\d+.|adr.)template", name) or re.fullmatch(
        r"[{<\[].*[}>\]]", title
    )
    if is_blank or not (status or records.field(fields, "choice")):
        return records.read_record("", []), ""
    entry = records.read_record(title, fields)
    others = [f"{name} {value}" for name, value in fields if re.fullmatch(r"super[sc]ede(?:s|d.by)", name)]
    status = "; ".join(filter(None, [status, *others]))
    later = next((other for other in others if "by" in other[:14] and _number(other) >= 0), "")
    if later and not records.is_partly_ended(status):
        entry = entry._replace(state=SUPERSEDED, successor=later)
    return entry, status


def _number(text: str) -> int:
    digits = re.search(r"\d{1,9}", re.sub(DAY, "", text))
    return int(digits[0]) if digits else -1


def _labelled(note: Note, label: str, day: str) -> Note:
    """So that a passage which recall finds on its own doesn't read as being in force."""
    return note._replace(text=f"({label}) {note.text}" if label else note.text, at=note.at or day)
