"""Finds the marked messages in the source. As a program, it brings the catalogs up to date with them."""

import ast
import sys
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog, pofile
from jinja2 import Environment, nodes

PACKAGE = Path(__file__).parents[2] / "git_alltoone"
LOCALES = {"ru": "ru", "zh": "zh_Hans"}

# For each marker, the places among its arguments of the context, the text and its plural.
_MARKERS = {
    "_": (None, 0, None),
    "N_": (None, 0, None),
    "verb": (None, 1, None),
    "pgettext": (0, 1, None),
    "ngettext": (None, 0, 1),
}


class Use(NamedTuple):
    context: str
    text: str
    plural: str
    where: str
    marker: str
    values: set[str]


@cache
def trees():
    return {path: ast.parse(path.read_text("utf-8")) for path in sorted(PACKAGE.rglob("*.py"))}


def _calls():
    """Of plain names, each with its literal arguments and the names of its keywords."""
    for path, tree in trees().items():
        for call in ast.walk(tree):
            if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
                texts = [arg.value if isinstance(arg, ast.Constant) else "" for arg in call.args]
                yield path, call.lineno, call.func.id, texts, {keyword.arg for keyword in call.keywords}
    for path in sorted(PACKAGE.rglob("*.html")):
        for call in Environment().parse(path.read_text("utf-8")).find_all(nodes.Call):
            if isinstance(call.node, nodes.Name):
                texts = [arg.value if isinstance(arg, nodes.Const) else "" for arg in call.args]
                yield path, call.lineno, call.node.name, texts, {keyword.key for keyword in call.kwargs}


@cache
def uses():
    found = []
    for path, line, name, texts, values in _calls():
        if name in _MARKERS:
            context, text, plural = (dict(enumerate(texts)).get(at, "") for at in _MARKERS[name])
            where = f"{path.relative_to(PACKAGE).as_posix()}:{line}"
            found += [Use(context, text, plural, where, name, values)] if text else []
    return found


def read(lang, data=None):
    """The translations, by context and English text. One with plurals is a tuple."""
    catalog = pofile.read_po(BytesIO(path_of(lang).read_bytes() if data is None else data))
    return {(m.context or "", m.id[0] if m.pluralizable else m.id): m.string for m in catalog if m.id}


def path_of(lang):
    return PACKAGE / "locale" / f"{lang}.po"


def written(lang, translations):
    """Sorted, and with no places, dates or comments, so that two branches' catalogs merge."""
    catalog, file = Catalog(locale=LOCALES[lang]), BytesIO()
    for context, text, plural in sorted({use[:3] for use in uses()}, key=lambda key: (key[1], key)):
        known = translations.get((context, text), "")
        if plural and isinstance(known, str):
            known = ("",) * catalog.num_plurals
        catalog.add((text, plural) if plural else text, known, context=context or None).flags.clear()
    pofile.write_po(file, catalog, width=0, omit_header=True)
    header = (
        f'msgid ""\nmsgstr ""\n"Language: {lang}\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n'
        f'"Plural-Forms: {catalog.plural_forms}\\n"\n\n'
    )
    return header.encode() + file.getvalue().rstrip() + b"\n"


def missing(lang):
    known = read(lang)
    return [use for use in uses() if not all(forms(known.get(use[:2], "")))]


def forms(translation):
    return (translation,) if isinstance(translation, str) else translation


def main():
    for lang in LOCALES:
        path_of(lang).write_bytes(written(lang, read(lang)))
    lines = [f"{lang}.po lacks {use.text!r}, of {use.where}" for lang in LOCALES for use in missing(lang)]
    return "\n".join(lines) or None


if __name__ == "__main__":
    sys.exit(main())
