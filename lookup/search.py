"""Which articles mention a name, and in which sentences."""

from collections.abc import Iterator
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np

from protdex.indexer.article import Section
from protdex.indexer.batch import batches, unit_of
from protdex.indexer.errors import ProtdexError
from protdex.indexer.native import I64
from protdex.indexer.snapshot import Snapshot
from protdex.indexer.words import Words, encode
from protdex.lookup.dictionary import Dictionary


class Hit(NamedTuple):
    """An article that mentions what was sought."""

    query: str
    article: str
    mentions: int
    title: str
    source: str


class SentenceHit(NamedTuple):
    """A sentence that mentions what was sought. Offsets count code points into the article's text."""

    query: str
    article: str
    section: Section
    start: int
    end: int
    sentence: str
    source: str
    marks: tuple[tuple[int, int], ...]  # the start and end of each mention


_new_hit = partial(tuple.__new__, Hit)


def strict_ranking(snapshot: Snapshot, name: str) -> tuple[I64, I64]:
    """The numbers of the articles that have a name by the strict rule, most mentions first, and their mentions."""
    words = Words(encode(name))
    if not len(words):
        raise ProtdexError(f"{name!r} has no letter or digit to search for. Give a name such as p53.")
    numbers, mentions = snapshot.count(words.keys())
    if len(numbers) < 2:
        return numbers, mentions
    order = (-mentions).argsort(kind="stable")
    return numbers[order], mentions[order]


def hits(snapshot: Snapshot, query: str, numbers: I64, mentions: I64) -> list[Hit]:
    """Rows for ranked articles."""
    ids, titles, sources = [snapshot.texts(column)[numbers].tolist() for column in ("id", "title", "source")]
    return list(map(_new_hit, zip(repeat(query), ids, mentions.tolist(), titles, sources)))


def sentence_hits(snapshot: Snapshot, name: str, numbers: I64, first_only: bool = False) -> Iterator[list[SentenceHit]]:
    """The sentences with a name, for each of some articles that have it."""
    dictionary = Dictionary([name])
    for batch in batches(snapshot.articles(numbers)):
        found = dictionary.find(batch, overlapping=True)
        offsets = batch.offsets(np.concatenate([found.starts, found.ends])).reshape(2, -1).T.tolist()
        within, firsts = np.unique(unit_of(batch.sentence_starts, found.starts), return_index=True)
        ends, articles = np.append(firsts[1:], len(offsets)), unit_of(batch.article_sentences, within)
        kept = np.unique(articles, return_index=True)[1] if first_only else np.arange(len(within))
        rows: list[list[SentenceHit]] = [[] for _ in batch.articles]
        for i, (start, end, text, section) in zip(kept.tolist(), batch.sentences(within[kept]), strict=True):
            article, marks = batch.articles[articles[i]], tuple(map(tuple, offsets[firsts[i] : ends[i]]))
            rows[articles[i]].append(SentenceHit(name, article.id, section, start, end, text, article.source, marks))
        yield from rows
