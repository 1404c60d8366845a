"""Where a text may spell a listed name, by a Bloom filter of the names' `loose` spellings and of their beginnings."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from protdex.indexer.native.bits import wide
from protdex.indexer.native.kernels import inline, kernel
from protdex.indexer.native.types import I64, U8, U32
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.spelling.keys import GREEK, spelled_out
from protdex.lookup.tagger.background import ENDS_WORD, STARTS_WORD
from protdex.lookup.tagger.token_features import TokenFeatures
from protdex.lookup.tagger.token_shapes import LOOSE_BASE, joined, spell

_BITS_PER_NAME = 12
_LONGEST = 18  # tokens
_BEGINNING = 0x5BD1E995  # mixed into the hash of a name's beginning
# What a token is to a name. After a dash, a designator goes on with the name before it: IL-2 is not IL.
_STOP, _DASH, _JOINER, _LETTERS, _LETTER_DESIGNATOR, _NUMBER = range(6)


@inline
def _bit(bits: U8, loose: int, probe: int) -> int:
    return ((loose ^ loose >> 31) * (0x2545F4914F6CDD1D + 2 * probe * 0x1B873593A5F1) >> 33 & 0x7FFFFFFF) % (
        8 * len(bits)
    )


@inline
def _has(bits: U8, loose: int) -> bool:
    first, second = _bit(bits, loose, 0), _bit(bits, loose, 1)
    return bool(bits[first >> 3] >> (first & 7) & 1 and bits[second >> 3] >> (second & 7) & 1)


@inline
def _add(bits: U8, loose: int) -> None:
    for probe in range(2):
        bit = _bit(bits, loose, probe)
        bits[bit >> 3] |= 1 << (bit & 7)


@kernel
def _add_names(bits: U8, lines: U8) -> int:
    """Each line is a name in lower case. It has a beginning before each of its marks, and where its digits start."""
    loose, last = 0, 0
    for at in range(len(lines)):
        byte = wide(lines[at])
        kind = 1 if 48 <= byte <= 57 else 2 if 97 <= byte <= 122 or byte >= 128 else 0
        if byte == 10:
            _add(bits, loose)
            loose = 0
        elif last and kind != last and kind != 2:
            _add(bits, loose ^ _BEGINNING)
        if kind:
            loose = joined(loose, byte, LOOSE_BASE)
        last = kind
    return 0


def name_filter(names: Sequence[str]) -> U8:
    """The filter for some names."""
    spelled = {(name if name.isascii() else spelled_out(name)).lower() for name in names}
    bits = np.zeros(len(spelled) * _BITS_PER_NAME // 4 + 4096, np.uint8)
    _add_names(bits, np.frombuffer("".join(f"{name}\n" for name in spelled).encode(errors="replace"), np.uint8))
    return bits


@kernel
def _find(
    bits: U8, loose: I64, powers: I64, roles: U8, of_token: U32, edges: U32, sentences: I64, firsts: I64, ends: I64
) -> int:
    """Return the number of spans, even if there was no room to write them all."""
    count = 0
    for sentence in range(len(sentences) - 1):
        for first in range(sentences[sentence], sentences[sentence + 1]):
            if roles[of_token[first]] < _LETTERS or not (
                edges[first] & STARTS_WORD or roles[of_token[first - 1]] == _DASH
            ):
                continue
            so_far = 0
            for at in range(first, min(first + _LONGEST, sentences[sentence + 1])):
                string, role = of_token[at], roles[of_token[at]]
                if role == _STOP:
                    break
                if role < _LETTERS:
                    continue
                so_far = joined(so_far, loose[string], powers[string])
                may_end = edges[at] & ENDS_WORD > 0
                if not may_end and roles[of_token[at + 1]] == _DASH:
                    following = roles[of_token[at + 2]]
                    may_end = following == _LETTERS or (following == _LETTER_DESIGNATOR and role == _NUMBER)
                if may_end and _has(bits, so_far):
                    if count < len(firsts):
                        firsts[count], ends[count] = first, at + 1
                    count += 1
                if edges[at] & ENDS_WORD and not _has(bits, so_far ^ _BEGINNING):
                    break
    return count


def _roles(features: TokenFeatures) -> U8:
    strings, first = features.strings, features.strings.first_bytes
    designators = spell([*GREEK.values(), "ii", "iii", "iv", "vi", "vii", "viii", "ix"]).columns["lower"]
    is_designator = (strings.columns["length"] == 1) | np.isin(strings.columns["lower"], designators)
    kinds = [first == ord("-"), np.isin(first, list(b"./,")), strings.powers == 1, first <= ord("9"), is_designator]
    return np.select(kinds, [_DASH, _JOINER, _STOP, _NUMBER, _LETTER_DESIGNATOR], _LETTERS).astype(np.uint8)


def possible_names(features: TokenFeatures, bits: U8) -> tuple[I64, I64]:
    """The first token and the end of each span that passes the filter and is cut out of no run of letters or digits."""
    strings, roles, room = features.strings, _roles(features), len(features.tokens) // 2 + 1
    arguments = strings.loose, strings.powers, roles, strings.of_token, features.word_edges, features.tokens.sentences
    while True:
        firsts, ends = np.empty((2, room), np.int64)
        count = _find(bits, *arguments, firsts, ends)
        if count <= room:
            return firsts[:count], ends[:count]
        room = count


@lru_cache(4)
def filter_of(table: GeneTable) -> U8:
    """The filter of a table's names. The shipped table holds its own."""
    return table.arrays["name_filter"] if "name_filter" in table.arrays else name_filter(table.names)
