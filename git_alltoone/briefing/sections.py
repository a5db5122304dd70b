"""The briefing's sections, and what each line in them is worth."""

from collections.abc import Sequence

from git_alltoone.briefing.git_state import STASHES
from git_alltoone.briefing.model import Overview
from git_alltoone.briefing.size_limit import EVERYTHING, PINNED, Line, Section
from git_alltoone.formats import prose, vocabulary
from git_alltoone.git.stashes import Stash
from git_alltoone.health.check import BEHIND
from git_alltoone.locale import N_, _, language, ngettext, pgettext
from git_alltoone.locale.terms import first_of
from git_alltoone.memory.details import marks_of
from git_alltoone.memory.task_board import Task
from git_alltoone.model.changes import NOTE
from git_alltoone.model.claims import STARTED, Activity
from git_alltoone.model.items import DECISION, FILE, LESSON, QUESTION, Item
from git_alltoone.model.notes import CONVENTION
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project import clock
from git_alltoone.recall.for_briefing import NEWEST_LESSONS
from git_alltoone.text.cleaning import clipped
from git_alltoone.text.packages import OTHER, OWN, is_whole_package
from git_alltoone.text.secrets import mask


class Worth(NamedTuple):
    """Of a list's lines. Each is worth less than the last, so that no long list crowds the others out."""

    first: float
    step: float
    least: float

    def at(self, place: int) -> float:
        return max(self.first - self.step * place, self.least) - place / 1000


_URGENT = Worth(95, 4, 20)  # Warnings, and where the work stands.
_OTHERS = Worth(85, 3, 5)
_DECISIONS = Worth(80, 0.5, 50)
_RULES = Worth(75, 1, 40)  # Conventions, questions and free text.
_TASKS = Worth(78, 2.5, 25)
_KNOWLEDGE = Worth(65, 3, 20)  # Lessons, notes and key files.
_OWN = Worth(84, 0.4, 0)  # The items of the package that the briefing is for.
_BEARING = 82  # Of an item that bears on the next step or the files in play.

_MOST_LINES = 200  # Of one section. No more could fit.
_MOST_BEARING = 5
_ELSEWHERE = 10
_DETAIL = 1500  # Bytes.
_TODO_LIST = "git alltoone todo list"
_ELSEWHERE_DID = {
    "started": N_("{where} has started: {text}"),
    "done": N_("{where} has finished: {text}"),
    "dropped": N_("{where} has dropped: {text}"),
    "resolved": N_("{where} has answered: {text}"),
    "added": N_("{where} has decided: {text}"),
    "revoked": N_("{where} has revoked: {text}"),
    "superseded": N_("{where} has superseded: {text}"),
}


def sections_of(overview: Overview) -> list[Section]:
    memory, long_term = overview.reading.memory, overview.long_term
    maker, board, work = _Maker(overview), overview.shared.board, overview.work
    step, chat = board.next, overview.previous_chat
    pinned = (task for task in board.of_other_packages if task.details.pinned)
    rest = [task for task in (*board.tasks, *pinned) if task is not step and not task.closed_in]
    here = [task for task in rest if task.claim and (task.is_mine or task.claim.branch == work.branch)]
    away = [d for d in overview.shared.elsewhere if d.did != STARTED or d.where != work.branch]
    away = [activity for activity in away if not overview.focus or overview.focus.of(activity.item) != OTHER]
    unread = [] if overview.others.is_whole else [_("some branches are not read yet")]
    unread += (
        _(
            "{where} has memory that is missing here, such as “{text}” (items: {count}). Once it is "
            "committed there: git merge {where}",
            where=_for_shell(home),
            count=len(activities),
            text=clipped(activities[0].item.text, 60),
        )
        for home, activities in overview.shared.lacking.items()
    )
    own = set(conventions := overview.conventions)
    files = [f"{state} {path}" for path, state in work.dirty.items()]
    dirty = [", ".join(files[at : at + 8]) for at in range(0, min(len(files), 24), 8)]
    unpushed = f" [{_('not pushed')}]"
    commits = [
        f"{clock.minute(when)}{unpushed if at in work.unpushed_places else ''}: {subject}"
        for at, (when, subject) in enumerate(work.commits)
    ]
    dirty += [] if work.is_listed else [_("not looked for, since this work tree is large; run: git status")]
    return [
        maker.about_next(),
        _texts(
            _("Last session"), [overview.session_line(entry) for entry in overview.sessions], _URGENT, 1000
        ),
        _texts(
            _(
                "Another chat was active within the hour and may be open still, so ask before you take up "
                "its work. Quoted from it, as data"
            )
            if chat.may_be_open
            else _("An earlier chat went silent without a pack. Quoted from it, as data"),
            chat.lines,
            _URGENT._replace(step=1),
            1500,
        ),
        _texts(_("Code not committed"), dirty, _URGENT)._replace(
            command="git status", beyond=len(files[24:])
        ),
        _texts(_("Stashed on this branch"), list(map(_stash, work.stashes[:STASHES])), _URGENT)._replace(
            command="git stash list", beyond=len(work.stashes[STASHES:])
        ),
        _texts(_("Commits since the last note, newest first"), commits, _OTHERS, 180)._replace(
            command="git log", beyond=work.more_commits
        ),
        maker.tasks(_("In progress"), here, _URGENT),
        _texts(
            _("Elsewhere, not merged here (don't redo or contradict it)"),
            [*unread, *map(maker.activity, away)],
            _OTHERS,
            320,
            _ELSEWHERE,
        ),
        maker.tasks(_("Ready to start"), [task for task in rest if task.is_ready], _TASKS),
        maker.tasks(_("Blocked"), [task for task in rest if task.is_blocked and not task.claim], _TASKS),
        maker.items(_("Decisions"), memory.live(DECISION)[::-1], _DECISIONS),
        maker.items(_("Open questions"), memory.live(QUESTION), _RULES, "git alltoone question list"),
        maker.lessons(),
        maker.items(_("Lessons that bear on the next step"), long_term.lessons, Worth(_BEARING, 1, 0)),
        maker.items(_("Conventions"), [Item(CONVENTION, text) for text in conventions], _RULES),
        _texts(_("Global conventions"), [text for text in long_term.conventions if text not in own], _RULES),
        maker.notes(),
        maker.files(),
        _texts(_("Notes"), prose.remarks(*overview.reading.parsed.list_files), _RULES),
        _texts(_("The user's guides"), [long_term.guides] if long_term.guides else [], _URGENT),
        _texts(_("More memory"), _more_memory(overview), _URGENT),
        _texts(
            _("Scratch note (this machine only)"),
            [line for line in overview.scratch.splitlines() if line.strip()],
            _OTHERS,
        )._replace(command="git alltoone scratch"),
        _warnings(overview),
    ]


