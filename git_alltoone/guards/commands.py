"""Setting, listing and removing guards, and making an exception to one."""

import os
from collections.abc import Iterator, Sequence

from git_alltoone.git.file_changes import changes_of, files_in, ids_at, messages_of
from git_alltoone.guards.guard import Guard, breaks
from git_alltoone.guards.reading import (
    NEW,
    Allowed,
    exceptions_of,
    faults_of,
    guard_of,
    guards_in,
    is_weaker,
    said,
)
from git_alltoone.locale import N_, _, ngettext
from git_alltoone.memory.details import AllDetails, Given, marks_of, set_details, with_typed
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.refs import find_live
from git_alltoone.model.errors import NeedsYes, Refusal
from git_alltoone.model.fields import NO_DETAILS, YES, Details
from git_alltoone.model.items import DECISION, Item
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.saving.outcome import Outcome, Planned, carry_out
from git_alltoone.saving.placing import path_fix, stored_path
from git_alltoone.text.cleaning import clean, quoted
from git_alltoone.text.escaping import printable
from git_alltoone.text.pathspecs import matcher, parse
from git_alltoone.text.secrets import mask

KEYS = ("in", "forbid", "frozen", "needs")
_LOOK_BACK, _SHOWN = 200, 3  # Commits.


def as_stored(project: Project, given: Given, start: str = "") -> Given:
    """Paths were typed in the folder `start`, and are kept from the top."""
    folder = project.folder_of(start) if start else project.folder
    found = dict(given)
    for key in given.keys() & {"in", "forbid", "needs"}:
        texts = []
        for text in given[key]:
            try:
                if not text or "\n" in text.strip("\n"):
                    raise ValueError(_("--{name} takes one line that is not empty", name=key))
                texts.append(
                    _pattern(text) if key == "forbid" else stored_path(project, text.strip(), folder)
                )
            except ValueError as error:
                raise _refusal(key, text, str(error)) from None
        found[key] = texts
    return found


def refuse_unsound(decision: Item, details: Details) -> None:
    for fault in faults_of(guard_of(decision, details)):
        raise _refusal(*fault)


def set_guard(project: Project, ref: str, given: Given, start: str = "", yes: bool = False) -> Outcome:
    """What is given takes the place of what the decision had for that flag. An empty value clears it."""
    if not given:
        raise Refusal(_("there is nothing to change"), _("give --in, --forbid, --frozen, --needs or --off"))
    given = {key: texts if any(texts) else () for key, texts in given.items()}
    given, states = as_stored(project, given, start), list[Details]()

    def plan(memory: Memory) -> Planned:
        decision = find_live(memory, DECISION, ref)
        states[:] = old, new = (old := AllDetails(memory).of(decision)), with_typed(old, given)
        refuse_unsound(decision, new)
        if guard_of(decision, old).stops_anything > guard_of(decision, new).stops_anything and not yes:
            raise NeedsYes(_("Remove the guard of the decision {text}?", text=quoted(decision.text)))
        return decision, set_details(decision, old, new)

    return with_trial(project, carry_out(project, "changed", plan), *states)


def remove_guard(project: Project, ref: str, yes: bool = False) -> Outcome:
    """The decision stays in force, and still says where it applies."""

    def plan(memory: Memory) -> Planned:
        old = AllDetails(memory).of(decision := find_live(memory, DECISION, ref))
        changes = set_details(decision, old, old._replace(forbid=(), frozen="", needs=(), allowed=()))
        if changes and not yes:
            raise NeedsYes(_("Remove the guard of the decision {text}?", text=quoted(decision.text)))
        return decision, changes

    return carry_out(project, "changed", plan)


def allow(project: Project, ref: str, paths: Sequence[str], why: str, start: str = "") -> Outcome:
    """Lets the next change to these files or folders through. Exceptions that are spent are dropped."""
    paths = [path for path in paths if clean(path, N_("the path"))]
    why = " ".join(clean(why, N_("the reason")).split())
    if why == "REASON":
        raise Refusal(_("the reason is missing"), _("say in --why why this change is an exception"))
    if not paths:
        raise Refusal(_("the exception names no file or folder"), _("name each one"))

    def plan(memory: Memory) -> Planned:
        old = AllDetails(memory).of(decision := find_live(memory, DECISION, ref))
        if not (guard := guard_of(decision, old)).stops_anything:
            raise Refusal(
                _("the decision {text} has no guard", text=quoted(decision.text)), "git alltoone guard list"
            )
        named = [_meant(project, guard, path, start) for path in paths]
        earlier = [one for one in exceptions_of(guard.allowed) if one.path not in named]
        asked = [*named, *(one.path for one in earlier)]
        ids = dict(
            zip(
                asked, ids_at(project.code, "HEAD", asked) if project.code else [""] * len(asked), strict=True
            )
        )
        for path in named:
            is_glob = "*" in path and not (ids[path] or project.holds(path))
            if is_glob or path.split("/")[0] in (".", "..") or "\n" in path:
                raise Refusal(
                    _("{path} is no file or folder below the top", path=quoted(path)), _("name each one")
                )
        kept = [one for one in earlier if one.holds_for(ids[one.path])]
        new = [Allowed(path, ids[path][:10] or NEW, why) for path in named]
        return decision, set_details(
            decision, old, old._replace(allowed=tuple(one.text for one in kept + new))
        )

    done = carry_out(project, "changed", plan)
    notice = (
        _("the exception holds for one commit")
        if project.is_local
        else _("the exception holds for one commit; commit memory with it")
    )
    return done._replace(notices=[*done.notices, notice])


