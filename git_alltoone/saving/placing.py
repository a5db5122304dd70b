"""`--in` on its way into memory: paths are kept from the top, and a line starts with their package."""

import os
import re
from collections.abc import Sequence
from functools import cached_property

from git_alltoone.locale import N_, _
from git_alltoone.memory.details import AllDetails, also_in, fields_between
from git_alltoone.model.changes import ADDED, Change
from git_alltoone.model.errors import Refusal
from git_alltoone.model.fields import NO_DETAILS
from git_alltoone.model.items import Item
from git_alltoone.project.project import Project
from git_alltoone.text import packages
from git_alltoone.text.cleaning import clean, quoted
from git_alltoone.text.pathspecs import check, from_the_top


def stored_path(project: Project, text: str, folder: str) -> str:
    """As people type one: also in full, from the top with a slash, or with Windows' backslashes.

    Raises ValueError with the cause.
    """
    text = re.sub(r"\\(?![][?\\])", "/", text)
    if os.path.isabs(text):
        top = project.code_root.replace(os.sep, "/") + "/"
        inside = (os.path.realpath(text).replace(os.sep, "/") + "/").removeprefix(top)[:-1]
        if os.path.isabs(inside) and not project.holds(inside.split("/")[1]):
            raise ValueError(_("it is outside the project"))
        text = f":/{inside.lstrip('/')}"
    if re.search(r"\{[^{}]*,[^{}]*\}", text):
        raise ValueError(_("git knows no list in braces; give the flag once for each"))
    is_named = "[" in text and text[0] not in ":!" and project.holds(os.path.join(folder, text))
    return from_the_top(f":(literal){text}" if is_named else text, folder)


def path_fix() -> str:
    return _("give a path or a glob as git takes it, such as src, '*.py' or ':!tests'")


class Placing:
    """For one command. It looks at the code's folders only for an item that has paths."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._names: dict[str, str] = {}

    def stored(self, typed: Sequence[str]) -> tuple[str, ...]:
        """What was typed in the current folder. An empty value stands for none."""
        found = []
        for text in filter(None, (clean(text, N_("the path"), required=False) for text in typed)):
            try:
                if "\n" in text or "\0" in text:
                    raise ValueError(_("--{name} takes one line that is not empty", name="in"))
                check(path := stored_path(self._project, text, self._project.folder))
            except ValueError as error:
                message = _(
                    "--{name} {text} can't be used: {cause}", name="in", text=quoted(text), cause=error
                )
                raise Refusal(message, path_fix()) from None
            found.append(path)
        return () if found == ["."] else tuple(dict.fromkeys(found))

    def packages(self, paths: Sequence[str]) -> tuple[str, ...]:
        return packages.packages_in(paths, self._project.has_manifest, self._is_file)

    def line(self, text: str, paths: Sequence[str]) -> str:
        own = self.packages(paths)
        return clean(packages.prefix_of(map(self._name, own)) + packages.without_typed(text, own))

    def item(self, item: Item, paths: Sequence[str], all_details: AllDetails) -> Item:
        """The open item of this package that has the words, or else one that no other package has."""
        if not (own := self.packages(paths)):
            return item
        words = packages.without_typed(item.text, own)
        earlier = [f"{name}: " for name in packages.names_of(own[0])] if len(own) == 1 else []
        usual = item._replace(text=self.line(item.text, paths))
        whole = item._replace(text=packages.whole_prefix(own) + words)
        for known in (usual, *(item._replace(text=prefix + words) for prefix in earlier), whole):
            if packages.read_line(known.text, all_details.if_open(known).paths).packages == own:
                return known
        return whole if packages.read_line(usual.text, all_details.if_open(usual).paths).packages else usual

    def added(self, item: Item, paths: Sequence[str], all_details: AllDetails) -> tuple[Item, Change]:
        item = self.item(item, paths, all_details)
        old = all_details.if_open(item) if paths else NO_DETAILS
        return item, Change(item, ADDED, fields=fields_between(old, also_in(old, paths)))

    def reworded(
        self, item: Item, text: str, old: Sequence[str], new: Sequence[str], all_details: AllDetails
    ) -> Item:
        """It keeps its prefix unless its paths go from `old` to `new`."""
        was = packages.read_line(item.text, old)
        words = packages.without_typed(text, was.packages)
        if old == new:
            return item._replace(text=was.prefix + words)
        return self.item(item._replace(text=words), new, all_details)

    def _name(self, package: str) -> str:
        if package not in self._names:
            self._names[package] = packages.name_of(package, self._files, self._has_tracked_manifest)
        return self._names[package]

    def _has_tracked_manifest(self, folder: str) -> bool:
        """A sparse checkout may leave another package off the disk."""
        return folder in self._with_manifests or self._project.has_manifest(folder)

    def _is_file(self, path: str) -> bool:
        place = os.path.join(self._project.code_root, path)
        return os.path.isfile(place) if os.path.lexists(place) else "." in path.rpartition("/")[2][1:]

    @cached_property
    def _with_manifests(self) -> set[str]:
        parts = (file.rpartition("/") for file in self._files)
        return {folder for folder, __, name in parts if packages.is_manifest(name)}

    @cached_property
    def _files(self) -> list[str]:
        from git_alltoone.git.file_changes import files_in  # Most items have no paths.

        return files_in(self._project.code) if self._project.code else []
