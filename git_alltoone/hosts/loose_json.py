"""JSON from a host. Its formats change, so whatever isn't as expected reads as empty."""

import json

from git_alltoone.model.quick_typing import Any

Record = dict[str, Any]


def record_of(data: bytes) -> Record:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def value_at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *keys: str) -> str:
    found = value_at(value, *keys)
    return found.encode(errors="replace").decode() if isinstance(found, str) else ""


def count_at(value: Any, *keys: str) -> int:
    found = value_at(value, *keys)
    return int(found) if type(found) in (int, float) and 0 < found < 10**12 else 0
