"""What indexing and the prompt hook cost in a long history.

    python -m benchmarks.speaking_up_speed [--commits 100000] [--pairs 15]

The commits are generated. Their words follow Zipf's law, and the prompts take theirs from the same words.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
from itertools import accumulate
from pathlib import Path

from benchmarks import samples
from benchmarks.samples import TOOL, run
from benchmarks.speed import Command, anew, compare, cost
from git_alltoone.past.common_words import COMMON, EVERYDAY

RANDOM = random.Random(1)
MADE_UP = [
    "".join(RANDOM.choices("bdfgklmnprstvz", k=2) + RANDOM.choices("aeioulnr", k=5)) for _ in range(40_000)
]
WORDS = [word for word in (EVERYDAY + COMMON).split() if word.isascii()] + MADE_UP
ZIPF = list(accumulate(1 / (rank + 10) for rank in range(len(WORDS))))


def sentence(length: int) -> str:
    return " ".join(RANDOM.choices(WORDS, cum_weights=ZIPF, k=length)).capitalize() + "."


def project(folder: Path, commits: int) -> Path:
    """Every other commit has a body, and each changes one function."""
    samples.repository(folder)
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE) as git:
        assert git.stdin
        for number in range(commits):
            message = sentence(7) + f"\n\n{sentence(14)} {sentence(14)} Because {sentence(10)}" * (number % 2)
            code = f"def {RANDOM.choice(MADE_UP)}_{RANDOM.choice(MADE_UP)}():\n    return {number}\n"
            lines = (
                "commit refs/heads/main",
                f"committer T <t@example.invalid> {1_500_000_000 + 600 * number} +0000",
                f"data {len(message)}\n{message}",
                *(() if number else ("from refs/heads/main^0",)),
                f"M 100644 inline src/{MADE_UP[number % 31]}/{MADE_UP[number % 37]}.py",
                f"data {len(code)}\n{code}\n",
            )
            git.stdin.write("\n".join(lines).encode())
    run(folder, "git", "reset", "--hard")
    return samples.with_memory(folder)


def hook(folder: Path, prompt: str, change: list[str | Path]) -> Command:
    sent = folder.parent / "prompt.json"

    def prepare() -> None:
        sent.write_text(json.dumps({"session_id": os.urandom(8).hex(), "cwd": str(folder), "prompt": prompt}))
        if change:
            run(folder, *change, sentence(5))

    return Command(folder, ["sh", "-c", 'exec "$0" agent-hook claude prompt < "$1"', TOOL, sent], prepare)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--commits", type=int, default=100_000)
    parser.add_argument("--pairs", type=int, default=15)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as top:
        Path(top, ".gitconfig").write_text("[user]\nname = T\nemail = t@example.invalid\n[gc]\nauto = 0\n")
        os.environ.update(HOME=top, USERPROFILE=top)
        for commits in (arguments.commits // 10, arguments.commits):
            folder = project(Path(top, str(commits)), commits)
            (index := folder / ".git/alltoone/history.db").unlink()
            built = cost(Command(folder, [TOOL, "optimize"]))
            each, size = 1000 * built.cpu / commits, index.stat().st_size / 2**20
            print(f"{commits}: {each:.2f} ms of CPU each, {built.megabytes:.0f} MB; file {size:.0f} MB")
        apt = run(folder, "git", "log", "-1", "--format=%B", f"HEAD~{commits // 4 * 2 + 2}").decode()
        long = " ".join(sentence(12) for _ in range(25))
        for name, prompt, change in (
            ("ok go on", "ok go on", []),
            ("a request that gets a hint", apt, []),
            ("300 words", long, []),
            ("a request, after a commit", apt, ["git", "commit", "--allow-empty", "--message"]),
            ("a request, after a new task", apt, [TOOL, "todo", "add"]),
        ):
            compare(
                f"{name} / resume made anew", hook(folder, prompt, change), anew(folder), 2, arguments.pairs
            )


if __name__ == "__main__":
    main()
