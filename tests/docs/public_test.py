"""What scripts rely on is in the manual: every finding's code and every JSON key, and no others."""

import ast
import importlib
import re

import pytest

from git_alltoone.cli.help import public_verbs
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.settings import SETTINGS
from tests import busy
from tests.world import SOURCE, World

# Where each of these takes its code: at which position, or else as `code=`.
MAKERS = {"Finding": 0, "Unreadable": 2}


def sections(page):
    parts = re.split(r"(?m)^## (.*)", (SOURCE / "docs" / page).read_text("utf-8"))
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def spans(text):
    return re.findall(r"`([^`]+)`", text)


def rows(text):
    """The code spans in each cell of each row of the text's tables."""
    return [list(map(spans, line.split("|")[1:])) for line in text.splitlines() if line.startswith("|")]


KEYS = {tuple(spans(heading)): rows(text) for heading, text in sections("json.md").items()}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    made = World(tmp_path_factory.mktemp("busy")).project()
    busy.fill(made)
    busy.fill_newer(made)
    return made


def test_every_verb_that_prints_json_has_a_section_and_a_sample():
    verbs = [name for name, verb in public_verbs().items() if "--json" in verb.usage]
    verbs = {"import" if name.startswith("import ") else name for name in verbs}
    assert verbs == {verb for group in KEYS for verb in group}, "describe it in docs/json.md"
    assert verbs == (busy.CALLS | busy.NEWER_CALLS).keys(), "give it a call in tests/busy.py"


def test_the_keys_that_are_printed_are_those_in_the_manual(project):
    printed, described = set(), set()
    for verbs, table in KEYS.items():
        title = ", ".join(verbs)
        printed |= {(title, *pair) for verb in verbs for pair in busy.keys(busy.printed(project, verb))}
        for holders, keys, *_ in table:
            described |= {(title, holder, key) for holder in holders or [""] for key in keys}
    described |= {("config", "", name) for name in (*SETTINGS, "unpack_triggers")}
    assert sorted(printed - described) == [], "describe these in docs/json.md"
    assert sorted(described - printed) == [], "these are gone, or tests/busy.py has nothing that shows them"


def codes_made_by(makers):
    """Read from the source, since no one project has every fault."""
    found = set()
    for path in (SOURCE / "git_alltoone").rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(call, ast.Call) and (name := ast.unparse(call.func).split(".")[-1]) in makers:
                given = [*call.args[makers[name] :][:1], *(k.value for k in call.keywords if k.arg == "code")]
                found |= {value_of(node, path) for node in given if not is_passed_on(node)}
    return found


def is_passed_on(node):
    """The code of a finding that was made elsewhere, as in `error.code` or `Finding(*cached)`."""
    return isinstance(node, ast.Starred) or ast.unparse(node).endswith(".code")


def value_of(node, path):
    """Of a string or a module's constant. A code that is worked out as the program runs fails here."""
    if isinstance(node, ast.Constant):
        return node.value
    module = importlib.import_module(".".join(path.relative_to(SOURCE).with_suffix("").parts))
    return eval(ast.unparse(node), vars(module))


def test_the_codes_of_findings_are_those_in_the_manual():
    table = rows(sections("hooks.md")["What blocks a commit"])
    described = {span for row in table for span in row[0] if re.fullmatch(r"[a-z-]+", span)}
    made = codes_made_by(MAKERS) | {Unreadable("a file", "a cause").code}
    assert sorted(made - described) == [], "describe these in docs/hooks.md"
    assert sorted(described - made) == []


def test_the_codes_of_optimizes_own_questions_are_in_the_manual():
    made = codes_made_by({"Question": 0})
    assert made and made <= set(spans(sections("json.md")["`optimize`"]))
