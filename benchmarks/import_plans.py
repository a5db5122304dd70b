"""How many open tasks of real spec-kit, Kiro and Task Master files an import finds, and how many it invents.

Usage: python benchmarks/import_plans.py FOLDER

FOLDER has a folder for each format, with tasks.md or tasks.json files anywhere below it. They are counted
here without the product's code. In Markdown, an open task is an unticked box with the tool's number, outside
code; other unticked boxes and headings may become tasks but need not. In JSON it is an object with an id
and a title that is neither done nor cancelled.
Each line accounts for one task in memory, which must open with its words.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("git-alltoone"))
NUMBER = r"^\W*(?:T\d+\w*|\d+(?:\.\d+)*)\b"


def opening(text: str) -> str:
    text = re.sub(r"\[(?:P|US\d+)\]|\((?:\w+: )?P\d\)|🎯.*", "", re.sub(NUMBER, "", text))
    return "".join(re.findall(r"[^\W_]", text.casefold()))[:60]


def objects(value: object) -> Iterator[dict]:
    """Every object with an id and a title, wherever it stands."""
    if isinstance(value, dict) and {"id", "title"} <= value.keys():
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from objects(inner)


def counted(file: Path) -> dict[str, list[str]]:
    text = file.read_text("utf-8-sig")
    if file.suffix == ".json":
        tasks = list(objects(json.loads(text)))
        return {
            "open": [t["title"] for t in tasks if t.get("status") not in ("done", "completed", "cancelled")]
        }
    text = re.sub(r"(?ms)^\s*```.*?^\s*```", "", text)
    boxes = re.findall(r"(?m)^\s*[-*] \[[ ~-]\]\\?\*? *(.+)", text)
    return {
        "open": [box for box in boxes if re.match(NUMBER, box)],
        "other boxes": [box for box in boxes if not re.match(NUMBER, box)],
        "headings": re.findall(r"(?m)^#+ (.+)", text),
    }


def imported(format_name: str, file: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [PROGRAM, "-C", folder, "import", format_name, file], capture_output=True, text=True
        )
        if done.returncode:
            print(done.stderr)
            return []
        memory = json.loads(subprocess.check_output([PROGRAM, "-C", folder, "resume", "--json"]))
    return [task["text"] for task in memory["todo"]]


def judge(format_name: str, file: Path) -> Counter[str]:
    lines, tasks = counted(file), imported(format_name, file)
    counts = Counter(open=len(lines["open"]), files=1)
    for kind, texts in lines.items():
        for line in sorted(texts, key=len, reverse=True):
            words = opening(line)
            if task := next((task for task in tasks if words and opening(task).startswith(words)), ""):
                tasks.remove(task)
                counts["found" if kind == "open" else kind] += 1
            elif kind == "open":
                print(f"{file}: missed: {line[:100]}")
    for task in tasks:
        print(f"{file}: invented: {task[:100]}")
    counts["invented"] = len(tasks)
    return counts


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for folder in sorted(Path(sys.argv[1]).resolve().iterdir()):
        counts: Counter[str] = Counter()
        for file in sorted(folder.rglob("tasks.*")):
            counts.update(judge(folder.name, file))
        names = ("files", "open", "found", "invented", "headings", "other boxes")
        print(f"{folder.name}: " + ", ".join(f"{name} {counts[name]}" for name in names))


if __name__ == "__main__":
    main()
