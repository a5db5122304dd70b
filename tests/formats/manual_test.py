"""The examples in docs/formats.md are together one healthy memory."""

import re

from git_alltoone.formats.record_file import record_file
from git_alltoone.model import names
from git_alltoone.model.settings import DEFAULTS
from tests.world import SOURCE

PAGE = (SOURCE / "docs/formats.md").read_text("utf-8")


def test_the_examples_are_a_healthy_memory(world):
    examples = dict(re.findall(r"(?ms)^## (\S+)\n\n```\w+\n(.*?)^```", PAGE))
    assert examples.keys() == set(names.MEMORY) - {names.CONVENTIONS}
    folder = world.plain()
    assert all(record_file(examples.pop(names.RECORDS)).records)  # Only a part of one, so it is left out.
    for name, text in {**examples, "loans.py": ""}.items():
        folder.write(name, text)
    assert (folder.codes(), folder.tasks()) == ([], ["Print labels", "Lend bicycles"])


def test_the_page_gives_every_limit_with_its_default():
    limits = {key.removeprefix("limits."): str(value) for key, value in DEFAULTS.items() if "limits." in key}
    assert dict(re.findall(r"`(\w+)` (\d+)", PAGE)) == limits
