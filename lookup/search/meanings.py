"""What queries stand for in one index, whose articles have a say where genes share a name."""

from collections.abc import Sequence

import numpy as np

from protdex.indexer.lazy import lazy
from protdex.indexer.native.ranges import pack_pairs
from protdex.indexer.native.types import I64
from protdex.lookup.corrections.meanings import CorrectedNames
from protdex.lookup.genes.name_keys import case_fits, minds_case
from protdex.lookup.genes.organisms import HUMAN, MODEL_ORGANISMS, NO_ORGANISM
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.queries import Meaning, resolve
from protdex.lookup.linking.usage import name_hashes
from protdex.lookup.stored.index_mentions import IndexMentions, PostedRows


class QueryNames:
    """Some queries, with the places where an index has their own names."""

    def __init__(self, queries: Sequence[str], mentions: IndexMentions) -> None:
        self._queries, self._mentions = queries, mentions

    @lazy
    def rows(self) -> PostedRows:
        """The rows that have a query's own name, in a case that fits, whatever their verdict."""
        queries, mentions = self._queries, self._mentions
        named = mentions.named(name_hashes(queries))
        fits = ~np.array(list(map(minds_case, queries)), bool)[named.queries]
        doubtful = named.only(~fits)
        pairs = list(zip(doubtful.queries.tolist(), mentions.form_codes(doubtful).tolist(), strict=True))
        verdicts = {(query, code): case_fits(queries[query], mentions.form(code)) for query, code in set(pairs)}
        fits[~fits] = list(map(verdicts.__getitem__, pairs))
        return named.only(fits)

    @lazy
    def as_proteins(self) -> PostedRows:
        """Those of the rows in which the name is a protein."""
        return self._mentions.proteins(self.rows)

    def count_articles(self, queries: I64, groups: I64) -> tuple[I64, I64]:
        """For pairs of a query and a group: in how many articles that name means the group, and any name does."""
        mentions, named = self._mentions, self.as_proteins
        counted = mentions.counted_for(groups)
        by_name = np.isin(
            pack_pairs(queries[counted.queries], mentions.numbers(counted)),
            pack_pairs(named.queries, mentions.numbers(named)),
        )
        return counted.only(by_name).count_articles(len(groups)), counted.count_articles(len(groups))

    def _used_elsewhere(self, genes: I64, known: KnownNames) -> I64:
        """The queries that articles have as a protein without naming their gene's organism, as they do with Cas9.

        The name then finds more than a little-studied organism's gene does, or than one that is in no article.
        """
        table, named = known.table, self.as_proteins
        unlinked = np.unique(named.queries[self._mentions.column("genes", named) < 0])
        queries = unlinked[genes[unlinked] >= 0]
        queries = queries[~np.isin(table.organisms[table.groups[genes[queries]]], [HUMAN, NO_ORGANISM])]
        if not len(queries):
            return queries
        articles = self._mentions.counted_for(table.groups[genes[queries]]).count_articles(len(queries))
        return np.asarray(queries[~np.isin(table.organisms[genes[queries]], MODEL_ORGANISMS) | (articles == 0)])

    def meanings(self, known: KnownNames, organisms: Sequence[int], corrected: CorrectedNames | None) -> list[Meaning]:
        """Each query's gene, and the others that it could mean. A correction for all articles has the last word."""
        meanings = resolve(self._queries, known, organisms, self.count_articles)
        genes = np.array([-1 if each.gene is None else each.gene for each in meanings], np.int64)
        if organisms:  # whose gene is the one that was asked for
            genes[np.isin(known.table.organisms[genes], organisms)] = -1
        for query in self._used_elsewhere(genes, known).tolist():
            meanings[query] = Meaning(None, meanings[query].candidates)
        return corrected.over(meanings, self._queries, organisms) if corrected else meanings
