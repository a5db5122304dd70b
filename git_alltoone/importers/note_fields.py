"""What every reader of other programs' notes needs."""

import sys
from contextlib import nullcontext

from git_alltoone.formats.decoding import BOM, decode
from git_alltoone.model import bounds
from git_alltoone.model.errors import Refusal
from git_alltoone.model.notes import Note
from git_alltoone.text.secrets import find_secrets


def read_text(path: str) -> str:
    """`-` is stdin."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            return decode(path, file.read(bounds.FILE_BYTES + 1)).removeprefix(BOM)
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}", "give the path of the file to import") from None
    except Refusal as error:
        raise Refusal(error.message, "save it as UTF-8 with LF or CRLF line ends, 64 MB at most") from None


def checked(note: Note, where: str) -> Note:
    if len(note.text) > bounds.ITEM_CHARACTERS:
        cause = f"the text is longer than {bounds.ITEM_CHARACTERS:,} characters"
        raise Refusal(f"{where}: {cause}, so nothing was imported", "split it into shorter notes")
    for secret in find_secrets(f"{note.text}\n{note.thread}\n{note.ref}"):
        cause = f"holds a secret ({secret.shape}), so nothing was imported"
        raise Refusal(f"{where}: {cause}", "take the secret out there, and run it again")
    return note
