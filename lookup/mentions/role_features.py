"""What an article's mentions of a protein say of the part that it plays there."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.article import SECTIONS, Article
from protdex.indexer.native.bits import load8, wide
from protdex.indexer.native.kernels import inline, kernel
from protdex.indexer.native.ranges import range_of
from protdex.indexer.native.types import F64, I64, U8, U32
from protdex.indexer.text.batch import Batch
from protdex.lookup.genes.table import GeneTable

BITS = 18  # there are 2**BITS rows of weights
_BESIDE, _AROUND = 2, 8  # words on each side that count by their place, and that count wherever they are
_LOWER_CASE = 0x2020202020202020  # the bit of each byte that makes a letter small
_TITLE_BYTES, _HEAD_BYTES = 300, 1500  # that stand for the title and the abstract of a text that marks none


class Proteins(NamedTuple):
    """Mentions in a batch: the bytes from starts[i] to stops[i] are of the gene, family or unlinked name keys[i]."""

    starts: I64
    stops: I64
    keys: I64
    names: U32  # the `name_hashes` of their spellings


def proteins_of(
    table: GeneTable, starts: NDArray[Any], stops: NDArray[Any], genes: NDArray[Any], names: U32
) -> Proteins:
    """Mentions by their genes' groups of orthologs, or by their names where the gene is -1."""
    keys = np.where(genes >= 0, table.groups[genes], names.astype(np.int64) | 1 << 32)
    return Proteins(starts.astype(np.int64), stops.astype(np.int64), keys, names)


@inline
def _row(text: U8, start: int, end: int, place: int) -> int:
    """The row of weights for a text's first eight bytes at a place, in any case. All numbers are one."""
    packed = 0
    if start < end:
        is_number = 48 <= text[start] <= 57
        packed = 1 if is_number else (load8(text, start) | _LOWER_CASE) << 64 - 8 * min(end - start, 8)
    mixed = (packed ^ packed >> 32) * 0x2545F4914F6CDD1D + place
    return mixed * 0x5851F42D4C957F2D >> 64 - BITS & (1 << BITS) - 1


@kernel
def _span_rows(text: U8, starts: I64, ends: I64, place: int, rows: U32) -> int:
    for mention in range(len(rows)):
        rows[mention] = _row(text, starts[mention], ends[mention], place)
    return 0


@kernel
def _word_rows(text: U8, starts: U32, ends: U32, words: I64, lowest: I64, highest: I64, place: int, rows: U32) -> int:
    """A word that is not from `lowest` up to `highest` is of another article, and counts as empty."""
    for mention in range(len(rows)):
        word, start, end = words[mention], 0, 0
        if lowest[mention] <= word < highest[mention]:
            start, end = wide(starts[word]), wide(ends[word])
        rows[mention] = _row(text, start, end, place)
    return 0


def context_rows(batch: Batch, proteins: Proteins) -> U32:
    """A matrix of features by mentions, with the row of weights that each picks.

    Words around count across the ends of sentences too, since a table's cell is explained by its neighbours.
    """
    words, starts, stops = batch.words, proteins.starts, proteins.stops
    firsts = words.ends.searchsorted(starts.astype(np.uint32), "right").clip(max=len(words) - 1)
    lasts = (words.starts.searchsorted(stops.astype(np.uint32)) - 1).clip(0)
    articles = range_of(batch.article_bytes, starts)
    first_byte, end_byte = batch.article_bytes[articles], batch.article_bytes[articles + 1]
    article_words = batch.sentence_words[batch.article_sentences]
    lowest, highest = article_words[articles], article_words[articles + 1]
    joined = (words.starts[firsts], starts), (stops, words.ends[lasts])  # the rest of its own words, as in `anti-GFP`
    spans = [*joined, (starts - 2, starts), (stops, stops + 2)]
    around = [at for step in range(1, _AROUND + 1) for at in (firsts - step, lasts + step)]
    placed = [*enumerate(around[: 2 * _BESIDE], len(spans) + 1), *((0, at) for at in around)]
    rows = np.empty((len(spans) + len(placed), len(starts)), np.uint32)
    for place, span in enumerate(spans, 1):
        begins, ends = (np.clip(each, first_byte, end_byte) for each in span)
        _span_rows(words.text, begins, ends, place, rows[place - 1])
    for (place, at), own in zip(placed, rows[len(spans) :], strict=True):
        _word_rows(words.text, words.starts, words.ends, at, lowest, highest, place, own)
    return rows


def _sections(batch: Batch, starts: I64, in_article: I64) -> I64:
    """The kind of section that each mention is in. A text that marks no title or abstract has them at its start."""
    bounds, kinds = batch.sections
    sections = np.array(list(map(SECTIONS.index, kinds)))[range_of(np.array(bounds), starts)]
    for kind in ("abstract", "title"):
        ends = [
            0 if kind in dict(each.sections).values() else _HEAD_BYTES if kind == "abstract" else _title_end(each)
            for each in batch.articles
        ]
        is_within = starts < (batch.article_bytes[:-1] + ends)[in_article]
        sections = np.where(is_within, np.minimum(sections, SECTIONS.index(kind)), sections)
    return np.asarray(sections)


def _title_end(article: Article) -> int:
    """A first line is a title if it is short, and more text follows."""
    return article.utf8[: _TITLE_BYTES + 1].rstrip().find(b"\n", 1)


class ArticleProteins:
    """The distinct proteins of each article in a batch. Mention i is of number of_mention[i]."""

    def __init__(self, batch: Batch, proteins: Proteins) -> None:
        in_article = range_of(batch.article_bytes, proteins.starts)
        self.sections = _sections(batch, proteins.starts, in_article)  # of the mentions
        self.words = np.diff(batch.article_positions)  # of the articles
        pairs, self.of_mention = np.unique(in_article << 40 | proteins.keys, return_inverse=True)
        self.articles, self.keys = pairs >> 40, pairs & (1 << 40) - 1
        cells = self.of_mention * len(SECTIONS) + self.sections
        self._by_section = np.bincount(cells, minlength=len(self) * len(SECTIONS)).reshape(-1, len(SECTIONS))
        self.counts = self.count_in(*SECTIONS)

    def __len__(self) -> int:
        return len(self.keys)

    def mean(self, values: NDArray[Any], added: int = 0) -> F64:
        """The mean of some values over each protein's mentions, and `added` ones with 0."""
        return np.asarray(np.bincount(self.of_mention, values, len(self)) / (self.counts + added))

    def count_in(self, *kinds: str) -> I64:
        """How many of each protein's mentions are in some kinds of section."""
        return np.asarray(self._by_section[:, list(map(SECTIONS.index, kinds))].sum(axis=1))
