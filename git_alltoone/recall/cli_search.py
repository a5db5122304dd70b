"""Searching and tending the long-term memory. Outside a project, these verbs see the global memory alone."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import complain, show, show_json, tell, tell_all
from git_alltoone.cli.usage import WrongUsage
from git_alltoone.history.cli_index import waiting
from git_alltoone.locale import _
from git_alltoone.locale.terms import all_of, term
from git_alltoone.model import bounds
from git_alltoone.model.findings import WARNING
from git_alltoone.model.notes import COMMIT, GLOBAL, MOODS, PRIVATE, SCOPES, WORK
from git_alltoone.project.finding import NoMemory
from git_alltoone.recall import queries
from git_alltoone.recall.library import Library
from git_alltoone.search.documents import SEARCHED_KINDS, Document
from git_alltoone.search.index import Progress
from git_alltoone.search.ranking import Hit
from git_alltoone.text.cleaning import quoted

_READER = f"[--scope {'|'.join(SCOPES)}]"
_SECONDS_BETWEEN_LINES = 15


@verb(
    f"recall [QUERY...] [--or TEXT]... [--stdin] [--limit N] {_READER} [--kind K] [--mood N] [--hops 0|1]"
    " [--why] [--all] [--json]",
    "Search memory, commits and old chats. --or adds a phrasing, --stdin takes a query"
    " a line, and --kind alone lists that kind",
)
def recall(call: Call) -> None:
    if call.flag("--stdin") and (call.flag("QUERY") or call.flag("--or")):
        raise WrongUsage(_("give either QUERY or --stdin"))
    if not any(map(call.flag, ("QUERY", "--or", "--stdin", "--kind"))):
        raise WrongUsage(_("give QUERY, --kind or --stdin"))
    kinds = [call.value("--kind")] if call.flag("--kind") else []
    if not set(kinds) <= set(SEARCHED_KINDS):
        raise WrongUsage(_("--kind must be one of {kinds}", kinds=", ".join(SEARCHED_KINDS)))
    moods = [call.number("--mood", 0, MOODS[0], MOODS[-1])] if call.flag("--mood") else []
    limit, hops = call.number("--limit", queries.LIMIT, 1), call.number("--hops", 0)
    with _library(call) as library:
        for query in _queries(call):
            hits = queries.recall(
                library,
                query,
                limit,
                kinds,
                moods,
                hops,
                other_phrasings=call.values("--or"),
                progress=_vector_progress(),
            )
            if call.flag("--json"):
                show_json(queries.results_json(library, hits), None if call.flag("--stdin") else 2)
            elif hits or library.in_other_packages:
                lines = list(_hit_lines(hits, queries.stale_among(library, hits), call.flag("--why")))
                if count := library.in_other_packages:
                    command = "git alltoone recall --all WORDS"
                    lines.append(
                        _("In other packages: {count}. To see them: {command}", count=count, command=command)
                    )
                show("\n".join(lines) + ("\n\n" if call.flag("--stdin") else ""))
            else:
                message = _(
                    "nothing matches {query}",
                    query=quoted(query or call.value("--or") or call.value("--kind")),
                )
                tell(message)
            sys.stdout.flush()


@verb(f"story [DAY] {_READER} [--json]", "One day's notes and decisions, in order. Today by default")
def story(call: Call) -> None:
    with _library(call) as library:
        day, entries = queries.story(library, call.value("DAY"))
    if call.flag("--json"):
        show_json({"day": day, "results": list(map(queries.document_json, entries))})
    elif entries:
        show("\n".join([day, *(_line(entry, entry.at[11:16]) for entry in entries)]))
    else:
        tell(_("memory has nothing of {day}", day=day))


@verb(f"stats {_READER} [--json]", "Count what recall searches, by level, kind and scope")
def stats(call: Call) -> None:
    with _library(call) as library:
        counts = queries.stats(library)
    if call.flag("--json"):
        show_json(counts)
        return
    for name, count in counts.items():
        parts = (
            [_("{count} {name}", count=n, name=term(key)) for key, n in count.items()]
            if isinstance(count, dict)
            else [str(count)]
        )
        show(f"{term(name)}: {', '.join(parts) or 0}")


@verb("tidy [--dry-run] [--json]", "Sink the notes that have faded. An exact query still finds them")
def tidy(call: Call) -> None:
    with _library(call) as library:
        tidied = queries.tidy(library, call.flag("--dry-run"))
    if call.flag("--json"):
        show_json({name: list(map(queries.document_json, notes)) for name, notes in tidied._asdict().items()})
        return
    labels = (_("Would sink"), _("Would raise")) if call.flag("--dry-run") else (_("Sank"), _("Raised"))
    for label, notes in zip(labels, tidied, strict=True):
        if notes:
            lines = [f"  {note.id}  {note.at[:10]}  {quoted(note.text, 80)}" for note in notes[:10]]
            if len(notes) > 10:
                lines.append(_("  and {count} more", count=len(notes) - 10))
            show("\n".join([f"{label} {len(notes)}:", *lines]))
    if not any(tidied):
        show(_("Nothing more has faded"))


@verb("promote REF", "Copy a lesson or a note from the project to the global memory")
def promote(call: Call) -> None:
    from git_alltoone.recall import promote_forget  # A search needs none of the writers.

    with Library(call.project(), progress=_progress) as library:
        document, is_new = promote_forget.promote(library, call.text("REF"))
    name, text = _name(document), quoted(document.text)
    show(
        _("{name} promoted: {text}", name=name, text=text)
        if is_new
        else _("{name} is global already: {text}", name=name, text=text)
    )


@verb("forget REF [--global] [--yes]", "Remove a note or a lesson from both levels, or the global one alone")
def forget(call: Call) -> None:
    from git_alltoone.recall import promote_forget

    with _library(call) as library:
        copies, notices = promote_forget.forget(
            library, call.text("REF"), call.flag("--yes"), call.flag("--global")
        )
    message = _(
        "{name} removed from {copies}", name=_name(copies[0]), copies=all_of(copy.source for copy in copies)
    )
    show(message)
    tell_all(notices)


@contextmanager
def _library(call: Call) -> Iterator[Library]:
    try:
        project = call.project()
    except NoMemory as absence:
        project = None
        message = _(
            "{cause}, so this is the global memory alone; to start one: {fix}",
            cause=absence.message,
            fix=absence.fix,
        )
        tell(message)
    with Library(project, call.value("--scope", PRIVATE), _progress, waiting=waiting()) as library:
        yield library
    for problem in library.problems:
        fix = "git alltoone config db PATH" if problem in library.ignored else "git alltoone check"
        if library.past and problem == library.past.gap:
            fix = "git alltoone optimize"
        if problem == library.words_alone:
            complain(problem, level=WARNING)
        else:
            complain(_("left out: {problem}", problem=problem), fix, WARNING)


def _progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        line = _("indexing {percent}%", percent=100 * done // total)
        line = f"alltoone: {line}" if done < total else ""
        sys.stderr.write(f"\r{line:24}\r")
        sys.stderr.flush()


def _vector_progress() -> Progress:
    """This can take minutes, so an agent that reads a pipe is told too."""
    told_at = time.monotonic() - _SECONDS_BETWEEN_LINES + 1

    def progress(done: int, total: int) -> None:
        nonlocal told_at
        line = _("making vectors: {done} of {total} (Ctrl-C keeps what is done)", done=done, total=total)
        if sys.stderr.isatty():
            shown = f"alltoone: {line}" if done < total else " " * 79
            sys.stderr.write(f"{shown}\r")
            sys.stderr.flush()
        elif done < total and time.monotonic() - told_at > _SECONDS_BETWEEN_LINES:
            told_at = time.monotonic()
            tell(line)

    return progress


def _queries(call: Call) -> Iterator[str]:
    if not call.flag("--stdin"):
        words = call.values("QUERY")
        yield call.text("QUERY") if len(words) == 1 else " ".join(words)
        return
    for line in sys.stdin.buffer:
        yield line[: bounds.ITEM_CHARACTERS].decode("utf-8-sig", errors="replace").strip()


def _hit_lines(hits: list[Hit], stale: dict[str, str], with_reasons: bool) -> Iterator[str]:
    shown = {hit.document.id for hit in hits}
    for hit in hits:
        yield _line(hit.document, hit.document.at[:10], *(["sunk"] if hit.is_sunk else []))
        if why := stale.get(hit.document.id):
            yield _("    may be out of date: {why}", why=why)
        if with_reasons:
            product = " × ".join(f"{term(name)} {factor:g}" for name, factor in queries.reasons(hit).items())
            words = _("; by {matched}", matched=", ".join(hit.matched)) if hit.matched else ""
            via = _("; via {via} ({link})", via=hit.via, link=hit.link) if hit.via else ""
            shares = ", ".join(f"{term(name)} {share:.0%}" for name, share in queries.shares(hit).items())
            why = f"{product}{shares and f'; {shares}'}{words}{via}"
            yield _("    score {score} = {why}", score=format(hit.score, ".3f"), why=why)
        for near in hit.context:
            if near.id not in shown:
                shown.add(near.id)
                yield _("    same day: {text}", text=quoted(near.text))


def _line(document: Document, when: str, *more: str) -> str:
    status = term(document.status)
    status = (
        _("{status} by {successor}", status=status, successor=document.successor)
        if document.successor
        else status
    )
    if document.kind == COMMIT and document.successor:
        status = _("reverted by {id}", id=document.successor)
    level = GLOBAL if document.level == GLOBAL else ""
    scope = "" if document.scope == WORK else document.scope
    label = " ".join(map(term, filter(None, (when, level, scope, document.kind, status, *more))))
    return f"{document.id:12}  [{label}] " + document.text.replace("\n", "\n    ")


def _name(document: Document) -> str:
    return f"{term('note' if document.is_note else document.kind)} {document.id}"
