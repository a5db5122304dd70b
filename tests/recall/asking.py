"""What the tests of long-term memory share."""

import json
from datetime import date

from tests.world import Clone

TODAY = date.today().isoformat()
MONTH = f"context/notes/{TODAY[:7]}.md"


def found(clone, query, *options, **more):
    return clone.json("recall", query, *options, **more)["results"]


def texts(clone, query, *options, **more):
    return [hit["text"] for hit in found(clone, query, *options, **more)]


def write_jsonl(clone, *notes, options=(), code=0):
    file = clone.world.folder / "notes.jsonl"
    file.write_text("".join(json.dumps(note) + "\n" for note in notes))
    return clone.tool("import", "jsonl", file, *options, code=code)


def global_memory(world):
    return Clone(world, world.home / ".alltoone")
