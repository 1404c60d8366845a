"""One commit of an index, open for reading. Later commits do not change it."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.article import Article
from protdex.indexer.errors import DamagedError, ProtdexError
from protdex.indexer.native.ranges import range_of
from protdex.indexer.native.types import I64, U32
from protdex.indexer.segments.origin import KEYS, Origin
from protdex.indexer.segments.phrase import count_in
from protdex.indexer.segments.postings import MOST_POSITIONS, CountedRanges
from protdex.indexer.segments.segment import FORMAT, Citation, Segment
from protdex.indexer.text.words import Keys
from protdex.indexer.toc import Entry, latest_generation, read_entries, toc_path


class Info(NamedTuple):
    """The size of an index."""

    articles: int
    sentences: int
    words: int
    segments: int
    bytes: int
    format: int


class Snapshot:
    """The segments of one commit.

    An article's *number* is its row plus the rows of the segments before its own. An *index position* is a position in
    a segment's stream plus MOST_POSITIONS for each segment before that one.
    """

    def __init__(self, entries: list[Entry], segments: list[Segment]) -> None:
        self.entries, self.segments = entries, segments
        self.bases: I64 = np.cumsum([0, *map(len, segments)])
        self.size = int(self.bases[-1])
        self._texts: dict[str, NDArray[Any]] = {}

    @cached_property
    def parts(self) -> list[tuple[Segment, CountedRanges]]:
        """Each segment with the bounds of its articles."""
        parts = []
        for entry, segment, base in zip(self.entries, self.segments, self.bases.tolist(), strict=False):
            hidden = np.zeros(len(segment), np.uint8)
            hidden[list(entry.hidden)] = 1
            parts.append((segment, CountedRanges(segment.article_starts, hidden, base)))
        return parts

    @cached_property
    def shown(self) -> NDArray[np.bool_]:
        """Whether each article gives results."""
        return np.asarray(np.concatenate([[], *(ranges.hidden for _, ranges in self.parts)]) == 0)

    def present(self) -> NDArray[np.bool_]:
        """Whether each row is not removed."""
        present = np.ones(self.size, bool)
        for entry, base in zip(self.entries, self.bases.tolist(), strict=False):
            present[[base + row for row in entry.removed]] = False
        return present

    @cached_property
    def article_starts(self) -> I64:
        """The index position at which each article starts."""
        starts = (each.article_starts[:-1] + np.int64(n * MOST_POSITIONS) for n, each in enumerate(self.segments))
        return np.concatenate([np.empty(0, np.int64), *starts])

    def article_numbers(self, index_positions: I64) -> I64:
        """The number of the article that each index position is in."""
        return range_of(self.article_starts, index_positions)

    def by_segment(self, index_positions: I64) -> Iterator[tuple[Segment, I64, U32]]:
        """Each segment that some index positions are in, with their indices and their positions within it."""
        order = (numbers := index_positions // MOST_POSITIONS).argsort(kind="stable")
        bounds = numbers[order].searchsorted(np.arange(len(self.segments) + 1)).tolist()
        for segment, start, end in zip(self.segments, bounds, bounds[1:], strict=False):
            if len(its := order[start:end]):
                yield segment, its, (index_positions[its] % MOST_POSITIONS).astype(np.uint32)

    def sentences(self, index_positions: I64) -> tuple[I64, I64]:
        """The sentence around each of some index positions: its number in its segment, and where it starts."""
        numbers, firsts = np.empty_like(index_positions), index_positions - index_positions % MOST_POSITIONS
        for segment, run, positions in self.by_segment(index_positions):
            numbers[run] = its = range_of(segment.sentence_starts, positions)
            firsts[run] += segment.sentence_starts[its]
        return numbers, firsts

    def sentence_starts(self, index_positions: I64) -> I64:
        """The index position that starts the sentence around each of some index positions."""
        return self.sentences(index_positions)[1]

    def texts(self, column: str) -> NDArray[Any]:
        """A text column of `Segment`, for every article."""
        if column not in self._texts:
            self._texts[column] = np.array([text for each in self.segments for text in each.texts(column)], object)
        return self._texts[column]

    def numbers(self, column: str) -> I64:
        """A number column of `Segment`, for every article."""
        return np.concatenate([np.empty(0, np.int64), *(each.numbers(column) for each in self.segments)])

    def keys(self) -> I64:
        """A line of `KEYS` for every article."""
        return self.numbers("keys").reshape(-1, KEYS)

    def fingerprints(self) -> I64:
        """For every article, a number that only one with the same identifiers and text has too."""
        return np.asarray(np.bitwise_xor.reduce(self.keys(), axis=1))

    def from_files(self, paths: Collection[str]) -> NDArray[np.bool_]:
        """Whether each article is from one of these files."""
        return np.fromiter(map(paths.__contains__, self.texts("path")), bool, self.size)

    def locate(self, numbers: I64) -> Iterator[tuple[int, int]]:
        """The segment's number and the row of each of some articles."""
        segment_numbers = range_of(self.bases, numbers)
        return zip(segment_numbers.tolist(), (numbers - self.bases[segment_numbers]).tolist(), strict=True)

    def articles(self, numbers: I64) -> Iterator[Article]:
        """The articles with some numbers."""
        for segment_number, rows in groupby(self.locate(numbers), key=lambda pair: pair[0]):
            yield from self.segments[segment_number].articles(row for _, row in rows)

    def citations(self, numbers: I64) -> Iterator[Citation]:
        """The year, journal, authors, DOI and PMID of the articles with some rising numbers."""
        bounds = numbers.searchsorted(self.bases).tolist()
        for segment, base, start, end in zip(self.segments, self.bases.tolist(), bounds, bounds[1:], strict=False):
            if start < end:
                yield from segment.citations(numbers[start:end] - base)

    def rows(self, numbers: I64) -> Iterator[tuple[Article, Origin]]:
        """The articles with some numbers, each with its origin."""
        origins = (self.segments[segment_number].origin(row) for segment_number, row in self.locate(numbers))
        return zip(self.articles(numbers), origins, strict=True)

    def count(self, phrase: Keys) -> tuple[I64, I64]:
        """The articles that have a strict phrase, and how often each has it."""
        return count_in(self.parts, self.size, phrase)

    def text_bytes(self) -> int:
        """About how much text the segments hold."""
        return sum(int(segment.text_bytes().sum()) for segment in self.segments)

    def info(self) -> Info:
        """The size of the index. Counts leave out hidden articles."""
        sentences = sum(entry.doc_count() for entry in self.entries)
        positions = sum(int(np.diff(ranges.starts)[ranges.hidden == 0].sum()) for _, ranges in self.parts)
        size = sum(segment.size for segment in self.segments)
        version = max((entry.format for entry in self.entries), default=FORMAT)
        return Info(int(self.shown.sum()), sentences, positions - sentences, len(self.segments), size, version)


