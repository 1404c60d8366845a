"""Counting one strict phrase in many segments."""

from collections.abc import Iterable

import numpy as np

from protdex.indexer.native.types import I64
from protdex.indexer.segments.postings import CountedRanges, PhraseCounts, count_phrase
from protdex.indexer.segments.segment import Segment
from protdex.indexer.text.words import Keys


def count_in(parts: Iterable[tuple[Segment, CountedRanges]], ranges: int, phrase: Keys) -> tuple[I64, I64]:
    """The articles or sentences that have a phrase, rising, and how often each has it. There are `ranges` in all."""
    first = used = 2 * len(phrase.starts)
    counts = PhraseCounts(np.empty(first + 2 * ranges, np.int64))
    if first:
        for segment, its_ranges in parts:
            used = count_phrase(segment.vocabulary, segment.postings, its_ranges, phrase, counts, used)
    return counts.cells[first:used:2], counts.cells[first + 1 : used : 2]
