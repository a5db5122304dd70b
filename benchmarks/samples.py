"""Repositories of known sizes, for the benchmarks."""

import json
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

TOOL = Path(sys.executable).parent / "git-alltoone"
SOURCE = Path(__file__).parent.parent
HOT = ["handoff.md", "context/state.json"]
RECORDS = "context/records.txt"
INDEX = ".git/alltoone/index.db"
KEPT = ".git/alltoone/briefing"


def run(folder: Path, *command: str | Path) -> bytes:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout


def task(number: int) -> str:
    return f"Make step {number} of the export retry on timeout"


def repository(folder: Path, *options: str) -> Path:
    folder.mkdir()
    run(folder, "git", "init", "--initial-branch=main", *options)
    (folder / "README.md").write_text("# App\n\nA small service that sends invoices.\n")
    run(folder, "git", "add", "--all")
    run(folder, "git", "commit", "--message", "Start")
    return folder


def usual_project(folder: Path) -> Path:
    return with_memory(repository(folder))


def with_memory(folder: Path) -> Path:
    """Eight tasks, five decisions, two questions and three lessons."""
    run(folder, TOOL, "init")
    for number in range(8):
        run(folder, TOOL, "todo", "add", task(number))
    for number in range(5):
        run(folder, TOOL, "decide", f"Keep queue {number} in SQLite", "--why", "one file to back up")
    for number in range(2):
        run(folder, TOOL, "question", "add", f"Which port does service {number} use?")
    for number in range(3):
        run(folder, TOOL, "lesson", f"Test {number} hangs", "--cause", "a lock", "--fix", "close the cursor")
    run(folder, TOOL, "pack", "--note", "Stopped at the retries")
    return folder


def large_project(folder: Path) -> Path:
    """100,000 commits, 50,000 files and 10,000 archived items. Memory is ten commits behind."""
    add_code_commits(repository(folder), 99_986, 50_000)
    with_memory(folder)
    with (folder / "context/archive.md").open("a") as archive:
        archive.writelines(f"- [2026-01-01] task done: {task(number)}\n" for number in range(100, 10_100))
    run(folder, TOOL, "pack")
    add_code_commits(folder, 10, 10)
    return folder


def add_code_commits(folder: Path, commits: int, files: int) -> None:
    paths = [f"src/{n // 1600}/{n // 40 % 40}/file{n}.py" for n in range(files)]
    import_commits(folder, ({paths[n % files]: f"x = {commits - n}\n"} for n in range(commits)))


def long_memory(folder: Path, versions: int, hashes: str) -> Path:
    """Each version closes a task and adds one, and every tenth adds a lesson, so the cold files grow too."""
    with_memory(repository(folder, f"--object-format={hashes}"))
    files = {name: (folder / name).read_text() for name in (*HOT, "context/archive.md", "context/lessons.md")}

    def version(number: int) -> Mapping[str, str]:
        old, new = task(number + 7), task(number + 8)
        for name in HOT:
            files[name] = re.sub(r'(version"?: )\d+', rf"\g<1>{number + 3}", files[name].replace(old, new))
        files["context/archive.md"] += f"- [2026-01-01] task done: {old}\n"
        files["context/lessons.md"] += f"- [2026-01-01] Step {number} hangs\n" * (number % 10 == 0)
        return files

    import_commits(folder, map(version, range(versions)))
    run(folder, "git", "repack", "-adf")
    return folder


def years_of_memory(folder: Path, years: int) -> Path:
    """For each year 2,000 closed tasks, 300 decisions and 200 tasks in the backlog, each with its records."""
    usual_project(folder)
    if years:
        run(SOURCE, sys.executable, "-m", "benchmarks.many_writes", "years", folder, str(years))
    run(folder, TOOL, "pack")
    return folder


def with_two_branches(folder: Path) -> Path:
    """`side` has ten commits and `main` one. Each adds a task, closes one and records a decision."""
    run(folder, "git", "branch", "side")
    for branch, count in (("main", 1), ("side", 10)):
        run(folder, "git", "switch", branch)
        for name in (f"{branch} {number}" for number in range(count)):
            for words in (["add", f"Check {name}"], ["add", f"Review {name}"], ["done", f"Check {name}"]):
                run(folder, TOOL, "todo", *words)
            run(folder, TOOL, "decide", f"Ship {name}", "--why", "it is ready")
            run(folder, "git", "commit", "--all", "--message", name)
    run(folder, "git", "tag", "start")
    return folder


