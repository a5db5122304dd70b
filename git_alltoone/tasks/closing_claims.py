"""What closing a task does to the claims on it."""

from collections.abc import Sequence
from contextlib import suppress

from git_alltoone.formats.shared_claims import SharedClaim
from git_alltoone.locale import _
from git_alltoone.memory.memory import Memory
from git_alltoone.model.claims import STARTED, Claim, is_same_task
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import Item
from git_alltoone.model.settings import CLAIMS_AT, REMOTE
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.saving.claims import (
    Register,
    as_claim,
    holder_of,
    is_mine,
    new_hold,
    open_register,
    read_register,
)
from git_alltoone.saving.claims_upkeep import after_write, tell_of_lost
from git_alltoone.tasks.team_view import Others, shared_view, with_register
from git_alltoone.text.cleaning import quoted


def holders_of(project: Project, memory: Memory, task: Item) -> list[str]:
    """The others who hold it, as far as this clone knows without asking git."""
    found = shared_view(memory, with_register(project, Others(), read_register(project))).board.task(task)
    return [claim.holder for claim in (found.claim, *found.rivals) if claim and not claim.is_mine]


def after_closing(
    project: Project, task: Item, names: Sequence[str], state: str, holders: list[str]
) -> list[str]:
    """Ends every claim on the task, and tells the remote, so that it isn't offered again before it lands."""
    is_remote, notices = project.settings[CLAIMS_AT] == REMOTE, list[str]()
    if is_remote or any(is_same_task(held.texts, names) for held in read_register(project).held):
        with suppress(Refusal, OSError), open_register(project) as slot:
            register, hold = slot[0], new_hold(project, tuple(names))
            me = as_claim(project, hold)
            assert me
            for held in (held for held in register.held if is_same_task(held.texts, names)):
                without = register.without(held, me.who, me.branch)
                register = without._replace(lost=register.lost) if is_mine(project, held) else without
            slot[0] = register
            if is_remote:
                slot[0], cause, more = _publish_closing(
                    project, register, task, me, holder_of(register, hold), state
                )
                holders = holders + more
                if cause:
                    notices.append(
                        _("the remote was not told, and will be at a later write: {cause}", cause=cause)
                    )
            slot[0], lost = tell_of_lost(project, slot[0])
            notices += lost
    elif project.has_claims:
        notices += after_write(project)
    return [
        *(_("it was started by {holder}; tell them", holder=quoted(h)) for h in dict.fromkeys(holders)),
        *notices,
    ]


def _publish_closing(
    project: Project, register: Register, task: Item, me: Claim, holder: str, state: str
) -> tuple[Register, str, list[str]]:
    """Also gives why the remote was not told, and who held the task there."""
    from git_alltoone.saving.remote_claims import exchange

    memory, holders = read(project).memory, list[str]()
    fate = memory.records.fates.meant_by(task)
    if not (fate and fate.closings):
        return register, "", []
    row = SharedClaim(
        ",".join(fate.keys), holder, me.who, me.branch, int(me.at), state, fate.closings[-1].tag
    )

    def closing(now: Register) -> Register:
        rows = (r for r in now.remote if r.is_of(fate.keys) and r.state == STARTED and r.clone != now.clone)
        holders[:] = [Claim((), r.who, r.branch, r.at).holder for r in rows]
        return now._replace(closed=(*(one for one in now.closed if not one.is_of(fate.keys)), row))

    return *exchange(project, register, memory, closing), holders
