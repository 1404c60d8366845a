"""Articles as the rows of a search, and the strict search that needs nothing else."""

from collections.abc import Callable, Iterable
from itertools import repeat
from operator import add
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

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
    year: int | None = None
    journal: str = ""
    authors: tuple[str, ...] = ()  # each as "Surname, Given names", or a group's name
    doi: str = ""
    pmid: str = ""
    role: str = ""


_new_tuple: Callable[[type[Hit], tuple[Any, ...]], Hit] = tuple.__new__
# For each article of a snapshot, the end of its row, or None if it has not been hit.
_made_ends = WeakKeyDictionary[Snapshot, NDArray[Any]]()


def ranked(numbers: I64, mentions: I64) -> tuple[I64, I64]:
    """Articles with the most mentions first, and otherwise as they were."""
    if len(numbers) < 2:
        return numbers, mentions
    order = (-mentions).argsort(kind="stable")
    return numbers[order], mentions[order]


def _row_ends(snapshot: Snapshot, numbers: I64) -> list[tuple[Any, ...]]:
    """The fields from `title` on of some articles' rows, with no gene or role. Each is made when it is first hit."""
    if (made := _made_ends.get(snapshot)) is None:
        made = _made_ends[snapshot] = np.empty(snapshot.size, object)
    ends: list[tuple[Any, ...]] = made[numbers].tolist()
    if all(ends):
        return ends
    new = np.unique(numbers[~made[numbers].astype(bool)])
    titles, sources = (snapshot.texts(column)[new].tolist() for column in ("title", "source"))
    for number, title, source, citation in zip(new.tolist(), titles, sources, snapshot.citations(new), strict=True):
        made[number] = title, source, (), "", *citation, ""
    return list(made[numbers])


def hits(
    snapshot: Snapshot,
    queries: Iterable[str],
    numbers: I64,
    mentions: I64,
    genes: Iterable[tuple[tuple[str, ...], str]] = (),
    roles: Iterable[str] = (),
) -> list[Hit]:
    """The rows for some hits, each with its query.

    `genes` has the identifiers and taxon of each, and `roles` the role of each, if there are any.
    """
    ends = _row_ends(snapshot, numbers)
    if genes := list(genes):
        ends = [(*end[:2], *gene, *end[4:-1], role) for end, gene, role in zip(ends, genes, roles, strict=True)]
    starts = zip(queries, snapshot.texts("id")[numbers].tolist(), mentions.tolist(), strict=False)
    # Making rows is much of a strict search's time, so no Python code runs for each.
    return list(map(_new_tuple, repeat(Hit), map(add, starts, ends)))


def strict_hits(snapshot: Snapshot, name: str) -> list[Hit]:
    """The articles that have a name by the strict rule. They are counted in the postings, with no list of positions."""
    return hits(snapshot, repeat(name), *ranked(*snapshot.count(query_keys(name))))