def with_unmerged_branches(folder: Path, count: int) -> Path:
    """Each has recorded a decision, and has added and closed a task."""
    for number in range(count):
        run(folder, "git", "switch", "--create", f"side{number}", "main")
        run(folder, TOOL, "decide", f"Ship part {number}", "--why", "it is ready")
        run(folder, TOOL, "todo", "add", f"Review part {number}")
        run(folder, TOOL, "todo", "done", f"Review part {number}")
        run(folder, TOOL, "pack")
    run(folder, "git", "switch", "main")
    return folder


def many_tasks(folder: Path, count: int) -> Path:
    """Each comes after the one before it, but for every tenth."""
    usual_project(folder)
    issues = (
        {"id": f"t{n}", "title": task(100 + n), "status": "open", "priority": n % 5}
        | ({"dependencies": [{"depends_on_id": f"t{n - 1}", "type": "blocks"}]} if n % 10 else {})
        for n in range(count)
    )
    (folder.parent / "issues.jsonl").write_text("\n".join(map(json.dumps, issues)))
    run(folder, TOOL, "import", "beads", "../issues.jsonl")
    run(folder, TOOL, "pack")
    if len(run(folder, TOOL, "todo", "list", "--ready").splitlines()) != 8 + count // 10:
        sys.exit("the tasks that are ready are not as they should be")
    return folder


def monorepo(folder: Path, packages: int) -> Path:
    """The usual project's items are common, and each package has 40 more."""
    manifests = {f"packages/pkg{number}/package.json": "{}\n" for number in range(packages)}
    import_commits(repository(folder), [manifests])
    with_memory(folder)
    run(SOURCE, sys.executable, "-m", "benchmarks.many_writes", "packages", folder, str(packages))
    run(folder, TOOL, "pack")
    return folder


def years_of_merges(folder: Path, years: int) -> Path:
    """`years_of_memory`, and then 30 merges."""
    years_of_memory(folder, years)

    def work(side: str) -> None:
        run(folder, TOOL, "todo", "add", f"Review {side}", "--later")
        run(folder, TOOL, "decide", f"Ship {side}", "--why", "it is ready")
        run(folder, "git", "-c", "core.hooksPath=none", "commit", "--all", "--message", side)

    for number in range(30):
        run(folder, "git", "switch", "--create", f"side{number}")
        work(f"branch {number}.")
        run(folder, "git", "switch", "main")
        work(f"trunk {number}.")
        run(folder, "git", "-c", "core.hooksPath=none", "merge", "--no-edit", f"side{number}")
    return folder


def waiting_and_gathered(folder: Path, changes: int) -> tuple[Path, Path]:
    """Puts a project under the pull-requests workflow, with a file for each change; and a gathered copy."""
    run(folder, TOOL, "config", "workflow", "pull-requests")
    run(folder, TOOL, "pack")
    run(SOURCE, sys.executable, "-m", "benchmarks.many_writes", "waiting", folder, str(changes))
    run(folder, TOOL, "pack")
    gathered = shutil.copytree(folder, folder.with_name(f"{folder.name}-gathered"))
    if len(json.loads(run(gathered, TOOL, "gather", "--json"))["changes"]) != changes:
        sys.exit("the changes that wait are not as they should be")
    return folder, gathered


def many_notes(folder: Path, notes: int) -> Path:
    usual_project(folder)
    rng = random.Random(0)
    words = ["invoice", *("".join(rng.choices("abcdefghiklmnoprstu", k=7)) for _ in range(20_000))]
    texts = (" ".join(words[int(len(words) ** rng.random()) - 1] for _ in range(20)) for _ in range(notes))
    lines = (json.dumps({"text": text, "at": f"2026-{n % 12 + 1:02}-01"}) for n, text in enumerate(texts))
    (folder.parent / "notes.jsonl").write_text("\n".join(lines))
    run(folder, TOOL, "import", "jsonl", "../notes.jsonl")
    return folder


def import_commits(folder: Path, commits: Iterable[Mapping[str, str]]) -> None:
    importer = subprocess.Popen(["git", "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE)
    assert importer.stdin
    start = int(run(folder, "git", "log", "-1", "--format=%ct"))
    for number, files in enumerate(commits):
        head = f"commit refs/heads/main\ncommitter A <> {start} +0000\ndata 0\n"
        importer.stdin.write((head + "from refs/heads/main^0\n" * (number == 0)).encode())
        for name, data in ((name, text.encode()) for name, text in files.items()):
            importer.stdin.write(b"M 100644 inline %s\ndata %d\n%s\n" % (name.encode(), len(data), data))
    importer.communicate()
    run(folder, "git", "reset", "--hard")
