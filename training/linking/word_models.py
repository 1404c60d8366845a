"""Two linear models that the corpus labels by itself: a gene's contexts, and the words of each organism's articles."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from protdex.indexer.article import Article
from protdex.indexer.native.ranges import best_of_each, pack_pairs, range_of
from protdex.indexer.native.types import I64, U32
from protdex.indexer.pool import Workers
from protdex.indexer.scan import scan_index
from protdex.indexer.text.batch import batches
from protdex.lookup.genes.name_keys import Case, case_of
from protdex.lookup.genes.organisms import MODEL_ORGANISMS
from protdex.lookup.linking import contexts
from protdex.lookup.linking.evidence import LEAST_CONFIDENCE
from protdex.lookup.linking.gene_choice import stems
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.organism_choice import article_words, hashed_words
from protdex.lookup.linking.spans import are_plain_words, possible_spans
from protdex.lookup.linking.usage import WORD_BITS, WORD_STEP
from protdex.lookup.tagger.structured import StructuredTagger
from protdex.lookup.tagger.token_features import TokenFeatures
from protdex.training.linking.corpus import LabelledCorpus, listed_organisms

_GENE, _ABBREVIATION, _WORD = range(3)
_WINDOWS = 400, 4000  # tokens in a passage whose organism is to be told, as in an abstract or a few legends
_PASSAGES = 3  # of each length from each article


class Sample(NamedTuple):
    """Labelled contexts and passages of some articles."""

    context_rows: U32
    context_kinds: I64
    passages: list[tuple[I64, list[bool]]]  # the hashed words of each, and whether it is on each model organism
    stems: U32  # once for each article that has one


@dataclass(frozen=True)
class _Gather:
    tagger: StructuredTagger
    known: KnownNames
    labels: dict[str, list[frozenset[int]]]

    def _contexts(self, features: TokenFeatures, rng: np.random.Generator) -> tuple[U32, I64]:
        """One mention of each name of each article: the tagger's surest, and listed names that it never takes."""
        spans = possible_spans(features, self.tagger.tag_tokens(features, LEAST_CONFIDENCE), self.known)
        spans = spans.only((spans.ruled_out < 0) & (spans.covered == 0) & ~spans.in_list)
        _, names = np.unique(
            pack_pairs(range_of(features.tokens.articles, spans.firsts), spans.strings), return_inverse=True
        )
        spans = spans.only(best_of_each(names, spans.tagged + 1e-3 * rng.random(len(names))))
        has_capitals = np.array([case_of(text) != Case.LOWER and " " not in text for text in spans.texts], bool)[
            spans.strings
        ]
        is_word, never = are_plain_words(features, spans.firsts, spans.ends), spans.tagged < 0.1
        cases = [spans.tagged > 0.85, never & is_word & (rng.random(len(never)) < 0.5), never & has_capitals & ~is_word]
        kinds = np.select(cases, [_GENE, _WORD, _ABBREVIATION], -1)
        return contexts.context_rows(features, spans.firsts[kinds >= 0], spans.ends[kinds >= 0]), kinds[kinds >= 0]

    def __call__(self, articles: Iterable[Article]) -> list[Sample]:
        samples = []
        for batch in batches(articles):
            features, rng = TokenFeatures(batch, self.tagger.background), np.random.default_rng(len(batch.words))
            passages, bounds = [], features.tokens.articles.tolist()
            for article, start, end in zip(batch.articles, bounds, bounds[1:], strict=False):
                listed = listed_organisms(self.labels, article)
                for size in _WINDOWS * _PASSAGES if len(listed) == 1 else ():
                    first = int(rng.integers(start, max(end - size, start + 1)))
                    _, strings = article_words(features, np.array([first, min(first + size, end)]))
                    passages.append((hashed_words(features, strings), [each in listed[0] for each in MODEL_ORGANISMS]))
            of_article, strings = article_words(features, features.tokens.articles)
            distinct = np.unique(pack_pairs(of_article, stems(features.columns)[strings])).astype(np.uint32)
            samples.append(Sample(*self._contexts(features, rng), passages, distinct))
        return samples


def _in_steps(weights: NDArray[Any], step: float) -> NDArray[np.int8]:
    return np.asarray(np.rint(weights / step).clip(-127, 127), np.int8)


def _context_weights(samples: list[Sample]) -> NDArray[np.int8]:
    """Genes and others weigh the same, and there is no intercept, so a score of 0 says nothing."""
    rows, kinds = (
        np.hstack([each.context_rows for each in samples]).T,
        np.concatenate([each.context_kinds for each in samples]),
    )
    matrix = sparse.csr_array(
        (
            np.ones(rows.size, np.float32),
            rows.ravel().astype(np.int32),
            np.arange(0, rows.size + 1, rows.shape[1], dtype=np.int32),
        ),
        (len(rows), 1 << contexts.BITS),
    )
    fits = []
    for other in (_ABBREVIATION, _WORD):
        kept = np.isin(kinds, (_GENE, other))
        model = LogisticRegression(C=0.15, fit_intercept=False, class_weight="balanced", max_iter=1000, tol=1e-4)
        fits.append(model.fit(matrix[kept], kinds[kept] == _GENE).coef_[0])
    return _in_steps(np.array(fits).T, contexts.STEP)


def _word_weights(samples: list[Sample]) -> NDArray[np.int8]:
    passages = [passage for each in samples for passage in each.passages]
    sizes = np.array([len(words) for words, _ in passages])
    cells = (
        np.repeat(1 / np.sqrt(sizes + 1), sizes).astype(np.float32),
        np.concatenate([words for words, _ in passages]).astype(np.int32),
    )
    matrix = sparse.csr_array((*cells, np.append(0, sizes.cumsum()).astype(np.int32)), (len(sizes), 1 << WORD_BITS))
    model = LogisticRegression(C=3, fit_intercept=False, class_weight="balanced", max_iter=1000)
    fits = [model.fit(matrix, labels).coef_[0] for labels in np.array([labels for _, labels in passages]).T]
    return _in_steps(np.array(fits).T, WORD_STEP)


class WordModels(NamedTuple):
    """The weights for a `Usage`, and how many of some articles have each stem."""

    context_weights: NDArray[np.int8]
    word_weights: NDArray[np.int8]
    stems: U32
    stem_shares: NDArray[np.float64]


def train_word_models(
    corpus: LabelledCorpus, tagger: StructuredTagger, known: KnownNames, workers: Workers
) -> WordModels:
    """Both models, from the corpus's part for counts."""
    job = _Gather(tagger, known, corpus.organisms)
    samples = [each for its in scan_index(corpus.snapshot, job, workers, corpus.for_counts) for each in its]
    distinct, counts = np.unique(np.concatenate([each.stems for each in samples]), return_counts=True)
    return WordModels(_context_weights(samples), _word_weights(samples), distinct, counts / len(corpus.for_counts))
