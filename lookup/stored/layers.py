"""Layers: arrays that are worked out from a segment and kept in a file beside it. They can always be made again.

A layer's name is its kind and a key of all that it depends on, so its file never changes. Whoosh deletes it with the
segment.
"""

import warnings
from collections.abc import Container, Iterator, Mapping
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


def layer_path(segment: Segment, name: str) -> Path:
    """The file of one layer."""
    return segment.path.with_suffix(f".{name}.cache")


def read_layer(segment: Segment, name: str) -> Arrays | None:
    """A layer's arrays, or None if its file is missing or damaged."""
    with suppress(OSError, ProtdexError):
        return ArrayFile(layer_path(segment, name), *_KIND).verified().arrays
    return None


def write_layer(segment: Segment, name: str, arrays: Arrays) -> Arrays:
    """Keep arrays beside a segment, and give them back mapped. Where they cannot be kept, a warning says so."""
    path = layer_path(segment, name)
    try:
        with whole_file(path) as file:
            write_arrays(file, *_KIND, arrays)
        sync(path)
    except OSError as error:
        if read_layer(segment, name) is None:  # Windows does not replace what another process has just written
            warnings.warn(
                f"{path.parent}: {error.strerror}. What was worked out from the articles cannot be kept, so the next "
                "search will take as long. Make the folder writable, or search a copy.",
                stacklevel=1,
            )
    return read_layer(segment, name) or arrays


def _layer_files(folder: Path) -> Iterator[tuple[str, Path]]:
    return ((path.name.split(".")[1], path) for path in folder.glob("MAIN_*.cache*"))


def layer_names(folder: Path) -> list[str]:
    """The names of an index's layers, the last written first."""
    written = []
    for name, path in _layer_files(folder):
        with suppress(OSError):  # another process may have swept it
            written.append((path.stat().st_mtime_ns, name))
    return list(dict.fromkeys(name for _, name in sorted(written, reverse=True)))


def sweep_layers(folder: Path, outdated: Container[str]) -> None:
    """Delete the layers of an index that have some names."""
    for name, path in _layer_files(folder):
        if name in outdated:
            with suppress(OSError):
                path.unlink()
