"""Which genes of a list are mentioned together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from protdex.indexer.native.ranges import equal_runs, pack_pairs, unpack_pairs
from protdex.indexer.native.types import I64
from protdex.indexer.store.snapshot import Snapshot
from protdex.lookup.search.filters import SearchOptions
from protdex.lookup.search.occurrences import Occurrences
from protdex.lookup.search.query_batch import QueryBatch
from protdex.lookup.search.search import Search

_COMPARED, _SHOWN = 256, 24  # genes; the number of one takes a byte


class Together(NamedTuple):
    """Some queries, and in articles[i][j] what a search for the first gives with the second `beside` it."""

    queries: list[str]
    labels: list[str]  # their genes' symbols
    articles: list[list[int]]


def _by_sentence(snapshot: Snapshot, found: Occurrences) -> tuple[I64, I64]:
    """Each pair of the start of a sentence and a query that it has, in order."""
    pairs = np.unique(snapshot.sentence_starts(found.index_positions) * _COMPARED + found.queries)
    return pairs // _COMPARED, pairs % _COMPARED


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


def together(snapshot: Snapshot, queries: Sequence[str], options: SearchOptions) -> Together:
    """Of the first few hundred queries, the two dozen that most often share a sentence with another."""
    batch = QueryBatch(snapshot, queries := queries[:_COMPARED], options)
    own, firsts = _by_sentence(snapshot, batch.occurrences)
    others, seconds = _by_sentence(snapshot, batch.of_partners(queries).unconditional)
    mine, theirs = equal_runs(others, own)
    cells = firsts[mine] * len(queries) + seconds[theirs]
    cells, _ = unpack_pairs(np.unique(pack_pairs(cells, snapshot.article_numbers(own[mine]))))
    counts = np.bincount(cells, minlength=len(queries) ** 2).reshape(len(queries), len(queries))
    np.fill_diagonal(counts, 0)
    order = _in_clusters(counts)
    shown = [Search(batch, each) for each in order]
    labels = [each.gene.symbol if each.gene else each.query for each in shown]
    return Together([each.query for each in shown], labels, counts[np.ix_(order, order)].tolist())
