"""Times whole commands in alternating pairs: make bench.

Run it with the Python of an environment that has a regular install of git-alltoone, and baton.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import samples
from benchmarks.samples import TOOL, run

BATON = Path(sys.executable).parent / "baton"


class Command(NamedTuple):
    folder: Path
    words: list[str | Path]
    prepare: Callable[[], object] = lambda: None  # Not timed.


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


def cost(command: Command) -> Cost:
    command.prepare()
    start = time.perf_counter()
    process = subprocess.Popen(
        command.words, cwd=command.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds, process.returncode = time.perf_counter() - start, status
    if status:
        sys.exit(f"{command.words} failed")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def compare(name: str, ours: Command, other: Command, most: float | None, pairs: int) -> bool:
    """The ratio is the median of the pairs' own, after one pair that warms the caches."""
    costs = [(cost(ours), cost(other)) for _ in range(pairs + 1)][1:]
    wall, cpu = (statistics.median(a[at] / b[at] for a, b in costs) for at in (0, 1))
    milliseconds = statistics.median(a.seconds for a, _ in costs) * 1000
    megabytes = max(a.megabytes for a, _ in costs)
    holds = most is None or wall <= most
    verdict = "no aim" if most is None else f"at most {most:g}, {'holds' if holds else 'MISSED'}"
    print(f"{name:48} {wall:5.2f} ({verdict}); CPU {cpu:.2f}", end="; ")
    print(f"{milliseconds:.0f} ms, {megabytes:.0f} MB", flush=True)
    return holds


def compare_work(name: str, ours: Command, other: Command, most: float, pairs: int) -> bool:
    """Like `compare`, but the aim is for CPU time and for peak memory."""
    costs = [(cost(ours), cost(other)) for _ in range(pairs + 1)][1:]
    cpu, memory = (statistics.median(a[at] / b[at] for a, b in costs) for at in (1, 2))
    seconds, megabytes = (statistics.median(a[at] for a, _ in costs) for at in (1, 2))
    holds = max(cpu, memory) <= most
    print(f"{name:48} CPU {cpu:.2f}, memory {memory:.2f}", end=" ")
    print(
        f"(at most {most:g}, {'holds' if holds else 'MISSED'}); {seconds:.2f} s, {megabytes:.0f} MB",
        flush=True,
    )
    return holds


def restoring(folder: Path, names: list[str]) -> Callable[[], None]:
    saved = {folder / name: (folder / name).read_bytes() for name in names}

    def restore() -> None:
        for path, data in saved.items():
            path.write_bytes(data)

    return restore


def anew(folder: Path) -> Command:
    """A `resume` that finds no kept briefing, as after any change."""
    return Command(folder, [TOOL, "resume"], partial((folder / samples.KEPT).unlink, missing_ok=True))


def first_screen(folder: Path) -> Command:
    return Command(folder, ["sh", "-c", '"$0" log | head -n 50', TOOL])


def everyday(top: Path, pairs: int) -> list[bool]:
    python = Command(top, [sys.executable, "-c", "pass"])
    board, ours = samples.repository(top / "board"), samples.usual_project(top / "usual")
    run(board, BATON, "init", "--roles", "dev,owner")
    post = Command(board, [BATON, "post", "D", "--to", "all", "--title", "T", "why"])
    for _ in range(5):
        run(board, *post.words)
    resume, brief = Command(ours, [TOOL, "resume"]), Command(board, [BATON, "brief"])
    held = [compare("resume / baton brief", resume, brief, 0.6, pairs)]
    held.append(compare("resume made anew / baton brief", anew(ours), brief, 0.9, pairs))
    add = Command(
        ours, [TOOL, "todo", "add", "Email a receipt"], restoring(ours, [*samples.HOT, samples.RECORDS])
    )
    held.append(compare("todo add / baton post", add, post, 0.8, pairs))
    add.prepare()

    hook = Command(ours, [ours / ".git/hooks/pre-commit"])
    (ours / "app.py").write_text("print('new')\n")
    run(ours, "git", "add", "app.py")
    held.append(compare("hook without memory / python", hook, python, 1, pairs))
    for name in samples.HOT:
        (ours / name).write_text((ours / name).read_text().replace("step 1 ", "step one "))
    run(ours, "git", "add", "--all")
    hook = hook._replace(prepare=restoring(ours, [*samples.HOT, samples.RECORDS, ".git/index"]))
    held.append(compare("hook with memory / python", hook, python, 4, pairs))
    for name in ("handoff.md", "context/state.json"):
        held.append(compare(f"driver, {name} / python", driver(top, ours, name, 0), python, 4, pairs))
    return held