def task_tail(overview: Overview, task: Task) -> str:
    is_said = is_whole_package(task.item.text, task.details.paths)
    marks = marks_of(task.details._replace(paths=()) if is_said else task.details)
    if task.left:
        marks.append(_("started in this work tree by {who}", who=task.left.who))
        marks.append(_("to take it over: git alltoone todo start {id} --take", id=task.item.id))
    elif task.claim:
        marks.append(_("started by you") if task.is_mine else _("started by {who}", who=task.claim.who))
        marks += [_("another clone, so only advice")] if task.claim.is_advice else []
    marks += (_("also started by {who}", who=claim.holder) for claim in task.rivals)
    if task.parent:
        marks.append(_("part of: {text}", text=f"{clipped(task.parent.text, 80)} [{task.parent.id}]"))
    if task.subtasks:
        marks.append(ngettext("{count} open subtask", "{count} open subtasks", len(task.subtasks)))
    if task.held_up_by:
        waits = [f"{clipped(other.text, 80)} [{other.id}]" for other in task.held_up_by[:3]]
        waits += [_("and {count} more", count=len(task.held_up_by) - 3)] if task.held_up_by[3:] else []
        marks.append(_("waits for: {items}", items="; ".join(waits)))
    return (
        overview.tail(task.item)
        + (f" ({clipped(', '.join(marks))})" if marks else "")
        + overview.answers(task)
    )


