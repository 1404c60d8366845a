"""Training the tagger."""

import os
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.errors import ProtdexError
from protdex.indexer.native.types import F32, I64
from protdex.indexer.pool import Workers
from protdex.lookup.tagger.background import Background
from protdex.lookup.tagger.interface import Tagger
from protdex.lookup.tagger.name_features import Features, feature_matrix, name_features
from protdex.lookup.tagger.structured import NameClassifier, StructuredTagger
from protdex.lookup.tagger.token_features import TEMPLATES, TokenFeatures
from protdex.training.gold.alignment import in_batches
from protdex.training.gold.formats import PROTEIN, Document
from protdex.training.tagger.examples import Corpus, make_examples, token_labels
from protdex.training.tagger.from_model import corrected_tagger, starting_model
from protdex.training.tagger.structured_svm import Examples, Fitting, fit_weights

FOLDS = 3
_FULL_TEXT = 8_000  # characters in a document that has enough mentions of its names for the second pass
_FEWEST_ARTICLES = 15
_NETWORKS = 5
# F1 is best when names a little less likely than not are kept. This moves that point to a confidence of 0.5.
_RECALL_BIAS = 0.4


@dataclass(frozen=True)
class _FirstPass:
    """The job of fitting weights without one fold of the documents."""

    examples: Examples
    folds: I64  # of each sentence
    classes: int
    mixture: Sequence[float]
    fitting: Fitting

    def __call__(self, fold: int) -> tuple[NDArray[np.int8], float]:
        weights = fit_weights(
            self.examples, np.flatnonzero(self.folds != fold), self.classes, self.mixture, self.fitting
        )
        relative = weights[:, 1 : 4 * self.classes + 1] - weights[:, :1]
        scale = max(float(abs(relative).max()) / 127, 1e-6)
        # Margins are not log odds: the more labels share what is left of the probability, the more they understate.
        return np.rint(relative / scale).astype(np.int8), scale * min(self.classes**0.5, 4)


def _judged_names(
    tagger: StructuredTagger, corpus: Corpus, documents: Sequence[Document]
) -> Iterator[tuple[Features, NDArray[np.bool_]]]:
    """For each batch, the features of the candidate names, and whether half of each one's mentions are mostly gold."""
    for batch, its in in_batches(documents):
        token_features = TokenFeatures(batch, tagger.background)
        found = tagger.candidates(token_features)
        gold = np.append(0, np.cumsum(token_labels(token_features.tokens, its, tagger.classes) != 0))
        agree = 2 * (gold[found.ends] - gold[found.starts]) >= found.ends - found.starts
        right = 2 * np.bincount(found.names, agree) >= found.counts
        if list(tagger.classes) == [PROTEIN]:  # corpora mark the 2 of "ERK1 and 2", which names nothing by itself
            right &= ~found.are_fragments()
        known = right | corpus.marks_families | ~token_features.family_tokens()[found.starts[found.firsts]]
        yield {name: values[known] for name, values in name_features(found).items()}, right[known]


def fit_name_classifier(features: F32, inputs: Sequence[str], right: NDArray[np.bool_]) -> NameClassifier:
    """Several small networks, joined into one whose output is their mean."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    mean, spread = features.mean(axis=0), features.std(axis=0) + 0.01
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early is the regulariser
        networks = [
            MLPClassifier([24], alpha=0.3, max_iter=25, learning_rate_init=0.002, random_state=seed).fit(
                (features - mean) / spread, right
            )
            for seed in range(_NETWORKS)
        ]
    hidden = np.hstack([each.coefs_[0] for each in networks]) / spread[:, None]
    biases = np.concatenate([each.intercepts_[0] for each in networks]) - mean @ hidden
    output = (
        np.concatenate([*(each.coefs_[1][:, 0] for each in networks), sum(each.intercepts_[1] for each in networks)])
        / _NETWORKS
    )
    output[-1] += _RECALL_BIAS
    return NameClassifier(np.vstack([hidden, biases]).astype(np.float32), output.astype(np.float32), inputs)


def train_with_folds(corpora: Sequence[Corpus], fitting: Fitting, workers: Workers) -> list[StructuredTagger]:
    """A tagger from several corpora, and then one without each fold: every `FOLDS`th document of a full-text corpus.

    The second pass learns from first passes that have not seen the articles, as they will not have in use.
    """
    classes = sorted({span.label for corpus in corpora for document in corpus.documents for span in document.spans})
    if not classes:
        raise ProtdexError("The gold data has no labelled name to learn from. docs/training.md has the formats.")
    # A table of weights stays within about 50 MB.
    fitting = replace(fitting, bits=min(fitting.bits, max(23 - (4 * len(classes)).bit_length() + 1, 18)))
    background = Background.shipped()
    examples, owners = make_examples(corpora, classes, background, TEMPLATES, fitting.bits)
    folds = np.concatenate(
        [
            np.arange(len(each.documents)) % FOLDS if each.full_text else [FOLDS] * len(each.documents)
            for each in corpora
        ]
    )
    mixture = [each.share for each in corpora] if len(corpora) > 1 else []
    held_out = range(FOLDS) if any(each.full_text for each in corpora) else range(0)
    fits = workers.map(_FirstPass(examples, folds[owners], len(classes), mixture, fitting), [-1, *held_out])
    tagger, *partial = (StructuredTagger(classes, TEMPLATES, steps, scale, background) for steps, scale in fits)
    judged = [
        batch
        for fold, its in enumerate(partial)
        for each in corpora
        if each.full_text
        for batch in _judged_names(its, each, each.documents[fold::FOLDS])
    ]
    if not judged:
        return [tagger]
    inputs, right = list(judged[0][0]), np.concatenate([its for _, its in judged])
    features = np.concatenate([np.ascontiguousarray(feature_matrix(its, inputs)) for its, _ in judged])
    second_pass = fit_name_classifier(features, inputs, right) if 0 < right.sum() < len(right) else None
    return [replace(each, name_classifier=second_pass) for each in (tagger, *partial)]


def train_on_corpora(corpora: Sequence[Corpus], fitting: Fitting, workers: Workers) -> StructuredTagger:
    """A tagger from several corpora."""
    return train_with_folds(corpora, fitting, workers)[0]


def train_tagger(
    documents: Sequence[Document],
    *,
    start: str | os.PathLike[str] | Tagger | None = None,
    workers: Workers | None = None,
) -> StructuredTagger:
    """A tagger for the classes of some labelled documents.

    With `start`, which is "shipped", a model's file or a model, it is that model as corrected by the documents.
    """
    documents = [each.with_shortest_spans() for each in documents]
    if start is not None:
        return corrected_tagger(starting_model(start), documents)
    full_text = len(documents) >= _FEWEST_ARTICLES and median(len(each.text) for each in documents) >= _FULL_TEXT
    return train_on_corpora([Corpus(documents, full_text=full_text)], Fitting(), workers or Workers())
