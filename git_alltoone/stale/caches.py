"""What was learnt from git, kept in this work tree's local folder. Any of it may be lost at any time."""

import json
from contextlib import suppress

from git_alltoone.model.digest import digest
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import Any
from git_alltoone.project.project import Project

_FORMAT = b"1"


def read_cache(project: Project, name: str) -> dict[str, Any]:
    """Empty unless it is just as this release wrote it."""
    with suppress(Refusal, OSError):
        seal, _, data = (project.local.read(f"stale/{name}") or b"").partition(b"\n")
        if seal == _seal(data):
            return dict(json.loads(data))
    return {}


def write_cache(project: Project, name: str, values: dict[str, Any]) -> None:
    data = json.dumps(values).encode()
    with suppress(Refusal, OSError):
        project.local.write(f"stale/{name}", _seal(data) + b"\n" + data)


def _seal(data: bytes) -> bytes:
    return _FORMAT + digest(data, size=8).encode()
