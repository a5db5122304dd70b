"""Who has started which task in this clone. All its work trees share one list, which is in no commit."""

import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from git_alltoone.disk.folder import Folder
from git_alltoone.disk.lock import locked
from git_alltoone.git.branches import current_branch
from git_alltoone.git.repo import open_repo
from git_alltoone.model.claims import Claim, is_same_task
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.chat_name import chat_name
from git_alltoone.project.project import CLAIMS, Project

_REFRESH = 60  # Seconds.


class Held(NamedTuple):
    texts: tuple[str, ...]
    chat: str  # Empty where the work tree itself holds it.
    root: str
    tree: str  # Tells the work tree from a later one in the same folder.
    at: float


class Register(NamedTuple):
    clone: str = ""  # A random id, by which this clone knows its own claims in details.md.
    held: tuple[Held, ...] = ()


def read_register(project: Project) -> Register:
    with suppress(ValueError, TypeError, Refusal):
        clone, held = json.loads(project.shared.read(CLAIMS) or project.local.spare.read(CLAIMS) or b"")
        return Register(str(clone), tuple(Held(tuple(texts), *rest) for texts, *rest in held))
    return Register()


@contextmanager
def register_locked(project: Project, patience: float = 60) -> Iterator[Folder]:
    """May be nested. Gives the folder that the register is written to."""
    folder = project.shared if project.private is project.shared else project.local.spare
    with locked(folder.path("claims.lock"), patience):
        yield folder


@contextmanager
def open_register(project: Project, patience: float = 60) -> Iterator[list[Register]]:
    """Whatever the block leaves in the list is saved. Never wait for it with the project's lock held."""
    with register_locked(project, patience) as folder:
        old = read_register(project)
        slot = [old._replace(clone=old.clone or os.urandom(4).hex())]
        yield slot
        if slot[0] != old:
            folder.write(CLAIMS, json.dumps(slot[0]).encode())


def new_hold(project: Project, texts: tuple[str, ...]) -> Held:
    return Held(texts, chat_name(), project.root, _tree(project.root), time.time())


def is_mine(project: Project, held: Held) -> bool:
    chat = chat_name()
    return held.chat == chat and (bool(chat) or held.root == project.root)


def as_claim(project: Project, held: Held) -> Claim | None:
    """None if it has lapsed, or its work tree is gone. One's own claim stays until another takes it."""
    if _tree(held.root) != held.tree:
        return None
    repo, at = open_repo(held.root), held.at
    if repo and not held.chat:
        with suppress(OSError):  # A commit is activity too.
            at = max(at, os.path.getmtime(os.path.join(repo.git_dir, "logs", "HEAD")))
    mine = is_mine(project, held)
    if not mine and time.time() - at > 60 * project.settings["claim_minutes"]:
        return None
    return Claim(
        held.texts, held.chat or os.path.basename(held.root), current_branch(repo) if repo else "", at, mine
    )


def give_up(project: Project, texts: Sequence[str]) -> None:
    """Ends every claim on a task that is closed now."""
    if any(is_same_task(held.texts, texts) for held in read_register(project).held):
        with suppress(Refusal, OSError), open_register(project) as slot:
            slot[0] = slot[0]._replace(
                held=tuple(h for h in slot[0].held if not is_same_task(h.texts, texts))
            )


def show_activity(project: Project) -> None:
    """Keeps this agent's claims from lapsing. It never fails, and never waits."""
    now = time.time()
    if any(is_mine(project, held) and now - held.at > _REFRESH for held in read_register(project).held):
        with suppress(Refusal, OSError), open_register(project, patience=0) as slot:
            held = (one._replace(at=now) if is_mine(project, one) else one for one in slot[0].held)
            slot[0] = slot[0]._replace(held=tuple(held))


def _tree(root: str) -> str:
    repo = open_repo(root)
    with suppress(OSError):
        link = os.path.join(repo.git_dir, "commondir") if repo and repo.git_dir != repo.common_dir else ""
        return str(os.stat(link).st_mtime_ns) if link else str(os.stat(root).st_ino)
    return "gone"
