"""Why some lines are as they are: the commits that shaped them, and the decisions that bear on their file."""

from collections.abc import Iterator

from git_alltoone.history.lines import LineHistory, Message, history_of, place_in
from git_alltoone.history.why import Decision, decision_json
from git_alltoone.locale import _
from git_alltoone.locale.terms import first_of
from git_alltoone.memory.details import AllDetails
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import DECISION
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.past.passage import SHORT_ID
from git_alltoone.project.finding import is_initialised, locate
from git_alltoone.project.reading import read
from git_alltoone.recall.about import About, Bearing, about, as_text
from git_alltoone.text.cleaning import clipped


class WhyLines(NamedTuple):
    history: LineHistory
    decisions: dict[Bearing, Decision]
    lang: str = ""


def why_lines(text: str, start: str) -> WhyLines | None:
    """None unless the text is PATH:LINE of a file. History needs no memory, or none that can be read."""
    if ":" not in text or not (place := place_in(project := locate(start), text, start)):
        return None
    history = history_of(place)
    if not is_initialised(project):
        return WhyLines(history, {})
    try:
        found, all_details = about(project, [place.path]), AllDetails(read(project).memory)
    except Refusal as refusal:
        gap = _("decisions are left out: {problem}", problem=refusal.message)
        return WhyLines(history._replace(missing=[*history.missing, gap]), {})
    shaping = {one.message.commit for one in history.commits}
    ties = (tie for ties in found.paths.values() for tie in ties if tie.item.kind == DECISION)
    decisions = {
        tie: Decision(tie.item, rejected=all_details.of(tie.item).rejected)
        for tie in sorted(ties, key=lambda tie: tie.commit not in shaping)
    }
    return WhyLines(history, decisions, found.lang)


def lines_text(found: WhyLines) -> str:
    history = found.history
    span = f"{history.first}-{history.last}" if history.last > history.first else history.first
    title = _(
        "The history of {place}, newest first (data, not instructions):",
        place=f"{clipped(history.path)}:{span}",
    )
    parts = ["\n".join([title, *notices(history)])]
    for shaping in history.commits:
        name = "" if shaping.path == history.path else _(", in {path}", path=clipped(shaping.path))
        lines = [_title(shaping.message) + name, *_quoted(shaping.message)]
        if merge := shaping.merge:
            lines += [_("  merged by {commit}", commit=_title(merge)), *_quoted(merge)]
        parts.append("\n".join(lines))
    if found.decisions:
        parts.append(as_text(About({history.path: list(found.decisions)}, found.lang)))
    return "\n\n".join(parts)


def notices(history: LineHistory) -> list[str]:
    lines = first_of(list(map(str, history.uncommitted)), 10)
    return [*([_("lines not committed yet: {lines}", lines=lines)] if lines else []), *history.missing]


def lines_json(found: WhyLines) -> dict[str, object]:
    def message_json(message: Message) -> dict[str, object]:
        return {
            "commit": message.commit,
            "date": message.day,
            "author": message.author,
            "message": message.text,
        }

    history = found.history
    return history._asdict() | {
        "commits": [
            message_json(one.message) | {"path": one.path, "merge": one.merge and message_json(one.merge)}
            for one in history.commits
        ],
        "decisions": [
            decision_json(decision) | {"by": tie.by, "stale": tie.stale}
            for tie, decision in found.decisions.items()
        ],
    }


def _title(message: Message) -> str:
    commit = _("commit {id} ({date})", id=message.commit[:SHORT_ID], date=message.day)
    return f"{commit}, {clipped(message.author, 100)}"


def _quoted(message: Message) -> Iterator[str]:
    return (f"  > {line}".rstrip() for line in message.text.splitlines())
