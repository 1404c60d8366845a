"""The Python API for jobs that go over articles: files, folders, `Article`s or a whole `Index`."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from protdex.indexer.article import Article
from protdex.indexer.pool import Workers
from protdex.lookup.dictionary import Dictionary
from protdex.lookup.found import Mention, NameCount
from protdex.lookup.names import Lookup, index_counts
from protdex.lookup.rows import Rows
from protdex.lookup.scan import Input, Job, Reading, scan_index, scan_inputs

if TYPE_CHECKING:
    from protdex.index import Index

Inputs: TypeAlias = "Input | Iterable[Input] | Index"
Item = TypeVar("Item")


def _scan(inputs: Inputs, job: Job[list[Item]], reading: Reading | None, workers: Workers | None) -> Iterator[Item]:
    workers = workers or Workers()
    if isinstance(inputs, str | os.PathLike | Article):
        inputs = [inputs]
    if isinstance(inputs, Iterable):
        return chain.from_iterable(scan_inputs(inputs, job, reading or Reading(), workers))
    return chain.from_iterable(scan_index(inputs.snapshot(), job, workers))


def read(inputs: Inputs, *, reading: Reading | None = None, workers: Workers | None = None) -> Iterator[Article]:
    """The articles themselves, whose `text` is what offsets refer to."""
    return _scan(inputs, list, reading, workers)


def look_up(
    inputs: Inputs,
    dictionary: Dictionary | None = None,
    *,
    overlapping: bool = False,
    reading: Reading | None = None,
    workers: Workers | None = None,
) -> Rows[NameCount]:
    """A row for each article and dictionary name. Of names that overlap the leftmost and then longest counts."""
    lookup = Lookup(Dictionary.shipped() if dictionary is None else dictionary, overlapping)
    if isinstance(inputs, str | os.PathLike | Article | Iterable):
        return Rows(NameCount, _scan(inputs, lookup.counts, reading, workers))
    return Rows(NameCount, index_counts(lookup, inputs.snapshot(), workers or Workers()))


def look_up_mentions(
    inputs: Inputs,
    dictionary: Dictionary | None = None,
    *,
    overlapping: bool = False,
    reading: Reading | None = None,
    workers: Workers | None = None,
) -> Rows[Mention]:
    """As `look_up`, with a row for each mention."""
    lookup = Lookup(Dictionary.shipped() if dictionary is None else dictionary, overlapping)
    return Rows(Mention, _scan(inputs, lookup.mentions, reading, workers))
