"""Items and tasks as JSON. These keys are public, and docs/json.md describes them."""

from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.task_board import Task
from git_alltoone.model.claims import Claim
from git_alltoone.model.fields import FLAG, LISTS, NO_DETAILS, NUMBER, Details, is_set, rows_of
from git_alltoone.model.items import DECISION, FILE, LESSON, OPEN, QUESTION, TASK, Item
from git_alltoone.text.secrets import mask


def item_json(item: Item, details: Details = NO_DETAILS) -> dict[str, object]:
    fields = {
        DECISION: {"what": item.text, "why": item.reason, "date": item.date},
        QUESTION: {"text": item.text, "status": item.status or OPEN},
        FILE: {"path": item.text, "role": item.reason},
    }.get(item.kind, {"text": item.text})
    optional = {"detail": item.detail.strip()}
    if item.kind == LESSON:
        optional |= {"cause": item.reason, "fix": item.fix, "topic": item.topic}
    fields |= {key: value for key, value in optional.items() if value}
    found: dict[str, object] = {} if item.kind == FILE else {"id": item.id}
    found |= {key: mask(value) for key, value in fields.items()}
    found |= {key: value for key, value in _fields_json(DECISION, details).items() if value}
    if details.pinned:
        found["pinned"] = True
    return found


def task_json(task: Task, all_details: AllDetails) -> dict[str, object]:
    details = task.details
    return item_json(task.item, details) | {
        "status": task.status,
        "after": [item.id for item in task.after],
        "waits_for": [item.id for item in task.waits_for],
        "answers": [
            {"id": question.id, "question": mask(question.text), "answer": mask(answer)}
            for question, answer in task.answers
        ],
        **_fields_json(TASK, details),
        "detail": mask(task.description),
        "progress": list(map(mask, details.progress)),
        "outcome": mask(details.outcome),
        "parent": task.parent and task.parent.id,
        "subtasks": [item.id for item in task.subtasks],
        "subtasks_closed": all_details.closed_subtasks(task.item),
        "claim": task.claim and _claim_json(task.claim),
        "other_claims": list(map(_claim_json, task.rivals)),
        "closed_in": task.closed_in,
    }


def _claim_json(claim: Claim) -> dict[str, object]:
    return {"by": mask(claim.who), "branch": claim.branch, "mine": claim.is_mine, "advice": claim.is_advice}


def _fields_json(kind: str, details: Details) -> dict[str, object]:
    found: dict[str, object] = {}
    for row in rows_of(kind):
        value = getattr(details, row.name)
        if row.shape == NUMBER:
            found[row.key] = int(value) if value else None
        elif row.shape == FLAG:
            found[row.key] = is_set(value)
        else:
            found[row.key] = list(map(mask, value)) if row.name in LISTS else mask(value)
    return found
