"""Replays real commits against rules from their repositories' agent instructions, set as guards.

Usage: python -m benchmarks.real_guards REPOSITORY... [--read]

real_guards.toml has the rules, and a model's verdicts on the commits. A plain search, in which the product
has no part, finds the commits that may be misses. --read prints what it found in those that have no verdict.
"""

import argparse
import os
import re
import subprocess
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.samples import TOOL, repository, run
from git_alltoone.git.repo import repo_around
from git_alltoone.guards.at_commit import judge_commit

COMMITS = 200  # Of each repository, without merges.
# Moved: it passed, since its lines are old. Faults: the guard and the plain search disagree otherwise.
COLUMNS = ("stopped", "rightly", "false", "missed", "moved", "faults", "read", "unread")

Rule = dict[str, Any]


def git(folder: Path, *arguments: str) -> str:
    return run(folder, "git", "-c", "core.quotePath=false", *arguments).decode(errors="replace")


def replay(source: Path, commits: list[str], rules: list[Rule], folder: Path) -> list[set[str]]:
    """For each rule, the commits that are stopped once they are staged on top of their parents."""
    run(repository(folder), TOOL, "init")
    ids = [
        run(folder, TOOL, "decide", rule["rule"], "--why", "It is a rule", *flags(rule)).split()[1].decode()
        for rule in rules
    ]
    objects = git(source, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (folder / ".git/objects/info/alternates").write_text(objects)
    stopped: dict[str, set[str]] = {decision: set() for decision in ids}
    for commit in commits:
        git(folder, "update-ref", "HEAD", f"{commit}^")
        git(folder, "read-tree", commit)
        repo = repo_around(str(folder))
        assert repo
        for finding in judge_commit(repo):
            stopped[finding.subject].add(commit)
    return list(stopped.values())


def flags(rule: Rule) -> Iterator[str]:
    yield from (f"--{name}={value}" for name in ("in", "forbid", "needs") for value in rule.get(name, ()))
    yield from ["--frozen"] if rule.get("frozen") else []


def touching(source: Path, commits: list[str], paths: list[str], *options: str) -> dict[str, str]:
    """What git shows of each commit that changes these paths."""
    shown = git(source, "log", "--no-walk", "--format=%x00%H", *options, *commits, "--", *paths)
    return {part[:40]: part[41:] for part in shown.split("\0")[1:]}


def plainly(source: Path, commits: list[str], rule: Rule) -> dict[str, list[str]]:
    """By git's pathspecs and Python's re: the commits that the flags describe, with the lines or files."""
    if "forbid" not in rule:
        served = touching(source, commits, rule["needs"]) if "needs" in rule else {}
        found = touching(source, commits, rule["in"], "--numstat")
        return {commit: text.strip().split("\n") for commit, text in found.items() if commit not in served}
    pattern, hits = re.compile("|".join(rule["forbid"])), dict[str, list[str]]()
    for commit, patch in touching(source, commits, rule.get("in", []), "--patch", "--unified=0").items():
        removed = {line[1:].strip() for line in patch.split("\n") if line[:1] == "-"}
        for path, *lines in (part.split("\n") for part in patch.split("\n+++ b/")[1:]):
            for line in (line[1:] for line in lines if line[:1] == "+" and pattern.search(line[1:])):
                hits.setdefault(commit, []).append(
                    f"{'=' if line.strip() in removed else '+'} {path}: {line}"
                )
    return hits


def score(source: Path, commits: list[str], rule: Rule, stopped: set[str], shows: bool) -> Counter[str]:
    plain, wide = (plainly(source, commits, one) for one in (rule, rule | rule.get("wider", {})))
    moved = {commit for commit, lines in plain.items() if all(line[0] == "=" for line in lines)}
    broken, fine = (
        {commit for commit in commits if commit[:7] in rule.get(verdict, "").split()}
        for verdict in ("broken", "fine")
    )
    unread = {*stopped, *plain, *wide} - broken - fine
    faults = (stopped - plain.keys()) | (plain.keys() - moved - stopped)
    for commit in (commit for commit in commits if shows and commit in unread | faults):
        subject = git(source, "log", "-1", "--format=%s", commit).strip()
        fate = ("stopped" if commit in stopped else "passed") + " against its flags" * (commit in faults)
        print(f" {commit[:7]} {fate}: {subject}")
        print(*(f"    {line}" for line in plain.get(commit) or wide.get(commit, [])), sep="\n")
    sets = (
        stopped,
        stopped & broken,
        stopped & fine,
        broken - stopped,
        moved - stopped,
        faults,
        broken | fine,
        unread,
    )
    return Counter(dict(zip(COLUMNS, map(len, sets), strict=True)))


def has(source: Path, commit: str) -> bool:
    return not subprocess.run(["git", "cat-file", "-e", commit], cwd=source, capture_output=True).returncode


def row(counts: Counter[str], title: str) -> str:
    return "".join(f"{counts[column]:8}" for column in COLUMNS) + f"  {title}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--read", action="store_true")
    given = parser.parse_args()
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    totals = {kind: Counter[str]() for kind in ("forbid", "frozen", "needs")}
    print("".join(f"{column:>8}" for column in COLUMNS))
    with tempfile.TemporaryDirectory() as home:
        names = dict.fromkeys(("GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME", "EMAIL"), "bench")
        os.environ.update(names, HOME=home, GIT_CONFIG_NOSYSTEM="1")
        for name, known in table.items():
            if not (source := next((s for s in given.repositories if has(s, known["commit"])), None)):
                print(f"{name} is not among the repositories given")
                continue
            commits = git(source, "rev-list", "--no-merges", f"-{COMMITS}", known["commit"]).split()
            stops = replay(source, commits, known["rules"], Path(home, known["commit"]))
            for rule, stopped in zip(known["rules"], stops, strict=True):
                counts = score(source, commits, rule, stopped, given.read)
                totals[next(kind for kind in totals if kind in rule)].update(counts)
                print(row(counts, f"{name}: {rule['rule']}"), flush=True)
    for kind, counts in totals.items():
        print(row(counts, f"all of --{kind}"))


if __name__ == "__main__":
    main()
