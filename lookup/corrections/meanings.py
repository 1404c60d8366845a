"""Which correction applies to a mention, and which gene it gives."""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.errors import ProtdexError
from protdex.indexer.inputs.article_ids import article_id
from protdex.indexer.native.ranges import best_of_each, pack_pairs, unpack_pairs
from protdex.indexer.native.types import I64, U32
from protdex.indexer.segments.origin import KEYS, identifier_key, identifier_keys
from protdex.indexer.segments.segment import Segment
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import Batch
from protdex.lookup.corrections.table import NONE, Correction, Corrections, GivenCorrections, spelling_key
from protdex.lookup.genes.dictionary import Dictionary, gene_table
from protdex.lookup.genes.organisms import NO_ORGANISM
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.queries import Meaning, identified_by, resolve
from protdex.lookup.linking.usage import name_hashes
from protdex.lookup.spelling.keys import as_latin, skeleton_of
from protdex.lookup.tables.cells import whole_number

_STEM = re.compile(r"\D*")


class ArticleIds(NamedTuple):
    """What some articles go by: the id that rows show, and the `identifier_keys` of each."""

    ids: Sequence[str]
    keys: Sequence[Sequence[int]]

    @classmethod
    def of(cls, source: Batch | Segment | Snapshot) -> Self:
        """Those of all the articles in a batch or in an index."""
        if isinstance(source, Batch):
            return cls([each.id for each in source.articles], list(map(identifier_keys, source.articles)))
        return cls(list(source.texts("id")), source.numbers("keys").reshape(-1, KEYS)[:, :-1].tolist())


def plain_article(cell: str) -> str:
    """An article's identifier as rows show it, from a cell that may have `PMID: 123`, a DOI's address or `123.0`."""
    found = article_id(cell)
    return found.value if found else whole_number(cell) or cell


def _covers(name: str, written: str) -> bool:
    """Whether a name's correction is for a mention that has its hash. That is a spelling, or a list such as ERK1/2."""
    (key, short), (its_key, its_short) = spelling_key(name), spelling_key(written)
    if key == its_key:
        return short == its_short
    stem, whole = _STEM.findall(skeleton_of(name)[:-1])[0], skeleton_of(written)
    return whole.startswith(stem) if short else as_latin(whole).startswith(as_latin(stem))


def _unknown(correction: Correction, meaning: Meaning, table: GeneTable) -> str:
    """Why a correction's meaning is no one gene, and what to do."""
    start = f"{correction.name} is corrected to {correction.means}, which"
    if not meaning.candidates:
        return f"{start} is no known gene. Give a symbol, an identifier such as HGNC:11998, or `{NONE}`."
    genes = map(table.gene, meaning.candidates[:5])
    return f"{start} can be {', '.join(' '.join([each.symbol, *each.identifiers[:1]]) for each in genes)}. Give one."


