"""Where lines were in a file's earlier version, and whether more than their formatting changed. Pure."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from git_alltoone.model.quick_typing import NamedTuple

_TOKEN = re.compile(r"[\u2e80-\u9fff]|[^\W\u2e80-\u9fff]+|\S")
_STRING = re.compile(r""""[^"]*"|(?<![\w<&])'[^']*'(?!\w)""")  # An apostrophe or a lifetime opens none.
_COMMENT = re.compile(r"\s*(?:#+(?=\s|$)|//[/!]?|\*(?=\s|$)|--(?=\s))")
_IMPORT = re.compile(r"\s*(?:import\b|from \S+ import\b|(?:pub )?use \w|using [\w.]+;|#include\b)")
_IMPORTED = re.compile(r"""\s*(?:[\w.:*"'/-]+(?:,? [\w.:*"'/-]+)*,?|[)}];?)?\s*""")
_BEFORE_A_WRAP = {"=", ",", "(", "[", "{", ":", "return", "import", "in", "if", "elif", "while"}
_BEFORE_A_WRAP |= {"assert", "with", "yield", "del", "for"}
_AFTER_A_WRAP = {",", ")", "]", "}", ":", ";", "=", "#", "in"}
_TELLING = 12  # Characters of a line that is not the same as another by chance.
_MANY = 1500  # Lines or tokens. With more, an exact comparison takes too long.

Imports = dict[
    int, tuple[str, set[str]]
]  # By line: the module, where the statement names one, and the names.


class Origin(NamedTuple):
    is_changed: bool
    lines: tuple[int, ...]  # What it was, or what it replaced. Empty for one that is new.


class Token(NamedTuple):
    text: str
    line: int


def origins(
    old: Sequence[str], new: Sequence[str], wanted: Collection[int], is_ignored: bool = False
) -> dict[int, Origin]:
    """Lines count from 0. With `is_ignored`, a line that replaced any is taken to be unchanged."""
    old_keys, new_keys = (list(map(_key, side)) for side in (old, new))
    found, blocks = dict[int, Origin](), list[tuple[range, range]]()
    for is_same, before, after in _aligned(old_keys, new_keys):
        # A bracket or a blank line is the same by chance, and must not cut a rewrapped statement in two.
        if is_same and (not blocks or any(re.search(r"\w", new_keys[at]) for at in after)):
            blocks.append((range(before.stop, before.stop), range(after.stop, after.stop)))
        else:
            first = blocks.pop() if blocks else (before, after)
            blocks.append((range(first[0].start, before.stop), range(first[1].start, after.stop)))
        if is_same:
            found |= {at: Origin(False, (before[at - after.start],)) for at in wanted if at in after}
    removed = {old_keys[at]: at for before, _ in blocks for at in before}
    is_reordered = Counter(old_keys) == Counter(new_keys)
    old_imports, new_imports = _imports(old), _imports(new)
    for before, after in blocks:
        if not (asked := [at for at in wanted if at in after and at not in found]):
            continue
        within = _within(old, new, before, after, asked)
        for at in asked:
            origin = within[at]
            if origin.is_changed and new_keys[at] in removed and (is_reordered or new_keys[at][_TELLING:]):
                origin = Origin(False, (removed[new_keys[at]],))
            elif origin.is_changed and (sources := _same_imports(old_imports, new_imports.get(at))):
                origin = Origin(False, sources)
            elif is_ignored and before:
                origin = Origin(False, origin.lines or (before[min(at - after.start, len(before) - 1)],))
            found[at] = origin
    for at, (is_changed, lines) in found.items():
        if not (is_changed or is_ignored) and len(lines) == 1 and old_keys[lines[0]] == new_keys[at]:
            found[at] = Origin(_spaces_matter(old, new, lines[0], at), lines)
    return found


def _spaces_matter(old: Sequence[str], new: Sequence[str], was: int, at: int) -> bool:
    """They do inside a string, and where they move a line between blocks that both versions have."""
    if old[was] == new[at]:
        return False
    if _strings(old[was]) != _strings(new[at]):
        return True
    left, entered = _block_of(old, was), _block_of(new, at)
    are_blocks = left != entered and all(not opener or opener.endswith(":") for opener in (left, entered))
    return are_blocks and left in ("", *map(_key, new)) and entered in ("", *map(_key, old))


def _strings(line: str) -> list[str]:
    is_prose = '"""' in line or "'''" in line or _COMMENT.match(line)
    return [] if is_prose else [found[1:-1].replace("'", '"') for found in _STRING.findall(line)]


def _block_of(lines: Sequence[str], at: int) -> str:
    """The nearest line above that is indented less."""
    depth = len(lines[at]) - len(lines[at].lstrip())
    above = (lines[n] for n in range(at - 1, -1, -1) if lines[n].strip() and not _COMMENT.match(lines[n]))
    return next((_key(line) for line in above if len(line) - len(line.lstrip()) < depth), "")


def moved_from(
    removed: Mapping[str, Mapping[int, str]], new: Sequence[str], wanted: Collection[int]
) -> dict[int, tuple[str, int]]:
    """The file and the line that each came from. A line of its surroundings must have come along."""
    keys = {path: {at: _key(line) for at, line in lines.items()} for path, lines in removed.items()}
    places = defaultdict(list)
    for path, lines in keys.items():
        for at, key in lines.items():
            places[key].append((path, at))
    found = {}
    for line in (line for line in wanted if (_key(new[line]))[_TELLING:]):
        around = {key for text in new[max(line - 3, 0) : line + 4] if (key := _key(text))[_TELLING:]}
        shared = {
            (path, at): len(around.intersection(keys[path].get(near) for near in range(at - 3, at + 4)))
            for path, at in places[_key(new[line])][:100]
        }
        if shared and max(shared.values()) >= min(2, len(around)):
            found[line] = max(shared, key=shared.__getitem__)
    return found


