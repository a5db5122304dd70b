"""All that a briefing is made from, or why there can be none."""

from collections.abc import Mapping, Sequence

from git_alltoone.audit.recent_history import RecentHistory
from git_alltoone.briefing.git_state import GitState
from git_alltoone.briefing.previous_chat import Quoted
from git_alltoone.formats.json_text import Json
from git_alltoone.locale import _
from git_alltoone.memory.details import marks_of
from git_alltoone.memory.memory import last_sessions
from git_alltoone.memory.task_board import Task
from git_alltoone.model import names
from git_alltoone.model.findings import Finding
from git_alltoone.model.items import DECISION, LESSON, PAUSED, QUESTION, TASK, Item
from git_alltoone.model.notes import PRIVATE
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.stale_marks import Stale
from git_alltoone.project.reading import Reading
from git_alltoone.recall.focus import Focus
from git_alltoone.recall.for_briefing import LongTerm, conventions_in
from git_alltoone.tasks.team_view import Others, Shared
from git_alltoone.text.cleaning import clipped
from git_alltoone.text.packages import COMMON, OTHER

_MOST_ANSWERS = 3


class Overview(NamedTuple):
    reading: Reading
    findings: list[Finding]
    history: RecentHistory
    scratch: str
    shared: Shared
    others: Others = Others()
    work: GitState = GitState()
    long_term: LongTerm = LongTerm()
    reader: str = PRIVATE  # The widest scope of notes that it may show.
    stale: Mapping[str, Stale] = {}  # What may be out of date, by its id as an item.
    previous_chat: Quoted = Quoted()
    also_read: Sequence[str] = ()  # Paths that it depends on, beyond those that `cache_key.py` knows.
    focus: Focus | None = None  # In a package's folder.

    @property
    def conventions(self) -> list[str]:
        texts = conventions_in(self.reading.parsed.texts.get(names.CONVENTIONS, ""), self.reader)
        if not self.focus:
            return texts
        placed = {" ".join(note.text.split()): at for note, at in self.focus.of_notes.items()}
        host_statuses = {text: placed.get(" ".join(text.split()), COMMON) for text in texts}
        return sorted((text for text in texts if host_statuses[text] != OTHER), key=host_statuses.__getitem__)

    def shown(self, items: Sequence[Item]) -> Sequence[Item]:
        return self.focus.shown(items) if self.focus else items

    @property
    def sessions(self) -> list[Json]:
        """The last ones that left a note. If those were on other branches, also the last on this one."""
        memory = self.reading.memory
        last = [entry for entry in last_sessions(memory) if _says_something(entry)]
        if last and not any(map(self.is_of_this_branch, last)):
            own = (
                entry
                for entry in memory.log
                if _says_something(entry) and entry.get("branch") == self.work.branch
            )
            return [*list(own)[-1:], *last]
        return last

    def is_of_this_branch(self, session: Json) -> bool:
        return not self.work.branch or session.get("branch") in (None, "", self.work.branch)

    def line(self, item: Item) -> str:
        parts = []
        if item.status == PAUSED:
            parts.append(f"[{_('paused')}]")
        if item.key in self.reading.unsure:
            parts.append(f"[{_('see warnings')}]")
        parts.append(item.line)
        if item.kind == LESSON:
            parts += [f"{sign} {text}" for sign, text in (("—", item.reason), ("→", item.fix)) if text]
        if item.detail.strip():
            parts.append(f"({' '.join(item.detail.split())})")
        if item.kind == DECISION and (rejected := self.shared.board.all_details.of(item).rejected):
            parts.append(f"({_('rejected: {items}', items='; '.join(rejected))})")
        if item.kind == DECISION and (marks := marks_of(self.shared.board.all_details.of(item))):
            parts.append(f"({'; '.join(marks)})")
        return " ".join(parts)

    def tail(self, item: Item) -> str:
        """What follows an item's line: its id where a verb takes one, and its marks."""
        stale = self.stale.get(item.id) if self.stale else None
        marks = [stale.claim.id] if stale else [item.id] if item.kind in (TASK, DECISION, QUESTION) else []
        marks += [_("pinned")] if self.shared.board.all_details.of(item).pinned else []
        marks += [_("may be out of date: {why}", why=clipped(stale.why, 300))] if stale else []
        return "".join(f" [{mark}]" for mark in marks)

    def answers(self, task: Task, limit: int = 500) -> str:
        """What follows a task that waited for a question, since the answer may call it off."""
        said = [
            _(
                "“{question}” was answered: {answer}",
                question=clipped(question.text, 100),
                answer=clipped(answer, limit),
            )
            for question, answer in task.answers[:_MOST_ANSWERS]
        ]
        if rest := task.answers[_MOST_ANSWERS:]:
            said.append(f"{_('and {count} more', count=len(rest))}: git alltoone todo show {task.item.id}")
        return f" ({'; '.join(said)})" if said else ""

    def session_note(self, session: Json) -> str:
        failed = [f"[{_('did not go well')}]"] if session.get("ok") is False else []
        return " ".join([*failed, session.get("note", "")]).strip()

    def session_line(self, session: Json) -> str:
        """The note, after when and where it was written."""
        at = str(session.get("at") or self.work.noted_at)
        about = [f"{at[:10]} {at[11:16]} UTC"] if at else []
        if branch := session.get("branch"):
            if self.is_of_this_branch(session):
                about.append(_("on {branch}", branch=branch))
            elif branch in self.work.landed:
                about.append(_("on {branch}, since brought into this branch", branch=branch))
            else:
                about.append(_("written on {branch}, not on this branch", branch=branch))
        return f"[{', '.join(about)}] {self.session_note(session)}" if about else self.session_note(session)


def _says_something(session: Json) -> bool:
    return bool(session.get("note")) or session.get("ok") is False
