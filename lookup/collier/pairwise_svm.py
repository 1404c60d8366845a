"""One-against-one voting among SVMs with the kernel (x·y + 1)², word by word (Collier and Takeuchi, section 2.2).

An example has one feature in each of its *slots*. Two examples that agree in m slots have x·y = m, and
(m + 1)² = 3m + 2·m(m - 1)/2 + 1. So the SVM is linear in pairs of slots: a slot with itself weighs 3, any two 2,
and the bias takes up the 1. A *machine* is the SVM for two tags, numbered as `itertools.combinations` gives them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from protdex.indexer.native.bits import wide
from protdex.indexer.native.kernels import inline, kernel
from protdex.indexer.native.types import DTYPES, F32, I64, U32, Bundle

SINGLE, PAIR = 3.0, 2.0
# A pair gets a row of weights, one for each machine, once it is in one support vector for every so many machines.
_MACHINES_PER_POSTING = 16
_LEAST_POSTINGS = 8


@dataclass(frozen=True)
class PairwiseSVMs(Bundle):
    """An SVM for every two tags, with shared support vectors. Vector v has coefficients starts[v] to starts[v + 1]."""

    vectors: U32  # a run for each slot, with every vector's feature
    starts: I64
    machines: U32  # of each coefficient
    coefficients: F32  # α·y, where y is 1 for a machine's first tag
    biases: F32

    def is_sound(self, slots: int, tags: int) -> bool:
        """Whether kernels can read this without leaving its arrays."""
        return bool(
            all(getattr(self, name).dtype == DTYPES[kind] for name, kind in PairwiseSVMs.__annotations__.items())
            and len(self.vectors) == slots * (len(self.starts) - 1)
            and len(self.biases) == tags * (tags - 1) // 2
            and self.starts[0] == 0
            and (self.starts[:-1] <= self.starts[1:]).all()
            and self.starts[-1] == len(self.machines) == len(self.coefficients)
            and (self.machines < len(self.biases)).all()
            and np.isfinite(self.coefficients).all()
            and np.isfinite(self.biases).all()
        )


@inline
def _pair_key(first: Any, second: Any) -> Any:
    return first * 0x3779B1 + (second ^ second >> 13) & 0xFFFFFFFF


def slot_pairs(slots: int) -> list[tuple[int, int]]:
    """The pairs of slots: each with itself, and then every two."""
    return [*((slot, slot) for slot in range(slots)), *combinations(range(slots), 2)]


def grouped_pairs(features: U32) -> Iterator[tuple[U32, I64, U32]]:
    """For each pair of slots of a matrix: its distinct keys, where each one's run starts, and the examples in runs."""
    numbers = np.arange(features.shape[1], dtype=np.uint64)
    for first, second in slot_pairs(len(features)):
        packed = _pair_key(features[first], features[second]).astype(np.uint64) << np.uint64(32) | numbers
        packed.sort()  # several times as fast as argsort
        keys = (packed >> np.uint64(32)).astype(np.uint32)
        starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1])[: len(keys)])
        yield keys[starts], starts, packed.astype(np.uint32)


@dataclass(frozen=True)
class _Pairs(Bundle):
    """The support vectors by their pairs. Slot pair p has the rising keys from bounds[p] to bounds[p + 1]."""

    slots: I64  # two for each slot pair
    bounds: I64
    keys: U32
    starts: I64  # of each key's postings
    postings: U32  # vectors
    rows: U32  # of each key in `weights`, or 0 for a rare key, whose postings are summed on each use
    weights: F32


@inline
def _add_postings(model: PairwiseSVMs, pairs: _Pairs, key: int, scale: float, totals: F32) -> None:
    for vector in pairs.postings[pairs.starts[key] : pairs.starts[key + 1]]:
        for at in range(model.starts[vector], model.starts[vector + 1]):
            totals[model.machines[at]] += scale * model.coefficients[at]


@kernel
def _fill_rows(model: PairwiseSVMs, pairs: _Pairs) -> int:
    for pair in range(len(pairs.bounds) - 1):
        scale = SINGLE if pairs.slots[2 * pair] == pairs.slots[2 * pair + 1] else PAIR
        for key in range(pairs.bounds[pair], pairs.bounds[pair + 1]):
            if pairs.rows[key]:
                _add_postings(model, pairs, key, scale, pairs.weights[wide(pairs.rows[key]) * len(model.biases) :])
    return 0


