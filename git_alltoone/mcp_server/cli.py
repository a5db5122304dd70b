"""Serving memory to an agent's host."""

import os

from git_alltoone.cli.call import Call, verb
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.notes import PRIVATE


@verb("mcp [--scope work|group|private] [--advanced]", "Serve memory over MCP on stdio")
def mcp(call: Call) -> None:
    try:
        from git_alltoone.mcp_server.server import build
    except ImportError as error:
        fix = _("in a checkout of git-alltoone, run: pipx install --force '.[mcp]'")
        raise Refusal(_("the MCP server needs git-alltoone[mcp] ({error})", error=error), fix) from None
    build(os.getcwd(), call.value("--scope", PRIVATE), call.flag("--advanced")).run()
