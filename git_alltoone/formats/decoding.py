"""From a file's bytes to text that is safe to parse."""

from functools import lru_cache

from git_alltoone.formats.conflict_markers import first_marker
from git_alltoone.locale import _
from git_alltoone.model import bounds, names
from git_alltoone.model.errors import NotUtf8, Unreadable

BOM = "\ufeff"


@lru_cache(16)  # One command asks for each file several times, and after years some have megabytes.
def decode(name: str, data: bytes) -> str:
    """The text, with its byte order mark and line ends as they are."""
    _refuse_bulk(name, data)
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise NotUtf8(name, _("line {line} is not UTF-8 text", line=line)) from None
    if "\0" in text:
        raise NotUtf8(name, _("holds NUL bytes, so it is UTF-16 or not text"))
    if "\r" in text and "\n" not in (inner := text.rstrip()) and "\r" in inner:
        raise Unreadable(
            name, _("its lines end in a bare CR"), fix=_("save {name} with LF or CRLF line ends", name=name)
        )
    return text


def decode_merged(name: str, data: bytes) -> str:
    """Like `decode`, and refuses a file that a merge left unfinished."""
    text = decode(name, data)
    if line := first_marker(text):
        cause = _("an unfinished merge left conflict markers at line {line}", line=line)
        raise Unreadable(name, cause, "conflict-markers", "git alltoone repair", repairable=True)
    return text


def size_limit(name: str) -> int:
    return bounds.HOT_FILE_BYTES if name in (*names.HOT, names.CONFIG) else bounds.FILE_BYTES


def with_lf(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n")


def _refuse_bulk(name: str, data: bytes) -> None:
    size = size_limit(name)
    lines = bounds.HOT_FILE_LINES if size == bounds.HOT_FILE_BYTES else bounds.FILE_LINES
    if len(data) > size:
        cause = _("is larger than {size} MB, which no memory file should be", size=size // 2**20)
    elif len(data) > lines and data.count(b"\n") > lines:
        cause = _("has more than {lines} lines, which no memory file should have", lines=format(lines, ","))
    else:
        return
    raise Unreadable(name, cause, "too-large", _("move the bulk of {name} to a file of its own", name=name))


def measure(text: str) -> tuple[int, int]:
    """Bytes and lines as the limits count them: UTF-8 with LF line ends."""
    plain = text.removeprefix(BOM).replace("\r\n", "\n")
    return len(plain.encode()), plain.count("\n") + (not plain.endswith("\n"))
