"""Listening, on loopback alone."""

import os
import socket
import threading
import webbrowser
from collections.abc import Callable

from werkzeug.serving import WSGIRequestHandler, make_server

from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.web.access import ADDRESS, Door
from git_alltoone.web.site import make_site


class _Quiet(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: object) -> None:
        """A request's line holds the token and the user's searches."""


def serve(root: str, port: int, with_browser: bool, announce: Callable[[str], None]) -> None:
    """Until it is interrupted. Port 0 is any free one."""
    try:
        listener = socket.create_server((ADDRESS, port))
    except OSError as error:
        message = _("can't listen on port {port}: {cause}", port=port, cause=os.strerror(error.errno or 0))
        fix = _("give another with --port, or leave --port out to take any free one")
        raise Refusal(message, fix) from None
    with listener:
        door = Door(listener.getsockname()[1])
        site = make_site(root, door)
        server = make_server(ADDRESS, door.port, site, True, request_handler=_Quiet, fd=listener.fileno())
        announce(door.url)
        if with_browser:  # Some browsers don't return until they are closed.
            threading.Thread(target=webbrowser.open, args=(door.one_time_url,), daemon=True).start()
        server.serve_forever()
