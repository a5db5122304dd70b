"""What kind of commit a hook runs for. Git doesn't say."""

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


def is_amend(repo: Repo) -> bool:
    """Where the system hides git's arguments, an amend is known by keeping the author's time."""
    if typed := _typed():
        return any(len(word) > 3 and "--amend".startswith(word) for word in typed)
    return os.environ.get("GIT_AUTHOR_DATE") == "@" + repo.text(
        "log", "-1", "--no-show-signature", "--date=raw", "--format=%ad"
    )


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
