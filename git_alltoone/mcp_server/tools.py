"""What all tools share. A tool is a method in a room's mcp.py, and the agent is told its docstring."""

import inspect
import os
from collections.abc import Callable, Collection, Sequence
from functools import wraps
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from git_alltoone.git.repo import repo_around
from git_alltoone.git.work_trees import work_tree_paths
from git_alltoone.locale import _
from git_alltoone.locale.terms import one_of, term
from git_alltoone.model.errors import Refusal
from git_alltoone.model.fields import FLAG, LIST, NUMBER, YES, Row, rows_of
from git_alltoone.model.notes import PRIVATE, visible_to
from git_alltoone.project.finding import find_project, locate
from git_alltoone.project.global_memory import project_or_global, set_up_global
from git_alltoone.project.install_hooks import auto_install
from git_alltoone.project.project import Project
from git_alltoone.saving.outcome import Outcome
from git_alltoone.text.secrets import mask

Answer = dict[str, object]
Scope = Literal["work", "group", "private"]
Ref = Annotated[str, Field(description="An id, or a fragment of text that matches one item")]
Confirm = Annotated[bool, Field(strict=True, description="True only after the user has agreed to this")]
Mood = Annotated[int, Field(ge=-2, le=2)]
Everywhere = Annotated[bool, Field(description="To the global memory, for all the user's projects")]
WorkTree = Annotated[str, Field(description="Your git work tree or package, if you moved; the top has all")]


def takes_fields(kind: str, keys: Collection[str] = ()) -> Callable[[Callable[..., str]], Callable[..., str]]:
    """Gives a tool an argument for each of the kind's fields. It gets those that are given as `fields`."""
    rows = rows_of(kind, keys)
    arguments = {row.name: _argument(row) for row in rows}
    if keys or any(row.shape not in (LIST, FLAG) for row in rows):
        clearable = tuple(row.key for row in rows if keys or row.shape != FLAG)
        arguments["clear"] = Sequence[Literal[clearable]], ()  # type: ignore[valid-type]

    def decorate(tool: Callable[..., str]) -> Callable[..., str]:
        @wraps(tool)
        def call(self: BaseTools, clear: Sequence[str] = (), **given: Any) -> str:
            fields: dict[str, Sequence[str]] = dict.fromkeys(clear, ())
            for row in rows:
                if (value := given.pop(row.key, None)) or (value == 0 and row.shape == NUMBER):
                    fields[row.key] = (
                        value if row.shape == LIST else [YES if row.shape == FLAG else str(value)]
                    )
            return tool(self, **given, fields=fields)

        signature = inspect.signature(tool)
        own = [parameter for parameter in signature.parameters.values() if parameter.name != "fields"]
        own += (
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
            for name, (annotation, default) in arguments.items()
        )
        vars(call)["__signature__"] = signature.replace(parameters=own)
        return call

    return decorate


def _argument(row: Row) -> tuple[object, object]:
    """Its type and its default."""
    about = Field(alias=row.key, description=row.hint or None)
    if row.shape == NUMBER:
        return Annotated[int | None, about, Field(ge=int(row.choices[0]), le=int(row.choices[-1]))], None
    if row.shape == FLAG:
        return Annotated[bool, about], False
    return (Annotated[Sequence[str], about], ()) if row.shape == LIST else (Annotated[str, about], "")


class BaseTools:
    def __init__(self, folder: str, reader: str) -> None:
        self.folder = folder
        self.reader = reader

    def in_work_tree(self, folder: str) -> Self:
        """For one call only: a host's subagents share the server, and each may have its own work tree."""
        if not folder:
            return self
        trees = self._work_trees()
        path = os.path.realpath(os.path.join(self.folder, os.path.expanduser(folder.replace("\0", ""))))
        if os.path.isdir(path):
            there, here = locate(path), locate(self.folder)
            if there.code_root == here.code_root or (there.code and there.code.root in trees):
                return type(self)(path, self.reader)
        message = _(
            "{folder} is not in a work tree of this server's repository, so nothing was done", folder=folder
        )
        raise Refusal(
            message, _("give one of: {trees}", trees=", ".join(trees)) if trees else _("leave folder out")
        )

    def whereabouts(self) -> str:
        """A line to end a write's answer with, where the agent may be in another work tree than we are."""
        repo = repo_around(self.folder)
        if not repo or not os.path.isdir(os.path.join(repo.common_dir, "worktrees")):
            return ""
        return _(
            "\nThis was in {folder}. If you work in another work tree, give it as folder.", folder=repo.root
        )

    def answer(self, result: str, *notices: str) -> str:
        return "\n".join([result, *map(mask, notices)])

    def told(self, change: Outcome, *notices: str) -> str:
        return self.answer(change.text(), *change.notices, *notices)

    def project(self) -> Project:
        """Looked for at each call, since `init` may run while we serve."""
        project = find_project(self.folder)
        auto_install(project)
        return project

    def home(self) -> Project:
        """The global memory, to write to."""
        locate(self.folder).refuse_if_paused()
        return set_up_global()

    def keeper(self, scope: str) -> Project:
        """Of a note. Outside any project, a private one goes to the global memory."""
        return project_or_global(self.project, to_write=True) if scope == PRIVATE else self.project()

    def allowed(self, scope: str) -> str:
        if scope not in visible_to(self.reader):
            fix = _("use {reader}", reader=one_of(visible_to(self.reader)))
            message = _(
                "this server was started with --scope {reader}, so it has no {scope} notes",
                reader=self.reader,
                scope=term(scope),
            )
            raise Refusal(message, fix)
        return scope

    def _work_trees(self) -> list[str]:
        repo = repo_around(self.folder)
        return [os.path.realpath(path) for path in work_tree_paths(repo)] if repo else []
