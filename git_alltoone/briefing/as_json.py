"""Items, tasks and the state of the work as JSON. These keys are public, and docs/json.md describes them."""

from git_alltoone.briefing.git_state import Work
from git_alltoone.formats.json_text import Json
from git_alltoone.model.changes import ADDED
from git_alltoone.model.claims import Deed
from git_alltoone.text.secrets import mask

_NAMED_FILES = 1000


def deed_json(deed: Deed) -> dict[str, object]:
    return {
        "where": mask(deed.where),
        "did": "decided" if deed.did == ADDED else deed.did,
        "kind": deed.item.kind,
        "id": deed.item.id,
        "text": mask(deed.item.line),
        "remark": mask(deed.remark),
    }


def work_json(work: Work) -> dict[str, object]:
    return {
        "branch": work.branch,
        "default": work.default,
        "ahead": work.ahead,
        "behind": work.behind,
        "operation": work.operation,
        "dirty": list(work.dirty)[:_NAMED_FILES],
        "commits": [mask(subject) for _, subject in work.commits],
    }


def session_json(session: Json) -> dict[str, object]:
    texts = {key: mask(str(session.get(key, ""))) for key in ("note", "chat", "at", "branch")}
    return {**texts, "ok": session.get("ok") is not False}
