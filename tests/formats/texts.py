"""Hypothesis strategies for awkward text. FUZZ=50 runs every property fifty times as long, unseeded."""

import os

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from git_alltoone.model.settings import LANGUAGES

FUZZ = int(os.environ.get("FUZZ", "0"))


def examples(count):
    return settings(
        max_examples=count * (FUZZ or 1),
        derandomize=not FUZZ,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


PIECES = (
    *("~~", "None", "无"),
    *("2、", "3．", "[private]", "Fix:", "**Cause:** ", "Symptom: ", "解决：", "✅ ", "[-] "),
    *"|-—–`\\<>&#*_+~=()[]（）:：;.,!?\"'/ \t\n\r\0\x1b\x85\xa0\u2028\u3000\ufeff•✓😀",
    *(" — ", " - ", " -- ", "——", "``", "```", "~~~", "---", "**", "<!--", "-->", "<b>", "\\|", "<<<<<<< "),
    *("&#10;", "&mdash;", "&amp;", "[x]", "[ ] ", "1. ", "2)", "# ", "- ", "[2026-03-01] ", "2026-03-01 "),
    *("[May 5]", "(none)", "status: ", "статус: решён", "状态：", "Cause: ", "What", "Why", "Index", "](#"),
    *("a", "word", "слово", "决策", "7", "a.py", "TODO"),
)
pieces = st.sampled_from(PIECES)

# What `texts.clean` lets through.
texts = (
    st.lists(pieces | pieces | st.characters(codec="utf-8"), min_size=1, max_size=7)
    .map(lambda parts: "".join(parts).strip())
    .filter(bool)
)
optional_texts = st.just("") | texts
languages = st.sampled_from(LANGUAGES)

LINES = (
    *("- None", "2、支付"),
    *("-缓存", "- [ ] ~~off~~", "- ✅ sent", "### Later", "**Cause:** rust", "- Fix: oil"),
    *("", "", "", "text", "more text", "  indented", "\ttab", "    code", "(none)", "> quote", "Title"),
    *("# Goal", "# Current state", "# Key decisions", "# TODO", "# Open questions", "# Lessons", "# Notes"),
    *("## TODO", "## Archive", "## Done", "## Index", "### Part", "#", "===", "---", "***", "version: 2"),
    *("- a", "- b", "* c", "1. d", "-", "  - nested", "  - [ ] sub", "  - Cause: why", "- (none)", "— dash"),
    *("- [ ] a", "- [ ] b", "- [x] a", "[ ] bare", "- `a.py` — role", "- `a.py` — other", "- b.py - role"),
    *("- [2026-03-01] a — b", "- 01.03.2026 c - d", "- [2026-03-01] q? — status: paused"),
    *("- q? — status: resolved", "- [2026-03-01] task done: a", "<!-- moved up: 0123abcd -->"),
    "<!-- tidied: 0123abcd -->",
    *("| What | Why |", "|---|---|", "| a | b |", "| c | d | e |", "a | b", "| Date | What | Why |", "|"),
    *("```", "```sh", "  ```", "~~~", "<!--", "-->", "<!-- note -->"),
)
lines = st.sampled_from(LINES)
FRONT = "---\nversion: 1\nupdated: 2026-03-01T00:00:00+00:00\n---\n"


@st.composite
def documents(draw, lines=lines):
    """Markdown of any shape, with either line end, and perhaps no last one."""
    eol = draw(st.sampled_from(["\n", "\n", "\r\n"]))
    return eol.join(draw(st.lists(lines, max_size=14))) + draw(st.sampled_from([eol, eol, ""]))
