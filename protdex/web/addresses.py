"""From a URL's parameters to the options of a search, and from one view to the address of the next."""

import datetime
from functools import cache, lru_cache
from typing import Any, cast
from urllib.parse import quote_plus

from flask import abort, g, request, url_for

import protdex
from protdex.lookup.genes.gene_cells import split_names

_FLAGS = "strict", "family", "same_sentence"
_LISTS = {
    "and": "also",
    "not": "lacking",
    "beside": "beside",
    "without": "without",
    "form": "only_forms",
    "section": "sections",
    "species": "species",
    "role": "roles",
}
_OF_ONE_VIEW = "page", "id", "source", "view", "aside", "corrected", "only_in"
_OF_NAMES = "and", "not", "beside"
_SAID = {
    "form": "",
    "without": "dropping ",
    "where": "",
    "section": "",
    "species": "",
    "role": "",
    "from_year": "from ",
    "to_year": "to ",
}


def number(name: str, default: int, most: int, least: int = 1) -> int:
    """A parameter that is a whole number."""
    text = request.args.get(name, "").strip()
    if text and not (text.isdecimal() and len(text) < 10 and least <= int(text) <= most):
        abort(400, f"The parameter {name} is {text!r}. Give a whole number from {least} to {most}.")
    return int(text) if text else default


def _flag(name: str) -> bool:
    text = request.args.get(name, "").lower()
    if text not in ("", "0", "false", "1", "true"):
        abort(400, f"The parameter {name} is {text!r}. Give 1 or 0.")
    return text in ("1", "true")


def _date(name: str) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(text) if (text := request.args.get(name)) else None
    except ValueError:
        abort(400, f"The parameter {name} is not a date. Write it as 2026-12-31.")


def _names(parameter: str) -> list[str]:
    """A box may have several."""
    return [name for text in request.args.getlist(parameter) if text.strip() for name in split_names(text)]


def search_options() -> "protdex.SearchOptions":
    """The search options in this request. A form sends its empty fields too, and they ask for nothing."""
    given: dict[str, Any] = {name: _flag(name) for name in _FLAGS}
    given |= {option: list(filter(str.strip, request.args.getlist(name))) for name, option in _LISTS.items()}
    given |= {_LISTS[name]: _names(name) for name in _OF_NAMES}
    given |= {name: number(name, 0, datetime.MAXYEAR) for name in ("from_year", "to_year")}
    given |= {"where": request.args.get("where", "").strip(), "added_since": _date("added_since")}
    given["sort"] = request.args.get("sort") or ("relevance" if request.endpoint == "site.search" else None)
    return cast("protdex.SearchOptions", {name: value for name, value in given.items() if value})


@lru_cache(1 << 12)
def _encoded(name: str, value: object) -> str:
    values = value if isinstance(value, tuple) else [value]
    return "&".join(f"{quote_plus(name)}={quote_plus(str(each), errors='replace')}" for each in values)


class _Addresses:
    """The addresses that lead on from one request. A page may have thousands."""

    def __init__(self) -> None:
        given = ((name, tuple(filter(None, its))) for name, its in request.args.lists() if name not in _OF_ONE_VIEW)
        self._kept = {name: _encoded(name, its) for name, its in given if its}
        self._path = cache(lambda view, format: url_for(f"site.{view}", format=format))

    def changed(self, view: str, /, format: object = None, **changes: object) -> str:
        parameters = self._kept.copy()
        for name, value in changes.items():
            parameters[name] = _encoded(name, tuple(value) if isinstance(value, list) else value) if value else ""
        return f"{self._path(view, format)}?{'&'.join(filter(None, parameters.values()))}".removesuffix("?")


def changed(view: str, /, **changes: object) -> str:
    """The address of a view of this request's search, with some parameters replaced. None drops one."""
    addresses: _Addresses = g.get("addresses") or g.setdefault("addresses", _Addresses())
    return addresses.changed(view, **changes)


def search_url(name: str, **options: Any) -> str:
    """The address of a new search."""
    return url_for("site.search", q=name, **options)


def gene_url(view: str, name: str, **changes: object) -> str:
    """The address of a view of one gene of this request's list. A `beside` adds to those that the list has."""
    changes = {parameter: value for parameter, value in changes.items() if value}
    if "beside" in changes:
        changes["beside"] = [*_names("beside"), changes["beside"]]
    return changed(view, q=name, name=None, list=None, **changes)


def tidied() -> str | None:
    """A better address for what the search form sent, if there is one.

    It has no empty fields and a parameter for each name. A query that differs from the one that the form `was` for
    starts without that one's options.
    """
    query, was = request.args.get("q", "").strip(), request.args.get("was")
    if "q" in request.args and not query:
        return url_for("site.home")
    if was is not None and was.strip() != query:
        return search_url(query)
    names = {parameter: _names(parameter) for parameter in _OF_NAMES}
    is_tidy = was is None and all(its == request.args.getlist(parameter) for parameter, its in names.items())
    return None if is_tidy and all(map(all, request.args.listvalues())) else changed("search", was=None, **names)


def described(query: str) -> str:
    """A search in a few words, for the name of a file: `p53 not MDM2 results`."""
    words = [query, *(name.replace("_", " ") for name in _FLAGS if _flag(name))]
    for parameter, before in ({name: f"{name} " for name in _OF_NAMES} | _SAID).items():
        words += [before + value for value in request.args.getlist(parameter) if value]
    return " ".join(words)
