"""An index's stored mentions: the pipeline's verdict on every name of every article, with postings by gene."""

import threading
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.lazy import lazy
from protdex.indexer.native.ranges import pack_pairs, spread, unpack_pairs
from protdex.indexer.native.types import I64, U32
from protdex.indexer.pool import Workers
from protdex.indexer.segments.array_file import stored_checksum
from protdex.indexer.store.snapshot import Snapshot
from protdex.lookup import shipped
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.stored.form_index import FORMS_LAYER
from protdex.lookup.stored.layers import Arrays, layer_names, layer_path, read_layer, sweep_layers, write_layer

_VERSION = 6  # changes with any code that the stored arrays depend on
_EARLIER_TABLES = 3  # of users, whose mentions are kept; each edit of a file makes another table
OF_MENTIONS = "positions", "lengths", "skips", "sizes", "telling"  # the arrays that are not of rows
_building = threading.Lock()


class StoredMentions:
    """The mentions of one segment. A *row* is one spelling in one article, with its verdict and its mentions."""

    def __init__(self, arrays: Arrays, sentence_starts: U32) -> None:
        self.arrays, self._sentence_starts = arrays, sentence_starts
        self.articles: U32 = arrays["articles"]  # of each row, as rows of the segment
        self.genes: NDArray[np.int32] = arrays["genes"]
        self.reasons: NDArray[np.uint8] = arrays["reasons"]
        self.roles: NDArray[np.uint8] = arrays["roles"]
        self.relevance: NDArray[np.uint8] = arrays["relevance"]  # a rank
        self.forms: U32 = arrays["forms"]
        self.starts: U32 = arrays["starts"]  # of each row's mentions, and then the end of the last
        self._form_starts, self._form_text = arrays["form_starts"].data, arrays["form_text"].data

    def form(self, number: int) -> str:
        """A spelling as it is written."""
        return str(self._form_text[self._form_starts[number] : self._form_starts[number + 1]], "utf-8")

    @property
    def counts(self) -> U32:
        """The number of each row's mentions."""
        return np.diff(self.starts)

    @lazy
    def _by_position(self) -> tuple[I64, I64]:
        """The position and the posting of every mention that counts for a gene or a family, by rising position."""
        rows = self.arrays["counted_rows"].astype(np.int64)
        which, at = spread(self.starts[rows], self.starts[rows + 1])
        return unpack_pairs(np.sort(pack_pairs(self.arrays["positions"][at], which)))

    def counted_in(self, sentences: I64) -> tuple[I64, U32]:
        """The group and the row of each mention in some sentences, which are given by number."""
        positions, postings = self._by_position
        bounds = (
            positions.searchsorted(self._sentence_starts[each].astype(np.int64)) for each in (sentences, sentences + 1)
        )
        postings = postings[spread(*bounds)[1]]
        return self.arrays["counted_keys"][postings].astype(np.int64), self.arrays["counted_rows"][postings]


@cache
def _models_key() -> str:
    files = shipped.GENES, shipped.LINKER, shipped.ROLES, shipped.BACKGROUND, shipped.MODELS["protein"]
    content = repr([_VERSION, *map(stored_checksum, files)]).encode() + shipped.ORGANISM_LIST.read_bytes()
    return f"mentions-{zlib.crc32(content):08x}"


def layer_name(table: GeneTable) -> str:
    """The name of the layer with the mentions for today's models and a table."""
    return f"{_models_key()}-{table.fingerprint:08x}"


def is_tagged(snapshot: Snapshot) -> bool:
    """Whether any segment has its mentions for the shipped tables."""
    return any(layer_path(segment, layer_name(GeneTable.shipped())).exists() for segment in snapshot.segments)


def _without_mentions(snapshot: Snapshot, name: str) -> Iterator[int]:
    for number, segment in enumerate(snapshot.segments):
        if name not in segment.layers:
            if (arrays := read_layer(segment, name)) is None:
                yield number
            else:
                segment.layers[name] = StoredMentions(arrays, segment.sentence_starts)


def _sweep(folder: Path, just_made: str) -> None:
    """Delete the layers of other models, and those of users' tables but for the last few."""
    always = layer_name(GeneTable.shipped()), FORMS_LAYER, just_made
    others = [name for name in layer_names(folder) if name not in always]
    kept = [name for name in others if name.startswith(_models_key())][:_EARLIER_TABLES]
    sweep_layers(folder, set(others).difference(kept))


def stored_mentions(snapshot: Snapshot, table: GeneTable, workers: Workers) -> list[StoredMentions]:
    """The mentions of every segment. Those that have none for today's models and this table are tagged first."""
    name = layer_name(table)
    if list(_without_mentions(snapshot, name)):
        from protdex.lookup.stored.tagging import tag_segments

        with _building:
            missing = list(_without_mentions(snapshot, name))
            for number, arrays in zip(missing, tag_segments(snapshot, missing, table, workers), strict=True):
                segment = snapshot.segments[number]
                segment.layers[name] = StoredMentions(write_layer(segment, name, arrays), segment.sentence_starts)
            _sweep(snapshot.segments[0].path.parent, name)
    return [segment.layers[name] for segment in snapshot.segments]
