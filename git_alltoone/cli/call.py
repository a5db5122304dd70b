"""A verb, and one call of it."""

import sys
from collections.abc import Callable, Collection

from git_alltoone.cli.usage import WrongUsage, verb_name
from git_alltoone.locale import _
from git_alltoone.model import bounds
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from git_alltoone.project.project import Project


class Call:
    def __init__(self, given: dict[str, list[str]]) -> None:
        self._given = given
        self._stdin: tuple[str, str] | None = None

    def flag(self, name: str) -> bool:
        """Whether the option or positional was given."""
        return name in self._given

    def value(self, name: str, default: str = "") -> str:
        """As typed."""
        return self._given.get(name, [default])[0]

    def values(self, name: str) -> list[str]:
        return self._given.get(name, [])

    def text(self, name: str) -> str:
        """Like `value`, and a dash stands for stdin."""
        if self.value(name) != "-":
            return self.value(name)
        if self._stdin is None:
            data = sys.stdin.buffer.read(4 * bounds.ITEM_CHARACTERS + 8)
            self._stdin = name, data.decode("utf-8-sig", errors="surrogateescape")
            if "\0" in self._stdin[1]:
                raise Refusal(_("stdin is UTF-16 or not text"), _("give UTF-8 text"))
        if self._stdin[0] != name:
            raise WrongUsage(_("only one text can come from stdin"))
        return self._stdin[1]

    def number(self, name: str, default: int, least: int = 0, most: int = 1_000_000) -> int:
        typed = self.value(name, str(default))
        digits = typed[1:] if typed[:1] in ("+", "-") else typed
        if not (digits.isdecimal() and len(digits) < 19 and least <= int(typed) <= most):
            raise WrongUsage(
                _("{name} must be a whole number from {least} to {most}", name=name, least=least, most=most)
            )
        return int(typed)

    def fields(self, kind: str) -> dict[str, list[str]]:
        """Those of the kind's fields that were given, by their public names."""
        from git_alltoone.model.fields import FLAG, LIST, YES, rows_of

        given = ((row, flag) for row in rows_of(kind) if self.flag(flag := row.flag))
        return {
            row.key: self.values(flag)
            if row.shape == LIST
            else [YES if row.shape == FLAG else self.text(flag)]
            for row, flag in given
        }

    def agree(self) -> None:
        self._given["--yes"] = []

    def project(self) -> "Project":
        """The project around the current folder, with its missing hooks and driver installed."""
        # The driver and `help` need none of this.
        from git_alltoone.cli.terminal import tell
        from git_alltoone.locale.terms import all_of
        from git_alltoone.project.finding import find_project
        from git_alltoone.project.install_hooks import auto_install

        project = find_project()
        project.shows_all = self.flag("--all")
        if installed := auto_install(project):
            tell(_("installed {installed} in this clone", installed=all_of(installed)))
        return project


# Gives the exit code; None is 0.
Handler = Callable[[Call], int | None]


class Verb(NamedTuple):
    usage: str
    summary: str  # Empty for a verb that only git or an agent's host calls.
    run: Handler
    values: dict[str, str]  # For the blanks in the summary.


# Filled as the modules that cli.catalog names are imported.
VERBS: dict[str, Verb] = {}


def verb(usage: str, summary: str = "", **values: str) -> Callable[[Handler], Handler]:
    """The grammar is in cli.usage: `name ARG [ARG] ARG... --key VALUE [--one|--other] [--many REF]...`."""

    def register(handler: Handler) -> Handler:
        VERBS[verb_name(usage)] = Verb(usage, summary, handler, values)
        return handler

    return register


def field_options(kind: str, keys: Collection[str] = ()) -> str:
    """For a usage line."""
    from git_alltoone.model.fields import LIST, rows_of  # A kept briefing is spared the import.

    options = (
        (f"{row.flag} {row.value}".strip(), "..." * (row.shape == LIST)) for row in rows_of(kind, keys)
    )
    return " ".join(f"[{option}]{repeats}" for option, repeats in options)
