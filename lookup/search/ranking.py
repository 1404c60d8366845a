"""From occurrences to hits: each article's count, gene and role, in the order that was asked for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

import numpy as np

from protdex.indexer.errors import ProtdexError
from protdex.indexer.native.ranges import look_up_rows, pick_rows, run_starts, unpack_pairs
from protdex.indexer.native.types import I64
from protdex.indexer.store.snapshot import Snapshot
from protdex.lookup.mentions.role_names import MENTION, ROLES
from protdex.lookup.stored.hit_postings import prominence, tally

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
    """The `prominence` that some mentions give to pairs of a query and an article. With none, it is a mere mention."""
    keys = judged.hits
    best = prominence(keys, np.where(judged.roles < 0, MENTION, judged.roles), judged.relevance)
    return np.asarray(look_up_rows(keys[run_starts(keys)], best - _UNJUDGED, hits) + _UNJUDGED)


def rank(snapshot: Snapshot, found: "Occurrences", judged: "Occurrences", order: Order) -> Ranking:
    """The hits of some occurrences, with the roles that `judged` gives them. Ties go to the most mentions."""
    keys, mentions, genes = tally(found.hits, found.genes)
    hits = Ranking(*unpack_pairs(keys), mentions, genes, prominence_in(judged, keys))
    first = [] if order == "mentions" else [hits.prominence]
    if order == "year":
        first = [-snapshot.numbers("year")[hits.articles]]
    return pick_rows(hits, np.lexsort((-mentions, *first, hits.queries)))


def role_numbers(roles: Sequence[str]) -> list[int]:
    """The numbers of some roles."""
    if unknown := set(roles).difference(ROLES):
        raise ProtdexError(f"{min(unknown)!r} is not a role. Use {', '.join(ROLES)}.")
    return [number for number, role in enumerate(ROLES) if role in roles]
