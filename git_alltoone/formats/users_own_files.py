"""A project may have its own file or folder under one of our names. We never read, commit or merge it."""

import re

from git_alltoone.formats import vocabulary
from git_alltoone.formats.config import is_foreign, uses_pull_requests
from git_alltoone.model import names
from git_alltoone.model.names import Files

MAY_BE_FOREIGN = (names.CONFIG, names.DETAILS)


def is_foreign_file(name: str, data: bytes) -> bool:
    if name == names.CONFIG:
        return is_foreign(data)
    if name != names.DETAILS or not data.strip():
        return False
    start = " ".join(data[:1000].decode(errors="replace").split())
    has_intro = any(intro in start for intro in vocabulary.spellings("texts", "intro.details"))
    return not has_intro and not re.search(rb"(?m)^ +[-*+] [^:\n]{2,12}: [0-9a-f]{8,12}\b", data)


def without_foreign(files: dict[str, bytes]) -> dict[str, bytes]:
    if foreign := [name for name in MAY_BE_FOREIGN if name in files and is_foreign_file(name, files[name])]:
        files = {name: data for name, data in files.items() if name not in foreign}
    if names.RECORDS in files and is_old_format(files.get(names.STATE, b"")):
        # Git knew nothing of it yet when it put the other files back, so it tells of a write that is undone.
        files = {name: data for name, data in files.items() if name != names.RECORDS}
    return files if has_our_changes(files) else names.shared(files)


def is_old_format(state: bytes) -> bool:
    return bool(re.search(rb'"format"\s*:\s*[12]\b', state))


def has_our_changes(files: Files) -> bool:
    """Whether context/changes/ is ours. The change files count by their names alone."""
    if b"git alltoone" in files.get(names.CHANGES_README, b"") + files.get(names.LEDGER, b"")[:200]:
        return True
    ours = rf"{names.CHANGES}/\d{{6,}}-[0-9a-f]{{8}}-"
    return uses_pull_requests(files) or any(re.match(ours, name) for name in files if names.is_change(name))
