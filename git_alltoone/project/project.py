"""A folder with memory: its settings, and its files as they are at one moment."""

import os
from collections.abc import Sequence
from contextlib import suppress

from git_alltoone.disk.folder import Folder
from git_alltoone.formats.config import is_foreign, read_settings
from git_alltoone.formats.decoding import decode_merged, size_limit
from git_alltoone.formats.record_file import SETTING_LINE, has_seal
from git_alltoone.formats.users_own_files import without_foreign
from git_alltoone.git.repo import Repo, open_repo
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal, Unreadable
from git_alltoone.model.findings import ERROR, WARNING, Finding
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import TYPE_CHECKING, NamedTuple
from git_alltoone.model.settings import DEFAULTS, PULL_REQUESTS, WORKFLOW, Settings
from git_alltoone.project import private_notes
from git_alltoone.project.change_files import ChangeFiles, read_change_files
from git_alltoone.project.storage import Storage

if TYPE_CHECKING:
    from git_alltoone.memory.memory import Memory
    from git_alltoone.memory.parsed_files import ParsedFiles
    from git_alltoone.model.changes import Change
    from git_alltoone.text.packages import Place


# Files in `Project.shared` whose being there is all they say.
PAUSED, UNINSTALLED = "paused", "uninstalled"
CLAIMS = "claims.json"  # There too.

_SEAL_BYTES = 4096  # Enough for most.
_READ_TRIES = 10


class Write(NamedTuple):
    """Some changes, and what they were made to."""

    changes: "Sequence[Change]"
    texts: dict[str, str]  # Of the files of notes, settings and global lessons, by name.
    before: "tuple[Memory, ParsedFiles] | None" = None  # If the write needed the hot files.


