"""Taking a hook's input from a host, which may keep the pipe open until it has our answer."""

import json
import os
import signal
import sys
import threading
from contextlib import suppress

from git_alltoone.model import bounds

_PATIENCE = 3  # Seconds of silence, after which the host is taken to have said all that it will.
_CHUNK = 2**20


def listen(descriptor: int) -> bytes:
    """The first JSON value, as soon as it is whole. Failing that, whatever came."""
    heard = bytearray()
    # A thread, because Windows can't wait on a pipe with a timeout.
    reader = threading.Thread(target=_read_value, args=(descriptor, heard), daemon=True)
    reader.start()
    size = -1
    while reader.is_alive() and len(heard) > size:
        size = len(heard)
        reader.join(_PATIENCE)
    return _first_value(bytes(heard)) or bytes(heard)


def outlive_host() -> None:
    """A host that is closing soon kills its hooks, and a commit that is cut off leaves git's index locked."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if sys.platform != "win32":
        with suppress(PermissionError):  # We lead a group of processes already.
            os.setsid()


def _read_value(descriptor: int, heard: bytearray) -> None:
    with suppress(OSError):
        while len(heard) < bounds.FILE_BYTES and (chunk := os.read(descriptor, _CHUNK)):
            may_be_whole = not heard or b"}" in chunk[-16:]  # Parsing after every chunk would be quadratic.
            heard += chunk
            if may_be_whole and _first_value(bytes(heard)):
                return


def _first_value(data: bytes) -> bytes | None:
    try:
        json.loads(data)
    except json.JSONDecodeError as error:
        return error.doc[: error.pos].encode(errors="replace") if error.msg == "Extra data" else None
    except (ValueError, RecursionError):
        return None
    return data
