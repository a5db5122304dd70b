"""The merge of details.md: entry by entry, and field by field."""

from git_alltoone.formats.details_file import DetailsFile, as_one_value, language_of
from git_alltoone.merge.lists import merge_keys, pick
from git_alltoone.model.fields import BY_LINE, LISTS, ROWS, Details, DetailsEntry


def merge_details_file(base: str, ours: str, theirs: str) -> str:
    files = [DetailsFile(text) for text in (base, ours, theirs)]
    old, our, their = ({entry.key: entry for entry in file.entries()} for file in files)
    merged = []
    for key in (key for key in {**our, **their} if their.get(key) != old.get(key)):
        named = our.get(key) or their[key]
        sides = (side.get(key, DetailsEntry(old.get(key, named).item, (key,))) for side in (old, our, their))
        merged.append(_merge_entry(*sides))
    old_prose, our_prose, their_prose = ([x for x in file.prose().split("\n") if x.strip()] for file in files)
    gone = set(old_prose) - set(their_prose)
    text = "\n".join(
        x
        for x in files[1].with_entries(merged).text(language_of(ours + theirs), "").split("\n")
        if x not in gone
    )
    added = [line for line in their_prose if line not in (*old_prose, *our_prose)]
    return text + "".join(f"\n{line}\n" for line in added)


def merge_value(name: str, base: str, ours: str, theirs: str) -> str:
    """Of a field that holds one text. Two edits of a description that touch different lines both count."""

    def settle(one: str, other: str) -> str:
        if ROWS[name].merge == BY_LINE and base and one and other:
            from git_alltoone.merge.markdown.document import merge_markdown  # Slow to import.

            merged = merge_markdown(f"{base}\n", f"{min(one, other)}\n", f"{max(one, other)}\n", 7)
            if merged.clean:
                return merged.text.strip("\n")
        return as_one_value(name, sorted((one, other)))

    return pick(base, ours, theirs, settle)


def _merge_entry(base: DetailsEntry, ours: DetailsEntry, theirs: DetailsEntry) -> DetailsEntry:
    old, our, their = (entry.details._asdict() for entry in (base, ours, theirs))
    values = {
        name: tuple(merge_keys(old[name], our[name], their[name]))
        if name in LISTS
        else merge_value(name, old[name], our[name], their[name])
        for name in Details._fields
    }
    latest = max(ours, theirs, key=lambda entry: (entry.item != base.item, len(entry.ids), entry.item))
    ids = (ours.key, *sorted({*ours.ids, *theirs.ids} - {ours.key}))
    unknown = pick(
        base.unknown,
        ours.unknown,
        theirs.unknown,
        lambda one, other: (*one, *(x for x in other if x not in one)),
    )
    return DetailsEntry(latest.item, ids, Details(**values), unknown)  # type: ignore[arg-type]
