"""Whether two lines may be one item in different words."""

import re

from git_alltoone.model.items import Item

_WORD = r"[^\W\u3000-\u9fff]+|\w"  # Chinese goes by its characters.
_ALIKE = 0.9


def _words(item: Item) -> set[str]:
    return set(re.findall(_WORD, item.text.casefold()))


def shares_a_word(old: Item, new: Item) -> bool:
    return any(len(word) > 3 or word >= "\u3000" for word in _words(old) & _words(new))


def shares_most(old: Item, new: Item) -> bool:
    return 2 * len(_words(old) & _words(new)) > len(_words(old))


def is_alike(old: Item, new: Item) -> bool:
    """Whether it says the same with words added, cut or corrected."""
    fewer, more = sorted((set(re.findall(_WORD, item.line.casefold())) for item in (old, new)), key=len)
    if fewer <= more:
        return 2 * len(fewer) >= len(more)
    if len(fewer - more) > 2 or any(word.isdecimal() for word in fewer ^ more):
        return False
    from difflib import SequenceMatcher  # Slow to import, and seldom needed.

    return SequenceMatcher(None, old.line[:300].casefold(), new.line[:300].casefold()).ratio() >= _ALIKE
