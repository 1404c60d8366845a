"""Opening an index's mentions for a table of genes and some corrections."""

import threading
import zlib
from collections.abc import Sequence

from protdex.indexer.pool import Workers
from protdex.indexer.store.snapshot import Snapshot
from protdex.lookup.corrections.table import Corrections
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.stored.form_index import form_indexes
from protdex.lookup.stored.index_mentions import IndexMentions, Store
from protdex.lookup.stored.layers import layer_names, read_layer, sweep_layers, write_layer
from protdex.lookup.stored.store import StoredMentions, layer_name, stored_mentions

_CORRECTED = "corrected-"
_correcting = threading.Lock()
_SETS_KEPT = 4  # of corrections; each change makes another


def _correct(
    snapshot: Snapshot, own: Sequence[StoredMentions], table: GeneTable, corrections: Corrections, name: str
) -> list[StoredMentions]:
    """The corrected rows of each segment, from the layer with a name, which is made now if need be."""
    stores, is_new = [], False
    for number, segment in enumerate(snapshot.segments):
        held, store = segment.layers.get(_CORRECTED, ("", None))
        if held != name:
            if (arrays := read_layer(segment, name)) is None:
                from protdex.lookup.corrections.meanings import CorrectedNames
                from protdex.lookup.stored.correcting import corrected_arrays

                forms, names = form_indexes(snapshot, Workers(jobs=1))[number], CorrectedNames(corrections, table)
                with _correcting:
                    arrays = read_layer(segment, name)
                    arrays = arrays or write_layer(segment, name, corrected_arrays(segment, own[number], forms, names))
                is_new = True
            store = StoredMentions(arrays, segment.sentence_starts)
            segment.layers[_CORRECTED] = name, store
        stores.append(store)
    if is_new:
        names_now = layer_names(folder := snapshot.segments[0].path.parent)
        outdated = [each for each in names_now if each.startswith(_CORRECTED) and each != name][_SETS_KEPT - 1 :]
        sweep_layers(folder, outdated)
    return stores


def index_mentions(snapshot: Snapshot, table: GeneTable, corrections: Corrections, workers: Workers) -> IndexMentions:
    """The mentions of every segment, with the corrections on top."""
    own, key = stored_mentions(snapshot, table, workers), layer_name(table)
    if not corrections:
        return IndexMentions(snapshot, [Store(*each) for each in enumerate(own)], key)
    key = f"{_CORRECTED}{zlib.crc32(key.encode()):08x}-{corrections.fingerprint:08x}"
    stores: list[Store] = []
    for number, corrected in enumerate(_correct(snapshot, own, table, corrections, key)):
        stores += Store(number, own[number], corrected.arrays["replaced"]), Store(number, corrected)
    return IndexMentions(snapshot, stores, key)
