"""What waits in context/changes/. The files are read once, and then known by their sizes and times."""

from collections.abc import Sequence
from contextlib import suppress

from git_alltoone.disk.cache import read_cache, write_cache
from git_alltoone.disk.folder import Folder
from git_alltoone.formats.decoding import size_limit
from git_alltoone.formats.users_own_files import has_our_changes, without_foreign
from git_alltoone.git.repo import Repo
from git_alltoone.locale import _, language
from git_alltoone.model import names
from git_alltoone.model.digest import digest
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.findings import Finding, skipped_change
from git_alltoone.model.quick_typing import TYPE_CHECKING, NamedTuple
from git_alltoone.model.records import GATHERED
from git_alltoone.project import clock
from git_alltoone.project.finding_reverts import find_reverts

if TYPE_CHECKING:
    from git_alltoone.changes.pending import Pending, Revert

_CACHE = "waiting.json"


class ChangeFiles(NamedTuple):
    is_ours: bool = False  # Whether there is a context/changes/, and it is not the project's own.
    key: str = ""  # Changes whenever a file does.
    texts: dict[str, str] = {}  # noqa: RUF012  # Of the change files that can be read.
    gathered: dict[str, bytes] = {}  # noqa: RUF012  # The files that say what has been gathered.
    size: int = 0  # How many changes were never gathered.
    targets: dict[str, list[str]] = {}  # noqa: RUF012  # For a file of notes or settings: its change files.
    skipped: tuple[Finding, ...] = ()
    reverts: Sequence["Revert"] = ()

    @property
    def has_gathered(self) -> bool:
        records = self.gathered.get(names.RECORDS, b"")
        return names.LEDGER in self.gathered or f'["{GATHERED.tag}"'.encode() in records

    def pending(self, target: str = "") -> "Pending":
        from git_alltoone.changes.pending import read_pending  # A briefing from the cache needs none.

        paths = self.targets[target] if target else self.texts
        return read_pending({**self.gathered, **{p: self.texts[p].encode() for p in paths}}, self.reverts)

    def over(self, name: str, data: bytes | None) -> bytes | None:
        """A file of notes or settings, with its changes."""
        if name not in self.targets:
            return data
        from git_alltoone.changes.overlay import beside_memory, text_with

        return (
            text_with(name, data or b"", beside_memory(self.pending(name), clock.today()).get(name, []))
            or data
        )


def read_change_files(files: Folder, cache: Folder, repo: Repo | None) -> ChangeFiles:
    """Never refuses: what can't be read is skipped, with a finding."""
    try:
        stamps = files.stamps(names.CHANGES)
    except Unreadable as error:
        return ChangeFiles(skipped=(skipped_change(error),))
    if not stamps and not files.has(names.LEDGER):
        return ChangeFiles()
    marks = {}
    for name in (names.CONFIG, names.CHANGES_README, names.LEDGER, names.RECORDS, names.STATE):
        with suppress(Unreadable):
            marks[name] = files.read(name, size_limit(name)) or b""
    paths = [f"{names.CHANGES}/{name}" for name in stamps if name != "README.md" and not _is_litter(name)]
    if not has_our_changes(marks | dict.fromkeys(paths, b"")):
        return ChangeFiles()
    gathered = {n: data for n, data in without_foreign(marks).items() if n == names.RECORDS}
    gathered |= {names.LEDGER: marks[names.LEDGER]} if marks.get(names.LEDGER) else {}
    reverts = find_reverts(repo, cache) if repo else []  # Reverting the first gather takes its mark along.
    if not (paths or reverts):
        return ChangeFiles(True, gathered=gathered)
    key = digest(ascii((clock.today(), stamps, reverts)).encode() + b"".join(gathered.values()), 16)
    if kept := read_cache(cache, _CACHE, key):
        lang, texts, size, targets, skipped = kept
        if not skipped or lang == language():
            found = tuple(Finding(*finding) for finding in skipped)
            return ChangeFiles(True, key, texts, gathered, size, targets, found, reverts)
    new = _read(files, paths, gathered, reverts)._replace(key=key)
    lang = language() if new.skipped else ""
    write_cache(cache, _CACHE, [lang, new.texts, new.size, new.targets, new.skipped], key)
    return new


def _read(
    files: Folder, paths: list[str], gathered: dict[str, bytes], reverts: Sequence["Revert"]
) -> ChangeFiles:
    from git_alltoone.changes.overlay import with_its_time
    from git_alltoone.changes.pending import read_pending
    from git_alltoone.memory.apply import is_for_memory
    from git_alltoone.memory.apply_to_text import file_of

    found, errors = dict(gathered), []
    for path in sorted(paths):
        try:
            if not names.is_change(path):
                raise Unreadable(
                    path, _("is no .txt file"), fix=_("rename it, or move it out of that folder")
                )
            if (data := files.read(path)) is not None:
                found[path] = data
        except Unreadable as error:
            errors.append(error)
    pending = read_pending(found, reverts)
    targets: dict[str, dict[str, None]] = {}
    for entry in (entry for entry in pending.entries if not is_for_memory(entry.change)):
        paths_of = targets.setdefault(file_of(with_its_time(entry.change, clock.today())), {})
        paths_of.update({entry.path: None} if entry.path else {})
    return ChangeFiles(
        is_ours=True,
        texts={path: found[path].decode() for path in pending.paths},
        gathered=gathered,
        size=len(pending.entries),
        targets={name: list(sources) for name, sources in targets.items()},
        skipped=tuple(map(skipped_change, (*errors, *pending.skipped))),
        reverts=reverts,
    )


def _is_litter(name: str) -> bool:
    """What editors and file managers leave behind."""
    return name.startswith((".", "#")) or name.endswith("~") or name.lower() in ("thumbs.db", "desktop.ini")
