"""The organisms that a search can be narrowed to."""

from typing import NamedTuple

import numpy as np

from protdex.indexer.native.ranges import distinct, pack_pairs
from protdex.lookup.genes.organisms import NO_ORGANISM, ORGANISMS
from protdex.lookup.search.query_batch import QueryBatch
from protdex.lookup.search.search import Search


class OrganismCount(NamedTuple):
    """The number of articles that a search for `query` has with `species` set to `taxon`."""

    query: str  # with the gene's identifier, where the name alone would be another gene's in this organism
    organism: str
    taxon: str
    articles: int


def _commonest(search: Search, most: int) -> list[int]:
    """By their genes' mentions. A family or a name with no gene is of the organisms that its article is about."""
    found, batch = search.occurrences, search.batch
    its = batch.organisms_of(found)
    counts = np.bincount(distinct(pack_pairs(its, found.articles)[its != NO_ORGANISM]) >> 32, minlength=len(ORGANISMS))
    articles, organisms = batch.article_organisms
    counts += np.bincount(organisms[np.isin(articles, found.articles[its == NO_ORGANISM])], minlength=len(ORGANISMS))
    return [each for each in np.argsort(-counts, kind="stable")[:most].tolist() if counts[each]]


def by_organism(search: Search, most: int = 8) -> list[OrganismCount]:
    """The organisms with the most hits, whatever `species` the search has itself."""
    whole, gene, rows = search.without("species"), search.gene, []
    pinned = gene.query if gene else search.query
    if gene and not whole.is_for_same_gene(search):
        whole = Search(QueryBatch(search.snapshot, [pinned], whole.options))
    for organism in map(ORGANISMS.__getitem__, _commonest(whole, most)):
        narrowed = search.with_options(search.options | {"species": [organism.taxon]})
        if gene and not narrowed.is_for_same_gene(search):
            narrowed = Search(QueryBatch(search.snapshot, [pinned], narrowed.options))
        if len(narrowed):
            rows.append(OrganismCount(narrowed.query, organism.name, organism.taxon, len(narrowed)))
    return sorted(rows, key=lambda row: -row.articles)
