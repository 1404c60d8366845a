"""The genes that are mentioned with a query."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from protdex.indexer.native.ranges import distinct, equal_runs, pack_pairs
from protdex.indexer.native.types import I64
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.search.excerpts import SentenceHit, sentences_of
from protdex.lookup.search.occurrences import Occurrences, stored_occurrences
from protdex.lookup.search.query_batch import QueryBatch
from protdex.lookup.search.recent import remembered
from protdex.lookup.search.search import Search
from protdex.lookup.stored.index_mentions import IndexMentions

_EXAMPLES, _NAMED_AT_ONCE = 3, 32


class Related(NamedTuple):
    """A gene or family that shares sentences with the query."""

    query: str
    name: str  # a query for it: its symbol, with an identifier in brackets where the symbol alone is another gene's
    association: float  # articles with both in one sentence, over the geometric mean of the articles with each
    articles: int  # with both in one sentence
    all_articles: int  # with this gene
    sentences: tuple[SentenceHit, ...]  # one from each of a few articles


def _articles_by_group(mentions: IndexMentions, table: GeneTable) -> I64:
    """In how many shown articles the index has each group."""
    return remembered(mentions.snapshot, mentions.key, lambda: mentions.all_counted().count_articles(len(table)))


def _queries_for(batch: QueryBatch, groups: I64) -> Iterator[str | None]:
    """For each of some groups, the query that stands for it under the same options, if one does."""
    for start in range(0, len(groups), _NAMED_AT_ONCE):
        genes = {group: batch.known.table.gene(group) for group in groups[start : start + _NAMED_AT_ONCE].tolist()}
        names = {
            group: [name for name in (gene.symbol, gene.query) if any(map(str.isalnum, name))]
            for group, gene in genes.items()
        }
        tried = batch.of_partners([name for its in names.values() for name in its])
        meant = {(tried.queries[query], group) for query, group in zip(*map(list, tried.groups), strict=True)}
        yield from (next((name for name in its if (name, group) in meant), None) for group, its in names.items())


def _are_the_same(own: Occurrences, own_starts: I64, others: Occurrences) -> bool:
    """Whether a mention is of both, as Akt may be of a family and of one member, and is no list of the two."""
    theirs, mine = equal_runs(own_starts, others.starts)
    return bool(((own.genes[mine] == others.genes[theirs]) | (own.reasons[mine] < 0)).any())


class _Partner(NamedTuple):
    strength: float
    name: str
    all_articles: int
    mentions: Occurrences  # in the query's sentences
    articles: I64  # of those mentions


def _partners(search: Search, most: int | None) -> list[_Partner]:
    """The strongest partners, in order."""
    snapshot, batch, own = search.snapshot, search.batch, search.occurrences
    sentences, own_starts = distinct(snapshot.sentence_starts(own.index_positions)), own.starts
    near = batch.mentions.in_sentences(own.index_positions)
    groups, at_most = np.unique(distinct(pack_pairs(near.queries, near.articles)) >> 32, return_counts=True)
    totals = _articles_by_group(batch.mentions, batch.known.table)[groups]
    scales = np.sqrt(totals * len(search))
    # Filters can only lower a count, so the best are found when no other could beat them.
    bounds = (at_most - 0.5) / scales
    best: list[_Partner] = []
    order = np.argsort(-bounds, kind="stable")
    for at, name in zip(order.tolist(), _queries_for(batch, groups[order]), strict=True):
        if len(best) == most and (not best or best[-1].strength >= bounds[at]):
            break
        if groups[at] in batch.groups[1] or name is None:
            continue
        mentions = batch.filtered(stored_occurrences(batch.mentions, batch.mentions.counted_for(groups[at : at + 1])))
        mentions = mentions.only(equal_runs(sentences, snapshot.sentence_starts(mentions.index_positions))[0])
        articles = np.unique(mentions.articles)
        if len(articles) and not _are_the_same(own, own_starts, mentions):
            strength = float((len(articles) - 0.5) / scales[at])
            best.append(_Partner(strength, name, int(totals[at]), mentions, articles))
            best = sorted(best, key=lambda each: -each.strength)[:most]
    return best


def related(search: Search, most: int | None = 20, examples: int = _EXAMPLES) -> list[Related]:
    """The genes that share sentences with a search, strongest first. One shared article counts for half.

    `articles` is what the search gives with this gene `beside` it, and `all_articles` what one for it alone gives.
    """
    rows = []
    search = search.with_options(search.options) if search.number else search  # to compare it as a query 0
    for strength, name, all_articles, mentions, articles in _partners(search, most):
        shown = sentences_of(
            search.snapshot,
            [search.query],
            mentions,
            articles[:examples],
            [search.occurrences],
            1,
            search.batch.identify,
        )
        firsts = tuple(each[0] for each in shown)
        rows.append(Related(search.query, name, round(strength, 3), len(articles), all_articles, firsts))
    return rows
