"""Look-up by the strict rule: a dictionary's names in new articles or in a whole index."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from protdex.indexer.article import Article
from protdex.indexer.native.ranges import look_up_rows, pack_pairs, range_of
from protdex.indexer.native.types import F64, I64, U8
from protdex.indexer.pool import Workers, advance
from protdex.indexer.segments.segment import Segment
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import Batch, batches
from protdex.lookup.genes.cues import count_cues, cue_phrases, cues_of
from protdex.lookup.genes.dictionary import Dictionary
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.model import LinkingModel
from protdex.lookup.linking.quick import CountedNames, quick_genes
from protdex.lookup.mentions.everyday_words import without_everyday_words
from protdex.lookup.mentions.recogniser import Recogniser
from protdex.lookup.mentions.table import Counts, Found, count_by_article
from protdex.lookup.rows import Block, Coded


class StrictLookup(Recogniser):
    """The recogniser that finds a dictionary's names by the strict rule. It links them without reading any context."""

    def __init__(self, dictionary: Dictionary, overlapping: bool = False) -> None:
        self.dictionary = without_everyday_words(dictionary)
        self.overlapping, self.table = overlapping, dictionary.genes

    def _cues(self, source: Batch | Segment) -> F64:
        """Each article's cues of each organism, if there are genes to choose."""
        if self.table is None:
            return np.empty((0, 0))
        if isinstance(source, Batch):
            return count_cues(cues_of(cue_phrases().matches(source)), source.article_positions)
        return count_cues(cues_of(cue_phrases().segment_matches(source)), source.article_starts)

    def _genes(self, counts: Counts, names: Coded, cues: F64) -> I64 | None:
        if self.table is None:
            return None
        counted = CountedNames(counts.articles.astype(np.int64), names, counts.mentions.astype(np.int64), cues)
        return quick_genes(counted, KnownNames.of(self.table), LinkingModel.shipped().quick)

    def _block(self, counts: Counts, about: Sequence[Sequence[str]], cues: F64) -> Block:
        names = Coded(self.dictionary.names, counts.codes).compact()
        verdicts = self.verdict_columns(len(names.codes), self._genes(counts, names, cues))
        return self.count_block(counts, names, about, verdicts)

    def find(self, batch: Batch) -> Found:
        matches = self.dictionary.matches(batch, self.overlapping)
        counts = count_by_article(matches.positions, matches.names, batch.article_positions, len(self.dictionary))
        genes = self._genes(counts, Coded(self.dictionary.names, counts.codes).compact(), self._cues(batch))
        if genes is not None:
            keys = pack_pairs(counts.articles, counts.codes)
            wanted = pack_pairs(range_of(batch.article_positions, matches.positions), matches.names)
            genes = look_up_rows(np.sort(keys), genes[keys.argsort()], wanted)
        return Found(*batch.spans(matches.positions, matches.lengths), matches.names, self.dictionary.names, genes)

    def counts(self, articles: Iterable[Article]) -> list[Block]:
        """One block for all the batches, and no offsets: this is the path that large look-ups take."""
        ids: list[str] = []
        sources, parts, cues = [], [], []
        for batch in batches(articles):
            matches = self.dictionary.matches(batch, self.overlapping)
            counts = count_by_article(matches.positions, matches.names, batch.article_positions, len(self.dictionary))
            parts.append(counts._replace(articles=counts.articles + len(ids)))
            cues.append(self._cues(batch))
            ids += [article.id for article in batch.articles]
            sources += [article.source for article in batch.articles]
        if not parts:
            return []
        return [self._block(Counts(*np.concatenate(parts, axis=1)), (ids, sources), np.concatenate(cues))]

    def segment_counts(self, segment: Segment, hidden: U8) -> Block:
        """Rows of `NameCount` from the postings alone."""
        matches = self.dictionary.segment_matches(segment, self.overlapping)
        counts = count_by_article(matches.positions, matches.names, segment.article_starts, len(self.dictionary))
        if hidden.any():
            counts = Counts(*np.array(counts)[:, hidden[counts.articles] == 0])
        return self._block(counts, (segment.texts("id"), segment.texts("source")), self._cues(segment))


@dataclass(frozen=True)
class _OnSegment:
    lookup: StrictLookup
    parts: list[tuple[Segment, U8]]

    def __call__(self, segment_number: int) -> Block:
        block = self.lookup.segment_counts(*self.parts[segment_number])
        advance(len(self.parts[segment_number][0]))
        return block


def index_counts(lookup: StrictLookup, snapshot: Snapshot, workers: Workers) -> Iterator[Block]:
    """Rows of `NameCount` for a whole index."""
    parts = [(segment, ranges.hidden) for segment, ranges in snapshot.parts]
    return workers.map(_OnSegment(lookup, parts), range(len(parts)), snapshot.size, snapshot.text_bytes())
