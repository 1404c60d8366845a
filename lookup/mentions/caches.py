"""What is worked out from a segment and kept beside it. Whoosh deletes it with the segment, and it can be rebuilt."""

import os
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from protdex.indexer.atomic_files import sync, whole_file
from protdex.indexer.errors import ProtdexError
from protdex.indexer.segments.array_file import ArrayFile, write_arrays
from protdex.indexer.segments.segment import Segment

Arrays = Mapping[str, NDArray[Any]]
_KIND = ("cache", 1)


def _path(segment: Segment, name: str) -> Path:
    return segment.path.with_suffix(f".{name}.cache")


def _open(path: Path) -> ArrayFile:
    """A cache is replaced as it grows, which Windows refuses while any process has it mapped."""
    return ArrayFile(path, *_KIND, mapped=os.name == "posix")


def read_cache(segment: Segment, name: str) -> Arrays | None:
    """The arrays kept under a name, which says what they depend on, or None if they are missing or damaged."""
    if name not in segment.derived:
        with suppress(OSError, ProtdexError):
            file = _open(_path(segment, name))
            if not file.is_sealed():
                file.verify()
                file.seal()
            segment.derived[name] = file.arrays
    return segment.derived.get(name)


def write_cache(segment: Segment, name: str, arrays: Arrays) -> None:
    """Keep arrays beside a segment. Where that fails they last as long as the process, and a warning says so."""
    path, segment.derived[name] = _path(segment, name), arrays
    try:
        with whole_file(path) as file:
            write_arrays(file, *_KIND, arrays)
        sync(path)
        written = _open(path)
    except OSError as error:
        warnings.warn(
            f"{path.parent}: {error.strerror}. What this search worked out cannot be kept, so the next will take as "
            "long. Make the folder writable, or search a copy.",
            stacklevel=1,
        )
    else:
        written.seal()
        segment.derived[name] = written.arrays
