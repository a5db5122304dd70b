"""Whether the commit that a hook runs for is one of all tracked changes, as `git commit -a` makes."""

import os
import re
from contextlib import suppress

from git_alltoone.git.repo import Repo

_CHOOSING = re.compile(r"-[einqsvz]*[pi].*|--(?:patc|int|inc)[a-z]*", re.DOTALL)
_PARENTS = 6  # Shells and hook managers may stand between git and us.


def is_of_all(repo: Repo) -> bool:
    """Git gives `--patch`, `--interactive` and `--include` the same index as `--all`."""
    if os.path.basename(repo.environment().get("GIT_INDEX_FILE", "")) != "index.lock":
        return False
    leaves_nothing = repo.ask("diff", "--quiet", "--no-ext-diff", "--ignore-submodules=dirty")() is not None
    return leaves_nothing and not any(map(_CHOOSING.fullmatch, _typed()))


def _typed() -> list[str]:
    """The arguments of the `git commit` above us, where the system shows them."""
    process = os.getppid()
    with suppress(OSError, ValueError, IndexError):
        for _ in range(_PARENTS):
            with open(f"/proc/{process}/cmdline", "rb") as file:
                words = os.fsdecode(file.read()).split("\0")
            if os.path.basename(words[0]) == "git" and "commit" in words:
                return words[words.index("commit") + 1 :]
            with open(f"/proc/{process}/stat", "rb") as file:
                process = int(file.read().rpartition(b")")[2].split()[1])
    return []
