"""The local page."""

import sys
from importlib.util import find_spec

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import show, tell
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.project.finding import KeptByOpenCode


@verb("ui [--port N] [--no-browser]", "See, search and tune the memory on a local page. Prints its URL")
def ui(call: Call) -> None:
    port = call.number("--port", 0, 0, 65535)
    if not find_spec("flask"):
        fix = _(
            'in a clone of git-alltoone, install it again with the extra: pip install ".[ui]" (with '
            "pipx: pipx inject git-alltoone flask)"
        )
        raise Refusal(_("the page needs Flask, from the extra git-alltoone[ui]"), fix)
    from git_alltoone.web.server import serve

    try:
        project = call.project()
    except KeptByOpenCode as kept:
        project = kept.project
    serve(project.code_root, port, not call.flag("--no-browser"), _announce)


def _announce(url: str) -> None:
    show(url)
    sys.stdout.flush()
    tell(_("the page is for this machine only, and for whoever has that address. Ctrl+C stops it"))