@inline
def _sum_pairs(model: PairwiseSVMs, pairs: _Pairs, example: U32, totals: F32) -> None:
    for machine in range(len(totals)):
        totals[machine] = model.biases[machine]
    for pair in range(len(pairs.bounds) - 1):
        first, second = pairs.slots[2 * pair], pairs.slots[2 * pair + 1]
        wanted = _pair_key(wide(example[first]), wide(example[second]))
        key, left = pairs.bounds[pair], pairs.bounds[pair + 1] - pairs.bounds[pair]
        while left > 1:
            key += left // 2 if pairs.keys[key + left // 2] <= wanted else 0
            left -= left // 2
        if left == 0 or pairs.keys[key] != wanted:
            continue
        if pairs.rows[key]:
            row = pairs.weights[wide(pairs.rows[key]) * len(totals) :]
            for machine in range(len(totals)):
                totals[machine] += row[machine]
        else:
            _add_postings(model, pairs, key, SINGLE if first == second else PAIR, totals)


@kernel
def _decide(model: PairwiseSVMs, pairs: _Pairs, example: U32, totals: F32) -> int:
    _sum_pairs(model, pairs, example, totals)
    return 0


@inline
def _elect(totals: F32, votes: I64, narrowest: F32) -> int:
    """The tag with most votes, the first in a tie. `narrowest` gets each tag's worst decision value against another."""
    for tag in range(len(votes)):
        votes[tag], narrowest[tag] = 0, 1e30
    machine = winner = 0
    for first in range(len(votes)):
        for second in range(first + 1, len(votes)):
            value, machine = totals[machine], machine + 1
            votes[first if value > 0 else second] += 1
            narrowest[first], narrowest[second] = min(narrowest[first], value), min(narrowest[second], -value)
        winner = first if votes[first] > votes[winner] else winner
    return winner


@dataclass(frozen=True)
class _VoteCounts(Bundle):
    """Room for the work on one word."""

    totals: F32
    votes: I64
    narrowest: F32


@kernel
def _tag(
    model: PairwiseSVMs,
    pairs: _Pairs,
    counts: _VoteCounts,
    examples: U32,
    history: U32,
    runs: I64,
    tags: I64,
    margins: F32,
) -> int:
    none = len(counts.votes)
    slots, back = len(examples) // max(len(tags), 1), len(history) // (none + 1)
    for run in range(len(runs) - 1):
        for word in range(runs[run], runs[run + 1]):
            example = examples[word * slots : (word + 1) * slots]
            for step in range(back):
                example[step] = history[
                    step * (none + 1) + (tags[word - step - 1] if word - step > runs[run] else none)
                ]
            _sum_pairs(model, pairs, example, counts.totals)
            tags[word] = _elect(counts.totals, counts.votes, counts.narrowest)
            margins[word] = counts.narrowest[tags[word]]
    return 0


class PairwiseClassifier:
    """Checked SVMs, ready to run. Only frequent pairs have explicit weights, since all of them would fill memory."""

    def __init__(self, model: PairwiseSVMs, slots: int, tags: int) -> None:
        self.model, self.slots, self.tags = model, slots, tags
        vectors, machines = len(model.starts) - 1, len(model.biases)
        keys, runs, postings = zip(*grouped_pairs(model.vectors.reshape(slots, vectors)), strict=True)
        starts = np.concatenate([*(each + pair * vectors for pair, each in enumerate(runs)), [len(runs) * vectors]])
        frequent = np.flatnonzero(np.diff(starts) >= max(machines // _MACHINES_PER_POSTING, _LEAST_POSTINGS))
        rows = np.zeros(len(starts) - 1, np.uint32)
        rows[frequent] = np.arange(1, len(frequent) + 1)
        self._pairs = _Pairs(
            np.ravel(slot_pairs(slots)),
            np.cumsum([0, *map(len, keys)]),
            np.concatenate(keys),
            starts,
            np.concatenate(postings),
            rows,
            np.zeros((len(frequent) + 1) * machines, np.float32),
        )
        _fill_rows(model, self._pairs)

    def decide(self, example: U32) -> F32:
        """Each machine's decision value for one example's features."""
        totals = np.empty(len(self.model.biases), np.float32)
        _decide(self.model, self._pairs, np.ascontiguousarray(example).reshape(self.slots), totals)
        return totals

    def tag(self, features: U32, history: U32, runs: I64) -> tuple[I64, F32]:
        """Each word's tag and its narrowest win, from left to right in each run of words.

        The first slots are for the tags before a word: history[step, tag], with a last tag for the run's start.
        `features` has a row for each other slot.
        """
        words = features.shape[1]
        examples = np.empty((words, self.slots), np.uint32)
        examples[:, len(history) :] = features.T
        counts = _VoteCounts(self.model.biases.copy(), np.empty(self.tags, np.int64), np.empty(self.tags, np.float32))
        tags, margins = np.zeros(words, np.int64), np.zeros(words, np.float32)
        _tag(self.model, self._pairs, counts, examples.reshape(-1), history.reshape(-1), runs, tags, margins)
        return tags, margins
