import multiprocessing
import os
import sys
import time

import pytest

import protdex
from protdex.indexer import pool


@pytest.fixture
def two_segments(index, write):
    for name in "ab":
        index.add(write(f"{name}.txt", f"The kinase MET binds p53 in cell line {name}."))
    assert index.info().segments == 2
    return index


def test_a_tiny_job_starts_no_pool(two_segments, monkeypatch, tmp_path):
    monkeypatch.delattr(pool, "_on_cores")
    monkeypatch.setattr(pool, "_SECONDS_TO_START", 60)
    workers = protdex.Workers(2)
    assert len(two_segments.search("MET", workers=workers)) == 2
    assert {row.article for row in protdex.look_up(two_segments, workers=workers)} == {"a", "b"}
    assert {row.article for row in protdex.tag(two_segments, workers=workers)} == {"a", "b"}
    assert protdex.mine(two_segments, tmp_path / "mined", workers=workers)


def test_a_small_job_that_proves_slow_gets_a_pool_and_keeps_its_order(monkeypatch):
    monkeypatch.setattr(pool, "_SECONDS_TO_START", 0.01)
    tasks = ["__import__('time').sleep(0.05)", *(f"({n}, __import__('os').getpid())" for n in range(4))]
    _, *results = protdex.Workers(2).map(eval, tasks, text_bytes=10)
    assert [number for number, _ in results] == [0, 1, 2, 3]
    assert os.getpid() not in [process for _, process in results]


def test_a_slow_reader_of_results_does_not_count_as_a_slow_job(monkeypatch):
    monkeypatch.delattr(pool, "_on_cores")
    monkeypatch.setattr(pool, "_SECONDS_TO_START", 0.1)
    assert [time.sleep(0.1) or each for each in protdex.Workers(2).map(abs, [-1, -2, -3], text_bytes=10)] == [1, 2, 3]


def test_work_runs_inside_a_users_own_pool():
    with multiprocessing.get_context("spawn").Pool(1) as own:
        assert own.apply(eval, ["list(__import__('protdex').Workers(2).map(abs, [-1, -2, -3]))"]) == [1, 2, 3]


def test_spawned_workers_give_the_local_results(two_segments, monkeypatch):
    here = list(protdex.tag(two_segments, workers=protdex.Workers(1)))
    monkeypatch.setattr(pool, "_START_METHOD", "spawn")
    monkeypatch.setattr(pool, "_SMALL_JOB", 0)
    progress = []
    assert list(protdex.tag(two_segments, workers=protdex.Workers(2, progress=lambda *at: progress.append(at)))) == here
    assert progress[-1] == (2, 2)


def test_a_missing_extra_is_installed_from_the_clone(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(protdex.ProtdexError, match=r'your clone of protdex, run: pip install "\.\[cluster\]"'):
        list(protdex.Workers(scheduler="127.0.0.1:1").map(abs, [1]))
