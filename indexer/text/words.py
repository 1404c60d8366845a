"""What a word is, where the words of a text are, and the key under which a word is indexed and matched."""

import functools
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from protdex.indexer.errors import ProtdexError
from protdex.indexer.native.bits import PADDING, between, lowest_bit, wide, without_lowest
from protdex.indexer.native.cache import cached
from protdex.indexer.native.kernels import inline, kernel
from protdex.indexer.native.types import I64, U8, U32, Bundle

# Shi and Campagne: a shorter word must match in case, and a word of this many characters may have any case.
CASELESS_FROM = 6

DASHES = "-\u2010\u2011\u2212"
INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
_PLAIN = str.maketrans(DASHES, "-" * len(DASHES), INVISIBLE)
_LONGEST_RUN = 250  # characters that are normalised together, since combining marks take the square of their number

# Kinds of character. Those from MARK up can be the next character of a word.
OTHER, SPACE, JOINER, IGNORED, RAISED, MARK, LETTER, DIGIT = range(8)


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if category[0] in "LN":
        position = unicodedata.decomposition(character).partition(" ")[0]
        if position == "<super>":
            return RAISED
        if category == "No":  # fractions and circled numbers are not digits
            return DIGIT if position == "<sub>" else OTHER
        return DIGIT if category == "Nd" else LETTER
    if category[0] == "M":
        return MARK
    if character in INVISIBLE:
        return IGNORED
    return JOINER if character in DASHES + "." else SPACE if character.isspace() else OTHER


@functools.cache
def character_kinds() -> U8:
    """The kind of every code point."""
    everything = map(chr, range(sys.maxunicode + 1))
    table = cached(f"kinds-1-{unicodedata.unidata_version}", lambda: bytes(map(_kind, everything)))
    return np.frombuffer(table, np.uint8)


def plain(word: str) -> str:
    """A word in NFKC, with one kind of dash and no invisible characters."""
    if len(word) > _LONGEST_RUN:
        return "".join(plain(word[at : at + _LONGEST_RUN]) for at in range(0, len(word), _LONGEST_RUN))
    return unicodedata.normalize("NFKC", word.translate(_PLAIN))


def fold_long(word: str) -> str:
    """A word without its case, if it is long enough for the strict rule to ignore that."""
    return word.casefold() if len(word) >= CASELESS_FROM else word


def word_key(word: str) -> str:
    """A word's key. Two words match under the strict rule when their keys are equal."""
    return fold_long(plain(word))


@functools.lru_cache(1 << 16)
def _key_bytes(word: bytes) -> bytes:
    return word_key(word.decode()).encode()


@inline
def character_at(text: U8, at: int) -> tuple[int, int]:
    """The code point that starts at a byte of UTF-8, and the byte after it."""
    first = wide(text[at])
    if first < 0x80:
        return first, at + 1
    width = 2 if first < 0xE0 else 3 if first < 0xF0 else 4
    point = first & (0x7F >> width)
    for i in range(1, width):
        point = point << 6 | wide(text[at + i]) & 0x3F
    return min(point, 0x10FFFF), at + width


@inline
def _set_bits(bitmap: I64, start: int, end: int) -> None:
    for at in range(start, end):
        bitmap[at >> 6] |= 1 << (at & 63)


@inline
def _has_bit(bitmap: I64, at: int) -> bool:
    return at >= 0 and bool(bitmap[at >> 6] >> (at & 63) & 1)


@inline
def _bridge(text: U8, kinds: U8, at: int) -> tuple[int, bool]:
    """The end of invisible characters with at most one dash or dot among them, and whether a word goes on there."""
    joiners = 0
    while True:
        point, after = character_at(text, at)
        joiners += kinds[point] == JOINER
        if joiners > 1 or (kinds[point] != JOINER and kinds[point] != IGNORED):
            return at, kinds[point] >= MARK + joiners
        at = after


@kernel
def _find_words(text: U8, kinds: U8, bitmaps: I64, starts: U32, ends: U32) -> int:
    """Write where each word starts and ends, and return their number.

    Three bitmaps of the text's bytes come first: inside a word, first of a superscript, and in a word but not ASCII.
    """
    blocks = len(bitmaps) // 3
    inside, raised, foreign = bitmaps[:blocks], bitmaps[blocks : 2 * blocks], bitmaps[2 * blocks :]
    done, raised_end = 0, -1
    for block in range(blocks):
        base = block * 64
        inside[block] |= between(text, base, 48, 57) | between(text, base, 65, 90) | between(text, base, 97, 122)
        unusual = between(text, base, 45, 46) | between(text, base, 0xC0, 0xFF)
        while unusual:
            at = base + lowest_bit(unusual)
            unusual = without_lowest(unusual)
            if at < done:
                continue
            point, done = character_at(text, at)
            kind = kinds[point]
            taken = kind >= RAISED
            if kind == JOINER or kind == IGNORED:
                done, taken = _bridge(text, kinds, at)
            if taken and (kind > MARK or kind == RAISED or _has_bit(inside, at - 1)):
                _set_bits(inside, at, done)
                if done > at + 1:
                    _set_bits(foreign, at, at + 1)
                if kind == RAISED:
                    if at != raised_end:
                        _set_bits(raised, at, at + 1)
                    raised_end = done
    started = ended = carry = 0
    for block in range(blocks):
        follows = inside[block] << 1 | carry
        carry = inside[block] >> 63 & 1
        edges = inside[block] & ~follows | raised[block]
        while edges:
            starts[started] = block * 64 + lowest_bit(edges)
            started += 1
            edges = without_lowest(edges)
        edges = follows & (~inside[block] | raised[block])
        while edges:
            ends[ended] = block * 64 + lowest_bit(edges)
            ended += 1
            edges = without_lowest(edges)
    return started


