"""Git's configuration, our merge driver's entry in it, and how git is told where our program is."""

import os
import sys
from collections.abc import Callable

from git_alltoone.git import queries
from git_alltoone.git.repo import Repo, records
from git_alltoone.model.assets import asset

_SLOT = "@PROGRAM@"

DRIVER = "merge.alltoone.driver"
HOOKS_PATH = "core.hookspath"


def ask_config(repo: Repo) -> Callable[[], dict[str, str]]:
    """The driver, `core.hooksPath` and the commands of hooks, where they are set."""
    answer = repo.ask(*queries.CONFIG)
    return lambda: {key: value for key, _, value in (entry.partition("\n") for entry in records(answer()))}


def has_driver(config: dict[str, str]) -> bool:
    return calls_program(config.get(DRIVER, ""), _command(), "%%")


def has_driver_in_own_file(repo: Repo) -> bool:
    """A look at the file, which is quicker than asking git. When it says no, git may still say yes."""
    with open(os.path.join(repo.common_dir, "config"), "rb") as file:
        return calls_program(os.fsdecode(file.read()), f'driver = "{_command()}"', "%%")


def register_driver(repo: Repo, scope: str = "--local") -> None:
    # The command goes first: git refuses to merge with a driver that has only a name.
    repo.must("config", scope, "--replace-all", DRIVER, with_program(_command(), "%%"))
    repo.must("config", scope, "--replace-all", "merge.alltoone.name", "git alltoone: memory, item by item")


def unregister_driver(repo: Repo, scope: str = "--local") -> bool:
    return not repo.run("config", scope, "--remove-section", "merge.alltoone").code


def commit_unattended(target: Repo, source: Repo) -> None:
    """Under the name that the user has in `source`, perhaps only there, and with no key to unlock.

    The user may well ignore memory's names everywhere, to keep them out of other people's repositories.
    """
    for key in ("user.name", "user.email"):
        if (value := source.config(key)) and not target.config(key):
            target.must("config", key, value)
    target.must("config", "commit.gpgSign", "false")
    target.must("config", "core.excludesFile", "")


def program_path() -> str:
    started = os.path.abspath(sys.argv[0])
    if not os.path.basename(started).startswith("git-alltoone"):
        started = os.path.join(os.path.dirname(sys.executable), "git-alltoone")
    return started.replace(os.sep, "/")


def with_program(template: str, percent: str = "%") -> str:
    """`percent` is how that sign is spelt where the text is going."""
    quoted = "'" + program_path().replace("'", "'\\''").replace("%", percent) + "'"
    return template.replace(_SLOT, quoted)


def calls_program(text: str, template: str, percent: str = "%") -> bool:
    """Whether `text` holds the template with a program that exists. Another install of ours will do."""
    before, _, after = template.partition(_SLOT)
    start = text.find(before)
    end = text.find(after, start)
    if not 0 <= start <= end:
        return False
    path = text[start + len(before) : end][1:-1].replace("'\\''", "'").replace(percent, "%")
    return os.path.exists(path) or os.path.exists(f"{path}.exe")


def _command() -> str:
    return asset("merge_driver/command").strip()
