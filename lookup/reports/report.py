"""A gene list with what an index has on each of its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from protdex.indexer.lazy import lazy
from protdex.indexer.native.ranges import pack_pairs
from protdex.indexer.store.snapshot import Snapshot
from protdex.lookup.genes.gene_lists import GeneList
from protdex.lookup.genes.name_keys import gene_key
from protdex.lookup.linking.queries import identified_by
from protdex.lookup.reports.together import MOST_COMPARED, Together, together
from protdex.lookup.search.excerpts import SentenceHit
from protdex.lookup.search.filters import SearchOptions
from protdex.lookup.search.hits import Hit
from protdex.lookup.search.query_batch import QueryBatch
from protdex.lookup.search.search import Search, query_batches, searches_of
from protdex.lookup.search.suggestions import suggestions
from protdex.lookup.search.views import Summary, summary_of

BEST = 3  # articles for each gene
_SPELLED_AGAIN = 20  # unknown names; a list with more has no slips, but something other than genes
_NAMED = 5  # candidates
_DATE = (
    "A spreadsheet has made a date of a symbol such as SEPT2 or MARCH1. Format the column as text, and type it again."
)


class ReportRow(NamedTuple):
    """A row of a user's list, with what was found for it."""

    row: int
    cells: tuple[str, ...]
    summary: Summary  # whose `status` may also be date or empty
    organism: str = ""
    best: tuple[Hit, ...] = ()
    evidence: SentenceHit | None = None  # from the best article
    doubt: str = ""  # why the row needs a look, if it does


def _candidates(search: Search) -> str:
    table, numbers = search.batch.known.table, search.meaning.candidates
    others = [each for each in numbers if each != search.meaning.gene]
    about = ((table.gene(each), table.organism_name(each)) for each in others[:_NAMED])
    named = (f"{gene.symbol} ({', '.join(filter(None, (its, *gene.identifiers[:1])))})" for gene, its in about)
    return ", ".join(name.removesuffix(" ()") for name in named) + " and others" * (len(others) > _NAMED)


def _doubt(search: Search, summary: Summary, with_spellings: bool) -> str:
    """A gene's own symbol and an identifier leave none."""
    if summary.status == "unknown name":
        near = suggestions(search) if with_spellings and not len(search) else []
        return "No known gene has this name, so it was sought as it is spelled." + f" Try {', '.join(near)}." * bool(
            near
        )
    if summary.status == "ambiguous":
        return f"It can mean {_candidates(search)}, so it was sought without synonyms. Give an identifier."
    if len(summary.candidates) < 2 or gene_key(summary.symbol) == gene_key(search.query):
        return ""
    if identified_by(search.query, search.batch.known.table):
        return ""
    return f"It was taken for {summary.symbol}, and is also a name of {_candidates(search)}."


def _evidence(batch: QueryBatch) -> dict[int, SentenceHit]:
    """By query, the sentence of its first hit that says most."""
    firsts = np.unique(batch.hit_starts)[:-1]
    queries, articles = batch.ranking.queries[firsts], batch.ranking.articles[firsts]
    order = articles.argsort(kind="stable")
    sentences = batch.sentences(batch.occurrences, pack_pairs(queries, articles)[order], 1)
    return {query: its[0] for query, its in zip(queries[order].tolist(), sentences, strict=True)}


class _Answers(NamedTuple):
    rows: dict[str, ReportRow]  # by query
    hits: dict[str, list[Hit]]
    last_batch: QueryBatch


@dataclass(frozen=True)
class Report:
    """The answer to a gene list on one commit of an index. Each part is worked out when it is first read."""

    snapshot: Snapshot
    genes: GeneList
    options: SearchOptions

    @lazy
    def _found(self) -> _Answers:
        rows, hits, unknown = dict[str, ReportRow](), dict[str, list[Hit]](), 0
        batch = QueryBatch(self.snapshot, [], self.options)
        queries = dict.fromkeys(each.name for each in self.genes.rows if not each.status)
        for batch in query_batches(self.snapshot, queries, self.options):
            evidence = _evidence(batch)
            for search in searches_of(batch):
                summary, its = summary_of(search), search.hits()
                unknown += summary.status == "unknown name" and not its
                doubt = _doubt(search, summary, unknown <= _SPELLED_AGAIN)
                rows[search.query] = ReportRow(
                    0, (), summary, search.organism, tuple(its[:BEST]), evidence.get(search.number), doubt
                )
                hits[search.query] = its
        return _Answers(rows, hits, batch)

    @lazy
    def rows(self) -> list[ReportRow]:
        """The user's rows in their order. One that names several genes is there once for each."""
        rows = []
        for number, cells, name, status in self.genes.rows:
            if status:
                nothing = Summary(name, "", 0, 0, 0, status, (), ())
                rows.append(ReportRow(number, cells, nothing, doubt=_DATE if status == "date" else "It names no gene."))
            else:
                rows.append(ReportRow(number, cells, *self._found.rows[name][2:]))
        return rows

    @property
    def summaries(self) -> list[Summary]:
        """The counts of each name that was searched for, once."""
        return [row.summary for row in self._found.rows.values()]

    def hits(self, query: str | None = None) -> Iterator[Hit]:
        """Every hit of every name, or of one."""
        hits = self._found.hits
        return chain.from_iterable(hits.values()) if query is None else iter(hits.get(query, ()))

    def distinct(self) -> Sequence[Summary]:
        """One summary for each gene or name, with the subjects of most articles first."""
        once: dict[object, Summary] = {}
        for each in self.summaries:
            once.setdefault(each.identifiers or each.symbol or each.query, each)
        return sorted(once.values(), key=lambda each: (-each.subject, -each.mention, -each.articles))

    def together(self) -> Together:
        """The genes of the list that most often share a sentence, and in how many articles each pair does."""
        compared, batch = (
            [each.query for each in self.distinct() if each.articles][:MOST_COMPARED],
            self._found.last_batch,
        )
        is_enough = set(compared).issubset(batch.queries)
        return together(batch if is_enough else QueryBatch(self.snapshot, compared, self.options), compared)
