import pytest

from git_alltoone.text import packages
from git_alltoone.text.packages import COMMON, OTHER, OWN, Place

MANIFESTS = {"packages/web", "packages/web/plugin", "apps/web", "packages/api", "api/libs/api"}
FILES = [*(f"{folder}/package.json" for folder in MANIFESTS), "packages/api/src/db/a.py", "docs/api/a.md"]
has_manifest = MANIFESTS.__contains__


@pytest.mark.parametrize(
    ("paths", "prefix"),
    [
        (["packages/web/plugin/"], "plugin: "),
        (["packages/web/src/web/**/*.ts"], "packages/web: "),
        (["apps/web/README.md", ":!packages/api"], "apps/web: "),
        (["packages/api"], "packages/api: "),
        (["api/libs/api/src"], "libs/api: "),
        (["docs/api/a.md"], "docs/api: "),
        (["tools/db/*.sql"], "db: "),
        (["packages/w*"], "packages: "),
        (["счета", "a: b, c"], "a:b,c, счета: "),
        (["*.md", "README.md", ":!apps"], ""),
    ],
)
def test_a_line_names_its_packages_and_reads_back(paths, prefix):
    found = packages.packages_in(paths, has_manifest, lambda path: path.endswith(".md"))
    assert packages.prefix_of(packages.name_of(one, FILES, has_manifest) for one in found) == prefix
    assert packages.read_line(f"{prefix}Fix: this", paths) == (found, prefix, "Fix: this")


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("Web: Go", "Go"),
        ("packages/web: Go", "Go"),
        ("web：升级", "升级"),
        ("web:build fails", "web:build fails"),
        ("api: Go", "api: Go"),
        ("web", "web"),
        ("web: ", "web: "),
    ],
)
def test_a_typed_prefix_is_not_repeated(typed, words):
    assert packages.without_typed(typed, ["packages/web"]) == words


@pytest.mark.parametrize(
    ("text", "paths", "standing"),
    [
        ("web: Go", ["packages/web/src"], OWN),
        ("web: Go", ["apps/web"], OTHER),
        ("web: Go", [], COMMON),
        ("plugin: Go", ["packages/web/plugin"], OTHER),
        ("packages: Go", ["packages"], COMMON),
        ("api, web: Go", ["packages/api", "packages/web"], OWN),
        ("Use tabs", ["packages/web/src/*.ts"], OWN),
        ("Use tabs", ["packages/api"], OTHER),
        ("Use tabs", ["packages/api", "*.ts"], COMMON),
        ("Use tabs", [".github/workflows"], COMMON),
        ("Use tabs", [":(bad", "../out"], COMMON),
    ],
)
def test_whose_an_item_is(text, paths, standing):
    assert Place("packages/web", has_manifest).standing(text, paths) == standing
