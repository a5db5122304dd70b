"""Who has started which task in this clone. All its work trees share one list, which is in no commit."""

import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from git_alltoone.disk.folder import Folder
from git_alltoone.disk.lock import locked
from git_alltoone.formats.shared_claims import SharedClaim
from git_alltoone.git.branches import current_branch
from git_alltoone.git.repo import open_repo, repo_around
from git_alltoone.model.claims import KEY, SILENCE, Claim
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import TASK, Item
from git_alltoone.model.quick_typing import Any, NamedTuple
from git_alltoone.model.records import short_hash
from git_alltoone.project.chat_name import chat_name
from git_alltoone.project.project import CLAIMS, Project

_MOST_LOST = 50


class Held(NamedTuple):
    texts: tuple[str, ...]
    chat: str  # Empty where the work tree itself holds it.
    root: str
    tree: str  # Tells the work tree from a later one in the same folder.
    at: float
    is_taken: bool = False  # From another, with --take.


class Lost(NamedTuple):
    """A claim that another has now. Its holder is told at the next write."""

    held: Held
    who: str
    branch: str


class Register(NamedTuple):
    clone: str = ""  # A random id, by which this clone knows its own claims among the others'.
    held: tuple[Held, ...] = ()
    lost: tuple[Lost, ...] = ()
    remote: tuple[SharedClaim, ...] = ()  # What the remote said last.
    closed: tuple[SharedClaim, ...] = ()  # Closings that it has yet to hear of.
    failed_at: float = 0  # When it was last out of reach.

    def without(self, held: Held, who: str, branch: str) -> "Register":
        lost = (*self.lost[-_MOST_LOST:], Lost(held, who, branch))
        return self._replace(held=tuple(one for one in self.held if one != held), lost=lost)


def read_register(project: Project) -> Register:
    def as_held(row: list[Any]) -> Held:
        return Held(tuple(row[0]), *row[1:])

    with suppress(ValueError, TypeError, IndexError, Refusal):
        found = Register(*json.loads(project.shared.read(CLAIMS) or project.local.spare.read(CLAIMS) or b""))
        return found._replace(
            held=tuple(as_held(list(row)) for row in found.held),
            lost=tuple(Lost(as_held(list(held)), *rest) for held, *rest in found.lost),
            remote=tuple(SharedClaim(*row) for row in found.remote),
            closed=tuple(SharedClaim(*row) for row in found.closed),
        )
    return Register()


@contextmanager
def register_locked(project: Project, patience: float = 60) -> Iterator[Folder]:
    """May be nested. Gives the folder that the register is written to."""
    folder = project.shared if project.private is project.shared else project.local.spare
    with locked(folder.path("claims.lock"), patience):
        yield folder


@contextmanager
def open_register(project: Project, patience: float = 60) -> Iterator[list[Register]]:
    """Whatever the block leaves in the list is saved, even if it refuses.

    Never wait for it with the project's lock held.
    """
    with register_locked(project, patience) as folder:
        old = read_register(project)
        slot = [old._replace(clone=old.clone or os.urandom(4).hex())]
        try:
            yield slot
        finally:
            if slot[0] != old:
                folder.write(CLAIMS, json.dumps(slot[0]).encode())


def new_hold(project: Project, texts: tuple[str, ...]) -> Held:
    return Held(texts, chat_name(), project.code_root, _tree(project.code_root), time.time())


def is_mine(project: Project, held: Held) -> bool:
    chat = chat_name()
    return held.chat == chat and (bool(chat) or held.root == project.code_root)


def as_claim(project: Project, held: Held, lapsed: bool = False) -> Claim | None:
    """None if its work tree is gone, or it is another's and has lapsed. With `lapsed` that counts too."""
    if not is_there(held):
        return None
    is_below = project.code and project.code.prefix
    repo, at = (repo_around if is_below else open_repo)(held.root), held.at
    if repo and not held.chat:
        with suppress(OSError):  # A commit is activity too.
            at = max(at, os.path.getmtime(os.path.join(repo.git_dir, "logs", "HEAD")))
    mine = is_mine(project, held)
    if not (mine or lapsed) and time.time() - at > 60 * project.settings["claim_minutes"]:
        return None
    return Claim(
        held.texts, held.chat or os.path.basename(held.root), current_branch(repo) if repo else "", at, mine
    )


def keys_of(texts: Sequence[str]) -> list[str]:
    """Of a task with these names. One that has no record yet will get its id as its key."""
    return [text[1:] for text in texts if text.startswith(KEY)] or [Item(TASK, texts[0]).id]


def holder_of(register: Register, held: Held) -> str:
    return f"{register.clone}-{short_hash(held.chat or held.root)[:6]}"


def refresh_seconds(project: Project) -> int:
    """How old a sign of activity gets before it is written again."""
    return min(60, 15 * int(project.settings["claim_minutes"]))


def is_there(held: Held) -> bool:
    """Whether its work tree still is."""
    return _tree(held.root) == held.tree


def held_here(project: Project, register: Register) -> Iterator[Claim]:
    """What other chats hold in this work tree, lapsed or not. The work tree's own claim is for any chat."""
    for held in register.held:
        if held.root == project.code_root and not is_mine(project, held) and is_there(held):
            branch = current_branch(project.code) if project.code else ""
            is_left = not held.chat or time.time() - held.at > SILENCE
            yield Claim(held.texts, held.chat or project.name, branch, held.at, is_left=is_left)


def show_activity(project: Project) -> None:
    """Keeps this agent's claims from lapsing. It never fails, and never waits."""
    now = time.time()
    if any(
        is_mine(project, held) and now - held.at > refresh_seconds(project)
        for held in read_register(project).held
    ):
        with suppress(Refusal, OSError), open_register(project, patience=0) as slot:
            held = (one._replace(at=now) if is_mine(project, one) else one for one in slot[0].held)
            slot[0] = slot[0]._replace(held=tuple(held))


def _tree(root: str) -> str:
    repo = open_repo(root)
    with suppress(OSError):
        link = os.path.join(repo.git_dir, "commondir") if repo and repo.git_dir != repo.common_dir else ""
        return str(os.stat(link).st_mtime_ns) if link else str(os.stat(root).st_ino)
    return "gone"
