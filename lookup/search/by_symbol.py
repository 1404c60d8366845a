"""The commonest search, read straight from the postings: a human gene's symbol, with no option and no correction.

It gives what a `QueryBatch` of one would, without the milliseconds that a batch of any size takes.
"""

from bisect import bisect_left
from functools import cache, lru_cache
from itertools import repeat
from weakref import WeakKeyDictionary

import numpy as np

from protdex.indexer.pool import Workers
from protdex.indexer.store.snapshot import Snapshot
from protdex.lookup.genes.organisms import HUMAN
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.mentions.role_names import ROLES
from protdex.lookup.search.hits import NO_GENE, Hit, hits
from protdex.lookup.stored.hit_postings import HIT_COLUMNS
from protdex.lookup.stored.store import stored_mentions

_Postings = tuple[int, memoryview, list[memoryview]]  # a segment's first article, its groups, and its `HIT_COLUMNS`
_opened = WeakKeyDictionary[Snapshot, list[_Postings]]()


@cache
def _groups() -> dict[str, int]:
    """The group of each symbol that just one human gene has. Nothing outranks that as the meaning of a query."""
    table, groups = GeneTable.shipped(), dict[str, int]()
    genes = np.flatnonzero(table.organisms == HUMAN)
    for symbol, group in zip(table.own_symbols(genes), table.groups[genes].tolist(), strict=True):
        groups[symbol] = -1 if symbol in groups else group
    return groups


@lru_cache(1 << 16)
def identifiers_of(table: GeneTable, gene: int) -> tuple[tuple[str, ...], str]:
    """The identifiers and the taxon of a gene's number, which may be -1."""
    return NO_GENE if gene < 0 else table.describe(gene)[1:]


def _postings(snapshot: Snapshot) -> list[_Postings]:
    if (postings := _opened.get(snapshot)) is None:
        arrays = (each.arrays for each in stored_mentions(snapshot, GeneTable.shipped(), Workers()))
        postings = _opened[snapshot] = [
            (base, its["hit_groups"].data, [its[name].data for name in HIT_COLUMNS])
            for base, its in zip(snapshot.bases.tolist(), arrays, strict=False)
        ]
    return postings


def symbol_hits(snapshot: Snapshot, query: str) -> list[Hit] | None:
    """The hits of a query, with the most mentions first, or None if it is no such symbol."""
    if (group := _groups().get(query, -1)) < 0:
        return None
    rows = list[tuple[int, int, int, int]]()
    for base, groups, (articles, mentions, genes, roles) in _postings(snapshot):
        start = bisect_left(groups, group)
        if start < len(groups) and groups[start] == group:
            run = slice(start, bisect_left(groups, group + 1, start))
            rows += zip(map(base.__add__, articles[run]), mentions[run], genes[run], roles[run], strict=True)
    shown = snapshot.shown.data
    if not (rows := sorted((row for row in rows if shown[row[0]]), key=lambda row: -row[1])):
        return []
    numbers, counts, its_genes, its_roles = zip(*rows, strict=True)
    identified = map(identifiers_of, repeat(GeneTable.shipped()), its_genes)
    return hits(snapshot, repeat(query), numbers, counts, identified, map(ROLES.__getitem__, its_roles))
