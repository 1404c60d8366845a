"""Fitting the paper's pairwise SVMs: dual coordinate descent (Hsieh et al. 2008) over explicit pairs of features.

liblinear would copy the examples of O for each other tag, and it regularises the bias. Here the examples are laid out
once, and the method of multipliers enforces Σαy = 0, so the result is that of an SVM with a free bias.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from protdex.indexer.native.bits import wide
from protdex.indexer.native.kernels import inline, kernel
from protdex.indexer.native.types import F32, F64, I64, U32, Bundle
from protdex.lookup.collier.pairwise_svm import PAIR, SINGLE, PairwiseSVMs, grouped_pairs, slot_pairs

TOLERANCE = 0.1  # of a margin, as in liblinear
_NEAR = 0.15  # examples this far outside the margin are worked on too, since the next steps may bring them in
_FIRST_SAMPLE, _GROWTH = 128, 6  # examples of each tag
_MOST_ROUNDS, _MOST_PASSES = 100, 1000
_RARE = 0  # the id of pairs that only one example has


@dataclass(frozen=True)
class _PairExamples(Bundle):
    """Example i has the pairs ids[starts[i]:starts[i + 1]], first those of each slot with itself.

    Most distinct pairs are in one example only. They are left out: their weights are just that example's α·y.
    """

    starts: I64
    ids: U32
    slots: int
    pairs: int  # of each example, with those left out


@dataclass(frozen=True)
class _Solver(Bundle):
    """The state of one machine. Between machines, `weights` and `alphas` are zero."""

    weights: F32  # Σαy over the examples with each pair
    alphas: F32
    working: U32  # examples in or near the margin
    unsettled: U32  # those of them that still move
    numbers: F64


_BIAS, _BALANCE, _COST, _TOLERANCE = range(4)  # in `numbers`; the balance is Σαy


@kernel
def _pack(table: U32, slots: int, starts: I64, ids: U32) -> int:
    """Copy each example's pairs, but for the rare ones, out of `table`, which has a run for each slot pair."""
    examples, count = len(starts) - 1, 0
    for example in range(examples):
        for pair in range(len(table) // examples):
            ids[count] = table[pair * examples + example]
            count += pair < slots or ids[count] != _RARE
        starts[example + 1] = count
    return count


def _lay_out(features: U32) -> tuple[_PairExamples, int]:
    """The examples, and how many ids they have."""
    slots, examples = features.shape
    table, count = np.empty((len(slot_pairs(slots)), examples), np.uint32), _RARE + 1
    for pair, (_, runs, members) in enumerate(grouped_pairs(features)):
        sizes = np.diff(runs, append=examples)
        kept = np.flatnonzero(sizes > (pair >= slots))
        numbers = np.full(len(runs), _RARE, np.uint32)
        # Frequent pairs lie together, so that their weights stay in the processor's cache.
        numbers[kept[np.argsort(sizes[kept].clip(max=255).astype(np.uint8), kind="stable")]] = count + np.arange(
            len(kept)
        )
        table[pair, members], count = np.repeat(numbers, sizes), count + len(kept)
    starts, ids = np.zeros(examples + 1, np.int64), np.empty(np.count_nonzero(table) + 1, np.uint32)
    _pack(table.reshape(-1), slots, starts, ids)
    return _PairExamples(starts, ids, slots, len(table)), count


@inline
def _sum(weights: F32, ids: U32) -> float:
    """Four sums at once, since each addition waits for the one before."""
    a = b = c = d = np.float32(0)
    for at in range(len(ids) // 4):
        a, b = a + weights[ids[4 * at]], b + weights[ids[4 * at + 1]]
        c, d = c + weights[ids[4 * at + 2]], d + weights[ids[4 * at + 3]]
    for each in ids[len(ids) // 4 * 4 :]:
        a += weights[each]
    return float(a + b + c + d)


@inline
def _gap(examples: _PairExamples, solver: _Solver, example: int, sign: float) -> float:
    """y·f(x) - 1, which is the dual's gradient."""
    ids = examples.ids[examples.starts[example] : examples.starts[example + 1]]
    shared = SINGLE * _sum(solver.weights, ids[: examples.slots]) + PAIR * _sum(solver.weights, ids[examples.slots :])
    return float(
        sign * (shared + solver.numbers[_BIAS]) + PAIR * (examples.pairs - len(ids)) * solver.alphas[example] - 1
    )


@inline
def _violates(solver: _Solver, example: int, gap: float) -> bool:
    alpha, tolerance = solver.alphas[example], solver.numbers[_TOLERANCE]
    return bool((gap < -tolerance and alpha < solver.numbers[_COST]) or (gap > tolerance and alpha > 0))


@inline
def _penalty(examples: _PairExamples) -> float:
    """The weight of (Σαy)² in the augmented Lagrangian. A higher one would shorten every step."""
    return (examples.slots + 1) ** 2 / 8


@inline
def _step(examples: _PairExamples, solver: _Solver, example: int, sign: float, gap: float) -> bool:
    """Move an example's α to its best value, unless it is nearly there."""
    if not _violates(solver, example, 2 * gap):
        return False
    before, curvature = solver.alphas[example], (examples.slots + 1) ** 2 - 1 + _penalty(examples)
    solver.alphas[example] = min(max(before - gap / curvature, 0.0), solver.numbers[_COST])
    change = np.float32(sign * (solver.alphas[example] - before))
    for each in examples.ids[examples.starts[example] : examples.starts[example + 1]]:
        solver.weights[each] += change
    solver.numbers[_BALANCE] += change
    solver.numbers[_BIAS] += _penalty(examples) * change
    return True


@inline
def _shuffle(items: U32, state: int) -> int:
    for at in range(1, len(items)):
        state = state * 1103515245 + 12345 & 0x7FFFFFFF
        other = state * (at + 1) >> 31
        items[at], items[other] = items[other], items[at]
    return state


@inline
def _settle(examples: _PairExamples, solver: _Solver, count: int, negative_from: int) -> None:
    """Solve for the working examples alone. Most passes are over the few that still move, such as conflicting twins."""
    state = count
    for _ in range(_MOST_PASSES):
        state, kept, moving = _shuffle(solver.working[:count], state), 0, 0
        for at in range(count):
            example = wide(solver.working[at])
            sign = 1.0 if example < negative_from else -1.0
            gap = _gap(examples, solver, example, sign)
            solver.working[kept] = solver.unsettled[moving] = example
            kept += solver.alphas[example] > 0 or gap < _NEAR
            moving += _violates(solver, example, gap)
            _step(examples, solver, example, sign, gap)
        count, correction = kept, _penalty(examples) * solver.numbers[_BALANCE]
        if moving == 0 and abs(correction) < solver.numbers[_TOLERANCE] / 4:
            break
        solver.numbers[_BIAS] += correction
        for _ in range(_MOST_PASSES if moving else 0):
            state, kept = _shuffle(solver.unsettled[:moving], state), 0
            for at in range(moving):
                example = wide(solver.unsettled[at])
                sign = 1.0 if example < negative_from else -1.0
                solver.unsettled[kept] = example
                kept += _step(examples, solver, example, sign, _gap(examples, solver, example, sign))
            moving = kept
            if moving == 0:
                break


@kernel
def _solve(examples: _PairExamples, solver: _Solver, first: int, first_end: int, second: int, second_end: int) -> int:
    """Fit two runs of examples against each other, on growing samples. The support vectors end up in `working`."""
    sample, count = _FIRST_SAMPLE, 0
    for _ in range(_MOST_ROUNDS):
        count = violations = 0
        for start, end, sign in ((first, first_end, 1.0), (second, second_end, -1.0)):
            for example in range(start, min(end, start + sample)):
                gap = _gap(examples, solver, example, sign)
                solver.working[count] = example
                count += solver.alphas[example] > 0 or gap < _NEAR
                violations += _violates(solver, example, gap / 2)
        if violations:
            _settle(examples, solver, count, second)
        if sample < max(first_end - first, second_end - second):
            sample *= _GROWTH
        elif violations == 0:
            break
    vectors = 0
    for start, end in ((first, first_end), (second, second_end)):
        for example in range(start, end):
            if solver.alphas[example] > 0:
                solver.working[vectors], vectors = example, vectors + 1
                for each in examples.ids[examples.starts[example] : examples.starts[example + 1]]:
                    solver.weights[each] = 0
    return vectors


def fit_machines(features: U32, tags: I64, count: int, cost: float, tolerance: float = TOLERANCE) -> PairwiseSVMs:
    """A machine for every two of `count` tags, from a matrix with a row for each slot. A tag with no example loses."""
    order = np.random.default_rng(0).permutation(len(tags))
    order = order[np.argsort(tags[order], kind="stable")]
    features, bounds = np.take(features, order, axis=1), np.searchsorted(tags[order], np.arange(count + 1)).tolist()
    examples, ids = _lay_out(features)
    alphas, (working, unsettled) = np.zeros(len(tags), np.float32), np.empty((2, len(tags)), np.uint32)
    solver = _Solver(np.zeros(ids, np.float32), alphas, working, unsettled, np.zeros(4))
    vectors, coefficients, biases = [], [], []
    for first, second in combinations(range(count), 2):
        solver.numbers[:], found = (0, 0, np.float32(cost), tolerance / 2), 0
        if bounds[first] < bounds[first + 1] and bounds[second] < bounds[second + 1]:
            found = _solve(examples, solver, *bounds[first : first + 2], *bounds[second : second + 2])
        else:
            solver.numbers[_BIAS] = 1 if bounds[first] < bounds[first + 1] else -1
        vectors.append(working[:found].copy())
        coefficients.append(np.where(vectors[-1] < bounds[second], alphas[vectors[-1]], -alphas[vectors[-1]]))
        biases.append(solver.numbers[_BIAS])
        alphas[vectors[-1]] = 0
    owners = np.concatenate(vectors)
    by_vector, (used, sizes) = np.argsort(owners, kind="stable"), np.unique(owners, return_counts=True)
    return PairwiseSVMs(
        features[:, used].ravel(),
        np.append(0, np.cumsum(sizes)),
        np.repeat(np.arange(len(vectors), dtype=np.uint32), list(map(len, vectors)))[by_vector],
        np.concatenate(coefficients)[by_vector],
        np.array(biases, np.float32),
    )
