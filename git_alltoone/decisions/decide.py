"""Recording, superseding and revoking a decision."""

from collections.abc import Sequence

from git_alltoone.locale import N_, _
from git_alltoone.locale.terms import all_of
from git_alltoone.memory.details import Cards, fields_between
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.refs import already_closed, find
from git_alltoone.model.changes import ADDED, Change
from git_alltoone.model.details import YES
from git_alltoone.model.errors import NeedsYes, Refusal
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
from git_alltoone.text.cleaning import clean, quoted


def decide(
    project: Project,
    what: str,
    why: str,
    supersedes: str | Sequence[str] = (),
    yes: bool = False,
    rejected: Sequence[str] = (),
    pin: bool = False,
) -> Outcome:
    decision = Item(DECISION, clean(what, N_("the decision")), clean(why, N_("the reason")))
    refs = [supersedes] if isinstance(supersedes, str) else supersedes
    ruled_out = [clean(text, N_("what was rejected")) for text in rejected]
    alike: list[Item] = []

    def plan(memory: Memory) -> Planned:
        found = [find(memory, DECISION, ref) for ref in refs if ref]
        for ending in found:
            if isinstance(ending, Closed) and ending.successor != decision.line:
                raise already_closed(ending)
        old = by_key(item for item in found if isinstance(item, Item))
        if decision.key in old:
            message = _("a decision can't supersede itself")
            raise Refusal(message, _("give the new decision or its new reason"))
        if old and not yes:
            question = _("Supersede the decision {old}?", old=all_of(quoted(d.line) for d in old.values()))
            raise NeedsYes(question)
        endings = [Change(item, SUPERSEDED, decision.line) for item in old.values()]
        cards = Cards(memory)
        known = cards.if_open(decision)
        is_pinned = pin or known.pinned or any(cards.of(item).pinned for item in old.values())
        details = known._replace(rejected=(*known.rejected, *ruled_out), pinned=YES if is_pinned else "")
        alike.extend(_on_the_same_subject(decision, [d for d in memory.live(DECISION) if d.key not in old]))
        return decision, [*endings, Change(decision, ADDED, fields=fields_between(known, details))]

    done = carry_out(project, ADDED, plan)
    if not alike:
        return done
    listed = "".join(f"\n  {item.id}  {quoted(item.line)}" for item in alike)
    how = _(
        "if this one takes the place of one, run the same command with: --supersedes {id} --yes",
        id=alike[0].id,
    )
    return done._replace(
        notices=[*done.notices, _("also in force on this subject:{listed}\n{how}", listed=listed, how=how)]
    )


def _on_the_same_subject(decision: Item, others: list[Item]) -> list[Item]:
    if not others:
        return []
    from git_alltoone.search.overlap import on_subject  # Only a decision needs it.

    return on_subject(decision.text, [other for other in others if other.key != decision.key], 3)


def revoke(project: Project, ref: str, yes: bool = False) -> Outcome:
    def plan(memory: Memory) -> Planned:
        decision, changes = closing(memory, DECISION, ref, REVOKED)
        if changes and not yes:
            raise NeedsYes(_("Revoke the decision {text}?", text=quoted(decision.line)))
        return decision, changes

    return carry_out(project, REVOKED, plan)
