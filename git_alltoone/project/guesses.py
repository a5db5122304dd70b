"""What a project's top level says about it: a goal and its key files, and never a decision."""

import html
import json
import re
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress

from git_alltoone.formats import markdown, vocabulary
from git_alltoone.model import names
from git_alltoone.model.items import FILE, Item
from git_alltoone.text.escaping import printable
from git_alltoone.text.secrets import find_secrets

MANIFESTS = (*names.MANIFESTS, "CMakeLists.txt", "requirements.txt", "Makefile")

# Of AsciiDoc and reStructuredText, with the lines that are indented under it.
_DIRECTIVE = r"(?m)^(?::[-\w]+!?:(?=\s)|\.\. |image:|\w+::|// ).*(?:\n[ \t]+\S.*)*"


def key_files(top_level: Iterable[str], lang: str) -> list[Item]:
    found = sorted(top_level, key=lambda name: (not name.lower().endswith(".md"), len(name), name))
    readme = [name for name in found if name.lower().partition(".")[0] == "readme"][:1]
    manifests = [name for name in MANIFESTS if name in found][:3]
    roles = dict.fromkeys(readme, "role.readme") | dict.fromkeys(manifests, "role.manifest")
    return [Item(FILE, name, vocabulary.word("texts", role, lang)) for name, role in roles.items()]


def goal_from(texts: Mapping[str, str], limit: int) -> str:
    """A manifest's description, or else the README's first sentence, or else its title."""
    readme = next((text for name, text in texts.items() if name not in MANIFESTS), "")
    described = [_description(name, text) for name, text in texts.items() if name in MANIFESTS]
    for text in (*described, *_openings(readme)):
        text = " ".join(printable(html.unescape(text)).split())
        if text and text != "Add your description here" and not find_secrets(text):
            return _shortened(text, limit)
    return ""


def language_of(text: str) -> str:
    counts = {
        "en": len(re.findall("[A-Za-z]", text)),
        "ru": 3 * len(re.findall("[а-яА-ЯёЁ]", text)),
        "zh": 6 * len(re.findall("[\u4e00-\u9fff]", text)),
    }
    return max(counts, key=counts.__getitem__)


def _description(name: str, text: str) -> str:
    with suppress(ValueError, AttributeError, RecursionError):
        data = tomllib.loads(text) if name.endswith(".toml") else json.loads(text)
        tables = (
            data,
            data.get("project", {}),
            data.get("package", {}),
            data.get("tool", {}).get("poetry", {}),
        )
        return next((t["description"] for t in tables if isinstance(t.get("description"), str)), "")
    return ""


def _openings(readme: str) -> list[str]:
    """The paragraphs under the title that are prose, and then the title."""
    body = re.sub(r"\A---\r?\n.*?\n---\r?\n", "", readme, flags=re.DOTALL)
    body = re.sub(r"(?m)^=+ (?=\w)", "# ", re.sub(_DIRECTIVE, "", body))
    sections = markdown.parse(body).sections
    titled = next((at for at, section in enumerate(sections) if section.title), 0)
    blocks = [block for section in sections[: titled + 2] for block in section.blocks]
    texts = [_plain(block.raw) for block in blocks if block.kind == markdown.PARAGRAPH]
    prose = [
        text for text in texts if (" " in text or len(text.encode()) > 2 * len(text)) and "|" not in text
    ]
    return [*prose, *(_plain(section.title) for section in sections[titled : titled + 1])]


def _plain(raw: str) -> str:
    text = markdown.unwrap(line.lstrip("> ") for line in raw[:2000].splitlines())
    text = re.sub(r"!\[[^]]*](\([^)]*\)|\[[^]]*])|<[^>]*>", "", text)
    text = re.sub(r"\[([^]]*)](\([^)]*\)|\[[^]]*])", r"\1", text)
    return re.sub(r"\*\*|__|`", "", text).strip(" *_=-")


def _shortened(text: str, limit: int) -> str:
    if len(text) > limit:
        text = re.split(r"(?<=[.!?]) |(?<=[。！？])", text)[0]
    if len(text) <= limit:
        return text
    cut = text[: limit - 1]
    return (cut.rpartition(" ")[0] if " " in cut[limit // 2 :] else cut).rstrip(" ,;:") + "…"
