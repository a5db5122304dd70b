"""A memory's records: those of its file, and those made since. They are read when asked for."""

from collections.abc import Iterator
from functools import lru_cache

from git_alltoone.formats.record_file import RecordFile, record_file, reverted_line, write_record
from git_alltoone.model.quick_typing import TYPE_CHECKING

if TYPE_CHECKING:
    from git_alltoone.records.fate import Fates


class Records:
    def __init__(self, text: str, fates: "Fates | None" = None) -> None:
        self.file, self._text, self._fates = record_file(text), text, fates

    @property
    def fates(self) -> "Fates":
        return self._fates or _stored(self.file)

    @property
    def is_changed(self) -> bool:
        """Whether anything may have happened since the file was read."""
        return self._fates is not None

    def is_reverted(self, words: str) -> bool:
        """Whether a merge has taken out the record of an item's key or of a value's piece."""
        return bool(self.file.reverted) and reverted_line(words) in self.file.reverted

    def with_fates(self, fates: "Fates") -> "Records":
        return Records(self._text, fates)

    def lines(self) -> Iterator[str]:
        """A stored line stays as it is unless its record has changed, and so does one that can't be read."""
        if self._fates is None:
            yield from self.file.lines
            return
        rest = dict(self._fates.records)
        for line, record in zip(self.file.lines, self.file.records, strict=True):
            if record is None:
                yield line
            elif now := rest.pop(record.tag, None):
                yield line if now is record or now == record else write_record(now)
        yield from map(write_record, rest.values())


@lru_cache(4)
def _stored(file: RecordFile) -> "Fates":
    from git_alltoone.records.fate import Fates  # A reader of sealed memory needs none.

    return Fates(filter(None, file.records))
