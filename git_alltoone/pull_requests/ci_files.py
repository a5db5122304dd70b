"""The text of the CI files for each hosting site, and how to know one of them again."""

import json
import os
import re
from collections.abc import Mapping
from textwrap import indent

from git_alltoone.model.digest import digest

GITHUB, GITEA, FORGEJO, GITLAB = SITES = ("github", "gitea", "forgejo", "gitlab")

# A site runs the workflows in the first of its folders that exists, and no others.
FOLDERS = {
    GITHUB: (".github/workflows",),
    GITEA: (".gitea/workflows", ".github/workflows"),
    FORGEJO: (".forgejo/workflows", ".gitea/workflows", ".github/workflows"),
}
CHECK, GATHER = WORKFLOWS = ("alltoone-check.yml", "alltoone-gather.yml")
GITLAB_MAIN, GITLAB_JOBS = ".gitlab-ci.yml", ".gitlab/alltoone.yml"
GITLAB_INCLUDE = f"include:\n  - local: {GITLAB_JOBS}\n"
PATHS = (*(f"{folder}/{name}" for folder in FOLDERS[FORGEJO] for name in WORKFLOWS), GITLAB_JOBS, GITLAB_MAIN)

# Their runners' own images vary. This one has the Node.js that actions need, and a git that is new enough.
_CONTAINER = "container:\n  image: node:22-bookworm"
_RUNNERS = {
    GITHUB: "runs-on: ubuntu-latest",
    GITEA: f"runs-on: ubuntu-latest\n{_CONTAINER}",
    FORGEJO: f"runs-on: docker\n{_CONTAINER}",
}
# From v6 on, the action keeps its token where git doesn't find it on other sites' runners.
_CHECKOUT = {GITHUB: "actions/checkout@v7", GITEA: "actions/checkout@v5", FORGEJO: "actions/checkout@v5"}
# A merge queue waits for every required check, and gives no base_ref. Only GitHub has the event.
_WITH_QUEUE = {
    "events": "[pull_request, merge_group]",
    "queued_on": "QUEUED_ON: ${{ github.event.merge_group.base_sha }}",
    "base": "${QUEUED_ON:-origin/$BRANCH}",
}
_WITHOUT_QUEUE = {"events": "pull_request", "queued_on": "", "base": "origin/$BRANCH"}
_PYTHON = "- name: Install Python\n  run: apt-get update -qq && apt-get install -qq --yes python3-venv"
_API = (
    "PULLS: ${{ github.api_url }}/repos/${{ github.repository }}/pulls\n"
    "TOKEN: ${{ secrets.ALLTOONE_TOKEN || github.token }}"
)
_HEADING = "# Written by `git alltoone ci`, which asks before it replaces your edits. Checksum: "
_PACKAGE = re.compile(r"(?m)^ *ALLTOONE_PACKAGE: *(.*?)\r?$")
_BLANK = re.compile(r"(?m)^( *)@(\w+)@\n|@(\w+)@")


def workflows(site: str, protected: bool, package: str) -> dict[str, str]:
    """For a site that runs Actions, by file name. `package` is YAML, as `as_yaml` or `package_in` give it."""
    parts = _parts(site, protected, package, "open_pull_request.sh") | {
        **(_WITH_QUEUE if site == GITHUB else _WITHOUT_QUEUE),
        "runner": _RUNNERS[site],
        "checkout": _CHECKOUT[site],
        "python": "" if site == GITHUB else _PYTHON,
        "permissions": "contents: write" + "\npull-requests: write" * protected,
        "api": _API * protected,
    }
    templates = {CHECK: "actions_check.yml", GATHER: "actions_gather.yml"}
    return {name: signed(_filled(template, parts)) for name, template in templates.items()}


def gitlab_jobs(protected: bool, package: str) -> str:
    return signed(_filled("gitlab_jobs.yml", _parts(GITLAB, protected, package, "open_merge_request.sh")))


def as_yaml(package: str) -> str:
    return json.dumps(package, ensure_ascii=False)


def package_in(text: str) -> str:
    """Empty if the file names none."""
    return found[1] if (found := _PACKAGE.search(text)) and found[1] != as_yaml("") else ""


def signed(text: str) -> str:
    """The package is left out of the checksum, since users are meant to change it."""
    return f"{_HEADING}{digest(_PACKAGE.sub('', text).encode(), 4)}\n{text}"


def is_unedited(text: str) -> bool:
    """Whether some release wrote this file, and nobody has changed it."""
    text = text.replace("\r\n", "\n")
    return text == signed(text.partition("\n")[2])


def _parts(site: str, protected: bool, package: str, propose: str) -> dict[str, str]:
    parts = {"site": site, "package": package, "propose": _filled(propose, {})}
    parts["let_it_push"] = _filled("let_gitlab_push.sh", {}) if site == GITLAB else ""
    gather = _filled("gather_on_a_branch.sh" if protected else "gather_and_push.sh", parts)
    install = _filled("install.sh", {"site": site + " --protected" * protected})
    return parts | {"install": install, "gather": gather}


def _filled(template: str, parts: Mapping[str, str]) -> str:
    """A blank that stands alone on its line takes any number of lines, at its indent."""

    def part(blank: re.Match[str]) -> str:
        if blank[3]:
            return parts[blank[3]]
        return indent("".join(f"{line}\n" for line in parts[blank[2]].splitlines()), blank[1])

    with open(os.path.join(os.path.dirname(__file__), "templates", template), encoding="utf-8") as file:
        return _BLANK.sub(part, file.read())
