"""The user's word that an item or a note still holds, in spite of its stale marks or of another decision."""

from git_alltoone.decisions.pins import mark
from git_alltoone.memory.details import AllDetails, set_details
from git_alltoone.memory.disputes import beside
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.refs import find_among
from git_alltoone.model.items import by_key
from git_alltoone.model.notes import PRIVATE, WORK
from git_alltoone.model.stale_marks import Claim
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.saving.outcome import Outcome, Planned, carry_out
from git_alltoone.stale.marks import CONFIRMED, find_stale, live_claims, note_claims
from git_alltoone.text.fragments import has_fragment, starts_id

_DID = "confirmed"


def confirm(project: Project, ref: str, reader: str = PRIVATE) -> Outcome:
    """Clears the marks that it has now, by their names, so a rebase brings none back.

    A fragment that matches several items means the one that is marked.
    """
    project.refuse_if_paused()
    reading, ref = read(project), ref.strip()
    claims = [c for c in (*live_claims(reading.memory), *note_claims(project, reader)) if _fits(c, ref)]
    whole = [c for c in claims if ref.casefold() in (c.id, c.item.id, c.item.text.casefold())]
    found = find_stale(
        project, reading, project.repo.head() if project.repo else "", whole or claims, "confirm"
    )
    version = reading.memory.header.version
    meant = {claim.item.key for claim in whole or claims}
    pairs = (
        pair for one, other in reading.memory.disputes.side_by_side for pair in ((one, other), (other, one))
    )
    disputed = [(one, beside(other)) for one, other in pairs if one.key in meant]
    disputed += ((one, beside(one)) for one in reading.memory.disputes.guards if one.key in meant)
    if not (found or disputed):
        if len(claims) == 1:
            return Outcome(claims[0].item, "unchanged", version, False, [])
        return mark(project, ref, _DID, lambda _, details: details)  # It says what is wrong with the REF.
    items = list(by_key([*(stale.claim.item for stale in found), *(one for one, __ in disputed)]).values())
    item = find_among(items, ref) or items[0]
    found = [stale for stale in found if stale.claim.item.key == item.key]
    if lines := [f"{s.claim.id} {one.name}\n" for s in found if s.claim.scope != WORK for one in s.marks]:
        with project.locked():
            project.shared.write(CONFIRMED, (project.shared.read(CONFIRMED) or b"") + "".join(lines).encode())
    names = [one.name for stale in found if stale.claim.scope == WORK for one in stale.marks]
    if not (names := names + [name for one, name in disputed if one.key == item.key]):
        return Outcome(item, _DID, version, False, [])

    def plan(memory: Memory) -> Planned:
        old = AllDetails(memory).of(item)
        new = old._replace(confirmed=tuple(dict.fromkeys((*old.confirmed, *names))))
        return item, set_details(item, old, new)

    return carry_out(project, _DID, plan)


def _fits(claim: Claim, ref: str) -> bool:
    ids = (claim.id, claim.item.id)
    return ref.casefold() in ids or has_fragment(claim.item.line, ref) or any(starts_id(i, ref) for i in ids)
