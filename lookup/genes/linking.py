"""Which gene a name means in an article."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from protdex.indexer.native.ranges import owners
from protdex.indexer.native.types import I64
from protdex.indexer.text.words import CASELESS_FROM
from protdex.lookup.genes.species import VERTEBRATES, species_bits, taxon_bits
from protdex.lookup.genes.thesaurus import MAMMALS, Thesaurus, checksum
from protdex.lookup.rows import Coded
from protdex.lookup.spelling.keys import form_key, lettered, skeleton_of
from protdex.lookup.spelling.word_parts import word_parts

Definitions = Mapping[tuple[int, str], str]  # the long form of a short form in an article
UNKNOWN, UNSURE = -1, -2  # no gene has the name; or some do, and the article does not settle on one

# TokenFeatures for a gene, as log odds.
_SYMBOL, _SAME_CASE, _POPULARITY, _USES, _FAMILY = 2.5, 0.5, 0.5, 1.5, 2.0
_SUPPORT, _SPECIES, _DEFINED = 4.0, 3.0, 6.0
_MARGIN = 0.5
_ABSTRACT_NAMES = 25  # at most; an abstract defines whatever is not a gene symbol, so there a contested name is one
_REMEMBERED = 300_000  # names
_GENERIC = re.compile(
    r"^(?:(?i:human|mouse|murine|rat|anti|phospho|p|pro|recombinant)[ -])+"
    r"|(?: (?:genes?|proteins?|mRNA|kinase|family|complex))+$"
)
_ISOFORM = re.compile(r"(\w{2,}-?\d+)(?:[A-Za-z]|[- ]?(?:alpha|beta|[αβ])|v\d+)|[a-z]{1,2}-?([A-Z][\w-]{2,})")
_MAY_HAVE_PARTS = re.compile(
    r"[^A-Za-z0-9]|^[a-z].?[A-Z]|^[hmps]\w{5}|\d[A-Za-z]|[sOT]$"
)  # most names are spared the search
_EMPTY_WORDS = frozenset(
    [
        "protein",
        "enzyme",
        "enzymes",
        "factor",
        "family",
        "member",
        "subunit",
        "associated",
        "binding",
        "like",
        "containing",
        "domain",
        "the",
        "and",
    ]
)
_PREFIX_SPECIES = {"HGNC": "human", "NCBIGene": "human", "UniProt": "human", "MGI": "mouse", "RGD": "rat"}
_OTHER_LIFE = species_bits("fly")


class _Candidate(NamedTuple):
    gene: int
    prior: float
    species: int
    contested: bool  # the name usually means something else, so the article must speak for this gene


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[^\W\d_]{3,}", lettered(text).lower()) if word not in _EMPTY_WORDS}


def _same_case(a: str, b: str) -> bool:
    """For short names of letters alone: cAMP is not CAMP, nor Cat CAT; but Pten, pten and PTEN are one."""
    return (
        (a[1:] == b[1:] and (a == b or a[1:].islower()))
        or not b.isascii()
        or (len(a) > 3 and a in (a.upper(), a.lower(), a.title()))
    )


def _cores(name: str) -> Iterator[str]:
    """A name, and then what is left of it without words and affixes that do not change the gene."""
    yield name
    core = _GENERIC.sub("", name)
    if core != name:
        yield core
    if " " in core:
        yield from [core[:-1]] * core.endswith("s")
    elif _MAY_HAVE_PARTS.search(core):
        parts = {each.skeleton: each.uncut for each in word_parts(core) if each.uncut or each.at_end != each.at_start}
        # Without an affix to show for it, a part has to be most of the word: Star-PAP is not Star.
        likely = (skeleton for skeleton, uncut in parts.items() if uncut or any(map(str.isdigit, skeleton)))
        yield from sorted((skeleton for skeleton in likely if len(skeleton) > 2), key=len, reverse=True)
    if isoform := _ISOFORM.fullmatch(core):
        yield isoform[1] or isoform[2]


def _defined_rows(articles: I64, names: Coded, definitions: Definitions) -> list[tuple[int, str, str, int | None]]:
    """The row of each name that its article defines, with the name, its long form and the row of that."""
    spelled = {text for (_, short), long_form in definitions.items() for text in (short, long_form)}
    wanted = np.flatnonzero(np.array([name in spelled for name in names.values], bool)[names.codes])
    rows = {(int(articles[row]), names.values[names.codes[row]]): row for row in wanted.tolist()}
    return [(rows[key], key[1], long, rows.get((key[0], long))) for key, long in definitions.items() if key in rows]


class Linker:
    """Chooses among a name's genes by the article's other names, its definitions and its species."""

    def __init__(self, thesaurus: Thesaurus) -> None:
        self.thesaurus = thesaurus
        self.describe = lru_cache(_REMEMBERED)(self._describe)
        self._known: dict[str, tuple[int, list[_Candidate]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Linker, (self.thesaurus,)

    def _named(self, name: str) -> tuple[str, str, dict[int, list[str]]]:
        """The longest part of a name that the thesaurus has, with its key and its genes."""
        for text in _cores(name):
            skeleton = skeleton_of(text)
            key = form_key(skeleton)
            named = self.thesaurus.named(key)
            if named and len(skeleton) < CASELESS_FROM and skeleton.isalpha() and skeleton.isascii():
                named = {
                    gene: its for gene, its in named.items() if any(_same_case(skeleton, skeleton_of(n)) for n in its)
                }
            if named:
                return text, key, named
        return name, name, {}

    def _prior(self, gene: int, names: list[str], text: str, uses: Mapping[int, int]) -> float:
        thesaurus = self.thesaurus
        prior = _FAMILY if thesaurus.is_family(gene) else _SYMBOL * (thesaurus.gene(gene).symbol in names)
        prior += _SAME_CASE * (skeleton_of(text) in map(skeleton_of, names))
        prior += _POPULARITY * math.log1p(thesaurus.popularity[gene])
        return prior + _USES * math.log1p(sum(uses.get(each, 0) for each in (gene, *thesaurus.members(gene))))

    def candidates(self, name: str) -> tuple[int, list[_Candidate]]:
        """A number that a name shares with its other forms, and the genes that it can mean, likeliest first."""
        if name not in self._known:
            (text, key, named), thesaurus = self._named(name), self.thesaurus
            priors = dict.fromkeys(named, 0.0)
            if len(named) > 1:
                # AKT is listed for the family and for AKT1. The family wins, unless the name is the member's symbol.
                for family in filter(thesaurus.is_family, named):
                    members = named.keys() & thesaurus.members(family)
                    approved = any(thesaurus.gene(each).symbol in named[each] for each in members)
                    priors = {gene: 0.0 for gene in priors if gene not in ({family} if approved else members)}
                priors = {gene: self._prior(gene, named[gene], text, thesaurus.uses(key)) for gene in priors}
            contested = bool(named) and thesaurus.lists("contested", text)
            found = [
                _Candidate(gene, prior, taxon_bits(thesaurus.gene(gene).taxon), contested)
                for gene, prior in priors.items()
            ]
            if len(self._known) > _REMEMBERED:
                self._known.clear()
            self._known[name] = checksum(key), sorted(found, key=lambda each: -each.prior)
        return self._known[name]

    def usual_member(self, family: int, name: str) -> int | None:
        """The member that a family's name most often stands for, of those that the nomenclature lists it for."""
        _, key, named = self._named(name)
        listed, uses = sorted(named.keys() & self.thesaurus.members(family)), self.thesaurus.uses(key)
        return max(listed, key=lambda gene: (uses[gene], self.thesaurus.popularity[gene]), default=None)

    def fit(self, gene: int, long_form: str) -> float:
        """How well a definition fits a gene's names, from -1 to 1."""
        if any(each.gene == gene for each in self.candidates(long_form)[1]):
            return 1
        described = " ".join(name for name in self.thesaurus.gene(gene).names if not name.isupper())
        stems, theirs = _stems(long_form), _stems(described)
        return len(stems & theirs) / len(stems) if stems & theirs else -1 if stems else 0

    def link(self, articles: I64, names: Coded, species: I64, definitions: Definitions | None = None) -> I64:
        """The gene of each name in its article."""
        known = [self.candidates(name) for name in names.values]
        table = np.array([each for _, its in known for each in its], float).reshape(-1, 4)
        starts = np.cumsum([0, *(len(its) for _, its in known)])
        counts = np.diff(starts)[names.codes]
        bounds = np.append(0, np.cumsum(counts))
        rows = owners(bounds)  # a line for each row and candidate
        lines = table[starts[names.codes][rows] + np.arange(len(rows)) - bounds[rows]]
        genes, scores, within = lines[:, 0].astype(np.int64), lines[:, 1].copy(), articles[rows].astype(np.int64)
        scores += _SPECIES * (lines[:, 2].astype(np.int64) & species[within] > 0)
        # Each of a gene's other names in the article speaks for it, the less the more genes share that name.
        keys = np.array([key for key, _ in known], np.int64)[names.codes][rows]
        _, groups = np.unique(within << 32 | genes, return_inverse=True)
        _, distinct = np.unique(groups << 32 | keys, return_index=True)
        weights = 1 / counts[rows] ** 2
        support = np.minimum(np.bincount(groups[distinct], weights[distinct])[groups] - weights, 1)
        scores += _SUPPORT * support
        refuted = (lines[:, 3] > 0) & (support < 0.5) & (np.bincount(articles)[within] > _ABSTRACT_NAMES)
        pairs = _defined_rows(articles, names, definitions or {})
        for row, short, long_form, _ in pairs:
            for line in range(bounds[row], bounds[row + 1]):
                fit = self.fit(int(genes[line]), long_form)
                scores[line] += _DEFINED * max(fit, 0)
                elsewhere = self.candidates(long_form)[1] or not self.thesaurus.lists("trusted", short)
                refuted[line] = fit < 0 and len(short) <= 4 and short.isalpha() and bool(elsewhere)
        order, firsts = np.lexsort((-scores, rows)), bounds[:-1][counts > 0]
        linked, best = np.full(len(counts), UNKNOWN), order[firsts]
        second = np.where(counts[counts > 0] > 1, scores[np.roll(order, -1)[firsts]], -np.inf)
        linked[counts > 0] = np.where((scores[best] - second >= _MARGIN) & ~refuted[best], genes[best], UNSURE)
        for row, _, _, long_row in pairs:  # a short form and its long form are one gene, whichever of them is known
            if long_row is not None and min(linked[row], linked[long_row]) < 0 <= max(linked[row], linked[long_row]):
                linked[row] = linked[long_row] = max(linked[row], linked[long_row])
        return linked

    def _describe(self, gene: int, name: str, species: int) -> tuple[str, tuple[str, ...]]:
        """The symbol and identifiers to show. The shipped tables are of mammals, so other organisms get less."""
        if gene < 0:
            return "", ()
        symbol, _, identifiers, taxon = self.thesaurus.gene(gene)
        if self.thesaurus.is_family(gene):
            member = self.usual_member(gene, name)
            return symbol, (*identifiers, *(() if member is None else self.describe(member, name, species)[1]))
        if taxon != MAMMALS:
            return symbol, tuple(identifiers)
        if species and not species & VERTEBRATES:
            return "", ()
        wanted = species or species_bits("human")
        return symbol, tuple(
            each for each in identifiers if wanted & species_bits(_PREFIX_SPECIES[each.partition(":")[0]])
        )

    def columns(self, genes: I64, names: Coded, species: I64) -> tuple[Coded, Coded]:
        """The `symbol` and `identifiers` of rows, given each row's gene and species."""
        # Of an article's species only the vertebrates matter, and else whether it has any.
        species = np.where(species & VERTEBRATES, species & VERTEBRATES, (species > 0) * _OTHER_LIFE)
        kinds = np.where(genes < 0, 0, (genes + 1) << 40 | names.codes.astype(np.int64) << 8 | species)
        _, firsts, codes = np.unique(kinds, return_index=True, return_inverse=True)
        rows = zip(genes[firsts].tolist(), names.codes[firsts].tolist(), species[firsts].tolist(), strict=True)
        described = [self.describe(gene, names.values[code], its) for gene, code, its in rows]
        return Coded([symbol for symbol, _ in described], codes), Coded(
            [identifiers for _, identifiers in described], codes
        )