class Project(Storage):
    def __init__(self, root: str, repo: Repo | None, code: Repo | None = None) -> None:
        """`code` is given for a local memory: the work tree that it is about, and is kept out of."""
        super().__init__(root, repo)
        self.is_local = code is not None
        self.code = code or repo  # Whatever reads the code asks this, and whatever reads memory asks `repo`.
        self.code_root = code.root if code else root
        self.folder = ""  # Where the command is run, from the top of the code.
        self.shows_all = False  # Every package, though the command is run in one.
        self.manifests: dict[str, bool] = {}  # The folders that were looked at for one.
        self.is_by_person = False  # On the page, where no chat gets the credit for a write.
        self.writes: list[Write] = []  # For whoever would undo them.

    @property
    def name(self) -> str:
        return os.path.basename(self.code_root)

    @property
    def code_files(self) -> Folder:
        return Folder(self.code_root) if self.is_local else self.files

    def folder_of(self, start: str) -> str:
        """From the top of the code. Empty for a folder that is not below it."""
        top, path = os.path.join(self.code_root, ""), os.path.realpath(start)
        folder = path.removeprefix(top).replace(os.sep, "/") if path.startswith(top) else ""
        return "" if folder.partition("/")[0] == ".git" else folder

    @property
    def place(self) -> "Place | None":
        """None at the top."""
        if self.shows_all or not self.folder:
            return None
        from git_alltoone.text.packages import Place, nearest

        return Place(nearest(self.folder, self.has_manifest) or self.folder, self.has_manifest)

    def has_manifest(self, folder: str) -> bool:
        """No link is followed, since memory may name any path."""
        if folder not in self.manifests:
            from git_alltoone.text.packages import is_manifest

            self.manifests[folder] = False
            with suppress(OSError, ValueError, Refusal):
                self.manifests[folder] = any(map(is_manifest, Folder(self.code_root).names(folder)))
        return self.manifests[folder]

    @property
    def enclosing(self) -> Repo | None:
        """The repository that a plain folder is inside. One at the home folder keeps dotfiles."""
        folder, home = self.root, os.path.realpath(os.path.expanduser("~"))
        while not self.repo and folder != (folder := os.path.dirname(folder)) and folder != home:
            if repo := open_repo(folder):
                return repo
        return None

    @property
    def has_claims(self) -> bool:
        """Whether anybody has ever started a task in this clone."""
        return self.shared.has(CLAIMS) or self.local.spare.has(CLAIMS)

    @property
    def is_paused(self) -> bool:
        return self.shared.has(PAUSED)

    @property
    def settings(self) -> Settings:
        return self.read_settings()[0]

    @property
    def change_files(self) -> ChangeFiles:
        """The change files, as they were when the shared files were last read."""
        self._change_files = self._change_files or read_change_files(self.files, self.local, self.repo)
        return self._change_files

    @property
    def writes_changes(self) -> bool:
        """Whether a write adds a change file, and leaves the shared files alone.

        So does a branch from before the switch, once it has change files. A project that has switched back is
        told from that by having gathered.
        """
        return self.settings[WORKFLOW] == PULL_REQUESTS or bool(
            self.change_files.texts and not self.change_files.has_gathered
        )

    @property
    def local_config(self) -> str:
        """In `shared`. A plain folder may be a download, so there the name holds what no stranger knows."""
        return "config.json" if self.repo else f"config-{os.stat(self.root).st_ino}.json"

    def refuse_if_paused(self) -> None:
        if self.is_paused:
            raise Refusal(_("memory is paused in this clone, so nothing was written"), "git alltoone unpause")

    def read_settings(self) -> tuple[Settings, list[Finding]]:
        """What can't be used gives way to the default, with a finding."""
        settings, findings = dict(DEFAULTS), []
        settings["autocommit"] |= self.is_local  # Those commits are in nobody's way.
        for folder, name in ((self.files, names.CONFIG), (self.shared, self.local_config)):
            try:
                data = folder.read(name, size_limit(names.CONFIG)) or b""
                if data and folder is self.files and is_foreign(data):
                    continue
                if folder is self.files:
                    data = self.change_files.over(name, self._as_recorded(data)) or b""
                text = decode_merged(name, data)
                values, complaints = read_settings(name, text, local=folder is self.shared)
            except Unreadable as error:
                fix = (
                    error.fix
                    if error.code != "unreadable"
                    else _("correct {name} by hand, or delete it", name=name)
                )
                findings.append(Finding(error.code, ERROR, error.message, fix, name))
                continue
            settings |= values
            fix = "git alltoone config KEY VALUE"
            findings += [Finding("bad-setting", WARNING, f"{name}: {why}", fix) for why in complaints]
        return settings, findings

    def unsealed_records(self) -> bytes:
        """Empty unless they have no seal, as after a merge. Otherwise only the file's end is read."""
        with suppress(Unreadable):  # Whoever reads the records tells of that.
            if not has_seal(self.files.tail(names.RECORDS, _SEAL_BYTES)):
                records = self.files.read(names.RECORDS, size_limit(names.RECORDS)) or b""
                return b"" if has_seal(records) else records
        return b""

    def _as_recorded(self, config: bytes) -> bytes:
        files = {names.CONFIG: config, names.RECORDS: self.unsealed_records() if config else b""}
        with suppress(Unreadable):
            return with_recorded_settings(files).get(names.CONFIG, config)
        return config

    def read(self, notes: bool = False, without: Sequence[str] = ()) -> dict[str, bytes]:
        """The shared files that exist, by name, as they were at one moment. `notes` gives all the files."""
        for __ in range(_READ_TRIES):
            with self._reading() as is_busy:
                found = self._read(notes, without)
            # A lock held for long is a commit, which leaves the files alone, or else a queue of writers.
            if not is_busy or (not self.has_journal and found == self._read(notes, without)):
                break
        return found

    def holds(self, path: str) -> bool:
        """Whether a key file exists. Nothing outside the project is looked at."""
        place = os.path.normpath(os.path.join(self.code_root, path.replace("\\", "/")))
        if "\0" in place or not (place + os.sep).startswith(os.path.join(self.code_root, "")):
            return False
        return os.path.lexists(place) or bool(self.leaves_out([place]))

    def shelter_private_notes(self) -> None:
        """Moves them out of `git clean`'s way, if it can. Until then they are read where they are."""
        if self.repo and self.repo.prefix:
            self._take_from_plain()
        for room in private_notes.ROOMS if self.repo else ():
            with suppress(OSError, Refusal):
                if (
                    self.repo
                    and self._plain.has(room)
                    and private_notes.months(self._plain, room)
                    and self.private is self.shared
                    and not self.repo.tracks(self._plain.path(room))
                ):
                    with self.locked(patience=2):
                        private_notes.move(self._plain, self.shared, room)

    def _take_from_plain(self) -> None:
        """Memory in a subfolder had its local settings and its pause there while git didn't serve it."""
        for old, new in ((f"config-{os.stat(self.root).st_ino}.json", self.local_config), (PAUSED, PAUSED)):
            with suppress(OSError, Refusal):
                if self.repo and self._plain.has(old) and not self.repo.tracks(self._plain.path(old)):
                    self.shared.write(new, self._plain.read(old) or b"")
                    self._plain.remove(old)

    def _read(self, notes: bool, without: Sequence[str]) -> dict[str, bytes]:
        self._change_files = read_change_files(self.files, self.local, self.repo)
        wanted = list(names.MEMORY)
        if notes:
            wanted += filter(
                names.is_notes, (f"{names.NOTES}/{name}" for name in self.files.names(names.NOTES))
            )
            wanted += (names.LEDGER, names.CHANGES_README) if self._change_files.is_ours else ()
        wanted = [name for name in wanted if name not in without]
        found = {name: self.files.read(self.real_name(name), size_limit(name)) for name in wanted}
        found |= {path: text.encode() for path, text in self._change_files.texts.items() if notes}
        for path in (f.subject for f in self._change_files.skipped if notes and names.is_change(f.subject)):
            with suppress(Unreadable):
                found[path] = self.files.read(path)
        return without_foreign({name: data for name, data in found.items() if data is not None})


def need_repo(project: Project) -> Repo:
    if not project.repo:
        message = _("{folder} is not the top of a git repository, so it has no commits", folder=project.root)
        raise Refusal(message, "git init")
    return project.repo


def refuse_if_local(project: Project) -> None:
    if project.is_local:
        message = _("this memory is local, so it is in none of the project's commits or pull requests")
        raise Refusal(message, _("to publish it first: git alltoone init"))


def with_recorded_settings(files: Files) -> dict[str, bytes]:
    """The files that change. Only a merge, which leaves no seal, can make any."""
    config, records = files.get(names.CONFIG, b""), files.get(names.RECORDS, b"")
    if has_seal(records) or f"\n{SETTING_LINE}".encode() not in records:
        return {}
    from git_alltoone.memory.apply_to_text import apply_to_text
    from git_alltoone.records.settings import overruled, relisted

    text = records.decode(errors="replace")
    if not (changes := overruled(config, text)):
        return {}
    new = apply_to_text(names.CONFIG, decode_merged(names.CONFIG, config), changes).encode()
    return {names.CONFIG: new, names.RECORDS: relisted(text, changes).encode()} if new != config else {}
