"""From occurrences to hits: each article's count, gene and role, in the order that was asked for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

import numpy as np

from protdex.indexer.errors import ProtdexError
from protdex.indexer.native.ranges import best_of_each, look_up_rows, pack_pairs, pick_rows, run_starts, unpack_pairs
from protdex.indexer.native.types import I64
from protdex.indexer.store.snapshot import Snapshot
from protdex.lookup.mentions.role_names import MENTION, ROLES

if TYPE_CHECKING:
    from protdex.lookup.search.occurrences import Occurrences

Order = Literal["relevance", "mentions", "year"]
ORDERS: tuple[Order, ...] = get_args(Order)
_UNJUDGED = MENTION << 8 | 0xFF


class Ranking(NamedTuple):
    """Hits, by rising query: queries[i] has so many mentions in the article articles[i]."""

    queries: I64
    articles: I64
    mentions: I64
    genes: I64  # that most of the mentions are, or -1
    prominence: I64  # as `prominence_in` gives it

    @property
    def roles(self) -> I64:
        """The number of the query's role in each."""
        return self.prominence >> 8


def prominence_in(judged: "Occurrences", hits: I64) -> I64:
    """For pairs of a query and an article, the number of the role above a byte that is lower for the more relevant.

    So subjects sort first and tools last. Where the mentions are of several genes, the most prominent one decides.
    """
    keys = judged.hits
    firsts, each = run_starts(keys), judged.roles.astype(np.int16) << 8 | ~judged.relevance
    best = np.minimum.reduceat(np.where(judged.roles < 0, _UNJUDGED, each), firsts).astype(np.int64)
    return np.asarray(look_up_rows(keys[firsts], best - _UNJUDGED, hits) + _UNJUDGED)


def rank(snapshot: Snapshot, found: "Occurrences", judged: "Occurrences", order: Order) -> Ranking:
    """The hits of some occurrences, with the roles that `judged` gives them. Ties go to the most mentions."""
    keys = found.hits
    firsts = run_starts(keys)
    mentions = np.diff(firsts, append=len(keys))
    pairs, counts = np.unique(pack_pairs(np.arange(len(firsts)).repeat(mentions), found.genes + 1), return_counts=True)
    genes = unpack_pairs(pairs[best_of_each(pairs >> 32, counts)])[1] - 1
    hits = Ranking(*unpack_pairs(keys[firsts]), mentions, genes, prominence_in(judged, keys[firsts]))
    first = [] if order == "mentions" else [hits.prominence]
    if order == "year":
        first = [-snapshot.numbers("year")[hits.articles]]
    return pick_rows(hits, np.lexsort((-mentions, *first, hits.queries)))


def role_numbers(roles: Sequence[str]) -> list[int]:
    """The numbers of some roles."""
    if unknown := set(roles).difference(ROLES):
        raise ProtdexError(f"{min(unknown)!r} is not a role. Use {', '.join(ROLES)}.")
    return [number for number, role in enumerate(ROLES) if role in roles]
