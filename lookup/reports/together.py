"""Which genes of a list are mentioned together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from protdex.indexer.native.ranges import distinct, equal_runs, pack_pairs
from protdex.indexer.native.types import I64
from protdex.indexer.store.snapshot import Snapshot
from protdex.lookup.search.occurrences import Occurrences
from protdex.lookup.search.query_batch import QueryBatch
from protdex.lookup.search.search import Search

MOST_COMPARED, _SHOWN = 256, 24  # genes


class Together(NamedTuple):
    """Some queries, and in articles[i][j] what a search for the first gives with the second `beside` it."""

    queries: list[str]
    labels: list[str]  # their genes' symbols
    articles: list[list[int]]


def _by_sentence(snapshot: Snapshot, found: Occurrences, numbers: I64) -> tuple[I64, I64]:
    """Each pair of the start of a sentence and a query that it has, in order. Queries get new numbers, or -1 to go."""
    queries = numbers[found.queries]
    positions = np.sort((found.index_positions * MOST_COMPARED + queries)[queries >= 0])
    pairs = distinct(snapshot.sentence_starts(positions // MOST_COMPARED) * MOST_COMPARED + positions % MOST_COMPARED)
    return pairs // MOST_COMPARED, pairs % MOST_COMPARED


def _in_clusters(counts: I64) -> list[int]:
    """The genes of the strongest pairs, each followed by the one that is closest to it and to those just before."""
    chosen: dict[int, None] = {}
    for cell in np.argsort(-counts, axis=None, kind="stable")[: np.count_nonzero(counts)].tolist():
        if len(chosen) >= _SHOWN - 1:
            break
        chosen |= dict.fromkeys(divmod(cell, len(counts)))
    order, rest, pull = [], list(chosen), np.zeros(len(counts))
    while rest:
        order.append(rest.pop(int(pull[rest].argmax())))
        pull = pull / 2 + counts[order[-1]]
    return order


def together(batch: QueryBatch, compared: Sequence[str]) -> Together:
    """Of some of a batch's queries, the two dozen that most often share a sentence with another."""
    snapshot, size, numbers = batch.snapshot, len(compared), np.full(len(batch.queries), -1)
    numbers[list(map({query: number for number, query in enumerate(batch.queries)}.__getitem__, compared))] = range(
        size
    )
    own = _by_sentence(snapshot, batch.occurrences, numbers)
    is_own = not (batch.is_strict or batch.options.get("family")) and batch.unconditional is batch.occurrences
    others = own if is_own else _by_sentence(snapshot, batch.of_partners(compared).unconditional, np.arange(size))
    mine, theirs = equal_runs(others[0], own[0])
    cells, articles = own[1][mine] * size + others[1][theirs], snapshot.article_numbers(own[0])[mine]
    counts = np.bincount(distinct(pack_pairs(cells, articles)) >> 32, minlength=size * size).reshape(size, size)
    np.fill_diagonal(counts, 0)
    order = _in_clusters(counts)
    shown = [Search(batch, batch.queries.index(compared[each])) for each in order]
    labels = [each.gene.symbol if each.gene else each.query for each in shown]
    return Together([each.query for each in shown], labels, counts[np.ix_(order, order)].tolist())
