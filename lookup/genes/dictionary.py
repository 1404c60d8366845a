"""A dictionary: the names to look up, ready to be matched all at once."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import Any, Self, overload

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.files.decoding import DEFAULT_ENCODING
from protdex.indexer.native.types import U8
from protdex.indexer.segments.segment import Segment
from protdex.indexer.text.batch import Batch
from protdex.indexer.text.vocabulary import GrowingVocabulary, Vocabulary
from protdex.indexer.text.words import words_of_names
from protdex.lookup.genes.gene import Gene
from protdex.lookup.genes.name_keys import gene_key
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.genes.trie import Matches, Trie, build_trie, match
from protdex.lookup.shipped import DICTIONARY, open_shipped

DICTIONARY_KIND = ("dictionary", 1)


class _Lines(Sequence[str]):
    """The lines of some bytes, each decoded when it is asked for."""

    def __init__(self, text: U8) -> None:
        self._text, self._ends = text.tobytes(), np.append(-1, np.flatnonzero(text == ord("\n")))

    def __len__(self) -> int:
        return len(self._ends) - 1

    @overload
    def __getitem__(self, at: int) -> str: ...
    @overload
    def __getitem__(self, at: slice) -> list[str]: ...
    def __getitem__(self, at: int | slice) -> str | list[str]:
        lines = range(len(self))[at]
        if isinstance(lines, range):
            return [self[line] for line in lines]
        return self._text[self._ends[lines] + 1 : self._ends[lines + 1]].decode()


class Dictionary:
    """Names, ready to match by the strict rule. Of names that the rule cannot tell apart, results show the first.

    `genes` says which names are synonyms and what their identifiers are.
    """

    def __init__(self, names: Iterable[str], genes: Sequence[Gene] = ()) -> None:
        if isinstance(names, str):
            raise TypeError("a Dictionary takes a list of names; for a file, use Dictionary.load")
        self.names: Sequence[str] = list(names)
        self._genes: Sequence[Gene] | None = genes
        words, bounds = words_of_names(self.names)
        vocabulary = GrowingVocabulary()
        ids = vocabulary.add(words.keys())
        self.vocabulary = vocabulary.freeze(slots_per_key=4)
        self.trie = build_trie(len(self.vocabulary), ids, bounds)

    def __len__(self) -> int:
        return len(self.names)

    @classmethod
    def load(
        cls,
        *paths: str | os.PathLike[str],
        encoding: str = DEFAULT_ENCODING,
        column: str | int | None = None,
        on_note: Callable[[str], object] | None = None,
    ) -> Self:
        """A dictionary of the names in some lists or tables. docs/tables.md has their formats.

        `column` is the header, or the number from 1, of the column with the names. `on_note` is told for each table
        which columns were used.
        """
        from protdex.lookup.genes.dictionary_files import read_dictionary  # which most commands never need

        files = [read_dictionary(path, encoding, column) for path in paths]
        for each in files:
            if on_note and each.note:
                on_note(each.note)
        return cls(chain.from_iterable(each.names for each in files), [gene for each in files for gene in each.genes])

    @classmethod
    @cache
    def shipped(cls) -> Self:
        """The dictionary that comes with protdex, from prebuilt arrays."""
        file, dictionary = open_shipped(DICTIONARY, *DICTIONARY_KIND), cls.__new__(cls)
        dictionary.names, dictionary._genes = _Lines(file.arrays["names"]), None
        dictionary.vocabulary, dictionary.trie = Vocabulary(**file.group("vocabulary.")), Trie(**file.group("trie."))
        return dictionary

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The names and their trie, as `shipped` reads them."""
        names = np.frombuffer("".join(f"{name}\n" for name in self.names).encode(), np.uint8)
        return {"names": names} | self.vocabulary.arrays("vocabulary.") | self.trie.arrays("trie.")

    @cached_property
    def genes(self) -> GeneTable | None:
        """The dictionary's genes with their synonyms, or None for a plain list."""
        return GeneTable.shipped() if self._genes is None else GeneTable.of(self._genes) if self._genes else None

    @cached_property
    def as_genes(self) -> GeneTable:
        """`genes`, or for a plain list a gene for each name, with the list's other spellings of it."""
        if self.genes is not None:
            return self.genes
        spellings = defaultdict[str, list[str]](list)
        for name in dict.fromkeys(self.names):
            spellings[gene_key(name)].append(name)
        return GeneTable.of([Gene(names[0], names, []) for names in spellings.values()])

    def without(self, names: Iterable[str]) -> "Dictionary":
        """The dictionary without some names. Its genes keep them."""
        unwanted = set(names)
        shorter = Dictionary(name for name in self.names if name not in unwanted)
        shorter.genes = self.genes
        return shorter

    def matches(self, batch: Batch, overlapping: bool = False) -> Matches:
        """The names in a batch's stream."""
        return match(self.trie, batch.stream(self.vocabulary.find(batch.words.keys())), overlapping)

    def segment_matches(self, segment: Segment, overlapping: bool = False) -> Matches:
        """The names in a segment's stream, from its postings alone."""
        return match(self.trie, segment.stream(self.vocabulary.find(segment.vocabulary.keys())), overlapping)


def gene_table(dictionary: Dictionary | None) -> GeneTable:
    """The genes that a search with a dictionary, or with none, knows."""
    return GeneTable.shipped() if dictionary is None else dictionary.as_genes
