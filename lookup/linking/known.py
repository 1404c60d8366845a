"""The names that linking knows: the shipped table's, or those of a user's own table."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import best_of_each
from protdex.indexer.native.types import I64
from protdex.lookup.genes.name_keys import Case, Match, depends_on_case, gene_key
from protdex.lookup.genes.organisms import HUMAN, NO_ORGANISM, is_mammal
from protdex.lookup.genes.table import GeneTable, Listings, Source
from protdex.lookup.linking.model import LinkingModel
from protdex.lookup.linking.usage import Usage, name_hashes
from protdex.lookup.spelling.affixes import without_sure_marks
from protdex.lookup.spelling.word_lists import listed

_NUMBERS, _LETTERS = "1234", "abcd"  # as many of each


@dataclass(frozen=True)
class KnownNames:
    """A gene table, with what is known of how its names are used."""

    table: GeneTable
    usage: Usage
    shipped_groups: I64 | None = None  # for a user's table: each gene's group in the shipped one, or -1

    def listings(self, texts: Sequence[str], loosely: bool = True) -> Listings:
        """The table's listings of some names, and for the shipped table the meanings that were learnt."""
        in_table = self.table.listings(texts, loosely)
        if self.shipped_groups is not None:
            return in_table
        names, genes = self.usage.learnt_meanings(name_hashes("" if depends_on_case(each) else each for each in texts))
        same = Match.AS_WRITTEN, Source.LEARNT, False, Case.MIXED, False, 0
        joined = Listings._make(map(np.append, in_table, (names, genes, *(np.full(len(names), each) for each in same))))
        return joined.only(joined.names.argsort(kind="stable"))

    def are_listed(self, texts: Sequence[str]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Whether each name leads to a gene in some way, and whether it does so as it is written."""
        listings, numbers = self.table.listings(texts), np.arange(len(texts))
        return np.isin(numbers, listings.names), np.isin(numbers, listings.names[listings.matches == Match.AS_WRITTEN])

    def cores(self, texts: Sequence[str]) -> list[str]:
        """Each name as it is judged: `siRELA` as `RELA`, if that is listed in this case and the whole is not."""
        cores = list(map(without_sure_marks, texts))
        marked = [number for number, core in enumerate(cores) if core != texts[number]]
        listings = self.table.listings([each[number] for number in marked for each in (texts, cores)])
        fitting = set(listings.names[(listings.matches == Match.AS_WRITTEN) & listings.same_case].tolist())
        for at, number in enumerate(marked):
            if 2 * at in fitting or 2 * at + 1 not in fitting:
                cores[number] = texts[number]
        return cores

    def siblings(self, names: Iterable[str]) -> dict[str, set[int]]:
        """The human genes that are a name with a number or a letter, for names such as `presenilin` with several."""
        sought = [(name, gene_key(name), endings) for name in set(names) for endings in _endings(gene_key(name))]
        key, genes = self.table.by_key([stem + each for _, stem, endings in sought for each in endings])
        key, genes = (each[self.table.organisms[genes] == HUMAN] for each in (key, genes))
        is_sole, found = np.bincount(key)[key] == 1, defaultdict[int, set[int]](set)
        for number, gene in zip((key[is_sole] // len(_LETTERS)).tolist(), genes[is_sole].tolist(), strict=True):
            found[number].add(gene)
        return {sought[number][0]: its for number, its in reversed(found.items()) if len(its) > 1}

    def is_english(self, word: str) -> bool:
        """Whether a word in lower case is English."""
        return bool(listed("english", [word])[0])

    def symbols(self, key: str) -> list[str]:
        """The approved symbols of mammals' genes that have a key."""
        genes = (gene for gene in self.table.with_keys([key]) if is_mammal(self.table.organisms[gene]))
        return [symbol for gene in genes if gene_key(symbol := self.table.gene(gene).symbol) == key]

    @classmethod
    @cache
    def shipped(cls) -> Self:
        """The shipped table's names."""
        return cls(GeneTable.shipped(), LinkingModel.shipped().usage)

    @classmethod
    @lru_cache(4)
    def of(cls, table: GeneTable) -> Self:
        """The names of a table. A user's gene takes on what is known of the shipped gene that it is."""
        if table is GeneTable.shipped():
            return cls.shipped()
        return cls(table, LinkingModel.shipped().usage, _shipped_groups(table))


def _endings(key: str) -> tuple[str, ...]:
    """The sets of characters that can tell apart the genes of a stem. The first that does so counts."""
    return (_LETTERS,) if key[-1:].isdigit() else (_NUMBERS, _LETTERS)


def _shipped_groups(table: GeneTable) -> I64:
    """By symbol, in the gene's own organism if it has one, and otherwise in the first that has the symbol."""
    shipped = GeneTable.shipped()
    listings = shipped.listings([table.symbol(number) for number in range(len(table))])
    wanted = table.organisms[listings.names]
    fits = (listings.matches == Match.AS_WRITTEN) & (listings.sources == Source.SYMBOL)
    listings = listings.only(fits & ((wanted == NO_ORGANISM) | (wanted == shipped.organisms[listings.genes])))
    groups, best = np.full(len(table), -1), best_of_each(listings.names, listings.same_case - 1e-7 * listings.genes)
    groups[listings.names[best]] = shipped.groups[listings.genes[best]]
    return groups
