"""Dictionary look-up: the names in new articles or in a whole index."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from protdex.indexer.article import Article
from protdex.indexer.batch import batches
from protdex.indexer.native import U8
from protdex.indexer.pool import Workers, advance
from protdex.indexer.segment import Segment
from protdex.indexer.snapshot import Snapshot
from protdex.lookup.dictionary import Dictionary
from protdex.lookup.found import Counts, count_block, mention_block, tally
from protdex.lookup.matcher import match
from protdex.lookup.rows import Block


@dataclass(frozen=True)
class Lookup:
    """The jobs of one look-up. Each gives blocks of rows."""

    dictionary: Dictionary
    overlapping: bool

    def mentions(self, articles: Iterable[Article]) -> list[Block]:
        """Rows of `Mention`."""
        return [mention_block(batch, self.dictionary.find(batch, self.overlapping)) for batch in batches(articles)]

    def counts(self, articles: Iterable[Article]) -> list[Block]:
        """Rows of `NameCount`."""
        ids: list[str] = []
        sources, parts = [], []
        for batch in batches(articles):
            matches = self.dictionary.matches(batch, self.overlapping)
            counts = tally(matches.positions, matches.names, batch.article_positions, len(self.dictionary))
            parts.append(counts._replace(articles=counts.articles + len(ids)))
            ids += [article.id for article in batch.articles]
            sources += [article.source for article in batch.articles]
        if not parts:
            return []
        return [count_block(Counts(*np.concatenate(parts, axis=1)), self.dictionary.names, ids, sources)]

    def segment_counts(self, segment: Segment, hidden: U8) -> Block:
        """Rows of `NameCount` from the postings alone, with no text read."""
        stream = segment.stream(self.dictionary.vocabulary.find(segment.vocabulary.keys()))
        matches = match(self.dictionary.trie, stream, self.overlapping)
        counts = tally(matches.positions, matches.names, segment.article_starts.astype(np.int64), len(self.dictionary))
        if hidden.any():
            counts = Counts(*np.array(counts)[:, hidden[counts.articles] == 0])
        return count_block(counts, self.dictionary.names, segment.texts("id"), segment.texts("source"))


@dataclass(frozen=True)
class _OnSegment:
    lookup: Lookup
    parts: list[tuple[Segment, U8]]

    def __call__(self, place: int) -> Block:
        block = self.lookup.segment_counts(*self.parts[place])
        advance(len(self.parts[place][0]))
        return block


def index_counts(lookup: Lookup, snapshot: Snapshot, workers: Workers) -> Iterator[Block]:
    """Rows of `NameCount` for a whole index."""
    parts = [(segment, units.hidden) for segment, units in snapshot.parts]
    return workers.map(_OnSegment(lookup, parts), range(len(parts)), snapshot.size)
