"""Indexing the past for a verb. A person at a terminal sees it through; a program gives it seconds."""

import sys
import time
from contextlib import suppress

from git_alltoone.git.commit_texts import has_more_than
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import TYPE_CHECKING
from git_alltoone.project.project import Project

if TYPE_CHECKING:
    from git_alltoone.past.past import ChangeFiles
    from git_alltoone.search.vectors import Model

_FEW = 50  # Commits, which the first hook takes in at no cost.
_QUIET = 0.3  # Seconds before progress is worth showing.


def waiting() -> "ChangeFiles":
    from git_alltoone.past.past import FOR_A_PROGRAM, TO_THE_END

    return TO_THE_END._replace(report=_Progress()) if sys.stderr.isatty() else FOR_A_PROGRAM


def catch_up(project: Project, even_if_small: bool = False) -> None:
    """For a verb that has other work, so that the first prompt already finds things. Hooks do the rest."""
    if project.settings["speak_up"] and (
        even_if_small or (project.code and has_more_than(project.code, _FEW))
    ):
        from git_alltoone.past.past import Past

        some_seconds = waiting()._replace(for_messages=5, for_code=2, for_a_lock=1)
        with suppress(Refusal, OSError), Past(project, True, some_seconds) as past:
            past.update()


def finish(project: Project, model: "Model | None") -> None:
    from git_alltoone.past.past import TO_THE_END, Past

    with Past(project, True, TO_THE_END._replace(report=waiting().report)) as past:
        past.update(model)


class _Progress:
    def __init__(self) -> None:
        self._start = time.monotonic()

    def __call__(self, stage: str, done: int) -> None:
        from git_alltoone.past.past import CODE, MESSAGES, VECTORS

        lines = {
            MESSAGES: _("indexing commits: {done} (Ctrl-C keeps what is done)", done=done),
            CODE: _("indexing their changes: {done} (Ctrl-C keeps what is done)", done=done),
            VECTORS: _("making vectors: {done} (Ctrl-C keeps what is done)", done=done),
        }
        if time.monotonic() - self._start > _QUIET:
            sys.stderr.write("\r\x1b[K" + (f"alltoone: {lines[stage]}" if stage else ""))
            sys.stderr.flush()
