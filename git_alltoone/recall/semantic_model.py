"""This machine's model for search by meaning. Nothing that git carries has a say in it."""

import json
import os
from collections.abc import Callable
from functools import lru_cache

from git_alltoone.disk.folder import write_whole
from git_alltoone.locale import N_, _
from git_alltoone.model.errors import ModelFailed, Refusal
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.global_memory import cache_folder
from git_alltoone.search.vectors import Model

DEFAULT = "ibm-granite/granite-embedding-311m-multilingual-r2"
_DEFAULT_REVISION = "44399559930365213510b1ee2eb15ded83374f0e"  # The one that the ranking is tuned for.
_INSTALL = N_("in a checkout of git-alltoone, run: pipx install --force '.[semantic]'")


class Choice(NamedTuple):
    name: str  # On the hub, or the folder that it came from.
    id: str  # Follows from the prepared files, and names their folder.

    @property
    def folder(self) -> str:
        return os.path.join(_models(), self.id)


def choice() -> Choice | None:
    """None while search by meaning is off."""
    try:
        with open(_choice_file(), "rb") as file:
            stored = json.load(file)
        return Choice(str(stored["name"]), str(stored["id"]))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, TypeError, KeyError):
        message = _("{path} can't be read", path=_choice_file())
        raise ModelFailed(message, _("run: git alltoone model get")) from None


def load(chosen: Choice) -> Model:
    if not os.path.isdir(chosen.folder):
        raise ModelFailed(_("the model is missing from {folder}", folder=chosen.folder), _get_again(chosen))
    try:
        return _kept(chosen.folder, os.stat(chosen.folder).st_mtime_ns)
    except ImportError as error:
        raise _no_extra(error) from None
    except ModelFailed as failure:
        message = _("the model is broken: {cause}", cause=failure.message)
        raise ModelFailed(message, _get_again(chosen)) from None


def get(typed: str, tell: Callable[[str], None]) -> Choice:
    """Turns search by meaning on. Until the new model has been tried out, the old one stays."""
    import shutil
    import tempfile
    from pathlib import Path

    name, is_folder = _source(typed)
    try:
        from git_alltoone.search.semantic import preparing

        source = Path(name if is_folder else _download(name, tell))
    except ImportError as error:
        raise _no_extra(error) from None
    tell(_("preparing {name}", name=name))
    os.makedirs(_models(), exist_ok=True)
    with tempfile.TemporaryDirectory(dir=_models(), ignore_cleanup_errors=True) as draft:
        (made := Path(draft, "model")).mkdir()
        try:
            preparing.prepare(source, made)
        except ModelFailed as failure:
            fix = _("give a sentence-transformers model, or nothing for the default")
            raise Refusal(_("{name} can't be used: {cause}", name=name, cause=failure.message), fix) from None
        chosen = Choice(name, _id_of(str(made)))
        shutil.rmtree(chosen.folder, ignore_errors=True)
        os.replace(made, chosen.folder)
    write_whole(_choice_file(), json.dumps(chosen._asdict()).encode())
    _remove_models(kept=chosen.id)
    return chosen


def turn_off() -> bool:
    """Whether it was on."""
    if was_on := os.path.lexists(_choice_file()):
        os.remove(_choice_file())
    _remove_models()
    return was_on


@lru_cache(maxsize=1)
def _kept(folder: str, made_at: int) -> Model:
    """A server loads it once, and again after the next `model get`."""
    from pathlib import Path

    from git_alltoone.search.semantic.loaded import Loaded

    return Loaded(Path(folder))


def _download(name: str, tell: Callable[[str], None]) -> str:
    from git_alltoone.search.semantic import hub

    revision = _DEFAULT_REVISION if name == DEFAULT else None
    offline = hub.why_offline(name, revision)
    try:
        source = hub.download(name, revision, bool(offline))
    except ModelFailed as failure:
        if offline:
            raise Refusal(
                _(
                    "{name} could not be downloaded: the hub is offline from here ({offline}), and its cache "
                    "has no whole copy",
                    name=name,
                    offline=offline,
                ),
                _("run this again online, or give a folder that holds the model"),
            ) from None
        fix = _("check the name and the connection, or give a folder that holds the model")
        message = _("{name} could not be downloaded: {cause}", name=name, cause=failure.message)
        raise Refusal(message, fix) from None
    if offline:
        message = _(
            "the hub is offline from here ({offline}), so this is the copy that was downloaded earlier",
            offline=offline,
        )
        tell(message)
    return str(source)


def _source(typed: str) -> tuple[str, bool]:
    """The name, and whether it is a folder's. A clone may hold a folder that is named like a hub's model."""
    import re

    if not typed:
        return DEFAULT, False
    path = os.path.abspath(os.path.expanduser(typed))
    is_name, is_folder = bool(re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", typed, re.ASCII)), os.path.isdir(path)
    if is_name and is_folder:
        fix = _("give ./{typed} for the folder, or run it elsewhere for the hub's model", typed=typed)
        raise Refusal(_("{typed} is a folder here, and could be a model on the hub", typed=typed), fix)
    if not (is_name or is_folder):
        message = _("there is no folder {path}", path=path)
        raise Refusal(message, _("give a folder, or a name on the hub like {default}", default=DEFAULT))
    return (path if is_folder else typed), is_folder


def _id_of(folder: str) -> str:
    import hashlib

    digest = hashlib.sha256()
    for name in sorted(os.listdir(folder)):
        with open(os.path.join(folder, name), "rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def _remove_models(kept: str = "") -> None:
    import shutil

    for name in os.listdir(_models()) if os.path.isdir(_models()) else ():
        if name != kept:
            shutil.rmtree(os.path.join(_models(), name), ignore_errors=True)


def _models() -> str:
    return os.path.join(cache_folder(), "models")


def _choice_file() -> str:
    base = os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA") or "~/.config"
    return os.path.join(os.path.expanduser(base), "alltoone", "model.json")


def _get_again(chosen: Choice) -> str:
    import shlex

    return _("run: git alltoone model get") + (
        "" if chosen.name == DEFAULT else f" {shlex.quote(chosen.name)}"
    )


def _no_extra(error: ImportError) -> ModelFailed:
    return ModelFailed(
        _("search by meaning needs git-alltoone[semantic] ({error})", error=error), _(_INSTALL)
    )
