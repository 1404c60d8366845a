"""Training the three context SVMs from a corpus alone: training lists, their contexts, the fit and its estimates."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.article import Article
from protdex.indexer.errors import ProtdexError
from protdex.indexer.native.types import F64, I64, U32
from protdex.indexer.pool import Workers
from protdex.indexer.scan import scan_index
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import batches
from protdex.indexer.text.strict_keys import strict_keys
from protdex.indexer.text.vocabulary import GrowingVocabulary
from protdex.indexer.text.words import words_of_names
from protdex.training.gold.formats import PROTEIN
from protdex.training.mining.context_model import OTHER_CLASSES, ContextModel, as_sets
from protdex.training.mining.exclusions import CLASSES, Patterns
from protdex.training.mining.parameters import ShiCampagne
from protdex.training.mining.terms import Terms
from protdex.training.records import read_sheet

# Contexts for each class, about as many as in Table 4. The time to fit grows with their square.
_MOST_CONTEXTS = {PROTEIN: 11_500, "cell": 10_000, "process": 10_000, "interaction": 5_000}
_FOLDS = 3


class ListedTerm(NamedTuple):
    """A row of the training lists."""

    term: str
    kind: str
    occurrences: int  # in the articles where the term is most frequent


class Estimate(NamedTuple):
    """How well one SVM does, in percent: Joachims's ξα bounds (Table 5), and cross-validation grouped by term."""

    svm: str
    protein_terms: int
    other_terms: int
    contexts: int
    xi_alpha_recall: float
    xi_alpha_precision: float
    xi_alpha_error: float
    cv_recall: float | None
    cv_precision: float | None
    cv_error: float | None


@dataclass(frozen=True)
class _GatherContexts:
    """The contexts of listed terms, as the keys of their words."""

    parameters: ShiCampagne
    kinds: Patterns | Mapping[str, str]

    def __call__(self, articles: Iterable[Article]) -> list[tuple[str, str, list[str]]]:
        classify, found = self.kinds.classify if isinstance(self.kinds, Patterns) else self.kinds.get, []
        for terms in map(Terms, batches(articles)):
            named = [
                (term, " ".join(terms.keys[word] for word in term.words)) for term in terms.frequent(self.parameters)
            ]
            listed = [(term, name, kind) for term, name in named if not term.nested and (kind := classify(name))]
            occurrences = terms.occurrences([term for term, _, _ in listed])
            contexts = iter(terms.contexts(occurrences, self.parameters.window).tolist())
            for term, name, kind in listed:
                found.append(
                    (name, kind, [" ".join(terms.keys[word] for word in next(contexts)) for _ in range(term.frequency)])
                )
        return found


def _contexts(snapshot: Snapshot, gather: _GatherContexts, workers: Workers) -> dict[tuple[str, str], list[str]]:
    contexts: dict[tuple[str, str], list[str]] = {}
    for found in scan_index(snapshot, gather, workers):
        for name, kind, its in found:
            contexts.setdefault((kind, name), []).extend(its)
    return dict(sorted(contexts.items(), key=lambda item: (CLASSES.index(item[0][0]), item[0][1])))


def training_lists(
    snapshot: Snapshot, patterns: Patterns, parameters: ShiCampagne, workers: Workers
) -> list[ListedTerm]:
    """The corpus's frequent terms that the patterns give a class."""
    return [
        ListedTerm(name, kind, len(its))
        for (kind, name), its in _contexts(snapshot, _GatherContexts(parameters, patterns), workers).items()
    ]


def read_lists(path: Path) -> dict[str, str]:
    """The class of each term in lists that a user has edited."""
    kinds = {}
    for row in read_sheet(path, ("term", "kind")):
        term, kind = row.text("term"), row.text("kind")
        if kind.lower() not in CLASSES:
            raise ProtdexError(f"{row.location}: the kind of {term!r} is {kind!r}; use one of {', '.join(CLASSES)}")
        kinds[strict_keys([term])[0]] = kind.lower()
    return kinds


class _Fit(NamedTuple):
    """The task of fitting one SVM to some contexts."""

    sets: U32
    labels: I64  # 1 for a protein, else -1
    c: float
    gamma: float


def _fit(task: _Fit) -> tuple[F64, float]:
    """y α for each context, and the intercept."""
    from sklearn.svm import SVC

    svm = SVC(C=task.c, gamma=task.gamma, cache_size=600).fit(as_matrix(task.sets), task.labels)
    coefficients = np.zeros(len(task.labels))
    coefficients[svm.support_] = svm.dual_coef_.toarray()[0]
    return coefficients, float(svm.intercept_[0])


