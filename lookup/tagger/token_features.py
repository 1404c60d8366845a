"""The features of the tagger's first pass, which judges each token in its sentence."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import owners
from protdex.indexer.native.types import I64, U32
from protdex.indexer.text.batch import Batch
from protdex.indexer.text.tokens import Tokens
from protdex.lookup.spelling.abbreviations import definition_offsets
from protdex.lookup.tagger.background import (
    ENDS_NAME,
    ENDS_WORD,
    FAMILY,
    KIND_SHIFT,
    STARTS_NAME,
    STARTS_WORD,
    Background,
)
from protdex.lookup.tagger.hashing import Group, group, shifted
from protdex.lookup.tagger.token_shapes import TokenShapes

_PAIRS = "pairs"
_AFFIXES = "prefix2 prefix3 prefix4 prefix5 suffix1 suffix2 suffix3 suffix4 suffix5"
_GRAMS = " ".join(f"gram{n}" for n in range(8))
_FACTS = "coarse medium fine likeness contexts any_medium any_fine any_likeness+shape any_english+shape articles+shape"
_NEAR = "lower shape suffix3 coarse medium fine likeness"

# Features of a string, by where it stands: as the token or a neighbour, or as the token's word or a neighbour.
# A model records the ones that it was trained with.
TEMPLATES: dict[str, str] = {
    "token0": f"cased lower shape pattern length+shape prefix1+shape {_AFFIXES} {_GRAMS} {_FACTS}",
    "token-1": "lower pattern any_medium",
    "token1": "lower pattern any_medium",
    "token-2": "lower shape",
    "token2": "lower shape",
    "word0": f"cased lower stem shape pattern prefix3 prefix4 suffix2 suffix3 suffix4 {_FACTS} likeness+articles",
    "word-1": _NEAR,
    "word1": _NEAR,
    "word-2": "lower medium likeness",
    "word2": "lower medium likeness",
    # Conjunctions, which differ from token to token. t is a token and w a word; `place` is its `word_edges`.
    _PAIRS: "place place+t0.lower place+w0.shape place+w0.fine place+w0.likeness place+w0.lower "
    "t-1.lower+t0.lower t0.lower+t1.lower t-1.shape+t0.shape+t1.shape t0.shape+t1.lower+t2.lower "
    "place+w-1.lower+w0.shape place+w0.shape+w1.lower place+w1.medium place+w-1.medium w-1.lower+w1.lower "
    "w0.coarse+w1.coarse w-1.coarse+w0.coarse w1.lower+w2.lower w-2.lower+w-1.lower "
    "name0+place name0+t0.shape+t0.any_english name-1+name0+name1 name0+w0.likeness defined",
}


class TokenFeatures:
    """A batch's tokens with all that is known of them before any model has seen them."""

    def __init__(self, batch: Batch, background: Background) -> None:
        self.tokens = tokens = Tokens(batch)
        self.strings = strings = TokenShapes(tokens)
        self.columns: dict[str, NDArray[Any]] = strings.columns | background.columns(strings)
        self.unit_of_token = owners(tokens.units)
        self.word_edges = np.zeros(len(tokens), np.uint32)
        self.word_edges[tokens.units[:-1]] = STARTS_WORD
        self.word_edges[tokens.units[1:] - 1] += ENDS_WORD
        self.name_marks = background.name_marks(strings, strings.of_token, self.word_edges, tokens.sentences)
        self._slots: dict[str, U32] = {}

    @cached_property
    def definitions(self) -> I64:
        """Four rows of token numbers: the starts and ends of long forms, and then of their short forms."""
        return np.searchsorted(self.tokens.starts, definition_offsets(self.tokens.batch).T)

    def family_tokens(self) -> NDArray[np.bool_]:
        """Whether each token is in the name of a family or complex, other than a short or English word."""
        alone, strings = self.name_marks & STARTS_NAME + ENDS_NAME == STARTS_NAME + ENDS_NAME, self.strings.of_token
        doubtful = (self.columns["any_english"][strings] == 1) | (self.columns["length"][strings] < 3)
        return np.asarray((self.name_marks >> KIND_SHIFT & FAMILY > 0) & ~(alone & doubtful))

    def _slot(self, name: str) -> U32:
        """For each token, the string in a slot such as `t-1` (the token before) or `w2` (two words on)."""
        if name not in self._slots:
            if name[0] == "t":
                self._slots[name] = shifted(self.strings.of_token, self.tokens.sentences, int(name[1:]))
            else:
                sentences = np.append(self.unit_of_token[self.tokens.sentences[:-1]], len(self.strings.of_unit))
                self._slots[name] = shifted(self.strings.of_unit, sentences, int(name[1:])).take(self.unit_of_token)
        return self._slots[name]

    def _column(self, name: str, tokens: I64 | slice) -> NDArray[Any]:
        slot, _, column = name.partition(".")
        if column:
            return self.columns[column].take(self._slot(slot)[tokens])
        if name == "defined":
            marks = np.zeros(len(self.tokens), np.uint8)
            for long_start, long_end, short_start, short_end in self.definitions.T.tolist():
                marks[long_start:long_end], marks[short_start:short_end] = 1, 4
                marks[long_start], marks[long_end - 1] = 2, 3
            return marks[tokens]
        if name == "place":
            return self.word_edges[tokens]
        return shifted(self.name_marks, self.tokens.sentences, int(name.removeprefix("name")))[tokens]

    def string_groups(self, templates: Mapping[str, str]) -> list[Group]:
        """The features that depend on one string alone, and so are summed once for each distinct string."""
        slots = {
            where: where[0] + where.removeprefix("token").removeprefix("word") for where in templates if where != _PAIRS
        }
        return [group(where, self.columns, templates[where].split(), self._slot(slot)) for where, slot in slots.items()]

    def pair_group(self, templates: Mapping[str, str], tokens: I64 | slice = slice(None)) -> Group:
        """The features that join several columns, for all tokens or for some."""
        wanted = set(templates[_PAIRS].replace("+", " ").split())
        return group("", {name: self._column(name, tokens) for name in wanted}, templates[_PAIRS].split())