class Commit(NamedTuple):
    """A snapshot and the table of contents that it came from."""

    snapshot: Snapshot
    generation: int
    toc: str
    stamp: tuple[int, int]

    def is_latest(self) -> bool:
        """Whether no commit has followed. Each deletes the table of contents before it, but Windows may refuse."""
        if os.name == "nt" and toc_path(Path(self.toc).parent, self.generation + 1).exists():
            return False
        with suppress(OSError):
            return _stamp(self.toc) == self.stamp
        return False


def _stamp(path: str) -> tuple[int, int]:
    status = os.stat(path)  # noqa: PTH116 (each search pays for this)
    return status.st_ino, status.st_mtime_ns


def open_latest(folder: Path, reuse: Iterable[Segment] = ()) -> Commit:
    """Open the last commit. Every file is mapped now, so a writer may delete it afterwards."""
    opened = {segment.path: segment for segment in reuse}
    while True:
        generation = latest_generation(folder)
        if generation < 0:
            raise ProtdexError(f"There is no index in {folder}. Make one with `protdex index PATH`, or pass --index.")
        try:
            toc = str(toc_path(folder, generation))
            stamp, entries = _stamp(toc), read_entries(folder, generation)
            paths = [entry.path(folder) for entry in entries]
            segments = [opened[path] if path in opened else Segment(path) for path in paths]
            return Commit(Snapshot(entries, segments), generation, toc, stamp)
        except FileNotFoundError as error:
            if latest_generation(folder) == generation:
                raise DamagedError(error.filename, "is missing from its index") from error
