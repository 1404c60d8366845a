"""Tasks on every core, or on a Dask cluster, with results in order."""

import os
import pickle
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from protdex.indexer.errors import ProtdexError
from protdex.indexer.native.kernels import load_kernels

Task = TypeVar("Task")
Result = TypeVar("Result")

# Called with the work done so far and the work in all, in any one unit.
Progress = Callable[[int, int], None]


class _Worker(threading.local):
    job: Callable[[Any], Any]
    report: Callable[[int], None] | None = None


_worker = _Worker()


def advance(amount: int) -> None:
    """Say, from inside a task, that more work is done."""
    if _worker.report:
        _worker.report(amount)


def _start_worker(job: Callable[[Any], Any], done: Any, stop: Any) -> None:
    from multiprocessing import connection, parent_process

    def report(amount: int) -> None:
        with done.get_lock():
            done.value += amount

    def leave_with_parent() -> None:
        """An orphan would keep the index's lock."""
        connection.wait([stop, parent_process().sentinel])  # type: ignore[union-attr]
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
    _worker.job, _worker.report = job, report


def _run(task: Any) -> Any:
    return _worker.job(task)


def _in_order(
    submit: Callable[[Any], Any], tasks: Iterable[Any], ahead: int, wait: Callable[[Any], Any]
) -> Iterator[Any]:
    """Only a few tasks are held at once, so a stream of any length takes bounded memory."""
    futures: deque[Any] = deque()
    for task in tasks:
        futures.append(submit(task))
        while len(futures) > ahead or (futures and futures[0].done()):
            yield wait(futures.popleft())
    while futures:
        yield wait(futures.popleft())


@dataclass(frozen=True)
class Workers:
    """Where work runs: `jobs` local processes, one for each core by default, or the Dask scheduler at an address."""

    jobs: int | None = None
    scheduler: str | None = None
    progress: Progress | None = None

    @property
    def count(self) -> int:
        """How many tasks to plan for at once."""
        if self.jobs is not None and self.jobs < 1:
            raise ProtdexError(f"The number of jobs is {self.jobs}. Give 1 or more.")
        return self.jobs or (len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)

    def map(self, job: Callable[[Task], Result], tasks: Iterable[Task], total: int = 0) -> Generator[Result]:
        """`job` goes to each worker once, so it may hold a dictionary or a model. It can call `advance`."""
        load_kernels()
        tasks = iter(tasks)
        first = list(islice(tasks, self.count))
        jobs, tasks = len(first), chain(iter(first), tasks)
        del first  # tasks can be large

        def show(done: int) -> None:
            if self.progress:
                self.progress(done, max(done, total))

        if self.scheduler:
            return _on_cluster(job, tasks, self.scheduler)
        return _on_cores(job, tasks, jobs, show) if jobs > 1 else _here(job, tasks, show)


def _here(job: Callable[[Task], Result], tasks: Iterable[Task], show: Callable[[int], None]) -> Generator[Result]:
    done = 0

    def report(amount: int) -> None:
        nonlocal done
        done += amount
        show(done)

    for task in tasks:
        outer, _worker.report = _worker.report, report
        try:
            result = job(task)
        finally:
            _worker.report = outer
        yield result


def _on_cores(
    job: Callable[[Task], Result], tasks: Iterable[Task], jobs: int, show: Callable[[int], None]
) -> Generator[Result]:
    import multiprocessing
    from concurrent import futures
    from concurrent.futures.process import BrokenProcessPool

    # A forked worker starts at once, with kernels and dictionary loaded. Only Linux can fork safely.
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    done = context.Value("q", 0)
    stop, stopper = context.Pipe(duplex=False)

    def wait(future: futures.Future[Result]) -> Result:
        while futures.wait([future], 0.1).not_done:
            show(done.get_obj().value)
        show(done.get_obj().value)
        return future.result()

    with futures.ProcessPoolExecutor(jobs, context, _start_worker, (job, done, stop)) as pool:
        try:
            yield from _in_order(lambda task: pool.submit(_run, task), tasks, jobs + 1, wait)
        except BrokenProcessPool as error:
            raise ProtdexError(
                "A worker process died, perhaps for lack of memory. Run again with fewer --jobs."
            ) from error
        except BaseException:
            stopper.send_bytes(b"stop")
            raise


def _on_cluster(job: Callable[[Task], Result], tasks: Iterable[Task], address: str) -> Generator[Result]:
    """Dask runs a task again when its worker dies. Paths must be the same on every machine."""
    try:
        from distributed import Client
    except ImportError as error:
        raise ProtdexError("--scheduler needs Dask. Install protdex with its `cluster` extra.") from error
    try:
        client: Any = Client(address, timeout=10)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise ProtdexError(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from error
    warnings.filterwarnings("ignore", "Sending large graph")  # the job, with its model, is sent once
    with client:
        # Unlike scattered data, the result of a task survives the loss of its worker.
        shared = client.submit(pickle.loads, pickle.dumps((Path.cwd(), job)), pure=False)
        ahead = 2 * max(sum(client.nthreads().values()), 1)
        yield from _in_order(
            lambda task: client.submit(_run_there, shared, _OpaqueTask(task), pure=False),
            tasks,
            ahead,
            lambda each: each.result(),
        )


@dataclass
class _OpaqueTask:
    """Dask looks inside lists and tuples for its own keys, and would rebuild ours."""

    task: Any


def _run_there(shared: tuple[Path, Callable[[Any], Any]], sealed: _OpaqueTask) -> Any:
    os.chdir(shared[0])  # for relative paths
    return shared[1](sealed.task)
