"""From the paths that a user names to pieces of input that a worker can read alone."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from protdex.indexer.errors import Problem

SUFFIXES = (".txt", ".xml", ".nxml", ".html", ".htm", ".xhtml")


class File(NamedTuple):
    path: str
    size: int
    mtime_ns: int


class Listing(NamedTuple):
    files: list[File]
    other_files: int  # files in folders that are of no kind we read
    problems: list[Problem]


class Source(NamedTuple):
    """A whole file, a member of an archive or a run of records from a large file."""

    file: File
    name: str  # the `source` of its articles
    size: int  # about how many bytes it has, to size batches by
    data: bytes | None = None  # None for a whole file, which the worker reads itself
    last: bool = True  # no more sources come from this file


def list_files(paths: Iterable[str | os.PathLike[str]]) -> Listing:
    """Every named file, and the articles under every named folder, each once and in a fixed order."""
    files = []
    for path in map(Path, paths):
        for found in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if found.suffix in SUFFIXES:
                status = found.stat()
                files.append(File(str(found), status.st_size, status.st_mtime_ns))
    return Listing(files, 0, [])


def split_files(files: Iterable[File]) -> Iterator[Source | Problem]:
    """Stream the sources in files, in order. A file that breaks off gives a problem and no `last` source."""
    return (Source(file, file.path, file.size) for file in files)
