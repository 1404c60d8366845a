"""From a query to the names to look for, and which of their forms need an article's support."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native import I64
from protdex.indexer.words import CASELESS_FROM
from protdex.lookup.digests import Digest
from protdex.lookup.forms import Name
from protdex.lookup.linking import UNKNOWN, UNSURE, Linker
from protdex.lookup.spelling import form_key, skeleton
from protdex.lookup.thesaurus import Thesaurus, name_key

_LEAD = 1.0  # in log odds, of the likeliest gene over the next, for a query to mean it
_LETTER_AND_NUMBER = re.compile(r"[A-Z]\d{1,3}")  # days, residues, panels and stages


class Sought(NamedTuple):
    """One name of what a query means."""

    name: Name
    genes: frozenset[int] | None  # what a tagged mention must be linked to, to support it; None for anything
    own: bool  # it is the query itself, or the approved symbol
    always_doubtful: bool = False
    defined_in: frozenset[tuple[int, int]] = frozenset()  # (segment, row) of articles that define it as this protein


def are_meant(sought: Sequence[Sought], which: I64, genes: I64) -> NDArray[np.bool_]:
    """Whether a mention linked to genes[i] supports sought[which[i]]."""
    pairs, inverse = np.unique(which << 32 | genes.astype(np.int64) - UNSURE, return_inverse=True)
    meant = ((sought[pair >> 32].genes, (pair & 0xFFFFFFFF) + UNSURE) for pair in pairs.tolist())
    return np.array([wanted is None or gene in wanted for wanted, gene in meant], bool)[inverse]


class Meaning(NamedTuple):
    """What a query means."""

    gene: int | None
    candidates: list[int]  # every gene that has the name, likeliest first
    sought: list[Sought]


class Resolver:
    """Knows a thesaurus, and how far the shipped corpus trusts each spelling."""

    def __init__(self, thesaurus: Thesaurus | None = None) -> None:
        self.shipped = Thesaurus.shipped()
        self.thesaurus = self.shipped if thesaurus is None else thesaurus
        self._linker = Linker(self.thesaurus)

    @staticmethod
    @lru_cache(4)
    def of(thesaurus: Thesaurus | None) -> "Resolver":
        """One for each thesaurus, since it remembers names."""
        return Resolver(thesaurus)

    def _genes(self, query: str) -> tuple[int | None, list[int]]:
        if identified := self.thesaurus.identified(query):
            return identified[0] if len(identified) == 1 else None, identified
        named, spelled = self.thesaurus.named(name_key(query)), skeleton(query)
        # A query in lower case may be lazy typing; any other case is meant, as in pERK and TnT.
        free = spelled.islower() or not spelled.isalpha() or len(spelled) >= CASELESS_FROM
        named = {
            gene: names
            for gene, names in named.items()
            if free or spelled.lower() in map(skeleton, names) or spelled in map(skeleton, names)
        }
        ranked = [each for each in self._linker.candidates(query)[1] if each.gene in named] if named else []
        genes = [each.gene for each in ranked]
        approved = [gene for gene in genes if self.thesaurus.gene(gene).symbol == query]
        if approved:
            return approved[0], list(dict.fromkeys(approved + genes))
        return genes[0] if len(genes) == 1 or (genes and ranked[0].prior - ranked[1].prior >= _LEAD) else None, genes

    def _names(self, gene: int) -> Iterator[Sought]:
        thesaurus, record = self.thesaurus, self.thesaurus.gene(gene)
        for name in record.names:
            own, others = name_key(name) == name_key(record.symbol), thesaurus.named(name_key(name)).keys() - {gene}
            families = {other for other in others if thesaurus.is_family(other) and gene in thesaurus.members(other)}
            if thesaurus.is_family(gene):
                others -= set(thesaurus.members(gene))
            bones = skeleton(name)
            ordinary = len(bones) < 3 or (
                (bones.islower() or len(bones) >= CASELESS_FROM) and self.shipped.lists("english", name.lower())
            )
            if bones and (name == record.symbol or not ordinary or self.shipped.lists("trusted", bones)):
                yield Sought(Name(name), frozenset({gene, *families, *[UNKNOWN] * own}), own, bool(others) and not own)

    def _defined(self, known: Sequence[Sought], digests: Sequence[Digest]) -> Iterator[Sought]:
        """Short forms that the corpus defines by a long name, and long forms that it defines a sure name by."""
        seen = {name_key(each.name.text) for each in known}
        for each in known:
            key, places = name_key(each.name.text), dict[str, list[tuple[int, int]]]()
            if each.always_doubtful or self.is_doubtful(each, each.name.bones, ()):
                continue
            for place, digest in enumerate(digests):
                for row, short, long in digest.definitions(key):
                    places.setdefault(short if name_key(long) == key else long, []).append((place, row))
            for other, where in places.items():
                other_key = name_key(other)
                if (
                    other_key not in seen
                    and key not in other_key
                    and not self.thesaurus.named(other_key).keys() - (each.genes or ())
                ):
                    uses = Counter(
                        name_key(d.long if d.short == other else d.short)
                        for digest in digests
                        for d in digest.definitions(other_key)
                    )
                    if 2 * uses[key] > uses.total():
                        seen.add(other_key)
                        yield Sought(Name(other), each.genes and each.genes | {UNKNOWN}, False, True, frozenset(where))

    def resolve(self, query: str, digests: Sequence[Digest] = (), family: bool = False) -> Meaning:
        """The query's own spelling comes first, unless it is an identifier."""
        gene, candidates = self._genes(query)
        genes = [] if gene is None else [gene, *(self.thesaurus.members(gene) if family else ())]
        sought = [each for its in genes for each in self._names(its)]
        if not self.thesaurus.identified(query):
            meant = None if gene is None else frozenset({UNKNOWN, *genes})
            sought.insert(0, Sought(Name(query), meant, True))
        sought = list({each.name.bones: each for each in reversed(sought)}.values())[::-1]
        return Meaning(gene, candidates, [*sought, *self._defined(sought, digests)])

    def is_doubtful(self, sought: Sought, bones: str, words: Iterable[str]) -> bool:
        """Whether a form, as some words write it, is often something other than a protein."""
        if sought.always_doubtful:
            return True
        if (
            sought.genes is None
            and not self.shipped.named(form_key(bones))
            and not self.thesaurus.named(form_key(bones))
        ):
            return False  # the query is no protein that we know, so there is no sense to choose
        # A long word has lost its case, so it may be the name as given, or the English word.
        caseless = any(len(word) >= CASELESS_FROM for word in words) or len(bones) >= CASELESS_FROM
        spellings = {bones, sought.name.bones} if caseless else {bones}
        if any(self.shipped.lists("trusted", each) for each in spellings) and not (
            caseless
            and self.shipped.lists("english", bones.lower())
            and not self.shipped.lists("trusted", bones.lower())
        ):
            return False
        if self.shipped.lists(
            "doubtful", bones.lower() if len(bones) >= CASELESS_FROM else sought.name.bones if caseless else bones
        ):
            return True
        if self.shipped.lists("english", bones.lower()) and (caseless or not bones.isupper()):
            return True
        return bool(_LETTER_AND_NUMBER.fullmatch(bones) and bones != sought.name.bones) or (
            not sought.own and len(bones) <= 4
        )
