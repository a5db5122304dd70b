"""What a write and a pack do about this agent's claims."""

import time
from contextlib import suppress

from git_alltoone.formats.details_file import read_claim, write_claim
from git_alltoone.locale import _
from git_alltoone.memory.details import AllDetails, set_details
from git_alltoone.memory.memory import Memory
from git_alltoone.model.changes import Change
from git_alltoone.model.claims import STARTED
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import TASK
from git_alltoone.model.settings import CLAIMS_AT, REMOTE
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.saving.claims import Register, as_claim, is_mine, keys_of, open_register, read_register
from git_alltoone.text.cleaning import quoted

_REST = 60  # Seconds for which writes don't wait again for a remote that was away.


def after_write(project: Project, is_urgent: bool = False) -> list[str]:
    """Keeps the remote up to date, and tells of claims that were lost. The write stands whatever happens."""
    register, notices = read_register(project), []
    is_resting = not is_urgent and 0 <= time.time() - register.failed_at < _REST
    is_due = (
        project.settings[CLAIMS_AT] == REMOTE
        and not is_resting
        and (is_urgent or _has_business(project, register))
    )
    if not (is_due or any(is_mine(project, lost.held) for lost in register.lost)):
        return []
    # A caller may hold the project's lock, and then must not wait long for this one.
    with suppress(Refusal, OSError), open_register(project, patience=60 if is_urgent else 2) as slot:
        if is_due:
            from git_alltoone.saving.remote_claims import exchange  # It loads subprocess.

            slot[0], cause = exchange(project, slot[0], read(project).memory)
            if cause and is_urgent:
                notices.append(
                    _("the remote was not told, and will be at a later write: {cause}", cause=cause)
                )
        slot[0], told = tell_of_lost(project, slot[0])
        notices += told
    return notices


def tell_of_lost(project: Project, register: Register) -> tuple[Register, list[str]]:
    own = [lost for lost in register.lost if is_mine(project, lost.held)]
    notices = [
        _(
            "your claim on {text} is lost: it is with {holder} now. Stop that work, or ask the user",
            text=quoted(held.texts[0]),
            holder=quoted(_("{who} on {branch}", who=who, branch=branch) if branch else who),
        )
        for held, who, branch in own
    ]
    return register._replace(lost=tuple(lost for lost in register.lost if lost not in own)), notices


def as_advice(project: Project, memory: Memory) -> list[Change]:
    """Writes this agent's claims down for other clones, unless the remote holds them."""
    register, all_details, changes = read_register(project), AllDetails(memory), list[Change]()
    lapse = time.time() - 60 * project.settings["claim_minutes"]
    held_there = [row for row in register.remote if (row.clone, row.state) == (register.clone, STARTED)]
    for held in register.held:
        claim, task = as_claim(project, held), all_details.identities.named(TASK, held.texts)
        if not (claim and task and held.root == project.code_root):
            continue
        if project.settings[CLAIMS_AT] == REMOTE and any(
            row.is_of(keys_of(held.texts)) for row in held_there
        ):
            continue
        old = all_details.of(task)
        written = {line: one for line in old.started if (one := read_claim(line, ()))}
        if not any((one.clone, one.who) == (register.clone, claim.who) for one in written.values()):
            others = (x for x, one in written.items() if one.clone != register.clone and one.at > lapse)
            lines = (*(() if held.is_taken else others), write_claim(claim._replace(clone=register.clone)))
            changes += set_details(task, old, old._replace(started=lines))
    return changes


def _has_business(project: Project, register: Register) -> bool:
    """A claim to keep alive, or something that the remote has yet to hear of."""
    held = {key for one in register.held for key in keys_of(one.texts)}
    own = (row for row in register.remote if (row.clone, row.state) == (register.clone, STARTED))
    is_given_back = any(not row.is_of(held) for row in own)
    return bool(register.closed) or is_given_back or any(is_mine(project, one) for one in register.held)
