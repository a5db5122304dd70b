"""The merge of records.txt: three ways, so that a revert takes out its own records and no others."""

import json
from contextlib import suppress

from git_alltoone.formats.record_file import ORDERED, RecordFile, read_record, write_body
from git_alltoone.merge.lists import merge_keys, pick


def merge_record_file(base: str, ours: str, theirs: str) -> str:
    """What takes from both sides has no seal, so readers check the lines against the records."""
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
    body = write_body(lines, listing)
    return max((file.text for file in files[1:] if file.body == body), default=body)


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
