"""The names that one word can stand for: itself, a part of a compound, or what is left without an affix."""

import re
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from protdex.indexer.words import CASELESS_FROM
from protdex.lookup.spelling import LATIN, as_latin, lettered

_MOST_PARTS = 5  # between dashes, in one name
_LONGEST = 60  # characters of a word
# After a dash these go on with the name before them: IL-2 is not IL, nor IFN-γ IFN.
_DESIGNATOR = re.compile(rf"\d.*|[{''.join(LATIN)}]\w{{0,2}}|[A-Za-z]\d*|[IVX]+|[ivx]+")
_PREFIX = re.compile(r"(?:si|sh|sg|rh|rm|pp|[phmr])(?=[A-Z])|δ")  # phospho-, siRNA, the species, a deletion
_CASELESS_PREFIX = re.compile(r"si|sh|sg|rh|[phmδ]")
_SUBSTITUTION = re.compile(r"(?<=\w\w)(?i:[acdefghiklmnpqrstvwy]\d{2,4}[acdefghiklmnpqrstvwyx])$")
_ALLELE = re.compile(r"(?<=\w\w)(?:δ.*|(?i:c?ko|wt|flox|null|rnai|cre(?:er|ert2)?))$|(?<=\d)(?:p|fl)$")  # or yeast's -p
_MAY_HAVE_AFFIX = re.compile(
    r"^[hHmprs]|δ|(?<=[A-Za-z])$(?:(?<=\d.)|(?<=[seilortxEILORTX]))|(?i:ert2)$"
)  # spares most words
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


@lru_cache(1 << 16)  # the parts of compounds repeat
def _without_affixes(bones: str, caseless: bool) -> list[Reading]:
    """The readings of some parts joined, as if they were a whole word."""
    found = [Reading(bones, True, True)]
    if not _MAY_HAVE_AFFIX.search(bones):
        return found
    prefix = (_CASELESS_PREFIX if caseless else _PREFIX).match(bones)
    ends = [len(bones), *(suffix.start() for suffix in (_SUBSTITUTION.search(bones), _ALLELE.search(bones)) if suffix)]
    if bones[-1] == "s" and len(bones) > 3:
        ends.append(len(bones) - 1)
    for start, end in product((0, prefix.end()) if prefix else (0,), ends):
        if 2 <= end - start < len(bones):
            found.append(Reading(bones[start:end], start == 0, end == len(bones), bones))
    if mark := _HISTONE_MARK.fullmatch(bones):
        found += (Reading(f"{kind}{mark[1]}", False, False) for kind in ("", "histone"))
    return found


def readings(key: str) -> list[Reading]:
    """The readings of a word's key, which has lost its case if it is long."""
    parts, caseless = lettered(key).split("-"), len(key) >= CASELESS_FROM
    if not key or len(key) > _LONGEST:
        return []
    if len(parts) == 1 or _PEPTIDE.fullmatch(key):
        return _without_affixes("".join(parts), caseless)
    found = []
    for end in range(1, len(parts) + 1):
        last = end == len(parts)
        if last or not _DESIGNATOR.fullmatch(parts[end]):
            for start in range(max(end - _MOST_PARTS, 0), end):
                for bones, at_start, at_end, uncut in _without_affixes("".join(parts[start:end]), caseless):
                    found.append(Reading(bones, at_start and not start, at_end and last, uncut))
    return [reading for reading in found if reading.bones]
