"""One strict phrase, sought in many segments."""

from collections.abc import Iterable

import numpy as np

from protdex.indexer.native.kernels import I64
from protdex.indexer.segments.postings import Tally, Units, count_phrase
from protdex.indexer.segments.segment import Segment
from protdex.indexer.text.words import Keys


def count_in(parts: Iterable[tuple[Segment, Units]], units: int, phrase: Keys) -> tuple[I64, I64]:
    """The units that have a phrase, rising, and how often each has it. The parts have `units` between them."""
    first = used = 2 * len(phrase.starts)
    tally = Tally(np.empty(first + 2 * units, np.int64))
    if first:
        for segment, its_units in parts:
            used = count_phrase(segment.vocabulary, segment.postings, its_units, phrase, tally, used)
    return tally.cells[first:used:2], tally.cells[first + 1 : used : 2]
