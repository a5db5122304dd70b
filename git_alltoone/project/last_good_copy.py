"""What each memory file held when it was last sound: our own last write, or else the last commit."""

from collections.abc import Iterable
from contextlib import suppress

from git_alltoone.disk.cache import read_cache, write_cache
from git_alltoone.formats.decoding import with_lf
from git_alltoone.formats.record_file import has_seal
from git_alltoone.formats.users_own_files import is_foreign_file
from git_alltoone.git.trees import added_lines, ask_files
from git_alltoone.locale import _
from git_alltoone.memory.formatters import as_written, looks_formatted
from git_alltoone.memory.version_stamp import headers_of, is_older
from git_alltoone.model import names
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.project import Project
from git_alltoone.project.staging import COPIES

WATCHED = (*names.HOT, *names.COLD, names.DETAILS, names.RECORDS)

_SPELLINGS = "spellings.json"


class Damaged(NamedTuple):
    name: str
    cause: str
    known: bytes

    @property
    def error(self) -> Unreadable:
        fix = _("git alltoone repair puts it back; to keep it as it is, commit it with --no-verify")
        return Unreadable(
            self.name,
            _("{cause}, and what it held would be lost", cause=_(self.cause)),
            "missing-file",
            fix,
            repairable=True,
        )


def keep_copies(project: Project, head: str, files: Files) -> None:
    """Each copy starts with the commit that HEAD was at. Call it with what has just been written."""
    with suppress(OSError):  # The write itself is done, and HEAD will serve.
        for name in names.items_only(files):
            project.local.write(f"{COPIES}/{name}", f"{head}\n".encode() + files[name])


def find_damage(
    project: Project, files: Files, wanted: Iterable[str], committed: Files | None = None
) -> list[Damaged]:
    """Of the `wanted` files. `committed` is HEAD's, for a caller that has read them."""
    records = files.get(names.RECORDS, b"")
    if has_seal(records) and records.endswith(b"\n"):  # The seal is its last line, so it is whole.
        wanted = (name for name in wanted if name != names.RECORDS)
    if not (changed := [name for name in wanted if _copy(project, name)[1] != files.get(name, b"")]):
        return []
    repo = project.repo
    if committed is None:
        committed = ask_files(repo, "HEAD", {*changed, names.STATE})()[1] if repo else {}
    elif (
        repo and names.RECORDS in changed and names.RECORDS not in committed
    ):  # A baseline is read without it.
        committed = {**ask_files(repo, "HEAD", (names.RECORDS, names.STATE))()[1], **committed}
    found = []
    for name in changed:
        if name in files and name in committed and with_lf(files[name]) == with_lf(committed[name]):
            continue
        # A file that is in no commit also goes with `git stash -u`, and that is no damage.
        own = _fresh_copy(project, name, committed) if name in files or not repo else None
        if (known := own or committed.get(name)) and not is_foreign_file(name, known):
            from git_alltoone.checks.truncated_file import damage  # Only a hand edit needs it.

            found.append(Damaged(name, damage(name, files, known), known))
    if (found := [one for one in found if one.cause]) and _came_through_git(project, files, committed):
        return [one for one in found if one.name in files and not files[one.name].strip()]
    return found


def last_written(project: Project, committed: Files) -> dict[str, bytes]:
    """The hot files that we have written since they were last committed."""
    return {name: data for name in names.HOT if (data := _fresh_copy(project, name, committed))}


def refuse_damage(
    project: Project, files: Files, wanted: Iterable[str] = WATCHED, committed: Files | None = None
) -> None:
    """A write would build on what is left of such a file, and the next commit would lose the rest."""
    for damaged in find_damage(project, files, wanted, committed):
        raise damaged.error


def unformatted(project: Project, *states: Files) -> list[Files]:
    """The states, with each entry spelt as it was before a Markdown formatter came by."""
    if not any(map(looks_formatted, states)):
        return list(states)
    committed = _committed_lines(project)
    earlier = {}
    for name in {name for files in states for name in files}:
        versions = [_copy(project, name)[1] or b"", *(files.get(name, b"") for files in states)]
        earlier[name] = [*committed.get(name, ()), *(data.decode(errors="replace") for data in versions)]
    return [as_written(files, earlier) for files in states]


def _copy(project: Project, name: str) -> tuple[str, bytes | None]:
    head, found, data = (project.local.read(f"{COPIES}/{name}") or b"").partition(b"\n")
    return (head.decode() if head.isalnum() else "0", data) if found else ("0", None)


def _fresh_copy(project: Project, name: str, committed: Files) -> bytes | None:
    """None if a commit, a pull or a checkout has changed HEAD's version of the file since."""
    then, data = _copy(project, name)
    if not (data and (repo := project.repo)) or then == repo.head_from_files():
        return data
    return data if ask_files(repo, then, [name])()[1].get(name) == committed.get(name) else None


def _came_through_git(project: Project, files: Files, committed: Files) -> bool:
    """A merge under way or a checkout of an older version may rightly shorten or remove a file."""
    if project.repo and (project.repo.operation or project.repo.has("SQUASH_MSG")):
        return True
    return any(is_older(own, head) for own in headers_of(files) for head in headers_of(committed))


def _committed_lines(project: Project) -> dict[str, list[str]]:
    """The lines that a formatter could change, as recent commits added them. Each commit is read once."""
    if not (repo := project.repo) or not (head := repo.commit_id("HEAD")):
        return {}
    seen, lines = read_cache(project.local, _SPELLINGS) or ("", dict[str, list[str]]())
    if seen != head:
        for name, added in added_lines(repo, head, repo.commit_id(seen) if seen else "").items():
            fragile = (line for line in added if any(mark in line.strip() for mark in (*"*_\\&\t\xa0", "  ")))
            lines[name] = list(dict.fromkeys((*lines.get(name, ()), *fragile)))
        write_cache(project.local, _SPELLINGS, [head, lines])
    return dict(lines)
