"""Results go to stdout and messages to stderr, and no text of a user's can steer the terminal."""

import json
import os
import sys
from collections.abc import Iterable

from git_alltoone.locale import pgettext
from git_alltoone.locale.terms import term
from git_alltoone.model.findings import ERROR, Finding
from git_alltoone.model.quick_typing import TYPE_CHECKING
from git_alltoone.text.escaping import printable
from git_alltoone.text.secrets import mask

if TYPE_CHECKING:
    from git_alltoone.saving.outcome import Outcome

_RED, _YELLOW = 31, 33


def show(text: str) -> None:
    """A result, of any number of lines."""
    sys.stdout.write(harmless(text))


def show_json(value: object, indent: int | None = 2) -> None:
    sys.stdout.write(as_json_text(value, indent))


def as_json_text(value: object, indent: int | None = 2) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    # JSON escapes the low control characters itself, and leaves these.
    if not text.replace("\n", "").isprintable():
        text = "".join(c if c == "\n" or c.isprintable() else json.dumps(c)[1:-1] for c in text)
    return text + "\n"


def with_fix(message: str, fix: str) -> str:
    return mask(message) + (f"\n  {pgettext('advice', 'fix')}: {mask(fix)}" if fix else "")


def tell(message: str) -> None:
    sys.stderr.write(harmless(f"alltoone: {mask(message)}"))


def tell_all(messages: Iterable[str]) -> None:
    for message in messages:
        tell(message)


def complain(message: str, fix: str = "", level: str = ERROR) -> None:
    label = term(level)
    if sys.stderr.isatty() and not os.environ.get("NO_COLOR"):
        label = f"\x1b[{_RED if level == ERROR else _YELLOW}m{label}\x1b[0m"
    sys.stderr.write(f"alltoone: {label}: " + harmless(with_fix(message, fix)))


def report(findings: Iterable[Finding]) -> None:
    for finding in findings:
        complain(finding.message, finding.fix, finding.level)


def confirm(question: str) -> bool:
    """Only a terminal is ever asked."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    sys.stderr.write(f"{printable(mask(question))} [y/N] ")
    sys.stderr.flush()
    return sys.stdin.readline().strip().lower() in ("y", "yes", "д", "да", "是")


def harmless(text: str) -> str:
    return "".join(printable(line) + "\n" for line in text.removesuffix("\n").split("\n"))


def present(outcome: "Outcome") -> None:
    show(outcome.text())
    tell_all(outcome.notices)
