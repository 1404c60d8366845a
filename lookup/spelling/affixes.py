"""What authors put before or after a name without changing which gene it is."""

import re
from collections.abc import Iterator

_PREFIX = re.compile(r"(?:si|sh|sg|rh|rm|pp|[phmr])(?=[A-Z])|δ")  # phospho-, siRNA, the species, a deletion
_CASELESS_PREFIX = re.compile(r"si|sh|sg|rh|[phmδ]")
_SUBSTITUTION = re.compile(r"(?<=\w\w)(?i:[acdefghiklmnpqrstvwy]\d{2,4}[acdefghiklmnpqrstvwyx])$")
_ALLELE = re.compile(r"(?<=\w\w)(?:δ.*|(?i:c?ko|wt|flox|null|rnai|cre(?:er|ert2)?))$|(?<=\d)(?:p|fl)$")  # or yeast's -p
_GENERIC_END = re.compile(r"(?: (?:genes?|proteins?|mRNAs?|cDNAs?|promoters?|locus|transcripts?|mutants?|family))+$")
_GENERIC_START = re.compile(r"(?:(?:[Hh]uman|[Mm]ouse|[Mm]urine|[Rr]at|[Yy]east|[Mm]utant|wild-type|recombinant) )+")


def without_affixes(skeleton: str, caseless: bool) -> Iterator[tuple[int, int]]:
    """The start and end of each part of a word that is left without a prefix, a suffix, both or neither."""
    prefix = (_CASELESS_PREFIX if caseless else _PREFIX).match(skeleton)
    starts = (0, prefix.end()) if prefix else (0,)
    ends = [
        len(skeleton),
        *(suffix.start() for suffix in (_SUBSTITUTION.search(skeleton), _ALLELE.search(skeleton)) if suffix),
    ]
    if skeleton[-1] == "s" and len(skeleton) > 3:
        ends.append(len(skeleton) - 1)
    return ((start, end) for start in starts for end in ends if end - start >= 2 or end - start == len(skeleton))


def without_generic_words(name: str) -> tuple[int, int]:
    """The start and end of `Shh` in `human Shh protein`. A lower-case name keeps its last word: `prion protein`."""
    start, end = _GENERIC_START.match(name), _GENERIC_END.search(name)
    first, last = start.end() if start else 0, end.start() if end else len(name)
    head = name[first:last].rpartition(" ")[2]
    return first, len(name) if head.isalpha() and head.islower() else last
