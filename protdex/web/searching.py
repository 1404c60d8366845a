"""The views of one search. Each gathers its data once, and gives it as a page or, under /api/, as JSON."""

from typing import Any

from flask import Response, jsonify, redirect, request
from flask.typing import ResponseReturnValue

import protdex
from protdex.web.addresses import changed, described, number, tidied
from protdex.web.answers import answer, ask, download, index, is_api, query, served, site
from protdex.web.guards import long_job
from protdex.web.served import HERE

_PER_PAGE, _SENTENCES, _RELATED, _SET_ASIDE, _COMMON = 20, 3, 25, 100, 18


def _page(total: int, size: int) -> tuple[slice, dict[str, Any]]:
    page = number("page", 1, 10**6)
    return slice((page - 1) * size, page * size), {"page": page, "pages": -(-total // size)}


def _completions(start: str, most: int) -> list[str]:
    return index().complete(start, most, dictionary=served().dictionary, workers=HERE)


@site.get("/api/info", endpoint="home_json")
@site.get("/")
def home() -> Response:
    """The front page, with the index's size and its commonest proteins."""
    return answer("home.html", {"index": index().snapshot().info(), "common": _completions("", _COMMON)})


@site.get("/api/complete")
def complete() -> Response:
    """The protein names that start as the query does."""
    return jsonify(names=_completions(query(), number("most", 10, 100)))


@site.get("/api/search", endpoint="search_json")
@site.get("/search")
def search() -> ResponseReturnValue:
    """One page of a search's articles."""
    if not is_api() and (address := tidied()):
        return redirect(address)
    found = ask()
    if (genes := protdex.genes_in(found)) and not is_api():
        return redirect(changed("genes", q=None, form=None, name=genes))
    part, paging = _page(len(found), number("per_page", _PER_PAGE, 200))
    excerpts = found.excerpts(part, number("sentences", _SENTENCES, 1000))
    filters, unfiltered = found.emptied_by()
    is_explained = len(found) or found.set_aside or filters
    return answer(
        "search.html",
        {
            "query": found.query,
            "gene": found.gene,
            "organism": found.organism,
            "members": found.members(),
            "candidates": [each for each in found.candidates if each != found.gene],
            "alternatives": found.alternatives(),
            "genes": genes,
            "articles": len(found),
            "mentions": found.mentions,
            "set_aside": found.set_aside,
            "suggestions": [] if is_explained else protdex.suggestions(found),
            "unknown_filters": protdex.unknown_filters(found),
            "without_filters": unfiltered if filters else None,
            "roles": (found.without("roles") if found.options.get("roles") else found).roles(),
            "forms": found.forms(),
            "years": found.years(),
            **paging,
            "hits": [hit._asdict() | {"sentences": sentences} for hit, sentences in excerpts],
        },
    )


@site.get("/api/organisms")
def organisms() -> Response:
    """The organisms that the search can be narrowed to."""
    return answer("", {"query": query(), "organisms": protdex.by_organism(ask())})


@site.get("/search.csv")
@long_job
def table() -> Response:
    """All rows of one view of a search, as CSV."""
    view = request.args.get("view", "articles")
    rows = protdex.tabulate([ask()], view)
    return download(described(query()), f"{view}.csv", lambda file: protdex.write(rows, file, "csv"))


@site.get("/search.bib", endpoint="bibtex", defaults={"suffix": "bib"})
@site.get("/search.ris", endpoint="ris", defaults={"suffix": "ris"})
@long_job
def reading_list(suffix: str) -> Response:
    """All articles of a search, for a reference manager."""
    found, format = [ask()], {"bib": "bibtex"}.get(suffix, suffix)
    return download(
        described(query()), f"articles.{suffix}", lambda file: protdex.write_reading_list(found, file, format)
    )


@site.get("/api/related", endpoint="related_json")
@site.get("/related")
def related() -> Response:
    """The proteins that are mentioned with the query."""
    rows = protdex.related(ask(), number("most", _RELATED, 200), number("sentences", _SENTENCES, 10, least=0))
    return answer("related.html", {"query": query(), "related": rows})


@site.get("/api/set-aside", endpoint="set_aside_json")
@site.get("/set-aside")
def set_aside() -> Response:
    """One page of the articles that have a name of the query and are no hit, each with a sentence and the reason."""
    found = ask()
    part, paging = _page(found.set_aside, number("most", _SET_ASIDE, 1000))
    rows = list(found.set_aside_articles(part))
    return answer("set_aside.html", {"query": found.query, "articles": found.set_aside, "set_aside": rows, **paging})
