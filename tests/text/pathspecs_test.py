import pytest

from git_alltoone.text.pathspecs import from_the_top, matcher

FILES = [
    "a.py",
    "A.md",
    "src/a.py",
    "src/b.js",
    "src/web/c.py",
    "srcs/d.py",
    "док/文件.txt",
    "x[1].py",
    "x1.py",
]
SPECS = [
    *(
        ["src"],
        ["src/"],
        ["."],
        ["*.py"],
        ["src/*.py"],
        ["src/*"],
        ["s*"],
        ["?.py"],
        ["src/[ab].*"],
        ["x[1].py"],
    ),
    *(["src/[!a].js"], ["x[[:digit:]].py"], ["x\\[1].py"], ["док/*"], ["src/**"], ["sr"], ["*/web"]),
    *([":(glob)*.py"], [":(glob)src/*"], [":(glob)**/*.py"], [":(glob)src/**/*.py"], [":(literal)x[1].py"]),
    *([":(icase)a.MD"], [":/src"], [":!src"], ["src", ":^*.js"], ["*.py", ":(exclude,glob)src/*.py"]),
]


def test_pathspecs_match_what_git_matches(world):
    repo = world.plain()
    repo.git("init", "--quiet")
    for path in FILES:
        repo.write(path, "")
    repo.git("add", ".")
    for specs in SPECS:
        listed = repo.git("ls-files", "-z", "--", *specs).stdout.split("\0")[:-1]
        assert sorted(filter(matcher(specs), FILES)) == sorted(listed), specs


def test_two_stars_also_match_no_folder():
    assert list(filter(matcher(["src/**/*.py"]), FILES)) == ["src/a.py", "src/web/c.py"]


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("*.py", "src/*.py"),
        (".", "src"),
        ("..", "."),
        ("../lib/", "lib/"),
        (":/a", "a"),
        ("!web", ":!src/web"),
    ],
)
def test_a_pathspec_is_from_the_folder_in_which_it_was_typed(typed, stored):
    assert from_the_top(typed, "src") == stored


@pytest.mark.parametrize("text", ["a[b", ":(attr:x)a", ":(glob", "../a", "/etc", "[z-a]"])
def test_a_bad_pathspec_has_a_cause(text):
    with pytest.raises(ValueError, match=r"\w"):
        matcher([text])
