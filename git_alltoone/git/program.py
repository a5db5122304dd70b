"""Our own absolute path inside the shell text that git runs. A GUI client's PATH may not have us."""

import os
import sys

_SLOT = "@PROGRAM@"


def program_path() -> str:
    started = os.path.abspath(sys.argv[0])
    if not os.path.basename(started).startswith("git-alltoone"):
        started = os.path.join(os.path.dirname(sys.executable), "git-alltoone")
    return started.replace(os.sep, "/")


def with_program(template: str, percent: str = "%") -> str:
    """`percent` is how that sign is spelt where the text is going."""
    quoted = "'" + program_path().replace("'", "'\\''").replace("%", percent) + "'"
    return template.replace(_SLOT, quoted)


def calls_program(text: str, template: str, percent: str = "%") -> bool:
    """Whether `text` holds the template with a program that exists. Another install of ours will do."""
    before, _, after = template.partition(_SLOT)
    start = text.find(before)
    end = text.find(after, start)
    if not 0 <= start <= end:
        return False
    path = text[start + len(before) : end][1:-1].replace("'\\''", "'").replace(percent, "%")
    return os.path.exists(path) or os.path.exists(f"{path}.exe")
