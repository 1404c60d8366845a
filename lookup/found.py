"""What a recogniser finds in a batch, and the rows that users get from it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from protdex.indexer.article import Section
from protdex.indexer.batch import Batch, unit_of
from protdex.indexer.bits import wide
from protdex.indexer.native import I64, U32, kernel
from protdex.lookup.rows import Block, Coded


class NameCount(NamedTuple):
    """A name in an article."""

    article: str
    name: str
    mentions: int
    source: str


class Mention(NamedTuple):
    """One mention. Offsets count code points into the article's text, with the end left out."""

    article: str
    start: int
    end: int
    text: str
    name: str
    section: Section
    sentence: str
    source: str
    page: int | None


class Found(NamedTuple):
    """Mentions in a batch, in order: the bytes from starts[i] to ends[i] are the name names[codes[i]]."""

    starts: U32
    ends: U32
    codes: U32
    names: Sequence[str]


class Counts(NamedTuple):
    """Article articles[i] has the name of codes[i] so many times."""

    articles: U32
    codes: U32
    mentions: U32


@kernel
def _tally(places: U32, codes: U32, article_starts: I64, row_of: U32, articles: U32, names: U32, mentions: U32) -> int:
    """`row_of` may hold anything: a name's row is believed only if it is this article's and has that name."""
    rows = first_row = article = 0
    for i in range(len(places)):
        while article + 2 < len(article_starts) and places[i] >= article_starts[article + 1]:
            article, first_row = article + 1, rows
        row = wide(row_of[codes[i]])
        if not (first_row <= row < rows and names[row] == codes[i]):
            row, rows = rows, rows + 1
            row_of[codes[i]], articles[row], names[row], mentions[row] = row, article, codes[i], 0
        mentions[row] += 1
    return rows


def tally(places: U32, codes: U32, article_starts: I64, names: int) -> Counts:
    """Count names at rising places by article: most mentions first, and then in the order of the first mention."""
    articles, found, mentions = np.empty((3, len(places)), np.uint32)
    rows = _tally(places, codes, article_starts, np.empty(names, np.uint32), articles, found, mentions)
    order = np.argsort((articles[:rows].astype(np.int64) << 32) - mentions[:rows], kind="stable")
    return Counts(articles[order], found[order], mentions[order])


def count_block(counts: Counts, names: Sequence[str], ids: Sequence[str], sources: Sequence[str]) -> Block:
    """Rows of `NameCount`."""
    articles = counts.articles
    return [Coded(ids, articles), Coded(names, counts.codes).compact(), counts.mentions, Coded(sources, articles)]


def mention_block(batch: Batch, found: Found) -> Block:
    """Rows of `Mention`."""
    articles, utf8 = unit_of(batch.article_bytes, found.starts), batch.words.utf8
    numbers, within = np.unique(unit_of(batch.sentence_starts, found.starts), return_inverse=True)
    sentences = batch.sentences(numbers)
    starts, ends = np.split(batch.offsets(np.concatenate([found.starts, found.ends])), 2)
    pages = np.zeros(len(starts), np.int64)
    for number, article in enumerate(batch.articles):
        if article.pages:
            offsets = found.starts[articles == number] - batch.article_bytes[number]
            pages[articles == number] = np.searchsorted(article.pages, offsets, side="right")
    return [
        Coded([article.id for article in batch.articles], articles),
        starts,
        ends,
        [utf8[start:end].decode() for start, end in zip(found.starts.tolist(), found.ends.tolist(), strict=True)],
        Coded(found.names, found.codes).compact(),
        Coded([sentence.section for sentence in sentences], within),
        Coded([sentence.text for sentence in sentences], within),
        Coded([article.source for article in batch.articles], articles),
        Coded([None, *range(1, pages.max(initial=0) + 1)], pages),
    ]
