"""Real repositories in a temporary folder, with a HOME of their own."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests import forking

BIN = Path(sys.executable).parent
PROGRAM = BIN / "git-alltoone"
SOURCE = Path(__file__).parent.parent

# For pip in the opt-in tests. The Makefile fills the folder.
FROM_WHEELS = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": (SOURCE / ".venv/wheels").as_uri()}

# Put together here, so that no file in the repository holds one.
TOKEN = "ghp_" + "a1B2" * 9


class World:
    def __init__(self, folder, program=None):
        """Unless a `program` is given, Linux gets one that starts faster than the installed PROGRAM."""
        self.folder = Path(folder).resolve()
        self.program = program or (forking.stand_in_for(PROGRAM) if sys.platform == "linux" else PROGRAM)
        self.home = self.folder / "home"
        self.home.mkdir(parents=True)
        (self.home / ".gitconfig").write_text(
            "[user]\nname = Tester\nemail = tester@example.invalid\n[init]\ndefaultBranch = main\n"
            "[gc]\nauto = 0\n[maintenance]\nauto = false\n[core]\nfsync = none\n"
        )
        kept = {
            name: os.environ[name]
            for name in ("SYSTEMROOT", "TMPDIR", "TEMP", "PATHEXT")
            if name in os.environ
        }
        folders = dict.fromkeys([self.program.parent, (program or PROGRAM).parent])
        self.env = kept | {
            "PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]]),
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_EDITOR": "true",
            "GIT_CEILING_DIRECTORIES": str(self.folder.parent),
            "LC_ALL": "C.UTF-8",
        }

    def plain(self, name="plain"):
        """An empty folder without git."""
        (self.folder / name).mkdir(parents=True)
        return Clone(self, self.folder / name)

    def repo(self, name="app", *options):
        """A repository with one commit and no memory."""
        repo = self.plain(name)
        repo.git("init", "--quiet", *options)
        repo.write("README.md", "# App\n\nA small service that sends invoices.\n")
        repo.write("app.py", "print('hello')\n")
        repo.commit_all("Start")
        return repo

    def project(self, name="app", *options):
        """A repository after `init` with these options."""
        repo = self.repo(name)
        repo.tool("init", *options)
        return repo

    def publish(self, clone):
        """Gives the clone a bare origin."""
        clone.git("init", "--quiet", "--bare", str(self.folder / "origin.git"))
        clone.git("remote", "add", "origin", str(self.folder / "origin.git"))
        clone.git("push", "--quiet", "--set-upstream", "origin", "main")

    def clone(self, name, *options, install=True):
        Clone(self, self.folder).git("clone", "--quiet", *options, "origin.git", name)
        clone = Clone(self, self.folder / name)
        if install:
            clone.tool("install")
        return clone


class Clone:
    def __init__(self, world, path):
        self.world = world
        self.path = path

    def run(self, *command, code=0, stdin="", env=None, cwd="."):
        """Fails the test on any other exit code than `code`, unless that is None, and on any traceback."""
        args, data = list(map(str, command)), stdin if isinstance(stdin, bytes) else stdin.encode()
        env = self.world.env | (env or {})
        done = subprocess.run(args, cwd=self.path / cwd, env=env, input=data, capture_output=True)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        done.output = done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        assert code is None or done.returncode == code, f"{command} gave {done.returncode}:\n{done.output}"
        return done

    def git(self, *args, **options):
        return self.run("git", *args, **options)

    def tool(self, *args, **options):
        return self.run(self.world.program, *args, **options)

    def json(self, *args, **options):
        return json.loads(self.tool(*args, "--json", **options).stdout)

    def tasks(self):
        return [task["text"] for task in self.json("resume")["todo"]]

    def codes(self, *args):
        """Of the health check's findings."""
        return [finding["code"] for finding in self.json("check", *args, code=None)["findings"]]

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def write(self, name, content):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def append(self, name, text):
        self.write(name, self.read(name) + text)

    def edit(self, name, old, new):
        assert old in self.read(name), f"{name} has no {old!r}"
        self.write(name, self.read(name).replace(old, new, 1))

    def script(self, name, text):
        self.write(name, text)
        (self.path / name).chmod(0o755)

    def commit_all(self, message="Work", *options, **more):
        self.git("add", "--all")
        return self.git("commit", "--quiet", "--message", message, *options, **more)

    def head(self):
        return self.git("rev-parse", "HEAD").stdout.strip()

    def status(self):
        return self.git("status", "--porcelain").stdout

    def files(self):
        """Every file outside .git, with its bytes."""
        found = (path for path in self.path.rglob("*") if path.is_file())
        inside = ((path.relative_to(self.path), path) for path in found)
        return {name.as_posix(): path.read_bytes() for name, path in inside if name.parts[0] != ".git"}
