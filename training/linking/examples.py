"""Examples for the four classifiers of linking, from gold data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import group_max, range_of
from protdex.indexer.native.types import I64
from protdex.lookup.genes.cues import count_cues, cue_phrases, cues_of
from protdex.lookup.genes.dictionary import Dictionary
from protdex.lookup.genes.table import Product
from protdex.lookup.linking.evidence import Evidence
from protdex.lookup.linking.gene_choice import GeneOptions
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.quick import CountedNames, quick_options
from protdex.lookup.rows import Coded
from protdex.lookup.tagger.structured import StructuredTagger
from protdex.lookup.trees import BoostedTrees, Features
from protdex.training.gold.alignment import in_batches
from protdex.training.linking.counts import evidence_of
from protdex.training.linking.gold import NOT_IN_TABLE, GeneCorpus, GoldName, gold_names

UNLABELLED = -1
_USUALLY_A_PROTEIN = 21  # `corpus tagged` for a mean confidence of two thirds


class LabelledRows(NamedTuple):
    """Examples for one classifier. A label is 1, 0 or `UNLABELLED`."""

    features: Features
    labels: I64
    weight: float = 1

    def labelled(self) -> "LabelledRows":
        """The examples that have a label."""
        kept = self.labels != UNLABELLED
        return self._replace(
            features={name: each[kept].astype(np.float32) for name, each in self.features.items()},
            labels=self.labels[kept],
        )


def _unmarked_labels(corpus: GeneCorpus, features: Features, has_family: NDArray[np.bool_]) -> I64:
    """Gold that leaves out well-known proteins, such as controls and families, must not teach that they are none."""
    usual = (features["corpus tagged"] >= _USUALLY_A_PROTEIN) & (features.get("tagged", 1) > 0.3)
    unknown = usual | has_family & (features["corpus tagged"] > 10) | (features.get("tagged", 0) > 0.9)
    return np.where(unknown & (not corpus.is_complete), UNLABELLED, 0)


def _gene_labels(options: GeneOptions, gold: Sequence[GoldName], corpus: GeneCorpus, known: KnownNames) -> I64:
    """A marked name without an identifier is a family, a tag, or a gene that the annotators passed over."""
    groups, features = known.table.groups, options.features
    is_family, has_family = features["product"] == Product.FAMILY, _has_family(options, len(gold))[options.names]
    labels = _unmarked_labels(corpus, features, has_family)
    is_tag = (features["length"] <= 4) & (features["digits"] == 0) & (features["is symbol"] == 0)
    for row, (name, group) in enumerate(zip(options.names.tolist(), options.groups.tolist(), strict=True)):
        is_marked, genes = gold[name]
        if genes - {NOT_IN_TABLE}:
            labels[row] = any(groups[gene] == group for gene in genes if gene >= 0) if is_marked else UNLABELLED
        elif is_marked and corpus.has_genes and not genes and has_family[row]:
            labels[row] = features["closeness"][row] >= 5 if is_family[row] else 0
        elif is_marked:
            labels[row] = 0 if corpus.has_organisms and not genes and is_tag[row] else UNLABELLED
    # Gold data gives a list such as ERK1/2 all its genes, of which each member is only the one that it is closest to.
    closest = group_max(options.names, features["closeness"] * (labels == 1), len(gold))[options.names]
    return np.where((labels == 1) & (features.get("in list", 0) > 0) & (features["closeness"] < closest - 1), 0, labels)


def _has_family(options: GeneOptions, count: int) -> NDArray[np.bool_]:
    is_close_family = (options.features["product"] == Product.FAMILY) & (options.features["closeness"] >= 5)
    return group_max(options.names, is_close_family, count) > 0


@dataclass(frozen=True)
class GoldExamples:
    """The job of making examples from documents that a tagger and a usage have not seen."""

    tagger: StructuredTagger
    known: KnownNames
    corpus: GeneCorpus

    def _judged(self) -> Iterator[tuple[Evidence, list[GoldName]]]:
        for batch, documents in in_batches(self.corpus.documents):
            evidence = evidence_of(batch, self.tagger, self.known)
            names = evidence.names
            yield evidence, gold_names(batch, documents, names.starts, names.stops, names.of_span)

    def for_organisms(self) -> Iterator[LabelledRows]:
        """Is a name of this organism?"""
        organisms = self.known.table.organisms
        for evidence, gold in self._judged() if self.corpus.has_organisms else ():
            options, right = (
                evidence.organism_options,
                [{organisms[gene] for gene in genes if gene >= 0} for _, genes in gold],
            )
            pairs = zip(options.names.tolist(), options.organisms.tolist(), strict=True)
            yield LabelledRows(
                options.features,
                np.array([organism in right[name] if right[name] else UNLABELLED for name, organism in pairs], int),
            )

    def for_genes(self, organism_model: BoostedTrees) -> Iterator[tuple[LabelledRows, LabelledRows]]:
        """Does a name mean this gene, and is it a protein?"""
        for evidence, gold in self._judged():
            options, free = (
                evidence.gene_options(evidence.organism_probabilities(organism_model)),
                evidence.names.ruled_out < 0,
            )
            genes = np.where(
                free[options.names] & (options.genes >= 0),
                _gene_labels(options, gold, self.corpus, self.known),
                UNLABELLED,
            )
            unmarked = _unmarked_labels(self.corpus, evidence.name_features, _has_family(options, len(gold)))
            proteins = np.where(free, np.where([each.is_marked for each in gold], 1, unmarked), UNLABELLED)
            yield LabelledRows(options.features, genes), LabelledRows(evidence.protein_features(options), proteins)

    def for_quick(self, dictionary: Dictionary) -> Iterator[LabelledRows]:
        """Does a name that the strict rule finds mean this gene?"""
        for batch, documents in in_batches(self.corpus.documents):
            matches = dictionary.matches(batch)
            pairs, names, mentions = np.unique(
                range_of(batch.article_positions, matches.positions) << 32 | matches.names,
                return_inverse=True,
                return_counts=True,
            )
            cues = count_cues(cues_of(cue_phrases().matches(batch)), batch.article_positions)
            counted = CountedNames(pairs >> 32, Coded(dictionary.names, pairs & 0xFFFFFFFF).compact(), mentions, cues)
            starts, stops = (each.astype(np.int64) for each in batch.spans(matches.positions, matches.lengths))
            options, gold = quick_options(counted, self.known), gold_names(batch, documents, starts, stops, names)
            yield LabelledRows(options.features, _gene_labels(options, gold, self.corpus, self.known))
