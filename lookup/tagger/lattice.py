"""Sequences of token labels: the best one by Viterbi, and the probability of any span.

Label 0 is outside any name. Class c has the labels 1 + 4c to 4 + 4c: first, inside, last and only token of a name.
Labels have no transition weights, only that order, so a step takes time in proportion to their number.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.kernels import inline, kernel
from protdex.indexer.native.types import F32, F64, I32, I64, Bundle

FIRST, INSIDE, LAST, ONLY = 1, 2, 3, 4
LONGEST = 40  # tokens of a name


@inline
def best_labels(scores: F32, width: int, classes: int, length: int, states: F32, back: I32, labels: I32) -> None:
    """Viterbi for one sentence. State 0 is between names, and state c + 1 is within one of class c."""
    states[0] = 0
    for state in range(1, classes + 1):
        states[state] = -1e30
    for token in range(length):
        row, before = token * width, states[0]
        between, label = before + scores[row], 0
        for kind in range(classes):
            at, within = 4 * kind, states[kind + 1]
            if before + scores[row + at + ONLY] > between:
                between, label = before + scores[row + at + ONLY], at + ONLY
            if within + scores[row + at + LAST] > between:
                between, label = within + scores[row + at + LAST], at + LAST
            opening, going_on = before + scores[row + at + FIRST], within + scores[row + at + INSIDE]
            states[kind + 1] = max(opening, going_on)
            back[token * (classes + 1) + kind + 1] = at + (FIRST if opening > going_on else INSIDE)
        states[0], back[token * (classes + 1)] = between, label
    state = 0
    for token in range(length - 1, -1, -1):
        label = labels[token] = back[token * (classes + 1) + state]
        state = (label + 3) >> 2 if label & 3 == INSIDE or label & 3 == LAST else 0


@dataclass(frozen=True)
class Lattice(Bundle):
    """The forward and backward sums of a batch. Each token's are scaled so that a path's probability is a product."""

    odds: F32  # of each label of each token, but for label 0
    outside: F64  # of label 0
    forward: F64  # of being between names before each token
    backward: F64  # of being between names after each token
    classes: int


@kernel
def _sweep(lattice: Lattice, sentences: I64, within: F64) -> int:
    odds, width, classes = lattice.odds, 4 * lattice.classes, lattice.classes
    for sentence in range(len(sentences) - 1):
        between = 1.0
        for kind in range(classes):
            within[kind] = 0
        for token in range(sentences[sentence], sentences[sentence + 1]):
            row, lattice.forward[token] = token * width - 1, between
            after, open_ = between, 0.0
            for kind in range(classes):
                at = row + 4 * kind
                after += between * odds[at + ONLY] + within[kind] * odds[at + LAST]
                within[kind] = between * odds[at + FIRST] + within[kind] * odds[at + INSIDE]
                open_ += within[kind]
            scale = 1 / (after + open_)
            between = after * scale
            for kind in range(classes):
                within[kind] *= scale
            lattice.outside[token] = scale
            for label in range(1, width + 1):
                odds[row + label] *= scale
        between = 1 / between
        for kind in range(classes):
            within[kind] = 0
        for token in range(sentences[sentence + 1] - 1, sentences[sentence] - 1, -1):
            row, lattice.backward[token] = token * width - 1, between
            before = between * lattice.outside[token]
            for kind in range(classes):
                at = row + 4 * kind
                before += between * odds[at + ONLY] + within[kind] * odds[at + FIRST]
                within[kind] = between * odds[at + LAST] + within[kind] * odds[at + INSIDE]
            between = before
    return 0


def build_lattice(scores: NDArray[np.int16], scale: float, sentences: I64) -> Lattice:
    """The lattice for each token's log odds of every label but 0, which come in steps of `scale`."""
    odds = scores * np.float32(scale)
    np.exp(np.clip(odds, -30, 30, out=odds), out=odds)
    outside, forward, backward = np.empty((3, len(odds)))
    lattice = Lattice(odds.reshape(-1), outside, forward, backward, odds.shape[1] // 4)
    _sweep(lattice, sentences, np.empty(lattice.classes))
    return lattice


@kernel
def _likely_spans(
    lattice: Lattice, sentences: I64, least: float, starts: I64, ends: I64, kinds: I64, probabilities: F64
) -> int:
    count, odds, width = 0, lattice.odds, 4 * lattice.classes
    for sentence in range(len(sentences) - 1):
        for start in range(sentences[sentence], sentences[sentence + 1]):
            if lattice.forward[start] * lattice.outside[start] * lattice.backward[start] > 1 - least:
                continue
            for kind in range(lattice.classes):
                so_far = lattice.forward[start]
                for last in range(start, min(start + LONGEST, sentences[sentence + 1])):
                    at = last * width + 4 * kind - 1
                    probability = so_far * odds[at + (ONLY if last == start else LAST)] * lattice.backward[last]
                    if probability >= least and count < len(starts):
                        starts[count], ends[count], kinds[count], probabilities[count] = (
                            start,
                            last + 1,
                            kind,
                            probability,
                        )
                        count += 1
                    so_far *= odds[at + (FIRST if last == start else INSIDE)]
                    if so_far < 1e-9:
                        break
    return count


def likely_spans(lattice: Lattice, sentences: I64, least: float) -> tuple[I64, I64, I64, F64]:
    """The first token, end, class and probability of each span with at least some probability. They may overlap."""
    room = math.ceil(len(lattice.forward) / least)  # the spans that start at a token share a probability of 1
    (starts, ends, kinds), probabilities = np.empty((3, room), np.int64), np.empty(room)
    count = _likely_spans(lattice, sentences, least, starts, ends, kinds, probabilities)
    return starts[:count], ends[:count], kinds[:count], probabilities[:count]


@kernel
def _span_probabilities(lattice: Lattice, starts: I64, ends: I64, kinds: I64, probabilities: F64) -> int:
    for span in range(len(starts)):
        probability = lattice.forward[starts[span]] * lattice.backward[ends[span] - 1]
        for token in range(starts[span], ends[span]):
            probability *= lattice.odds[
                token * 4 * lattice.classes - 1 + label_of(token, starts[span], ends[span], kinds[span])
            ]
        probabilities[span] = probability
    return 0


@inline
def label_of(token: int, start: int, end: int, kind: int) -> int:
    """The label of a token in a name."""
    return 4 * kind + (ONLY if end - start == 1 else FIRST if token == start else LAST if token == end - 1 else INSIDE)


def span_probabilities(lattice: Lattice, starts: I64, ends: I64, kinds: I64) -> F64:
    """The probability of each span, which lies within a sentence."""
    probabilities = np.empty(len(starts))
    _span_probabilities(lattice, starts, ends, kinds, probabilities)
    return probabilities


def name_probabilities(lattice: Lattice) -> F64:
    """The probability that each token is in some name."""
    return np.clip(1 - lattice.forward * lattice.outside * lattice.backward, 0, 1)
