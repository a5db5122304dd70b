"""What can be tidied with no loss, and what only looks as if it could."""

from collections import Counter
from collections.abc import Iterable

from git_alltoone.formats import markdown
from git_alltoone.formats.decoding import BOM
from git_alltoone.formats.json_text import canonical
from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.parsed_files import ParsedFiles
from git_alltoone.model.items import DECISION, LESSON, QUESTION, TASK, Item, by_key
from git_alltoone.text.packages import are_apart


def repeated_items(parsed: ParsedFiles) -> list[Item]:
    """Those that one list has twice, or that are both hot and waiting. Any write leaves one of each."""
    found: list[Item] = []
    for list_file in (parsed.handoff, parsed.decisions, parsed.questions, parsed.backlog):
        counts = Counter((name, item.key) for name, item in list_file.entries.values())
        found += (item for name, item in list_file.entries.values() if counts[name, item.key] > 1)
    tasks = Counter(task.strip() for task in parsed.state.data["todo"])
    found += (Item(TASK, task) for task, count in tasks.items() if task and count > 1)
    hot = by_key(item for items in parsed.context.lists.values() for item in items)
    found += (item for _, item in parsed.backlog.entries.values() if item.key in hot)
    return list(by_key(found).values())


def without_repeated_bullets(text: str) -> tuple[str, list[str]]:
    """The text with one of each bullet in a section, and the bullets that had copies."""
    document = markdown.parse(text.removeprefix(BOM))
    sections, repeated = [], []
    for section in document.sections:
        seen, blocks = set(), []
        for block in section.blocks:
            if block.kind == markdown.BULLET and block.raw.rstrip() in seen:
                repeated.append(markdown.read_bullet(block.raw).text)
            else:
                blocks.append(block)
                seen.add(block.raw.rstrip())
        sections.append(section._replace(blocks=tuple(blocks)))
    return (BOM if text.startswith(BOM) else "") + document._replace(
        sections=tuple(sections)
    ).text(), repeated


def without_repeated_log(memory: Memory) -> Memory:
    """Two sessions can leave the same note, but not in the same version."""
    once = {canonical(entry) if "v" in entry else at: entry for at, entry in enumerate(memory.log)}
    return memory._replace(log=tuple(once.values()))


def folded_between(before: Memory, after: Memory) -> list[Item]:
    """The decisions, lessons and ticked tasks that have left a hot file for a colder place."""
    kinds = (DECISION, LESSON)
    gone = (
        item
        for old, new in ((before.hot, after.hot), (before.folded, after.folded))
        for item in old
        if item.kind in kinds and item not in new
    )
    return list(by_key((*gone, *(task for task in before.spent if task not in after.spent))).values())


def look_alikes(memory: Memory) -> list[tuple[Item, Item]]:
    """Each item, after an earlier one with the same words. Two decisions may differ in their reasons."""
    pairs = (pair for kind in (TASK, QUESTION, DECISION) for pair in _pairs(memory.live(kind)))
    details = AllDetails(memory).of
    return [(one, other) for one, other in pairs if not are_apart(details(one).paths, details(other).paths)]


def _pairs(items: Iterable[Item]) -> list[tuple[Item, Item]]:
    first: dict[str, Item] = {}
    pairs = ((first.setdefault(_plain(item.text), item), item) for item in items)
    return [(one, other) for one, other in pairs if one is not other]


def _plain(text: str) -> str:
    """Signs inside a text count, as in C++ and C#."""
    return " ".join(text.casefold().replace("ё", "е").replace("`", "").split()).rstrip(".!?。！？ ")
