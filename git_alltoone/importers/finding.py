"""Finding and reading the files of another tool's memory, and holding their text to our rules."""

import os
import re
from collections.abc import Callable, Iterator

from git_alltoone.formats import markdown
from git_alltoone.formats.conflict_markers import first_marker
from git_alltoone.formats.decoding import BOM, decode
from git_alltoone.importers import adr, documents
from git_alltoone.importers.found import Found, FoundItem, Source, note_parts, trimmed
from git_alltoone.importers.trackers import backlog, beads, kiro, spec_kit, task_master
from git_alltoone.locale import _
from git_alltoone.model import bounds, names
from git_alltoone.model.errors import Refusal, Unreadable
from git_alltoone.model.items import GOAL
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.finding import has_memory
from git_alltoone.project.project import Project
from git_alltoone.text.secrets import HOW_TO_ALLOW, find_secrets

_ADR_FOLDERS = ("adr", "adrs", "decisions", "architecture/decisions", "architecture/adr")
_TOO_COMMON = ("STATE.md", "issues.jsonl")  # Such a name alone doesn't say whose file it is.
# The opening is enough, so that JSON with comments, a line each or cut short is known too.
_JSON = (
    r"\s*(?:```json\w*\s+(?=[^`]*(?:```\s*)?\Z))?(?://.*\n\s*)*"
    r'(?:(?:\[\s*)*\{\s*(?://.*\n\s*)*(?:"[^"\n]*"\s*:|\})|\[\s*"[^\n]*"\s*(?:,|\]\s*\Z)|\[[\d\s,.]*\]\s*\Z)'
)
_JSON_KEYS = {'"tasks"': "task-master", '"title"': "beads"}


def vetted(found: Found, where: str) -> Found:
    """Reading undoes escapes, so a secret may show only now. A note too long to keep whole comes in parts."""
    fields = (text for e in found.entries for text in (e.item.text, e.item.reason, e.successor))
    records = (text for ticket in found.tickets for text in (ticket.title, ticket.ref, ticket.record))
    for text in (*fields, *records, *(text for note in found.notes for text in (note.text, note.ref))):
        for secret in find_secrets(text):
            raise secret_refusal(where, secret.shape)
        if text.encode(errors="replace").decode() != text:
            message = _("{where} holds half of a Unicode character", where=where)
            raise Refusal(message, _("mend or remove the lone \\uD800-like escape"))
    entries = [entry for entry in map(_trimmed, found.entries) if entry.item.text]
    notes = [part for note in found.notes for part in note_parts(note) if part.text]
    return found._replace(entries=entries, notes=notes)


def secret_refusal(where: str, shape: str) -> Refusal:
    message = _("{where} holds a secret ({secret}), so nothing was imported", where=where, secret=_(shape))
    fix = _("take it out there, and say where the secret is kept instead; {hint}", hint=_(HOW_TO_ALLOW))
    return Refusal(message, fix)


def _trimmed(entry: FoundItem) -> FoundItem:
    item = entry.item
    text = " ".join(item.text.splitlines()) if item.kind == GOAL else item.text
    item = item._replace(text=trimmed(text), reason=trimmed(item.reason))
    return entry._replace(item=item)


class Format(NamedTuple):
    read: Callable[[list[Source]], Found]
    places: tuple[str, ...]  # Where a project usually has it.
    endings: tuple[str, ...] = names.MARKDOWN  # Of the files that are read from a folder.
    is_json: bool = False
    stands_among_others: bool = False  # Then the other files in its folder are not worth a notice.


