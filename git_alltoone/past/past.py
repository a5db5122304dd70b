"""A project's past as one reader may search it. Each caller says how long it can wait for the indexes."""

import os
import re
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from math import inf

from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import TYPE_CHECKING, NamedTuple, TypeVar
from git_alltoone.past import index, ranking
from git_alltoone.past.chats import Chats
from git_alltoone.past.commits import Commits
from git_alltoone.past.conversations import by_chat, gist, latest_first
from git_alltoone.past.evidence import Found
from git_alltoone.past.quotes import Quote, commit_quotes
from git_alltoone.past.request import Request, Wording, read_wording
from git_alltoone.project.global_memory import plain_cache
from git_alltoone.project.note_files import private_note_files
from git_alltoone.project.private_notes import ANSWERS, LOG
from git_alltoone.project.project import Project
from git_alltoone.search.database import PATIENCE, Database

if TYPE_CHECKING:
    from git_alltoone.search.vectors import Model

T = TypeVar("T")
Report = Callable[[str, int], None]  # A stage, and how much of it is done. With no stage, that is all.
MESSAGES, CODE, VECTORS = "messages", "code", "vectors"

_COMMIT_INDEX, _CHAT_INDEX = "history.db", "chats.db"
_CANDIDATES, _TURNS = 50, 24
_MOMENT = 0.03  # Seconds.
_SURE, _WORTH_A_LOOK = 20, -3  # Strengths.
_ENOUGH = 0.55  # The share of a query.
_BY_MODEL, _FOR_VECTORS = 16, 0.5  # Candidates, and seconds.


class ChangeFiles(NamedTuple):
    """The seconds that a caller may give to the index."""

    for_messages: float
    for_code: float  # The paths and symbols, which take ten times as long.
    for_a_lock: float
    report: Report = lambda stage, done: None
    enough: float = inf  # Once it has so many commits, it takes only a moment for more.


AT_A_PROMPT, AFTER_A_TURN = ChangeFiles(0.7, 0, 0.3, enough=3000), ChangeFiles(0.5, 0.5, 0.3)
FOR_A_PROGRAM, TO_THE_END = ChangeFiles(8, 4, PATIENCE), ChangeFiles(inf, inf, PATIENCE)


class Results(NamedTuple):
    commits: list[Quote]  # The strongest first.
    chats: list[Quote]  # Those that clearly bear on it, the latest first, and then the rest.
    weights: Mapping[str, float]  # Of the request's terms, as far as history tells.


