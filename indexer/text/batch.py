"""A few articles cut into sentences and words together, since a kernel call has a fixed cost."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from protdex.indexer.article import Article, Section
from protdex.indexer.native.kernels import kernel
from protdex.indexer.native.ranges import count_before, range_of
from protdex.indexer.native.types import I64, U32
from protdex.indexer.text.sentences import sentence_cuts
from protdex.indexer.text.words import Words, code_points

BATCH_BYTES = 1 << 20  # a batch's arrays stay in the processor's cache
PART_BYTES = 500_000  # a longer article has a batch to itself, and is tagged in parts
_NO_OFFSETS: dict[str, Any] = {"pages": (), "headings": (), "table_rows": ()}


class Sentence(NamedTuple):
    """A sentence of an article. Offsets count code points into the article's text."""

    start: int
    end: int
    text: str
    section: Section


@kernel
def _with_gaps(ids: U32, first_words: I64, stream: U32) -> int:
    for sentence in range(len(first_words) - 1):
        words, target = (
            ids[first_words[sentence] : first_words[sentence + 1]],
            stream[first_words[sentence] + sentence :],
        )
        for word in range(len(words)):
            target[word] = words[word]
        target[len(words)] = 0
    return 0


class Batch:
    """Some articles' texts, joined by blank lines and cut into sentences and words.

    A *stream* has an id for each word and a 0 after each sentence, so no phrase crosses a sentence's end.
    A *position* is an index into a stream. Arrays of starts have one entry more, for the end of the last.
    """

    def __init__(self, articles: Sequence[Article]) -> None:
        self.articles = articles
        self.words = Words(b"\n\n".join([*(article.utf8 for article in articles), b""]))
        self.article_bytes: I64 = np.cumsum([0, *(len(article.utf8) + 2 for article in articles)])
        paragraphs = [
            base + offset
            for base, article in zip(self.article_bytes.tolist(), articles, strict=False)
            for offset, _ in article.outline
            if 0 < offset < len(article.utf8)
        ]
        cuts = sentence_cuts(self.words.text, self.article_bytes, np.array(paragraphs, np.int64))
        self.cuts, first_words = cuts, count_before(self.words.starts, cuts)
        worded = np.flatnonzero(first_words[:-1] < first_words[1:])
        self.sentence_starts, self.sentence_ends = cuts[worded], cuts[worded + 1]  # bytes, with spaces around
        self.sentence_words: I64 = np.append(first_words[worded], len(self.words))
        self.sentence_positions: I64 = self.sentence_words + np.arange(len(worded) + 1)
        self.article_sentences: I64 = np.searchsorted(self.sentence_starts, self.article_bytes)
        self.article_positions: I64 = self.sentence_positions[self.article_sentences]

    def parts(self) -> Iterator[tuple["Batch", int]]:
        """The batch itself, or an overlong article as several shorter ones, each with the byte at which it starts."""
        if all(len(article.utf8) <= PART_BYTES for article in self.articles):
            yield self, 0
            return
        (article,), start = self.articles, 0
        while start < len(article.utf8):
            end = self._cut_before(start + PART_BYTES, start + PART_BYTES // 2)
            outline = {max(offset - start, 0): section for offset, section in article.outline if offset < end}
            yield (
                Batch([replace(article, utf8=article.utf8[start:end], outline=tuple(outline.items()), **_NO_OFFSETS)]),
                start,
            )
            start = end

    def _cut_before(self, latest: int, earliest: int) -> int:
        """The last start of a sentence between two bytes, or else of a word, or else of a character."""
        if latest >= len(self.articles[0].utf8):
            return latest
        for starts in (self.cuts, self.words.starts):
            if (at := int(starts.searchsorted(np.uint32(latest)))) and starts[at - 1] > earliest:
                return int(starts[at - 1])
        return next(at for at in range(latest, earliest, -1) if self.words.utf8[at] & 0xC0 != 0x80)

    def stream(self, ids: U32, room: U32 | None = None) -> U32:
        """The batch's stream, given the id of each word. It is a new array, or the start of a long enough `room`."""
        length = self.sentence_positions[-1]
        stream = np.empty(length, np.uint32) if room is None else room[:length]
        _with_gaps(ids, self.sentence_words, stream)
        return stream

    def spans(self, positions: U32 | I64, lengths: U32 | I64) -> tuple[U32, U32]:
        """The byte offsets at which some phrases of the stream start and end."""
        first = positions - range_of(self.sentence_positions, positions)
        return self.words.starts[first], self.words.ends[first + lengths - 1]

    def positions(self, byte_offsets: U32 | I64, after: bool = False) -> I64:
        """The position of the first word to end beyond each byte; or, `after`, one past the last to start before."""
        if after:
            words = np.maximum(np.searchsorted(self.words.starts, byte_offsets.astype(np.uint32)) - 1, 0)
        else:
            words = np.searchsorted(self.words.ends, byte_offsets.astype(np.uint32), side="right")
        return words + range_of(self.sentence_words, words) + after

    def offsets(self, byte_offsets: U32 | I64) -> I64:
        """Byte offsets into the batch as offsets in code points into their articles."""
        points = code_points(self.words.text, np.concatenate([self.article_bytes, byte_offsets], dtype=np.int64))
        return points[len(self.article_bytes) :] - points[range_of(self.article_bytes, byte_offsets)]

    def sentences(self, numbers: I64 | None = None) -> list[Sentence]:
        """The sentences with some numbers, or all of them."""
        starts, ends = (
            each if numbers is None else each[numbers] for each in (self.sentence_starts, self.sentence_ends)
        )
        section_bytes, sections = self.sections
        found = []
        for start, end, offset in zip(starts.tolist(), ends.tolist(), self.offsets(starts).tolist(), strict=True):
            spaced = self.words.utf8[start:end].decode()
            text = spaced.strip()
            offset += len(spaced) - len(spaced.lstrip())
            found.append(Sentence(offset, offset + len(text), text, sections[bisect_right(section_bytes, end - 1) - 1]))
        return found

    @cached_property
    def sections(self) -> tuple[list[int], list[Section]]:
        """The bytes at which sections start, and their kinds."""
        pairs = zip(self.article_bytes.tolist(), self.articles, strict=False)
        runs = [(base + offset, section) for base, article in pairs for offset, section in article.sections]
        return [offset for offset, _ in runs], [section for _, section in runs]


def batches(articles: Iterable[Article]) -> Iterator[Batch]:
    """Articles in batches of a good size."""
    held: list[Article] = []
    size = 0
    for article in articles:
        room = len(article.utf8) if len(article.utf8) <= PART_BYTES else BATCH_BYTES + 1
        if held and size + room > BATCH_BYTES:
            yield Batch(held)
            held, size = [], 0
        held.append(article)
        size += room
    if held:
        yield Batch(held)


def split_sentences(article: Article) -> list[Sentence]:
    """The sentences of one article."""
    return Batch([article]).sentences()
