"""Articles as the rows of a search, and the strict search that needs nothing else."""

from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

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


NO_GENE: tuple[tuple[str, ...], str] = (), ""  # its identifiers and its taxon
_new_tuple: Callable[[type[Hit], tuple[Any, ...]], Hit] = tuple.__new__
# For each article of a snapshot, its `_article_fields`, or None if it has not been hit.
_made_rows = WeakKeyDictionary[Snapshot, list[Any]]()


def ranked(numbers: I64, mentions: I64) -> tuple[I64, I64]:
    """Articles with the most mentions first, and otherwise as they were."""
    if len(numbers) < 2:
        return numbers, mentions
    order = (-mentions).argsort(kind="stable")
    return numbers[order], mentions[order]


def _article_fields(snapshot: Snapshot, numbers: Sequence[int]) -> list[tuple[Any, ...]]:
    """Each article's id, title, source and citation. They are read when it is first hit."""
    if (made := _made_rows.get(snapshot)) is None:
        made = _made_rows[snapshot] = [None] * snapshot.size
    if all(fields := list(map(made.__getitem__, numbers))):
        return fields
    new = np.array(sorted({number for number in numbers if not made[number]}))
    texts = (snapshot.texts(column)[new].tolist() for column in ("id", "title", "source"))
    for number, *own, citation in zip(new.tolist(), *texts, snapshot.citations(new), strict=True):
        made[number] = *own, *citation
    return list(map(made.__getitem__, numbers))


def hits(
    snapshot: Snapshot,
    queries: Iterable[str],
    numbers: Sequence[int],
    mentions: Iterable[int],
    genes: Iterable[tuple[tuple[str, ...], str]] = repeat(NO_GENE),
    roles: Iterable[str] = repeat(""),
) -> list[Hit]:
    """The rows for some hits, each with its query, its gene's identifiers and taxon, and its role."""
    rows = zip(queries, _article_fields(snapshot, numbers), mentions, genes, roles, strict=False)
    return [
        _new_tuple(
            Hit, (query, article, count, title, source, identifiers, taxon, year, journal, authors, doi, pmid, role)
        )
        for query, (article, title, source, year, journal, authors, doi, pmid), count, (
            identifiers,
            taxon,
        ), role in rows
    ]


def strict_hits(snapshot: Snapshot, name: str) -> list[Hit]:
    """The articles that have a name by the strict rule. They are counted in the postings, with no list of positions."""
    numbers, mentions = ranked(*snapshot.count(query_keys(name)))
    return hits(snapshot, repeat(name), numbers.tolist(), mentions.tolist())
