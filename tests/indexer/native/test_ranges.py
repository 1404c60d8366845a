import numpy as np
import pytest

from protdex.indexer.native.ranges import count_before, leftmost_longest, pack_pairs, unpack_pairs


@pytest.mark.parametrize("seed", range(5))
def test_counting_agrees_with_searchsorted(seed):
    rng = np.random.default_rng(seed)
    starts, cuts = (np.sort(rng.integers(0, 500, size, np.uint32)) for size in (seed * 100, 30))
    assert count_before(starts, cuts).tolist() == np.searchsorted(starts, cuts).tolist()


def test_a_span_that_lost_hides_no_other():
    assert leftmost_longest([(2, 4), (1, 3), (0, 1), (0, 2), (5, 5)]) == [3, 0]


def test_packed_pairs_sort_as_pairs():
    pairs = pack_pairs(np.array([1, 0, 1], np.uint32), np.array([0, 2**32 - 1, 7], np.uint32))
    assert [each.tolist() for each in unpack_pairs(np.sort(pairs))] == [[0, 1, 1], [2**32 - 1, 0, 7]]
