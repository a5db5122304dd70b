"""Asking the long-term memory. Each use case takes the reader's `Library`, and gives data."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from math import inf

from git_alltoone.locale import _
from git_alltoone.model.errors import ModelFailed, Refusal, Unreadable
from git_alltoone.model.notes import GLOBAL, PROJECT, Note
from git_alltoone.model.stale_marks import claims_of
from git_alltoone.project.reading import read
from git_alltoone.recall import semantic_model
from git_alltoone.recall.library import Library
from git_alltoone.recall.past_hits import with_past
from git_alltoone.search.dates import find_period
from git_alltoone.search.documents import PAST_KINDS, SEARCHED_KINDS, Document
from git_alltoone.search.engine import Tidied
from git_alltoone.search.index import Progress
from git_alltoone.search.ranking import Hit
from git_alltoone.search.vectors import Meaning
from git_alltoone.text.cleaning import quoted
from git_alltoone.text.dates import iso_date
from git_alltoone.text.mentions import paths_in, symbols_in
from git_alltoone.text.packages import without_typed
from git_alltoone.text.secrets import mask

LIMIT = 10
MOST_PHRASINGS = 20
_PATIENCE = 10
# Of so many hits beyond the limit, the package's own move up if they have this share of the last one's score.
_RUNNERS_UP, _NEAR = 100, 0.5


def recall(
    library: Library,
    query: str,
    limit: int = LIMIT,
    kinds: Sequence[str] = (),
    moods: Sequence[int] = (),
    hops: int = 0,
    freshen: bool = True,
    other_phrasings: Sequence[str] = (),
    progress: Progress | None = None,
) -> list[Hit]:
    """Best first. A hit's `factors` say why it ranks where it does: its score is their product.

    With kinds and no query, it lists those kinds, newest first. A caller who shows `progress` waits for
    all the missing vectors. Any other gets a search by words once it has waited `_PATIENCE` seconds.
    """
    for kind in set(kinds) - set(SEARCHED_KINDS):
        message = _("there is no kind {kind}", kind=quoted(kind))
        raise Refusal(message, _("give one of {kinds}", kinds=", ".join(SEARCHED_KINDS)))
    if len(other_phrasings) > MOST_PHRASINGS:
        message = _("there are {count} other phrasings", count=len(other_phrasings))
        raise Refusal(message, _("give at most {limit}", limit=MOST_PHRASINGS))
    texts = list(dict.fromkeys(filter(None, map(str.strip, (query, *other_phrasings)))))
    focus = library.focus
    ours, others = focus.ids() if focus else ((), ())

    def is_here(document: Document) -> bool:
        if focus and document.level == GLOBAL:
            return without_typed(document.text, [focus.place.package]) != document.text
        return document.id in ours

    def search(meaning: Meaning | None) -> list[Hit]:
        own = [kind for kind in kinds if kind not in PAST_KINDS]
        asked = (
            query,
            max(limit, 0) + (_RUNNERS_UP if focus and limit > 0 else 0),
            own,
            moods,
            hops,
            freshen,
            other_phrasings,
            meaning,
        )
        recorded = library.engine.search(*asked, but_ids=others) if own or not kinds else []
        if focus and recorded[limit:]:
            bar = _NEAR * recorded[limit - 1].score
            near = (hit for hit in recorded if hit.score >= bar)
            recorded = sorted(near, key=lambda hit: not is_here(hit.document))[:limit]
        if others and (own or not kinds):
            elsewhere = library.engine.search(
                query, len(others), own, moods, 0, False, other_phrasings, ids=others
            )
            library.in_other_packages = len(elsewhere)
        wanted = [kind for kind in PAST_KINDS if not moods and (kind in kinds or (texts and not kinds))]
        hits = with_past(library, recorded, texts, wanted, limit, meaning.model if meaning else None)
        return sorted(hits, key=lambda hit: not is_here(hit.document)) if focus else hits

    try:
        if texts and (chosen := semantic_model.choice()):
            return search(Meaning(semantic_model.load(chosen), inf if progress else _PATIENCE, progress))
    except ModelFailed as failure:
        fix = failure.fix or "run: git alltoone model get"
        library.words_alone = f"searched by words alone, since {failure.message}; {fix}"
    return search(None)


def stale_among(library: Library, hits: Sequence[Hit]) -> dict[str, str]:
    """By id: why a hit may be out of date. What is past, or global, says nothing of today's code."""
    project = library.project
    own = [d for d in (hit.document for hit in hits) if d.level == PROJECT and not d.status]
    own = [document for document in own if document.kind not in PAST_KINDS]
    own = [document for document in own if paths_in(document.text) or symbols_in(document.text)]
    if not (own and project and project.repo):
        return {}
    from git_alltoone.stale.marks import find_stale, live_claims

    try:
        reading = read(project)
    except Unreadable:
        return {}
    ids = {document.id for document in own}
    claims = [claim for claim in live_claims(reading.memory) if claim.id in ids]
    for document in filter(lambda document: document.is_note, own):
        claims += claims_of(Note(document.text, document.kind, document.scope, document.at), document.id)
    found = find_stale(project, reading, project.repo.commit_id("HEAD"), claims, "recall")
    return {stale.claim.id: stale.why for stale in found}


