"""The catalog: each article's frequent terms, scored by the sum of their contexts' scores (Figure 4)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from protdex.indexer.article import Article
from protdex.indexer.native.types import F64
from protdex.indexer.text.batch import batches
from protdex.training.gold.formats import PROTEIN
from protdex.training.mining.context_model import OTHER_CLASSES, ContextModel
from protdex.training.mining.exclusions import Exclusions
from protdex.training.mining.parameters import ShiCampagne
from protdex.training.mining.terms import Term, TermOccurrences, Terms

NESTED = "only inside a longer term"
FIELDS = ("article", "term", "score", "frequency", *OTHER_CLASSES, "class", "symbol")


class CatalogRow(NamedTuple):
    """A row of the catalog, with the sums of the three SVMs."""

    article: str
    term: str
    score: float  # Sc
    frequency: int
    cell: float
    process: float
    interaction: float
    kind: str
    symbol: str  # of the gene or family that the verdict gives; the published method gives none


class CatalogPart(NamedTuple):
    """The catalog of some articles."""

    entries: list[CatalogRow]
    keys: list[tuple[str, ...]]  # of each entry's words
    removed: Counter[tuple[str, tuple[str, ...]]]  # articles, by the step that removed a term and by its keys


def combined_score(sums: Sequence[float], penalty: float) -> float:
    """Sc: the three sums added, with each negative one multiplied first."""
    return sum([penalty * each if each < 0 else each for each in sums])


def catalog_row(article: str, term: str, frequency: int, sums: Sequence[float], penalty: float) -> CatalogRow:
    """A term's row, with the class that its contexts give it."""
    score = combined_score(sums, penalty)
    kind = PROTEIN if score > 0 else OTHER_CLASSES[sums.index(min(sums))]
    cell, process, interaction = (round(each, 3) for each in sums)
    return CatalogRow(article, term, round(score, 3), frequency, cell, process, interaction, kind, "")


@dataclass(frozen=True)
class Cataloguer:
    """The job of cataloguing articles."""

    model: ContextModel
    exclusions: Exclusions
    parameters: ShiCampagne

    def sift(self, terms: Terms) -> Iterator[tuple[Term, tuple[str, ...], str | None]]:
        """Each frequent term with its keys, and the step that removes it."""
        for term in terms.frequent(self.parameters):
            keys = tuple(terms.keys[word] for word in term.words)
            yield term, keys, NESTED if term.nested else self.exclusions.step(keys)

    def context_scores(self, terms: Terms, occurrences: TermOccurrences) -> F64:
        """A row of three scores for each occurrence."""
        ids = self.model.vocabulary.find(terms.vocabulary.keys())
        return self.model.scores(ids[terms.contexts(occurrences, self.model.window)])

    def __call__(self, articles: Iterable[Article]) -> CatalogPart:
        part = CatalogPart([], [], Counter())
        for terms in map(Terms, batches(articles)):
            kept = []
            for term, keys, step in self.sift(terms):
                if step:
                    part.removed[step, keys] += 1
                else:
                    kept.append(term)
                    part.keys.append(keys)
            if not kept:
                continue
            occurrences = terms.occurrences(kept)
            firsts = np.searchsorted(occurrences.of, np.arange(len(kept)))
            sums = np.add.reduceat(self.context_scores(terms, occurrences), firsts)
            for term, spelling, its in zip(kept, terms.spellings(occurrences), sums.tolist(), strict=True):
                article = terms.batch.articles[term.article].id
                part.entries.append(catalog_row(article, spelling, term.frequency, its, self.parameters.penalty))
        return part
