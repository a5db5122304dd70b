"""The words of the file formats in English, Russian and Chinese."""

import json
import os
from functools import cache, lru_cache

from git_alltoone.model.fields import FIELDS
from git_alltoone.model.settings import LANGUAGES

with open(os.path.join(os.path.dirname(__file__), "vocabulary.json"), "rb") as _file:
    _WORDS: dict[str, dict[str, dict[str, list[str]]]] = json.loads(_file.read())
_WORDS["fields"] |= {
    row.name: {lang: own.split(", ") for lang, own in zip(LANGUAGES, row.labels.split(" / "), strict=True)}
    for row in FIELDS
}


def word(group: str, name: str, lang: str, variant: int = 0) -> str:
    return _WORDS[group][name][lang][variant]


def lines(group: str, name: str, lang: str) -> list[str]:
    return _WORDS[group][name][lang]


def has(group: str, name: str) -> bool:
    return name in _WORDS[group]


def spellings(group: str, name: str) -> list[str]:
    return [text for texts in _WORDS[group][name].values() for text in texts]


def meaning(group: str, text: str) -> str:
    """The name that `text` spells, in any language, case or decoration; else the empty string."""
    return _reading(group, text)[0]


def language(group: str, text: str) -> str:
    """The one language in which `text` is a word of the group; else the empty string."""
    return _reading(group, text)[1]


@lru_cache(1000)
def _reading(group: str, text: str) -> tuple[str, str]:
    return _readings(group).get(_bare(text), ("", ""))


@cache
def _readings(group: str) -> dict[str, tuple[str, str]]:
    readings: dict[str, tuple[str, str]] = {}
    for name, languages in _WORDS[group].items():
        for lang, texts in languages.items():
            marked = [text for text in texts if "(" in text or "（" in text or "/" in text]
            for text in (*map(_bare, marked), *map(_letters, texts)):
                shared = readings.get(text, (name, lang))[1] != lang
                readings[text] = name, "" if shared else lang
    return readings


def _bare(text: str) -> str:
    """The letters alone, up to a remark in brackets or after a slash."""
    text = " ".join(text[:200].split())
    return _letters(text.partition("(")[0].partition("（")[0].partition(" / ")[0])


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)).casefold().replace("ё", "е")
