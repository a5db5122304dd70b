"""Runs many random histories of real clones: python -m benchmarks.simulate WORKFLOW [--histories 300]."""

import argparse
import json
import os
import shutil
import sys
import tempfile
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tests.simulation import warm
from tests.simulation.direct import History
from tests.simulation.hub import HubHistory
from tests.simulation.judge import FAULTS, Fault
from tests.world import World

WORKFLOWS = {"direct": History, "pull-requests": HubHistory}


def play(args: argparse.Namespace, seed: int) -> Counter[str]:
    start = sum(os.times()[:4])
    with tempfile.TemporaryDirectory() as scratch:
        world = World(os.path.join(scratch, str(seed)))
        with warm.inside(world, seed):
            history = WORKFLOWS[args.workflow](world, seed)
            history.with_plain_git = args.plain_git
            try:
                history.set_up()
                history.play(args.steps)
            except Exception as error:
                fault = error if isinstance(error, Fault) else Fault("crashes", traceback.format_exc())
                print(f"seed {seed}: {fault}", flush=True)
                history.counts[fault.kind] += 1
                if args.keep:
                    (world.folder / "steps.txt").write_text(
                        "\n".join([*history.trail, f"{fault}\n"]), "utf-8"
                    )
                    kept = args.keep / f"{args.workflow}-{seed}"
                    shutil.copytree(world.folder, kept, ignore=lambda *_: ["relay"], dirs_exist_ok=True)
    return history.counts + Counter({"histories": 1, "seconds of CPU": sum(os.times()[:4]) - start})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workflow", choices=WORKFLOWS, nargs="?", default="direct")
    parser.add_argument("--histories", type=int, default=300)
    parser.add_argument("--steps", type=int, default=30)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--keep", type=Path, help="a folder for the clones and the steps of each failure")
    parser.add_argument("--plain-git", action="store_true", help="count where git's text merge would stop")
    parser.add_argument("--progress", type=Path, help="a file with a line for each history, to go on from")
    args = parser.parse_args()
    lines = args.progress.read_text().splitlines() if args.progress and args.progress.exists() else []
    done = {seed: Counter(counts) for seed, counts in map(json.loads, lines)}
    seeds = range(args.first, args.first + args.histories)
    left = [seed for seed in seeds if seed not in done]
    with ProcessPoolExecutor(args.jobs) as pool, open(args.progress or os.devnull, "a") as progress:
        for seed, done[seed] in zip(left, pool.map(partial(play, args), left), strict=True):
            print(json.dumps([seed, done[seed]]), file=progress, flush=True)
    counts = sum((done[seed] for seed in seeds), Counter())
    for name in (*sorted(counts.keys() - FAULTS), *FAULTS):
        print(f"{counts[name]:8.0f} {name}")
    return any(counts[name] for name in FAULTS)


if __name__ == "__main__":
    sys.exit(main())
