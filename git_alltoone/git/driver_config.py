"""The merge driver's entry in git's configuration."""

import os
from collections.abc import Callable

from git_alltoone.git import queries
from git_alltoone.git.program import calls_program, with_program
from git_alltoone.git.repo import Repo, records
from git_alltoone.model.assets import asset

DRIVER = "merge.alltoone.driver"
HOOKS_PATH = "core.hookspath"


def ask_config(repo: Repo) -> Callable[[], dict[str, str]]:
    """The driver, `core.hooksPath` and the commands of hooks, where they are set."""
    answer = repo.ask(*queries.CONFIG)
    return lambda: {key: value for key, _, value in (entry.partition("\n") for entry in records(answer()))}


def is_registered(config: dict[str, str]) -> bool:
    return calls_program(config.get(DRIVER, ""), _command(), "%%")


def is_in_own_config(repo: Repo) -> bool:
    """A look at the file, which is quicker than asking git. When it says no, git may still say yes."""
    with open(os.path.join(repo.common_dir, "config"), "rb") as file:
        return calls_program(os.fsdecode(file.read()), f'driver = "{_command()}"', "%%")


def register(repo: Repo, scope: str = "--local") -> None:
    # The command goes first: git refuses to merge with a driver that has only a name.
    repo.must("config", scope, "--replace-all", DRIVER, with_program(_command(), "%%"))
    repo.must("config", scope, "--replace-all", "merge.alltoone.name", "git alltoone: memory, item by item")


def unregister(repo: Repo, scope: str = "--local") -> bool:
    return not repo.run("config", scope, "--remove-section", "merge.alltoone").code


def _command() -> str:
    return asset("merge_driver/command").strip()
