"""Clones race for tasks through a hub on this machine: python -m benchmarks.claims [CLONES]."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import samples
from benchmarks.samples import TOOL, run


def claim(clone: Path) -> tuple[str, int, float]:
    """The task that it got, its pushes, and its seconds. The task is empty if the remote didn't take it."""
    trace, start = clone.with_suffix(".trace"), time.perf_counter()
    env = os.environ | {"GIT_TRACE": str(trace)}
    done = subprocess.run(
        [TOOL, "todo", "start", "--json"], cwd=clone, env=env, capture_output=True, text=True
    )
    task = "" if done.returncode or done.stderr else json.loads(done.stdout)["text"]
    return task, trace.read_text().count("built-in: git push"), time.perf_counter() - start


def main(count: int) -> int:
    with tempfile.TemporaryDirectory() as folder:
        top = Path(folder)
        (top / ".gitconfig").write_text("[user]\nname = A\nemail = a@example.invalid\n[gc]\nauto = 0\n")
        os.environ.update(HOME=folder, GIT_CONFIG_NOSYSTEM="1", ALLTOONE_HOME=f"{top}/global")
        first = samples.repository(top / "first")
        (top / "plan.md").write_text("".join(f"- [ ] {samples.task(n)}\n" for n in range(count)))
        for words in (["init"], ["config", "claims", "remote"], ["todo", "plan", top / "plan.md"], ["pack"]):
            run(first, TOOL, *words)
        run(top, "git", "clone", "--bare", first, "hub.git")
        clones = [top / f"clone{number}" for number in range(count)]
        for clone in clones:
            run(top, "git", "clone", "hub.git", clone)
            run(clone, TOOL, "install")
        with ThreadPoolExecutor(count) as pool:
            tasks, pushes, seconds = zip(*pool.map(claim, clones), strict=True)
    print(f"{count} clones got {len(set(tasks) - {''})} different tasks through the hub")
    print(f"pushes for a claim: {statistics.mean(pushes):.1f} on average, {max(pushes)} at most")
    print(f"seconds for a claim: {statistics.median(seconds):.1f} at the median, {max(seconds):.1f} at most")
    return int(len(set(tasks) - {""}) != count)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 50))