def has_same_words(old: Sequence[str], new: Sequence[str]) -> bool:
    """In any order."""
    before, after = (Counter(re.findall(r"\w+", "\n".join(side))) for side in (old, new))
    return before == after


def _key(line: str) -> str:
    return "".join(line.split()).replace("'", '"')


def _aligned(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[bool, range, range]]:
    most = min(len(old), len(new))
    start = next((at for at in range(most) if old[at] != new[at]), most)
    end = next((at for at in range(most - start) if old[-1 - at] != new[-1 - at]), most - start)
    middles = old[start : len(old) - end], new[start : len(new) - end]
    matcher = SequenceMatcher(None, *middles, autojunk=len(middles[1]) > _MANY)
    yield True, range(start), range(start)
    for kind, a, b, c, d in matcher.get_opcodes():
        yield kind == "equal", range(start + a, start + b), range(start + c, start + d)
    yield True, range(len(old) - end, len(old)), range(len(new) - end, len(new))


def _within(
    old: Sequence[str], new: Sequence[str], before: range, after: range, asked: list[int]
) -> dict[int, Origin]:
    """Of lines that replaced others, by their tokens."""
    was, now = _tokens(old, before), _tokens(new, after)
    changed, sources = set[int](), {at: dict[int, None]() for at in after}
    for is_same, theirs, ours in _aligned([token.text for token in was], [token.text for token in now]):
        if is_same:
            for one, other in zip(theirs, ours, strict=True):
                sources[now[other].line][was[one].line] = None
        elif ours:
            changed.update(now[at].line for at in ours)
        else:  # Something was cut from a line, of which the rest is beside the cut.
            sides = ((theirs.start - 1, theirs.start, ours.start - 1), (theirs.stop, theirs[-1], ours.stop))
            changed.update(
                now[kept].line
                for beside, cut, kept in sides
                if 0 <= kept < len(now) and was[beside].line == was[cut].line
            )
    found = {}
    for at in asked:
        if at in changed:
            alike = tuple(line for line in sources[at] if _is_alike(old[line], new[at]))
            in_its_place = (before[at - after.start],) if len(before) == len(after) <= 3 else ()
            found[at] = Origin(True, alike or in_its_place)
        elif sources[at]:
            found[at] = Origin(False, tuple(sources[at]))
        else:  # Blank, or the bracket of a wrap.
            near = min((line for line in after if sources[line]), key=lambda n: abs(n - at), default=None)
            is_new = near is None or near in changed
            found[at] = Origin(is_new, () if near is None or is_new else tuple(sources[near]))
    return found


def _tokens(lines: Sequence[str], span: range) -> list[Token]:
    """Without what a formatter puts in or takes out. A comment's words differ from the same words as code."""
    tokens = []
    for at in span:
        comment = _COMMENT.match(lines[at])
        text = lines[at][comment.end() if comment else 0 :].rstrip().removesuffix("\\").removesuffix(";")
        text = re.sub(r"\((\w+)\)(?= *=>)", r"\1", text)
        text = re.sub(r"""(?:\\|\bu)?['"]""", '"', text)
        tokens += [Token(f"#{word}" if comment else word, at) for word in _TOKEN.findall(text)]
    needless, opened = set[int](), []
    for at, token in enumerate(tokens):
        following = tokens[at + 1] if at + 1 < len(tokens) else Token("}", -1)
        if token.text == "," and following.text in (")", "]", "}"):
            needless.add(at)
        elif token.text == "(":
            opened.append(at)
        elif token.text == ")" and opened:
            start = opened.pop()
            is_last = following.text in _AFTER_A_WRAP or (
                following.line != token.line and following.text != "."
            )
            if start and tokens[start - 1].text in _BEFORE_A_WRAP and is_last and at > start + 1:
                needless.update((start, at))
    return [token for at, token in enumerate(tokens) if at not in needless]


def _is_alike(one: str, other: str) -> bool:
    words = [
        {token for token in _TOKEN.findall(line) if token.isalnum() or token[1:]} for line in (one, other)
    ]
    return 2 * len(words[0] & words[1]) >= max(min(map(len, words)), 1)


def _same_imports(earlier: Imports, ours: tuple[str, set[str]] | None) -> tuple[int, ...]:
    """The lines that already imported what this one does. Imports are sorted, split and joined."""
    if not ours:
        return ()
    module, names = ours
    lines = {line: names & theirs for line, (source, theirs) in earlier.items() if source == module}
    if not names:  # It only opens or closes a list.
        return tuple(lines)[:1] if module else ()
    return tuple(line for line in lines if lines[line]) if names <= set().union(*lines.values()) else ()


def _imports(lines: Sequence[str]) -> Imports:
    found, module = {}, None
    for at, line in enumerate(lines):
        if _IMPORT.match(line):
            module = "".join(re.findall(r"""\bfrom ['"]?([^\s'"]+)""", line)[:1])
        elif module is None or not _IMPORTED.fullmatch(line[:200]):
            module = None
            continue
        names = re.findall(r"[\w./-]+", re.sub(r"\bfrom \S+|\b(?:import|use|using|include)\b", "", line))
        found[at] = module, set(names)
        if not line.rstrip().endswith(("(", "{", ",", "\\")):
            module = None
    return found
