"""What was probably meant by a verb that doesn't exist. These are hints, and never run."""

from collections.abc import Collection
from difflib import get_close_matches

# What people and agents try, by the verb that does it.
_TRIED = {
    "resume": "status, state, context, briefing, brief, load, continue, show, info, summary, prime, handoff, "
    "decisions, decision list, goal show, file list, files, статус, продолжить, 状态, 继续",
    "todo list": "list, ls, tasks, todos, task, ready, next, backlog, todo ls, todo all, todo ready, "
    "todo next, todo status, задачи, список, 任务, 列表",
    "todo add": "add, new, create, todo new, todo create, задача, добавить, 添加",
    "todo done": "done, finish, complete, close, todo finish, todo complete, todo close, "
    "todo resolve, todo check",
    "todo start": "start, claim, take, todo claim, todo take, todo begin, todo pick",
    "todo stop": "stop, todo release, todo unclaim, todo pause",
    "todo drop": "todo rm, todo remove, todo delete, todo cancel",
    "todo edit": "edit, todo update, todo rename, todo set",
    "todo note": "progress, todo comment, todo progress, todo log",
    "todo plan": "plan, todo import",
    "todo show": "todo get, todo view",
    "todo reopen": "reopen, todo undo",
    "recall": "search, find, grep, query, lookup, notes, lessons, поиск, найти, 搜索",
    "remember": "note, memo, memorize, memory, convention, note add, заметка, запомнить, 记住",
    "decide": "decision, decision add, adr, rule, решение, 决定",
    "question add": "ask, question new, question ask",
    "question list": "questions, question ls",
    "question resolve": "answer, question answer, question close, question done",
    "lesson": "learn, pitfall",
    "forget": "rm, remove, delete",
    "file rm": "file remove, file delete",
    "guard list": "guards, rules",
    "pack": "commit, checkpoint, snapshot, сохранить, 保存",
    "sync": "push, pull, fetch",
    "log": "history",
    "why": "blame, explain",
    "check": "doctor, health, lint, validate, verify",
    "repair": "fix",
    "config": "settings, set, get",
    "init": "setup",
    "agents add": "wire, agents install, agents setup",
    "agents remove": "agents rm, agents uninstall",
    "ui": "web, serve, dashboard, gui, open",
}
_FAMILIES = {"task": "todo", "tasks": "todo", "todos": "todo", "issue": "todo", "agent": "agents"}


def meant(typed: list[str], verbs: Collection[str]) -> str:
    """One of `verbs`, for the first words of a command. Empty if there is no likely one."""
    known = {tried: name for name, words in _TRIED.items() for tried in words.split(", ")}
    known |= {name: name for name in verbs}
    first, *rest = (word[:40].casefold().lstrip("-") for word in typed[:2])
    families = {name.split()[0] for name in verbs if " " in name}
    family = _FAMILIES.get(first) or "".join(_closest(first, families) if first not in known else [])
    family = first if first in families else family
    for words in ([first, *rest], [family, *rest], [first]):
        if (name := " ".join(words)) in known:
            return known[name]
    if family:
        seconds = {name.split()[1] for name in known if name.startswith(f"{family} ")}
        found = [known[f"{family} {word}"] for word in _closest("".join(rest), seconds)]
        return found[0] if found else "" if family == first else family
    alone = [name for name in known if " " not in name]
    return "".join(known[name] for name in _closest(first, alone))


def _closest(word: str, choices: Collection[str]) -> list[str]:
    return get_close_matches(word, sorted(choices), 1, cutoff=0.7)
