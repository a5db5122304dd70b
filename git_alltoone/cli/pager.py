"""Long output through the pager that git itself would use."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress

from git_alltoone.git.repo import Repo


@contextmanager
def paged(repo: Repo | None) -> Iterator[None]:
    """Only on a terminal. The pager's name comes from the user's own settings, never from a tracked file."""
    command = repo.text("var", "GIT_PAGER") if repo and sys.stdout.isatty() else ""
    if command in ("", "cat"):
        yield
        return
    import subprocess  # Slow to import.

    environment = {"LESS": "FRX", "LV": "-c", **os.environ}
    # Git runs an alias in the shell that it ships with, so this works on Windows too.
    words = ["git", "-c", f"alias.alltoone-pager=!{command}", "alltoone-pager"]
    pager = subprocess.Popen(
        words, stdin=subprocess.PIPE, env=environment, encoding="utf-8", errors="replace", bufsize=1
    )
    assert pager.stdin
    try:
        with suppress(BrokenPipeError), redirect_stdout(pager.stdin):  # The reader may quit before the end.
            yield
    finally:
        with suppress(BrokenPipeError):
            pager.stdin.close()
        pager.wait()
