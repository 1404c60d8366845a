"""Look-up by the strict rule: a dictionary's names in new articles or in a whole index."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from protdex.indexer.article import Article
from protdex.indexer.native.types import U8
from protdex.indexer.pool import Workers, advance
from protdex.indexer.segments.segment import Segment
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import Batch, batches
from protdex.lookup.genes.dictionary import Dictionary
from protdex.lookup.genes.species import species_of, species_words
from protdex.lookup.mentions.recogniser import Recogniser
from protdex.lookup.mentions.table import Counts, Found, count_by_article
from protdex.lookup.rows import Block


class StrictLookup(Recogniser):
    """The recogniser that finds a dictionary's names by the strict rule.

    A definition counts towards a gene when its long form is in the dictionary, so an index's text is not read.
    """

    def __init__(self, dictionary: Dictionary, overlapping: bool = False) -> None:
        self.dictionary, self.overlapping, self.thesaurus = dictionary, overlapping, dictionary.thesaurus

    def find(self, batch: Batch) -> Found:
        matches = self.dictionary.matches(batch, self.overlapping)
        return Found(*batch.spans(matches.positions, matches.lengths), matches.names, self.dictionary.names)

    def counts(self, articles: Iterable[Article]) -> list[Block]:
        """One block for all the batches, and no offsets: this is the path that large look-ups take."""
        ids: list[str] = []
        sources, parts, species = [], [], []
        for batch in batches(articles):
            matches = self.dictionary.matches(batch, self.overlapping)
            counts = count_by_article(matches.positions, matches.names, batch.article_positions, len(self.dictionary))
            parts.append(counts._replace(articles=counts.articles + len(ids)))
            species.append(self.species(batch))
            ids += [article.id for article in batch.articles]
            sources += [article.source for article in batch.articles]
        if not parts:
            return []
        return [
            self.count_block(
                Counts(*np.concatenate(parts, axis=1)), self.dictionary.names, (ids, sources), np.concatenate(species)
            )
        ]

    def segment_counts(self, segment: Segment, hidden: U8) -> Block:
        """Rows of `NameCount` from the postings alone."""
        matches = self.dictionary.segment_matches(segment, self.overlapping)
        counts = count_by_article(matches.positions, matches.names, segment.article_starts, len(self.dictionary))
        if hidden.any():
            counts = Counts(*np.array(counts)[:, hidden[counts.articles] == 0])
        species = np.zeros(len(segment), np.int64)
        if self.linker:
            species = species_of(species_words().segment_matches(segment), segment.article_starts)
        return self.count_block(counts, self.dictionary.names, (segment.texts("id"), segment.texts("source")), species)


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
