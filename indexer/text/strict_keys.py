"""Whole names as the strict rule compares them."""

from collections.abc import Sequence
from itertools import pairwise

from protdex.indexer.text.vocabulary import GrowingVocabulary
from protdex.indexer.text.words import words_of_names


def strict_phrases(names: Sequence[str]) -> list[tuple[str, ...]]:
    """The keys of each name's words. They are equal for names that the strict rule takes as one."""
    (words, bounds), vocabulary = words_of_names(names), GrowingVocabulary()
    ids = vocabulary.add(words.keys()).tolist()
    keys = vocabulary.strings()
    return [tuple(map(keys.__getitem__, ids[start:end])) for start, end in pairwise(bounds.tolist())]


def strict_keys(names: Sequence[str]) -> list[str]:
    """Each of `strict_phrases` as one string, with spaces between its words."""
    return list(map(" ".join, strict_phrases(names)))
