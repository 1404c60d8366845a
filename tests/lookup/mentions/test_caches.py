import numpy as np
import pytest

import protdex
from protdex.lookup.mentions import caches


def segment_of(index):
    return protdex.Index(index.folder).snapshot().segments[0]


def test_a_cache_that_others_have_open_is_replaced(index, write):
    index.add(write("a.txt", "p53"))
    first, second = segment_of(index), segment_of(index)
    caches.write_cache(first, "test", {"numbers": np.arange(2)})
    held = caches.read_cache(second, "test")
    caches.write_cache(first, "test", {"numbers": np.arange(3)})
    assert caches.read_cache(segment_of(index), "test")["numbers"].tolist() == [0, 1, 2]
    assert held["numbers"].tolist() == [0, 1]


def test_a_cache_that_cannot_be_kept_is_reported(index, write, monkeypatch):
    def refuse(_):
        raise PermissionError(13, "Permission denied")

    index.add(write("a.txt", "p53"))
    monkeypatch.setattr(caches, "whole_file", refuse)
    with pytest.warns(UserWarning, match="Permission denied.*cannot be kept"):
        assert len(index.search("TP53")) == 1
