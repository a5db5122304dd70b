"""Rough likeness between short texts, for the commands that have no time to load a stemmer. Pure."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from git_alltoone.model.items import Item
from git_alltoone.text.terms import is_unspaced, words
from git_alltoone.text.word_lists import FILLERS

# What most tasks start with, whatever they are about.
_CHORES = ("add", "fix", "make", "use", "new", "добавить", "сделать", "исправить", "添加", "修复")
# What says for or against, whatever the subject.
_STANCES = (
    "never always only avoid prefer keep drop stop switch instead must using "
    "никогда всегда только использовать используем избегать отказаться перейти "
    "使用 不要 不用 永远 始终 采用 改用"
)
# What sort of thing a choice is, which says nothing of which one.
_SORTS = (
    r"(?i)\b(?:librar(?:y|ies)|package|module|framework|crate|gem|tool|plugin)s?\b|"
    r"\b(?:библиотек|пакет|модул|фреймворк|инструмент)\w*|框架|工具|库$"
)
_ALIKE = 0.6


def bearing_on(step: str, lessons: Sequence[Item], most: int) -> list[Item]:
    """The lessons that share most with the step. A word that few of them have counts for more."""
    texts = [
        f"{lesson.text} {lesson.reason} {lesson.fix} {lesson.topic}".casefold().replace("ё", "е")
        for lesson in lessons
    ]
    scores: dict[int, float] = {}
    for root in sorted(_roots(step[:500])) if lessons else ():
        holders = [at for at, text in enumerate(texts) if _starts_a_word(root, text)]
        for at in holders:
            scores[at] = scores.get(at, 0) + 1 / len(holders)
    return [lessons[at] for at in sorted(scores, key=lambda at: (scores[at], at), reverse=True)[:most]]


def on_subject(text: str, items: Sequence[Item], most: int) -> list[Item]:
    """Those that share its subject, the closest first."""
    shared = [shared_subject(text, item.text) for item in items]
    holders = [root for roots in shared for root in roots]
    scores = {at: sum(1 / holders.count(root) for root in roots) for at, roots in enumerate(shared) if roots}
    return [items[at] for at in sorted(scores, key=lambda at: (scores[at], at), reverse=True)[:most]]


def shared_subject(text: str, other: str) -> set[str]:
    """The telling words that they have in common, if those are at least half of the shorter one's."""
    own, theirs = _subject(text), _subject(other)
    return own & theirs if 2 * len(own & theirs) >= min(len(own), len(theirs)) else set()


def names_choice(text: str, rejected: str) -> bool:
    """Whether the text names what was ruled out. A reason may follow that."""
    choice = re.split(r"(?i)[:：,，(（;；]| [-–—] | because | for | потому | для |因为", rejected[:500])[0]
    if roots := _subject(re.sub(_SORTS, " ", choice)) or _subject(choice):
        return len(roots & _roots(text)) > _ALIKE * len(roots)
    return bool(short := set(words(choice)) - FILLERS - set(words(_STANCES))) and short <= set(words(text))


@lru_cache(10_000)
def _subject(text: str) -> set[str]:
    return _roots(text[:500]) - _stances()


@cache
def _stances() -> set[str]:
    return _roots(_STANCES)


def has_alike(text: str, others: Sequence[str]) -> bool:
    own = _roots(text)
    return any(
        other == text or len(own & (theirs := _roots(other))) > _ALIKE * len(own | theirs) for other in others
    )


def _roots(text: str) -> set[str]:
    telling = (word for word in words(text) if word not in FILLERS and word not in _CHORES)
    return {_root(word) for word in telling if len(word) > (1 if is_unspaced(word) else 2)}


def _root(word: str) -> str:
    root = word.removesuffix("ing").removesuffix("ed").rstrip("seiy") if word.isascii() else word
    root = root.rstrip("аеиоуыэюяйьмх")
    return (root if len(root) > 3 else word)[:6]


def _starts_a_word(root: str, text: str) -> bool:
    if root not in text or is_unspaced(root):
        return root in text
    before = text.split(root)[:-1]
    return any(not part[-1:].isalpha() or is_unspaced(part[-1]) for part in before)
