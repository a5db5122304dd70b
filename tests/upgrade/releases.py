"""The earlier releases and the work tree, installed with pip as a user would. Run by `make test-upgrade`."""

import subprocess
import sys

from tests.world import BIN, FROM_WHEELS, SOURCE, World

FIRST = SOURCE / ".venv/first-release"
SECOND = SOURCE / ".venv/second-release"
EARLIER = {"first": FIRST, "second": SECOND}
TODAY = SOURCE


class Install:
    """A virtual environment, whose program keeps its path when the release changes."""

    def __init__(self, folder):
        self.shell = World(folder).plain("venv")
        subprocess.run([sys.executable, "-m", "venv", self.shell.path], check=True)
        self.program = self.shell.path / BIN.name / "git-alltoone"

    def put(self, release):
        python = self.program.with_name("python")
        self.shell.run(python, "-m", "pip", "install", "--no-compile", f"{release}[mcp,ui]", env=FROM_WHEELS)
        # Both may have one version number, so only the files tell that pip has replaced them.
        found = self.shell.run(python, "-c", "import git_alltoone; print(*git_alltoone.__path__)").stdout
        assert modules(self.shell.path / found.strip()) == modules(release / "git_alltoone")
        return self


def modules(package):
    return {path.relative_to(package): path.read_bytes() for path in package.rglob("*.py")}


def lost(old, new, path=""):
    """What the old JSON value had and the new one lacks. Keys may be added, and messages reworded."""
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{path}/{key} is gone" for key in old.keys() - new.keys()]
        shared = (old.keys() & new.keys()) - {"message"}
        return gone + [loss for key in sorted(shared) for loss in lost(old[key], new[key], f"{path}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return lost(dict(enumerate(old)), dict(enumerate(new)), path)
    return [] if old == new else [f"{path} was {old!r} and is {new!r}"]
