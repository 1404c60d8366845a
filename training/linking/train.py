"""Training the linking model.

No example may see itself in its features. So gold documents are in folds, each read by a tagger and with counts from
the other folds, and the corpus's examples are from other articles than its counts.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from protdex.indexer.native.types import I64
from protdex.indexer.pool import Workers
from protdex.indexer.scan import scan_index
from protdex.lookup.genes.dictionary import Dictionary
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.model import LinkingModel
from protdex.lookup.linking.usage import Usage
from protdex.lookup.tagger.structured import StructuredTagger
from protdex.training.linking.boosting import fit_trees
from protdex.training.linking.corpus import LabelledCorpus
from protdex.training.linking.corpus_examples import CorpusExamples
from protdex.training.linking.counts import (
    Observe,
    Observed,
    blank_usage,
    gene_stems,
    gold_meanings,
    with_corpus_counts,
    with_meanings,
)
from protdex.training.linking.examples import GoldExamples
from protdex.training.linking.gold import GeneCorpus
from protdex.training.linking.word_models import train_word_models


@dataclass
class LinkingData:
    """All that the linking model learns from."""

    corpus: LabelledCorpus
    gold: Sequence[GeneCorpus]
    pubmed_pairs: Path
    taggers: Sequence[StructuredTagger]  # the whole one, and then one without each fold
    folds: Mapping[str, int]  # by the id of a gold document


def _scan(corpus: LabelledCorpus, job: Callable[..., list[Any]], numbers: I64, workers: Workers) -> list[Any]:
    return list(chain.from_iterable(scan_index(corpus.snapshot, job, workers, numbers)))


def observe_corpus(data: LinkingData, workers: Workers) -> tuple[KnownNames, list[Observed], list[Observed]]:
    """The names with the linear models, and what the articles for counts and those for examples show."""
    table, corpus = GeneTable.shipped(), data.corpus
    known = KnownNames(table, blank_usage())
    models = train_word_models(corpus, data.taggers[0], known, workers)
    usage = replace(
        known.usage, context_weights=models.context_weights, word_weights=models.word_weights, **gene_stems(models)
    )
    known = replace(known, usage=usage)
    counted, others = (
        _scan(corpus, Observe(data.taggers[0], known), each, workers)
        for each in (corpus.for_counts, corpus.for_examples)
    )
    return known, counted, others


def _with_gold(data: LinkingData, usage: Usage, observed: Sequence[Observed], without_fold: int = -1) -> Usage:
    documents = (
        each
        for corpus in data.gold
        if corpus.has_genes
        for each in corpus.documents
        if data.folds[each.id] != without_fold
    )
    return with_meanings(usage, np.concatenate([gold_meanings(documents), *(each.meanings for each in observed)]))


def _gold_jobs(data: LinkingData, known: KnownNames, observed: Sequence[Observed]) -> Iterator[GoldExamples]:
    for fold, tagger in enumerate(data.taggers[1:]):
        its = replace(known, usage=_with_gold(data, known.usage, observed, fold))
        for corpus in data.gold:
            yield GoldExamples(
                tagger,
                its,
                corpus._replace(documents=[each for each in corpus.documents if data.folds[each.id] == fold]),
            )


def _run(jobs: Sequence[GoldExamples], method: str, arguments: tuple[Any, ...], number: int) -> list[Any]:
    return list(getattr(jobs[number], method)(*arguments))


def fit_classifiers(
    data: LinkingData, known: KnownNames, counted: list[Observed], others: list[Observed], workers: Workers
) -> LinkingModel:
    """The model, from what `observe_corpus` gave."""
    corpus, known = data.corpus, replace(known, usage=with_corpus_counts(known.usage, counted, data.pubmed_pairs))
    jobs = list(_gold_jobs(data, known, counted))
    from_corpus = CorpusExamples(
        data.taggers[0], replace(known, usage=_with_gold(data, known.usage, counted)), corpus.organisms, corpus.italics
    )

    def from_gold(method: str, *arguments: Any) -> list[Any]:
        return list(chain.from_iterable(workers.map(partial(_run, jobs, method, arguments), range(len(jobs)))))

    organism = fit_trees(
        from_gold("for_organisms") + _scan(corpus, from_corpus.for_organisms, corpus.for_examples, workers), 400
    )
    quick = fit_trees(from_gold("for_quick", Dictionary.shipped()), 80, 0.12)
    rows = from_gold("for_genes", organism)
    rows += _scan(corpus, partial(from_corpus.from_definitions, organism), corpus.for_examples, workers)
    genes, proteins = zip(*rows, strict=True)
    teacher = LinkingModel(known.usage, organism, fit_trees(genes, 150, 0.12), fit_trees(proteins, 120, 0.12), quick)
    rows += _scan(corpus, partial(from_corpus.from_verdicts, teacher), corpus.for_examples, workers)
    genes, proteins = zip(*rows, strict=True)
    gene, protein = fit_trees(genes, 400), fit_trees(proteins, 300)
    usage = _with_gold(data, with_corpus_counts(known.usage, counted + others, data.pubmed_pairs), counted + others)
    return LinkingModel(usage, organism, gene, protein, quick)


def train_linking(data: LinkingData, workers: Workers) -> LinkingModel:
    """The model for the shipped gene table."""
    return fit_classifiers(data, *observe_corpus(data, workers), workers)
