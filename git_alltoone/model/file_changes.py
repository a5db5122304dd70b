"""What a commit, a range or an edit does to one file of the project's code."""

from collections import Counter
from collections.abc import Sequence

from git_alltoone.model.quick_typing import NamedTuple


class FileChange(NamedTuple):
    path: str  # From the top. Of a deleted file, the one that it had.
    moved_from: str = ""
    added: Sequence[tuple[int, bytes]] = ()  # Each line with its number, and without its end.
    removed: Sequence[bytes] = ()

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.path, self.moved_from) if self.moved_from else (self.path,)


def between(path: str, old: bytes, new: bytes) -> FileChange:
    """From the file's content. A line that only moved is neither added nor removed."""
    left, added = Counter(old.splitlines()), []
    for number, line in enumerate(new.splitlines(), 1):
        if left[line]:
            left[line] -= 1
        else:
            added.append((number, line))
    return FileChange(path, "", added, list(left.elements()))
