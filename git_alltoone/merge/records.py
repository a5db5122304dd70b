"""The merge of records.txt: three ways, so that a revert takes out its own records and no others."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from git_alltoone.formats.record_file import (
    ORDERED,
    TITLE,
    RecordFile,
    pieces_of,
    read_record,
    reverted_line,
    write_body,
)
from git_alltoone.merge.lists import merge_keys, pick
from git_alltoone.model.records import TEXT, Record
from git_alltoone.text.shared_start import shared_start

_TAG = re.compile(r"\n(\[[^,\n]*)")


def merge_record_file(base: str, ours: str, theirs: str) -> str:
    """What takes from both sides has no seal, so readers check the lines against the records."""
    texts = (base, ours, theirs)
    if not (shared := _shared_records(texts)):
        return merge_in_full(*texts)
    rests = [TITLE + text[len(TITLE) + len(shared) :] for text in texts]
    tags = set(_TAG.findall(f"\n{shared}"))
    if len(tags) < shared.count("\n") or not tags.isdisjoint(_TAG.findall("".join(rests))):
        return merge_in_full(*texts)  # A merge without the driver has left a record twice.
    return TITLE + shared + merge_in_full(*rests).removeprefix(TITLE)


def _shared_records(texts: tuple[str, ...]) -> str:
    """Those that all start with: after years, nearly all. The last is left, as a neighbour for the rest."""
    start = re.compile(re.escape(TITLE) + r"((?:\[.*]\n)*)\[.*]\n").match(texts[0], 0, shared_start(texts))
    return start[1] if start else ""


def merge_in_full(base: str, ours: str, theirs: str) -> str:
    files = [RecordFile(text) for text in (base, ours, theirs)]
    old, our, their = ({line.partition(",")[0]: line for line in file.lines} for file in files)
    lines = (
        pick(old.get(tag, ""), our[tag], their[tag], _greater)
        if tag in our and tag in their
        else our.get(tag) or their[tag]
        for tag in merge_keys(list(old), list(our), list(their))
    )
    was, one, other = ({line for line in file.listing if not line.startswith(ORDERED)} for file in files)
    listing = list((one & other) | ((one | other) - was))
    lists = [_lists(file) for file in files]
    for name in {*lists[1], *lists[2]}:
        sides = [side.get(name, {}) for side in lists]
        spelt = sides[1] | sides[2]
        listing += (spelt[key] for key in merge_keys(list(sides[0]), list(sides[1]), list(sides[2])))
    # A side with no title was emptied by hand, which reverts nothing.
    kept = [side for side, file in ((our, files[1]), (their, files[2])) if file.text.startswith(TITLE)]
    taken_out = [line for tag, line in old.items() if any(tag not in side for side in kept)]
    # Other files may keep their words until a write mends them, so no later step of a rebase lifts a mark.
    marks = _left_behind(taken_out, [line for tag, line in (our | their).items() if tag not in old])
    body = write_body(lines, [*listing, *map(reverted_line, marks), *files[1].reverted, *files[2].reverted])
    return max((file.text for file in files[1:] if file.body == body), default=body)


def _left_behind(taken_out: list[str], added: list[str]) -> Iterator[str]:
    """The wordings whose lines may have moved, and the pieces of values that had a rival to be joined to."""
    others = list(filter(None, map(read_record, added if taken_out else ())))
    for record in filter(None, map(read_record, taken_out)):
        yield from [record.words] if TEXT in record.writes else ()
        contested = {name for other in others if _are_rivals(record, other) for name in other.writes}
        for name in contested & record.writes.keys():
            yield from pieces_of(name, record.writes[name])


def _are_rivals(one: Record, other: Record) -> bool:
    """Two that each added an item may have added the same one."""
    if one.kind != other.kind or one.tag in other.saw:
        return False
    return not (one.keys and other.keys and set(one.keys).isdisjoint(other.keys))


def _lists(file: RecordFile) -> dict[str, dict[str, str]]:
    """Each list's lines by their items' keys, on which it merges just as the list itself does."""
    found: dict[str, dict[str, str]] = {}
    for line in (line for line in file.listing if line.startswith(ORDERED)):
        with suppress(ValueError, RecursionError):
            found.setdefault(line.partition(":")[0], {})[str(json.loads(line.partition(" ")[2]))] = line
    return found


def _greater(*lines: str) -> str:
    return max(
        lines, key=lambda line: (r.precedence if (r := read_record(line)) else (False, False, ""), line)
    )
