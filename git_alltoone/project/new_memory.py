"""The files of a new memory, with the goal and the key files that the project's top level suggests."""

import os
from contextlib import suppress

from git_alltoone.formats.templates import empty_file
from git_alltoone.memory.load import read_lines, read_memory
from git_alltoone.memory.parsed_files import parse_files
from git_alltoone.memory.render import render, render_hot
from git_alltoone.model import names
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.items import Header
from git_alltoone.project import clock, guesses
from git_alltoone.project.chat_name import chat_name
from git_alltoone.project.project import Project

_GUESSED_GOAL = 100  # Characters.


def guessed_goal(project: Project) -> str:
    texts = {}
    for file in guesses.key_files(_top_level(project), "en"):
        with suppress(Unreadable, UnicodeDecodeError):
            texts[file.text] = (project.code_files.read(file.text, 1 << 20) or b"").decode("utf-8-sig")
    return guesses.goal_from(texts, _GUESSED_GOAL)


def _top_level(project: Project) -> list[str]:
    names_there = project.code_files.names()
    return [name for name in names_there if os.path.isfile(os.path.join(project.code_root, name))]


def fresh_files(project: Project, goal: str = "", lang: str = "", version: int = 1) -> dict[str, bytes]:
    """New hot files, and the cold ones that the project lacks."""
    goal = goal or guessed_goal(project)
    lang = lang or guesses.language_of(goal)
    parsed = parse_files({name: empty_file(name, lang).encode() for name in names.HOT})
    lines = read_lines(parsed, clock.today())._replace(
        header=Header(
            version, clock.now(), os.fsencode(project.name).decode(errors="replace"), chat_name(), "manual"
        ),
        goal=goal,
        hot=tuple(guesses.key_files(_top_level(project), lang)),
    )
    cold = {
        name: empty_file(name, lang) for name in (*names.COLD, names.DETAILS) if not project.files.has(name)
    }
    texts = render_hot(lines, parsed, lang) | cold
    parsed = parse_files({name: text.encode() for name, text in texts.items()})
    texts |= render(read_memory(parsed, clock.today()), parsed, lang)
    return {name: text.encode() for name, text in texts.items()}
