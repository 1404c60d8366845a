"""What is worked out from a segment and kept beside it. Whoosh deletes it with the segment, and it can be rebuilt."""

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


def read_cache(segment: Segment, name: str) -> Arrays | None:
    """None if it is missing or damaged. The name says what the arrays depend on."""
    if name not in segment.derived:
        with suppress(OSError, ProtdexError):
            file = ArrayFile(_path(segment, name), *_KIND)
            if not file.is_sealed():
                file.verify()
                file.seal()
            segment.derived[name] = file.arrays
    return segment.derived.get(name)


def write_cache(segment: Segment, name: str, arrays: Arrays) -> None:
    """Where the index cannot be written to, the arrays last as long as the process."""
    segment.derived[name] = arrays
    with suppress(OSError):
        with whole_file(_path(segment, name)) as file:
            write_arrays(file, *_KIND, arrays)
        sync(_path(segment, name))
        written = ArrayFile(_path(segment, name), *_KIND)
        written.seal()
        segment.derived[name] = written.arrays
