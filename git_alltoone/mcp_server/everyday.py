"""The seven tools that every chat gets. Each one more costs tokens in every request."""

import json
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from git_alltoone.briefing import opening, resume
from git_alltoone.briefing.opening_text import Handover
from git_alltoone.decisions import commands as items
from git_alltoone.mcp_server.tools import Answer, Confirm, Everywhere, Mood, Ref, Scope, Tools
from git_alltoone.model.errors import Refusal
from git_alltoone.project.global_memory import GlobalMemory
from git_alltoone.recall import lessons, notes, queries
from git_alltoone.saving import pack as packing
from git_alltoone.sync.handover import leave_outside, pack_with_handover
from git_alltoone.tasks import claiming, listing
from git_alltoone.tasks.commands import (
    Edit,
    add_task,
    drop_task,
    edit_task,
    finish_task,
    move_first,
    note_progress,
    reopen_task,
)
from git_alltoone.text.cleaning import quoted

Kind = Literal["fact", "event", "convention", "preference", "quote", "feeling", "self", "lesson"]


class EverydayTools(Tools):
    def resume(self, form: Literal["briefing", "brief", "opening", "json"] = "briefing") -> str:
        """Where the project stands: goal, next step, tasks, decisions with reasons, questions and warnings.
        Call it first in a new chat. json is complete and has the ids."""
        if form == "opening":
            return opening.opening_here(self.project, self.reader)
        resumed = resume.resume_either(self.project, self.reader, is_complete=form == "json")[1]
        if form == "json":
            return json.dumps(resume.as_json(resumed), ensure_ascii=False)
        return resume.brief(resumed) if form == "brief" else resume.briefing(resumed)

    def recall(
        self,
        query: str = "",
        also: Sequence[str] = (),
        limit: Annotated[int, Field(ge=1, le=100)] = 5,
        kind: str = "",
        hops: Annotated[int, Field(ge=0, le=1)] = 0,
    ) -> Answer:
        """Search all that this project and the global memory have learnt: notes, lessons, decisions, tasks.
        A note may use other words than your query, so give synonyms and translations (English, Russian,
        Chinese) in also. kind alone lists the newest. hops=1 adds linked items."""
        with self.library() as library:
            hits = queries.recall(
                library, query, limit, [kind] if kind else [], hops=hops, other_phrasings=also
            )
            return queries.results_json(library, hits) | {"left_out": library.problems}

    def remember(
        self,
        text: str,
        kind: Kind = "fact",
        cause: str = "",
        fix: str = "",
        topic: str = "",
        scope: Scope = "work",
        mood: Mood = 0,
        everywhere: Everywhere = False,
    ) -> str:
        """Keep a conclusion for later; no logs or secrets. For a pitfall, the kind is lesson and text is the
        symptom, with its cause, fix and topic. Private notes never leave this machine."""
        if kind != "lesson" and not (cause or fix or topic):
            owner = self.home() if everywhere else self.keeper(self.allowed(scope))
            note, is_new, notices = notes.remember(owner, text, kind, self.allowed(scope), mood)
            level = "global " if isinstance(owner, GlobalMemory) and not everywhere else ""
            return self.answer(
                f"{level}note {note.id} {'added' if is_new else 'unchanged'}: {quoted(text)}", *notices
            )
        if scope == "private":
            raise Refusal("a lesson is always committed, so it can't be private", "keep it as a private fact")
        lesson = items.lesson_of(text, cause, fix, topic)
        if everywhere:
            self.home()
            did = "added" if lessons.add_global_lesson(lesson) else "unchanged"
            return f"global lesson {lesson.id} {did}: {quoted(lesson.text)}"
        project = self.project()
        return self.told(items.add_lesson(project, lesson), *lessons.promotion_hints(project, lesson))

    def todo(
        self,
        action: Literal[
            "add", "start", "note", "stop", "done", "drop", "reopen", "edit", "move", "show", "list"
        ],
        text: str = "",
        ref: Ref = "",
        place: Literal["last", "first", "later"] = "last",
        detail: Annotated[str, Field(description="Markdown, with checkboxes for what done means")] = "",
        after: Annotated[Sequence[str], Field(description="Refs of tasks or questions it waits for")] = (),
        not_after: Sequence[str] = (),
        priority: Annotated[int | None, Field(ge=0, le=4, description="0 is the most urgent")] = None,
        owner: str = "",
        clear: Sequence[Literal["detail", "priority", "owner"]] = (),
        ready: bool = False,
        take: bool = False,
    ) -> str:
        """Tasks. add (text), edit (ref; text rewords), move (ref) to first, show (ref), list (ready: only
        those to start). start claims ref or the first ready one; take takes it over; stop gives it back.
        note (ref, text) records progress. done and drop (ref) keep text as the outcome; reopen undoes."""
        project = self.project()
        given = {"detail": detail, "priority": "" if priority is None else str(priority), "owner": owner}
        texts = {name: value for name, value in given.items() if value or name in clear}
        edit = Edit(**texts, after=tuple(after), not_after=tuple(not_after))
        if action == "add":
            return self.told(add_task(project, text, place == "first", place == "later", edit))
        if action == "edit":
            return self.told(edit_task(project, ref, text or None, edit))
        if action == "note":
            return self.told(note_progress(project, ref, text))
        if action == "list":
            return "\n".join(listing.listing(project).lines(ready)) or "None"
        ref, outcome = (ref, text) if ref else (text, "")
        if action == "start":
            task, notices = claiming.start(project, ref, take)
            return self.answer(listing.Shown(task).text(), *notices)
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

    def decide(
        self,
        what: str,
        why: str,
        rejected: Annotated[Sequence[str], Field(description="What was ruled out")] = (),
        pin: bool = False,
        supersedes: Ref = "",
        confirm: Confirm = False,
    ) -> str:
        """Record a decision with its reason. pin keeps it in every briefing. Superseding needs confirm."""
        return self.told(items.decide(self.project(), what, why, supersedes, confirm, rejected, pin))

    def question(
        self,
        action: Literal["add", "pause", "resolve", "list"],
        text: str = "",
        ref: Ref = "",
        answer: str = "",
    ) -> str:
        """Record what is undecided (text), put it on hold (ref), close it (ref and answer), or list them."""
        project = self.project()
        if action == "list":
            return "\n".join(listing.question_lines(project)) or "None"
        if action == "add":
            return self.told(items.add_question(project, text))
        if action == "pause":
            return self.told(items.pause_question(project, ref or text))
        return self.told(items.resolve_question(project, ref or text, answer))

    def pack(
        self,
        note: str = "",
        failed: bool = False,
        chat: str = "",
        topic: str = "",
        progress: str = "",
        ask: str = "",
        mood: Mood = 0,
    ) -> str:
        """Save the context: commit memory alone, with a note on where we stopped. topic, progress and ask
        are for the next chat's opening."""
        handover = Handover(topic, progress, ask)
        project = self.keeper(self.reader) if any(handover) and not note else self.project()
        if isinstance(project, GlobalMemory):
            return leave_outside(project, handover, mood, self.reader)
        if any(handover):
            packed = pack_with_handover(project, handover, mood, "work", note, failed, chat)
        else:
            packed = packing.pack(project, note, failed, chat)
        result = f"{'Saved' if packed.changed else 'Nothing has changed since'} v{packed.version}"
        return self.answer(result, *packed.notices, *(f"{w.message} (fix: {w.fix})" for w in packed.warnings))
