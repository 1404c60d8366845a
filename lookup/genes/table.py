"""Genes with their names, identifiers and orthologs, as flat arrays so that the shipped table opens at once."""

import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache, cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import pack_pairs, pick_rows, run_starts, spread, unpack_pairs
from protdex.indexer.native.types import I64, U8
from protdex.lookup import shipped
from protdex.lookup.genes.gene import FAMILY_PREFIX, Gene
from protdex.lookup.genes.name_keys import (
    SOUGHT_KEY,
    Case,
    depends_on_case,
    gene_key,
    key_hash,
    sought_keys,
    unordered_key,
    written_as,
)
from protdex.lookup.genes.organisms import BY_TAXON, NO_ORGANISM, ORGANISMS, is_mammal

TABLE_KIND = ("gene table", 1)
_SEPARATOR = "\x1f"
_FIRST_NAME = re.compile(rb"[^\x1f\n]*")
_VERSION = re.compile(r"(?<=\d{11})\.\d+(?:_PAR_Y)?$")  # of an Ensembl identifier


class Source(IntEnum):
    """What a name is to its gene, from the surest to the least."""

    SYMBOL = 0
    FULL_NAME = 1
    LOCUS_TAG = 2
    CURATED = 3  # a spelling that FamPlex has met in articles
    ALIAS = 4
    OTHER_NAME = 5  # a protein's name, or one of NCBI's other designations
    SHORTENED = 6  # a longer name without its first word: factor VIII
    LEARNT = 7  # from gold data


class Product(IntEnum):
    """What an entry of the table stands for."""

    PROTEIN = 0
    RNA = 1
    FAMILY = 2


@dataclass
class GeneEntry:
    """A gene while a table is being built."""

    names: dict[str, Source]  # the symbol first
    identifiers: list[str]
    taxon: str = ""
    full_name: str = ""
    product: Product = Product.PROTEIN
    accessions: list[str] = field(default_factory=list)  # identifiers that find it, and that results do not show
    group: int = -1  # the number of the gene that stands for it and its orthologs, if that is another
    members: list[int] = field(default_factory=list)  # of a family
    articles: int = 0  # in PubMed

    @property
    def symbol(self) -> str:
        """The first of its names."""
        return next(iter(self.names))


class Listings(NamedTuple):
    """Where a table lists some names: name names[i] leads to genes[i]. They are in the order of the names."""

    names: I64
    genes: I64
    matches: I64  # `Match`
    sources: I64  # `Source`
    same_case: NDArray[np.bool_]  # the listed name has the same letters in the same case
    cases: I64  # the `Case` of the listed name
    case_clash: NDArray[np.bool_]  # one has capitals in mid-word that the other lacks: pERK and PERK
    extra_breaks: I64  # how many more dashes and spaces the name has than the listed one

    def only(self, kept: NDArray[Any]) -> Self:
        """The listings that a mask or some numbers pick."""
        return pick_rows(self, np.flatnonzero(kept) if kept.dtype == bool else kept)  # numbers pick faster


def _are_other_words(found: Listings, names: Sequence[str]) -> NDArray[np.bool_]:
    """pKa is not PKA. But a name in that very case is its gene's symbol too, if the gene lists it both ways."""
    by_case, clashing = np.zeros(len(names), bool), np.flatnonzero(np.bincount(found.names[found.case_clash]))
    by_case[clashing] = [depends_on_case(names[each]) for each in clashing.tolist()]
    other, same = (by_case[found.names] & each for each in (found.case_clash, found.same_case))
    pairs = pack_pairs(found.names, found.genes)
    other[other] = ~np.isin(pairs[other], pairs[same])
    return np.asarray(other)


def without_version(identifier: str) -> str:
    """An identifier as tables list it: ENSG00000141510 for ENSG00000141510.18."""
    return _VERSION.sub("", identifier)


