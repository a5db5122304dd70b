"""The claims in all of a project's notes and conventions."""

from contextlib import suppress

from git_alltoone.formats import notes
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.notes import PRIVATE, visible_to
from git_alltoone.model.stale_marks import Claim, claims_of
from git_alltoone.project.note_files import private_note_files, tracked_note_files
from git_alltoone.project.project import Project


def note_claims(project: Project, reader: str) -> list[Claim]:
    claims: list[Claim] = []
    for file in (*tracked_note_files(project), *(private_note_files(project) if reader == PRIVATE else ())):
        with suppress(Unreadable):  # `check` names it.
            for note in notes.parse(file.body(), file.usual_kind):
                claims += claims_of(note._replace(scope=PRIVATE) if file.is_private else note, note.id)
    return [claim for claim in claims if claim.scope in visible_to(reader)]
