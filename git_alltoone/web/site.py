"""The Flask application: its guards, its pages, and how their text is made safe."""

import secrets
from importlib import import_module
from textwrap import dedent
from typing import Any

from flask import Flask, Response, g, redirect, request
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException
from werkzeug.local import LocalProxy
from werkzeug.wrappers import Response as Answer

from git_alltoone.formats.details_file import read_claim
from git_alltoone.locale import _, language, pgettext, speaking
from git_alltoone.locale.terms import term
from git_alltoone.memory.details import marks_of
from git_alltoone.model.errors import Refusal
from git_alltoone.model.findings import Broken
from git_alltoone.project.language import language_at
from git_alltoone.web import access, actions, forms, text
from git_alltoone.web.labels import label
from git_alltoone.web.request import Visit, Visits, as_refusal, page, visit

_ROOMS = (
    "briefing",
    "tasks",
    "decisions",
    "guards",
    "recall",
    "history",
    "settings",
    "upkeep",
    "pull_requests",
)
_FORM_BYTES = 1024 * 1024

_REFUSED = "Refused. Open the whole address that `git alltoone ui` printed; it is new at every start.\n"


def make_site(root: str, door: access.Door) -> Flask:
    class Site(Flask):
        def wsgi_app(self, *call: Any) -> Any:
            with speaking(lambda: language_at(root)):
                return super().wsgi_app(*call)

    site = Site(__name__)
    site.config.update(MAX_CONTENT_LENGTH=_FORM_BYTES, MAX_FORM_MEMORY_SIZE=_FORM_BYTES)
    site.jinja_options = {
        "finalize": text.shown,
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    site.jinja_env.globals.update(
        token=door.token,
        here=LocalProxy(visit),
        _=_,
        pgettext=pgettext,
        term=term,
        label=label,
        field_values=forms.field_values,
        marks_of=marks_of,
        read_claim=lambda line: read_claim(line, ()),
        language=language,
        once=lambda: secrets.token_hex(8),
    )
    site.jinja_env.filters.update(
        fingerprint=forms.fingerprint,
        as_sent=forms.as_sent,
        prose=text.prose,
        cut=text.cut,
        moment=text.moment,
        time_of_day=text.time_of_day,
        dedent=dedent,
    )
    rooms = {room: import_module(f"git_alltoone.{room}.page") for room in _ROOMS}
    visits = Visits(root, rooms["briefing"].look)

    @site.before_request
    def admit() -> Answer | None:
        if not door.is_foreign(request):
            if door.has_token(request):
                g.visit = Visit(visits)
                return None
            if door.takes_ticket(request):
                return redirect(door.url, 303)
        return Response(_REFUSED, 403, mimetype="text/plain")

    @site.after_request
    def protect(response: Response) -> Response:
        response.headers.update(access.HEADERS)
        return response

    @site.url_defaults
    def carry_token(endpoint: str, values: dict[str, Any]) -> None:
        values["token"] = door.token

    @site.errorhandler(Refusal)
    @site.errorhandler(OSError)
    def refused(error: Refusal | OSError) -> tuple[str, int]:
        visit().refusal = as_refusal(error)
        is_report = isinstance(error, Broken) and request.method != "POST"
        return page("base.html"), 200 if is_report else 409

    @site.errorhandler(HTTPException)
    def failed(error: HTTPException) -> tuple[str, int]:
        cause = _("there is no such page") if error.code == 404 else f"{error.name}: {error.description}"
        visit().refusal = Refusal(f"{error.code} {cause}")
        return page("base.html"), error.code or 500

    for module in (actions, *rooms.values()):
        site.register_blueprint(module.pages)
    return site
