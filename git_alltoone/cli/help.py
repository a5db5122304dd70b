"""The help, the man page and the shells' completion, all made from the verbs' usage lines."""

from git_alltoone.cli import catalog
from git_alltoone.cli.call import Call, Verb, verb
from git_alltoone.cli.terminal import show
from git_alltoone.cli.usage import WrongUsage, grammar
from git_alltoone.locale import N_, _

SHELLS = ("bash", "zsh", "fish")

_TAGLINE = N_("memory for AI coding agents that lives in the project's git repository")
_TERMS = (
    N_(
        "TEXT may be - for stdin. REF is an id from a listing, or any fragment of text that matches one item."
    ),
    N_("Exit codes: 0 done, perhaps with warnings; 1 refused or unhealthy; 2 wrong usage."),
)


# The first screen: groups of everyday commands, each with what it does.
_EVERYDAY = (
    (N_("Get going"), (
        ("init [--local]", N_("Give this repository a memory; --local keeps it out of git")),
        ("agents add HOST", N_("Brief every new chat in claude, codex, gemini and others")),
        ("resume", N_("Show the goal, the decisions and the next step")),
    )),
    (N_("Write down"), (
        ("decide TEXT --why TEXT", N_("Record a decision and its reason")),
        ("guard REF --forbid REGEX", N_("Stop code that breaks a decision")),
        ("todo add|list|start|done", N_("Plan tasks, claim one, and close it")),
        ("remember TEXT", N_("Keep a note for later")),
    )),
    (N_("Find out"), (
        ("recall WORDS", N_("Search memory, commits and old chats")),
        ("why WORDS|PATH:LINE", N_("Say why something is as it is")),
        ("ui", N_("See and correct memory in a browser")),
    )),
    (N_("Share"), (
        ("pack [--note TEXT]", N_("Commit memory, with a note on where you stopped")),
        ("sync", N_("Pack, pull and push")),
        ("check", N_("Check memory's health")),
    )),
)  # fmt: skip


@verb(
    "help [VERB...] [--all|--man]",
    "Show the everyday verbs, or one verb. --all lists every verb, and --man prints the man page's source",
)
def show_help(call: Call) -> None:
    word = catalog.ALIASES.get(call.value("VERB"), call.value("VERB"))
    if word and not public_verbs(word):
        from git_alltoone.cli.guesses import meant

        guess = meant(call.values("VERB"), public_verbs()).partition(" ")[0]
        raise WrongUsage(
            _("there is no verb {word}", word=word[:40]), f"git alltoone help {guess or '--all'}"
        )
    if call.flag("--man"):
        show(man_page())
    else:
        show(help_text(word) if word or call.flag("--all") else first_screen())


def first_screen() -> str:
    lines = [f"git alltoone: {_(_TAGLINE)}"]
    for title, entries in _EVERYDAY:
        lines += [_(title), *(f"  {usage:26}{_(summary)}" for usage, summary in entries)]
    more = _("More on one: git alltoone help VERB. All of them: git alltoone help --all")
    return "\n".join([lines[0], "", *lines[1:], "", more])


@verb("completion SHELL", "Print the completion script for bash, zsh or fish")
def show_completion(call: Call) -> None:
    if call.value("SHELL") not in SHELLS:
        raise WrongUsage(_("SHELL must be one of {shells}", shells=", ".join(SHELLS)))
    show(completion(call.value("SHELL")))


def public_verbs(first_word: str = "") -> dict[str, Verb]:
    return {name: verb for name, verb in catalog.verbs(first_word).items() if verb.summary}


def help_text(first_word: str = "") -> str:
    prefix = "git alltoone " if first_word else ""
    verbs, usage = public_verbs(first_word).values(), _("usage: git alltoone [-C DIR] VERB")
    entries = [f"  {prefix}{verb.usage}\n      {_(verb.summary, **verb.values)}" for verb in verbs]
    head = [] if first_word else [f"git alltoone: {_(_TAGLINE)}", "", usage, ""]
    return "\n".join([*head, *entries, "", *map(_, _TERMS)])


def man_page() -> str:
    lines = [".TH GIT-ALLTOONE 1", ".SH NAME", f"git-alltoone \\- {_TAGLINE}", ".SH SYNOPSIS"]
    lines += [_roff("git alltoone [-C DIR] VERB"), ".SH DESCRIPTION", *map(_roff, _TERMS), ".SH VERBS"]
    for entry in public_verbs().values():
        lines += [".TP", f"\\fB{_roff(entry.usage)}\\fR", _roff(entry.summary.format(**entry.values)) + "."]
    return "\n".join(lines) + "\n"


def completion(shell: str) -> str:
    words = _next_words()
    if shell == "fish":
        conditions = {name: f"__fish_seen_subcommand_from {name.split()[-1]}" for name in words if name}
        conditions[""] = f"not __fish_seen_subcommand_from {words['']}"
        return "\n".join(f"complete -c git-alltoone -n '{conditions[n]}' -a '{words[n]}'" for n in words)
    longest_first = sorted(filter(None, words), key=len, reverse=True)
    cases = [f'    "{name} "*) words="{words[name]}" ;;' for name in longest_first]
    head = ["  case $typed in", *cases, f'    "") words="{words[""]}" ;;', "  esac"]
    if shell == "zsh":
        start = [
            "_git-alltoone() {",
            '  local typed="${(j: :)words[2,CURRENT-1]}" choices',
            '  typed="${typed:+$typed }"',
        ]
        end = ["  compadd -- ${=choices} || _files", "}", "compdef _git-alltoone git-alltoone"]
        return "\n".join([*start, *(line.replace(") words=", ") choices=") for line in head), *end])
    start = [
        "_git_alltoone() {",
        '  local typed="${COMP_WORDS[*]:0:COMP_CWORD} " words=',
        '  typed="${typed#*alltoone }"',
    ]
    end = ['  COMPREPLY=($(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}"))', "}"]
    return "\n".join([*start, *head, *end, "complete -o default -F _git_alltoone git-alltoone"])


def _next_words() -> dict[str, str]:
    """What may follow each verb, each first word of a verb, and nothing."""
    found: dict[str, list[str]] = {"": []}
    for name, entry in public_verbs().items():
        first, __, second = name.partition(" ")
        found[""].append(first)
        found.setdefault(first, []).extend(second.split())
        found.setdefault(name, []).extend(grammar(entry.usage).options)
    return {name: " ".join(dict.fromkeys(words)) for name, words in found.items()}


def _roff(text: str) -> str:
    return text.replace("\\", "\\e").replace("-", "\\-")
