"""What a forgotten note or lesson leaves behind: a hash in a comment.

The hash of its text stops an import of it, and a note's id hides the copy that a merge brings.
"""

import re

from git_alltoone.formats.markdown import line_end
from git_alltoone.model.digest import digest


def mark_of(text: str) -> str:
    return digest(text.encode(errors="surrogatepass"), size=6)


def with_mark(file_text: str, mark: str, tag: str = "") -> str:
    """A `tag` gives each forgetting a line of its own, so that a revert of one leaves the other."""
    if mark in marks_in(file_text):
        return file_text
    end = line_end(file_text)
    above = file_text.rstrip("\r\n") + end + end if file_text else ""
    return f"{above}<!-- forgotten {f'{mark} {tag}'.strip()} -->{end}"


def marks_in(file_text: str) -> set[str]:
    return set(
        re.findall(r"(?m)^\s*<!-- forgotten (\w+)[ \w]*-->", file_text) if "<!-- f" in file_text else ()
    )


def without_mark(file_text: str, mark: str) -> str:
    return re.sub(rf"(?m)(?:^[ \t\r]*\n)?^<!-- forgotten {mark}\b[ \w]*-->[ \t\r]*\n?", "", file_text)
