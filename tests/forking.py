"""A `git-alltoone` for Linux that starts at once, whether a test, a hook or git's merge starts it.

Starting Python and importing take most of a command's time. So this program is a shell script that hands its
call to a worker: a fork of a Python that has the modules loaded. It takes over the script's arguments,
environment, folder and streams, with real files and real git. Afterwards it forgets what the product has
kept, and waits for another call. One that is left with a file, a thread or a child ends instead.

What a worker can't take over goes to the installed program: see `_take_over`. Signals and resource limits
reach only the script, so a test of those starts the installed program itself.
"""

import atexit
import gc
import os
import pkgutil
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

# The shell moves its standard streams while it redirects, so the worker takes them from 7, 8 and 9.
SCRIPT = """#!/bin/sh
exec 7<&0 8>&1 9>&2
{mkfifo} {folder}/$$ && echo $$ > {folder}/calls && read -r code < {folder}/$$
if [ "$code" = cold ]; then exec {installed} "$@" 7<&- 8>&- 9>&-; fi
exit "${{code:-70}}"
"""
LOCALE = "C.UTF-8"
# Few calls need these, and they read their settings once, when they are imported.
LEFT_OUT = ("flask", "huggingface_hub", "mcp", "numpy", "onnx", "onnxruntime", "pydantic", "tokenizers")
MOST_FILES = 1024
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
    for module in found:
        with suppress(ModuleNotFoundError):
            import_module(module.name)
    for name in LEFT_OUT:
        del sys.modules[name]
    gc.freeze()
    gc.freeze = lambda: None  # The product calls it as it ends, and a worker goes on.


def _serve(folder):
    """A line is a script's process id, or a worker's state and the descriptor by which it is called."""
    _load()
    forget, idle = _forgetting(), []
    print("ready", flush=True)
    for line in sys.stdin.buffer:
        if line.startswith(b"idle"):
            idle.append(int(line.split()[1]))
        elif line.startswith(b"gone"):
            os.close(int(line.split()[1]))
        else:
            os.write(idle.pop() if idle else _new_worker(folder, forget), line)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    os.closerange(3, MOST_FILES)
    with suppress(ChildProcessError):
        while os.wait():
            pass


def _new_worker(folder, forget):
    calls, name = os.pipe()
    if os.fork():
        os.close(calls)
        return name
    try:
        os.closerange(3, calls)
        os.closerange(calls + 1, MOST_FILES)
        while (line := os.read(calls, 100)) and _answer(folder, int(line), name, forget):
            pass
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def _answer(folder, caller, name, forget):
    """The script reads the answer to its end, so a worker that ends does so before its script."""
    answer = os.open(f"{folder}/{caller}", os.O_WRONLY)
    os.unlink(f"{folder}/{caller}")
    before = _held()
    code = _run() if _take_over(caller) else "cold"
    forget()
    goes_on = _held() == before
    with open(f"{folder}/calls", "w") as calls:
        calls.write(f"{'idle' if goes_on else 'gone'} {name}\n")
    with suppress(BrokenPipeError):
        os.write(answer, str(code).encode())
    if goes_on:
        os.close(answer)
    return goes_on


def _forgetting():
    """Gives a function that puts the product's caches and private variables back as they are now."""
    modules = [module for name, module in sys.modules.items() if name.startswith("git_alltoone")]
    found = [(name, value) for module in modules for name, value in vars(module).items()]
    caches = {value for _, value in found if hasattr(value, "cache_clear")}
    kept = [(v, v.copy()) for name, v in found if re.match("_[a-z]", name) and type(v) in (list, dict, set)]

    def forget():
        for cached in caches:
            cached.cache_clear()
        for value, was in kept:
            value.clear()
            (value.extend if type(value) is list else value.update)(was)
        tempfile.tempdir = None
        gc.collect()
        with open(os.devnull, "r+") as nothing:
            for number in range(3):
                os.dup2(nothing.fileno(), number)
        os.chdir("/")

    return forget


def _held():
    """What only the end of a process gives up."""
    has_child = False
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
        has_child = True
    files, loaded = len(os.listdir("/proc/self/fd")), sys.modules.keys() & LEFT_OUT
    return has_child, files, loaded, threading.active_count(), signal.getsignal(signal.SIGTERM)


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
