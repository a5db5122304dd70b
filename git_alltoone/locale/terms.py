"""Single words and lists of them, as parts of a message."""

from collections.abc import Iterable, Sequence

from git_alltoone.locale import N_, _, ngettext

# Names that the code and the JSON use, and that users read too: kinds, scopes, states and fields.
TERMS = {
    N_("goal"), N_("task"), N_("decision"), N_("question"), N_("file"), N_("lesson"), N_("log"), N_("role"),
    N_("note"), N_("session"), N_("setting"), N_("fact"), N_("event"), N_("convention"), N_("preference"),
    N_("quote"), N_("feeling"), N_("self"), N_("guide"), N_("outcome"), N_("remark"),
    N_("commit"), N_("chat"), N_("reverted"), N_("past"),
    N_("work"), N_("group"), N_("private"), N_("project"), N_("global"), N_("error"), N_("warning"),
    N_("added"), N_("removed"), N_("changed"), N_("unchanged"), N_("moved first"), N_("failed"), N_("done"),
    N_("dropped"), N_("reworded"), N_("revoked"), N_("superseded"), N_("replaced"), N_("reopened"),
    N_("resolved"), N_("folded"), N_("ticked"), N_("reverted"), N_("restored"), N_("in force"), N_("open"),
    N_("started"), N_("blocked"), N_("paused"), N_("set"), N_("noted"), N_("corrected"), N_("confirmed"),
    N_("pinned"), N_("unpinned"), N_("sunk"),
    N_("cause"), N_("fix"), N_("status"), N_("value"), N_("detail"), N_("priority"), N_("owner"), N_("after"),
    N_("progress"), N_("rejected"), N_("kind"), N_("scope"), N_("mood"),
    N_("paths"), N_("forbid"), N_("frozen"), N_("needs"), N_("allowed"), N_("parent"), N_("not_before"),
    N_("total"), N_("notes"), N_("levels"), N_("kinds"), N_("scopes"),
    N_("match"), N_("phrasings"), N_("date"), N_("age"), N_("successor"), N_("speaker"), N_("tells when"),
    N_("first person"), N_("exact"), N_("hop"), N_("words"), N_("meaning"),
}  # fmt: skip


def term(word: str) -> str:
    """Any other word may be a user's, and stays as it is."""
    return _(word) if word in TERMS else word


def all_of(texts: Iterable[str]) -> str:
    return _(" and ").join(texts)


def one_of(texts: Iterable[str]) -> str:
    return _(" or ").join(texts)


def first_of(texts: Sequence[str], most: int) -> str:
    """The start of a list, and how many more there are."""
    shown = ", ".join(texts[:most])
    return _("{some} and {count} more", some=shown, count=len(texts) - most) if texts[most:] else shown


def counted(count: int, kind: str) -> str:
    return {
        "change": ngettext("{count} change", "{count} changes", count),
        "decision": ngettext("{count} decision", "{count} decisions", count),
        "file": ngettext("{count} file", "{count} files", count),
        "goal": ngettext("{count} goal", "{count} goals", count),
        "lesson": ngettext("{count} lesson", "{count} lessons", count),
        "note": ngettext("{count} note", "{count} notes", count),
        "question": ngettext("{count} question", "{count} questions", count),
        "task": ngettext("{count} task", "{count} tasks", count),
    }.get(kind) or ngettext("{count} {kind}", "{count} {kind}s", count, kind=term(kind))
