"""A stream's positions grouped by word, and phrase matching over them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from protdex.indexer.native.bits import PADDING, load8, wide
from protdex.indexer.native.kernels import inline, kernel
from protdex.indexer.native.types import I64, U8, U32, Bundle
from protdex.indexer.text.vocabulary import Vocabulary, find_slot
from protdex.indexer.text.words import Keys

# A position takes three bytes, which keeps the index smaller than its text and still gives random access.
MOST_POSITIONS = 1 << 24


class Choice(NamedTuple):
    """Words of which any may stand in one slot of a phrase, and how often they occur in all."""

    words: I64
    occurrences: int


@dataclass(frozen=True)
class Postings(Bundle):
    """The positions of word i, rising, are entries starts[i] to starts[i + 1]. Id 0 has none."""

    starts: U32
    entries: U8  # padded

    def choice(self, words: I64) -> Choice:
        """Some words as one slot of a phrase, for `phrase_positions`."""
        return Choice(words, int((self.starts[words + 1] - self.starts[words]).sum()))

    def positions(self, word: int) -> I64:
        """The positions of a word, rising."""
        return self.of_words(np.array([word]))[1]

    def of_words(self, words: I64) -> tuple[I64, I64]:
        """The positions of some words in turn, after the index of each one's word."""
        which = np.arange(len(words)).repeat(self.starts[words + 1] - self.starts[words])
        positions, found = np.empty((2, len(which)), np.int64)
        _gather(self, words, positions, found)
        return which, positions

    def stream(self, length: int, ids: U32) -> U32:
        """The stream that was inverted, with ids[i] in place of word i."""
        stream = np.zeros(length, np.uint32)
        _scatter(self, ids, stream)
        return stream

    def is_sound(self, words: int) -> bool:
        """Whether kernels can read this without leaving its arrays."""
        return bool(
            len(self.starts) == words + 1
            and (self.starts[:-1] <= self.starts[1:]).all()
            and 3 * int(self.starts[-1]) + PADDING <= len(self.entries)
        )


@inline
def _position(postings: Postings, entry: int) -> int:
    return load8(postings.entries, 3 * entry) & MOST_POSITIONS - 1


@kernel
def _count(stream: U32, counts: U32) -> int:
    for word in stream:
        counts[word] += 1
    return 0


@kernel
def _distribute(stream: U32, cursors: U32, entries: U8) -> int:
    for position in range(len(stream)):
        word = stream[position]
        if word:
            at = 3 * wide(cursors[word])
            cursors[word] += 1
            entries[at], entries[at + 1], entries[at + 2] = position, position >> 8, position >> 16
    return 0


@kernel
def _scatter(postings: Postings, ids: U32, stream: U32) -> int:
    for word in range(len(ids)):
        if ids[word]:
            for entry in range(wide(postings.starts[word]), wide(postings.starts[word + 1])):
                position = _position(postings, entry)
                if position < len(stream):
                    stream[position] = ids[word]
    return 0


def invert(stream: U32, words: int) -> Postings:
    """The postings of a stream whose ids are below `words`, by a counting sort."""
    starts = np.zeros(words + 1, np.uint32)
    _count(stream, starts[1:])
    starts[1] = 0
    starts = starts.cumsum(dtype=np.uint32)
    entries = np.zeros(3 * int(starts[-1]) + PADDING, np.uint8)
    _distribute(stream, starts.copy(), entries)
    return Postings(starts, entries)


@dataclass(frozen=True)
class CountedRanges(Bundle):
    """The articles or the sentences of a segment, to count matches by."""

    starts: U32  # positions, and then the end of the last
    hidden: U8  # 1 for a range whose matches do not count
    base: int  # what to add to a range's number


@dataclass(frozen=True)
class PhraseCounts(Bundle):
    """Room for one phrase's search: two cells for each of its words, then two for each range that has it."""

    cells: I64


