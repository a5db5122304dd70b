"""The names in sentences, and the names that code defines."""

import random

import pytest

from git_alltoone.stale.marks import may_name_code
from git_alltoone.text.definitions import defined_in
from git_alltoone.text.mentions import paths_in, symbols_in, tells_of_removal


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("Keep it in src/store.py.", ["src/store.py"]),
        ("See ./src/store.py:42, (lib/) and .env", ["src/store.py", "lib/", ".env"]),
        (r"On Windows: src\db\store.py", ["src/db/store.py"]),
        ("The **Makefile** and [this](docs/a.md#top)", ["Makefile", "docs/a.md"]),
        ("Lint src/legacy/**/*.js and *.py", ["src/legacy/"]),
        ("app/(shop)/[id]/page.tsx", ["app/(shop)/[id]/page.tsx"]),
        ("Счета лежат в данные/счета.csv, а не в «база»", ["данные/счета.csv"]),
        ("Not https://example.com/src/a.py or version 1.2", []),
    ],
)
def test_paths(text, paths):
    assert paths_in(text) == paths


def test_a_path_with_spaces_or_among_chinese_words():
    assert "docs/Old Plan.md" in paths_in("Read `docs/Old Plan.md` first")
    assert "src/store.py" in paths_in("逻辑放在src/store.py里")
    assert "文档/计划.md" in paths_in("先看 文档/计划.md。")


@pytest.mark.parametrize(
    "text", ["/etc/app/config.py", "~/app/config.py", "../app/config.py", "$HOME/app/config.py"]
)
def test_a_path_outside_the_project_is_none_of_its_own(text):
    assert paths_in(f"It reads {text}") == []


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("Call save_all, then `flush` or close()", ["save_all", "flush", "close"]),
        ("InvoiceStore.save and MAX_RETRIES", ["InvoiceStore", "save", "MAX_RETRIES"]),
        ("用chargeCard扣款", ["chargeCard"]),
        ("Use SQL for the file(s) in src/my_store.py. Then stop", []),
    ],
)
def test_symbols(text, symbols):
    assert symbols_in(text) == symbols


@pytest.mark.parametrize(
    ("text", "tells"),
    [
        ("Drop the old `src/a.py`", True),
        ("Use b.py instead of a.py", True),
        ("a.py will be removed", True),
        ("Удалить файл a.py", True),
        ("a.py будет удалён", True),
        ("删除 a.py", True),
        ("a.py已弃用", True),
        ("Never delete a.py", False),
        ("Не удалять a.py", False),
        ("不要删除a.py", False),
        ("Remove duplicates in a.py", False),
        ("Replace b.py with a.py", False),
    ],
)
def test_a_sentence_that_tells_of_the_removal(text, tells):
    assert tells_of_removal(text, "a.py") == tells


@pytest.mark.parametrize(
    "line",
    [
        "async def the_name(self):",
        "class the_name(Base):",
        "the_name: int = 3",
        "export default async function the_name() {",
        "export const the_name = () => {",
        "  async the_name(id: string): Promise<void> {",
        "  the_name(a, b) {",
        "func (s *Store) the_name(id int) error {",
        "type the_name struct {",
        "pub(crate) fn the_name<T>(x: T) {",
        "pub struct the_name {",
        "static const char *the_name(int fd)",
        "the_name(int fd)",
        "#define the_name 3",
        "    public List<Item> the_name(String id) throws IOException {",
        "  def self.the_name",
        "the_name() {",
        "CREATE TABLE IF NOT EXISTS the_name (",
    ],
)
def test_a_definition(line):
    assert defined_in([line]) == {"the_name"}


@pytest.mark.parametrize(
    "line",
    [
        "from library import the_name",
        "import { the_name } from 'library'",
        "    return the_name(x)",
        "    the_name(x)",
        "    result = the_name(x)",
        "        the_name=5,",
        "    struct the_name *p;",
        "    if (the_name(x)) {",
        "    throw new the_name(x);",
    ],
)
def test_a_use_is_no_definition(line):
    assert "the_name" not in defined_in([line])


def test_the_quick_look_passes_over_no_text_that_names_code():
    chance = random.Random(1)
    pieces = [*'./\\`_()"«» *-:#@', "a", "Make", "file", "Bc", "ABC", "py", "9", "::", "файл", "文件"]
    texts = ["".join(chance.choices(pieces, k=chance.randint(1, 6))) for __ in range(5000)]
    naming = [text for text in texts if paths_in(text) or symbols_in(text)]
    assert len(naming) > 500 and [text for text in naming if not may_name_code(text)] == []
    assert not may_name_code("Ship the export, then rest.")
