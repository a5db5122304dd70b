"""Imports real memory files through the command line, and looks for every line of each in the result.

Usage: python benchmarks/real_imports.py DATA_PATH

Every file there but plain JSON goes into a folder with no memory, by the format that its path suggests.
A line is whole if its words follow each other in the memory, split if they are all there, and else lost.
A heading, table head, opening fence or one-word placeholder that is gone counts as frame, and is printed.
Exits 1 if a line is lost, a second run changes a file, or a file doesn't write back byte for byte.
"""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from git_alltoone.formats import json_text, markdown

TOOL = shutil.which("git-alltoone", path=Path(sys.executable).parent) or "git-alltoone"
ROW = "{:<58.58} {:<11} {:>5} {:>5} {:>5} {:>5} {:>5} {:>5} {:>5}"
HEAD = ("file", "format", "items", "notes", "lines", "whole", "split", "frame", "lost")
FRAME = r"#+ .*|\*\*[^*]+\*\*:?|```\w+|\(\w+\)"

# By a folder in the file's path. Any other file is a free-form handoff.
FORMATS = {
    ".opencode": "opencode",
    "memory-bank": "memory-bank",
    "decisions": "adr",
    "adr": "adr",
    ".beads": "beads",
    "backlog": "backlog",
}


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", html.unescape(text).casefold())


def strings(value: object) -> list[str]:
    if isinstance(value, dict | list):
        return [
            text for each in (value.values() if isinstance(value, dict) else value) for text in strings(each)
        ]
    return [] if value is None else str(value).splitlines()


def lines_of(file: Path) -> list[str]:
    """Of JSON, the values. List numbers and ticks are markup."""
    text = file.read_text("utf-8-sig")
    lines = text.splitlines()
    if file.suffix == ".jsonl":
        lines = strings([json.loads(line) for line in lines if line.strip()])
    bare = (re.sub(r"^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]])?", "", line) for line in lines)
    return [line for line in bare if words(line) or line.startswith("|")]


def writes_back(file: Path) -> bool:
    text = file.read_bytes().decode()
    if file.suffix == ".jsonl":
        objects = text.splitlines(keepends=True)
        return all(
            json_text.rewrite(o, json_text.read_object(file.name, o)) == o for o in objects if o.strip()
        )
    return markdown.parse(text).text() == text


def memory_of(folder: Path) -> dict[Path, str]:
    files = [folder / "handoff.md", *sorted((folder / "context").rglob("*.*"))]
    return {file: file.read_text("utf-8") for file in files}


def measure(file: Path, format_name: str, home: Path) -> tuple[list[int], list[str]]:
    """The row's figures, and what went wrong or is worth a look."""
    (folder := home / "project").mkdir()
    command = [TOOL, "-C", str(folder), "import", format_name, str(file), "--json"]
    env = {**os.environ, "HOME": str(home), "USERPROFILE": str(home), "ALLTOONE_HOME": str(home / "global")}
    done = json.loads(subprocess.run(command, env=env, capture_output=True, check=True).stdout)
    memory = memory_of(folder)
    subprocess.run(command, env=env, capture_output=True, check=True)
    remarks = ["FAULT: a second run changed the memory"] * (memory_of(folder) != memory)
    remarks += ["FAULT: it does not write back byte for byte"] * (not writes_back(file))
    kept = words("\n".join(memory.values()))
    running, vocabulary = f" {' '.join(kept)} ", set(kept)
    counts, lines = dict.fromkeys(HEAD[5:], 0), lines_of(file)
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if not words(line):
            continue
        if f" {' '.join(words(line))} " in running:
            verdict = "whole"
        elif vocabulary.issuperset(words(line)):
            verdict = "split"
        else:
            verdict = (
                "frame" if re.fullmatch(FRAME, line) or re.fullmatch(r"\|[-:| ]+", following) else "lost"
            )
        counts[verdict] += 1
        remarks += [f"{'FAULT: ' * (verdict == 'lost')}{verdict}: {line[:100]}"] * (verdict != "whole")
    return [len(done["items"]), len(done["notes"]), sum(counts.values()), *counts.values()], remarks


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    data = Path(sys.argv[1]).resolve()
    files = sorted(file for file in data.rglob("*") if file.is_file() and file.suffix != ".json")
    if not files:
        sys.exit(f"{data} holds no files")
    print(ROW.format(*HEAD))
    totals, faults = [0] * len(HEAD[2:]), 0
    for file in files:
        name = file.relative_to(data)
        format_name = next((FORMATS[part] for part in name.parts if part in FORMATS), "handoff")
        with tempfile.TemporaryDirectory() as home:
            figures, remarks = measure(file, format_name, Path(home))
        print(ROW.format(name.as_posix(), format_name, *figures), *(f"    {r}" for r in remarks), sep="\n")
        totals = [total + figure for total, figure in zip(totals, figures, strict=True)]
        faults += sum(remark.startswith("FAULT") for remark in remarks)
    print(ROW.format(f"{len(files)} files", "", *totals))
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