FORMATS = {
    "opencode": Format(documents.read_opencode, (names.OPENCODE_STATE, "handoff/STATE.md", "STATE.md")),
    "memory-bank": Format(
        documents.read_memory_bank,
        ("memory-bank", "memory_bank", "cline_docs", ".kilocode/rules/memory-bank"),
    ),
    "handoff": Format(documents.read_handoff, (names.HANDOFF_IN_CAPITALS, names.HANDOFF, "docs/HANDOFF.md")),
    "adr": Format(
        adr.read_adrs, tuple(f"{top}{name}" for top in ("docs/", "doc/", "") for name in _ADR_FOLDERS)
    ),
    "beads": Format(
        beads.read_beads, (".beads/issues.jsonl", "issues.jsonl"), ("issues.jsonl",), is_json=True
    ),
    "backlog": Format(backlog.read_backlog, ("backlog", ".backlog"), (*names.MARKDOWN, backlog.CONFIG)),
    "spec-kit": Format(
        spec_kit.read_spec_kit, ("specs", ".specify/specs"), ("tasks.md",), stands_among_others=True
    ),
    "kiro": Format(kiro.read_kiro, (".kiro/specs",), ("tasks.md",), stands_among_others=True),
    "task-master": Format(
        task_master.read_task_master,
        (".taskmaster/tasks/tasks.json", "tasks/tasks.json"),
        ("tasks.json",),
        is_json=True,
        stands_among_others=True,
    ),
}


def read_sources(format_name: str, sources: list[Source], where: str) -> Found:
    for source in () if FORMATS[format_name].is_json else sources:
        if re.match(_JSON, source.text):
            other = next((name for key, name in _JSON_KEYS.items() if key in source.text), "jsonl")
            message = _("{name} is JSON and not Markdown, so nothing was imported", name=source.name)
            fix = _("if it is in that form, run: git alltoone import {format_name} FILE", format_name=other)
            raise Refusal(message, fix)
    return vetted(FORMATS[format_name].read(sources), where)


def set_aside(path: str) -> str:
    """The name that a file gets when our memory takes over from it."""
    return f"{path.removesuffix('.md')}.imported.md"


def find_place(project: Project, format_name: str, path: str = "") -> str:
    """The file or folder to read. `path` may also be another project's folder."""
    start = os.path.abspath(path) if path else project.code_root
    usual = [os.path.join(start, *place.split("/")) for place in FORMATS[format_name].places]
    if path and format_name == "adr" and _holds_records(start):
        usual = []
    # A project's top holds all kinds of Markdown, and only its usual places are memory.
    is_top = bool(usual) and (
        os.path.realpath(start) == project.code_root or os.path.lexists(os.path.join(start, ".git"))
    )
    for place in usual if is_top else (*usual, start):
        # Ours may stand where the source stood before an earlier import.
        for candidate in (place, set_aside(place)):
            if os.path.exists(candidate) and not _is_our_memory(project, candidate):
                return _real(project, candidate)
    if not is_top and os.path.exists(start):
        message = _("{path} is this project's own memory", path=path)
        raise Refusal(message, _("give the path of another tool's file"))
    tried = (
        _("{start} has no {place} to import", start=start, place=FORMATS[format_name].places[0])
        if is_top
        else _("{path} does not exist", path=path)
    )
    raise Refusal(tried, f"git alltoone import {format_name} PATH")


def importable(project: Project) -> dict[str, str]:
    """For each format whose files the project has in a usual place: that place."""
    found = {}
    for name, format_ in FORMATS.items():
        for place in format_.places:
            path = os.path.join(project.code_root, *place.split("/"))
            if place not in _TOO_COMMON and _has_files(path, format_) and not _is_our_memory(project, path):
                found[name] = place
                break
    return found | ({"dsh": ".dsh/memory"} if project.holds(".dsh/memory") else {})


def _has_files(path: str, format_: Format) -> bool:
    if os.path.islink(path) or not os.path.isdir(path):
        return os.path.isfile(path) and not os.path.islink(path)
    return any(name.lower().endswith(format_.endings) for *__, files in os.walk(path) for name in files)


