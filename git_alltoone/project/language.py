"""The language of messages. It takes no lock and needs no sound memory, since messages tell of both."""

from collections import Counter
from contextlib import suppress

from git_alltoone.formats import markdown, vocabulary
from git_alltoone.formats.decoding import size_limit
from git_alltoone.git.trees import text_of_head
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.settings import LANGUAGES
from git_alltoone.project.finding import locate
from git_alltoone.project.global_memory import open_global
from git_alltoone.project.project import Project


def language_at(folder: str = ".") -> str:
    """That of the project around the folder. Outside any, the global memory's setting, or else English."""
    with suppress(Refusal, OSError):
        if lang := _of_project(locate(folder)):
            return lang
    with suppress(Refusal, OSError):
        return _chosen(open_global()) or "en"
    return "en"


def _chosen(project: Project) -> str:
    return lang if (lang := project.settings["lang"]) in LANGUAGES else ""


def _of_project(project: Project) -> str:
    if lang := _chosen(project) or _of_headings(_text(project, project.real_name(names.HANDOFF))):
        return lang
    committed = text_of_head(project.repo, names.HANDOFF) if project.repo else ""
    if lang := _of_headings(committed):
        return lang
    if state := _text(project, names.OPENCODE_STATE):
        from git_alltoone.project.guesses import language_of  # Our own memory names its language.

        return language_of(state)
    return ""


def _of_headings(handoff: str) -> str:
    votes = Counter(vocabulary.language("headings", part.title) for part in markdown.parse(handoff).sections)
    return next((lang for lang, _ in votes.most_common() if lang), "")


def _text(project: Project, name: str) -> str:
    with suppress(Refusal, OSError):
        return (project.files.read(name, size_limit(names.HANDOFF)) or b"").decode(errors="replace")
    return ""
