"""A verb's usage line is its grammar, its help, its man page entry and its completion."""

from collections.abc import Sequence

from git_alltoone.locale import _
from git_alltoone.model.quick_typing import NamedTuple

HELP = ("-h", "--help")


class WrongUsage(Exception):
    def __init__(self, message: str, fix: str = "") -> None:
        """With no `fix`, the verb's usage line is given."""
        super().__init__(message)
        self.fix = fix


class Option(NamedTuple):
    value: str  # What it takes, such as TEXT or en|ru|zh; empty for a flag.
    required: bool
    group: int  # Options of one group exclude each other, if they were written with | between them.
    repeats: bool = False  # Written as [--option VALUE]...


class Grammar(NamedTuple):
    positionals: list[tuple[str, bool]]  # Each name, and whether it is required.
    options: dict[str, Option]


def verb_name(usage: str) -> str:
    words = usage.split()
    return " ".join(words[: next((at for at, word in enumerate(words) if not word[0].islower()), len(words))])


def grammar(usage: str) -> Grammar:
    found, depth, group, last = Grammar([], {}), 0, 0, ""
    for word in usage.removeprefix(verb_name(usage)).replace("|-", " | -").split():
        depth += word.count("[")
        repeats, word = word.endswith("]..."), word.replace("]...", "]")
        name = word.strip("[]")
        if name.startswith("-"):
            group += last != "|"
            found.options[name] = Option("", depth == 0, group)
        elif last.startswith("-") and name != "|" and not word.startswith("["):
            found.options[last] = found.options[last]._replace(value=name, repeats=repeats)
        elif name != "|":
            found.positionals.append((name, depth == 0))
        depth -= word.count("]")
        last = "" if word.endswith("]") else name
    return found


def parse(usage: str, args: Sequence[str]) -> dict[str, list[str]]:
    """The values given for each option and positional. A flag that is given has no values."""
    rules = grammar(usage)
    given: dict[str, list[str]] = {}
    words: list[str] = []
    rest = list(args)
    while rest:
        arg = rest.pop(0)
        name, equals, value = arg.partition("=")
        if arg == "--":
            words, rest = words + rest, []
        elif name in rules.options:
            values = _option(name, rules, [value] if equals else None, rest)
            if rules.options[name].repeats:
                values = given.get(name, []) + values
            elif given.get(name, values) != values:
                raise WrongUsage(_("{name} is given more than once, and takes one value", name=name))
            given[name] = values
        elif arg.startswith("-") and name.lstrip("-")[:1].isascii() and name.replace("-", "").isalpha():
            message = _("there is no option {name}; put -- before a text that starts with a dash", name=name)
            raise WrongUsage(message)
        else:
            words.append(arg)
    for at, (name, required) in enumerate(rules.positionals):
        count = len(words) if name.endswith("...") else 1
        if len(words) > (0 if required else sum(later for __, later in rules.positionals[at:])):
            given[name.removesuffix("...")], words = words[:count], words[count:]
        elif required:
            raise WrongUsage(_("{name} is missing", name=name.removesuffix("...")))
    if words:
        raise WrongUsage(_("too many arguments; put quotes around a text of several words"))
    _check_options(rules, given)
    return given


def asks_for_help(usage: str, args: Sequence[str]) -> bool:
    """Not in the place of an option's value, where help and exit code 0 would pass for a write."""
    options, words = grammar(usage).options, list(args[: args.index("--") if "--" in args else None])
    return any(
        word in HELP and not (before in options and options[before].value)
        for before, word in zip(["", *words], words, strict=False)
    )


def _option(name: str, rules: Grammar, attached: list[str] | None, rest: list[str]) -> list[str]:
    option = rules.options[name]
    if not option.value:
        if attached:
            raise WrongUsage(_("{name} takes no value", name=name))
        return []
    if not attached and not rest:
        raise WrongUsage(_("{name} needs {value}", name=name, value=option.value))
    if not attached and (other := rest[0].partition("=")[0]) in (*rules.options, *HELP):
        message = _(
            "{name} needs {value} before {other}; if that is the text, write {name}={other}",
            name=name,
            value=option.value,
            other=other,
        )
        raise WrongUsage(message)
    values = attached or [rest.pop(0)]
    if "|" in option.value and values[0] not in option.value.split("|"):
        raise WrongUsage(_("{name} must be one of {value}", name=name, value=option.value.replace("|", ", ")))
    return values


def _check_options(rules: Grammar, given: dict[str, list[str]]) -> None:
    chosen: dict[int, str] = {}
    for name, option in rules.options.items():
        if name in given and chosen.setdefault(option.group, name) != name:
            message = _("{chosen} and {name} don't go together", chosen=chosen[option.group], name=name)
            raise WrongUsage(message)
        if option.required and name not in given:
            raise WrongUsage(_("{name} is missing", name=f"{name} {option.value}".strip()))
