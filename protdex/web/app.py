"""The WSGI application, and what it refuses."""

from collections.abc import Iterable
from pathlib import Path

from flask import Flask, Response, abort, request, url_for
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge, SecurityError

import protdex
from protdex.indexer.article import SECTIONS
from protdex.indexer.files.limits import MB
from protdex.indexer.inputs.uploads import MOST_TEXT_BYTES
from protdex.lookup.output import html
from protdex.lookup.output.templating import templates
from protdex.web import addresses, views

MOST_UPLOAD_BYTES = 50 * MB
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_ANIMALS = "human", "mouse", "rat", "zebrafish", "frog", "chicken", "fly", "worm"
_SPECIES = *_ANIMALS, "yeast", "plant", "bacteria", "virus"
_LIMITS = f"{MOST_TEXT_BYTES // MB} MB of text, in a file of up to {MOST_UPLOAD_BYTES // MB} MB"


def _refuse_cross_site_posts() -> None:
    """A browser says which site a form is on. A script says nothing, and needs no guard."""
    origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site", "none")
    foreign = site not in ("same-origin", "none") or (origin and origin.partition("://")[2] != request.host)
    if request.method == "POST" and foreign:
        abort(403, "That form was sent from another site. Use this server's own page.")


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _failure(message: str | None, status: int) -> Response:
    response = views.answer("error.html", {"error": message})
    response.status_code = status
    return response


def _foreign_host(_: SecurityError) -> Response:
    message = "This server does not answer to that host name. Start it with --allow-host NAME to add one.\n"
    return Response(message, 400, mimetype="text/plain")


def web_app(index: "protdex.Index", hosts: Iterable[str] = ()) -> Flask:
    """The pages as a WSGI application, for localhost, 127.0.0.1 and `hosts`. Call `index.prepare()` before threads."""
    app = Flask(__name__, static_folder=None)
    app.config.update(
        TRUSTED_HOSTS=["localhost", "127.0.0.1", *hosts],
        MAX_CONTENT_LENGTH=MOST_UPLOAD_BYTES,
        MAX_FORM_MEMORY_SIZE=MOST_TEXT_BYTES,
        INDEX=index,
        PAGES=templates(Path(__file__).with_name("templates")),
    )
    app.config["PAGES"].globals.update(
        html.PAGE_FUNCTIONS,
        request=request,
        url_for=url_for,
        changed=addresses.changed,
        search_url=addresses.search_url,
        marked_parts=protdex.marked_parts,
        SECTIONS=SECTIONS,
        SPECIES=_SPECIES,
        LIMITS=_LIMITS,
    )
    app.add_url_rule("/static/<filename>", "static", views.static_file)
    app.register_blueprint(views.site)
    app.before_request(_refuse_cross_site_posts)
    app.after_request(_with_headers)
    app.register_error_handler(SecurityError, _foreign_host)
    app.register_error_handler(protdex.ProtdexError, lambda error: _failure(str(error), 400))
    app.register_error_handler(HTTPException, lambda error: _failure(error.description, error.code))
    app.register_error_handler(
        RequestEntityTooLarge, lambda _: _failure(f"This page takes up to {_LIMITS}. Use `protdex tag` for more.", 413)
    )
    return app
