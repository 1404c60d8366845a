"""From a query to the names to look for, and which of their forms need an article's support."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.types import I64
from protdex.indexer.text.words import CASELESS_FROM
from protdex.lookup.genes.linking import UNKNOWN, UNSURE, Linker
from protdex.lookup.genes.thesaurus import Thesaurus
from protdex.lookup.mentions.form_index import FormIndex
from protdex.lookup.spelling.keys import form_key, name_key, skeleton_of
from protdex.lookup.spelling.variants import NamePattern

_LEAD = 1.0  # in log odds, of the likeliest gene over the next, for a query to mean it
RECEPTOR = ("receptor", "receptors")
_LETTER_AND_NUMBER = re.compile(r"[A-Z]\d{1,3}")  # days, residues, panels and stages


class QueryName(NamedTuple):
    """One name that a search looks for, with what an article must show for it to count."""

    name: NamePattern
    genes: frozenset[int] | None  # what a tagged mention must be linked to, to support it; None for anything
    own: bool  # it is the query itself, or the approved symbol
    always_doubtful: bool = False
    defined_in: frozenset[tuple[int, int]] = frozenset()  # (segment, row) of articles that define it as this protein


def are_meant(names: Sequence[QueryName], which: I64, genes: I64) -> NDArray[np.bool_]:
    """Whether a mention linked to genes[i] supports sought[which[i]]."""
    pairs, inverse = np.unique(which << 32 | genes.astype(np.int64) - UNSURE, return_inverse=True)
    meant = ((names[pair >> 32].genes, (pair & 0xFFFFFFFF) + UNSURE) for pair in pairs.tolist())
    return np.asarray(np.array([wanted is None or gene in wanted for wanted, gene in meant], bool)[inverse])


class Meaning(NamedTuple):
    """The gene that a query was taken for, the others that it could mean, and the names to look for."""

    gene: int | None
    candidates: list[int]  # every gene that has the name, likeliest first
    names: list[QueryName]


def _partners(key: str, form_indexes: Sequence[FormIndex]) -> dict[str, list[tuple[int, int]]]:
    """What articles define a name as, or define as the name, each with the segment and row of those articles."""
    defining: dict[str, list[tuple[int, int]]] = {}
    for segment_number, form_index in enumerate(form_indexes):
        for row, short, long in form_index.definitions(key):
            defining.setdefault(short if name_key(long) == key else long, []).append((segment_number, row))
    return defining


class Resolver:
    """Turns queries into genes and names, by a thesaurus and by how far the shipped corpus trusts each spelling."""

    def __init__(self, thesaurus: Thesaurus | None = None) -> None:
        self.shipped = Thesaurus.shipped()
        self.thesaurus = self.shipped if thesaurus is None else thesaurus
        self._linker = Linker(self.thesaurus)

    @staticmethod
    @lru_cache(4)
    def of(thesaurus: Thesaurus | None) -> "Resolver":
        """The resolver of a thesaurus. It is shared, since it remembers names."""
        return Resolver(thesaurus)

    def _genes(self, query: str) -> tuple[int | None, list[int]]:
        if identified := self.thesaurus.identified(query):
            return identified[0] if len(identified) == 1 else None, identified
        named, spelled = self.thesaurus.named(name_key(query)), skeleton_of(query)
        # A query in lower case may be lazy typing; any other case is meant, as in pERK and TnT.
        free = spelled.islower() or not spelled.isalpha() or len(spelled) >= CASELESS_FROM
        named = {
            gene: names
            for gene, names in named.items()
            if free or spelled.lower() in map(skeleton_of, names) or spelled in map(skeleton_of, names)
        }
        known = next((names[0] for names in named.values() if query not in names and spelled.islower()), query)
        ranked = [each for each in self._linker.candidates(known)[1] if each.gene in named] if named else []
        genes = [each.gene for each in ranked]
        approved = [gene for gene in genes if self.thesaurus.gene(gene).symbol == query]
        if approved:
            return approved[0], list(dict.fromkeys(approved + genes))
        return genes[0] if len(genes) == 1 or (genes and ranked[0].prior - ranked[1].prior >= _LEAD) else None, genes

    def _is_ordinary(self, name: str) -> bool:
        """An alias such as `an` or `patched` is in most articles, and is next to never the gene."""
        skeleton = skeleton_of(name)
        is_word = (skeleton.islower() or len(skeleton) >= CASELESS_FROM) and self.shipped.lists("english", name.lower())
        return (len(skeleton) < 3 or is_word) and not self.shipped.lists("trusted", skeleton)

    def _names(self, gene: int) -> Iterator[QueryName]:
        thesaurus, (symbol, names, *_) = self.thesaurus, self.thesaurus.gene(gene)
        for name in names:
            if skeleton_of(name) and (name == symbol or not self._is_ordinary(name)):
                own, others = name_key(name) == name_key(symbol), thesaurus.named(name_key(name)).keys() - {gene}
                families = (each for each in others if self._linker.usual_member(each, name) == gene)
                shared = bool(others.difference(thesaurus.members(gene))) and not own
                yield QueryName(NamePattern(name), frozenset({gene, *families}), own, shared)

    def has_receptor(self, query_name: QueryName) -> bool:
        """Whether the name and `receptor` make the name of another protein, as `insulin receptor` is."""
        named = self.thesaurus.named(name_key(f"{query_name.name.text} receptor"))
        return bool(named and query_name.genes and query_name.genes.isdisjoint(named))

    def _defined(self, known: Sequence[QueryName], form_indexes: Sequence[FormIndex]) -> Iterator[QueryName]:
        """The other halves of the corpus's definitions of sure names, where those are their usual meaning."""
        seen = {name_key(each.name.text) for each in known}
        unsure = {name_key(each.name.text) for each in known if self.is_doubtful(each, each.name.skeleton)}
        for key, each in {name_key(each.name.text): each for each in known}.items():
            for other, defining in _partners(key, form_indexes).items() if key not in unsure else ():
                other_key = name_key(other)
                if other_key in seen or key in other_key or self.thesaurus.named(other_key).keys() - (each.genes or ()):
                    continue
                meanings = _partners(other_key, form_indexes)
                agreeing = sum(len(its) for meaning, its in meanings.items() if name_key(meaning) == key)
                if 2 * agreeing > sum(map(len, meanings.values())):
                    seen.add(other_key)
                    yield QueryName(
                        NamePattern(other), each.genes and each.genes | {UNKNOWN}, False, True, frozenset(defining)
                    )

    def resolve(self, query: str, form_indexes: Sequence[FormIndex] = (), family: bool = False) -> Meaning:
        """What a query means. Its own spelling is the first of the names, unless it is an identifier."""
        gene, candidates = self._genes(query)
        genes = [] if gene is None else [gene, *(self.thesaurus.members(gene) if family else ())]
        names = [each for its in genes for each in self._names(its)]
        if not self.thesaurus.identified(query):
            meant = None if gene is None else frozenset(genes)
            names.insert(0, QueryName(NamePattern(query), meant, True))
        names = list({each.name.skeleton: each for each in reversed(names)}.values())[::-1]
        return Meaning(gene, candidates, [*names, *self._defined(names, form_indexes)])

    def is_doubtful(self, query_name: QueryName, skeleton: str, caseless: bool = False) -> bool:
        """Whether a form, as some words write it, is often something other than a protein."""
        lists, name, key = self.shipped.lists, query_name.name.skeleton, form_key(skeleton)
        if query_name.always_doubtful:
            return True
        if query_name.genes is None and not self.shipped.named(key) and not self.thesaurus.named(key):
            return False  # the query is no protein that we know, so there is no sense to choose
        # A long word has lost its case, so it may be the name as it was given, or the English word.
        caseless |= len(skeleton) >= CASELESS_FROM
        spelled = skeleton.lower() if len(skeleton) >= CASELESS_FROM else name if caseless else skeleton
        if caseless and len(skeleton) <= 3 and skeleton.isalpha() and query_name.genes is not None:
            return True  # too many compounds have any three letters: VE-Cad has no CAD
        if lists("english", skeleton.lower()) and (caseless or not skeleton.isupper()):
            return not lists("trusted", skeleton.lower() if caseless else skeleton)
        if caseless and any(lists("doubtful", each) for each in (spelled.upper(), spelled.title())):
            return True
        if lists("trusted", spelled) or lists("doubtful", spelled):
            return lists("doubtful", spelled)
        return (
            bool(_LETTER_AND_NUMBER.fullmatch(skeleton)) and skeleton != name if query_name.own else len(skeleton) <= 4
        )