def as_matrix(sets: U32, words: int | None = None) -> Any:
    """Contexts as scikit-learn takes them."""
    from scipy import sparse

    lines, columns = (each.astype(np.int32) for each in np.nonzero(sets))
    return sparse.csr_matrix(
        (np.ones(len(lines)), (lines, sets[lines, columns].astype(np.int32))), (len(sets), words or int(sets.max()) + 1)
    )


def _rates(labels: I64, wrong: NDArray[np.bool_]) -> tuple[float, float, float]:
    found, false = int((~wrong & (labels > 0)).sum()), int((wrong & (labels < 0)).sum())
    shares = found / (labels > 0).sum(), found / max(found + false, 1), wrong.mean()
    return round(100 * float(shares[0]), 1), round(100 * shares[1], 1), round(100 * float(shares[2]), 1)


def _evenly(contexts: Sequence[list[str]], most: int) -> list[list[str]]:
    """The same number at most from each term, so that a few common terms do not stand for the class."""
    sizes, rng = np.array(list(map(len, contexts))), np.random.default_rng(0)
    each = max(bisect(range(int(sizes.max()) + 1), most, key=lambda limit: np.minimum(sizes, limit).sum()) - 1, 1)
    return [[its[i] for i in rng.permutation(len(its))[:each]] for its in contexts]


def train_contexts(
    snapshot: Snapshot,
    kinds: Patterns | Mapping[str, str],
    parameters: ShiCampagne,
    workers: Workers,
    validate: bool = True,
) -> tuple[ContextModel, list[Estimate]]:
    """The model, and how well each of its SVMs does."""
    gathered = _contexts(snapshot, _GatherContexts(parameters, kinds), workers)
    term_counts = Counter(kind for kind, _ in gathered)
    if few := [kind for kind in CLASSES if term_counts[kind] < _FOLDS]:
        raise ProtdexError(
            f"This corpus has {term_counts[few[0]]} frequent terms for the class {few[0]!r}, too few to train on. "
            "Index more articles or lower --frequency; `protdex mine` works with the shipped models as it is."
        )
    contexts: list[str] = []
    classes, folds = [], []
    for number, kind in enumerate(CLASSES):
        for term, its in enumerate(
            _evenly([its for key, its in gathered.items() if key[0] == kind], _MOST_CONTEXTS[kind])
        ):
            contexts += its
            classes += [number] * len(its)
            folds += [term % _FOLDS] * len(its)
    words, bounds = words_of_names(contexts)
    growing, table = GrowingVocabulary(), np.zeros((len(contexts), 2 * parameters.window), np.uint32)
    table[np.arange(table.shape[1]) < np.diff(bounds)[:, None]] = growing.add(words.keys())
    sets, vocabulary, kind_of, fold_of = as_sets(table), growing.freeze(2), np.array(classes), np.array(folds)
    labels = np.where(kind_of == 0, 1, -1)

    costs = parameters.c_cell, parameters.c_process, parameters.c_interaction
    pairs = [np.isin(kind_of, (0, number + 1)) for number in range(len(OTHER_CLASSES))]
    held_out = [-1, *range(_FOLDS)] if validate else [-1]
    chosen = [pair & (fold_of != fold) for fold in held_out for pair in pairs]
    fits = list(
        workers.map(
            _fit, (_Fit(sets[each], labels[each], c, parameters.gamma) for each, c in zip(chosen, cycle(costs)))
        )
    )
    coefficients = np.zeros((len(chosen), len(sets)))
    for line, each, (its_coefficients, _) in zip(coefficients, chosen, fits, strict=True):
        line[each] = its_coefficients
    intercepts, models = np.reshape([intercept for _, intercept in fits], (len(held_out), -1)), []
    for lines, its_intercepts in zip(coefficients.reshape(len(held_out), len(pairs), -1), intercepts, strict=True):
        support = lines.any(axis=0)
        models.append(ContextModel(vocabulary, sets[support], lines.T[support], its_intercepts, parameters.gamma))

    margins = [model.scores(sets) * labels[:, None] for model in models]
    radius = 2 - 2 * np.exp(-parameters.gamma * sets.shape[1])  # R², as SVMlight takes it: from the empty context
    estimates = []
    for number, (name, pair) in enumerate(zip(OTHER_CLASSES, pairs, strict=True)):
        doubtful = abs(coefficients[number]) * radius + np.maximum(1 - margins[0][:, number], 0) >= 1
        crossed = (
            _rates(labels[pair], np.choose(fold_of, [each[:, number] for each in margins[1:]])[pair] <= 0)
            if validate
            else (None,) * 3
        )
        counts = term_counts[PROTEIN], term_counts[name], int(pair.sum())
        estimates.append(Estimate(f"protein/{name}", *counts, *_rates(labels[pair], doubtful[pair]), *crossed))
    return models[0], estimates
