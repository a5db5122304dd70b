"""Who is answered: only a holder of the token, under a loopback name, coming from no other site."""

import secrets

from flask import Request

ADDRESS = "127.0.0.1"

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With no-referrer, a browser would send our own forms with the Origin "null".
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Door:
    """The token stays in the URL, since a cookie would go to every other port on this machine too."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.token = secrets.token_hex(16)
        self._ticket = secrets.token_hex(16)
        self._unused = [self._ticket]

    @property
    def url(self) -> str:
        return f"http://{ADDRESS}:{self.port}/?token={self.token}"

    @property
    def one_time_url(self) -> str:
        """For a browser's command line, which the machine's other users can read."""
        return f"http://{ADDRESS}:{self.port}/?ticket={self._ticket}"

    def is_foreign(self, request: Request) -> bool:
        """Another Host is a name that was pointed at us, and another Origin is a page that isn't ours."""
        host = request.headers.get("Host", "").lower()
        ours = {f"{name}:{self.port}".removesuffix(":80") for name in (ADDRESS, "localhost")}
        return host not in ours or request.headers.get("Origin", f"http://{host}") != f"http://{host}"

    def has_token(self, request: Request) -> bool:
        return _same(request.args.get("token", ""), self.token)

    def takes_ticket(self, request: Request) -> bool:
        try:
            return _same(request.args.get("ticket", ""), self._ticket) and bool(self._unused.pop())
        except IndexError:
            return False


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
