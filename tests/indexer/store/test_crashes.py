import ctypes
import os
import random
import subprocess
import sys

import crashing
import pytest

import protdex


def test_kills_lose_and_double_nothing(tmp_path):
    assert crashing.survive(tmp_path, random.Random(1), kills=6, within=0.4) > 0


def test_searches_during_writes_see_whole_commits(tmp_path):
    crashing.write_articles(tmp_path / "in", range(90), 1)
    index = protdex.Index(tmp_path / "index")
    index.add(tmp_path / "in")
    crashing.write_articles(tmp_path / "in", range(90), 2)
    writer = crashing.start(tmp_path / "in", index.folder)
    while writer.poll() is None:
        assert (
            len(protdex.Index(index.folder).search("begins", strict=True))
            == len(index.search("ends", strict=True))
            == 90
        )
    writer.communicate()
    assert len(index.search("ends v2", strict=True)) == 90


def test_file_that_cannot_grow_is_an_error_and_the_next_run_goes_on(tmp_path, index, write):
    resource = pytest.importorskip("resource", reason="only POSIX limits a file's size")
    index.add(write("a.txt", "p53"))
    crashing.write_articles(tmp_path / "in", range(20), 1)
    command = [sys.executable, "-m", "protdex", "index", tmp_path / "in", "--index", index.folder]
    limited = subprocess.run(
        command, capture_output=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999))
    )
    assert (limited.returncode, limited.stderr.decode().split(".")[0]) == (1, "Error: File too large")
    assert index.info(check=True).articles == 1
    assert index.add(tmp_path / "in").articles == 20


def test_dead_worker_is_an_error():
    with pytest.raises(protdex.ProtdexError, match="A worker process died"):
        list(protdex.Workers(2).map(os._exit, [1, 1]))


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback."""
    if os.name == "nt" and hasattr(ctypes.windll.ntdll, "wine_get_version"):
        pytest.skip("Dask's scheduler does not start under Wine")
    from distributed import Client

    quiet, file = {"stderr": subprocess.DEVNULL, "cwd": tmp_path}, tmp_path / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file]
    processes = [subprocess.Popen([sys.executable, "-m", "dask", "scheduler", "--port", "0", *common], **quiet)]
    processes += [
        subprocess.Popen([sys.executable, "-m", "dask", "worker", "--nthreads", "1", "--no-nanny", *common], **quiet)
        for _ in range(2)
    ]
    try:
        with Client(scheduler_file=file, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield address, processes[1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_cluster_gives_the_local_results_though_a_worker_dies(cluster, run, write, tmp_path, monkeypatch):
    address, victim = cluster
    monkeypatch.setattr("protdex.indexer.store.updates._MOST_TASK", 2000)
    monkeypatch.setattr("protdex.indexer.store.updates._LEAST_TASK", 2000)
    for n in range(30):
        write(f"in/{n}.txt", f"The kinase Zrk{n} binds p53 and MDM2 in the cells of patient {n}. " * 31)
    adopt = protdex.indexer.store.writer.Writer.adopt

    def adopt_and_kill(*arguments):
        victim.kill()
        return adopt(*arguments)

    run("index", "in", "--index", "here")
    monkeypatch.setattr("protdex.indexer.store.writer.Writer.adopt", adopt_and_kill)
    run("index", "in", "--index", "there", "--scheduler", address)
    assert victim.poll() is not None
    for command in (["lookup"], ["tag", "--mentions"], ["mine", "--out", "out"]):
        assert (
            run(*command, "--index", "there", "--scheduler", address).stdout == run(*command, "--index", "here").stdout
        )
    assert run("lookup", "in", "--scheduler", address).stdout == run("lookup", "in").stdout
