"""Copies of the memory files that we made and git has not been given, with the branches that wrote them.

Such a file belongs to no branch: it stays through `git switch`, and `git clean` deletes it.
"""

import time
from collections.abc import Collection, Mapping
from contextlib import suppress

from git_alltoone.disk.read_only import FolderWithSpare
from git_alltoone.git.repo import Repo
from git_alltoone.model import names
from git_alltoone.model.quick_typing import NamedTuple

UNPACKED = (
    "unpacked"  # In `Project.local`. A copy is named for the time when its file was made, and for the file.
)

_ASIDE = ".aside+"


class Copy(NamedTuple):
    place: str  # In `Project.local`.
    name: str
    branches: tuple[str, ...]  # An empty name stands for a detached HEAD.
    data: bytes

    @property
    def made(self) -> int:
        """In seconds."""
        digits = self.place.rpartition("/")[2][:10]
        return int(digits) if digits.isdecimal() else 0


def places(local: FolderWithSpare) -> dict[str, str]:
    """The file that each copy is of, oldest first. A file that was made twice has two."""
    found = sorted({*local.own.names(UNPACKED), *local.spare.names(UNPACKED)})
    named = {f"{UNPACKED}/{entry}": entry.partition("+")[2].replace("+", "/") for entry in found}
    return {place: name for place, name in named.items() if names.memory_name(name)}


def newest(local: FolderWithSpare) -> dict[str, str]:
    """For each file, the place of the copy that follows it."""
    return {name: place for place, name in places(local).items() if _ASIDE not in place}


def read_copy(local: FolderWithSpare, place: str, name: str) -> Copy | None:
    branches, _, data = (local.read(place) or b"").partition(b"\n")
    return Copy(place, name, tuple(branches.decode(errors="replace").split(" ")), data) if data else None


def keep(
    local: FolderWithSpare, repo: Repo, written: Mapping[str, bytes | None], made: Collection[str]
) -> None:
    """Call it with what has just been saved. `made` are the files that were not there before."""
    if names.DECISIONS in made:  # A new memory, which is committed whole.
        return
    known = newest(local)
    with suppress(OSError):  # The write itself is done.
        for name, data in written.items():
            place = known.get(name, "")
            if name in made and place:
                if old := read_copy(local, place, name):
                    set_aside(local, old)
                place = ""
            if not data and place:
                drop(local, place)
            elif data and (place or (name in made and "+" not in name and _can_be_new(name))):
                from git_alltoone.git.branches import current_branch  # Most direct writes make no file.

                old = read_copy(local, place, name) if place else None
                branches = " ".join({*(old.branches if old else ()), current_branch(repo)})
                place = place or f"{UNPACKED}/{time.time_ns()}+{name.replace('/', '+')}"
                local.write(place, branches.encode(errors="replace") + b"\n" + data)


def set_aside(local: FolderWithSpare, copy: Copy) -> Copy:
    """For a shared file that is gone. A file that has its name from now on is another."""
    if _ASIDE not in copy.place and not names.is_change(copy.name):
        with suppress(OSError):
            local.write(place := copy.place.replace("+", _ASIDE, 1), local.read(copy.place) or b"")
            drop(local, copy.place)
            return copy._replace(place=place)
    return copy


def drop(local: FolderWithSpare, place: str) -> None:
    with suppress(OSError):
        local.remove(place)
        if local.has(place):  # From inside a sandbox it can only be covered.
            local.write(place, b"")


def _can_be_new(name: str) -> bool:
    return names.memory_name(name) not in (None, *names.HOT)
