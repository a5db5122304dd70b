"""Runs the product inside this process, also where git starts it as a hook or the merge driver.

Starting Python would otherwise take most of a history's time. Git and the hooks' scripts are the real ones.
The program that they start hands its call over to a thread here, and ends with the answer.
"""

import io
import os
import random
import sys
import threading
import time
import traceback
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from git_alltoone.cli.main import run

RELAY = '#!/bin/sh\necho $$ > "{folder}/calls"\nread -r code < "{folder}/answers"\nexit "$code"\n'


def call(args):
    """The exit code, the output and the errors."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        code = run(args)
    return code, out.getvalue(), err.getvalue()


@contextmanager
def inside(world, seed):
    """The seed fixes the clock, and the tags and names of change files, which break ties."""
    clock, strftime = Clock(world, seed), time.strftime
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, world.env, clear=True))
        stack.enter_context(chdir(world.folder))
        stack.enter_context(patch("os.urandom", _seeded_bytes(seed)))
        stack.enter_context(patch("time.strftime", lambda form, at=None: strftime(form, at or clock.read())))
        if sys.platform == "linux":  # Only there can the call be read from /proc.
            stack.enter_context(_relayed(world.folder / "relay"))
        world.clock = clock
        clock.tick()
        yield


class Clock:
    """It starts at today's midnight. Each verb has a second of its own, and many commits share theirs."""

    def __init__(self, world, seed):
        self.env, self.random = world.env, random.Random(seed)
        self.now = self.committed = int(time.time()) // 86400 * 86400

    def tick(self):
        self.now += 1
        self.committed = self.now if self.random.random() < 0.2 else self.committed
        dates = {"GIT_AUTHOR_DATE": f"{self.now} +0000", "GIT_COMMITTER_DATE": f"{self.committed} +0000"}
        self.env.update(dates)
        os.environ.update(dates)

    def read(self):
        return time.gmtime(self.now)


def _seeded_bytes(seed):
    """Each module has a stream of its own, so that a cache's temporary file alters no tag."""
    streams = {}

    def urandom(size):
        caller = sys._getframe(1).f_globals["__name__"]
        if caller not in streams:
            streams[caller] = random.Random(f"{seed} {caller}")
        return streams[caller].randbytes(size)

    return urandom


@contextmanager
def _relayed(folder):
    folder.mkdir()
    os.mkfifo(folder / "calls")
    os.mkfifo(folder / "answers")
    (program := folder / "git-alltoone").write_text(RELAY.format(folder=folder))
    program.chmod(0o755)
    thread = threading.Thread(target=_serve, args=(folder,), daemon=True)
    thread.start()
    try:
        with patch("sys.argv", [str(program)]):  # What `install` writes into the hooks.
            yield
    finally:
        (folder / "calls").write_text("stop")
        thread.join()


def _serve(folder):
    """The main thread is waiting for git whenever a call comes, so the process's state is free to borrow."""
    while (caller := (folder / "calls").read_text().strip()) != "stop":
        process = Path("/proc", caller)
        try:
            code, said = _answer(process)
        except Exception:
            code, said = 1, traceback.format_exc()
        with open(process / "fd/2", "a", encoding="utf-8") as errors:
            errors.write(said)
        (folder / "answers").write_text(f"{code}\n")


def _answer(process):
    args, pairs = (os.fsdecode((process / f).read_bytes()).split("\0")[:-1] for f in ("cmdline", "environ"))
    with (
        patch.dict(os.environ, (pair.split("=", 1) for pair in pairs), clear=True),
        chdir(process / "cwd"),
        open(process / "fd/0", encoding="utf-8") as stdin,
        patch("sys.stdin", stdin),
    ):
        code, out, err = call(args[2:])
    return code, out + err
