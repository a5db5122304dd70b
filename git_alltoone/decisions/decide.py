"""Recording, superseding and revoking a decision."""

from collections.abc import Iterable, Iterator, Sequence

from git_alltoone.locale import N_, _
from git_alltoone.locale.terms import all_of
from git_alltoone.memory.details import AllDetails, Given, fields_between, marks_of, with_typed
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.refs import already_closed, find
from git_alltoone.model.changes import ADDED, Change
from git_alltoone.model.errors import NeedsYes, Refusal
from git_alltoone.model.fields import LISTS, YES, Details
from git_alltoone.model.items import (
    DECISION,
    REVOKED,
    SUPERSEDED,
    Closed,
    Item,
    by_key,
)
from git_alltoone.project.project import Project
from git_alltoone.saving.outcome import Outcome, Planned, carry_out, closing
from git_alltoone.saving.placing import Placing
from git_alltoone.text.cleaning import clean, clipped, quoted
from git_alltoone.text.packages import are_apart

_MOST_TOLD = 3


def decide(
    project: Project,
    what: str,
    why: str,
    supersedes: str | Sequence[str] = (),
    yes: bool = False,
    fields: Given | None = None,
    pin: bool = False,
    start: str = "",
) -> Outcome:
    """Paths among the fields are from the folder `start`. Deciding the same again only adds to its fields."""
    words = Item(DECISION, clean(what, N_("the decision")), clean(why, N_("the reason")))
    refs = [supersedes] if isinstance(supersedes, str) else supersedes
    given, notices, states = fields or {}, list[str](), list[Details]()
    if has_guard := bool(given.keys() - {"rejected"}):
        from git_alltoone.guards import commands as guards  # Most decisions have none.

        given = guards.as_stored(project, given, start)

    def plan(memory: Memory) -> Planned:
        all_details = AllDetails(memory)
        decision = _told_apart(project, words, given.get("in", ()), all_details)
        old = _superseded(memory, decision, refs, yes)
        known = all_details.if_open(decision)
        details = with_typed(known, given)
        lists = {name: tuple(dict.fromkeys(getattr(known, name) + getattr(details, name))) for name in LISTS}
        is_pinned = pin or known.pinned or any(all_details.of(item).pinned for item in old.values())
        details = details._replace(**lists, pinned=YES if is_pinned else "")  # type: ignore[arg-type]
        if has_guard:
            guards.refuse_unsound(decision, details)
        others = [d for d in memory.live(DECISION) if d.key not in (*old, decision.key)]
        others = (
            [d for d in others if not are_apart(details.paths, all_details.of(d).paths)]
            if details.paths
            else others
        )
        states[:], notices[:] = (
            (known, details),
            _about_others(decision, others, all_details) if others else (),
        )
        notices.extend(_guards_ended(old.values(), all_details))
        endings = [Change(item, SUPERSEDED, decision.line) for item in old.values()]
        return decision, [*endings, Change(decision, ADDED, fields=fields_between(known, details))]

    done = carry_out(project, ADDED, plan)
    done = done._replace(notices=done.notices + notices)
    return guards.with_trial(project, done, *states) if has_guard else done


def _told_apart(project: Project, decision: Item, paths: Sequence[str], all_details: AllDetails) -> Item:
    """It names its package only where another package has decided the same."""
    if not paths:
        return decision
    placing, known = Placing(project), all_details.if_open(decision).paths
    named, own, theirs = (
        placing.item(decision, paths, all_details),
        placing.packages(paths),
        placing.packages(known),
    )
    is_taken = own and theirs and set(own).isdisjoint(theirs)
    return named if is_taken or all_details.identities.live(named) else decision


def _superseded(memory: Memory, decision: Item, refs: Sequence[str], yes: bool) -> dict[str, Item]:
    found = [find(memory, DECISION, ref) for ref in refs if ref]
    for ending in found:
        if isinstance(ending, Closed) and ending.successor != decision.line:
            raise already_closed(ending)
    old = by_key(item for item in found if isinstance(item, Item))
    if decision.key in old:
        raise Refusal(_("a decision can't supersede itself"), _("give the new decision or its new reason"))
    if old and not yes:
        raise NeedsYes(_("Supersede the decision {old}?", old=all_of(quoted(d.line) for d in old.values())))
    return old


def _about_others(decision: Item, others: list[Item], all_details: AllDetails) -> Iterator[str]:
    from git_alltoone.text.overlap import names_choice, on_subject  # Only a decision needs it.

    rejected = ((other, text) for other in others for text in all_details.of(other).rejected)
    against = [(other, text) for other, text in rejected if names_choice(decision.text, text)][:_MOST_TOLD]
    for other, text in against:
        yield _(
            "decision {id} rejected {text}: {line}",
            id=other.id,
            text=quoted(text),
            line=quoted(other.line, 300),
        )
    if alike := on_subject(decision.text, others, _MOST_TOLD):
        listed = "".join(f"\n  {item.id}  {quoted(item.line)}" for item in alike)
        yield _("also in force on this subject:{listed}", listed=listed)
    for first in [*(other for other, __ in against), *alike][:1]:
        yield _(
            "if this one takes the place of one, run the same command with: --supersedes {id} --yes",
            id=first.id,
        )


def _guards_ended(decisions: Iterable[Item], all_details: AllDetails) -> Iterator[str]:
    for decision in decisions:
        if (details := all_details.of(decision)).forbid or details.frozen or details.needs:
            marks = clipped("; ".join(marks_of(details)))
            yield _("the guard of decision {id} has ended with it: {marks}", id=decision.id, marks=marks)


def revoke(project: Project, ref: str, yes: bool = False) -> Outcome:
    notices: list[str] = []

    def plan(memory: Memory) -> Planned:
        decision, changes = closing(memory, DECISION, ref, REVOKED)
        if changes and not yes:
            raise NeedsYes(_("Revoke the decision {text}?", text=quoted(decision.line)))
        notices.extend(_guards_ended([decision] if changes else [], AllDetails(memory)))
        return decision, changes

    done = carry_out(project, REVOKED, plan)
    return done._replace(notices=done.notices + notices)
