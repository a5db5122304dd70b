"""A `git-alltoone` for Linux that starts at once, whether a test, a hook or git's merge starts it.

Starting Python and importing take most of a command's time. So this program is a shell script that hands its
call to a Python that has the modules loaded. That one forks, and the fork takes over the script's arguments,
environment, folder and streams. Each call is still a process of its own, with real files and real git.

What a fork can't take over goes to the installed program: see `_take_over`. Signals and resource limits
reach only the script, so a test of those starts the installed program itself.
"""

import atexit
import gc
import os
import pickle
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

# The shell moves its standard streams while it redirects, so the fork takes them from 7, 8 and 9.
SCRIPT = """#!/bin/sh
exec 7<&0 8>&1 9>&2
{mkfifo} {folder}/$$ && echo $$ > {folder}/calls && read -r code < {folder}/$$
if [ "$code" = cold ]; then exec {installed} "$@" 7<&- 8>&- 9>&-; fi
exit "${{code:-70}}"
"""
LOCALE = "C.UTF-8"
# Few calls need these, and they would make every fork slower.
LEFT_OUT = ("flask", "huggingface_hub", "mcp", "numpy", "onnx", "onnxruntime", "pydantic", "tokenizers")
# The product imports these inside functions.
LOADED_LATE = ("snowballstemmer",)
SERVERS = {"mcp", "ui"}


@cache
def stand_in_for(installed):
    """The script's path. It works until this process ends."""
    folder = Path(tempfile.mkdtemp(prefix="alltoone-forks-")).resolve()
    (script := folder / "bin" / installed.name).parent.mkdir()
    paths = {"folder": folder, "installed": installed, "mkfifo": shutil.which("mkfifo")}
    script.write_text(SCRIPT.format_map({name: shlex.quote(str(path)) for name, path in paths.items()}))
    script.chmod(0o755)
    os.mkfifo(folder / "calls")
    held_open = os.open(folder / "calls", os.O_RDWR)
    command, env = [sys.executable, "-I", __file__, folder], {"HOME": str(folder), "LC_ALL": LOCALE}
    with open(folder / "calls", "rb") as calls:
        server = subprocess.Popen(command, stdin=calls, stdout=subprocess.PIPE, env=env)
    atexit.register(server.communicate)
    atexit.register(os.close, held_open)
    assert server.stdout.readline(), "the product's modules can't be imported"
    return script


def _load():
    import git_alltoone

    re._MAXCACHE = sys.maxsize
    sys.modules.update(dict.fromkeys(LEFT_OUT))
    found = pkgutil.walk_packages(git_alltoone.__path__, "git_alltoone.")
    for name in (*(module.name for module in found), *LOADED_LATE):
        with suppress(ModuleNotFoundError):
            import_module(name)
    for name in LEFT_OUT:
        del sys.modules[name]
    gc.freeze()


def _serve(folder):
    _load()
    print("ready", flush=True)
    for line in sys.stdin.buffer:
        _learn_patterns(folder)
        if not os.fork():
            _answer(folder, int(line))
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    with suppress(ChildProcessError):
        os.wait()


def _answer(folder, caller):
    """The script reads the answer to its end, so it ends when this process has."""
    try:
        known = set(re._cache)
        answer = os.open(f"{folder}/{caller}", os.O_WRONLY)
        os.unlink(f"{folder}/{caller}")
        os.write(answer, str(_run() if _take_over(caller) else "cold").encode())
        _teach_patterns(folder, known)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def _teach_patterns(folder, known):
    """Compiling regular expressions is much of a call's work, and the result is the same in any process."""
    if patterns := [key[1:] for key in re._cache.keys() - known]:
        Path(f"{folder}/{os.getpid()}.new").write_bytes(pickle.dumps(patterns))
        os.rename(f"{folder}/{os.getpid()}.new", f"{folder}/patterns")


def _learn_patterns(folder):
    with suppress(FileNotFoundError):
        for pattern, flags in pickle.loads(Path(f"{folder}/patterns").read_bytes()):
            re.compile(pattern, flags)
        os.unlink(f"{folder}/patterns")


def _take_over(caller):
    import pygit2

    def words(name):
        with open(f"/proc/{caller}/{name}", "rb") as file:
            return os.fsdecode(file.read()).split("\0")[:-1]

    args, env = words("cmdline")[1:], dict(pair.split("=", 1) for pair in words("environ"))
    python_would_differ = env.get("LC_ALL") != LOCALE or any(name.startswith("PYTHON") for name in env)
    streams = [f"/proc/{caller}/fd/{number}" for number in (7, 8, 9)]
    # A file would be opened at its start, and a socket not at all.
    can_reopen = all(os.readlink(stream).startswith(("pipe:", os.devnull)) for stream in streams)
    if python_would_differ or not can_reopen or SERVERS & set(args[1:4]):
        return False
    for number, (name, mode) in enumerate({"stdin": "r", "stdout": "w", "stderr": "w"}.items()):
        opened = os.open(streams[number], os.O_WRONLY if number else os.O_RDONLY)
        os.dup2(opened, number)
        os.close(opened)
        setattr(sys, name, open(number, mode, errors="surrogateescape", closefd=False))  # noqa: SIM115
    sys.stderr.reconfigure(line_buffering=True)
    sys.argv = args
    os.chdir(f"/proc/{caller}/cwd")
    os.environ.clear()
    os.environ.update(env)
    os.getppid = lambda: caller  # The product looks for the `git commit` above it.
    time.tzset()
    pygit2.settings.search_path[pygit2.enums.ConfigLevel.GLOBAL] = env.get("HOME", "")  # Read on import.
    return True


def _run():
    from git_alltoone.cli.main import main

    try:
        return main()
    except Exception:
        traceback.print_exc()
        return 1
    finally:
        sys.stderr.flush()


if __name__ == "__main__":
    try:
        _serve(sys.argv[1])
    finally:
        shutil.rmtree(sys.argv[1])
