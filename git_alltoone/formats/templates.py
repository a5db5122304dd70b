"""What each memory file starts as."""

import os

from git_alltoone.formats import decision_table, json_text, state, vocabulary
from git_alltoone.formats.list_file import HOW, SECTIONS
from git_alltoone.model import names
from git_alltoone.model.items import DECISION, FOLDED

_FRONT = '---\nproject: ""\nversion: 1\nupdated: ""\nchat_ref: ""\nsource: manual\n---\n'


def empty_file(name: str, lang: str) -> str:
    if name == names.STATE:
        return json_text.rewrite("", {"format": state.FORMAT, **state.EMPTY})
    if name == names.HANDOFF:
        bodies = {DECISION: decision_table.write_head(lang), HOW: vocabulary.lines("texts", "how", lang)}
        sections = [[f"# {_heading(role, lang)}", *bodies.get(role, [])] for role in SECTIONS[name]]
        return _FRONT + "".join("\n" + "\n".join(lines) + "\n" for lines in sections)
    key = {names.DECISIONS: "decisions", names.QUESTIONS: "questions"}.get(name) or name[8:-3]
    parts = ["# " + vocabulary.word("texts", f"title.{key}", lang)]
    if name in (names.BACKLOG, names.ARCHIVE, names.CONVENTIONS, names.DETAILS):
        parts.append(vocabulary.word("texts", f"intro.{key}", lang))
    subheadings = {names.DECISIONS: (FOLDED,), names.BACKLOG: SECTIONS[names.BACKLOG]}.get(name, ())
    parts += [f"## {_heading(role, lang, name)}" for role in subheadings]
    return "\n\n".join(parts) + "\n"


def document(name: str) -> str:
    """One of the texts that are written whole into the user's files."""
    with open(os.path.join(os.path.dirname(__file__), "documents", name), encoding="utf-8") as file:
        return file.read()


def _heading(role: str, lang: str, name: str = names.HANDOFF) -> str:
    # "Current state" is the handoff's own name for the key files; elsewhere the plainer one serves.
    plainer = name == names.BACKLOG and role == "file"
    return vocabulary.word("headings", role, lang, variant=plainer)


def local_protocol() -> str:
    """The block of AGENTS.md, for an agent that has the tool, and whose memory is in no file that it sees."""
    steps = document("agents_block.md").partition("**Without the tool**")[0].partition("**Write silently**")
    head = (
        "This memory is local: it is in none of the project's files or commits, and must stay out of them. "
        "Never run `init` unasked, which would publish it."
    )
    rest = steps[2].replace(' "create AllToOne for this project", `init`;', "")
    return f"{head}\n\n{steps[1]}{rest.rstrip()}"
