"""Articles as the rows of a search, and the strict search that needs nothing else."""

from collections.abc import Iterable
from functools import partial
from itertools import repeat
from typing import NamedTuple

from protdex.indexer.native.types import I64
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.words import query_keys


class Hit(NamedTuple):
    """An article that mentions the query."""

    query: str
    article: str
    mentions: int
    title: str
    source: str
    identifiers: tuple[str, ...] = ()  # of the gene that most of its mentions are
    taxon: str = ""


_new_hit = partial(tuple.__new__, Hit)


def ranked(numbers: I64, mentions: I64) -> tuple[I64, I64]:
    """Articles with the most mentions first, and otherwise as they were."""
    if len(numbers) < 2:
        return numbers, mentions
    order = (-mentions).argsort(kind="stable")
    return numbers[order], mentions[order]


def hits(
    snapshot: Snapshot, query: str, numbers: I64, mentions: I64, genes: Iterable[tuple[tuple[str, ...], str]] = ()
) -> list[Hit]:
    """The rows for some articles of a search. `genes` has the identifiers and taxon of each, if there are any."""
    ids, titles, sources = [snapshot.texts(column)[numbers].tolist() for column in ("id", "title", "source")]
    identifiers, taxa = list(zip(*genes, strict=True)) or (repeat(()), repeat(""))
    return list(map(_new_hit, zip(repeat(query), ids, mentions.tolist(), titles, sources, identifiers, taxa)))


def strict_hits(snapshot: Snapshot, name: str) -> list[Hit]:
    """The articles that have a name by the strict rule. They are counted in the postings, with no list of positions."""
    return hits(snapshot, name, *ranked(*snapshot.count(query_keys(name))))
