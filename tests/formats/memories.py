"""Memory files as the write verbs leave them, without a repository."""

from git_alltoone.formats.templates import empty_file
from git_alltoone.memory import render
from git_alltoone.memory.apply import apply
from git_alltoone.memory.budget import Budget
from git_alltoone.memory.load import read_memory
from git_alltoone.memory.parsed_files import parse_files
from git_alltoone.model import names
from git_alltoone.model.settings import DEFAULTS
from git_alltoone.records.new_record import is_closing

TODAY = "2026-03-01"


def fresh(lang="en"):
    return {name: empty_file(name, lang).encode() for name in (*names.HOT, *names.COLD)}


def memory_of(files):
    return read_memory(parse_files(files), TODAY)


def written(files, plan, second=0, settings=DEFAULTS, seed=""):
    """The files after the changes `plan(memory)` and a commit at this second, and the changes as traced."""
    parsed = parse_files(files)
    lang, now = (
        parsed.handoff.lang,
        f"{TODAY}T{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}+00:00",
    )
    budget, memory = Budget(parsed, settings, lang), read_memory(parsed, TODAY)
    changes = plan(memory)
    memory, made = apply(memory, changes, budget, seed or ascii((files, changes)), now)
    memory = budget.fold(budget.refill(memory) if any(map(is_closing, changes)) else memory)
    if any(text != parsed.texts[name] for name, text in render.render_hot(memory, parsed, lang).items()):
        memory = memory._replace(
            header=memory.header._replace(version=memory.header.version + 1, updated=now)
        )
    texts = render.render(memory, parsed, lang)
    render.verify(memory, texts)
    return files | {name: text.encode() for name, text in texts.items()}, made


def write(files, plan, second=0, settings=DEFAULTS, seed=""):
    return written(files, plan, second, settings, seed)[0]
