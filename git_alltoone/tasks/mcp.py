"""The MCP tool for tasks."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from git_alltoone.hints.speaking import on_task
from git_alltoone.locale import _
from git_alltoone.mcp_server.tools import BaseTools, Ref, takes_fields
from git_alltoone.memory.details import Given
from git_alltoone.memory.refs import find_among
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import TASK
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.tasks import claiming, listing
from git_alltoone.tasks.commands import (
    Edit,
    add_plan,
    add_task,
    drop_task,
    edit_task,
    finish_task,
    move_first,
    note_progress,
    reopen_task,
)
from git_alltoone.text.cleaning import quoted


class Tools(BaseTools):
    @takes_fields(TASK)
    def todo(
        self,
        action: Literal[
            "add", "plan", "start", "note", "stop", "done", "drop", "reopen", "edit", "move", "show", "list"
        ],
        text: str = "",
        ref: Ref = "",
        place: Literal["last", "first", "later"] = "last",
        after: Annotated[Sequence[str], Field(description="Refs of tasks or questions it waits for")] = (),
        not_after: Sequence[str] = (),
        ready: bool = False,
        take: bool = False,
        *,
        fields: Given,
    ) -> str:
        """Tasks. add (text), edit (ref; text rewords), move (ref) to first, show (ref), list (ready: only
        those to start). start claims ref or the first ready one; take takes it over; stop gives it back.
        note (ref, text) records progress. done and drop (ref) keep text as the outcome; reopen undoes.
        note and done need no ref for the one task you hold. plan adds text, a nested "- [ ]" list, at once;
        under a task go its detail and lines like "Priority: 1" and "After: words of a task"."""
        project = self.project()
        edit = Edit(fields, tuple(after), tuple(not_after))
        if action == "add":
            return self.told(add_task(project, text, place == "first", place == "later", edit))
        if action == "plan":
            if fields.keys() - {"parent", "in"} or after or not_after or place != "last":
                message = _("a plan takes only text, parent and in")
                raise Refusal(message, _("write the rest under each task, in lines like Priority: 1"))
            lines, notices = add_plan(
                project, text, "text", "".join(fields.get("parent", ())), fields.get("in", ())
            )
            return self.answer("\n".join(lines), *notices)
        if action == "edit":
            return self.told(edit_task(project, ref, text or None, edit))
        if action == "note":
            return self.told(note_progress(project, ref or None, text))
        if action == "list":
            return "\n".join(listing.listing(project).lines(ready)) or _("None")
        if action == "done" and not ref and (not text or _is_outcome(project, text)):
            return self.told(finish_task(project, None, text))
        ref, outcome = (ref, text) if ref else (text, "")
        if action == "start":
            shown, notices = claiming.start(project, ref, take)
            hints = on_task(project, shown.task.item.text, shown.task.details.description, self.reader)
            return f"{self.answer(shown.text(), *notices)}\n\n{hints}".rstrip()
        if action == "stop":
            stopped = claiming.stop(project, ref)
            return self.answer(stopped.text(), *stopped.notices)
        if action == "show":
            return listing.show_task(project, ref).text()
        if action == "reopen":
            return self.told(reopen_task(project, ref))
        if action == "move":
            return self.told(move_first(project, ref))
        return self.told((finish_task if action == "done" else drop_task)(project, ref, outcome))


def _is_outcome(project: Project, text: str) -> bool:
    """With no ref, the text names the task to close, unless the agent holds one."""
    memory = read(project).memory
    try:
        own = claiming.own_task(project, memory)
    except Refusal:
        return False
    if (named := find_among(memory.live(TASK), text)) and named.id != own:
        message = _("you hold the task {id}, but the text matches {text}", id=own, text=quoted(named.text))
        raise Refusal(message, _("give the task's id as ref"))
    return not named
