"""Keys to small integers, by a hash table in flat arrays. An index segment and a dictionary each have one."""

from dataclasses import dataclass

import numpy as np

from protdex.indexer.native.bits import PADDING, load8, wide
from protdex.indexer.native.kernels import inline, kernel
from protdex.indexer.native.types import I64, U8, U32, Bundle
from protdex.indexer.text.words import CASELESS_FROM, Keys

_LOWER_CASE = 0x2020202020202020  # digits, dashes and dots have this bit set already
_RECENT_BYTES, _RECENT_CELLS = 12, 1 << 16
_FIRST_MASKS = np.array([(1 << 8 * length) - 1 for length in range(8)] + [-1] * 6)
_SECOND_MASKS = np.array([(1 << 8 * max(length - 8, 0)) - 1 for length in range(_RECENT_BYTES + 1)] + [0])
_MIXERS = (0x2545F4914F6CDD1D, 0x5851F42D4C957F2D)  # part of the index format


@dataclass(frozen=True)
class Vocabulary(Bundle):
    """Key i is blob[offsets[i]:offsets[i + 1]]. Id 0 is no key: it stands for an unknown word or a sentence's end."""

    slots: U32  # ids by hash, probed linearly; 0 is an empty slot, and at least one is empty
    offsets: U32
    blob: U8  # padded

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def find(self, keys: Keys) -> U32:
        """The id of each key, or 0 for one that is not here."""
        ids = np.empty(len(keys.starts), np.uint32)
        _find(self, keys, _no_recent_keys(len(ids)), ids)
        return ids

    def keys(self) -> Keys:
        """Every key, by id."""
        return Keys(self.blob, self.offsets[:-1], self.offsets[1:], 0)

    def strings(self, ids: I64 | None = None) -> list[str]:
        """The keys with some ids as text, or every key by id."""
        starts, ends = (
            (self.offsets[:-1], self.offsets[1:]) if ids is None else (self.offsets[ids], self.offsets[ids + 1])
        )
        blob = self.blob.data
        return [str(blob[start:end], "utf-8") for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def is_sound(self) -> bool:
        """Whether kernels can read this without leaving its arrays."""
        return bool(
            len(self) > 0
            and 0 in self.slots
            and self.slots.max() < len(self)
            and (self.offsets[:-1] <= self.offsets[1:]).all()
            and int(self.offsets[-1]) + PADDING <= len(self.blob)
        )


@inline
def _chunk(text: U8, at: int, left: int, fold: int) -> int:
    """Up to eight bytes of a key that has `left` bytes from here on."""
    half = 4 * min(max(left, 0), 8)  # a shift by 64 is undefined
    return (load8(text, at) | fold) & ~(-1 << half << half)


@inline
def _folding(keys: Keys, key: int) -> int:
    folds = (keys.ends[key] - keys.starts[key] >= CASELESS_FROM) & (keys.starts[key] < keys.folded_from)
    return _LOWER_CASE if folds else 0


@inline
def find_slot(vocabulary: Vocabulary, keys: Keys, key: int) -> int:
    """The slot that holds a key, or the empty one where it belongs. Keys of up to 16 bytes take no loop."""
    start = wide(keys.starts[key])
    length, fold = wide(keys.ends[key]) - start, _folding(keys, key)
    first, second = _chunk(keys.text, start, length, fold), _chunk(keys.text, start + 8, length - 8, fold)
    mixed = first * _MIXERS[0] ^ second * _MIXERS[1]
    for at in range(16, length, 8):
        mixed = (mixed ^ mixed >> 32 ^ _chunk(keys.text, start + at, length - at, fold)) * _MIXERS[0]
    slot = ((mixed ^ mixed >> 32) * _MIXERS[1] >> 32 & 0xFFFFFFFF) * len(vocabulary.slots) >> 32
    while True:
        found = vocabulary.slots[slot]
        if found == 0:
            return slot
        stored = wide(vocabulary.offsets[found])
        differs = (wide(vocabulary.offsets[found + 1]) - stored) ^ length
        differs |= _chunk(vocabulary.blob, stored, length, 0) ^ first
        differs |= _chunk(vocabulary.blob, stored + 8, length - 8, 0) ^ second
        if differs == 0:
            for at in range(16, length, 8):
                theirs = _chunk(vocabulary.blob, stored + at, length - at, 0)
                differs |= theirs ^ _chunk(keys.text, start + at, length - at, fold)
            if differs == 0:
                return slot
        slot = slot + 1 if slot + 1 < len(vocabulary.slots) else 0


def _no_recent_keys(keys: int) -> I64:
    """Most words of a text are short and repeat, so a table of recent ones spares the large table's cache misses.

    It has two cells for each: the key's first 8 bytes, then its id above its next 4. No key but the empty one,
    whose id is 0, starts with 8 zero bytes.
    """
    return np.zeros(min(2 << keys.bit_length(), _RECENT_CELLS), np.int64)


@inline
def _recall(recent: I64, keys: Keys, key: int) -> tuple[int, int, int, bool]:
    """A key's cell in the table of recent ones, its two parts, and whether it is there."""
    start = wide(keys.starts[key])
    length, fold = min(keys.ends[key] - start, _RECENT_BYTES + 1) & 15, _folding(keys, key)
    first = (load8(keys.text, start) | fold) & _FIRST_MASKS[length]
    second = (load8(keys.text, start + 8) | fold) & _SECOND_MASKS[length]
    cell = (first ^ second << 3) * _MIXERS[0] >> 48 & 0xFFFF & len(recent) - 2
    differs = recent[cell] ^ first | (recent[cell + 1] ^ second) << 32 | (length > _RECENT_BYTES)
    return cell, first if length <= _RECENT_BYTES else -1, second, differs == 0


@kernel
def _find(vocabulary: Vocabulary, keys: Keys, recent: I64, ids: U32) -> int:
    for key in range(len(ids)):
        cell, first, second, known = _recall(recent, keys, key)
        if not known:
            recent[cell], recent[cell + 1] = (
                first,
                second | wide(vocabulary.slots[find_slot(vocabulary, keys, key)]) << 32,
            )
        ids[key] = recent[cell + 1] >> 32
    return 0


@kernel
def _add(vocabulary: Vocabulary, size: int, keys: Keys, recent: I64, ids: U32) -> int:
    for key in range(len(ids)):
        cell, first, second, known = _recall(recent, keys, key)
        if not known:
            slot = find_slot(vocabulary, keys, key)
            if vocabulary.slots[slot] == 0:
                end, fold = wide(vocabulary.offsets[size]), _folding(keys, key) & 0xFF
                for at in range(keys.starts[key], keys.ends[key]):
                    vocabulary.blob[end] = keys.text[at] | fold
                    end += 1
                vocabulary.slots[slot] = size
                size += 1
                vocabulary.offsets[size] = end
            recent[cell], recent[cell + 1] = first, second | wide(vocabulary.slots[slot]) << 32
        ids[key] = recent[cell + 1] >> 32
    return size


class GrowingVocabulary:
    """A vocabulary under construction, which gives each new key the next id."""

    def __init__(self) -> None:
        self._table = Vocabulary(np.zeros(1, np.uint32), np.zeros(2, np.uint32), np.zeros(PADDING, np.uint8))
        self._size, self._recent = 1, _no_recent_keys(0)

    def __len__(self) -> int:
        return self._size

    def _resized(self, slots: int, keys: int, blob: int) -> Vocabulary:
        old, size = self._table, self._size
        table = Vocabulary(
            np.zeros(slots, np.uint32), np.zeros(keys + 1, np.uint32), np.zeros(blob + PADDING, np.uint8)
        )
        known = Keys(old.blob, old.offsets[1:size], old.offsets[2 : size + 1], 0)
        _add(table, 1, known, _no_recent_keys(0), np.empty(size - 1, np.uint32))
        return table

    def add(self, keys: Keys) -> U32:
        """The id of each key. Keys must not be empty or overlap."""
        most_keys, most_bytes = self._size + len(keys.starts), int(self._table.offsets[self._size]) + len(keys.text)
        if most_keys >= len(self._table.offsets) or most_bytes + PADDING > len(self._table.blob):
            self._table = self._resized(5 * most_keys // 2, 2 * most_keys, 3 * most_bytes)
        ids = np.empty(len(keys.starts), np.uint32)
        if len(self._recent) < min(self._size + len(ids), _RECENT_CELLS):
            self._recent = _no_recent_keys(self._size + len(ids))
        self._size = _add(self._table, self._size, keys, self._recent, ids)
        return ids

    def keys(self) -> Keys:
        """Every key so far, by id."""
        offsets = self._table.offsets[: self._size + 1]
        return Keys(self._table.blob[: offsets[-1] + PADDING], offsets[:-1], offsets[1:], 0)

    def strings(self) -> list[str]:
        """Every key so far as text, by id."""
        table = self._table
        return Vocabulary(table.slots, table.offsets[: self._size + 1], table.blob).strings()

    def freeze(self, slots_per_key: float) -> Vocabulary:
        """The keys so far as a `Vocabulary`. More slots shorten the search for an unknown key, and fewer save space."""
        size = self._size
        return self._resized(int(slots_per_key * size) + 1, size, int(self._table.offsets[size]))
