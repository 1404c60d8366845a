"""Tasks on every core, or on a Dask cluster, with results in order."""

import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from protdex.indexer.errors import ProtdexError
from protdex.indexer.extras import from_extra
from protdex.indexer.native.kernels import give_up_loader, load_kernels, uses_njit

Task = TypeVar("Task")
Result = TypeVar("Result")

# Called with the work done so far and the work in all, in any one unit.
Progress = Callable[[int, int], None]


# A forked worker starts at once, with kernels and dictionary loaded. Only Linux can fork safely.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"
# A job on fewer bytes of text than this starts here, and gets a pool once it has taken as long as one would to start.
_SMALL_JOB, _SECONDS_TO_START = (1 << 20, 0.05) if _START_METHOD == "fork" else (32 << 20, 1.0)
_MOST_ON_WINDOWS = 61  # processes in a pool


class _Worker(threading.local):
    job: Callable[[Any], Any]
    report: Callable[[int], None] | None = None


_worker = _Worker()


def advance(amount: int) -> None:
    """Say, from inside a task, that more work is done."""
    if _worker.report:
        _worker.report(amount)


def _start_worker(job: Callable[[Any], Any], done: Any, stop: Any, njit: bool) -> None:
    from multiprocessing import connection, parent_process

    def report(amount: int) -> None:
        with done.get_lock():
            done.value += amount

    def leave_with_parent() -> None:
        """An orphan would keep the index's lock."""
        connection.wait([stop, parent_process().sentinel])  # type: ignore[union-attr]
        os._exit(1)

    if njit:
        give_up_loader()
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
        """The number of workers to plan tasks for."""
        if self.jobs is not None and self.jobs < 1:
            raise ProtdexError(f"The number of jobs is {self.jobs}. Give 1 or more.")
        return self.jobs or (len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)

    def map(
        self, job: Callable[[Task], Result], tasks: Iterable[Task], total: int = 0, text_bytes: int | None = None
    ) -> Generator[Result]:
        """The job's result for each task, in order.

        `job` goes to each worker once, so it may hold a dictionary or a model. It can call `advance`, up to `total`.
        With `text_bytes`, about how much text there is in all, a small job is spared the start of a pool.
        """
        load_kernels()
        if self.scheduler:
            return _on_cluster(job, tasks, self.scheduler)
        is_small = text_bytes is not None and text_bytes < _SMALL_JOB
        return self._locally(job, iter(tasks), self.count, total, _SECONDS_TO_START if is_small else 0)

    def _locally(
        self, job: Callable[[Task], Result], tasks: Iterator[Task], jobs: int, total: int, seconds_here: float
    ) -> Generator[Result]:
        done = 0

        def report(amount: int) -> None:
            nonlocal done
            done += amount
            if self.progress:
                self.progress(done, max(done, total))

        while seconds_here > 0 and (first := list(islice(tasks, 1))):
            began, result = time.monotonic(), _run_here(job, first.pop(), report)
            seconds_here -= time.monotonic() - began
            yield result
        first = list(islice(tasks, min(jobs, _MOST_ON_WINDOWS) if os.name == "nt" else jobs))
        jobs, tasks = len(first), chain(iter(first), tasks)
        del first  # tasks can be large
        if jobs > 1 and _may_start_processes():
            yield from _on_cores(job, tasks, jobs, report)
        else:
            yield from (_run_here(job, task, report) for task in tasks)


def _may_start_processes() -> bool:
    """A worker of a user's own `multiprocessing.Pool` may have no children."""
    from multiprocessing import current_process

    return not current_process().daemon


def _run_here(job: Callable[[Task], Result], task: Task, report: Callable[[int], None]) -> Result:
    outer, _worker.report = _worker.report, report
    try:
        return job(task)
    finally:
        _worker.report = outer


def _on_cores(
    job: Callable[[Task], Result], tasks: Iterable[Task], jobs: int, report: Callable[[int], None]
) -> Generator[Result]:
    import multiprocessing
    from concurrent import futures
    from concurrent.futures.process import BrokenProcessPool

    context: Any = multiprocessing.get_context(_START_METHOD)
    done = context.Value("q", 0)
    stop, stopper = context.Pipe(duplex=False)

    reported = 0

    def wait(future: futures.Future[Result]) -> Result:
        nonlocal reported
        while True:
            waiting, before = futures.wait([future], 0.1).not_done, reported
            reported = done.get_obj().value
            report(reported - before)
            if not waiting:
                return future.result()

    with futures.ProcessPoolExecutor(jobs, context, _start_worker, (job, done, stop, uses_njit())) as pool:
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
    distributed = from_extra("distributed", "cluster")
    try:
        client: Any = distributed.Client(address, timeout=10)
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
    """A task that Dask will not look into. It searches lists and tuples for its own keys, and would rebuild ours."""

    task: Any


def _run_there(shared: tuple[Path, Callable[[Any], Any]], sealed: _OpaqueTask) -> Any:
    os.chdir(shared[0])  # for relative paths
    return shared[1](sealed.task)
