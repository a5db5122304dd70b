"""What the user has forgotten, and an import must pass over.

A note that names its source leaves its mark in its own file. Any other text may be a secret that was never
committed, so even its hash stays in this clone.
"""

from git_alltoone.formats.archive import plain_run
from git_alltoone.formats.notes import mark_of, marks_in, with_mark
from git_alltoone.git.log import commits_with_words
from git_alltoone.model import names
from git_alltoone.project.global_memory import GlobalMemory
from git_alltoone.project.note_files import private_note_files, tracked_note_files
from git_alltoone.project.project import Project

FORGOTTEN = "forgotten.md"


def mark_in_this_clone(project: Project, text: str) -> None:
    """The caller holds the lock."""
    project.private.write(FORGOTTEN, with_mark(_own_marks(project), mark_of(text)).encode())


def forgotten_marks(project: Project) -> set[str]:
    note_files = (*tracked_note_files(project), *private_note_files(project))
    return marks_in(_own_marks(project)).union(*(marks_in(note_file.body()) for note_file in note_files))


def is_committed(project: Project, name: str, text: str) -> bool:
    """Whether a commit of any branch may have it in that file. Then a merge can bring it back."""
    if not project.repo:
        return isinstance(project, GlobalMemory)
    if not (words := plain_run(text.partition("\n")[0])):
        return True
    paths = (name, names.CHANGES, project.real_name(names.HANDOFF))
    return bool(commits_with_words(project.repo, words, "--all", paths=paths, most=1))


def _own_marks(project: Project) -> str:
    """From both places that private files can be in, since asking which one is writable would write."""
    folders = (project.shared, Project(project.root, None).shared)
    return b"".join(dict.fromkeys(folder.read(FORGOTTEN) or b"" for folder in folders)).decode(
        errors="replace"
    )