def _identifier_keys(identifier: str) -> list[str]:
    """An accession stands alone, as in P04637 or FBgn0003068. A bare number or a family's name does not."""
    prefix, _, bare = identifier.rpartition(":")
    alone = prefix and not bare.isdecimal() and not identifier.startswith(FAMILY_PREFIX)
    return [identifier.lower(), *([bare.lower()] if alone else [])]


def _identifier_hash(identifier: str) -> int:
    return zlib.crc32(_identifier_keys(identifier)[-1].encode(errors="replace"))


def _name_rows(number: int, entry: GeneEntry) -> Iterator[tuple[int, int, int, int]]:
    """The hash, gene, spelling and traits of each listing. Traits are the `Source`, the `Case` and the breaks."""
    seen = set()
    for name, source in sorted(entry.names.items(), key=lambda pair: pair[1]):
        spelling, case, breaks = written_as(name)
        in_any_order = unordered_key(name) if " " in name or "-" in name else ""
        for key, told_by in ((gene_key(name), (spelling, breaks > 0)), (in_any_order, None)):
            if len(key) > 3 * (told_by is None) and (key, told_by) not in seen:
                seen.add((key, told_by))
                yield key_hash(key), number, spelling if told_by else 0, source << 5 | case << 2 | min(breaks, 3)