class CorrectedNames:
    """Corrections, with their genes in one table. Each goes by its number in `rows`, and the higher outranks."""

    def __init__(self, corrections: Corrections, table: GeneTable) -> None:
        self.corrections, self.table = corrections, table
        self.rows = sorted(corrections, key=lambda each: bool(each.article))
        self.hashes = name_hashes(each.name for each in self.rows)
        # Each has one entry more, for the -1 that stands for no correction.
        self.drops = np.array([*(each.means == NONE for each in self.rows), False])
        self._meanings = resolve([each.means for each in self.rows], KnownNames.of(table))
        self.links = np.array([*(each.gene is not None for each in self._meanings), False]) & ~self.drops

    def __reduce__(self) -> tuple[Any, ...]:
        return CorrectedNames, (self.corrections, self.table)

    @classmethod
    @lru_cache(8)
    def of(cls, corrections: Corrections, table: GeneTable) -> Self | None:
        """Some corrections for a table, if there are any. A warning names each that means no gene."""
        if not corrections:
            return None
        names = cls(corrections, table)
        for problem in names.problems():
            warnings.warn(f"{problem} Until then it is a protein with no gene.", stacklevel=1)
        return names

    def problems(self) -> list[str]:
        """A message for each correction that means no one gene, either here or in the shipped table."""
        unlinked = [number for number in range(len(self.rows)) if not self.links[number] | self.drops[number]]
        shipped = resolve([self.rows[number].means for number in unlinked], KnownNames.shipped()) if unlinked else []
        return [
            _unknown(self.rows[number], self._meanings[number], self.table)
            for number, meaning in zip(unlinked, shipped, strict=True)
            if meaning.gene is None
        ]

    @cached_property
    def _by_name(self) -> dict[int, dict[int | str, list[int]]]:
        """By the hash of the name, and then by the article's id, its key, or "" for all articles."""
        numbers = defaultdict[int, dict[int | str, list[int]]](dict)
        for number, (name, (_, _, article)) in enumerate(zip(self.hashes.tolist(), self.rows, strict=True)):
            for label in (article, identifier_key(plain_article(article))) if article else ("",):
                numbers[name].setdefault(label, []).append(number)
        return dict(numbers)

    def applying(self, hashes: U32, codes: I64, form: Callable[[int], str], articles: I64, ids: ArticleIds) -> I64:
        """The correction of each of some mentions, or -1. They have `name_hashes`, and are written as form(code)."""

        def choose(name: int, code: int, article: int) -> int:
            labels: tuple[int | str, ...] = "", ids.ids[article], *ids.keys[article]
            numbers = (number for label in labels for number in self._by_name[name].get(label, ()))
            return max((each for each in numbers if _covers(self.rows[each].name, form(code))), default=-1)

        numbers, named = np.full(len(hashes), -1), np.flatnonzero(np.isin(hashes, self.hashes))
        cases = list(zip(*(each[named].tolist() for each in (hashes, codes, articles)), strict=True))
        chosen = {case: choose(*case) for case in set(cases)}
        numbers[named] = list(map(chosen.__getitem__, cases))
        return numbers

    def everywhere(self, names: Sequence[str]) -> I64:
        """The correction of each of some names that stand in no article, or -1."""
        codes = np.arange(len(names))
        return self.applying(name_hashes(names), codes, names.__getitem__, codes * 0, ArticleIds([""], [()]))

    def over(self, meanings: Sequence[Meaning], queries: Sequence[str], organisms: Sequence[int] = ()) -> list[Meaning]:
        """The meanings of some queries, of which those that are corrected to a gene everywhere stand for that gene."""
        corrected, groups = list(meanings), self.table.groups
        for query, number in enumerate(self.everywhere(queries).tolist()):
            if self.links[number]:
                gene = self.gene(number, organisms)
                others = (each for each in meanings[query].candidates if groups[each] != groups[gene])
                corrected[query] = Meaning(gene, [gene, *others])
        return corrected

    def gene(self, number: int, organisms: Iterable[int] = ()) -> int:
        """The gene that a correction gives, or -1. Where its symbol is of several organisms, the given ones choose."""
        table, means, gene = self.table, self.rows[number].means, self._meanings[number].gene
        if gene is None or self.drops[number]:
            return -1
        if identified_by(means, table):
            return gene
        orthologs, group = table.orthologs(table.groups[gene]), table.groups[[gene]].astype(np.int64)
        by_symbol = orthologs[np.array(table.own_symbols(orthologs)) == means]
        if len(by_symbol) and means != table.own_symbols(group)[0]:  # Trp53 is the mouse's, and TP53 anyone's
            orthologs, gene = by_symbol, int(by_symbol[table.organisms[by_symbol].argmin()])
        return next((its for each in organisms for its in orthologs[table.organisms[orthologs] == each].tolist()), gene)

    def genes(self, numbers: I64, organisms: I64) -> I64:
        """The genes that some corrections give, each in an article on an organism."""
        pairs, which = np.unique(pack_pairs(numbers, organisms), return_inverse=True)
        cases = zip(*(each.tolist() for each in unpack_pairs(pairs)), strict=True)
        return np.array([self.gene(number, [organism]) for number, organism in cases], np.int64)[which]

    def organisms(self, articles: I64, genes: NDArray[Any], weights: NDArray[Any], count: int) -> I64:
        """For each of so many articles, the organism of most of its genes. The weights are numbers of mentions."""
        its, organisms = self.table.organisms[genes], np.full(count, NO_ORGANISM)
        kept = (genes >= 0) & (its != NO_ORGANISM) & (weights > 0)
        pairs, which = np.unique(pack_pairs(articles[kept], its[kept]), return_inverse=True)
        having, commonest = unpack_pairs(pairs[best_of_each(pairs >> 32, np.bincount(which, weights[kept]))])
        organisms[having] = commonest
        return organisms


def as_corrections(given: GivenCorrections) -> Corrections:
    """Corrections that are given as an object, as a file or not at all."""
    if given is None or isinstance(given, Corrections):
        return given or Corrections()
    from protdex.lookup.corrections.files import read_corrections  # which most commands never need

    return read_corrections(given)


def checked(given: GivenCorrections, dictionary: Dictionary | None = None) -> Corrections:
    """The corrections that a caller gives. One that means no gene is an error."""
    corrections = as_corrections(given)
    if corrections and (problems := CorrectedNames(corrections, gene_table(dictionary)).problems()):
        raise ProtdexError(problems[0])
    return corrections
