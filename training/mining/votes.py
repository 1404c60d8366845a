"""The vote across articles: in how many that have a name is it a protein?"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from protdex.indexer.article import Article
from protdex.indexer.native.ranges import range_of
from protdex.indexer.native.types import I64, U8
from protdex.indexer.pool import Workers
from protdex.indexer.segments.segment import Segment
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import Batch, batches
from protdex.indexer.text.strict_keys import strict_keys
from protdex.lookup.genes.dictionary import Dictionary
from protdex.lookup.mentions.table import count_by_article
from protdex.lookup.spelling.abbreviations import defined_in
from protdex.lookup.tagger.interface import Tagger

VOTING_CONFIDENCE = (
    0.3  # the confidence at which an article votes for a name; a rare name needs more in one of its articles
)
_VOUCHING = 0.8  # the confidence at which a long form or a short form speaks for the other
Key = str  # the keys of a name's words, with spaces between: equal for names that the strict rule takes as one


@dataclass(slots=True)
class Votes:
    """The evidence for one name, in numbers of articles."""

    name: str = ""  # the spelling of most of them, if one has a majority
    lead: int = 0
    scored: int = 0  # where it is a frequent term
    by_contexts: int = 0  # where its Sc is above 0
    by_tagger: int = 0
    by_definition: int = 0  # where the tagger passed over it, but took its abbreviation or its long form
    confidence: float = 0  # the tagger's highest

    def spelled(self, spelling: str) -> None:
        """Count one article's spelling, by Boyer and Moore's vote: a corpus has millions of names to keep this for."""
        if not self.lead:
            self.name = spelling
        self.lead += 1 if spelling == self.name else -1


@dataclass(frozen=True)
class ListTaggedNames:
    """The job of listing each article's names as (key, spelling, confidence), which is 0 for one by definition."""

    tagger: Tagger

    def _names(self, batch: Batch) -> dict[tuple[int, str], float]:
        """The confidence of each article's names, most mentioned first."""
        tagged, utf8, counts = self.tagger.tag(batch, VOTING_CONFIDENCE), batch.words.utf8, Counter[tuple[int, str]]()
        columns = range_of(batch.article_bytes, tagged.starts), tagged.starts, tagged.ends, tagged.confidence
        names: dict[tuple[int, str], float] = {}
        for article, start, end, confidence in zip(*(each.tolist() for each in columns), strict=True):
            name = article, " ".join(utf8[start:end].decode().split())
            names.setdefault(name, confidence)
            counts[name] += 1
        return {name: names[name] for name in sorted(names, key=lambda name: (name[0], -counts[name]))}

    def __call__(self, articles: Iterable[Article]) -> list[tuple[Key, str, float]]:
        nominated: list[tuple[Key, str, float]] = []
        for batch in batches(articles):
            names = self._names(batch)
            for article, *pair in defined_in(batch):
                if max(names.get((article, name), 0) for name in pair) >= _VOUCHING:
                    names |= {(article, name): 0 for name in pair if (article, name) not in names}
            keys = strict_keys([name for _, name in names])
            once = {
                (article, key): (key, name, names[article, name])
                for (article, name), key in reversed(list(zip(names, keys, strict=True)))
            }
            nominated += once.values()
        return nominated


@dataclass(frozen=True)
class _CountArticles:
    dictionary: Dictionary
    segments: list[Segment]

    def __call__(self, task: tuple[int, U8]) -> I64:
        segment = self.segments[task[0]]
        matches = self.dictionary.segment_matches(segment)
        counts = count_by_article(matches.positions, matches.names, segment.article_starts, len(self.dictionary))
        return np.bincount(counts.codes[task[1][counts.articles] == 0], minlength=len(self.dictionary))


def articles_with(names: Sequence[str], snapshot: Snapshot, workers: Workers) -> I64:
    """In how many articles a look-up of all these names would report each."""
    tasks = [(segment_number, ranges.hidden) for segment_number, (_, ranges) in enumerate(snapshot.parts)]
    counts = workers.map(_CountArticles(Dictionary(names), snapshot.segments), tasks, text_bytes=snapshot.text_bytes())
    return sum(counts, np.zeros(len(names), np.int64))
