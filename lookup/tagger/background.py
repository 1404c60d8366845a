"""What a tagger knows before it sees any labels: how a large corpus uses each word, and the nomenclature's names."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.bits import wide
from protdex.indexer.native.kernels import inline, kernel
from protdex.indexer.native.types import I64, U8, U32
from protdex.indexer.segments.array_file import ArrayFile
from protdex.lookup.shipped import BACKGROUND, open_shipped
from protdex.lookup.tagger.token_shapes import StringShapes, joined

BACKGROUND_KIND = ("background", 1)

# Each is 0 for a word that the corpus lacks. Clusters are by context, from coarse to fine; `articles` is the
# number that have the word, on a log scale; `likeness` is how much its contexts are like those of gene symbols;
# `contexts` is its mean score from the context SVMs; `english` is 1 for words of an English dictionary.
FACTS = ("coarse", "medium", "fine", "articles", "likeness", "contexts", "english")

# Bits of a name's kinds in the gazetteer.
SYMBOL, ALIAS, LONG_NAME, FAMILY, BEGINNING = 1, 2, 4, 8, 16
_KINDS = SYMBOL | ALIAS | LONG_NAME | FAMILY
# A token's `name_marks` has the kinds of the listed name that it is in, above a bit for each end of that name.
ENDS_NAME, STARTS_NAME, KIND_SHIFT = 1, 2, 2
ENDS_WORD, STARTS_WORD = 1, 2  # bits of a token's `word_edges`
# What a token can be in a listed name. Letters or digits that begin no name are passed over where they end a word.
_OUTSIDE, _JOINER, _PIECE, _PIECE_THAT_BEGINS_NONE = range(4)
_LONGEST = 12  # tokens
_LOW_BITS = 15


@inline
def _cell(cells: I64, loose: int) -> int:
    cell = loose * 0x2545F4914F6CDD1D >> 32 & len(cells) - 1
    while cells[cell] and cells[cell] >> 5 != loose & 0xFFFFFFFFFFF:
        cell = cell + 1 & len(cells) - 1
    return cell


@kernel
def _enter(cells: I64, hashes: I64, kinds: I64) -> int:
    for i in range(len(hashes)):
        cells[_cell(cells, hashes[i])] |= (hashes[i] & 0xFFFFFFFFFFF) << 5 | kinds[i]
    return 0


@kernel
def _mark_names(
    cells: I64, loose: I64, powers: I64, roles: U8, of_token: U32, word_edges: U32, sentences: I64, marks: U8
) -> int:
    """Mark the leftmost and longest listed names of each sentence."""
    for string in range(len(roles)):
        roles[string] += roles[string] == _PIECE and cells[_cell(cells, loose[string])] == 0
    for sentence in range(len(sentences) - 1):
        start = sentences[sentence]
        while start < sentences[sentence + 1]:
            so_far, end, kinds = 0, start + 1, 0
            role = roles[of_token[start]]
            if role == _PIECE or (role == _PIECE_THAT_BEGINS_NONE and not word_edges[start] & ENDS_WORD):
                for at in range(start, min(start + _LONGEST, sentences[sentence + 1])):
                    string = of_token[at]
                    if roles[string] == _OUTSIDE:
                        break
                    so_far = joined(so_far, loose[string], powers[string])
                    found = cells[_cell(cells, so_far)]
                    if found & _KINDS and roles[string] >= _PIECE:
                        end, kinds = at + 1, found & _KINDS
                    if word_edges[at] & ENDS_WORD and not found & BEGINNING:
                        break
            for at in range(start, end):
                marks[at] = kinds << KIND_SHIFT | (at == start) * STARTS_NAME | (at == end - 1) if kinds else 0
            start = end
    return 0


@kernel
def _find_rows(keys: U32, directory: I64, wanted: U32, rows: I64) -> int:
    for i in range(len(wanted)):
        high, rows[i] = wide(wanted[i]) >> _LOW_BITS, 0
        for at in range(directory[high], directory[high + 1]):
            rows[i] = at + 1 if keys[at] == wanted[i] else rows[i]
    return 0


def _rows_of(keys: U32, directory: I64, wanted: U32) -> I64:
    """One more than the index of each wanted key among rising ones, or 0."""
    rows = np.empty(len(wanted), np.int64)
    _find_rows(keys, directory, wanted, rows)
    return rows


def gazetteer(hashes: I64, kinds: I64) -> I64:
    """A hash table of loose spellings, with 44 bits of the hash above 5 of kinds in each cell."""
    cells = np.zeros(2 << len(hashes).bit_length(), np.int64)
    _enter(cells, hashes, kinds)
    return cells


@dataclass(frozen=True)
class Background:
    """Facts about words, and a gazetteer of listed names.

    Column 0 of `facts` is for unknown words, and column i + 1 for the word whose hash is cased[i].
    """

    cased: U32  # rising
    lower: U32  # rising: hashes of the words in lower case
    commonest: U32  # for each of those, the row of its commonest spelling
    facts: NDArray[np.uint16]  # a matrix of FACTS by words
    cells: I64

    @classmethod
    def read(cls, file: ArrayFile) -> Self:
        """The background in a file that holds its `arrays`."""
        background = cls(**file.group("background."))
        if len(background.cells).bit_count() != 1 or 0 not in background.cells:
            raise ValueError("the gazetteer is no hash table")
        return background

    @classmethod
    @cache
    def shipped(cls) -> Self:
        """The background of the 5,000 eLife articles and the nomenclature."""
        return cls.read(open_shipped(BACKGROUND, *BACKGROUND_KIND))

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The arrays to store, by name."""
        return {f"background.{name}": getattr(self, name) for name in Background.__annotations__}

    @cached_property
    def _directories(self) -> list[I64]:
        """Where the hashes with each value of their high bits start."""
        highs = (np.bincount(keys >> _LOW_BITS, minlength=1 << 32 - _LOW_BITS) for keys in (self.cased, self.lower))
        return [np.append(0, np.cumsum(counts)) for counts in highs]

    def columns(self, strings: StringShapes) -> dict[str, NDArray[Any]]:
        """The facts of each string as it is written, and with `any_` those of its commonest case."""
        facts = self.facts.reshape(len(FACTS), -1)
        exact, near = (
            _rows_of(keys, directory, strings.columns[name])
            for name, keys, directory in zip(
                ("cased", "lower"), (self.cased, self.lower), self._directories, strict=True
            )
        )
        near = np.where(near > 0, self.commonest[near - 1], 0)
        columns = dict(zip(FACTS, facts.take(exact, axis=1), strict=True))
        return columns | {f"any_{name}": column for name, column in zip(FACTS, facts.take(near, axis=1), strict=True)}

    def name_marks(self, strings: StringShapes, of_token: U32, word_edges: U32, sentences: I64) -> U8:
        """For each token of a leftmost, longest name: its kinds, above a bit each for being its first and last."""
        joiners = _JOINER * np.isin(strings.first_bytes, list(b"-./"))
        roles = np.where(strings.powers != 1, _PIECE, joiners).astype(np.uint8)
        marks = np.empty(len(of_token), np.uint8)
        _mark_names(self.cells, strings.loose, strings.powers, roles, of_token, word_edges, sentences, marks)
        return marks
