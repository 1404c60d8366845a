import pickle

import numpy as np
import pytest

from protdex.lookup.trees import LEAVES, BoostedTrees


def walked(trees, values):
    total = 0.0
    for tree in range(0, len(trees.values), LEAVES):
        cell = 1
        while cell < LEAVES:
            cell = 2 * cell + int(values[trees.features[tree + cell]] > trees.thresholds[tree + cell])
        total += float(trees.values[tree + cell - LEAVES])
    return 1 / (1 + np.exp(-total))


@pytest.mark.parametrize("count", [0, 1, 1100])
def test_trees_give_what_a_walk_down_each_gives(count):
    rng, cells = np.random.default_rng(count), 40 * LEAVES
    numbers = np.arange(-127, 127, dtype=np.float32)  # as many thresholds as training can give a feature
    thresholds = np.where(rng.random(cells) < 0.2, np.float32("inf"), rng.choice(numbers, cells))
    features, values = rng.integers(0, 2, cells, np.uint8), rng.normal(0, 0.2, cells).astype(np.float32)
    trees = BoostedTrees(["a", "b", "unused"], features, thresholds, values)
    examples = rng.choice(np.append(numbers, [-np.inf, np.inf, np.nan, 0.5]), (count, 3))
    columns, wanted = dict(zip(trees.inputs, examples.T, strict=True)), [walked(trees, each) for each in examples]
    assert trees.probabilities(columns).tolist() == pytest.approx(wanted)
    for copy in (pickle.loads(pickle.dumps(trees)), BoostedTrees.read(trees.arrays(""))):
        assert copy.probabilities(columns).tolist() == pytest.approx(wanted)
