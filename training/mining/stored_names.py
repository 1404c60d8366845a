"""The protein names of each article, as the index's verdicts have them, with the scores of their contexts."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from protdex.indexer.native.ranges import best_of_each, group_max, pack_pairs, spread
from protdex.indexer.native.types import F64, I64, U32
from protdex.indexer.pool import Workers, advance
from protdex.indexer.segments.segment import Segment
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.strict_keys import strict_keys
from protdex.lookup.corrections.meanings import CorrectedNames
from protdex.lookup.corrections.table import Corrections
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.linking.verdict import Reason
from protdex.lookup.models import load_tagger
from protdex.lookup.stored.correcting import corrected_arrays
from protdex.lookup.stored.form_index import form_indexes
from protdex.lookup.stored.index_mentions import IndexMentions, PostedRows, Store
from protdex.lookup.stored.opening import index_mentions
from protdex.lookup.stored.store import StoredMentions
from protdex.lookup.stored.tagging import tag_segments
from protdex.lookup.tagger.interface import Tagger
from protdex.training.mining.context_model import ContextModel, context_words

_CONTEXTS_AT_ONCE = 50_000  # which bounds the memory that their subsets take


class ArticleName(NamedTuple):
    """A protein's name in one article. Spellings that the strict rule takes as one are one name."""

    article: str
    key: str
    spelling: str  # the commonest
    frequency: int
    sums: list[float]  # of each SVM's scores
    symbol: str  # of its gene or family, if it has one
    is_defined: bool  # the article defines it as that gene


def verdicts_of(snapshot: Snapshot, tagger: Tagger, corrections: Corrections, workers: Workers) -> IndexMentions:
    """An index's stored mentions. It keeps none for another tagger than the shipped one, so those are found now."""
    table = GeneTable.shipped()
    if tagger is load_tagger():
        return index_mentions(snapshot, table, corrections, workers)
    stores: list[Store] = []
    for number, arrays in enumerate(tag_segments(snapshot, range(len(snapshot.segments)), table, workers, tagger)):
        segment = snapshot.segments[number]
        own, replaced = StoredMentions(arrays, segment.sentence_starts), None
        if corrections:
            forms = form_indexes(snapshot, Workers(jobs=1))[number]
            changed = corrected_arrays(segment, own, forms, CorrectedNames(corrections, table))
            stores.append(Store(number, StoredMentions(changed, segment.sentence_starts)))
            replaced = changed["replaced"]
        stores.append(Store(number, own, replaced))
    return IndexMentions(snapshot, stores, "")


class SegmentProteins:
    """The stored rows of one segment that are proteins, in all its shown articles or in some chosen ones."""

    def __init__(self, mentions: IndexMentions, number: int, chosen: I64 | None = None) -> None:
        snapshot, stores = mentions.snapshot, [each for each in mentions.stores if each.segment == number]
        self._mentions, self._segment = IndexMentions(snapshot, stores, mentions.key), snapshot.segments[number]
        rows = self._mentions.proteins(self._mentions.all_rows())
        self._rows: PostedRows = rows if chosen is None else rows.only(np.isin(rows.articles, chosen))
        self._articles = self._rows.articles - snapshot.bases[number]

    def places(self) -> tuple[I64, U32, U32]:
        """The row of each mention, its position, and its length in words."""
        columns = [np.empty((3, 0), np.int64)]
        for (_, stored, _), run in self._mentions.by_store(self._rows):
            rows, at = spread(stored.starts[self._rows.rows[run]], stored.starts[self._rows.rows[run] + 1])
            columns.append(np.array([rows + run.start, stored.arrays["positions"][at], stored.arrays["lengths"][at]]))
        rows, positions, lengths = np.concatenate(columns, axis=1)
        return rows, positions.astype(np.uint32), lengths.astype(np.uint32)

    def names(self, model: ContextModel) -> Iterator[ArticleName]:
        """Each article's names, most mentioned first."""
        mentions, rows = self._mentions, self._rows
        if not len(rows.rows):
            return
        codes, forms = np.unique(mentions.form_codes(rows), return_inverse=True)
        spellings = list(map(mentions.form, codes.tolist()))
        keys, key_numbers = strict_keys(spellings), dict[str, int]()
        key_of = np.array([key_numbers.setdefault(key, len(key_numbers)) for key in keys])
        _, name_of = np.unique(pack_pairs(self._articles, key_of[forms]), return_inverse=True)
        commonest = best_of_each(name_of, mentions.column("counts", rows))
        is_defined = group_max(name_of, mentions.column("reasons", rows) == Reason.DEFINED.number, len(commonest)) > 0

        # A list such as ERK1/2 has a row for each member, and is one mention of that spelling.
        of_place, positions, lengths = self.places()
        _, once = np.unique(pack_pairs(name_of[of_place], positions), return_index=True)
        names, scores = name_of[of_place[once]], _context_scores(self._segment, positions[once], lengths[once], model)
        frequencies, sums = np.bincount(names), np.array([np.bincount(names, each) for each in scores.T]).T

        articles, ids, symbol = self._articles[commonest], self._segment.texts("id"), cache(GeneTable.shipped().symbol)
        columns = articles, forms[commonest], frequencies, sums, mentions.column("genes", rows)[commonest], is_defined
        order = np.lexsort((-frequencies, articles))
        for article, form, count, its, gene, defined in zip(*(each[order].tolist() for each in columns), strict=True):
            its_symbol = symbol(gene) if gene >= 0 else ""
            yield ArticleName(ids[article], keys[form], spellings[form], count, its, its_symbol, defined)
        advance(len(self._segment))


def _context_scores(segment: Segment, positions: U32, lengths: U32, model: ContextModel) -> F64:
    """A row of three scores for each mention."""
    words = context_words(segment.stream(), positions, lengths, model.window)
    known = model.vocabulary.find(segment.vocabulary.keys())[words]
    return np.concatenate(list(map(model.scores, np.array_split(known, len(known) // _CONTEXTS_AT_ONCE + 1))))