class GeneTable:
    """Genes by number. Orthologs form a *group*, which goes by the number of one of them, the human one if it can."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]], fingerprint: int) -> None:
        self.arrays, self.fingerprint = dict(arrays), fingerprint
        self.organisms: U8 = arrays["organisms"]
        self.groups: NDArray[np.int32] = arrays["groups"]
        self.products: U8 = arrays["products"]
        self.articles: NDArray[np.uint16] = arrays["articles"]
        # Views give one item several times as fast as arrays do.
        self._records, self._record_starts = arrays["records"].data, arrays["record_starts"].data

    def __len__(self) -> int:
        return len(self.groups)

    def __reduce__(self) -> tuple[Any, ...]:
        return (GeneTable.shipped, ()) if self is GeneTable.shipped() else (GeneTable, (self.arrays, self.fingerprint))

    @classmethod
    def build(cls, entries: Sequence[GeneEntry]) -> Self:
        """The table of some genes, which keep their numbers."""
        records = []
        for each in entries:
            shown = (name for name, source in each.names.items() if source != Source.SHORTENED)
            lists = map(_SEPARATOR.join, (shown, each.identifiers, each.accessions))
            records.append("\n".join([*lists, each.taxon, each.full_name]).encode(errors="replace"))
        names = np.array([row for pair in enumerate(entries) for row in _name_rows(*pair)], np.int64).reshape(-1, 4)
        hashes, genes, spellings, traits = names[np.lexsort((names[:, 1], names[:, 0]))].T
        identified = {
            _identifier_hash(identifier) << 31 | number
            for number, each in enumerate(entries)
            for identifier in (*each.identifiers, *each.accessions)
        }
        pairs = np.sort(np.fromiter(identified, np.int64))
        groups = np.array([number if each.group < 0 else each.group for number, each in enumerate(entries)], np.int32)
        arrays: dict[str, NDArray[Any]] = {
            "records": np.frombuffer(b"".join(records), np.uint8),
            "record_starts": np.cumsum([0, *map(len, records)], dtype=np.uint32),
            "organisms": np.array([BY_TAXON.get(each.taxon, NO_ORGANISM) for each in entries], np.uint8),
            "groups": groups,
            "by_group": groups.argsort(kind="stable").astype(np.int32),
            "group_starts": np.append(0, np.bincount(groups, minlength=len(groups)).cumsum()).astype(np.int32),
            "products": np.array([each.product for each in entries], np.uint8),
            "articles": np.array([min(each.articles, 0xFFFF) for each in entries], np.uint16),
            "name_counts": np.array([min(len(each.names), 0xFF) for each in entries], np.uint8),
            "families": np.array([number for number, each in enumerate(entries) for _ in each.members], np.int32),
            "members": np.array([member for each in entries for member in each.members], np.int32),
            "name_keys": (hashes >> 8).astype(np.uint32),
            "name_checks": hashes.astype(np.uint8),
            "name_genes": genes.astype(np.int32),
            "name_spellings": spellings.astype(np.uint8),
            "name_traits": traits.astype(np.uint8),
            "identifier_keys": (pairs >> 31).astype(np.uint32),
            "identifier_genes": (pairs & 0x7FFFFFFF).astype(np.int32),
        }
        return cls(arrays, zlib.crc32(arrays["records"].data))

    @classmethod
    def of(cls, genes: Sequence[Gene]) -> Self:
        """The table of a user's genes, each of which is a group of its own."""
        sources = (dict.fromkeys(each.names, Source.CURATED) | {each.symbol: Source.SYMBOL} for each in genes)
        return cls.build(
            [GeneEntry(its, each.identifiers, each.taxon, each.name) for each, its in zip(genes, sources, strict=True)]
        )

    @classmethod
    @cache
    def shipped(cls) -> Self:
        """The genes of the organisms that people study, and FamPlex's families."""
        file = shipped.open_shipped(shipped.GENES, *TABLE_KIND)
        return cls(file.arrays, file.checksum)

    def _fields(self, number: int) -> list[str]:
        return str(self._records[self._record_starts[number] : self._record_starts[number + 1]], "utf-8").split("\n")

    def gene(self, number: int) -> Gene:
        """The gene or family with a number."""
        names, identifiers, _, taxon, full_name = self._fields(number)
        listed = names.split(_SEPARATOR)
        return Gene(listed[0], listed, identifiers.split(_SEPARATOR) if identifiers else [], taxon, full_name)

    def symbol(self, number: int) -> str:
        """The symbol that results show: the human one for a mammal's gene, and otherwise its own."""
        return self.summary(number)[0]

    def summary(self, number: int) -> tuple[str, str, str, tuple[str, ...]]:
        """A gene's `symbol`, full name, taxon and identifiers."""
        names, identifiers, _, taxon, full_name = self._fields(number)
        if (group := self.groups.item(number)) != number and is_mammal(self.organisms.item(number)):
            names = self._fields(group)[0]
        listed = tuple(identifiers.split(_SEPARATOR)) if identifiers else ()
        return names.partition(_SEPARATOR)[0], full_name, taxon, listed

    def describe(self, number: int) -> tuple[str, tuple[str, ...], str]:
        """The symbol, the identifiers and the taxon that results show."""
        symbol, _, taxon, identifiers = self.summary(number)
        return symbol, identifiers, taxon

    def organism_name(self, number: int) -> str:
        """The scientific name of a gene's organism, if it has one that is known."""
        return "" if self.organisms[number] == NO_ORGANISM else ORGANISMS[self.organisms[number]].name

    def _rows(self, hashes: I64) -> tuple[I64, I64]:
        """Each pair of the number of a `key_hash` and a listing under it."""
        # Rising keys are found twice as fast.
        keys, wanted = self.arrays["name_keys"], (hashes >> 8).astype(np.uint32)
        order, (starts, ends) = wanted.argsort(), np.empty((2, len(wanted)), np.int64)
        starts[order], ends[order] = (keys.searchsorted(wanted[order]), keys.searchsorted(wanted[order], "right"))
        key, row = spread(starts, ends)
        checked = self.arrays["name_checks"][row] == hashes[key] & 0xFF
        return key[checked], row[checked]

    def by_key(self, keys: Iterable[str]) -> tuple[I64, I64]:
        """Each distinct pair of the number of a `gene_key` and a gene that has a name with it."""
        key, row = self._rows(np.fromiter(map(key_hash, keys), np.int64))
        return unpack_pairs(np.unique(pack_pairs(key, self.arrays["name_genes"][row])))

    def with_keys(self, keys: Iterable[str]) -> list[int]:
        """The genes that have a name with any of some `gene_key`s."""
        return sorted(set(self.by_key(keys)[1].tolist()))

    def listings(self, names: Sequence[str], loosely: bool = True) -> Listings:
        """The genes that each name can lead to, by any of its `sought_keys`."""
        sought = [sought_keys(name, loosely) for name in names]
        hashes, matches, spellings, cases, breaks, needed = np.frombuffer(b"".join(sought), np.int64).reshape(-1, 6).T
        owners = np.repeat(
            np.arange(len(names)), np.fromiter(map(len, sought), np.int64, len(names)) // SOUGHT_KEY.size
        )
        key, row = self._rows(hashes)
        fits = self.arrays["name_traits"][row] & 3 >= needed[key]
        key, row = key[fits], row[fits]
        traits = self.arrays["name_traits"][row].astype(np.int64)
        same_case, listed_cases = self.arrays["name_spellings"][row] == spellings[key], traits >> 2 & 7
        same_case &= listed_cases == cases[key]
        clash = ~same_case & (cases[key] >= Case.MIXED) & (listed_cases != cases[key])
        genes, extra_breaks = self.arrays["name_genes"][row].astype(np.int64), np.minimum(breaks[key], 3) - (traits & 3)
        found = Listings(owners[key], genes, matches[key], traits >> 5, same_case, listed_cases, clash, extra_breaks)
        return found.only(~_are_other_words(found, names))

    def identified(self, identifier: str) -> list[int]:
        """The genes that have an identifier, such as HGNC:11998, P04637 or ENSG00000141510.18."""
        keys = _identifier_keys(identifier := without_version(identifier.strip()))
        wanted, listed = np.uint32(_identifier_hash(identifier)), self.arrays["identifier_keys"]
        genes = self.arrays["identifier_genes"][listed.searchsorted(wanted) : listed.searchsorted(wanted, "right")]
        return [
            number
            for number in genes.tolist()
            if any(
                keys[0] in _identifier_keys(each)
                for each in _SEPARATOR.join(self._fields(number)[1:3]).split(_SEPARATOR)
            )
        ]

    def may_be_identifiers(self, texts: Iterable[str]) -> NDArray[np.bool_]:
        """Whether `identified` can find a gene for each of some texts. For many, this is far quicker."""
        keys = self.arrays["identifier_keys"]
        wanted = np.array([_identifier_hash(without_version(each.strip())) for each in texts], np.uint32)
        return np.asarray(keys.searchsorted(wanted) < keys.searchsorted(wanted, "right"))

    def own_symbols(self, numbers: I64) -> list[str]:
        """The symbol of each of some genes in its own organism."""
        records, starts = self.arrays["records"].data, self.arrays["record_starts"][numbers].tolist()
        return [found[0].decode() for start in starts if (found := _FIRST_NAME.match(records, start))]

    def in_organism(self, groups: I64, organism: int) -> I64:
        """The first gene of each group in an organism, or -1 where it has none."""
        starts, genes = self.arrays["group_starts"], np.full(len(groups), -1)
        group, at = spread(starts[groups], starts[groups + 1])
        its = self.arrays["by_group"][at]
        fitting = np.flatnonzero(self.organisms[its] == organism)
        firsts = fitting[run_starts(group[fitting])]
        genes[group[firsts]] = its[firsts]
        return genes

    def orthologs(self, group: int) -> I64:
        """The genes of a group."""
        start, end = self.arrays["group_starts"][group : group + 2]
        return self.arrays["by_group"][start:end].astype(np.int64)

    def members(self, family: int) -> list[int]:
        """The genes and smaller families in a family or complex, at any depth."""
        members: list[int] = self.arrays["members"][self.arrays["families"] == family].tolist()
        return members

    @cached_property
    def names(self) -> list[str]:
        """Every name of every gene."""
        return [name for number in range(len(self)) for name in self._fields(number)[0].split(_SEPARATOR)]
