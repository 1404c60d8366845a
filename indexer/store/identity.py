"""Which inputs are one article, and which of them an index shows."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.types import I64
from protdex.indexer.store.snapshot import Snapshot

KEYS = 4  # for each article: its PMID, PMCID, DOI and whole text


def copies(snapshot: Snapshot, present: NDArray[np.bool_]) -> Iterator[I64]:
    """Each group of present articles that are linked by shared keys, best first.

    Full text beats an abstract, then better markup wins, then the later command, then the later source.
    """
    keys = snapshot.numbers("keys") * np.repeat(present, KEYS)
    order = np.flatnonzero(keys)
    order = order[np.argsort(keys[order])]
    shared = np.flatnonzero(keys[order[:-1]] == keys[order[1:]])
    groups: dict[int, list[int]] = {}
    for a, b in zip((order[shared] // KEYS).tolist(), (order[shared + 1] // KEYS).tolist(), strict=True):
        small, large = sorted((groups.setdefault(a, [a]), groups.setdefault(b, [b])), key=len)
        if small is not large:
            large += small
            groups.update(dict.fromkeys(small, large))
    if groups:
        rank, added, source = snapshot.numbers("rank"), snapshot.numbers("added_ns"), snapshot.texts("source")
        for group in {id(group): group for group in groups.values()}.values():
            yield np.array(sorted(group, key=lambda n: (rank[n], added[n], source[n], n), reverse=True))
