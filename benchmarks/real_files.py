"""Reads real files with our readers, writes them back, and compares the bytes.

Usage: python benchmarks/real_files.py DATA_PATH

A file with a memory file's name goes through that file's reader and writer. Any other Markdown is tried
as each kind of memory file, since people paste anything into those; JSON Lines goes a line at a time.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from git_alltoone.formats import json_text, markdown, state
from git_alltoone.formats.decoding import decode
from git_alltoone.formats.lessons import with_lessons
from git_alltoone.formats.list_file import read_list_file
from git_alltoone.formats.list_file_writer import rewrite
from git_alltoone.model import names
from git_alltoone.model.errors import Unreadable


def written_back(path: Path, text: str) -> Iterator[str]:
    """The text as each writer that applies gives it."""
    if path.name == "state.json":
        read = state.read_state(text)
        yield json_text.rewrite(text, state.with_view(read.data, read.view))
    elif path.suffix == ".jsonl":
        yield "".join(
            json_text.rewrite(line, json_text.read_object(path.name, line)) if line.strip() else line
            for line in markdown.split_lines(text)
        )
    else:
        yield with_lessons(text, "en")
        is_handoff = "\nchat_ref:" in text
        for name in (names.DECISIONS, names.QUESTIONS, names.BACKLOG, *[names.HANDOFF] * is_handoff):
            list_file = read_list_file(name, text)
            yield rewrite(
                list_file,
                list_file.view.lists,
                list_file.lang,
                list_file.view.header if list_file.front[1:] else None,
            )


def verdict(path: Path) -> str:
    data = path.read_bytes()
    try:
        same = all(text.encode() == data for text in written_back(path, decode(path.name, data)))
    except Unreadable as error:
        return f"refused ({error.message})"
    return "same" if same else "CHANGED"


def main(folder: Path) -> int:
    verdicts = {path: verdict(path) for path in sorted(folder.rglob("*")) if path.is_file()}
    for path, result in verdicts.items():
        print(f"{result:<8} {path.stat().st_size:>7}  {path.relative_to(folder)}")
    same = list(verdicts.values()).count("same")
    print(f"{same} of {len(verdicts)} files came back byte for byte")
    return 0 if verdicts and same == len(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