class Past:
    """Use it in a `with` block, in one thread. Chats are private, and have an index of their own."""

    def __init__(self, project: Project, with_chats: bool, waiting: ChangeFiles):
        self._project, self._waiting = project, waiting
        folder = _folder(project)
        self._commit_db = Database(os.path.join(folder, _COMMIT_INDEX), waiting.for_a_lock)
        self._chat_db = Database(os.path.join(folder, _CHAT_INDEX), waiting.for_a_lock)
        self._with_chats = with_chats
        self._commits: Commits | None = None
        self._chats: Chats | None = None
        self._is_whole = True

    def __enter__(self) -> "Past":
        return self

    def __exit__(self, *__: object) -> None:
        self._commit_db.close()
        self._chat_db.close()

    @property
    def gap(self) -> str:
        """What the searches had to leave out."""
        return "" if self._is_whole else _("older commits or chats, which are not in the index yet")

    def drop_chats(self) -> None:
        """Their index, so that nothing of a forgotten turn stays in it."""
        self._chat_db.empty()

    def update(self, model: "Model | None" = None) -> None:
        def work(source: ranking.Source) -> None:
            if model:
                from git_alltoone.past import meaning

                report = partial(self._waiting.report, VECTORS)
                meaning.add_vectors(source.db, model, meaning.waiting(source.db, model), inf, report)

        self._in_commits(work)
        self._in_chats(work)
        self._waiting.report("", 0)

    def search(
        self, wording: Wording, but_chat: str = "", model: "Model | None" = None, most: int = 0
    ) -> Results:
        """`but_chat` names the chat that is asking, which knows what it has said."""
        weights: dict[str, float] = {}

        def in_commits(commits: Commits) -> list[Quote]:
            request = ranking.request_for(commits, wording, {})
            weights.update(request.weights)
            rows = ranking.candidates(commits, request, _CANDIDATES + most)
            return list(commit_quotes(_judged(commits, request, rows, model)))

        def in_chats(chats: Chats) -> list[Quote]:
            def find(asked: Wording, model: "Model | None") -> list[Found]:
                request = ranking.request_for(chats, asked, weights)
                rows = ranking.candidates(chats, request, _TURNS + most)
                return _judged(chats, request, rows, model)

            chats.leave_out(but_chat)
            quotes = by_chat(chats, find(wording, model))
            if not quotes or quotes[0].found.strength < 0:
                return quotes
            settled = read_wording("\n".join(gist(quotes[0])))
            return latest_first(quotes, by_chat(chats, find(settled, None)))

        return Results(self._in_commits(in_commits) or [], self._in_chats(in_chats) or [], weights)

    def look_up(self, query: str, model: "Model | None" = None, most: int = 0) -> Results:
        """Somebody asked, so less will do than for speaking up, though not one word of many."""
        found = self.search(read_wording(query, with_talk=True), "", model, most)

        def by_id(commits: Commits) -> list[Quote]:
            named = commits.named(query.lower()) if re.fullmatch("[0-9a-fA-F]{7,64}", query) else []
            return list(commit_quotes(Found(one, commits.related(one), _SURE, (query,), 1) for one in named))

        def answers(quote: Quote) -> bool:
            return quote.found.coverage >= _ENOUGH or quote.found.strength >= _WORTH_A_LOOK

        commits = [*(self._in_commits(by_id) or ()), *filter(answers, found.commits)]
        return found._replace(commits=commits, chats=list(filter(answers, found.chats)))

    def newest_commits(self, most: int) -> list[Quote]:
        def work(commits: Commits) -> list[Quote]:
            return [Quote(Found(entry, (), 0, (), 1), [entry]) for entry in commits.newest(most)]

        return self._in_commits(work) or []

    def newest_chats(self, most: int) -> list[Quote]:
        def work(chats: Chats) -> list[Quote]:
            return by_chat(chats, [Found(entry, (), 0, (), 1) for entry in chats.openings(most)])

        return self._in_chats(work) or []

    def _in_commits(self, work: Callable[[Commits], T]) -> T | None:
        def fresh(db: sqlite3.Connection) -> T:
            assert repo
            if not self._commits or self._commits.db is not db:
                self._commits = commits = Commits(db, repo.top)
                seconds = self._waiting.for_messages if commits.count < self._waiting.enough else _MOMENT
                with _unless_busy():
                    commits.take_messages(_after(seconds), partial(self._waiting.report, MESSAGES))
                    commits.take_code(_after(self._waiting.for_code), partial(self._waiting.report, CODE))
                self._waiting.report("", 0)
                self._is_whole &= commits.is_whole
            return work(self._commits)

        return self._commit_db.run(fresh) if (repo := self._project.code) else None

    def _in_chats(self, work: Callable[[Chats], T]) -> T | None:
        def fresh(db: sqlite3.Connection) -> T:
            if not self._chats or self._chats.db is not db:
                self._chats = chats = Chats(db, paths)
                with _unless_busy():
                    chats.take_turns(_after(self._waiting.for_messages))
                self._is_whole &= chats.is_whole
            return work(self._chats)

        paths = _logs(self._project) if self._with_chats else []
        return self._chat_db.run(fresh) if paths else None


def _folder(project: Project) -> str:
    """Where .git is read-only, the work tree's spare folder stands in."""
    if not project.repo:
        return plain_cache(project)
    project.local.drop_spare(_CHAT_INDEX)  # No later `forget` would reach a sandbox's copy.
    return (project.shared if project.private is project.shared else project.local).path()


def _logs(project: Project) -> list[str]:
    """A log in the work tree came with the clone, unless .git is read-only, and is nobody's chat here."""
    with suppress(Refusal):  # Recall names one that is reached through a link.
        files = (file for room in (LOG, ANSWERS) for file in private_note_files(project, room))
        own = (f for f in files if f.folder is project.shared or project.private is not project.shared)
        return list(filter(os.path.isfile, (file.folder.path(file.name) for file in own)))
    return []


def _judged(source: ranking.Source, request: Request, rows: list[int], model: "Model | None") -> list[Found]:
    found = ranking.judged(source, request, index.by_rows(source.db, rows))
    if not model:
        return found
    from git_alltoone.past import meaning  # A hook goes by words alone.

    first = [one.entry.row for one in found[:_BY_MODEL]]
    with _unless_busy():
        meaning.add_vectors(source.db, model, first, _after(2 * _FOR_VECTORS))
        meaning.add_vectors(source.db, model, meaning.waiting(source.db, model), _after(_FOR_VECTORS))
    alike = meaning.likenesses(source, model, request.wording.text)
    more = index.by_rows(source.db, set(meaning.most_alike(alike)).difference(rows))
    return meaning.blended([*found, *ranking.judged(source, request, more)], alike)


def _after(seconds: float) -> float:
    return time.monotonic() + seconds


@contextmanager
def _unless_busy() -> Iterator[None]:
    """Another process is at the same work, and what is there can be searched meanwhile."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise
