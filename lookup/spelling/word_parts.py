"""The names that one word can stand for: itself, a part of a compound, or what is left without an affix."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from protdex.indexer.text.words import CASELESS_FROM
from protdex.lookup.spelling.keys import LATIN, as_latin, lettered

_MOST_PARTS = 5  # between dashes, in one name
_LONGEST = 60  # characters of a word
# After a dash these go on with the name before them: IL-2 is not IL, nor IFN-γ IFN.
_DESIGNATOR = re.compile(rf"\d.*|[{''.join(LATIN)}]\w{{0,2}}|[A-Za-z]\d*|[IVX]+|[ivx]+")
_PREFIX = re.compile(r"(?:si|sh|sg|rh|rm|pp|[phmr])(?=[A-Z])|δ")  # phospho-, siRNA, the species, a deletion
_CASELESS_PREFIX = re.compile(r"si|sh|sg|rh|[phmδ]")
_SUBSTITUTION = re.compile(r"(?<=\w\w)(?i:[acdefghiklmnpqrstvwy]\d{2,4}[acdefghiklmnpqrstvwyx])$")
_ALLELE = re.compile(r"(?<=\w\w)(?:δ.*|(?i:c?ko|wt|flox|null|rnai|cre(?:er|ert2)?))$|(?<=\d)(?:p|fl)$")  # or yeast's -p
_RESIDUE = "(?:ala|arg|asn|asp|cys|gln|glu|gly|his|ile|leu|lys|f?met|phe|pro|ser|thr|trp|tyr|val)"
_PEPTIDE = re.compile(rf"(?:.*-)?{_RESIDUE}-(?:{_RESIDUE}(?:-.*)?|trna.*)")  # Met-tRNA and Gly-Met have no MET
_HISTONE_MARK = re.compile(r"(?i:(h[134]|h2[ab])[krst]\d+(?:me|ac|ub|ph|p|cr)?\d?)")


class Reading(NamedTuple):
    """A part of a word that may be a name, or the first or last word of one."""

    bones: str  # as `spelling.skeleton` gives them
    at_start: bool
    at_end: bool
    uncut: str = ""  # with its affixes, if any came off

    @property
    def key(self) -> str:
        """What an index lists it under."""
        return as_latin(self.bones)


def _without_affixes(bones: str, caseless: bool) -> Iterator[tuple[int, int]]:
    prefix = (_CASELESS_PREFIX if caseless else _PREFIX).match(bones)
    starts = (0, prefix.end()) if prefix else (0,)
    ends = [len(bones), *(suffix.start() for suffix in (_SUBSTITUTION.search(bones), _ALLELE.search(bones)) if suffix)]
    if bones[-1] == "s" and len(bones) > 3:
        ends.append(len(bones) - 1)
    return ((start, end) for start in starts for end in ends if end - start >= 2 or end - start == len(bones))


def readings(key: str) -> Iterator[Reading]:
    """The readings of a word's key, which has lost its case if it is long."""
    parts, caseless = lettered(key).split("-"), len(key) >= CASELESS_FROM
    if len(parts) > 1 and _PEPTIDE.fullmatch(key):
        parts = ["".join(parts)]
    for end in range(1, len(parts) + 1 if len(key) <= _LONGEST else 0):
        if end < len(parts) and _DESIGNATOR.fullmatch(parts[end]):
            continue
        for start in range(max(end - _MOST_PARTS, 0), end):
            if bones := "".join(parts[start:end]):
                for first, last in _without_affixes(bones, caseless):
                    whole_end = last == len(bones)
                    yield Reading(
                        bones[first:last],
                        start + first == 0,
                        whole_end and end == len(parts),
                        bones if first or not whole_end else "",
                    )
                if mark := _HISTONE_MARK.fullmatch(bones):
                    yield from (Reading(f"{kind}{mark[1]}", False, False) for kind in ("", "histone"))
