"""Runs the program, and fails it at its Nth step that changes a file or starts git.

Usage: interrupted.py kill|full N VERB... With N of 0 it prints how many steps there are.
"""

import errno
import os
import sys

from git_alltoone.cli.main import run

fate, target, *args = sys.argv[1:]
steps = 0


def watch(event, details):
    global steps
    writes = event == "open" and details[2] & os.O_WRONLY and not isinstance(details[0], int)
    if writes or event == "os.rename" or (fate == "kill" and event in ("os.remove", "subprocess.Popen")):
        steps += 1
        if fate == "kill" and steps == int(target):
            os._exit(137)
        if fate == "full" and 0 < int(target) <= steps:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), details[0])


sys.dont_write_bytecode = True
sys.addaudithook(watch)
code = run(args)
print(steps)
sys.exit(code)
