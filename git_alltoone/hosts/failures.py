"""Which of an agent's commands still fails, and the lines of its output that say how. Pure."""

import re
from collections.abc import Iterable
from itertools import takewhile

from git_alltoone.hosts.tool_calls import Ending, Use
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.secrets import mask

Step = tuple[str, ...]  # A program, and the arguments that choose what it does.

_MOST_LINES = 6
_READ = 15_000  # Characters at each end of an output.
_MOVED_ON = 3  # After more commands than this, a failure that is no test's or build's was worked around.
# They look around or tidy up. That one finds nothing is no failure of the work.
_LOOKING = frozenset(
    "[ awk cat cd command cp cut diff echo export fd file find git git-alltoone grep head jq kill less ls "  # noqa: SIM905
    "mkdir mv nl popd printf ps pushd pwd rg rm sed set sleep sort source . stat tail tee test touch tree "
    "true type wc which".split()
)
_GIT_WORK = ("am", "apply", "cherry-pick", "commit", "merge", "pull", "push", "rebase", "revert")
_WRAPPERS = (
    r"^(?:(?:\w+=\S*|env|time|nice|sudo|npx|timeout \S+|(?:uv|poetry|pipenv|pdm) run|bundle exec"
    r"|\S*python[\d.]*(?:\.exe)? -m) +)+"
)
_SAME_RUN = r"-[qvxsl]+|-r[a-zA-Z]+|--(?:quiet|verbose|no-header|nocapture|(?:tb|color|maxfail)=.*)?|run"
_CHECK = r"test|spec|check|lint|build|make|mypy|ruff|tsc|tox|nox|jest|cargo|clippy|vet|mvn|gradle|phpunit"
# What a run prints only when it has failed.
_VERDICT = (
    r"(?m)\b[1-9]\d* (?:failed|failing|errors?)\b|^(?:FAILED|FAIL|--- FAIL|not ok|Traceback \(most)\b"
    r"|^error(?:\[\w+\])?:|: error\b|\berror TS\d|test result: FAILED|^make.*\*\*\*|BUILD FAIL"
)
# The most telling first.
_NAMING = (
    r"^(?:FAILED|FAIL|ERROR|--- FAIL|not ok|CONFLICT|fatal|panic|error|npm ERR!)\b|^[✕✗×●] |\.\.\. FAILED$"
    r"|\b[1-9]\d* (?:failed|failing|errors?)\b|panicked at|\[rejected\]",
    r"^E {2,}\S|^[\w.]*(?:Error|Exception)\b|: (?:fatal )?error\b|^(?:Expected|Received|left|right|assertion)"
    r"|^--> |^\S+\.\w+[:(]\d+\S*: (?!in )",
    r"(?i)\b(?:error|fail\w*|not found|denied|timed out|cannot)\b|ошибк|не удалось|错误|失败",
)


class Failure(NamedTuple):
    command: str
    lines: list[str]
    at: float
    is_edited_since: bool
    passed_since: str  # A later run of the same program, which doesn't cover this one.


def last_failure(uses: Iterable[tuple[Use, Ending | None, float]]) -> Failure | None:
    """Of these, the newest first, the last that failed and has not passed since."""
    passed: dict[Step, str] = {}
    is_edited, later = False, 0
    for use, ending, at in uses:
        is_edited |= use.is_edit and not (ending and ending.is_error)
        if not (ending and (steps := _steps(use.command))):
            continue
        output = ending.output
        output = output if len(output) < 2 * _READ else f"{output[:_READ]}\n{output[-_READ:]}"
        output = re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]", "", output)
        hides_its_code = re.search(r"[|;\n]", use.command.strip())
        if not (ending.is_error or (hides_its_code and re.search(_VERDICT, output))):
            passed = dict.fromkeys(steps, use.command) | passed
        elif ending.is_error and not output.strip() and re.search(r"\| *(?:grep|rg)\b", use.command):
            continue  # The code is of a search that found nothing.
        elif not all(any(_covers(one, step) for one in passed) for step in steps) and (
            later <= _MOVED_ON or any(re.search(_CHECK, " ".join(step[:2])) for step in steps)
        ):
            programs = {step[0] for step in steps} - {"git"}
            partly = next((command for one, command in passed.items() if one[0] in programs), "")
            return Failure(use.command, naming_lines(output), at, is_edited, partly)
        later += 1
    return None


def naming_lines(output: str) -> list[str]:
    """In their order. Where none names a failure, the last ones."""
    stripped = (line.strip().strip("=_").strip()[:400] for line in mask(output, is_chat=True).splitlines())
    lines = list(dict.fromkeys(filter(None, stripped)))
    names, causes = ([line for line in lines if re.search(pattern, line)] for pattern in _NAMING[:2])
    names = names if len(names) <= 4 else [*names[:3], names[-1]]  # The last one counts them.
    chosen = list(dict.fromkeys(names + causes))[:_MOST_LINES]
    chosen = chosen or [line for line in lines if re.search(_NAMING[2], line)][-3:] or lines[-3:]
    return [line for line in lines if line in chosen]


def _steps(command: str) -> list[Step]:
    """Without what only shapes the output, so that two spellings of one run are equal."""
    script = command[:2000].replace("\\\n", " ").partition("<<")[0]
    script = re.sub(r"\"[^\"]*\"|'[^']*'", lambda text: re.sub(r"[\s|;&<>]", "_", text[0][1:-1]), script)
    steps: list[Step] = []
    for part in re.split(r"&&|\|\||[;\n]", script):
        part = re.sub(r"[\d&]?>+ *\S+", "", part.partition("|")[0]).strip(" ()")
        program, *words = re.sub(_WRAPPERS, "", part).split() or ["true"]
        program = re.split(r"[\\/]", program)[-1].removesuffix(".exe")
        if program == "git" and words and words[0] in _GIT_WORK:
            steps.append((program, words[0]))
        elif program not in _LOOKING and not program.startswith("#"):
            kept = (
                word.removeprefix("./").rstrip("/") for word in words if not re.fullmatch(_SAME_RUN, word)
            )
            steps.append((re.sub(r"(?<=^python)[\d.]+", "", program), *kept))
    return steps


def _covers(passed: Step, failed: Step) -> bool:
    """The same run, or a wider one: `pytest tests` covers `pytest tests/a.py -k slow`."""
    if passed == failed:
        return True
    if passed[0] != failed[0] or not re.search("test|jest|spec|mypy|ruff|lint", " ".join(passed[:2])):
        return False
    verbs = list(takewhile(lambda word: word in ("test", "check", "lint", "format"), failed[1:2]))
    return list(passed[1 : 1 + len(verbs)]) == verbs and all(
        word in (".", "...") or any(re.match(rf"{re.escape(word)}(?:$|/|::)", own) for own in failed[1:])
        for word in passed[1:]
    )
