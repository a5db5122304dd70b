"""The names that lines of source code define, in the common languages and with no parser.

A name that the code only uses, such as a library's, is left out: its last use going away says nothing of it.
"""

import re

SOURCE_FILES = (
    "c cc cpp cxx h hh hpp m mm cs java kt kts scala groovy gradle swift dart go rs zig py pyi rb php"
    " pl pm lua ex exs js jsx mjs cjs ts tsx vue svelte sh bash zsh ps1 sql proto graphql"
)

_NAME = r"([A-Za-z_]\w{2,79})\b"
_MODIFIERS = (
    r"(?:(?:export|default|declare|pub(?:\(\w+\))?|public|private|protected|internal|static|final|abstract|sealed"
    r"|async|unsafe|const|extern|inline|open|override|suspend|data|case|partial|readonly|typedef|local) )*"
)
_KEYWORDS = (
    r"(?:defp?|defmodule|class|fn|func|fun|function\*?|trait|interface|type|module|object|record|protocol|message"
    r"|macro_rules!|sub|const|let(?: mut)?|var|val|export|readonly|# *define"
    r"|(?i:create (?:table|view|function)(?: if not exists)?))"
)
_STATEMENT = (
    r"(?!(?:return|else|new|await|yield|throw|raise|assert|if|elif|for|while|with|switch|case|go|defer)\b)"
)
_NO_TYPE = r"(?!(?:char|int|long|short|unsigned|float|double|void|auto|bool|struct|\w+_t) |\w+ ?[*&])"
_FORMS = (
    rf"[ \t]*{_MODIFIERS}{_KEYWORDS}[ \t]+(?:\([^)\n]*\) *|\w+\.)?{_NO_TYPE}{_NAME}",
    rf"[ \t]*{_MODIFIERS}(?:struct|enum|union) {_NAME}(?! +[*a-z])",
    # An assignment, and not a keyword argument.
    rf"[ \t]*(?:(?:self|this|exports|module\.exports|\w+\.prototype)\.|@)?{_NAME}(?:: [^=\n]+)? +:?= ",
    rf"{_NAME}=",
    # A function or a constant with its type before it.
    rf"[ \t]*{_STATEMENT}(?:[A-Za-z_][\w:<>,\[\]?]*[ \t*&]+){{1,6}}(?:\w+::)?{_NAME}(?:\(|(?:\[\w*\])? = )",
    # A function with its type on the line above, or with none.
    rf"{_NAME}\([^;\n]*$",
    rf"[ \t]*{_STATEMENT}{_NAME} ?\([^()'\"\n]*\)(?:: [^=\n]+)? \{{",
    rf"[ \t]*{_NAME}: (?:async )?function\b",
    rf"(?:typedef [^;(\n]*[ *]|\}} *){_NAME};",
)
_DEFINITION = re.compile(rf"^(?:{'|'.join(_FORMS)})", re.MULTILINE | re.ASCII)


def defined_in(lines: list[str]) -> set[str]:
    """A long line is taken for generated code."""
    text = "\n".join(line for line in lines if len(line) < 300)
    return {found[found.lastindex or 0] for found in _DEFINITION.finditer(text)}
