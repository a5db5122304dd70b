"""Runs the command line in a fork of a process that has its modules loaded.

Starting Python and importing take most of a command's time, and so most of the suite's. Each call is still
a process of its own, with real files and real git. Hooks and the driver start the installed program.
"""

import atexit
import contextlib
import os
import pickle
import pkgutil
import subprocess
import sys
import tempfile
import traceback
from functools import cache
from importlib import import_module


def run(args, cwd, env, stdin):
    """Like `subprocess.run` with captured output."""
    server = _server()
    pickle.dump((args, str(cwd), env, stdin), server.stdin)
    server.stdin.flush()
    return subprocess.CompletedProcess(args, *pickle.load(server.stdout))


@cache
def _server():
    pipe = subprocess.PIPE
    server = subprocess.Popen([sys.executable, "-I", "-X", "utf8", __file__], stdin=pipe, stdout=pipe)
    atexit.register(server.communicate)
    return server


def _serve():
    import gc

    import git_alltoone

    for module in pkgutil.walk_packages(git_alltoone.__path__, "git_alltoone."):
        # These load libraries that read HOME on import, or that come with an extra.
        if (
            not {"web", "page", "mcp_server", "mcp", "semantic"} & set(module.name.split("."))
            and "libgit2" not in module.name
        ):
            import_module(module.name)
    gc.freeze()
    with contextlib.suppress(EOFError):
        while True:
            pickle.dump(_fork(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.flush()


def _fork(args, cwd, env, stdin):
    with contextlib.ExitStack() as stack:
        files = [stack.enter_context(tempfile.TemporaryFile()) for _ in range(3)]
        files[0].write(stdin)
        files[0].seek(0)
        if not (child := os.fork()):
            _be_the_program(args, cwd, env, files)
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        for file in files:
            file.seek(0)
        return code, files[1].read(), files[2].read()


def _be_the_program(args, cwd, env, files):
    from git_alltoone.cli.main import main

    code = 1
    try:
        for number, file in enumerate(files):
            os.dup2(file.fileno(), number)
        sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
        os.chdir(cwd)
        os.environ.clear()
        os.environ.update(env)
        sys.argv = args
        code = main()
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)


if __name__ == "__main__":
    _serve()
