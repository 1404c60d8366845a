"""Each view gathers its data once, and gives it as a page or, under /api/, as JSON."""

import io
from itertools import islice
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, current_app, jsonify, redirect, request, send_file, send_from_directory
from flask.typing import ResponseReturnValue

import protdex
from protdex.indexer.inputs.uploads import MOST_TEXT_BYTES
from protdex.lookup.output.templating import TEMPLATES
from protdex.web.addresses import changed, number, search_options

site = Blueprint("site", __name__)

_HERE = protdex.Workers(jobs=1)  # a process with threads must not fork
_PER_PAGE, _SENTENCES, _RELATED, _SET_ASIDE = 20, 3, 25, 100
# Python would ask the Windows registry, which often calls a script text/plain, and browsers then refuse to run it.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_READING_LISTS = {"ris": ("ris", "application/x-research-info-systems"), "bib": ("bibtex", "application/x-bibtex")}
_ARTICLE_FIELDS = "id", "title", "pmid", "pmcid", "doi", "year", "journal", "authors", "source", "text"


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
    if request.path.startswith("/api/"):
        return jsonify(_plain(data))
    return Response(current_app.config["PAGES"].get_template(template).render(data))


def _index() -> "protdex.Index":
    index: protdex.Index = current_app.config["INDEX"]
    return index


def _query() -> str:
    return request.args.get("q", "").strip()


def _ask() -> "protdex.Search":
    if not _query():
        abort(400, "There is no name to search for. Give one, as in ?q=p53.")
    options = search_options()
    options["workers"] = _HERE
    return _index().ask(_query(), **options)


@site.get("/api/info", endpoint="home_json")
@site.get("/")
def home() -> Response:
    """The front page, with the index's size and its commonest proteins."""
    common = _index().complete("", 18, workers=_HERE)
    return answer("home.html", {"index": _index().snapshot().info(), "common": common})


@site.get("/api/complete")
def complete() -> Response:
    """The protein names that start as the query does."""
    return jsonify(names=_index().complete(_query(), number("most", 10, 100), workers=_HERE))


@site.get("/api/search", endpoint="search_json")
@site.get("/search")
def search() -> ResponseReturnValue:
    """One page of a search's articles."""
    if request.endpoint == "site.search" and "" in request.args.values():
        return redirect(changed("search" if _query() else "home"))  # an address to share, without the empty fields
    found, page, size = _ask(), number("page", 1, 10**6), number("per_page", _PER_PAGE, 200)
    part = slice((page - 1) * size, page * size)
    excerpts = found.excerpts(part, number("sentences", _SENTENCES, 1000))
    filters, unfiltered = found.emptied_by()
    is_explained = len(found) or found.set_aside or filters
    return answer(
        "search.html",
        {
            "query": found.query,
            "gene": found.gene,
            "candidates": [each for each in found.candidates if each != found.gene],
            "alternatives": found.alternatives(),
            "articles": len(found),
            "mentions": found.mentions,
            "set_aside": found.set_aside,
            "suggestions": [] if is_explained else protdex.suggestions(found),
            "without_filters": unfiltered if filters else None,
            "forms": found.forms(),
            "years": found.years(),
            "page": page,
            "pages": -(-len(found) // size),
            "hits": [hit._asdict() | {"sentences": sentences} for hit, sentences in excerpts],
        },
    )


@site.get("/search.csv")
def download() -> Response:
    """All rows of one view of a search, as CSV."""
    view, file = request.args.get("view", "articles"), io.BytesIO()
    rows = protdex.tabulate([_ask()], view)
    file.write("\ufeff".encode())  # without it, Excel reads NF-κB in a local code page
    protdex.write(rows, file, "csv")
    file.seek(0)
    return send_file(file, "text/csv", as_attachment=True, download_name=f"protdex-{view}.csv")


@site.get("/search.bib", endpoint="bibtex", defaults={"suffix": "bib"})
@site.get("/search.ris", endpoint="ris", defaults={"suffix": "ris"})
def reading_list(suffix: str) -> Response:
    """All articles of a search, for a reference manager."""
    (format, media_type), file = _READING_LISTS[suffix], io.BytesIO()
    protdex.write_reading_list([_ask()], file, format)
    file.seek(0)
    return send_file(file, media_type, as_attachment=True, download_name=f"protdex-articles.{suffix}")


@site.get("/api/related", endpoint="related_json")
@site.get("/related")
def related() -> Response:
    """The proteins that are mentioned with the query."""
    rows = protdex.related(_ask(), number("most", _RELATED, 200), number("sentences", _SENTENCES, 10, least=0))
    return answer("related.html", {"query": _query(), "related": rows})


@site.get("/api/set-aside", endpoint="set_aside_json")
@site.get("/set-aside")
def set_aside() -> Response:
    """The first articles that have a name of the query and are no hit, each with a sentence and the reason."""
    found = _ask()
    rows = list(islice(found.set_aside_articles(), number("most", _SET_ASIDE, 1000)))
    return answer("set_aside.html", {"query": found.query, "articles": found.set_aside, "set_aside": rows})


@site.get("/api/article", endpoint="article_json")
@site.get("/article")
def article() -> Response:
    """One article with its names marked."""
    name = request.args.get("id", "")
    articles = _index().articles(name, request.args.get("source"))
    if not articles:
        abort(404, f"The index has no article {name!r}. Search for a protein to find its articles.")
    found = _ask() if _query() else None
    return answer(
        "article.html",
        {
            "articles": list(protdex.tag(articles, workers=_HERE).articles()),
            "sought": [found.spans(each) if found is not None else [] for each in articles],
        },
    )


@site.get("/tag")
def tag_form() -> Response:
    """The form for pasting or uploading a text."""
    return answer("tag.html", {})


@site.post("/api/tag", endpoint="tag_json")
@site.post("/tag")
def tag() -> Response:
    """A pasted or uploaded text with its names marked."""
    upload, text = request.files.get("file"), request.form.get("text", "")
    if upload and upload.filename:
        articles, problems = protdex.read_upload(upload.stream, upload.filename)
    elif len(text.encode()) > MOST_TEXT_BYTES:
        abort(413)
    elif text.strip():
        articles, problems = [protdex.Article(text.encode(), "", "Pasted text", given_id="text")], []
    else:
        abort(400, "There is nothing to mark. Paste some text or choose a file.")
    if not articles:
        abort(400, " ".join(map(str, problems)) or "That file holds no article. Choose another.")
    marked = list(protdex.tag(articles, workers=_HERE).articles())
    return answer("tag.html", {"articles": marked, "problems": problems})


@site.get("/article.css")
def article_style() -> Response:
    """The style sheet that the pages share with the stand-alone HTML file."""
    return send_from_directory(TEMPLATES, "article.css", mimetype=_MEDIA_TYPES[".css"])


def static_file(filename: str) -> Response:
    """A script, style sheet or icon."""
    media_type = _MEDIA_TYPES.get(Path(filename).suffix)
    return send_from_directory(Path(__file__).with_name("static"), filename, mimetype=media_type)
