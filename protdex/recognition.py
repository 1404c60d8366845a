"""The Python API for jobs that go over articles: files, folders, `Article`s, strings or a whole `Index`."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, TypeAlias, TypeVar, cast

from protdex.indexer.article import Article
from protdex.indexer.inputs.strings import Strings, refuse_texts
from protdex.indexer.pool import Workers
from protdex.indexer.scan import Input, Job, Reading, scan_index, scan_inputs, scan_strings
from protdex.lookup.corrections.meanings import CorrectedNames, checked
from protdex.lookup.corrections.table import Corrections, GivenCorrections
from protdex.lookup.genes.dictionary import Dictionary
from protdex.lookup.genes.organisms import organisms_named
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.mentions.recogniser import Recogniser
from protdex.lookup.mentions.results import Annotated, Mention, NameCount
from protdex.lookup.mentions.strict import StrictLookup, index_counts
from protdex.lookup.rows import Block, Rows
from protdex.lookup.tagger.interface import Tagger

if TYPE_CHECKING:
    from protdex.index import Index

Inputs: TypeAlias = "Input | Iterable[Input] | Index"
Item = TypeVar("Item")


def _scan(inputs: Inputs, job: Job[list[Item]], reading: Reading | None, workers: Workers | None) -> Iterator[Item]:
    workers = workers or Workers()
    if isinstance(inputs, Strings):
        return chain.from_iterable(scan_strings(inputs, job, workers))
    if isinstance(inputs, str | os.PathLike | Article):
        inputs = [inputs]
    if isinstance(inputs, Iterable):
        return chain.from_iterable(scan_inputs(inputs, job, reading or Reading(), workers))
    return chain.from_iterable(scan_index(inputs.snapshot(), job, workers))


def _check(inputs: Inputs, reading: Reading | None) -> None:
    """Refuse text in place of paths at the call, where a result that is read later would hide the cause."""
    if not (reading and reading.on_problem):
        refuse_texts(inputs)


def _corrections(inputs: Inputs, given: GivenCorrections, dictionary: Dictionary | None) -> Corrections:
    """Those that are given, after an index's own."""
    is_index = not isinstance(inputs, str | os.PathLike | Article | Iterable)
    return cast("Index", inputs).corrections(given, dictionary) if is_index else checked(given, dictionary)


class Names(Rows[NameCount]):
    """The result of `look_up` or `tag`: a row for each article and name. Nothing is read until a view is."""

    def __init__(
        self, inputs: Inputs, recogniser: Recogniser, reading: Reading | None, workers: Workers | None
    ) -> None:
        _check(inputs, reading)
        self._inputs, self._recogniser, self._reading, self._workers = inputs, recogniser, reading, workers
        super().__init__(NameCount, self._counts())

    def _counts(self) -> Iterator[Block]:
        inputs, recogniser = self._inputs, self._recogniser
        if isinstance(recogniser, StrictLookup) and not isinstance(inputs, str | os.PathLike | Article | Iterable):
            yield from index_counts(recogniser, inputs.snapshot(), self._workers or Workers())
        else:
            yield from _scan(inputs, recogniser.counts, self._reading, self._workers)

    def mentions(self) -> Rows[Mention]:
        """A row for each mention."""
        return Rows(Mention, _scan(self._inputs, self._recogniser.mentions, self._reading, self._workers))

    def articles(self) -> Iterator[Annotated]:
        """Each article with its mentions."""
        return _scan(self._inputs, self._recogniser.annotated, self._reading, self._workers)


def read(inputs: Inputs, *, reading: Reading | None = None, workers: Workers | None = None) -> Iterator[Article]:
    """The articles themselves, whose `text` is what offsets refer to."""
    _check(inputs, reading)
    return _scan(inputs, list, reading, workers)


def look_up(
    inputs: Inputs,
    dictionary: Dictionary | None = None,
    *,
    overlapping: bool = False,
    variants: bool = False,
    corrections: GivenCorrections = None,
    reading: Reading | None = None,
    workers: Workers | None = None,
) -> Names:
    """A dictionary's names, by the strict rule or, with `variants`, by the rule of protein search."""
    applying = _corrections(inputs, corrections, dictionary)
    dictionary = Dictionary.shipped() if dictionary is None else dictionary
    if variants:
        from protdex.lookup.mentions.variants import ListLookup, VariantLookup

        if dictionary.genes is None:
            return Names(inputs, ListLookup(dictionary.names, overlapping, applying), reading, workers)
        return Names(inputs, VariantLookup(dictionary, dictionary.genes, overlapping, applying), reading, workers)
    lookup = StrictLookup(dictionary, overlapping)
    if applying and (names := CorrectedNames.of(applying, dictionary.genes or GeneTable.shipped())):
        from protdex.lookup.mentions.correcting import CorrectedLookup

        return Names(inputs, CorrectedLookup(lookup, names), reading, workers)
    return Names(inputs, lookup, reading, workers)


def tag(
    inputs: Inputs,
    model: str | os.PathLike[str] | Tagger = "protein",
    *,
    min_confidence: float = 0.5,
    species: Sequence[str] | str = (),
    dictionary: Dictionary | None = None,
    corrections: GivenCorrections = None,
    reading: Reading | None = None,
    workers: Workers | None = None,
) -> Names:
    """Every protein name, with its gene. `species` sets the organism, and a dictionary replaces the shipped genes."""
    from protdex.lookup.mentions.pipeline import Pipeline
    from protdex.lookup.models import load_tagger

    tagger = load_tagger(model) if isinstance(model, str | os.PathLike) else model
    table = GeneTable.shipped() if dictionary is None else dictionary.genes
    pipeline = Pipeline(
        table or GeneTable.shipped(),
        None if tagger is load_tagger() else tagger,
        organisms_named(species),
        min_confidence,
        shows_genes=table is not None,
        corrections=CorrectedNames.of(_corrections(inputs, corrections, dictionary), table or GeneTable.shipped()),
    )
    return Names(inputs, pipeline, reading, workers)


def tag_texts(
    strings: Iterable[str] | str,
    model: str | os.PathLike[str] | Tagger = "protein",
    *,
    min_confidence: float = 0.5,
    species: Sequence[str] | str = (),
    dictionary: Dictionary | None = None,
    corrections: GivenCorrections = None,
    workers: Workers | None = None,
) -> Names:
    """As `tag`, with each string as an article. A row's `article` is its string's position: "0", "1" and so on."""
    return tag(
        Strings(strings),
        model,
        min_confidence=min_confidence,
        species=species,
        dictionary=dictionary,
        corrections=corrections,
        workers=workers,
    )
