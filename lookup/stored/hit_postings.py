"""From mentions to hits: how many a gene has in an article, which ortholog they are, and how prominent it is there."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import best_of_each, pack_pairs, run_starts, spread, unpack_pairs
from protdex.indexer.native.types import I64
from protdex.indexer.segments.postings import MOST_POSITIONS
from protdex.lookup.stored.layers import Arrays

HIT_COLUMNS = "hit_articles", "hit_mentions", "hit_genes", "hit_roles"  # beside the rising `hit_groups`


def tally(hits: I64, genes: NDArray[Any]) -> tuple[I64, I64, I64]:
    """From the rising hit and the gene of each mention: the distinct hits, their counts and their commonest genes."""
    firsts = run_starts(hits)
    counts, commonest = np.diff(firsts, append=len(hits)), genes[firsts].astype(np.int64)
    numbers = np.arange(len(firsts)).repeat(counts)
    if len(several := np.unique(numbers[genes != commonest[numbers]])):  # which few have
        pairs, sizes = np.unique(pack_pairs(numbers, genes + 1)[np.isin(numbers, several)], return_counts=True)
        commonest[several] = unpack_pairs(pairs[best_of_each(pairs >> 32, sizes)])[1] - 1
    return hits[firsts], counts, commonest


def prominence(hits: I64, roles: NDArray[Any], relevance: NDArray[np.uint8]) -> I64:
    """For each distinct one of some rising hits, the number of its role above a byte that is lower for more relevance.

    So subjects sort first and tools last. Where the mentions are of several genes, the most prominent one decides.
    """
    return np.minimum.reduceat(roles.astype(np.int16) << 8 | ~relevance, run_starts(hits)).astype(np.int64)


def hit_postings(arrays: Arrays) -> dict[str, NDArray[Any]]:
    """The hits of each group before any filter, from the other arrays of `StoredMentions`."""
    rows, groups = arrays["counted_rows"].astype(np.int64), arrays["counted_keys"].astype(np.int64)
    which, at = spread(arrays["starts"][rows], arrays["starts"][rows + 1])
    # Two members of a family in one list start together, and are one mention of it.
    starts = groups[which] * MOST_POSITIONS + arrays["positions"][at] << 16 | arrays["skips"][at]
    which = which[np.unique(starts, return_index=True)[1]]
    hits, rows = pack_pairs(groups, arrays["articles"][rows])[which], rows[which]
    keys, mentions, genes = tally(hits, arrays["genes"][rows])
    roles = prominence(hits, arrays["roles"][rows], arrays["relevance"][rows]) >> 8
    columns = zip(("hit_groups", *HIT_COLUMNS), (*unpack_pairs(keys), mentions, genes, roles), strict=True)
    return {name: each.astype(np.uint8 if name == "hit_roles" else np.int32) for name, each in columns}
