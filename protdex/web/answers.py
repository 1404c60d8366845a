"""What all views share: the index that they ask, and the ways to answer."""

import io
import re
from collections.abc import Callable
from typing import Any, BinaryIO

from flask import Blueprint, Response, abort, current_app, g, jsonify, request, send_file

import protdex
from protdex.lookup.output.labels import file_name
from protdex.web.addresses import search_options
from protdex.web.served import HERE, ServedIndex

site = Blueprint("site", __name__)

_ARTICLE_FIELDS = "id", "title", "pmid", "pmcid", "doi", "year", "journal", "authors", "source", "text"
_MEDIA_TYPES = {
    "csv": "text/csv",
    "html": "text/html",
    "ris": "application/x-research-info-systems",
    "bib": "application/x-bibtex",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_AS_ON_PAGES = {"--column": "“Column”", "--section": "the sections", "--strict": "“Strict”", "--role": "the role"}


def served() -> ServedIndex:
    """The index with the server's settings."""
    its: ServedIndex = current_app.config["SERVED"]
    return its


def index() -> "protdex.Index":
    """The one state of the index that this request reads."""
    if "index" not in g:
        g.index, g.is_outdated = served().current()
    its: protdex.Index = g.index
    return its


def options() -> "protdex.SearchOptions":
    """The request's search options, with the server's."""
    return search_options() | {"workers": HERE, "dictionary": served().dictionary}


def query() -> str:
    """The name that is searched for, if any."""
    return request.args.get("q", "").strip()


def ask() -> "protdex.Search":
    """The request's search."""
    if not query():
        abort(400, "There is no name to search for. Give one, as in ?q=p53.")
    return index().ask(query(), **options())


def is_api() -> bool:
    """Whether the request wants JSON."""
    return request.path.startswith("/api/")


def _plain(value: Any) -> Any:
    """JSON would write a named tuple as a list."""
    if isinstance(value, protdex.Article):
        return {field: getattr(value, field) for field in _ARTICLE_FIELDS}
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def answer(template: str, data: dict[str, Any]) -> Response:
    """A view's data as JSON or as a page, by the request's path."""
    if is_api():
        return jsonify(_plain(data))
    return Response(current_app.config["PAGES"].get_template(template).render(data))


def failure(message: str | None, status: int) -> Response:
    """An error. Where it names an option of the command line, it names the page's field instead."""
    response = answer(
        "error.html", {"error": re.sub("|".join(_AS_ON_PAGES), lambda its: _AS_ON_PAGES[its[0]], message or "")}
    )
    response.status_code = status
    return response


def download(subject: str, ending: str, write: Callable[[BinaryIO], object]) -> Response:
    """A file that is named for what it is about, such as p53-articles.csv."""
    file, suffix = io.BytesIO(), ending.rpartition(".")[2]
    file.write("\ufeff".encode() * (suffix == "csv"))  # without it, Excel reads NF-κB in a local code page
    write(file)
    file.seek(0)
    return send_file(file, _MEDIA_TYPES[suffix], as_attachment=True, download_name=file_name(subject, ending))
