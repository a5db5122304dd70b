"""The verbs that describe the others."""

from git_alltoone.cli import catalog, manual
from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import show
from git_alltoone.cli.usage import WrongUsage


@verb("help [VERB...] [--man]", "List the verbs, or show one. --man prints the man page's source")
def show_help(call: Call) -> None:
    word = catalog.ALIASES.get(call.value("VERB"), call.value("VERB"))
    if not manual.public_verbs(word):
        raise WrongUsage(f"there is no verb {word[:40]}")
    show(manual.man_page() if call.flag("--man") else manual.help_text(word))


@verb("completion SHELL", "Print the completion script for bash, zsh or fish")
def completion(call: Call) -> None:
    if call.value("SHELL") not in manual.SHELLS:
        raise WrongUsage(f"SHELL must be one of {', '.join(manual.SHELLS)}")
    show(manual.completion(call.value("SHELL")))