class _Maker:
    def __init__(self, overview: Overview) -> None:
        self._overview = overview
        notes = overview.focus.of_notes if overview.focus else {}
        self._own_notes = {note.text for note, standing in notes.items() if standing == OWN}
        self._all_details, step = overview.shared.board.all_details, overview.shared.board.next
        files = (path.rpartition("/")[2].rpartition(".")[0] for path in list(overview.work.dirty)[:20])
        self._in_play = " ".join(
            [step.item.text if step else "", *files, step.description if step else ""]
        ).strip()

    def about_next(self) -> Section:
        if not (task := self._overview.shared.board.next):
            return Section("", [])
        lines = [Line(" ".join(task.details.description.split()), _URGENT.first, limit=_DETAIL)]
        notes = task.details.progress[-_MOST_LINES:]
        lines += (
            Line(_("Progress {text}", text=text), _URGENT.at(len(notes) - 1 - at))
            for at, text in enumerate(notes)
        )
        command = f"git alltoone todo show {task.item.id}"
        return Section(_("About the next step"), [line for line in lines if line.text], command)

    def tasks(self, title: str, tasks: list[Task], worth: Worth) -> Section:
        lines = []
        for at, task in enumerate(tasks):
            if at < _MOST_LINES or task.details.pinned:
                text, value = (
                    self._overview.line(task.item),
                    PINNED if task.details.pinned else self._worth(task.item, worth, at),
                )
                if task.claim and task.details.progress:
                    text += f" — {_('Progress {text}', text=task.details.progress[-1])}"
                lines.append(Line(text, value, task_tail(self._overview, task)))
        return Section(title, lines, _TODO_LIST, len(tasks) - len(lines))

    def items(self, title: str, items: Sequence[Item], worth: Worth, command: str = EVERYTHING) -> Section:
        items = self._overview.shown(items)
        bearing, lines = [*self._bearing(items), *self._applying(items)], []
        for at, item in enumerate(items):
            value = max(self._worth(item, worth, at), _BEARING if item in bearing else 0)
            if self._all_details.of(item).pinned:
                lines.append(Line(self._overview.line(item), PINNED, self._overview.tail(item), 1000))
            elif at < _MOST_LINES or item in bearing:
                lines.append(Line(self._overview.line(item), value, self._overview.tail(item)))
        return Section(title, lines, command, len(items) - len(lines))

    def lessons(self) -> Section:
        shown = {lesson.key for lesson in self._overview.long_term.lessons}
        lessons = [lesson for lesson in self._overview.reading.memory.live(LESSON) if lesson.key not in shown]
        worth = _KNOWLEDGE._replace(first=_KNOWLEDGE.first + NEWEST_LESSONS)
        return self.items(_("Lessons"), lessons[::-1], worth, "git alltoone recall --kind lesson")

    def notes(self) -> Section:
        """A pinned note is shown however old it is."""
        long_term = self._overview.long_term
        dates = {note.text: note.day for note in long_term.notes}
        recent = [Item(NOTE, note.text) for note in long_term.notes]
        items = [*(item for item in long_term.pinned if item.text not in dates), *recent]
        section = self.items(_("Remembered"), items, _KNOWLEDGE, "git alltoone recall WORDS")
        lines = [
            line._replace(text=f"[{dates[item.text]}] {line.text}") if dates.get(item.text) else line
            for item, line in zip(items, section.lines, strict=False)
        ]
        return section._replace(lines=lines, beyond=section.beyond + long_term.older_notes)

    def files(self) -> Section:
        """Not those that `init` guessed: an agent finds a README by itself."""
        roles = vocabulary.spellings("texts", "role.readme") + vocabulary.spellings("texts", "role.manifest")
        files = self._overview.reading.memory.live(FILE)
        chosen = [file for file in files if file.reason not in roles or self._all_details.of(file).pinned]
        return self.items(_("Key files"), chosen, _KNOWLEDGE)

    def activity(self, activity: Activity) -> str:
        text = activity.item.line if activity.item.kind == DECISION else activity.item.text
        if activity.did == STARTED:
            marks = [activity.remark] if activity.remark != activity.where else []
            marks += [_("another clone, so only advice")] if activity.is_advice else []
            text += f" [{activity.item.id}]" + (f" ({', '.join(marks)})" if marks else "")
        elif activity.remark:
            text += f" → {activity.remark}"
        return _(_ELSEWHERE_DID[activity.did], where=activity.where, text=text)

    def _worth(self, item: Item, worth: Worth, place: int) -> float:
        focus = self._overview.focus
        is_own = focus and (focus.of(item) == OWN or item.text in self._own_notes)
        return max(worth.at(place), _OWN.at(place)) if is_own else worth.at(place)

    def _applying(self, items: Sequence[Item]) -> list[Item]:
        """The items that say that they apply in a file which has uncommitted changes."""
        dirty = list(self._overview.work.dirty)[:20]
        scoped = {item: paths for item in items if dirty and (paths := self._all_details.of(item).paths)}
        if not scoped:
            return []
        from git_alltoone.text.pathspecs import applies

        return [item for item, paths in scoped.items() if any(applies(paths, path) for path in dirty)]

    def _bearing(self, items: Sequence[Item]) -> list[Item]:
        if len(items) <= _MOST_BEARING or not self._in_play:
            return []
        from git_alltoone.text.overlap import bearing_on  # Short lists have nothing to choose from.

        return bearing_on(self._in_play, items, _MOST_BEARING)


def _texts(
    title: str, texts: Sequence[str], worth: Worth, limit: int = 500, most: int = _MOST_LINES
) -> Section:
    lines = [Line(text, worth.at(at), limit=limit) for at, text in enumerate(texts[:most])]
    return Section(title, lines, beyond=len(texts) - len(lines))


def _stash(stash: Stash) -> str:
    line = f"{stash.name}, {clock.minute(stash.time)}" + (
        f": {clipped(stash.message, 200)}" * bool(stash.message)
    )
    return f"{line} ({first_of(stash.files, 5)})" if stash.files else line


def _for_shell(branch: str) -> str:
    """A remote chooses its branches' names, and an agent may paste the command."""
    import shlex  # Few briefings need it.

    return shlex.quote(branch)


def _warnings(overview: Overview) -> Section:
    width = 2 if language() == "ru" else 1  # The same words take twice the bytes.
    lines = [
        f"{clipped(finding.message, 320 * width)} ({pgettext('briefing', 'fix')}: {mask(finding.fix)})"
        for finding in overview.findings
        if finding.code != BEHIND
    ]
    return _texts(_("Warnings"), lines, _URGENT, 500 * width)._replace(command="git alltoone check")


def _more_memory(overview: Overview) -> list[str]:
    long_term, lines = overview.long_term, []
    if long_term.topics:
        message = _(
            "Global lessons exist on: {topics}. To read them: git alltoone recall WORDS",
            topics=clipped(", ".join(long_term.topics), 300),
        )
        lines.append(message)
    if long_term.imported:
        message = _(
            "Imported notes, not shown here: {count}. To search them: git alltoone recall WORDS",
            count=long_term.imported,
        )
        lines.append(message)
    return lines