@inline
def _seek(postings: Postings, entry: int, end: int, target: int) -> int:
    """The first entry from here on whose position is the target or later, by doubling steps and then halving them."""
    step = 1
    while entry + step < end and _position(postings, entry + step) < target:
        entry += step
        step *= 2
    end = min(entry + step, end)
    while entry < end:
        middle = (entry + end) >> 1
        if _position(postings, middle) < target:
            entry = middle + 1
        else:
            end = middle
    return entry


@inline
def _range_at(starts: U32, range_number: int, position: int) -> int:
    size = len(starts) - 1 - range_number
    while size > 1:
        half = size >> 1
        range_number += half if starts[range_number + half] <= position else 0
        size -= half
    return range_number


@kernel
def count_phrase(
    vocabulary: Vocabulary, postings: Postings, ranges: CountedRanges, phrase: Keys, counts: PhraseCounts, used: int
) -> int:
    """Write the number and matches of each range with the phrase, from cell `used` on. Return the next free cell.

    Every occurrence counts, overlapping ones too. The rarest word leads and the others are sought beside it.
    """
    cells, length, rarest = counts.cells, len(phrase.starts), 0
    for word in range(length):
        found = vocabulary.slots[find_slot(vocabulary, phrase, word)]
        if found == 0:
            return used
        cells[2 * word], cells[2 * word + 1] = postings.starts[found], postings.starts[found + 1]
        if cells[2 * word + 1] - cells[2 * word] < cells[2 * rarest + 1] - cells[2 * rarest]:
            rarest = word
    range_number, range_end = -1, 0
    for entry in range(cells[2 * rarest], cells[2 * rarest + 1]):
        start, matches = _position(postings, entry) - rarest, True
        for word in range(length):
            if word != rarest and matches:
                cells[2 * word] = _seek(postings, cells[2 * word], cells[2 * word + 1], start + word)
                matches = cells[2 * word] < cells[2 * word + 1] and _position(postings, cells[2 * word]) == start + word
        if not matches or not 0 <= start < ranges.starts[-1]:
            continue
        if start >= range_end:
            range_number = _range_at(ranges.starts, range_number + 1, start)
            range_end = wide(ranges.starts[range_number + 1])
            if not ranges.hidden[range_number]:
                cells[used], cells[used + 1] = ranges.base + range_number, 0
                used += 2
        if not ranges.hidden[range_number]:
            cells[used - 1] += 1
    return used


@kernel
def _gather(postings: Postings, words: I64, positions: I64, found: I64) -> int:
    count = 0
    for word in words:
        for entry in range(wide(postings.starts[word]), wide(postings.starts[word + 1])):
            positions[count], found[count] = _position(postings, entry), word
            count += 1
    return 0


@kernel
def _probe(postings: Postings, words: I64, positions: I64, found: I64) -> int:
    """Note which of the words is at each position. The side that is behind leaps ahead, so a rare word costs little."""
    for word in words:
        entry, end, at = wide(postings.starts[word]), wide(postings.starts[word + 1]), 0
        while at < len(positions):
            entry = _seek(postings, entry, end, positions[at])
            if entry == end:
                break
            position, size = _position(postings, entry), len(positions) - at
            if position == positions[at]:
                found[at] = word
            while size > 1:
                at += size >> 1 if positions[at + (size >> 1)] < position else 0
                size -= size >> 1
            at += 1
    return 0


def phrase_positions(postings: Postings, choices: Sequence[Choice]) -> tuple[I64, I64]:
    """Where a word of each choice follows one of the choice before: the start of each such phrase, and its words."""
    rarest, *others = sorted(range(len(choices)), key=lambda slot: choices[slot].occurrences)
    positions, words = np.empty((2, choices[rarest].occurrences), np.int64)
    _gather(postings, choices[rarest].words, positions, words)
    order = positions.argsort(kind="stable")
    starts, lines = positions[order] - rarest, np.zeros((len(choices), len(order)), np.int64)
    lines[rarest] = words[order]
    for slot in others:
        if len(starts):
            _probe(postings, choices[slot].words, starts + slot, lines[slot])
            kept = lines[slot].nonzero()[0]
            starts, lines = starts[kept], lines.take(kept, axis=1)
    return starts, lines.T
