"""How often the prompt hook gives the commit or chat that decides a request, and how often it keeps silent.

    python benchmarks/speaking_up.py REQUESTS_FOLDER REPOSITORY... [--misses] [--recall]

Each repository is cloned, and asked the prompts of the file NAME.toml that has its folder's name. Every
prompt goes to Claude Code's hook as the first of a new chat. In the file, all model-labelled:

    unrelated    prompts that should get silence
    [[request]]  a prompt, with `commits`, of which any one must be given, or with the `chat` that has the
                 last word and the pieces that it `says`, of which all must be given
    [[chat]]     a `name`, `days_ago`, and `turns`, of which the user has the first

--recall asks `recall` for the commits instead. To measure with a model, set XDG_CONFIG_HOME and
XDG_CACHE_HOME, and run `model get` first.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

COMMAND = Path(sys.executable).with_name("git-alltoone")
GROUPS = ("commit given", "chat given", "short silent", "long silent")
_FOR_THE_MODEL = ("XDG_CONFIG_HOME", "XDG_CACHE_HOME")
_LONG = 300  # Bytes.


class Trial:
    """A clone with empty memory, and the old chats taken in."""

    def __init__(self, home: Path, repository: Path, chats: list[dict[str, Any]]) -> None:
        self.folder = home / repository.name
        self._env = {"PATH": os.environ["PATH"], "HOME": str(home), "USERPROFILE": str(home)}
        self._env |= {name: os.environ[name] for name in _FOR_THE_MODEL if name in os.environ}
        subprocess.run(
            ["git", "clone", "--quiet", "--shared", "--sparse", repository, self.folder], check=True
        )
        self.run(COMMAND, "init", "--no-commit")
        for chat in chats:
            transcript = home / ".claude/projects" / repository.name / f"{chat['name']}.jsonl"
            transcript.parent.mkdir(parents=True, exist_ok=True)
            transcript.write_text("".join(json.dumps(line) + "\n" for line in self._lines(chat)))
        self.run(COMMAND, "ingest", "--days", "3650")
        self.run(COMMAND, "optimize")

    def run(self, *command: object, stdin: str = "") -> str:
        words = list(map(str, command))
        done = subprocess.run(
            words, input=stdin.encode(), cwd=self.folder, env=self._env, capture_output=True
        )
        if done.returncode or b"hook failed" in done.stderr:
            sys.exit(f"{words}: {done.stderr.decode()}")
        return done.stdout.decode()

    def told(self, prompt: str) -> str:
        sent = {"session_id": os.urandom(8).hex(), "cwd": str(self.folder), "prompt": prompt}
        reply = self.run(COMMAND, "agent-hook", "claude", "prompt", stdin=json.dumps(sent))
        text = json.loads(reply)["hookSpecificOutput"]["additionalContext"] if reply else ""
        return text if "\n  > " in text else ""  # A trigger phrase gets the briefing, which is no hint.

    def recalled(self, prompts: list[str]) -> list[list[str]]:
        """For each, the ids of the commits that `recall` gives."""
        asked = "".join(" ".join(prompt.split()) + "\n" for prompt in prompts)
        answers = self.run(COMMAND, "recall", "--stdin", "--json", "--kind", "commit", stdin=asked)
        return [[hit["ref"] for hit in json.loads(answer)["results"]] for answer in answers.splitlines()]

    def _lines(self, chat: dict[str, Any]) -> list[dict[str, Any]]:
        start = datetime.now(UTC) - timedelta(days=chat["days_ago"])
        return [
            {
                "type": "assistant" if number % 2 else "user",
                "cwd": str(self.folder),
                "timestamp": (start + timedelta(minutes=number)).isoformat(),
                "message": {"content": [{"type": "text", "text": text}]},
            }
            for number, text in enumerate(chat["turns"])
        ]


def judge(case: dict[str, Any], told: str) -> tuple[str, bool]:
    """Its group, and whether it passed."""
    if "commits" in case:
        given = re.findall(r"(?m)^- \S+ ([0-9a-f]{8})", told)
        return "commit given", any(commit[:8] in given for commit in case["commits"])
    if "chat" in case:
        return "chat given", all(" ".join(piece.split()) in told for piece in case["says"])
    return "long silent" if len(case["prompt"].encode()) > _LONG else "short silent", not told


def report(name: str, counts: Counter[tuple[str, bool]]) -> None:
    def share(*groups: str) -> str:
        passed, failed = (sum(counts[group, way] for group in groups) for way in (True, False))
        return f"{passed}/{passed + failed} {100 * passed / max(passed + failed, 1):3.0f}%".rjust(14)

    print(f"{name:10}", *map(share, GROUPS), share(*GROUPS[:2]), share(*GROUPS[2:]), flush=True)


def report_recall(name: str, trial: Trial, requests: list[dict[str, Any]]) -> None:
    asked = [request for request in requests if "commits" in request]
    answers = list(zip(asked, trial.recalled([request["prompt"] for request in asked]), strict=True))
    for depth in (1, 3, 10):
        found = sum(any(id_.startswith(tuple(one["commits"])) for id_ in ids[:depth]) for one, ids in answers)
        print(f"{name:10} recall@{depth:<2} {found}/{len(asked)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("requests", type=Path, metavar="REQUESTS_FOLDER")
    parser.add_argument("repositories", type=Path, nargs="+", metavar="REPOSITORY")
    parser.add_argument("--misses", action="store_true", help="list each failure, with what was given")
    parser.add_argument("--recall", action="store_true", help="measure recall, and not the hook")
    arguments = parser.parse_args()
    if not arguments.recall:
        print(" " * 10, *(group.rjust(14) for group in (*GROUPS, "all given", "all silent")))
    total: Counter[tuple[str, bool]] = Counter()
    for repository in map(Path.resolve, arguments.repositories):
        cases = tomllib.loads((arguments.requests / f"{repository.name}.toml").read_text("utf-8"))
        counts: Counter[tuple[str, bool]] = Counter()
        with tempfile.TemporaryDirectory() as home:
            trial = Trial(Path(home).resolve(), repository, cases.get("chat", []))
            if arguments.recall:
                report_recall(repository.name, trial, cases["request"])
                continue
            for case in (*cases["request"], *({"prompt": prompt} for prompt in cases["unrelated"])):
                group, passed = judge(case, told := trial.told(case["prompt"]))
                counts[group, passed] += 1
                if arguments.misses and not passed:
                    given = [line[:100] for line in told.splitlines() if line.startswith("- ")]
                    print(f"  not {group}: {case['prompt'][:200]!r}", *given, sep="\n      ")
        report(repository.name, counts)
        total += counts
    if total:
        report("all", total)


if __name__ == "__main__":
    main()
