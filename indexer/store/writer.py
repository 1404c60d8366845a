"""Changing an index under Whoosh's lock. A commit is one rename, so a crash leaves the last one whole."""

import gc
import os
import shutil
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from whoosh.index import clean_files

from protdex.indexer.atomic_files import sync
from protdex.indexer.errors import DamagedError, ProtdexError
from protdex.indexer.native.types import I64
from protdex.indexer.segments.segment import SUFFIX, Segment
from protdex.indexer.store.identity import copies
from protdex.indexer.store.snapshot import Snapshot, open_latest
from protdex.indexer.toc import NAME, Entry, Storage, latest_generation, write_entries


def sweep_unmapped(folder: Path) -> None:
    """Delete the files that a commit had to leave because this process had them mapped, as happens on Windows."""
    if os.name == "nt":
        gc.collect()
        with suppress(ProtdexError, OSError), Writer(folder):  # or the next writer sweeps
            pass


class Writer:
    """A context in which this process alone changes an index. Changes last from `commit` on."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder, self._create = folder, create
        # Segments are written here, because a Whoosh commit deletes those that it does not list.
        self.staging = folder / f"{NAME}.staging"
        self._lock = Storage(str(folder)).lock(f"{NAME}_WRITELOCK")

    def __enter__(self) -> Self:
        if self._create:
            self.folder.mkdir(parents=True, exist_ok=True)
        elif latest_generation(self.folder) < 0:
            open_latest(self.folder)  # says that there is no index
        if not self._lock.acquire():
            raise ProtdexError(f"Another command is writing to the index in {self.folder}. Try again when it is done.")
        try:
            if latest_generation(self.folder) < 0:
                if lost := next(self.folder.glob(f"{NAME}_*{SUFFIX}"), None):
                    raise DamagedError(lost.parent, "has segments but no table of contents")
                write_entries(self.folder, 0, [])
            self.snapshot, self._generation, *_ = open_latest(self.folder)
            self._sweep()
            self.staging.mkdir()
        except BaseException:
            self._lock.release()
            raise
        # Later than any article's time, whatever the clock says.
        self.began_ns = max(time.time_ns(), int(self.snapshot.numbers("added_ns").max(initial=0)) + 1)
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self.staging, ignore_errors=True)
        self._lock.release()

    def _sweep(self) -> None:
        """Delete what a killed writer left."""
        shutil.rmtree(self.staging, ignore_errors=True)
        for partial in (*self.folder.glob(f"_{NAME}_*.toc.*"), *self.folder.glob(f".{NAME}_*.part")):
            with suppress(OSError):
                partial.unlink()
        clean_files(Storage(str(self.folder)), NAME, self._generation, self.snapshot.entries)

    def present(self) -> NDArray[np.bool_]:
        """Whether each article is not removed."""
        present = np.ones(self.snapshot.size, bool)
        for entry, base in zip(self.snapshot.entries, self.snapshot.bases.tolist(), strict=False):
            present[[base + row for row in entry.removed]] = False
        return present

    def from_files(self, paths: Collection[str]) -> NDArray[np.bool_]:
        """Whether each article is from one of these files."""
        return np.fromiter(map(paths.__contains__, self.snapshot.texts("path")), bool, self.snapshot.size)

    def adopt(self, staged: Path, unfinished: Iterable[str]) -> Entry:
        """Take in a staged segment."""
        sync(staged)  # here, so that the worker need not wait for the disk
        segment = Segment(staged.rename(self.folder / staged.name), just_written=True)
        entry = Entry(staged.stem, len(segment.sentence_starts) - 1)
        entry.unfinished = set(unfinished).intersection(segment.texts("path"))
        self.snapshot = Snapshot([*self.snapshot.entries, entry], [*self.snapshot.segments, segment])
        return entry

    def remove(self, numbers: I64) -> None:
        """Remove articles for good."""
        for segment_number, row in self.snapshot.locate(numbers):
            self.snapshot.entries[segment_number].removed.add(row)

    def _remove_outdated(self) -> None:
        """An article that is read again replaces its older self, even if its file cannot be read to the end."""
        added, outdated = self.snapshot.numbers("added_ns"), []
        for group in copies(self.snapshot, self.present()):
            paths, new = self.snapshot.texts("path")[group], added[group] == self.began_ns
            read_again = set(paths[new])
            outdated += [number for number, path in zip(group[~new], paths[~new], strict=True) if path in read_again]
        self.remove(np.array(outdated, np.int64))

    def commit(self) -> None:
        """Hide all copies of an article but the best, drop segments with nothing left, and publish the result."""
        self._remove_outdated()
        snapshot, hidden = self.snapshot, ~self.present()
        for group in copies(snapshot, ~hidden):
            hidden[group[1:]] = True
        for entry in snapshot.entries:
            entry.hidden = {}
        for segment_number, row in snapshot.locate(np.flatnonzero(hidden)):
            first, end = snapshot.segments[segment_number].article_sentences[row : row + 2].tolist()
            snapshot.entries[segment_number].hidden[row] = first, end
        kept = [i for i, entry in enumerate(snapshot.entries) if len(entry.removed) < len(snapshot.segments[i])]
        self.snapshot = Snapshot([snapshot.entries[i] for i in kept], [snapshot.segments[i] for i in kept])
        sync(self.folder)
        write_entries(self.folder, self._generation + 1, self.snapshot.entries)
        self._generation += 1
        clean_files(Storage(str(self.folder)), NAME, self._generation, self.snapshot.entries)
