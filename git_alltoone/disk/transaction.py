"""Writing several files as one step.

A staging folder gets every new content in full, and a link to every old one, so a full disk changes nothing.
Then a journal names the files, and they are renamed into place. A write that fails or is cut off is taken
back. It is never finished later, since git may have changed the files that it started from.
"""

import json
import os
from collections.abc import Mapping
from contextlib import suppress

from git_alltoone.disk.folder import Folder, put_in_place, write_draft
from git_alltoone.model.quick_typing import NamedTuple

JOURNAL = "journal"

Changes = Mapping[str, bytes | None]  # None removes a file.


class Step(NamedTuple):
    name: str
    result: list[int]  # The identity of the file that it leaves; empty for a removal.
    draft: str  # This and the next are in the staging folder.
    old: str


def apply(files: Folder, staging: Folder, changes: Changes) -> None:
    """The caller holds the lock."""
    begin(files, staging, changes)
    clear(staging)


def begin(files: Folder, staging: Folder, changes: Changes) -> None:
    """Changes the files, and keeps what `take_back` needs until `clear`."""
    clear(staging)
    os.makedirs(staging.path(), exist_ok=True)
    # Removals come last, so that at no moment is a text in none of the files.
    ordered = sorted(changes.items(), key=lambda change: change[1] is None)
    try:
        planned = [_prepared(files, staging, number, *change) for number, change in enumerate(ordered)]
        entries = [[step.name, step.result] for step in planned]
        staging.write(JOURNAL, json.dumps([_origin(staging), entries]).encode())
        for step in planned:
            if step.result:
                put_in_place(staging.path(step.draft), files.path(step.name))
            else:
                files.remove(step.name)
    except BaseException:
        with suppress(OSError):  # The journal stays, for whoever comes next.
            take_back(files, staging)
        raise


def take_back(files: Folder, staging: Folder, by_force: bool = False) -> None:
    """A file that somebody has changed since is left to them, unless `by_force`."""
    for step in reversed(steps(staging) if by_force else standing(files, staging)):
        if staging.has(step.old):
            os.makedirs(os.path.dirname(target := files.path(step.name)), exist_ok=True)
            put_in_place(staging.path(step.old), target)
        elif step.result:
            files.remove(step.name)
    clear(staging)


def way_back(files: Folder, staging: Folder) -> dict[str, bytes | None]:
    """What `take_back` would change, for a writer who can read the staging folder but not empty it."""
    return {step.name: staging.read(step.old) for step in standing(files, staging)}


def overtaken(files: Folder, staging: Folder) -> dict[str, bytes]:
    """What the files held that `take_back` must leave alone, where they hold something else now."""
    ours = {step.name for step in standing(files, staging)}
    olds = {step.name: staging.read(step.old) for step in steps(staging) if step.name not in ours}
    return {name: data for name, data in olds.items() if data and data != files.read(name)}


def standing(files: Folder, staging: Folder) -> list[Step]:
    """The steps that were taken, and whose files nobody has changed since."""
    return [step for step in steps(staging) if _identity(files.path(step.name)) == step.result]


def is_complete(files: Folder, staging: Folder) -> bool:
    """Whether it was cut off only after its last step."""
    return not any(staging.has(s.draft) if s.result else files.has(s.name) for s in steps(staging))


def steps(staging: Folder) -> list[Step]:
    """A journal that came with a download has none."""
    with suppress(ValueError, TypeError):
        origin, entries = json.loads(staging.read(JOURNAL) or b"")
        if origin == _origin(staging):
            return [_step(number, str(name), list(result)) for number, (name, result) in enumerate(entries)]
    return []


def clear(staging: Folder) -> None:
    staging.remove(JOURNAL)
    for name in staging.names():
        staging.remove(name)


def _prepared(files: Folder, staging: Folder, number: int, name: str, data: bytes | None) -> Step:
    step, target = _step(number, name, []), files.path(name)
    if os.path.isfile(target):
        try:
            os.link(target, staging.path(step.old))
        except OSError:  # Not every file system has hard links.
            with open(target, "rb") as file:
                write_draft(staging.path(step.old), file.read(), target)
    if data is not None:
        write_draft(staging.path(step.draft), data, target)
    return step._replace(result=_identity(staging.path(step.draft)))


def _step(number: int, name: str, result: list[int]) -> Step:
    return Step(name, result, f"{number}.new", f"{number}.old")


def _origin(staging: Folder) -> int:
    return os.stat(staging.path()).st_ino


def _identity(path: str) -> list[int]:
    """A rename keeps it."""
    if not os.path.exists(path):
        return []
    found = os.stat(path)
    return [found.st_ino, found.st_size, found.st_mtime_ns]
