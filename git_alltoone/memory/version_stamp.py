"""The stamp that both headers carry: a version and a time."""

from collections.abc import Sequence

from git_alltoone.formats import front_matter, json_text, state
from git_alltoone.formats.decoding import BOM, decode_merged, with_lf
from git_alltoone.memory.parsed_files import same_stamp
from git_alltoone.model import names
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.items import Header
from git_alltoone.model.names import Files
from git_alltoone.text.dates import instant

STAMPED = (names.HANDOFF, names.STATE)


def header_of(name: str, files: Files) -> Header | None:
    """None if the file is missing or unreadable."""
    try:
        text = decode_merged(name, files.get(name, b""))
        if name == names.STATE:
            return state.read_state(text).view.header
        return front_matter.read_header(front_matter.split_front(text)[0])
    except Unreadable:
        return None


def headers_of(files: Files) -> list[Header]:
    return [header for name in STAMPED if (header := header_of(name, files))]


def is_older(one: Header, other: Header) -> bool:
    return one.version < other.version or (
        one.version == other.version and instant(one.updated) < instant(other.updated)
    )


def with_stamp(name: str, data: bytes, stamp: Header) -> bytes:
    """Changes the version and the time in a readable file, and no other byte."""
    text, values = data.decode(), {"version": stamp.version, "updated": stamp.updated}
    if name == names.STATE:
        return json_text.rewrite(text, state.read_state(text).data | values).encode()
    front, body = front_matter.split_front(text)
    header = front_matter.read_header(front)._replace(version=stamp.version, updated=stamp.updated)
    return (front_matter.with_header(front, header) + body).encode()


def same_hot(one: Files, other: Files) -> bool:
    """Whether the hot files are the same, but for line ends and byte order marks."""
    return all(_plain(one.get(name, b"")) == _plain(other.get(name, b"")) for name in names.HOT)


def due_stamp(files: Files, parents: Sequence[Files], now: str) -> Header | None:
    """The stamp that a commit of these readable files must get, or None if theirs will do."""
    own, earlier = headers_of(files), [header for parent in parents for header in headers_of(parent)]
    if same_stamp(*own) and (not earlier or any(_same_but_for_stamp(files, parent) for parent in parents)):
        return None
    version = max(h.version for h in earlier) + 1 if earlier else max(header.version for header in own)
    # A time that a verb or an earlier try at this commit has set is kept, so a retry changes nothing.
    fresh = {header.updated for header in own} - {header.updated for header in earlier}
    updated = max((time for time in fresh if instant(time) > 0), key=instant, default=now)
    stamp = Header(version, updated)
    return None if all(same_stamp(stamp, header) for header in own) else stamp


def _same_but_for_stamp(files: Files, parent: Files) -> bool:
    if len(headers_of(parent)) < len(STAMPED):
        return False
    one, other = (
        {**side, **{name: with_stamp(name, side[name], Header(0, "0")) for name in STAMPED}}
        for side in (files, parent)
    )
    return same_hot(one, other)


def _plain(data: bytes) -> bytes:
    return with_lf(data).removeprefix(BOM.encode())
