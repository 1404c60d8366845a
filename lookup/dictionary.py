"""Names to look up."""

import os
from collections.abc import Iterable
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Self

import zstandard

from protdex.indexer.batch import Batch
from protdex.indexer.vocabulary import GrowingVocabulary
from protdex.indexer.words import words_of_names
from protdex.lookup.dictionary_files import read_dictionary
from protdex.lookup.found import Found
from protdex.lookup.matcher import Matches, build_trie, match

DATA = Path(__file__).with_name("data")
SHIPPED = DATA / "dictionary.txt.zst"


class Dictionary:
    """Names, ready to match by the strict rule. Of names that the rule cannot tell apart, results show the first."""

    def __init__(self, names: Iterable[str]) -> None:
        if isinstance(names, str):
            raise TypeError("a Dictionary takes a list of names; for a file, use Dictionary.load")
        self.names = list(names)
        words, bounds = words_of_names(self.names)
        vocabulary = GrowingVocabulary()
        ids = vocabulary.add(words.keys())
        self.vocabulary = vocabulary.freeze(slots_per_key=4)
        self.trie = build_trie(len(self.vocabulary), ids, bounds)

    def __len__(self) -> int:
        return len(self.names)

    @classmethod
    def load(cls, *paths: str | os.PathLike[str], encoding: str = "utf-8") -> Self:
        """The names of some files together. A file is a list of names, or a table with a `name` column."""
        return cls(chain.from_iterable(read_dictionary(Path(path), encoding).names for path in paths))

    @classmethod
    @cache
    def shipped(cls) -> Self:
        """The dictionary that comes with protdex."""
        return cls(zstandard.decompress(SHIPPED.read_bytes()).decode().splitlines())

    def matches(self, batch: Batch, overlapping: bool = False) -> Matches:
        """The names in a batch's stream."""
        return match(self.trie, batch.stream(self.vocabulary.find(batch.words.keys())), overlapping)

    def find(self, batch: Batch, overlapping: bool = False) -> Found:
        """The mentions in a batch."""
        matches = self.matches(batch, overlapping)
        return Found(*batch.spans(matches.positions, matches.lengths), matches.names, self.names)
