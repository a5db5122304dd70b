"""Whether the code has moved on in a chat while memory has not."""

import os
import zlib
from collections.abc import Iterable

from git_alltoone.audit.recent_history import recent_history
from git_alltoone.git.status import Status, read_status
from git_alltoone.hints.said_once import Chat
from git_alltoone.hosts.table import HOSTS
from git_alltoone.model import names
from git_alltoone.project.project import Project

# Hosts write to their own folders unasked.
_NOT_CODE = (names.SCRATCH_FOLDER, ".agents", *(sign for host in HOSTS.values() for sign in host.signs))


def mark_start(project: Project, chat: Chat) -> None:
    """What was left undone before the chat is in its briefing, and is no cause for a reminder."""
    if project.code:
        _mark(project, chat, read_status(project.code, [], "normal"))


def is_due(project: Project, chat: Chat) -> bool:
    """Once. Another takes a change of memory, and then a commit of code without one."""
    if not project.code:
        return False
    status = read_status(project.code, [], "normal")
    head, edits, memory = chat.head, chat.edits, chat.memory
    _mark(project, chat, status)
    if memory not in ("", chat.memory) or chat.reminded_at == chat.memory:
        return False
    if memory:
        has_edits = chat.edits not in ("", edits)
    elif any(map(names.memory_name, status.changes)):  # The host never told us of the chat's start.
        return False
    else:
        has_edits = any(status.changes[path] != "??" for path in _code(status))
    has_commits = status.head != head and (
        project.is_local or recent_history(project, project.code, status.head).behind > 0
    )
    if due := has_commits or (has_edits and not chat.reminded_at):
        chat.reminded_at = chat.memory
    return due


def _mark(project: Project, chat: Chat, status: Status) -> None:
    notes = [
        f"{folder}/{name}" for folder in (names.NOTES, names.CHANGES) for name in project.files.names(folder)
    ]
    chat.head = status.head
    chat.edits = _fingerprint(project.code_root, code) if (code := _code(status)) else ""
    chat.memory = _fingerprint(project.root, (*map(project.real_name, names.MEMORY), *notes))


def _code(status: Status) -> list[str]:
    return [
        path
        for path in status.changes
        if not names.memory_name(path)
        and path.split("/")[0] not in _NOT_CODE
        and path.rstrip("/") not in (names.NOTES, names.CHANGES)
    ]


def _fingerprint(root: str, paths: Iterable[str]) -> str:
    def state(path: str) -> tuple[object, ...]:
        try:
            found = os.lstat(os.path.join(root, path))
        except OSError:
            return (path,)
        return path, found.st_size, found.st_mtime_ns

    return f"{zlib.crc32(ascii(list(map(state, paths))).encode()):08x}"
