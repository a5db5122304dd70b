"""A copy of the private notes, which no commit holds, as lines that `import private` takes back."""

import json
import os
import re

from git_alltoone.disk.folder import write_whole
from git_alltoone.formats import notes
from git_alltoone.git.ignoring import ignored
from git_alltoone.git.repo import repo_around
from git_alltoone.locale import _
from git_alltoone.model.errors import NeedsYes
from git_alltoone.model.notes import PRIVATE
from git_alltoone.project.note_files import private_note_files
from git_alltoone.project.project import Project
from git_alltoone.transfer.export import place_for

_STEERING = re.compile("[\x7f-\x9f]")  # What JSON lets through, and a terminal would obey.


def private_lines(owner: Project) -> list[str]:
    found = (note for note_file in private_note_files(owner) for note in notes.parse(note_file.body()))
    fields = (note._replace(scope=PRIVATE)._asdict().items() for note in found)
    lines = (
        json.dumps({key: value for key, value in pairs if value}, ensure_ascii=False) for pairs in fields
    )
    return [_STEERING.sub(lambda sign: f"\\u{ord(sign[0]):04x}", line) + "\n" for line in lines]


def save_private_lines(owner: Project, path: str, lines: list[str], yes: bool) -> list[str]:
    """For the user's eyes alone. Gives the notices."""
    place, data = place_for(owner, path), "".join(lines).encode()
    if os.path.exists(place) and not yes:
        with open(place, "rb") as file:
            # An earlier copy may be all that is left of another clone's notes.
            if set(file.read().splitlines()) - set(data.splitlines()):
                raise NeedsYes(_("Overwrite {path}, which has lines that this export lacks?", path=path))
    write_whole(place, data, 0o600)
    repo = repo_around(os.path.dirname(place))
    if repo and not ignored(repo.root, [os.path.relpath(place, repo.root).replace(os.sep, "/")]):
        return [
            _("{path} is in a work tree and git doesn't ignore it; move it out before you commit", path=path)
        ]
    return []