def driver(top: Path, project: Path, name: str, more_tasks: int) -> Command:
    """Both sides have a new header, have closed a task and have added one."""
    folder = Path(tempfile.mkdtemp(dir=top))
    text = run(project, "git", "show", f"HEAD:{name}").decode()
    line = next(line for line in text.splitlines(keepends=True) if "step 2 " in line)
    text = text.replace(line, line + "".join(line.replace("step 2", f"part {n}") for n in range(more_tasks)))
    (folder / "base").write_text(text)
    for side, step in (("ours", 3), ("theirs", 4)):
        changed = text.replace(f"step {step} ", f"{side} ")
        (folder / side).write_text(changed.replace(": 2\n", f": {step}\n").replace(": 2,", f": {step},"))
    words = [TOOL, "merge-driver", "--", "base", "ours", "theirs", name, "7"]
    return Command(folder, words, restoring(folder, ["ours"]))


def at_scale(top: Path, pairs: int) -> list[bool]:
    small, large = samples.usual_project(top / "small"), samples.large_project(top / "large")
    samples.add_code_commits(small, 10, 10)
    resumes = [Command(folder, [TOOL, "resume"]) for folder in (large, small)]
    if json.loads(run(large, TOOL, "resume", "--json"))["behind"] != 10:
        sys.exit("the large repository is not as it should be")
    held = [compare("resume, large / small", *resumes, 1.5, pairs), cost(resumes[0]).megabytes < 40]
    held.append(compare("the same, made anew", anew(large), anew(small), 1.5, pairs))
    few = max(pairs // 10, 3)
    held += first_in_a_clone(top, few)
    merges = [driver(top, small, "handoff.md", size) for size in (20_000, 2_000)]
    held.append(compare("driver, 20,000 / 2,000 tasks", *merges, 12, few))
    for hashes in ("sha1", "sha256"):  # libgit2 reads the first, and the git program the second.
        folders = [samples.long_memory(top / f"{hashes}-{n}", n, hashes) for n in (3_000, 300)]
        logs = [Command(folder, [TOOL, "log"]) for folder in folders]
        if run(folders[0], TOOL, "log").count(b"task done") != 3_000:
            sys.exit("log does not tell of every closed task")
        held.append(compare(f"log in {hashes}, 3,000 / 300 versions", *logs, 12, few))
        compare("the same, its first 50 lines", *map(first_screen, folders), None, few)
    builds = []
    for size in (50_000, 5_000):
        folder = samples.many_notes(top / f"notes{size}", size)
        run(folder, TOOL, "recall", "invoice")
        builds.append(Command(folder, [TOOL, "recall", "invoice"], (folder / samples.INDEX).unlink))
    return [*held, compare("index build, 50,000 / 5,000 notes", *builds, 12, few)]


def with_guards(top: Path, pairs: int) -> list[bool]:
    """Forty patterns, five frozen folders and five needs, over a commit of three files that breaks none."""
    python, ours = Command(top, [sys.executable, "-c", "pass"]), samples.usual_project(top / "guarded")
    rules = [["--in", "src/**/*.py", "--forbid", rf"^\s*(from|import) old{n}\b"] for n in range(20)]
    rules += [["--forbid", rf"(?i)\blegacy_call{n}\("] for n in range(20)]
    rules += [["--in", f"vendor{n}", "--frozen"] for n in range(5)]
    rules += [["--in", f"schema{n}/*.sql", "--needs", f"migrations{n}"] for n in range(5)]
    for number, rule in enumerate(rules):
        run(ours, TOOL, "decide", f"Rule {number}", "--why", "it has broken before", *rule)
    run(ours, TOOL, "pack")

    def staging(files: int, lines: int) -> Command:
        def stage() -> None:
            shutil.rmtree(ours / "src", ignore_errors=True)
            (ours / "src").mkdir()
            for file in range(files):
                text = "".join(f"total{line} = price({file}, {line})\n" for line in range(lines))
                (ours / f"src/part{file}.py").write_text(text)
            run(ours, "git", "add", "--all")

        return Command(ours, [ours / ".git/hooks/pre-commit"], stage)

    return [
        compare("hook with 50 guards / python", staging(3, 20), python, 5, pairs),
        compare_work(
            "hook with 50 guards, 100,000 / 10,000 lines", staging(1000, 100), staging(100, 100), 10, 3
        ),
    ]


def with_changes_waiting(top: Path, pairs: int) -> list[bool]:
    """The gathered copy has the same memory, and the project without those changes has far less."""
    waiting, gathered = samples.waiting_and_gathered(samples.usual_project(top / "thousand"), 1_000)
    resumes = [Command(folder, [TOOL, "resume"]) for folder in (waiting, gathered)]
    without = Command(samples.usual_project(top / "without"), [TOOL, "resume"])
    held = [
        compare("resume, 1,000 changes waiting / none", resumes[0], without, 1.5, pairs),
        compare("resume, 1,000 changes waiting / gathered", *resumes, 1.5, pairs),
    ]
    held.append(compare("the same, made anew", anew(waiting), anew(gathered), 1.5, pairs))
    add = [TOOL, "todo", "add", "Email a receipt"]
    writes = [
        Command(folder, add, partial(run, folder, "git", "clean", "--force", "context/changes"))
        for folder in samples.waiting_and_gathered(samples.usual_project(top / "hundred"), 100)
    ]
    compare("todo add, 100 changes waiting / gathered", *writes, None, pairs)
    return held


def in_a_team(top: Path, pairs: int) -> list[bool]:
    alone = samples.usual_project(top / "alone")
    busy = samples.with_unmerged_branches(samples.usual_project(top / "busy"), 50)
    resumes = [Command(folder, [TOOL, "resume"]) for folder in (busy, alone)]
    lists = [
        Command(samples.many_tasks(top / f"tasks{n}", n), [TOOL, "todo", "list", "--ready"])
        for n in (5_000, 500)
    ]
    return [
        compare("resume, 50 unmerged branches / none", *resumes, 1.3, pairs),
        compare("the same, made anew", anew(busy), anew(alone), 1.3, pairs),
        compare("todo list --ready, 5,000 / 500 tasks", *lists, 10, max(pairs // 10, 3)),
    ]


def after_years(top: Path, pairs: int) -> list[bool]:
    new, year, decade = (
        samples.with_two_branches(samples.years_of_memory(top / f"after{n}", n)) for n in (0, 1, 10)
    )
    resumes, few = [Command(folder, [TOOL, "resume"]) for folder in (decade, new)], max(pairs // 20, 3)
    held = [compare("resume, ten years' memory / new", *resumes, 1.5, pairs)]
    held.append(compare("the same, made anew", anew(decade), anew(new), 3, few))

    def git(folder: Path, *words: str) -> Command:
        return Command(
            folder,
            ["git", *words, "--quiet", "main"],
            partial(run, folder, "git", "reset", "--hard", "start"),
        )

    for name, folder, most in (("a year's", year, 3), ("ten years'", decade, None)):
        merges = (git(one, "merge", "--no-edit") for one in (folder, new))
        held.append(compare(f"merge, {name} memory / new", next(merges), next(merges), 3, few))
        held.append(
            compare(
                f"rebase of ten commits, {name} / new", git(folder, "rebase"), git(new, "rebase"), most, few
            )
        )
    pushes = [pushing(folder, "start~10") for folder in (decade, new)]
    return [*held, compare("push of ten commits, ten years' / new", *pushes, 3, few)]


def pushing(folder: Path, before: str) -> Command:
    """To a remote that has the commit `before`."""
    run(folder, "git", "clone", "--bare", folder, remote := folder.with_suffix(".git"))
    run(folder, "git", "remote", "add", "origin", remote)
    rewind = ["git", "push", "--force", "--no-verify", "origin", f"{before}:refs/heads/shared"]
    return Command(folder, ["git", "push", "origin", "HEAD:refs/heads/shared"], from_start(folder, rewind))


def as_it_grows(top: Path, pairs: int) -> list[bool]:
    """Ten years' memory with 1,000 changes waiting, beside one year's with 100."""
    decade, year, few = jobs(top / "decade", 10), jobs(top / "year", 1), max(pairs // 20, 3)
    after = (decade[f"resume after a write, {state}"] for state in ("waiting", "gathered"))
    held = [compare_work("resume after a write, 1,000 waiting / gathered", *after, 2, few)]
    return held + [
        compare_work(f"{name}, ten years / one", decade[name], year[name], 12, few) for name in decade
    ]


def jobs(top: Path, years: int) -> dict[str, Command]:
    top.mkdir()
    direct = samples.years_of_memory(top / "direct", years)
    waiting, gathered = samples.waiting_and_gathered(shutil.copytree(direct, top / "waiting"), 100 * years)
    samples.with_two_branches(direct)
    found = {}
    for state, folder in (("direct", direct), ("waiting", waiting), ("gathered", gathered)):
        run(folder, "git", "tag", "--force", "start")
        add: list[str | Path] = [TOOL, "todo", "add", "Email a receipt"]
        found[f"a write, {state}"] = Command(folder, add, from_start(folder, [TOOL, "resume"]))
        found[f"resume after a write, {state}"] = Command(
            folder, [TOOL, "resume"], from_start(folder, [TOOL, "resume"], add)
        )
    found["gather"] = Command(waiting, [TOOL, "gather"], from_start(waiting))
    found["a merge"] = Command(direct, ["git", "merge", "--no-edit", "main"], from_start(direct))
    found["a push, direct"] = pushing(direct, "start~10")
    found["a push, waiting"] = pushing(waiting, "start~1")
    return found


def from_start(folder: Path, *commands: Sequence[str | Path]) -> Callable[[], None]:
    def prepare() -> None:
        for words in (["git", "reset", "--hard", "start"], ["git", "clean", "--force", "context"], *commands):
            run(folder, *words)

    return prepare


def first_in_a_clone(top: Path, pairs: int) -> list[bool]:
    held = []
    for years in (1, 10):
        origin = samples.years_of_merges(top / f"years{years}", years)
        fresh, used = top / f"fresh{years}", top / f"used{years}"

        def clone(origin: Path = origin, fresh: Path = fresh) -> None:
            shutil.rmtree(fresh, ignore_errors=True)
            run(top, "git", "clone", "--no-local", origin, fresh)

        clone(origin, used)
        run(used, TOOL, "check")
        if len(json.loads(run(used, TOOL, "resume", "--json"))["decisions"]) != 65 + 300 * years:
            sys.exit("the merged memory is not as it should be")
        first, later = Command(fresh, [TOOL, "resume"], clone), anew(used)
        held.append(compare(f"resume, first in a clone / later, {years} years", first, later, 3, pairs))
        first, later = Command(fresh, [TOOL, "check"], clone), Command(used, [TOOL, "check"])
        held.append(compare(f"check, first in a clone / later, {years} years", first, later, 5, 1))
    return held


def in_a_monorepo(top: Path, pairs: int) -> list[bool]:
    whole = samples.monorepo(top / "monorepo", 50)
    package = whole / "packages/pkg7"
    text = run(package, TOOL, "resume").decode()
    items = [line for line in text.splitlines() if line.startswith(("- ", "Next step: "))]
    own = sum("pkg7" in line for line in items)
    others = sum("pkg" in line for line in items) - own
    common = sum(
        any(words in line for words in ("- Make step", "Keep queue", "service", "- Test ")) for line in items
    )
    size = len(text.encode())
    print(f"a package's briefing: {own} of 40 own, {common} of 18 common, {others} others; {size} bytes")
    ours = anew(whole)._replace(folder=package)
    return [
        (own, common, others) == (40, 18, 0) and size <= 9000,
        compare("resume made anew, in a package / at the top", ours, anew(whole), 1.2, pairs),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=60)
    parts = {
        part.__name__: part
        for part in (
            everyday,
            with_guards,
            with_changes_waiting,
            in_a_team,
            after_years,
            as_it_grows,
            at_scale,
            in_a_monorepo,
        )
    }
    parser.add_argument("--only", choices=parts, action="append", help="run only this part")
    args = parser.parse_args()
    if not shutil.which(BATON):
        sys.exit(f"{BATON} is missing; run: make bench")
    with tempfile.TemporaryDirectory() as top:
        Path(top, ".gitconfig").write_text("[user]\nname = A\nemail = a@example.invalid\n[gc]\nauto = 0\n")
        os.environ.update(HOME=top, GIT_CONFIG_NOSYSTEM="1", BATON_ROLE="dev", ALLTOONE_HOME=f"{top}/global")
        held = [holds for name in args.only or parts for holds in parts[name](Path(top), args.pairs)]
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
