"""A project's past as one reader may search it. Its indexes are caches, and no caller waits longer than it says."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from math import inf

from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import NamedTuple, TypeVar
from git_alltoone.past import index, ranking
from git_alltoone.past.chats import Chats
from git_alltoone.past.commits import Commits
from git_alltoone.past.evidence import Found, settles
from git_alltoone.past.quotes import Quote, commit_quotes
from git_alltoone.past.request import Wording, read_wording
from git_alltoone.project.note_files import private_note_files
from git_alltoone.project.private_notes import ANSWERS, CHAT_INDEX, LOG
from git_alltoone.project.project import Project
from git_alltoone.search.database import Database
from git_alltoone.search.vectors import Model

T = TypeVar("T")
Report = Callable[[int, bool], None]  # How many commits are done, and whether it has got to their changes.

_COMMIT_INDEX = "history.db"
_CANDIDATES, _TURNS = 50, 24
_BEFORE, _AFTER = 2, 5  # Exchanges around a match.
_AMENDS = -3.5  # A later chat needs less strength than this of its own, since it leans on the one that it amends.
_BY_MODEL, _FOR_VECTORS = 20, 1.0  # Candidates, and seconds.


class Budget(NamedTuple):
    """Seconds that may go into the index."""

    messages: float
    code: float  # For the paths and symbols, which take ten times as long.
    lock: float = 0.3


AT_A_PROMPT, BETWEEN_PROMPTS = Budget(0.7, 0), Budget(0.7, 0.5)
FOR_A_PROGRAM, FOR_A_PERSON = Budget(8, 4, 10), Budget(inf, inf, 60)


class Results(NamedTuple):
    commits: list[Quote]  # The strongest first.
    chats: list[Quote]  # Those that clearly bear on it, the latest first, and then the rest.
    weights: Mapping[str, float]  # Of the request's terms, as far as history tells.


class Past:
    """Use it in a `with` block, in one thread. Chats are private, and have an index of their own."""

    def __init__(self, project: Project, with_chats: bool, budget: Budget, report: Report | None = None):
        self._project, self._budget, self._report = project, budget, report or (lambda *_: None)
        # Where .git is read-only, the work tree's spare folder stands in.
        folder = project.shared if project.private is project.shared else project.local
        self._commit_db = Database(folder.path(_COMMIT_INDEX), budget.lock)
        self._chat_db = Database(folder.path(CHAT_INDEX), budget.lock)
        self._with_chats = with_chats
        self._commits: Commits | None = None
        self._chats: Chats | None = None
        self.lacks = False  # Whether some commits or turns are not in the index yet.

    def __enter__(self) -> "Past":
        return self

    def __exit__(self, *_: object) -> None:
        self._commit_db.close()
        self._chat_db.close()

    def update(self, model: Model | None = None) -> None:
        def work(source: ranking.Source) -> None:
            if model:
                from git_alltoone.past import meaning

                meaning.add_vectors(source.db, model, meaning.waiting(source.db, model), inf)

        self._in_commits(work)
        self._in_chats(work)

    def search(self, wording: Wording, but_chat: str = "", model: Model | None = None, most: int = 0) -> Results:
        """`but_chat` names the chat that is asking, which knows what it has said."""
        weights: dict[str, float] = {}

        def in_commits(commits: Commits) -> list[Quote]:
            request = ranking.request_for(commits, wording, {})
            weights.update(request.weights)
            rows = ranking.candidates(commits, request, _CANDIDATES + most)
            return list(commit_quotes(_judged(commits, request, rows, model)))

        def in_chats(chats: Chats) -> list[Quote]:
            def find(asked: Wording, model: Model | None) -> list[Found]:
                request = ranking.request_for(chats, asked, weights)
                rows = ranking.candidates(chats, request, _TURNS + most)
                return [one for one in _judged(chats, request, rows, model) if one.related or one.matched]

            chats.leave_out(but_chat)
            quotes = _by_chat(chats, find(wording, model))
            if not quotes or quotes[0].found.strength < 0:
                return quotes
            settled = read_wording("\n".join(_gist(quotes[0])))
            return _latest_first(quotes, _by_chat(chats, find(settled, None)))

        return Results(self._in_commits(in_commits) or [], self._in_chats(in_chats) or [], weights)

    def named(self, start: str) -> list[Quote]:
        """The commits whose ids start so."""

        def work(commits: Commits) -> list[Quote]:
            found = (Found(entry, commits.related(entry), 20, (start,), 1) for entry in commits.named(start))
            return list(commit_quotes(found))

        return self._in_commits(work) or []

    def newest_commits(self, most: int) -> list[Quote]:
        def work(commits: Commits) -> list[Quote]:
            rows = commits.db.execute("SELECT row FROM passages ORDER BY time DESC, row")
            reached = [row for _, row in zip(range(most), filter(commits.has, (r for (r,) in rows)), strict=False)]
            entries = {entry.row: entry for entry in index.by_rows(commits.db, reached)}
            return [Quote(Found(entries[row], (), 0, (), 1), [entries[row]]) for row in reached]

        return self._in_commits(work) or []

    def newest_chats(self, most: int) -> list[Quote]:
        def work(chats: Chats) -> list[Quote]:
            return _by_chat(chats, [Found(entry, (), 0, (), 1) for entry in chats.openings(most)])

        return self._in_chats(work) or []

    def _in_commits(self, work: Callable[[Commits], T]) -> T | None:
        def fresh(db: sqlite3.Connection) -> T:
            assert repo
            if not self._commits or self._commits.db is not db:
                self._commits = commits = Commits(db, repo)
                with _unless_busy():
                    commits.take_messages(_after(self._budget.messages), lambda n: self._report(n, False))
                    commits.take_code(_after(self._budget.code), lambda n: self._report(n, True))
                self.lacks |= not commits.is_whole
            return work(self._commits)

        return self._commit_db.run(fresh) if (repo := self._project.repo) else None

    def _in_chats(self, work: Callable[[Chats], T]) -> T | None:
        def fresh(db: sqlite3.Connection) -> T:
            if not self._chats or self._chats.db is not db:
                self._chats = chats = Chats(db, paths)
                with _unless_busy():
                    chats.take_turns(_after(self._budget.messages))
                self.lacks |= not chats.is_whole
            return work(self._chats)

        paths = []
        with suppress(Refusal):  # Recall names a log that is reached through a link.
            rooms = (LOG, ANSWERS) if self._with_chats else ()
            paths = [f.folder.path(f.name) for room in rooms for f in private_note_files(self._project, room)]
        return self._chat_db.run(fresh) if (paths := list(filter(os.path.isfile, paths))) else None


def _judged(source: ranking.Source, request: ranking.Request, rows: list[int], model: Model | None) -> list[Found]:
    found = ranking.judged(source, request, index.by_rows(source.db, rows))
    if not model:
        return found
    from git_alltoone.past import meaning  # A hook goes by words alone.

    with _unless_busy():
        meaning.add_vectors(source.db, model, [one.entry.row for one in found[:_BY_MODEL]], inf)
        meaning.add_vectors(source.db, model, meaning.waiting(source.db, model), _after(_FOR_VECTORS))
    alike = meaning.likenesses(source, model, request.wording.text)
    more = index.by_rows(source.db, set(meaning.most_alike(alike)).difference(rows))
    return meaning.blended([*found, *ranking.judged(source, request, more)], alike)


def _by_chat(chats: Chats, found: Sequence[Found]) -> list[Quote]:
    """One for each chat, around its best match and any other that is nearly as good."""
    threads: dict[str, list[Found]] = {}
    for one in found:
        threads.setdefault(one.entry.passage.thread, []).append(one)
    quotes = []
    for best, *others in threads.values():
        anchors = [best.entry, *(one.entry for one in others[:2] if one.strength > best.strength - 2)]
        anchors.sort(key=lambda entry: (entry.passage.time, entry.row))
        turns = {turn.row: turn for anchor in anchors for turn in chats.around(anchor, _BEFORE, _AFTER)}
        if turns:  # An answer whose message was taken out of the log by hand has none.
            quotes.append(Quote(best, list(turns.values()), {anchor.row for anchor in anchors}))
    return quotes


def _gist(quote: Quote) -> Iterator[str]:
    for turn in quote.entries:
        if turn.row in quote.anchors or settles(turn.passage.text):
            yield turn.passage.text[:400]


def _latest_first(quotes: list[Quote], on_its_subject: list[Quote]) -> list[Quote]:
    """A later chat may amend the best one in words that the request doesn't have, but that chat does."""
    best = quotes[0]
    later = [q for q in quotes if q.found.strength > _AMENDS] + [q for q in on_its_subject if q.found.strength > 0]
    bearing = {quote.passage.thread: quote for quote in quotes if quote.found.strength >= 0}
    for quote in later:
        if quote.passage.time > best.passage.time and any(settles(turn.passage.text) for turn in quote.entries):
            lent = quote.found._replace(strength=best.found.strength)
            bearing.setdefault(quote.passage.thread, quote._replace(found=lent))
    close = [quote for quote in bearing.values() if quote.found.strength > best.found.strength - 6]
    close.sort(key=lambda quote: -quote.passage.time)
    return [*close, *(q for q in quotes if all(q.passage.thread != c.passage.thread for c in close))]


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
