"""The MCP tools for notes and recall."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from git_alltoone.history import why
from git_alltoone.locale import _
from git_alltoone.locale.terms import all_of, term
from git_alltoone.mcp_server.tools import (
    Answer,
    BaseTools,
    Confirm,
    Everywhere,
    Mood,
    Ref,
    Scope,
    takes_fields,
)
from git_alltoone.memory.details import Given
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import LESSON
from git_alltoone.project.finding import NoMemory, locate
from git_alltoone.project.global_memory import GlobalMemory
from git_alltoone.recall import about, lessons, notes, promote_forget, queries
from git_alltoone.recall.lessons import add_lesson, lesson_of
from git_alltoone.recall.library import Library
from git_alltoone.recall.why_lines import lines_json, why_lines
from git_alltoone.text.cleaning import quoted

Kind = Literal["fact", "event", "convention", "preference", "quote", "feeling", "self", "lesson"]


class Tools(BaseTools):
    def recall(
        self,
        query: str = "",
        also: Sequence[str] = (),
        limit: Annotated[int, Field(ge=1, le=100)] = 5,
        kind: str = "",
        hops: Annotated[int, Field(ge=0, le=1)] = 0,
    ) -> Answer:
        """Search this project's and the global notes, lessons, decisions and tasks, commits and old chats.
        A note may use other words than your query, so give synonyms and translations (English, Russian,
        Chinese) in also. kind alone lists the newest. hops=1 adds linked items."""
        with self._library() as library:
            hits = queries.recall(
                library, query, limit, [kind] if kind else [], hops=hops, other_phrasings=also
            )
            return queries.results_json(library, hits) | {"left_out": library.problems}

    @takes_fields(LESSON)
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
        *,
        fields: Given,
    ) -> str:
        """Keep a conclusion for later; no logs or secrets. For a pitfall, the kind is lesson and text is the
        symptom, with its cause, fix and topic. Private notes never leave this machine."""
        paths = fields.get("in", ())
        if kind != "lesson" and not (cause or fix or topic):
            owner = self.home() if everywhere else self.keeper(self.allowed(scope))
            if isinstance(owner, GlobalMemory) and paths:
                text, paths = notes.for_everywhere(locate(self.folder), text, paths), ()
            note, is_new, notices = notes.remember(owner, text, kind, self.allowed(scope), mood, paths)
            name, did = term("note"), "added" if is_new else "unchanged"
            name = (
                _("global {name}", name=name) if isinstance(owner, GlobalMemory) and not everywhere else name
            )
            message = _(
                "{name} {id} {did}: {text}", name=name, id=note.id, did=term(did), text=quoted(note.text)
            )
            return self.answer(message, *notices)
        if scope == "private":
            message = _("a lesson is always committed, so it can't be private")
            raise Refusal(message, _("keep it as a private fact"))
        lesson = lesson_of(text, cause, fix, topic)
        if everywhere:
            self.home()
            lesson = lesson._replace(text=notes.for_everywhere(locate(self.folder), lesson.text, paths))
            did = "added" if lessons.add_global_lesson(lesson) else "unchanged"
            return _(
                "global lesson {id} {did}: {text}", id=lesson.id, did=term(did), text=quoted(lesson.text)
            )
        project = self.project()
        added = add_lesson(project, lesson, paths)
        return self.told(added, *lessons.promotion_hints(project, added.item))

    def about(self, paths: Annotated[list[str], Field(min_length=1, max_length=100)]) -> Answer:
        """The role, decisions, lessons, conventions and tasks that bear on files. Ask before you edit one."""
        return about.as_json(about.about(self.project(), paths, self.folder, self.reader))

    def why(self, text: str) -> Answer:
        """Words give a decision with its reason, commit and code, or else commits that say why. PATH:LINE or
        PATH:A-B gives the commits that shaped those lines, and the decisions that bear on them."""
        found = why_lines(text, self.folder)
        return lines_json(found) if found else why.why_json(why.why(self.project(), text))

    def story(self, day: str = "") -> Answer:
        """One day's notes and decisions in order. The day is YYYY-MM-DD; today by default."""
        with self._library() as library:
            day, entries = queries.story(library, day)
        return {"day": day, "results": list(map(queries.document_json, entries))}

    def stats(self) -> Answer:
        """Counts of what recall searches."""
        with self._library() as library:
            return queries.stats(library)

    def tidy(self, dry_run: bool = False) -> Answer:
        """Sink the notes that have faded. An exact query still finds them."""
        with self._library() as library:
            return {name: len(notes) for name, notes in queries.tidy(library, dry_run)._asdict().items()}

    def promote(self, ref: Ref) -> str:
        """Copy a lesson or a note from the project to the global memory."""
        with self._library() as library:
            document, is_new = promote_forget.promote(library, ref)
        text = quoted(document.text)
        return _("Promoted: {text}", text=text) if is_new else _("Global already: {text}", text=text)

    def forget(self, ref: Ref, confirm: Confirm = False) -> str:
        """Remove a note or a lesson. Needs confirm."""
        with self._library() as library:
            copies, notices = promote_forget.forget(library, ref, confirm)
        message = _("Removed from {copies}", copies=all_of(copy.source for copy in copies))
        return self.answer(message, *notices)

    def _library(self) -> Library:
        try:
            return Library(self.project(), self.reader)
        except NoMemory:
            return Library(None, self.reader)