def read_place(project: Project, format_name: str, place: str) -> tuple[list[Source], list[str]]:
    """The sources, and a notice for each file that was passed over."""
    if not os.path.isdir(place):
        return [_read(project, os.path.basename(place).replace(".imported.", "."), place)], []
    sources, notices = [], []
    for file in _walk(place):
        name = os.path.relpath(file, place).replace(os.sep, "/")
        if _is_our_memory(project, file) or os.path.basename(name).startswith("."):
            continue
        if os.path.islink(file):
            notices.append(_("{path} is a link, and was not read", path=shown(project, file)))
        elif name.lower().endswith(FORMATS[format_name].endings):
            sources.append(_read(project, name, file))
        elif not FORMATS[format_name].stands_among_others:
            message = _(
                "{path} is not a {format_name} file, and was not read",
                path=shown(project, file),
                format_name=format_name,
            )
            notices.append(message)
    if not sources:
        raise Refusal(
            _("{path} holds no {format_name} files", path=shown(project, place), format_name=format_name),
            _("give the folder or file that does"),
        )
    return sources, notices[:5] + (
        [_("{count} more files were not read", count=len(notices) - 5)] if len(notices) > 5 else []
    )


def source_of(name: str, data: bytes, where: str) -> Source:
    """`where` is what errors call it."""
    try:
        text = decode(where, data).removeprefix(BOM).replace("\r\n", "\n")
    except Unreadable as error:
        raise Refusal(error.message, error.fix_elsewhere) from None
    text = re.sub(r"\x1b\[[\d;]*m", "", text)  # Colours, in a text that was saved from a terminal.
    if line := first_marker(text) and first_marker(_without_fences(text)):
        raise Refusal(
            _("{where}: an unfinished merge left conflict markers at line {line}", where=where, line=line),
            _("resolve them first"),
        )
    for secret in find_secrets(text):
        raise secret_refusal(_("{where}: line {line}", where=where, line=secret.line), secret.shape)
    return Source(os.fsencode(name).decode(errors="replace"), text)


def shown(project: Project, place: str) -> str:
    """From the project's root, if it is inside."""
    inside = place.removeprefix(os.path.join(project.code_root, ""))
    return place if inside == place else inside.replace(os.sep, "/")


def _without_fences(text: str) -> str:
    """Markers in a code fence are quoted, as in a note on how to merge. The lines keep their numbers."""
    document = markdown.parse(text)
    sections = []
    for section in document.sections:
        blocks = (
            block._replace(raw="\n" * block.raw.count("\n")) if block.kind == markdown.VERBATIM else block
            for block in section.blocks
        )
        sections.append(section._replace(blocks=tuple(blocks)))
    return document._replace(sections=tuple(sections)).text()


def _holds_records(folder: str) -> bool:
    """Then it is the folder that was meant, whatever its subfolders are called."""
    listed = os.listdir(folder) if os.path.isdir(folder) else []
    return any(name[:1].isdigit() and name.endswith(names.MARKDOWN) for name in listed)


def _real(project: Project, place: str) -> str:
    """A cloned project's link could lead to any file of the user's."""
    real, above = os.path.realpath(place), place
    leaves = real != project.code_root and (
        shown(project, real) == real or ".git" in shown(project, real).split("/")
    )
    while above != (above := os.path.dirname(above)):
        if leaves and os.path.realpath(above) == project.code_root:
            message = _("{place} is a link that leads out of the project", place=place)
            raise Refusal(message, _("give the path of the real file"))
    return real


def _is_our_memory(project: Project, place: str) -> bool:
    name = shown(project, os.path.realpath(place))
    if not (names.memory_name(name) and has_memory(project.root)):
        return False
    ours = os.path.join(project.root, project.real_name(names.memory_name(name) or name))
    return os.path.exists(ours) and os.path.samefile(ours, place)


def _walk(folder: str) -> Iterator[str]:
    for top, folders, files in os.walk(folder, onerror=_raise):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        links = [name for name in folders if os.path.islink(os.path.join(top, name))]
        yield from (os.path.join(top, name) for name in sorted(files + links))


def _raise(error: OSError) -> None:
    raise error


def _read(project: Project, name: str, file: str) -> Source:
    if not os.path.isfile(file):
        message = _("{path} is not a file", path=shown(project, file))
        raise Refusal(message, _("give the path of one, or - for stdin"))
    with open(file, "rb") as stream:
        source = source_of(name, stream.read(bounds.FILE_BYTES + 1), shown(project, file))
    folder = os.fsencode(shown(project, file)).decode(errors="replace").replace(os.sep, "/")
    return source._replace(folder=folder.rpartition("/")[0])
