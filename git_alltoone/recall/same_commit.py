"""What else was written to memory in the commit that wrote one item or note."""

import re

from git_alltoone.git.repo import Repo
from git_alltoone.model import names

_MOST_LINES = 60  # More is an import or a reformatting.
_PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-show-signature")


def lines_committed_with(repo: Repo, file: str, text: str) -> list[str]:
    """The lines of Markdown that came with the last commit to bring `text` into `file`."""
    unescaped = max(re.findall(r"[^\W_](?:[^\W_]| )*", text[:200]), key=len, default="").strip()
    if not unescaped:
        return []
    commit = repo.text("log", *_PLAIN_DIFF, "-1", "--format=%H", f"-S{unescaped}", "--", f":(icase){file}")
    if not commit:
        return []
    files = [name for name in names.PATHSPECS if name.endswith(".md")]
    diff = repo.ask("show", *_PLAIN_DIFF, "--format=", "--unified=0", commit, "--", *files)() or b""
    added = re.findall(r"(?m)^\+([-*|] .*)", diff.decode(errors="replace"))
    return added if len(added) <= _MOST_LINES and any(unescaped in line for line in added) else []
