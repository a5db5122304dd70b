"""Git's call to merge one file. It has no effect but the result, since git also merges only to look."""

import os

from git_alltoone.cli.call import Call, verb
from git_alltoone.disk.folder import write_whole
from git_alltoone.formats.decoding import decode, size_limit
from git_alltoone.formats.users_own_files import is_foreign_file
from git_alltoone.locale import _
from git_alltoone.merge.files import merge_file
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal


def merge(base: str, ours: str, theirs: str, path: str, marker_size: int) -> bool:
    """Leaves the result in the file `ours`, and says whether it is free of markers."""
    name = names.memory_name(path) or _name_in_a_subfolder(path, ours)
    versions = [_read(file, size_limit(name or path)) for file in (base, ours, theirs)]
    if name and any(is_foreign_file(name, data) for data in versions):
        raise Refusal(_("{path} is the project's own file, so git merges it", path=path))
    if name:
        merged, is_clean = merge_file(name, *versions), True
    elif path.lower().endswith(names.MARKDOWN):
        merged, is_clean = _merge_tracked((ours, base, theirs), path, versions, marker_size)
    else:
        message = _("{path} is not Markdown, so git merges it", path=path)
        raise Refusal(message, _("take merge=alltoone off it in .gitattributes"))
    write_whole(ours, merged)
    return is_clean


def _name_in_a_subfolder(path: str, ours: str) -> str | None:
    """A file that `track` was given may have one of our names. Git runs us at the top."""
    steps = path.split("/")
    for at in range(max(len(steps) - 3, 1), len(steps)):
        if name := names.memory_name("/".join(steps[at:])):
            is_beside = os.path.lexists(os.path.join(*steps[:at], names.DECISIONS))
            is_ours = name == names.RECORDS or names.looks_ours(name, _read(ours, size_limit(name)))
            return name if is_beside or is_ours else None
    return None


def _merge_tracked(
    files: tuple[str, ...], path: str, versions: list[bytes], marker_size: int
) -> tuple[bytes, bool]:
    """Where git merges cleanly, its result stands."""
    from git_alltoone.git.merges import merge_by_lines  # Our own files need neither of these imports.

    if (by_git := merge_by_lines(files)) is not None:
        return by_git, True
    from git_alltoone.merge.markdown.document import merge_markdown

    base, ours, theirs = (decode(path, data) for data in versions)
    merged = merge_markdown(base, ours, theirs, marker_size)
    return merged.text.encode(), merged.clean


def _read(path: str, limit: int) -> bytes:
    with open(path, "rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise Refusal(_("a file of over {limit} MB is left to git's own merge", limit=limit // 2**20))
    return data


# Any other failure makes the command line in merge_driver/command fall back on git's own merge.
WROTE_MARKERS = 86


@verb("merge-driver BASE OURS THEIRS PATH [MARKER_SIZE]")
def merge_driver(call: Call) -> int:
    base, ours, theirs, path = map(call.value, ("BASE", "OURS", "THEIRS", "PATH"))
    return 0 if merge(base, ours, theirs, path, call.number("MARKER_SIZE", 7)) else WROTE_MARKERS
