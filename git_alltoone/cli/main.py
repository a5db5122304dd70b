"""The command line's front door."""

import gc
import io
import os
import sys
from contextlib import nullcontext

from git_alltoone import __version__
from git_alltoone.cli import catalog
from git_alltoone.cli.call import Call, Verb
from git_alltoone.cli.usage import HELP, WrongUsage, asks_for_help, parse
from git_alltoone.locale import ENGLISH, _, speaking
from git_alltoone.model.errors import NeedsYes, Refusal


def script() -> None:
    """The installed program. Taking the interpreter apart in good order would add 4% to a write."""
    code = main()
    try:
        sys.stderr.flush()
    finally:
        os._exit(code)


def main() -> int:
    gc.set_threshold(100_000)  # Most commands end before they have garbage worth collecting.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    # Windows would otherwise run a git.exe that a cloned repository has at its top.
    os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112
    try:
        # The locale may be anything, and the text is UTF-8.
        with speaking(language_here):
            code = run([os.fsencode(arg).decode(errors="surrogateescape") for arg in sys.argv[1:]])
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return 130
    gc.freeze()
    return code


def run(args: list[str]) -> int:
    """The exit code: 0 for done, 1 for refused or unhealthy, 2 for wrong usage."""
    hint = "git alltoone help"
    try:
        while args[:1] == ["-C"]:
            if len(args) < 2:
                raise WrongUsage(_("-C needs a folder"))
            from git_alltoone.git.repo import change_folder  # The driver is spared the import.

            change_folder(args[1])
            args = args[2:]
        if args[:1] in (["--version"], ["version"]):
            print(f"git-alltoone {__version__}")
            return 0
        verb, args = _choose(args or ["help"])
        hint = f"git alltoone {verb.usage}"
        call = Call(parse(verb.usage, args))
        with speaking(ENGLISH) if call.flag("--json") else nullcontext():
            return _call(verb, call)
    except WrongUsage as error:
        return _fail(str(error), error.fix or hint, 2)
    except Refusal as refusal:
        return _fail(refusal.message, refusal.fix)
    except BrokenPipeError:
        raise
    except OSError as error:
        where = f"{error.filename2 or error.filename}: " if error.filename else ""
        message = _("check the path, its permissions and the free space")
        return _fail(f"{where}{error.strerror or error}", message)


def language_here() -> str:
    from git_alltoone.project.language import language_at  # The driver is spared the import.

    return language_at()


def _choose(args: list[str]) -> tuple[Verb, list[str]]:
    first = catalog.ALIASES.get(args[0], args[0])
    if not (found := catalog.verbs(first or "?")):
        raise WrongUsage(_("there is no verb {first}", first=first[:40]), _guess(args))
    named = found.get(" ".join([first, *args[1:2]])) if args[1:] else None
    verb, rest = (named, args[2:]) if named else (found.get(first), args[1:])
    if first != "help" and set(HELP) & set(rest) and asks_for_help(verb.usage if verb else first, rest):
        return catalog.verbs("help")["help"], [first]
    if not verb:
        message = _(
            "{first} needs one of: {found}", first=first, found=", ".join(name.split()[1] for name in found)
        )
        raise WrongUsage(message, _guess(args) or f"git alltoone help {first}")
    return verb, rest


def _guess(args: list[str]) -> str:
    """The usage of the verb that was probably meant, without its options."""
    from git_alltoone.cli.guesses import meant

    verbs = {name: verb for name, verb in catalog.verbs().items() if verb.summary}
    if (name := meant(args, verbs)) not in verbs:
        return name and f"git alltoone help {name}"
    return f"git alltoone {verbs[name].usage.partition(' [-')[0]}"


def _call(verb: Verb, call: Call) -> int:
    try:
        return verb.run(call) or 0
    except NeedsYes as refusal:
        from git_alltoone.cli.terminal import confirm

        if not confirm(refusal.question):
            raise
        call.agree()
        return verb.run(call) or 0


def _fail(message: str, fix: str, code: int = 1) -> int:
    from git_alltoone.cli.terminal import complain  # The driver prints nothing, and is spared the import.

    complain(message, fix)
    return code
