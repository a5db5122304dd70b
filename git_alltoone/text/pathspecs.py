"""Git's pathspecs, matched without git, since the file may not exist yet.

One thing differs: `a/**/b` also matches `a/b` without the magic `glob`, as people expect from .gitignore.
"""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile

from git_alltoone.locale import _
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.patterns import compiled

_SIGNS = {"!": "exclude", "^": "exclude", "/": "top"}
_MAGIC = ("exclude", "glob", "icase", "literal", "top")
_WILDCARDS = frozenset("*?[\\")


class Pathspec(NamedTuple):
    magic: frozenset[str]
    path: str

    @property
    def text(self) -> str:
        magic = sorted(self.magic - {"top"})
        if magic == ["exclude"]:
            return f":!{self.path}"
        return f":({','.join(magic)}){self.path}" if magic or self.path[0] in ":!" else self.path


def parse(text: str) -> Pathspec:
    """Raises ValueError with the cause."""
    magic, path = set[str](), text
    if text.startswith(":("):
        words, closed, path = text[2:].partition(")")
        magic = set(filter(None, words.split(",")))
        if not closed or not magic <= set(_MAGIC) or magic >= {"glob", "literal"}:
            raise ValueError(_("its magic must be among {words}", words=", ".join(_MAGIC)))
    elif text.startswith((":", "!")):
        path = text.removeprefix(":").lstrip("".join(_SIGNS))
        magic, path = (
            {_SIGNS[sign] for sign in text[: len(text) - len(path)] if sign != ":"},
            path.removeprefix(":"),
        )
    return Pathspec(frozenset(magic), path)


def from_the_top(text: str, folder: str) -> str:
    """A pathspec that was typed in this folder, which is given from the top. Raises ValueError."""
    spec = parse(text)
    parts: list[str] = []
    if not ("top" in spec.magic or "literal" in spec.magic or _WILDCARDS.isdisjoint(folder)):
        if _WILDCARDS.isdisjoint(spec.path):  # A folder's name, such as [id], is no pattern.
            spec = spec._replace(magic=spec.magic - {"glob"} | {"literal"})
        else:
            folder = re.sub(r"[][*?\\]", r"\\\g<0>", folder)
    for part in spec.path.split("/") if "top" in spec.magic else f"{folder}/{spec.path}".split("/"):
        if part == ".." and not parts:
            raise ValueError(_("it is outside the project"))
        parts = parts[:-1] if part == ".." else parts if part in ("", ".") else [*parts, part]
    path = "/".join(parts) + "/" * spec.path.endswith("/") if parts else "."
    return spec._replace(path=path).text


def literal_part(spec: Pathspec) -> str:
    """Its folders and name up to the first with a wildcard. Empty for the top."""
    parts = [part for part in spec.path.split("/") if part not in ("", ".")]
    if "literal" not in spec.magic and not _WILDCARDS.isdisjoint(spec.path):
        plain = takewhile(lambda part: _WILDCARDS.isdisjoint(re.sub(r"\\.", "", part)), parts)
        return "" if ".." in parts else re.sub(r"\\(.)", r"\1", "/".join(plain))
    return "" if ".." in parts else "/".join(parts)


def check(text: str) -> None:
    """Raises ValueError for one that can't be matched, without compiling it."""
    if "literal" not in (spec := parse(text)).magic:
        _regex(spec.path, "glob" in spec.magic)


def matcher(texts: Sequence[str], otherwise: Callable[[str], bool] = bool) -> Callable[[str], bool]:
    """Whether a path from the top matches. `otherwise` serves if they only exclude. Raises ValueError."""
    specs = list(map(parse, texts))
    wanted = [_test(spec) for spec in specs if "exclude" not in spec.magic] or [otherwise]
    unwanted = [_test(spec) for spec in specs if "exclude" in spec.magic]
    return lambda path: any(test(path) for test in wanted) and not any(test(path) for test in unwanted)


def applies(texts: Sequence[str], path: str) -> bool:
    """For whoever only shows. With no pathspec, or a bad one, it is False."""
    try:
        return bool(texts) and matcher(texts)(path)
    except ValueError:
        return False


def _test(spec: Pathspec) -> Callable[[str], bool]:
    if spec.path.startswith("/") or ".." in spec.path.split("/"):
        raise ValueError(_("it is outside the project"))
    fold = str.lower if "icase" in spec.magic else str
    whole = fold(spec.path.removeprefix("./"))
    folder = "" if whole in ("", ".") else whole.removesuffix("/") + "/"
    is_plain = "literal" in spec.magic or _WILDCARDS.isdisjoint(whole)
    search = None if is_plain else compiled(f"(?s)^{_regex(whole, 'glob' in spec.magic)}$")
    start = "" if is_plain else whole[: min(whole.index(sign) for sign in _WILDCARDS if sign in whole)]

    def test(path: str) -> bool:
        if f"{(path := fold(path))}/".startswith(folder):
            return True
        return bool(search and path.startswith(start) and search(path.encode(errors="replace")))

    return test


def _regex(glob: str, stops_at_slash: bool) -> str:
    one, found, at = "[^/]" if stops_at_slash else ".", "", 0
    glob += "**" if glob.endswith("/") else ""
    while at < len(glob):
        sign, end = glob[at], at + 1
        if sign == "*":
            end = len(glob) - len(glob[at:].lstrip("*"))
            is_whole_part = (
                end - at > 1 and glob[at - 1 : at] in ("", "/") and glob[end : end + 1] in ("", "/")
            )
            if is_whole_part and end < len(glob):
                found, end = found + "(?:.*/)?", end + 1
            else:
                found += ".*" if is_whole_part else f"{one}*"
        elif sign == "[":
            signs, end = _bracket(glob, end)
            found += f"[{signs}/]" if stops_at_slash and signs[0] == "^" else f"[{signs}]"
        elif sign == "\\" and end < len(glob):
            found, end = found + _itself(glob[end]), end + 1
        else:
            found += one if sign == "?" else _itself(sign)
        at = end
    return found


def _bracket(glob: str, at: int) -> tuple[str, int]:
    """What a bracket that opens before this place holds, and the place after it."""
    found = "^" if glob[at : at + 1] in ("!", "^") else ""
    start = at = at + len(found)
    while at < len(glob):
        if glob[at] == "]" and at > start:
            return found, at + 1
        if glob.startswith("[:", at) and (end := glob.find(":]", at + 2)) > 0:
            found, at = found + glob[at : end + 2], end + 2
        elif glob[at] == "-" and at > start and glob[at + 1 : at + 2] != "]":
            found, at = found + "-", at + 1
        else:
            at += glob[at] == "\\" and at + 1 < len(glob)
            found, at = found + _itself(glob[at]), at + 1
    raise ValueError(_("a [ is not closed"))


def _itself(sign: str) -> str:
    return f"\\{sign}" if sign.isascii() and not sign.isalnum() else sign
