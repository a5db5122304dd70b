import re

from git_alltoone.model.settings import LANGUAGES
from git_alltoone.recall.about import WAYS
from git_alltoone.search.documents import SEARCHED_KINDS
from git_alltoone.settings.page import GROUPS
from git_alltoone.web.text import words
from tests.world import SOURCE


def test_every_language_has_every_word_with_the_same_blanks():
    tables = [
        {key: set(re.findall(r"{\w*}", text)) for key, text in words(lang).items()} for lang in LANGUAGES
    ]
    assert all(table == tables[0] for table in tables)


def test_every_word_that_a_page_asks_for_exists():
    templates = "".join(path.read_text("utf-8") for path in SOURCE.glob("git_alltoone/web/templates/*"))
    asked = set(re.findall(r"""(?:say|heading)\(["']([\w.]*[^\W_])["']""", templates))
    asked |= set(re.findall(r"""drawer\(["']([\w.]*\w)["']""", templates))
    asked |= set(re.findall(r"""forms\.field\(id, "\w+", "([\w.]+)\"""", templates))
    asked |= set(re.findall(r"""forms\.button\([^,]+, [^,]+, [^,]+, "([\w.]+)\"""", templates))
    assert len(asked) > 150
    asked |= {f"setting.{key}" for keys in GROUPS.values() for key in keys}
    asked |= {f"kind.{kind}" for kind in SEARCHED_KINDS}
    asked |= {f"recall.by_{way}" for way in WAYS}
    assert asked - words("en").keys() == set()
