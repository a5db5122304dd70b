"""Items and tasks as JSON. These keys are public, and docs/json.md describes them."""

from git_alltoone.memory.task_board import Task
from git_alltoone.model.details import NO_DETAILS, Details
from git_alltoone.model.items import DECISION, FILE, LESSON, OPEN, QUESTION, Item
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
    if details.rejected:
        found["rejected"] = list(map(mask, details.rejected))
    if details.pinned:
        found["pinned"] = True
    return found


def task_json(task: Task) -> dict[str, object]:
    details, claim = task.details, task.claim
    holder = claim and {
        "by": mask(claim.who),
        "branch": claim.branch,
        "mine": claim.is_mine,
        "advice": bool(claim.clone),
    }
    return item_json(task.item, details) | {
        "status": task.status,
        "after": [item.id for item in task.after],
        "waits_for": [item.id for item in task.waits_for],
        "answers": [
            {"id": question.id, "question": mask(question.text), "answer": mask(answer)}
            for question, answer in task.answers
        ],
        "detail": mask(task.description),
        "priority": int(details.priority) if details.priority else None,
        "owner": mask(details.owner),
        "progress": list(map(mask, details.progress)),
        "outcome": mask(details.outcome),
        "claim": holder,
        "closed_in": task.closed_in,
    }
