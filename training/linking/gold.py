"""Gold data for linking: which gene of the shipped table each marked name is."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from protdex.indexer.native.ranges import spread
from protdex.indexer.native.types import I64
from protdex.indexer.text.batch import Batch
from protdex.lookup.genes.table import GeneTable
from protdex.training.gold.formats import Document

NOT_IN_TABLE = -1  # the gene of an identifier that the table lacks


class GeneCorpus(NamedTuple):
    """Documents that were labelled by one set of rules. A span's identifiers are separated by bars."""

    documents: Sequence[Document]
    is_complete: bool = True  # a name that is not marked is no protein, however well known it is
    has_genes: bool = True
    has_organisms: bool = True  # or it gives each gene's human ortholog


class GoldName(NamedTuple):
    """What gold data says of one name in one article."""

    is_marked: bool
    genes: frozenset[int]


@cache
def genes_of(identifiers: str) -> frozenset[int]:
    """The genes of a span's identifiers."""
    found = (GeneTable.shipped().identified(each) for each in identifiers.split("|") if each)
    return frozenset(gene for genes in found for gene in genes or [NOT_IN_TABLE])


def gold_names(batch: Batch, documents: Sequence[Document], starts: I64, stops: I64, names: I64) -> list[GoldName]:
    """The gold for names whose mention i is of names[i] and lies between two byte offsets.

    A mention is marked if it shares half of the shorter, and a quarter of the longer, with a gold span.
    """
    characters = np.flatnonzero(batch.words.text & 0xC0 != 0x80)
    bases = np.searchsorted(characters, batch.article_bytes).tolist()
    spans = sorted(
        (base + span.start, base + span.end, span.identifier)
        for base, each in zip(bases, documents, strict=False)
        for span in each.spans
    )
    gold_starts, gold_stops = characters[np.array([span[:2] for span in spans], np.int64).reshape(-1, 2).T]
    mention, gold = spread(
        *np.sort(
            [np.searchsorted(np.maximum.accumulate(gold_stops), starts, "right"), np.searchsorted(gold_starts, stops)],
            axis=0,
        )
    )
    shared = np.minimum(stops[mention], gold_stops[gold]) - np.maximum(starts[mention], gold_starts[gold])
    lengths = (stops - starts)[mention], (gold_stops - gold_starts)[gold]
    agree = (2 * shared >= np.minimum(*lengths)) & (4 * shared >= np.maximum(*lengths))
    counts = np.bincount(names)
    marked, genes = (
        np.bincount(names[np.unique(mention[agree])], minlength=len(counts)),
        [frozenset[int]()] * len(counts),
    )
    for name, span in set(zip(names[mention[agree]].tolist(), gold[agree].tolist(), strict=True)):
        genes[name] |= genes_of(spans[span][2])
    return list(map(GoldName, (3 * marked >= counts).tolist(), genes))
