"""The marks on what names a path or a symbol that was deleted or renamed after it was written."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from git_alltoone.disk.cache import read_cache, write_cache
from git_alltoone.formats import notes
from git_alltoone.locale import N_, _, speaking
from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.memory import Memory
from git_alltoone.model.digest import digest
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.items import DECISION, FILE, LESSON, QUESTION, TASK
from git_alltoone.model.last_answer import keeps_last_answer
from git_alltoone.model.notes import PRIVATE, WORK, visible_to
from git_alltoone.model.stale_marks import Claim, Mark, Stale, claims_of
from git_alltoone.project.note_files import private_note_files, tracked_note_files
from git_alltoone.project.project import Project
from git_alltoone.project.reading import Reading
from git_alltoone.text.escaping import printable
from git_alltoone.text.packages import literals
from git_alltoone.text.secrets import mask

KINDS = (DECISION, TASK, QUESTION, FILE, LESSON)

# In `Project.shared`: lines of a note's id and a name. Only a note that everybody sees can have an entry.
CONFIRMED = "confirmed.txt"

_NAMED = 3  # Marks in one `why`.


@keeps_last_answer
def live_claims(memory: Memory) -> list[Claim]:
    """A task's description counts as its detail."""
    all_details, claims = AllDetails(memory), []
    for item in (item for kind in KINDS for item in memory.live(kind)):
        details = all_details.of(item)
        item = item._replace(detail=f"{item.detail}\n{details.description}") if details.description else item
        claims.append(Claim(item, places=tuple(filter(None, literals(details.paths)))))
    return claims


def find_stale(
    project: Project, reading: Reading, head: str, claims: Sequence[Claim], asker: str, thorough: bool = False
) -> list[Stale]:
    """Without the marks that the user has cleared. `thorough` looks further back, for all askers."""
    by_place: dict[int, list[Mark]] = {}
    claims = [c for c in claims if c.item.kind == FILE or c.places or may_name_code("\n".join(c.lines))]
    for at, mark in _marks(project, head, claims, asker, thorough):
        if not (mark.path and project.holds(mark.path)):
            by_place.setdefault(at, []).append(mark)
    all_details, found = AllDetails(reading.memory), []
    for at, marks in sorted(by_place.items()):
        claim = claims[at]
        cleared = (
            all_details.of(claim.item).confirmed if claim.scope == WORK else _cleared_here(project, claim)
        )
        if marks := [mark for mark in marks if mark.name not in cleared]:
            with speaking(reading.lang):  # In JSON too.
                found.append(Stale(claim, marks, _why(marks)))
    return found


def may_name_code(text: str) -> bool:
    """False is sure. Most items name none, and a write of one then leaves the last answer true."""
    return bool(re.search(r"[/\\`_(]|\.\w|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[a-z]file", text))


def stale_json(found: Iterable[Stale]) -> list[dict[str, str]]:
    return [{"id": stale.claim.id, "why": stale.why} for stale in found]


def _marks(
    project: Project, head: str, claims: Sequence[Claim], asker: str, thorough: bool
) -> list[tuple[int, Mark]]:
    """An asker's last answer is kept, so the same question at the same HEAD runs no git and reads no name."""
    if project.is_local and project.code and claims:
        head = project.code.commit_id("HEAD")
    if not (project.code and head and claims):
        return []
    depth = project.code.depth_stamp
    asked = "\0".join((head, depth, *("\0".join((*claim.item, *claim.places)) for claim in claims)))
    key = digest(asked.encode(errors="replace"), size=16)
    answers = read_cache(project.local, "stale/answers") or {}
    if asker in answers and answers[asker][0] == key and not thorough:
        return [(at, Mark(*mark)) for at, mark in answers[asker][1]]
    from git_alltoone.stale.search import search

    marks = search(project, project.code, head, depth, claims, thorough)
    write_cache(project.local, "stale/answers", {} if thorough else answers | {asker: [key, marks]})
    return marks


def _cleared_here(project: Project, claim: Claim) -> list[str]:
    lines = (project.shared.read(CONFIRMED) or b"").decode(errors="replace").splitlines()
    return [name for note_id, __, name in (line.partition(" ") for line in lines) if note_id == claim.id]


def _why(marks: list[Mark]) -> str:
    reasons = []
    for mark in marks[:_NAMED]:
        text = (
            N_("{name} was deleted in {commit}")
            if mark.path
            else N_("{name} was removed or renamed in {commit}")
        )
        text = N_("{name} was renamed in {commit}, and is now {new}") if mark.now else text
        reasons.append(_(text, name=mark.name, new=mark.now, commit=mark.commit[:10]))
    if marks[_NAMED:]:
        reasons.append(_("and {count} more", count=len(marks) - _NAMED))
    return printable(mask("; ".join(reasons)))


def note_claims(project: Project, reader: str) -> list[Claim]:
    claims: list[Claim] = []
    for file in (*tracked_note_files(project), *(private_note_files(project) if reader == PRIVATE else ())):
        with suppress(Unreadable):  # `check` names it.
            for note in notes.parse(file.body(), file.usual_kind):
                claims += claims_of(note._replace(scope=PRIVATE) if file.is_private else note, note.id)
    return [claim for claim in claims if claim.scope in visible_to(reader)]
