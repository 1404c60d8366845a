"""Which gene a name means in an article."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from protdex.indexer.native import I64
from protdex.indexer.pieces import owners
from protdex.lookup.readings import readings
from protdex.lookup.rows import Coded
from protdex.lookup.species import species_bits, taxon_bits
from protdex.lookup.spelling import lettered, skeleton
from protdex.lookup.thesaurus import MAMMALS, Thesaurus, name_key

UNKNOWN, UNSURE = -1, -2  # no gene has the name; or some do, and the article does not settle on one

# Evidence for a gene, as log odds.
_SYMBOL, _SAME_CASE, _POPULARITY, _FAMILY = 1.5, 0.5, 0.8, 1.0
_SUPPORT, _SPECIES, _DEFINED = 4.0, 3.0, 6.0
_MARGIN = 0.5
_GENERIC = re.compile(
    r"^(?:(?i:human|mouse|murine|rat|anti|phospho|p|pro|recombinant)[ -])+|(?: (?:genes?|proteins?|mRNA|kinase|family|complex))+$"
)
_EMPTY_WORDS = frozenset(
    [
        "protein",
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
_VERTEBRATES = species_bits("human", "mouse", "rat", "zebrafish", "frog", "chicken")


class _Candidate(NamedTuple):
    gene: int
    prior: float
    species: int


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[^\W\d_]{3,}", lettered(text).lower()) if word not in _EMPTY_WORDS}


class Linker:
    """Chooses among a name's genes by the article's other names, its definitions and its species."""

    def __init__(self, thesaurus: Thesaurus) -> None:
        self.thesaurus = thesaurus
        self._known: dict[str, tuple[int, list[_Candidate]]] = {}
        self._keys: dict[str, int] = {}

    def _named(self, name: str) -> tuple[str, dict[int, list[str]]]:
        """The longest part of a name that the thesaurus has."""
        core = _GENERIC.sub("", name)
        parts = sorted(
            (each.bones for each in readings(core.replace(" ", "-")) if len(each.bones) * 2 > len(core) - 2),
            key=len,
            reverse=True,
        )
        for text in dict.fromkeys([name, core, *(parts if " " not in core else [core.removesuffix("s")])]):
            if named := self.thesaurus.named(name_key(text)):
                return text, named
        return name, {}

    def candidates(self, name: str) -> tuple[int, list[_Candidate]]:
        """A number that a name shares with its other forms, and the genes that it can mean, likeliest first."""
        if name not in self._known:
            (text, named), found, thesaurus = self._named(name), [], self.thesaurus
            members = {
                member for number in named if thesaurus.is_family(number) for member in thesaurus.members(number)
            }
            for number, names in named.items():
                gene = thesaurus.gene(number)
                is_symbol = gene.symbol in names and not thesaurus.is_family(number)
                if number in members and not is_symbol:  # as AKT is listed for AKT1; `describe` still gives that member
                    continue
                prior = _SYMBOL * is_symbol + _SAME_CASE * (skeleton(text) in map(skeleton, names))
                prior += _FAMILY * thesaurus.is_family(number) + _POPULARITY * math.log1p(thesaurus.popularity[number])
                prior += _SUPPORT * (is_symbol and number in members)
                found.append(_Candidate(number, prior, taxon_bits(gene.taxon)))
            found.sort(key=lambda each: -each.prior)
            self._known[name] = self._keys.setdefault(name_key(text), len(self._keys)), found
        return self._known[name]

    def _fit(self, gene: int, long_form: str) -> float:
        """How well a definition fits a gene's names, from -1 to 1."""
        if any(each.gene == gene for each in self.candidates(long_form)[1]):
            return 1
        stems, theirs = (
            _stems(long_form),
            _stems(" ".join(name for name in self.thesaurus.gene(gene).names if not name.isupper())),
        )
        return len(stems & theirs) / len(stems) if stems & theirs else -1 if stems else 0

    def link(
        self, articles: I64, names: Coded, species: I64, definitions: Mapping[tuple[int, str], str] | None = None
    ) -> I64:
        """The gene of each name in its article. `definitions` has the long form for some (article, name)."""
        known = [self.candidates(name) for name in names.values]
        table = np.array([each for _, its in known for each in its], float).reshape(-1, 3)
        starts = np.cumsum([0, *(len(its) for _, its in known)])
        counts = np.diff(starts)[names.codes]
        bounds = np.append(0, np.cumsum(counts))
        rows = owners(bounds)  # a line for each row and candidate
        lines = table[starts[names.codes][rows] + np.arange(len(rows)) - bounds[rows]]
        genes, scores, within = lines[:, 0].astype(np.int64), lines[:, 1], articles[rows].astype(np.int64)
        scores += _SPECIES * (lines[:, 2].astype(np.int64) & species[within] > 0)
        # Each of a gene's other names in the article speaks for it, the less the more genes share that name.
        keys = np.array([key for key, _ in known], np.int64)[names.codes][rows]
        _, groups = np.unique(within << 32 | genes, return_inverse=True)
        _, distinct = np.unique(groups << 32 | keys, return_index=True)
        weights = 1 / counts[rows] ** 2
        scores += _SUPPORT * np.minimum(np.bincount(groups[distinct], weights[distinct])[groups] - weights, 1)
        refuted = np.zeros(len(rows), bool)
        defined = {name for _, name in definitions or ()}
        for line in np.flatnonzero(
            np.array([name in defined for name in names.values], bool)[names.codes][rows]
        ).tolist():
            name = names.values[names.codes[rows[line]]]
            if definitions and (long_form := definitions.get((within[line], name))):
                fit = self._fit(int(genes[line]), long_form)
                scores[line] += _DEFINED * max(fit, 0)
                refuted[line] = fit < 0 and len(name) <= 4 and name.isalpha()
        order = np.lexsort((-scores, rows))
        linked, best = np.full(len(counts), UNKNOWN), order[bounds[:-1][counts > 0]]
        second = np.where(
            counts[counts > 0] > 1, scores[order[(bounds[:-1][counts > 0] + 1) % max(len(order), 1)]], -np.inf
        )
        linked[counts > 0] = np.where((scores[best] - second >= _MARGIN) & ~refuted[best], genes[best], UNSURE)
        return linked

    def describe(self, gene: int, name: str, species: int) -> tuple[str, tuple[str, ...]]:
        """The symbol and identifiers to show. The shipped tables are of mammals, so other organisms get less."""
        if gene < 0:
            return "", ()
        symbol, _, identifiers, taxon = self.thesaurus.gene(gene)
        if self.thesaurus.is_family(gene):
            listed = self._named(name)[1].keys() & set(self.thesaurus.members(gene))
            return symbol, (*identifiers, *(self.describe(*listed, name, species)[1] if len(listed) == 1 else ()))
        if taxon != MAMMALS:
            return symbol, tuple(identifiers)
        if species and not species & _VERTEBRATES:
            return "", ()
        wanted = species or species_bits("human")
        return symbol, tuple(
            each for each in identifiers if wanted & species_bits(_PREFIX_SPECIES[each.partition(":")[0]])
        )

    def columns(self, genes: I64, names: Coded, species: I64) -> tuple[Coded, Coded]:
        """The `symbol` and `identifiers` of rows, given each row's gene and species."""
        kind = np.where(species & _VERTEBRATES, species & _VERTEBRATES, species > 0) * 2 + (species & _VERTEBRATES == 0)
        _, firsts, codes = np.unique(
            (genes + 2) << 40 | names.codes.astype(np.int64) << 8 | kind, return_index=True, return_inverse=True
        )
        rows = zip(genes[firsts].tolist(), names.codes[firsts].tolist(), species[firsts].tolist(), strict=True)
        described = [self.describe(gene, names.values[code], its) for gene, code, its in rows]
        return Coded([symbol for symbol, _ in described], codes), Coded(
            [identifiers for _, identifiers in described], codes
        )
