"""The local note. Its file is shared with other programs, whose keys are kept."""

from git_alltoone.formats import json_text
from git_alltoone.formats.decoding import BOM, decode
from git_alltoone.git.status import first_ignored
from git_alltoone.locale import N_, _
from git_alltoone.model import bounds, names
from git_alltoone.model.errors import Unreadable
from git_alltoone.project import clock
from git_alltoone.project.project import Project
from git_alltoone.text.cleaning import clean

KEY = "scratch"
IGNORE, IGNORE_ALL = f"{names.SCRATCH_FOLDER}/.gitignore", b"# git alltoone\n*\n"


def read_scratch(project: Project) -> str:
    note = _read(project)[1].get(KEY, "")
    return note if isinstance(note, str) else json_text.canonical(note)


def write_scratch(project: Project, note: str) -> None:
    """An empty note clears it."""
    project.refuse_if_paused()
    note = clean(note, N_("the note"), required=False)
    with project.locked():
        text, data = _read(project)
        data |= {KEY: note, f"{KEY}_updated": clock.now()}
        project.files.write(names.SCRATCH, json_text.rewrite(text, data).encode())
        # A project that was kept by hand has no block of ours in its .gitignore.
        repo = None if project.files.has(IGNORE) else project.repo
        if repo and not first_ignored(repo, names.SCRATCH, even_tracked=True):
            project.files.write(IGNORE, IGNORE_ALL)


def _read(project: Project) -> tuple[str, json_text.Json]:
    data = project.files.read(names.SCRATCH, bounds.HOT_FILE_BYTES) or b""
    try:
        text = decode(names.SCRATCH, data)
        return (text, json_text.read_object(names.SCRATCH, text)) if text.strip(f"{BOM} \r\n") else ("", {})
    except Unreadable as error:
        error.fix = _("correct or delete .agnes/session-state.json")
        raise
