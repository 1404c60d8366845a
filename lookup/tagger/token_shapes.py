"""The distinct pieces and words of a batch, and the columns that follow from their spelling alone."""

import numpy as np

from protdex.indexer.native.bits import wide
from protdex.indexer.native.kernels import inline, kernel
from protdex.indexer.native.types import I64, U8, U32
from protdex.indexer.text.tokens import Tokens
from protdex.indexer.text.vocabulary import GrowingVocabulary
from protdex.indexer.text.words import Keys, padded
from protdex.lookup.spelling.keys import spelled_out

_AFFIX, _GRAMS = 5, 8
COLUMNS = (
    *("cased", "lower", "shape", "pattern", "stem", "length"),
    *(f"prefix{n}" for n in range(1, _AFFIX + 1)),
    *(f"suffix{n}" for n in range(1, _AFFIX + 1)),
    *(f"gram{n}" for n in range(_GRAMS)),
)
_FIXED = 6
LOOSE_BASE = 0x100000001B3


@inline
def _step(state: int, byte: int) -> int:
    return (state ^ byte) * 0x01000193 + 1 & 0xFFFFFFFF


@inline
def _lower(byte: int) -> int:
    return wide(byte) + 32 if 65 <= byte <= 90 else wide(byte)


@inline
def _hash_of(text: U8, start: int, end: int) -> int:
    state = 1
    for at in range(start, end):
        state = _step(state, _lower(text[at]))
    return state


@kernel
def _describe(strings: Keys, columns: U32, loose: I64, powers: I64) -> int:
    """Write each string's `COLUMNS`. For Cdc42, `shape` is Aa0, `pattern` Aaa00 and `stem` cdc0."""
    text, count = strings.text, len(strings.starts)
    for i in range(count):
        start, end = wide(strings.starts[i]), wide(strings.ends[i])
        cased = shape = pattern = stem = power = 1
        last = run = polynomial = 0
        for at in range(start, end):
            byte = wide(text[at])
            kind = 65 if 65 <= byte <= 90 else 97 if 97 <= byte <= 122 else 48 if 48 <= byte <= 57 else min(byte, 128)
            run = run + 1 if kind == last else 0
            cased, last = _step(cased, byte), kind
            if run == 0:
                shape = _step(shape, kind)
            if run < 4:
                pattern = _step(pattern, kind)
            if run == 0 or kind != 48:
                stem = _step(stem, 48 if kind == 48 else _lower(byte))
            if kind == 65 or kind == 97 or kind == 48 or kind == 128:
                polynomial, power = _times(polynomial, LOOSE_BASE) + _lower(byte), _times(power, LOOSE_BASE)
        loose[i], powers[i] = polynomial, power
        for column, value in enumerate((cased, _hash_of(text, start, end), shape, pattern, stem, min(end - start, 12))):
            columns[column * count + i] = value
        for n in range(_AFFIX):
            fits = n + 1 < end - start
            columns[(_FIXED + n) * count + i] = _hash_of(text, start, start + n + 1) if fits else 0
            columns[(_FIXED + _AFFIX + n) * count + i] = _hash_of(text, end - n - 1, end) if fits else 0
        for n in range(_GRAMS):
            fits = start + n + 4 < end
            columns[(_FIXED + 2 * _AFFIX + n) * count + i] = _hash_of(text, start + n + 1, start + n + 4) if fits else 0
    return 0


@inline
def _times(a: int, b: int) -> int:
    return a * b & 0x3FFFFFFFFFFFFFFF


@inline
def joined(first: int, second: int, second_power: int) -> int:
    """The loose hash of two strings in a row."""
    return _times(first, second_power) + second & 0x3FFFFFFFFFFFFFFF


class StringShapes:
    """The `COLUMNS` of some strings, and the hash of each one's `loose` spelling, which `joined` can extend."""

    def __init__(self, strings: Keys) -> None:
        text, starts, ends = strings.text, strings.starts.copy(), strings.ends.copy()
        foreign = np.unique(np.searchsorted(ends, np.flatnonzero(text >= 0x80).astype(np.uint32), side="right"))
        if len(foreign):
            utf8 = text.tobytes()
            spans = zip(starts[foreign].tolist(), ends[foreign].tolist(), strict=True)
            respelled = [spelled_out(utf8[start:end].decode()).encode() for start, end in spans]
            bounds = np.cumsum([len(utf8), *map(len, respelled)])
            text, starts[foreign], ends[foreign] = padded(b"".join([utf8, *respelled])), bounds[:-1], bounds[1:]
        table = np.empty((len(COLUMNS), len(starts)), np.uint32)
        self.loose, self.powers = np.empty((2, len(starts)), np.int64)
        _describe(Keys(text, starts, ends, 0), table.reshape(-1), self.loose, self.powers)
        self.loose &= 0x3FFFFFFFFFFFFFFF
        self.columns: dict[str, U32] = dict(zip(COLUMNS, table, strict=True))
        self.first_bytes: U8 = np.where(starts < ends, text[starts], 0)


def spell(strings: list[str]) -> StringShapes:
    """The shapes of strings that are not from a batch."""
    encoded = [each.encode() for each in strings]
    bounds = np.cumsum([0, *map(len, encoded)], dtype=np.uint32)
    return StringShapes(Keys(padded(b"".join(encoded)), bounds[:-1], bounds[1:], 0))


class TokenShapes(StringShapes):
    """The shapes of a batch's distinct strings. Token i is string of_token[i], and unit j is string of_unit[j].

    String 0 is empty: it stands for what lies beyond a sentence.
    """

    def __init__(self, tokens: Tokens) -> None:
        text, vocabulary = tokens.batch.words.text, GrowingVocabulary()
        divided = np.flatnonzero(np.diff(tokens.units) > 1)
        starts, ends = tokens.starts[tokens.units[divided]], tokens.ends[tokens.units[divided + 1] - 1]
        self.of_token = vocabulary.add(Keys(text, tokens.starts, tokens.ends, 0))
        self.of_unit = self.of_token[tokens.units[:-1]]
        self.of_unit[divided] = vocabulary.add(Keys(text, starts, ends, 0))
        self.keys = vocabulary.keys()
        super().__init__(self.keys)

    def __len__(self) -> int:
        return len(self.loose)
