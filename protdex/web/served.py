"""The index as requests see it. Articles and corrections that are not ready for search keep no request waiting."""

import threading
import time
from concurrent.futures import Future, wait
from typing import NamedTuple

import protdex
from protdex.index import FrozenIndex

HERE = protdex.Workers(jobs=1)  # a process with threads must not fork
_PATIENCE = 1.0  # seconds after a change for which requests wait for it


class _Preparation(NamedTuple):
    frozen: FrozenIndex
    done: Future[None]
    began: float


class ServedIndex:
    """An index with the dictionary and the corrections that the server was given."""

    def __init__(
        self, index: "protdex.Index", dictionary: "protdex.Dictionary | None", corrections: "protdex.Corrections"
    ) -> None:
        self.index, self.dictionary, self.corrections = index, dictionary, corrections
        self._ready: FrozenIndex | None = None
        self._last: _Preparation | None = None
        self._lock = threading.Lock()

    def _prepare(self, index: FrozenIndex, done: Future[None]) -> None:
        try:
            index.prepare(dictionary=self.dictionary, workers=HERE)
        except Exception as error:  # which the request that next asks is to report
            done.set_exception(error)
        else:
            self._ready = index
            done.set_result(None)

    def _preparation(self, latest: FrozenIndex) -> _Preparation:
        """The one that is running, or else a new one."""
        with self._lock:
            if self._last is None or self._last.done.done():
                self._last = _Preparation(latest, Future(), time.monotonic())
                threading.Thread(target=self._prepare, args=self._last[:2], daemon=True).start()
            return self._last

    def current(self, *, waits: bool = False) -> tuple["protdex.Index", bool]:
        """The latest state that can be searched at once, or with `waits` the latest, and whether a later is coming."""
        latest = self.index.frozen(self.corrections)
        while not (self._ready and self._ready.state == latest.state):
            _, done, began = self._preparation(latest)
            patience = None if waits or not self._ready else max(began + _PATIENCE - time.monotonic(), 0)
            if self._ready and not wait([done], patience).done:
                return self._ready, True
            done.result()
            latest = self.index.frozen(self.corrections)
        return self._ready, False
