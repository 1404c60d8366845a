"""The articles that some searches hit, each once, as a file for a reference manager."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import BinaryIO

import numpy as np

from protdex.indexer.errors import ProtdexError
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.words import encode
from protdex.lookup.output.references import Reference, bibtex, ris
from protdex.lookup.search.search import Search

_WRITERS = {"ris": ris, "bibtex": bibtex}


def _references(searches: Iterable[Search]) -> Iterator[Reference]:
    """Articles in the order of their first hits. Fingerprints tell them apart, as numbers change between commits."""
    fingerprints = cache(Snapshot.fingerprints)
    found: dict[int, tuple[Snapshot, int, list[str]]] = {}
    for search in searches:
        numbers, keyword = search.ranking.articles, gene.symbol if (gene := search.gene) else search.query
        for number, fingerprint in zip(numbers.tolist(), fingerprints(search.snapshot)[numbers].tolist(), strict=True):
            found.setdefault(fingerprint, (search.snapshot, number, []))[2].append(keyword)
    for snapshot, run in groupby(found.values(), key=lambda each: each[0]):
        _, its_numbers, its_keywords = zip(*run, strict=True)
        for article, keywords in zip(snapshot.articles(np.array(its_numbers)), its_keywords, strict=True):
            yield Reference(article, list(dict.fromkeys(keywords)))


def write_reading_list(searches: Iterable[Search], file: BinaryIO, format: str = "ris") -> None:
    """Write the articles of some results of `Index.ask` as ris or bibtex, to a file that is open for bytes.

    An article's keywords are the symbols of the genes that hit it, or the query itself where it has no gene.
    """
    if format not in _WRITERS:
        raise ProtdexError(f"There is no format {format!r} for a reading list. Use {' or '.join(_WRITERS)}.")
    file.writelines(map(encode, _WRITERS[format](_references(searches))))
