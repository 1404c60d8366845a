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


_DESCRIPTORS = re.compile(
    r"^(?:(?i:human|mouse|murine|rat|yeast|drosophila|zebrafish|anti|phospho|p|pro|pre|recombinant|endogenous|cleaved"
    r"|mutant|wild-type|total|c)[ ‐-])+|(?:[ ‐-](?:genes?|proteins?|mRNA|kinase|family|complex|subunit|antigen))+$"
)
# Before a capital: phospho-, an siRNA or a guide, recombinant, soluble, an antibody, a deletion, or the species.
_MARK_BEFORE = re.compile(
    r"(?:si|sh|sg|ds|rh|rm|pp|hu|ca|dn|[phmrdxzsα]|At|Os|Sc|Sp|Ce|Dm|Hs|Mm|Pf|Tb|Tg|Ec)(?=[A-Z])|[Δ∆]"
)
_MARK_AFTER = re.compile(
    r"(?<=\w\w)(?:[‐-]?(?:[ACDEFGHIKLMNPQRSTVWY]\d{2,4}[ACDEFGHIKLMNPQRSTVWYX]|[Δ∆].*|c?KO|WT|flox|null|RNAi|[Cc]re"
    r"(?:ERT?2?)?)|(?<=\d)(?:p|fl))$"
)
HISTONE_MARK = re.compile(r"(?i:(h[134]|h2[ab])[krst]\d+(?:me|ac|ub|ph|p|cr)?\d?)")
_MODIFIED_HISTONE = re.compile(r"(H[34]|H2[AB])[KRST]\d+(?:me|[Aa]c|ub|ph|cr)\d?")
_KNOCKDOWN = re.compile(r"(?:si|sh|sg)(?=[A-Z]\w\w)|[Δ∆](?=\w{3})")
# Whether a word may be a name with marks, by a test that is quick on many words at once.
MAY_HAVE_MARKS = re.compile(
    r"(?:si|sh|sg|[phmΔ∆])[A-Z]\w\w|Δ\w{3}|\w{3,}(?:[A-Z]\d{2,4}[A-Z]|[Δ∆]|\dp)$|H[234]\w?[KRS]\d"
)
_ISOFORM = re.compile(r"(.*\w\d)(?:[‐-]?(?:[A-Za-z]|I{1,3}|v\d+))|(.*\w\w)[ ‐-]?(?:alpha|beta|[αβ])\d?")


def without_descriptors(name: str) -> str:
    """A name without the words that only describe it: `Shh` for `human Shh protein`."""
    return _DESCRIPTORS.sub("", name) or name


def without_marks(name: str) -> Iterator[str]:
    """What may be left of a name without a plural, or the marks of a reagent, an allele or a modification."""
    if histone := HISTONE_MARK.fullmatch(name):
        yield f"histone {histone[1]}"
    before = _MARK_BEFORE.match(name)
    for start in (name, name[before.end() :]) if before and len(name) > before.end() + 1 else (name,):
        yield start
        yield _MARK_AFTER.sub("", start)
    if len(name) > 3 and name[-1] == "s":
        yield name[:-1]


def without_sure_marks(name: str) -> str:
    """A name without the marks that only a gene's name takes: of a knockdown, an allele or a histone's modification."""
    if histone := _MODIFIED_HISTONE.fullmatch(name):
        return f"histone {histone[1]}"
    before = _KNOCKDOWN.match(name)
    core = _MARK_AFTER.sub("", name[before.end() :] if before else name)
    return core if len(core) > 2 and name != f"{core}p" else name


def without_isoform(name: str) -> str:
    """A name without a last letter or numeral that may tell one of its gene's products: `LC3` for `LC3-II`."""
    found = _ISOFORM.fullmatch(name)
    return found[1] or found[2] if found else name
