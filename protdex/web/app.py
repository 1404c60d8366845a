"""The WSGI application."""

import threading
from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from flask import Flask, Response, g, request, send_from_directory, url_for
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge, SecurityError

import protdex
from protdex.indexer.article import SECTIONS
from protdex.indexer.files.limits import MB
from protdex.indexer.inputs.uploads import MOST_TEXT_BYTES
from protdex.lookup.annotated.html import mark
from protdex.lookup.corrections.meanings import checked
from protdex.lookup.corrections.table import GivenCorrections
from protdex.lookup.genes.organisms import taxon_name
from protdex.lookup.mentions.role_names import ROLES
from protdex.lookup.output.report_files import levels
from protdex.lookup.output.templating import TEMPLATES, templates
from protdex.web import addresses, correcting, gene_lists, guards, reading, searching  # noqa: F401 (they add views)
from protdex.web.answers import failure, site
from protdex.web.served import ServedIndex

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
# Python would ask the Windows registry, which often calls a script text/plain, and browsers then refuse to run it.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _foreign_host(_: SecurityError) -> Response:
    message = "This server does not answer to that host name. Start it with --allow-host NAME to add one.\n"
    return Response(message, 400, mimetype="text/plain")


def _static_file(filename: str) -> Response:
    """A script, style sheet or icon. Those that stand-alone files embed too lie with their templates."""
    is_own, media_type = filename.startswith(("site.", "icon.")), _MEDIA_TYPES.get(Path(filename).suffix, "text/plain")
    return send_from_directory(
        Path(__file__).with_name("static") if is_own else TEMPLATES, filename, mimetype=media_type
    )


def web_app(
    index: "protdex.Index",
    hosts: Iterable[str] = (),
    *,
    dictionary: "protdex.Dictionary | None" = None,
    corrections: GivenCorrections = None,
    who_corrects: guards.Correctors = "local",
) -> Flask:
    """The pages as a WSGI application, for localhost, 127.0.0.1 and `hosts`. Call `index.prepare()` before threads."""
    if who_corrects not in get_args(guards.Correctors):
        raise protdex.ProtdexError(f"who_corrects is {who_corrects!r}. Give local, anyone or nobody.")
    app = Flask(__name__, static_folder=None)
    pages = templates(
        Path(__file__).with_name("templates"),
        mark=mark,
        levels=levels,
        g=g,
        request=request,
        url_for=url_for,
        changed=addresses.changed,
        search_url=addresses.search_url,
        gene_url=addresses.gene_url,
        may_correct=guards.may_correct,
        just_made=correcting.just_made,
        taxon_name=taxon_name,
        SECTIONS=SECTIONS,
        SPECIES=_SPECIES,
        ROLES=ROLES,
        LIMITS=_LIMITS,
        MOST_ROWS=gene_lists.MOST_ROWS,
    )
    app.config.update(
        TRUSTED_HOSTS=[*guards.LOCAL_HOSTS, *hosts],
        MAX_CONTENT_LENGTH=MOST_UPLOAD_BYTES,
        MAX_FORM_MEMORY_SIZE=MOST_TEXT_BYTES,
        SERVED=ServedIndex(index, dictionary, checked(corrections, dictionary)),
        CORRECTORS=who_corrects,
        LONG_JOBS=threading.Semaphore(guards.MOST_LONG_JOBS),
        LISTS={},
        PAGES=pages,
    )
    app.add_url_rule("/static/<filename>", "static", _static_file)
    app.register_blueprint(site)
    app.before_request(guards.refuse_cross_site_posts)
    app.after_request(_with_headers)
    app.register_error_handler(SecurityError, _foreign_host)
    app.register_error_handler(protdex.ProtdexError, lambda error: failure(str(error), 400))
    app.register_error_handler(HTTPException, lambda error: failure(error.description, error.code))
    app.register_error_handler(
        RequestEntityTooLarge, lambda _: failure(f"A page takes up to {_LIMITS}. Use the command line for more.", 413)
    )
    return app


def warm_up(app: Flask) -> None:
    """Load the templates, tables and kernels that the first visitor would wait for."""
    client = app.test_client()
    for name in client.get("/api/info").get_json().get("common", [])[:1]:
        for path in ("/search", "/api/related", "/api/organisms"):
            client.get(path, query_string={"q": name})
        client.get("/genes", query_string={"name": [name, "no such gene"]})
    client.post("/tag", data={"text": "Human p53 binds MDM2."})