@kernel
def _words_with_bits(bitmap: I64, ends: U32, found: U32) -> int:
    count = word = 0
    for block in range(len(bitmap)):
        mask = bitmap[block]
        while mask:
            while ends[word] <= block * 64 + lowest_bit(mask):
                word += 1
            if count == 0 or found[count - 1] != word:
                found[count] = word
                count += 1
            mask = without_lowest(mask)
    return count


@dataclass(frozen=True)
class Keys(Bundle):
    """Key i is text[starts[i]:ends[i]]. Those before `folded_from` are ASCII words, whose case `Vocabulary` folds."""

    text: U8  # padded
    starts: U32
    ends: U32
    folded_from: int


_FROM_START = np.zeros(1, np.uint32)


def padded(text: bytes) -> U8:
    """Text as kernels read it, with zero bytes after its end."""
    return np.frombuffer(text + bytes(PADDING), np.uint8)


class Words:
    """The words of a UTF-8 text: word i is the bytes from starts[i] to ends[i]."""

    def __init__(self, utf8: bytes) -> None:
        self.utf8 = utf8
        self.text = padded(utf8)
        blocks = len(utf8) // 64 + 1
        self._bitmaps = np.zeros(3 * blocks, np.int64)
        starts, ends = np.empty(32 * blocks + 1, np.uint32), np.empty(32 * blocks + 1, np.uint32)
        count = _find_words(self.text, character_kinds(), self._bitmaps, starts, ends)
        self.starts, self.ends = starts[:count], ends[:count]

    def __len__(self) -> int:
        return len(self.starts)

    def keys(self) -> Keys:
        """The words' keys. Python works out those of the few words that are not ASCII, and they follow the text."""
        if self.utf8.isascii():
            return Keys(self.text, self.starts, self.ends, len(self.text))
        foreign = np.empty(len(self), np.uint32)
        foreign = foreign[: _words_with_bits(self._bitmaps[len(self._bitmaps) // 3 * 2 :], self.ends, foreign)]
        utf8, starts, ends = self.utf8, self.starts.copy(), self.ends.copy()
        keys = [_key_bytes(utf8[a:b]) for a, b in zip(starts[foreign].tolist(), ends[foreign].tolist(), strict=True)]
        bounds = np.cumsum([len(utf8), *map(len, keys)])
        starts[foreign], ends[foreign] = bounds[:-1], bounds[1:]
        return Keys(np.frombuffer(b"".join([utf8, *keys, bytes(PADDING)]), np.uint8), starts, ends, len(utf8))


def encode(text: str) -> bytes:
    """UTF-8 of text from a user, whose stray surrogates become question marks."""
    return text.encode(errors="replace")


def split_words(text: str) -> list[str]:
    """The words of a string, as they are written."""
    words = Words(encode(text))
    return [words.utf8[a:b].decode() for a, b in zip(words.starts.tolist(), words.ends.tolist(), strict=True)]


def words_of_names(names: Sequence[str]) -> tuple[Words, U32]:
    """The words of many names at once. Those of name i are the words from bounds[i] to bounds[i + 1]."""
    joined = "\0".join(names)
    if joined.count("\0") >= len(names):
        joined = "\0".join(name.replace("\0", " ") for name in names)
    words = Words(encode(joined))
    bounds = np.zeros(len(names) + 1, np.uint32)
    bounds[1:] = np.searchsorted(words.starts, np.flatnonzero(words.text == 0)[: len(names)].astype(np.uint32))
    return words, bounds


def code_points(text: U8, offsets: U32 | I64) -> I64:
    """Byte offsets into UTF-8 as offsets in code points."""
    return offsets - np.searchsorted(np.flatnonzero(text & 0xC0 == 0x80), offsets)


def query_keys(name: str) -> Keys:
    """The keys of a query's words. A query without a word is an error."""
    if name.isascii() and name.isalnum():  # most are one plain word, and finding that took a fifth of a search
        return Keys(padded(name.encode()), _FROM_START, np.array([len(name)], np.uint32), len(name) + PADDING)
    words = Words(encode(name))
    if not len(words):
        raise ProtdexError(f"{name!r} has no letter or digit to search for. Give a name such as p53.")
    return words.keys()
