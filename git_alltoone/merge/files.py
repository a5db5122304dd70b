"""The merge of one memory file from its three versions, as the driver, `repair` and `check` do it."""

import re
from functools import partial

from git_alltoone.formats import json_text, list_file_writer, markdown, state
from git_alltoone.formats.conflict_markers import first_marker, versions
from git_alltoone.formats.decoding import BOM, decode, decode_merged
from git_alltoone.formats.formatters import in_one_spelling
from git_alltoone.formats.json_text import Json, canonical
from git_alltoone.formats.list_file import HOW, SECTIONS, read_list_file
from git_alltoone.merge.layout import merge_layout
from git_alltoone.merge.leftovers import with_leftovers
from git_alltoone.merge.lists import pick
from git_alltoone.merge.shortening import merged_in_short
from git_alltoone.merge.values import merge_values
from git_alltoone.merge.views import NOTHING, merge_views, tie_break
from git_alltoone.model import names
from git_alltoone.model.items import Header
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import Any


def merge_file(name: str, base: bytes, ours: bytes, theirs: bytes) -> bytes:
    """Raises Unreadable rather than guess. `base` is empty where both sides added the file."""
    if ours in (base, theirs) or theirs == base:
        return ours if theirs == base else theirs
    texts = [decode_merged(name, data) for data in (base, ours, theirs)]
    plain = [text.removeprefix(BOM).replace("\r\n", "\n") for text in texts]
    old, our, their = (text if text.endswith("\n") or not text else text + "\n" for text in plain)
    if name == names.LEDGER or names.is_change(name):
        return "".join(dict.fromkeys(re.split(r"(?m)^(?=\S)", our + their))).encode()
    own = {
        names.STATE: _merge_state,
        names.CONFIG: _merge_config,
        names.DETAILS: _merge_details,
        names.RECORDS: _merge_records,
    }
    merge = partial(own.get(name, _merge_list_files), name)
    is_long_list = name not in (*names.HOT, *own)
    merged = merged_in_short(merge, old, our, their) if is_long_list else merge(old, our, their)
    bom, eol = (
        pick(look(texts[0]), look(texts[1]), look(texts[2]), min)
        for look in (lambda text: BOM if text.startswith(BOM) else "", markdown.line_end)
    )
    return (bom + merged.replace("\n", eol)).encode()


def merge_files(base: Files, ours: Files, theirs: Files) -> dict[str, bytes]:
    """Every file at once. One that a side deleted survives only if the other changed it."""
    merged = {}
    for name, data in {**ours, **theirs}.items():
        if name in ours and name in theirs:
            merged[name] = merge_file(name, base.get(name, b""), ours[name], theirs[name])
        elif data != base.get(name):
            merged[name] = data
    return merged


def without_markers(name: str, data: bytes) -> bytes:
    """Finishes a merge that git left in the text."""
    text = decode(name, data)
    if not first_marker(text):
        return data
    merged, *others = (version.encode() for version in versions(name, text))
    for base, side in zip(others[::2], others[1::2], strict=True):
        merged = merge_file(name, base, merged, side)
    return merged


def _merge_list_files(name: str, base: str, ours: str, theirs: str) -> str:
    base, ours, theirs = in_one_spelling(base, ours, theirs)
    old = read_list_file(name, base) if base else None
    our, their = read_list_file(name, ours), read_list_file(name, theirs)
    text = merge_layout(old, our, their, tie_break(our.view.header, their.view.header))
    if name not in SECTIONS:
        return with_leftovers(text, old, our, their)
    # An entry that is missing from the backlog may only have moved up, so an edit of it is kept.
    view = merge_views(old.view if old else NOTHING, our.view, their.view, keep_edited=name == names.BACKLOG)
    lists = {list_name: view.of(list_name) for list_name in SECTIONS[name] if list_name != HOW}
    draft = read_list_file(name, text)
    text = list_file_writer.rewrite(draft, lists, draft.lang, view.header if name == names.HANDOFF else None)
    list_file_writer.verify(name, text, lists)
    return with_leftovers(text, old, our, their)


def _merge_details(name: str, base: str, ours: str, theirs: str) -> str:
    from git_alltoone.merge.details import merge_details_file  # The driver runs once for each file.

    return merge_details_file(*in_one_spelling(base, ours, theirs))


def _merge_records(name: str, base: str, ours: str, theirs: str) -> str:
    from git_alltoone.merge.records import merge_record_file

    return merge_record_file(base, ours, theirs)


def _merge_state(name: str, base: str, ours: str, theirs: str) -> str:
    old = state.read_state(base) if base else None
    our, their = state.read_state(ours), state.read_state(theirs)
    for side in (our, their):
        if side.is_newer:
            raise state.newer_format(side.data)
    view = merge_views(old.view if old else NOTHING, our.view, their.view)
    settle = tie_break(our.view.header, their.view.header, canonical)
    data = merge_values(_by_path(old.data) if old else {}, _by_path(our.data), _by_path(their.data), settle)
    if "format" in our.data and "format" in their.data:
        data["format"] = max(our.data["format"], their.data["format"])
    data["files"] = [{**entry, "path": entry.get("path", path)} for path, entry in data["files"].items()]
    return json_text.rewrite(str(settle(ours, theirs)), state.with_view(data, view))


def _by_path(data: Json) -> Json:
    """So that unknown keys inside a key file's entry merge too."""
    return {**data, "files": {entry["path"].strip(): entry for entry in data["files"]}}


def _merge_config(name: str, base: str, ours: str, theirs: str) -> str:
    old, our, their = (json_text.read_object(name, text.strip() or "{}") for text in (base, ours, theirs))
    data: Any = merge_values(old, our, their, tie_break(Header(), Header(), canonical))
    return json_text.rewrite(max(ours, theirs, key=lambda text: ("{" in text, text)).strip() + "\n", data)