def _meant(project: Project, guard: Guard, typed: str, start: str) -> str:
    """It is no pathspec. A finding names it from the top, and its command may be run in any folder."""

    def from_the_folder(folder: str) -> str:
        parent, name = os.path.split(os.path.normpath(os.path.join(folder, typed)))
        return os.path.relpath(os.path.join(os.path.realpath(parent), name), project.code_root).replace(
            os.sep, "/"
        )

    def likelihood(path: str) -> tuple[bool, bool, bool]:
        is_there, is_beside = (
            os.path.lexists(os.path.join(project.code_root, p)) for p in (path, os.path.dirname(path))
        )
        return is_there, is_beside, guard.covers()(path)

    here, top = from_the_folder(start or project.code_root), from_the_folder(project.code_root)
    is_plain = typed.replace(os.sep, "/").split("/")[0] not in (".", "..") and not any(faults_of(guard))
    return max(here, top, key=likelihood) if is_plain else here


def with_trial(project: Project, done: Outcome, old: Details, new: Details) -> Outcome:
    """Tells what the guard would have done lately, so that a bad one is seen at once."""
    guard, was = guard_of(done.item, new), guard_of(done.item, old)
    if guard.rules == was.rules or not project.code:
        return done
    files, notices = files_in(project.code), list(done.notices)
    for text in (*guard.paths, *guard.needs):
        if "exclude" not in parse(text).magic and not any(map(matcher([text]), files)):
            notices.append(_("{paths} matches no file that git has now", paths=quoted(text)))
    if was.stops_anything and not any(faults_of(was)) and is_weaker(guard, was, files):
        notices.append(_("the guard now lets more through; it was: {marks}", marks="; ".join(_marks(was))))
    lines = list(_trial(project, guard)) if guard.stops_anything else []
    return done._replace(notices=notices, more=lines)


def _trial(project: Project, guard: Guard) -> Iterator[str]:
    assert project.code
    messages = messages_of(project.code, "HEAD", most=_LOOK_BACK)
    changes = changes_of(project.code, list(messages), with_lines=bool(guard.forbid))
    stopped = [(commit, found[0]) for commit, own in changes.items() if (found := breaks([guard], own))]
    if not changes:
        return
    yield ngettext(
        "the guard would have stopped {stopped} of the last {count} commit",
        "the guard would have stopped {stopped} of the last {count} commits",
        len(changes),
        stopped=len(stopped),
    )
    for commit, one in stopped[:_SHOWN]:
        place = f"{one.path}:{one.line}" if one.line else one.path
        subject = quoted(messages[commit].partition("\n")[0], 60)
        yield printable(mask(f"  {commit[:10]}  {place}  {subject}"))


def listed(project: Project) -> list[Guard]:
    return guards_in(read(project).memory)


def lines_of(guard: Guard) -> list[str]:
    exceptions = (_("allowed: {text}", text=text) for text in guard.allowed)
    lines = [f"{guard.id}  {guard.text}", *(f"  {mark}" for mark in (*_marks(guard), *exceptions))]
    return [printable(mask(line)) for line in lines]


def guard_json(guard: Guard) -> dict[str, object]:
    lists = {"in": guard.paths, "forbid": guard.forbid, "needs": guard.needs, "allowed": guard.allowed}
    texts = {"id": guard.id, "what": mask(guard.text), "why": mask(guard.why)}
    return {
        **texts,
        **{key: list(map(mask, values)) for key, values in lists.items()},
        "frozen": guard.frozen,
    }


def _marks(guard: Guard) -> list[str]:
    paths, forbid, needs = map(tuple, (guard.paths, guard.forbid, guard.needs))
    return marks_of(NO_DETAILS._replace(paths=paths, forbid=forbid, frozen=YES * guard.frozen, needs=needs))


def _pattern(text: str) -> str:
    """Memory keeps no space at the end of a text."""
    text = text.strip("\r\n")
    if text[-1:].isspace():
        is_escaped = (len(text) - 1 - len(text[:-1].rstrip("\\"))) % 2
        text = f"{text[: -1 - is_escaped]}\\x{{{ord(text[-1]):x}}}"
    return f"\\x{{{ord(text[0]):x}}}{text[1:]}" if text[:1].isspace() else text


def _refusal(name: str, text: str, cause: str) -> Refusal:
    if name == "forbid":
        fix = _("give an RE2 pattern, which has no lookaround or backreference; put \\ before a plain ( or [")
    else:
        fix = path_fix()
    return Refusal(said(name, text, cause), fix)
