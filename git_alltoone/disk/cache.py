"""Answers that are slow to work out, kept as JSON in a local folder. Any of them may be lost at any time.

A cache's `key` holds all that its value depends on, as plain values. The program's version is always part of
it. A value with a translated text must also depend on `language()`.
"""

import json
from collections.abc import Callable
from contextlib import suppress

from git_alltoone import __version__
from git_alltoone.disk.folder import Folder
from git_alltoone.model.digest import digest
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import Any


def cached(folder: Folder, name: str, key: object, make: Callable[[], object]) -> Any:
    """What `make` gives, now or earlier. Tuples may come back as lists."""
    if (value := read_cache(folder, name, key)) is None:
        write_cache(folder, name, value := make(), key)
    return value


def read_cache(folder: Folder, name: str, key: object = None) -> Any:
    """None unless the file is just as this release wrote it, for this key."""
    with suppress(Refusal, OSError, ValueError):
        start, comma, rest = (folder.read(name) or b"").partition(b",")
        if start + comma == _start(key, data := rest.removesuffix(b"]")):
            return json.loads(data)
    return None


def write_cache(folder: Folder, name: str, value: object, key: object = None) -> None:
    """Does nothing where the folder can't be written."""
    data = json.dumps(value).encode()
    with suppress(Refusal, OSError):
        folder.write(name, _start(key, data) + data + b"]")


def _start(key: object, data: bytes) -> bytes:
    """The file is a list of a seal and the value."""
    return b'["%s",' % digest(ascii((__version__, key)).encode() + data, size=8).encode()
