"""Recording a state's hand edits while leaving its lists as they are, for a commit that is not ours."""

from git_alltoone.formats.record_file import write_body
from git_alltoone.memory.listing import listing_of
from git_alltoone.memory.parsed_files import ParsedFiles
from git_alltoone.memory.recorder import Recorder
from git_alltoone.memory.scrubbing import scrub
from git_alltoone.model import names

KEPT_BY_US = (names.RECORDS, names.ARCHIVE)


def with_edits_on_record(recorder: Recorder, parsed: ParsedFiles) -> dict[str, bytes]:
    """Those of the records and the archive that change."""
    scrub(recorder)
    memory = recorder.memory._replace(archive=recorder.archive_edits.archive)
    listing = [*listing_of(memory), *memory.records.file.reverted]
    texts = {
        names.RECORDS: write_body(memory.records.with_fates(recorder.fates).lines(), listing),
        names.ARCHIVE: memory.archive.text(parsed.handoff.lang, ""),
    }
    return {name: text.encode() for name, text in texts.items() if text != parsed.texts[name]}
