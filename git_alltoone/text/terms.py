"""Text as the terms that the index holds: Snowball stems, bare Korean nouns, Chinese characters and pairs."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from git_alltoone.text.word_lists import BASE_FORMS, KOREAN_ENDINGS

# Han and kana, which are written without spaces.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003134f"
_SIGNS = {"++": "pp", "#": "sharp"}
_LONGEST = 64  # Longer runs are hashes and encoded data. Their start is enough to find them.


def words(text: str) -> Iterator[str]:
    """In lower case. `parseConfig` gives its parts as well as itself."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\u0301", "").replace("ё", "е").replace("Ё", "Е")
    if "++" in text or "#" in text:  # So that C++ and C# are more than a C.
        text = re.sub(r"(?i)\b([cfg])(\+\+|#)", lambda m: f"{m[1]} {m[1].lower()}{_SIGNS[m[2]]} ", text)
    for word in re.findall(r"[^\W_]+", text):
        if word.islower() and word.isascii():
            yield word
        elif max(word) < "\u3040":
            yield from _cased(word)
        else:
            for place, run in enumerate(re.split(f"([{_UNSPACED}]+)", word)):
                if place % 2:
                    yield from (run[at:end] for at in range(len(run)) for end in _ends(at, len(run)))
                else:
                    for part in filter(None, re.split("([가-힣]+)", run)):
                        yield from _korean(part) if "가" <= part[0] <= "힣" else _cased(part)


def terms(text: str) -> list[str]:
    return [stem(word) for word in words(text)]


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    if len(word) > _LONGEST or not word.isalpha():
        return word[:_LONGEST]
    if word.isascii():
        return _stemmer("english")(BASE_FORMS.get(word, word))
    return _stemmer("russian")(word) if "а" <= word[-1] <= "я" else word


def is_unspaced(term: str) -> bool:
    return "\u3040" <= term[0] <= "\u9fff" or term[0] >= "\U00020000"


def are_related(one: str, other: str) -> bool:
    """Forms that the stemmer leaves apart: `postgr` and `postgresql`, not `data` and `database`."""
    shorter, longer = sorted((len(one), len(other)))
    shared = next((at for at in range(shorter) if one[at] != other[at]), shorter)
    if shared == shorter:
        return one != other and longer - shorter <= shared - 2
    # Russian changes the end of a root as it inflects.
    return shared >= (6 if one.isascii() else 4) and shorter - shared <= 2 and longer - shared <= 3


def _cased(word: str) -> list[str]:
    if not word.isascii() and max(word) < "\u0370":  # Latin, where people often leave the accents out.
        word = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    if word[1:].islower() or word.isupper() or not word.isascii():
        return [word.casefold()]
    parts = re.findall(r"[A-Z]?[a-z]{2,}\d*|[A-Z]{2,}(?![a-z])", word)
    return [part.lower() for part in (word, *(parts if len(parts) > 1 else ()))]


def _korean(word: str) -> list[str]:
    """Without its particles. What leaves one syllable may be a part of the noun, so then both are given."""
    bare = word[:_LONGEST]
    while cuts := [cut for end in KOREAN_ENDINGS if (cut := bare.removesuffix(end)) not in (bare, "")]:
        if len(shortest := min(cuts, key=len)) == 1:
            return [min((cut for cut in cuts if len(cut) > 1), key=len, default=bare), shortest]
        bare = shortest
    return [bare]


def _ends(at: int, length: int) -> range:
    return range(at + 1, min(at + 2, length) + 1)


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    import Stemmer  # type: ignore[import-not-found]

    # A stemmer keeps the word it is working on, so threads can't share one.
    return lambda word: str(Stemmer.Stemmer(language, 0).stemWord(word))