def results_json(library: Library, hits: Sequence[Hit]) -> dict[str, object]:
    stale = [{"id": hit_id, "why": why} for hit_id, why in stale_among(library, hits).items()]
    others = {"other_packages": count} if (count := library.in_other_packages) else {}
    return {"results": list(map(hit_json, hits)), "stale": stale, **others}


def story(library: Library, day: str = "") -> tuple[str, list[Document]]:
    """The day as YYYY-MM-DD, and what memory has of it, in order."""
    day = _day(day.strip()) if day.strip() else date.today().isoformat()
    return day, list({(entry.id, entry.status): entry for entry in library.engine.story(day)}.values())


def stats(library: Library) -> dict[str, object]:
    tallies = library.engine.tallies()
    groups: dict[str, Counter[str]] = {"levels": Counter({PROJECT: 0, GLOBAL: 0})}
    for tally in tallies:
        for group, name in (("levels", tally.level), ("kinds", tally.kind), ("scopes", tally.scope)):
            groups.setdefault(group, Counter())[name] += tally.number
    return {
        "total": sum(tally.number for tally in tallies),
        "notes": sum(tally.number for tally in tallies if tally.is_note),
        "sunk": len(sunk(library)),
        **{
            group: dict(groups.get(group, Counter()).most_common()) for group in ("levels", "kinds", "scopes")
        },
    }


def sunk(library: Library) -> list[Document]:
    return library.engine.sunk()


def tidy(library: Library, dry_run: bool = False) -> Tidied:
    """Sinks the notes that have faded, in this clone alone. No file changes."""
    return library.engine.tidy(dry_run)


def untidy(library: Library, tidied: Tidied) -> None:
    library.engine.sink(Tidied(sunk=tidied.raised, raised=tidied.sunk))


def document_json(document: Document) -> dict[str, object]:
    return {
        "id": document.id,
        "ref": mask(document.ref),
        "text": document.text,
        "kind": document.kind,
        "scope": document.scope,
        "date": document.at[:10],
        "at": document.at,
        "mood": document.mood,
        "level": document.level,
        "source": document.source,
        "status": document.status,
        "successor": document.successor,
    }


def hit_json(hit: Hit) -> dict[str, object]:
    return document_json(hit.document) | {
        "score": round(hit.score, 4),
        "sunk": hit.is_sunk,
        "why": reasons(hit),
        "shares": shares(hit),
        "matched": list(hit.matched),
        "via": hit.via,
        "link": hit.link,
        "context": list(map(document_json, hit.context)),
    }


def reasons(hit: Hit) -> dict[str, float]:
    """The factors that made a difference."""
    rounded = {name: round(factor, 3) for name, factor in hit.factors.items()}
    return {name: factor for name, factor in rounded.items() if factor != 1 or name == "match"}


def shares(hit: Hit) -> dict[str, float]:
    """Of its `match`. Empty unless it was sought both by words and by meaning."""
    if hit.by_meaning is None:
        return {}
    return {"words": round(1 - round(hit.by_meaning, 2), 2), "meaning": round(hit.by_meaning, 2)}


def _day(typed: str) -> str:
    today = date.today()
    period = find_period(iso_date(typed).lower(), today)[0]
    try:
        if period:
            return date(period.year or today.year, period.month, period.day).isoformat()
    except ValueError:
        pass
    message = _("{typed} is not one day", typed=quoted(typed))
    raise Refusal(message, _("give it like {today}, or as today or yesterday", today=today))
