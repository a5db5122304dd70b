"""One piece of the past, and the terms that it is found by. Pure."""

import re
import unicodedata

from git_alltoone.model.notes import COMMIT
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.terms import is_unspaced, stem, words
from git_alltoone.text.word_lists import FILLERS

SHORT_ID = 8

_COMPOUND = re.compile(r"(?<![A-Za-z0-9])[A-Za-z][A-Za-z0-9]*+(?:(?:_++|[-.]|::)[A-Za-z0-9]++)++")
_URL = re.compile(r"\b(?:https?|ftp)://[!-~]+")
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|(?<=[。！？；])|\n\s*")


class Passage(NamedTuple):
    """A commit's message, a turn of a chat, or something recorded."""

    id: str
    kind: str
    text: str  # Its first sentence is its title.
    time: float = 0
    day: str = ""
    thread: str = ""  # The chat.
    refers_to: str = ""  # The commit that it reverts, or the user's message that it answers.


class Terms(NamedTuple):
    """Each in the order of the text, with spaces between."""

    title: str
    body: str
    code: str = ""  # Of the paths and symbols that a commit changed.


class Entry(NamedTuple):
    row: int
    passage: Passage
    terms: Terms


def terms_of(passage: Passage) -> Terms:
    if passage.kind == COMMIT:
        title, _, body = passage.text.partition("\n")
    else:
        title, body = [*_SENTENCE_END.split(passage.text, 1), ""][:2]
    return Terms(" ".join(telling_terms(title)), " ".join(telling_terms(body)))


def telling_terms(text: str) -> list[str]:
    return [*map(stem, telling_words(text)), *compounds(text)]


def telling_words(text: str) -> list[str]:
    """Of Chinese, the pairs of characters, and a character only where it stands alone."""
    found = [word for word in words(_without_urls(text)) if word not in FILLERS]
    if text.isascii():
        return [word for word in found if len(word) > 1]
    pairs = [word for word in found if len(word) > 1 and not (is_unspaced(word) and _has_filler(word))]
    return pairs or [word for word in found if is_unspaced(word)]


def compounds(text: str) -> dict[str, str]:
    """`max_retries`, `max-retries` and `maxRetries` are one term, beside those of their parts."""
    found = (name for name in _COMPOUND.findall(_without_urls(text)) if len(name) > 4)
    return {stem(re.sub(r"[-_.:]", "", name).lower()): name for name in found}


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def visible(text: str) -> str:
    """Without what steers a terminal, and what a model would read though no person sees it."""
    text = text.replace("\r\n", "\n").replace("\t", " ")
    if text.replace("\n", "").isprintable():
        return text
    text = re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]", "", text)
    return "".join(
        c if c == "\n" or c.isprintable() else "" if unicodedata.category(c) == "Cf" else " " for c in text
    )


def _without_urls(text: str) -> str:
    return _URL.sub(" ", text) if "://" in text else text


def _has_filler(pair: str) -> bool:
    return pair[0] in FILLERS or pair[1] in FILLERS
