"""Putting back what is missing from the files, where the other copy or the last commit says what it was."""

from collections.abc import Collection
from contextlib import suppress

from git_alltoone.formats import front_matter, json_text, state
from git_alltoone.formats.decoding import BOM, decode_merged, with_lf
from git_alltoone.formats.list_file import read_list_file
from git_alltoone.formats.templates import empty_file
from git_alltoone.locale import _
from git_alltoone.memory.load import read_lines
from git_alltoone.memory.parsed_files import faults, parse_files
from git_alltoone.memory.render import render_hot
from git_alltoone.memory.version_stamp import headers_of
from git_alltoone.merge.files import merge_file
from git_alltoone.model import names
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.items import DECISION, FILE, GOAL, LESSON, QUESTION, TASK, View, of_kind
from git_alltoone.model.names import Files


def completed(files: Files, committed: Files, damaged: Collection[str] = ()) -> dict[str, bytes]:
    """The files that were missing, damaged, or short of a required part. Raises Unreadable for the rest.

    `committed` has each file as it last was sound.
    """
    present = {name: data for name, data in files.items() if data.removeprefix(BOM.encode()).strip()}
    present = {name: data for name, data in present.items() if name not in damaged}
    lost = [name for name in names.HOT if name not in present]
    mended = {
        name: _with_what_was_typed(name, committed[name], files.get(name, b""))
        for name in damaged
        if name not in names.HOT
    }
    if not any(name.startswith(names.FOLDER) for name in files):  # The whole folder went, notes and all.
        mended |= {name: committed[name] for name in committed.keys() - names.HOT}
    if len(lost) == len(names.HOT) or (names.HANDOFF in lost and len(lost) > 1):
        # Neither copy is left, so only the commit knows.
        mended |= {name: committed[name] for name in lost if name in committed}
        mended |= {name: data for name, data in committed.items() if name not in files}
        lost = [name for name in lost if name not in mended]
        if names.HANDOFF in lost and names.STATE in lost:
            raise Unreadable(names.HANDOFF, _("is missing, and so is context/state.json"), "missing-file")
    with suppress(Unreadable):
        mended |= _with_required_parts({**present, **mended})
    unreadable = [fault for fault in faults({**present, **mended}) if fault.path in names.HOT]
    if not lost and len(unreadable) == 1 and unreadable[0].code not in ("newer-format", "too-large"):
        lost = [unreadable[0].path]
        present.pop(lost[0])
    return mended | (_from_twins({**present, **mended}, lost, committed) if lost else {})


def _with_what_was_typed(name: str, known: bytes, left: bytes) -> bytes:
    """The file as it was, and whatever somebody has added to what was left of it."""
    if with_lf(known).startswith(with_lf(left).rstrip()):
        return known
    return merge_file(name, b"", known, left)


def _with_required_parts(files: Files) -> dict[str, bytes]:
    """A key that state.json lacks, or the front matter that the handoff lacks, comes from the other."""
    headers, mended = headers_of(files), {}
    if len(headers) != 1:
        return {}
    if names.STATE in files and names.HANDOFF in files:
        text = decode_merged(names.STATE, files[names.STATE])
        data = json_text.read_object(names.STATE, text)
        if state.EMPTY.keys() - data.keys():
            view = read_list_file(names.HANDOFF, decode_merged(names.HANDOFF, files[names.HANDOFF])).view
            said = state.with_view(state.EMPTY, view)
            mended[names.STATE] = json_text.rewrite(text, data | (said | data)).encode()
        text = decode_merged(names.HANDOFF, files[names.HANDOFF])
        if not front_matter.split_front(text)[0] and "---" not in text[:200]:
            front = front_matter.split_front(empty_file(names.HANDOFF, "en"))[0]
            whole = (
                front_matter.with_header(front, headers[0]._replace(source="manual"))
                + "\n"
                + text.lstrip(BOM)
            )
            if read_list_file(names.HANDOFF, whole).view.lists.keys() >= {GOAL, TASK}:  # Else it isn't ours.
                mended[names.HANDOFF] = whole.encode()
    return mended


def _from_twins(files: Files, lost: list[str], committed: Files) -> dict[str, bytes]:
    """Each lost file as its twin has it. The commit's copy gives the layout, the dates and the log."""
    known = next(name for name in (names.HANDOFF, names.DECISIONS, names.STATE) if name in files)
    lang = "en" if known == names.STATE else read_list_file(known, decode_merged(known, files[known])).lang
    parsed = parse_files({**files, **{name: empty_file(name, lang).encode() for name in lost}})
    with suppress(Unreadable):
        parsed = parse_files({**files, **{n: committed.get(n) or parsed.texts[n].encode() for n in lost}})
    source: View = parsed.context if names.HANDOFF in lost else parsed.handoff.view
    memory = read_lines(parsed, "")
    richer = {item.key: item for item in memory.hot}
    listed = [item for kind in (FILE, TASK, DECISION, QUESTION) for item in source.of(kind)]
    hot = [item if item.kind == FILE else richer.get(item.key, item) for item in listed]
    memory = memory._replace(
        header=source.header._replace(source=source.header.source or "manual"),
        goal=source.goal,
        hot=(*hot, *of_kind(memory.hot, LESSON)),
    )
    return {name: text.encode() for name, text in render_hot(memory, parsed, lang).items() if name in lost}
