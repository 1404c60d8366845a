"""Several searches as one table."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from protdex.indexer.errors import ProtdexError
from protdex.lookup.genes.gene import Gene
from protdex.lookup.rows import Rows
from protdex.lookup.search.excerpts import SentenceHit
from protdex.lookup.search.hits import Hit
from protdex.lookup.search.search import FormCount, Search, SetAside


class Summary(NamedTuple):
    """The counts for one name of a gene list, and the gene that it was taken for."""

    query: str
    symbol: str
    articles: int
    mentions: int
    set_aside: int
    status: str  # gene, ambiguous or unknown name; empty for a strict search
    candidates: tuple[str, ...]
    identifiers: tuple[str, ...]
    taxon: str = ""
    name: str = ""  # the gene's full name
    subject: int = 0  # articles in which it has this role
    mention: int = 0
    tool: int = 0


class Association(NamedTuple):
    """A protein mentioned with the query, and one sentence that has both."""

    query: str
    name: str
    association: float
    articles: int
    all_articles: int
    article: str
    sentence: str


def summary_of(search: Search) -> Summary:
    """A search's counts, and the gene that it was taken for."""
    gene, others = search.gene, search.meaning.candidates
    candidates = (gene.symbol,) if gene and len(others) == 1 else tuple(each.symbol for each in search.candidates)
    status = "" if search.options.get("strict") else "gene" if gene else "ambiguous" if candidates else "unknown name"
    counts = len(search), search.mentions, search.set_aside
    symbol, _, identifiers, taxon, name = gene or Gene("", [], [])
    by_role = search.roles().values()
    return Summary(search.query, symbol, *counts, status, candidates, tuple(identifiers), taxon, name, *by_role)


def _associations(search: Search, most: int | None) -> Iterator[Association]:
    from protdex.lookup.search.related import related

    return (
        Association(*row[:5], row.sentences[0].article, row.sentences[0].sentence) for row in related(search, most, 1)
    )


def _matrix(searches: Iterable[Search]) -> Rows[Any]:
    """Only articles with some hit have a column. Those that share an id are told apart by their sources."""
    rankings, labels = {}, dict[int, tuple[str, str]]()
    for search in searches:
        rankings[search.query] = search.ranking.articles, search.ranking.mentions
        labels |= {
            number: (hit.article, hit.source)
            for number, hit in zip(search.ranking.articles.tolist(), search.hits(), strict=True)
        }
    columns, shared = np.array(sorted(labels)), Counter(article for article, _ in labels.values())

    def row(query: str) -> tuple[Any, ...]:
        cells = np.zeros(len(columns), np.int64)
        cells[np.searchsorted(columns, rankings[query][0])] = rankings[query][1]
        return query, *cells.tolist()

    headers = (
        article if shared[article] == 1 else f"{article} ({source})" for _, (article, source) in sorted(labels.items())
    )
    return Rows.of(tuple, map(row, rankings), ("query", *headers))


def tabulate(searches: Iterable[Search], view: str = "articles", most_related: int | None = 25) -> Rows[Any]:
    """Rows of `articles`, `sentences`, `forms`, `set-aside`, `summary`, `related` or `matrix`."""
    match view:
        case "articles":
            return Rows.of(Hit, (row for each in searches for row in each.hits()))
        case "sentences":
            return Rows.of(SentenceHit, (row for each in searches for row in each.sentences()))
        case "forms":
            return Rows.of(FormCount, (row for each in searches for row in each.forms()))
        case "set-aside":
            return Rows.of(SetAside, (row for each in searches for row in each.set_aside_articles()))
        case "summary":
            return Rows.of(Summary, map(summary_of, searches))
        case "related":
            return Rows.of(Association, (row for each in searches for row in _associations(each, most_related)))
        case "matrix":
            return _matrix(searches)
    raise ProtdexError(
        f"There is no view {view!r}. Use articles, sentences, forms, set-aside, summary, related or matrix."
    )
