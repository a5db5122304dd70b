"""Where private notes are kept, and their move from the work tree into .git.

A plain folder keeps them inside itself. So does a clone while its .git is read-only.
"""

import os

from git_alltoone.disk.folder import Folder, write_whole
from git_alltoone.formats.decoding import BOM, decode_merged
from git_alltoone.model import names

# Folders in `Project.shared`: private notes, the user's messages from transcripts, and the answers.
PRIVATE_NOTES, LOG, ANSWERS = ROOMS = ("private", "log", "answers")


def months(folder: Folder, room: str) -> list[str]:
    return [f"{room}/{name}" for name in folder.names(room) if names.is_notes(f"{names.NOTES}/{name}")]


def write_private(folder: Folder, name: str, data: bytes) -> None:
    """The caller holds the lock."""
    path = folder.path(name)
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    write_whole(path, data, 0o600)


def move(source: Folder, target: Folder, room: str) -> None:
    """The caller holds the lock."""
    for name in months(source, room):
        kept, moved = (decode_merged(name, folder.read(name) or b"") for folder in (target, source))
        if (moved := moved.removeprefix(BOM)) not in kept:
            write_private(target, name, f"{kept}\n{moved}".lstrip("\n").encode())
        source.remove(name)
