"""A structured SVM over label sequences, fitted by AdaGrad on the hinge loss with feature dropout.

Corpora disagree on boundaries and on what counts, so each has offset weights beside the shared ones (Daumé 2007).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from protdex.indexer.native.bits import add8, wide
from protdex.indexer.native.kernels import inline, kernel
from protdex.indexer.native.types import F32, I32, I64, U8, U32, Bundle
from protdex.lookup.tagger.lattice import best_labels

LANES = 8  # rows of weights and scores are padded to a multiple of this
UNKNOWN = -1  # the label of a token that may have any


@dataclass(frozen=True)
class Fitting:
    """The settings of the fit, chosen on training data that was held out."""

    bits: int = 20  # 2**bits rows of weights
    epochs: int = 12
    rate: float = 0.1
    offset_rate: float = 0.05
    dropout: float = 0.4
    miss_cost: float = 1.5  # the margin asked of a token in a name; that of any other is 1
    label_sharing: float = (
        0.5  # how much of a step goes to labels of the same class, and to those at the same end of a name
    )
    seed: int = 0


class Examples(NamedTuple):
    """Labelled sentences to learn from, as the rows of weights that their tokens' features pick."""

    rows: U32  # a matrix of tokens by features
    labels: I32
    starts: I64  # of each sentence
    ends: I64
    corpora: I64  # of each sentence; 0 has no offset weights


@dataclass(frozen=True)
class _State(Bundle):
    weights: F32  # a table for the shared weights, and then one for each corpus's offsets
    squares: F32  # AdaGrad's sum for each row
    label_steps: F32  # for each label, the row that a step towards it adds
    scores: F32
    free_scores: F32
    step: F32
    states: F32
    back: I32
    guessed: I32
    wanted: I32
    table_rows: int
    width: int
    classes: int
    features: int


@inline
def _learn(state: _State, row: int, rate: float) -> None:
    state.squares[row] += 1
    factor = rate / math.sqrt(state.squares[row])
    for label in range(state.width):
        state.weights[row * state.width + label] += factor * state.step[label]


@kernel
def _epoch(
    state: _State,
    rows: U32,
    labels: I32,
    starts: I64,
    ends: I64,
    corpora: I64,
    kept: U8,
    rate: float,
    offset_rate: float,
    miss_cost: float,
) -> int:
    """One pass over some sentences. Each token takes its dropout from `kept`, a long run of random 0s and 1s."""
    width, features, mistakes = state.width, state.features, 0
    for sentence in range(len(starts)):
        first, length, offset = (
            starts[sentence],
            ends[sentence] - starts[sentence],
            corpora[sentence] * state.table_rows,
        )
        for token in range(length):
            for label in range(width):
                state.scores[token * width + label] = 0
            draw = (first + token) * 7919 % (len(kept) - features)
            for feature in range(features):
                row = wide(rows[(first + token) * features + feature]) * kept[draw + feature]  # row 0 stays zero
                for lane in range(0, width, LANES):
                    add8(state.scores, token * width + lane, state.weights, row * width + lane)
                    if offset:
                        add8(state.scores, token * width + lane, state.weights, (offset + row) * width + lane)
            gold = labels[first + token]
            for label in range(width):
                allowed = gold == UNKNOWN or label == gold
                state.free_scores[token * width + label] = state.scores[token * width + label] if allowed else -1e20
                state.scores[token * width + label] += 0 if allowed else miss_cost if label == 0 else 1
        best_labels(state.free_scores, width, state.classes, length, state.states, state.back, state.wanted)
        best_labels(state.scores, width, state.classes, length, state.states, state.back, state.guessed)
        for token in range(length):
            if state.guessed[token] == state.wanted[token]:
                continue
            mistakes += 1
            for label in range(width):
                state.step[label] = (
                    state.label_steps[state.wanted[token] * width + label]
                    - state.label_steps[state.guessed[token] * width + label]
                )
            draw = (first + token) * 7919 % (len(kept) - features)
            for feature in range(features):
                row = wide(rows[(first + token) * features + feature]) * kept[draw + feature]
                if row:
                    _learn(state, row, rate)
                    if offset:
                        _learn(state, offset + row, offset_rate)
    return mistakes


def _label_steps(classes: int, width: int, label_sharing: float) -> F32:
    labels, label_steps = np.arange(4 * classes), np.eye(width, dtype=np.float32)
    for part in (labels // 4, labels % 4) if classes > 1 else (labels // 4,):
        label_steps[1 : 4 * classes + 1, 1 : 4 * classes + 1] += label_sharing * (part[:, None] == part)
    label_steps[0, 0] = label_steps[1, 1]
    return np.asarray(label_steps / label_steps[0, 0])


def fit_weights(examples: Examples, chosen: I64, classes: int, mixture: Sequence[float], fitting: Fitting) -> F32:
    """Weights from some sentences, averaged over the later epochs, with a share of each corpus's offsets."""
    width, table_rows = -(-(4 * classes + 1) // LANES) * LANES, 1 << fitting.bits
    longest, tables = int((examples.ends - examples.starts).max()), 1 + len(mixture)
    state = _State(
        weights=np.zeros(tables * table_rows * width, np.float32),
        squares=np.full(tables * table_rows, 2, np.float32),
        label_steps=_label_steps(classes, width, fitting.label_sharing).reshape(-1),
        scores=np.zeros(longest * width, np.float32),
        free_scores=np.zeros(longest * width, np.float32),
        step=np.zeros(width, np.float32),
        states=np.zeros(classes + 1, np.float32),
        back=np.zeros(longest * (classes + 1), np.int32),
        guessed=np.zeros(longest, np.int32),
        wanted=np.zeros(longest, np.int32),
        table_rows=table_rows,
        width=width,
        classes=classes,
        features=examples.rows.shape[1],
    )
    rng, total, shares = (
        np.random.default_rng(fitting.seed),
        np.zeros(table_rows * width, np.float32),
        np.array([1, *mixture], np.float32),
    )
    averaged = range(fitting.epochs // 3, fitting.epochs)
    for epoch in range(fitting.epochs):
        order, kept = rng.permutation(chosen), (rng.random(1 << 16) >= fitting.dropout).view(np.uint8)
        sentences = examples.starts[order], examples.ends[order], examples.corpora[order]
        _epoch(
            state,
            examples.rows.reshape(-1),
            examples.labels,
            *sentences,
            kept,
            fitting.rate,
            fitting.offset_rate,
            fitting.miss_cost,
        )
        if epoch in averaged:
            total += shares @ state.weights.reshape(tables, -1)
    return total.reshape(table_rows, width) * np.float32((1 - fitting.dropout) / len(averaged))
