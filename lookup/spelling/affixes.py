"""What authors put before or after a name without changing which gene it is."""

import re
from collections.abc import Iterator

_KNOCKDOWNS = "si|sh|sg"
_PLAIN_PREFIXES = f"{_KNOCKDOWNS}|rh|[phm]"  # also recombinant, phospho-, human and mouse
_PREFIXES = f"{_PLAIN_PREFIXES}|rm|pp|r"
# Other species, soluble, an antibody and so on. These fit many names by chance, so they only offer genes to a model.
_DOUBTFUL_PREFIXES = "ds|hu|ca|dn|[dxzsα]|At|Os|Sc|Sp|Ce|Dm|Hs|Mm|Pf|Tb|Tg|Ec"
_SUBSTITUTION = r"[ACDEFGHIKLMNPQRSTVWY]\d{2,4}[ACDEFGHIKLMNPQRSTVWYX]"
_ALLELES = "c?KO|WT|flox|null|RNAi|[Cc]re(?:ERT?2?)?"
_AFTER_DIGIT = r"(?<=\d)(?:p|fl)"  # yeast's proteins, and floxed alleles

_PREFIX, _CASELESS_PREFIX = re.compile(f"(?:{_PREFIXES})(?=[A-Z])|δ"), re.compile(f"{_PLAIN_PREFIXES}|δ")
_SUFFIXES = (
    re.compile(rf"(?<=\w\w)(?i:{_SUBSTITUTION})$"),
    re.compile(rf"(?<=\w\w)(?:δ.*|(?i:{_ALLELES}))$|{_AFTER_DIGIT}$"),
)
_DESCRIPTORS = re.compile(
    r"^(?:(?i:human|mouse|murine|rat|yeast|drosophila|zebrafish|anti|phospho|p|pro|pre|recombinant|endogenous|cleaved"
    r"|mutant|wild-type|total|c)[ ‐-])+|(?:[ ‐-](?:genes?|proteins?|mRNA|kinase|family|complex|subunit|antigen))+$"
)
_MARK_BEFORE = re.compile(f"(?:{_PREFIXES}|{_DOUBTFUL_PREFIXES})(?=[A-Z])|[Δ∆]")
_MARK_AFTER = re.compile(rf"(?<=\w\w)(?:[‐-]?(?:{_SUBSTITUTION}|[Δ∆].*|{_ALLELES})|{_AFTER_DIGIT})$")
HISTONE_MARK = re.compile(r"(?i:(h[134]|h2[ab])[krst]\d+(?:me|ac|ub|ph|p|cr)?\d?)")
_MODIFIED_HISTONE = re.compile(r"(H[34]|H2[AB])[KRST]\d+(?:me|[Aa]c|ub|ph|cr)\d?")
_KNOCKDOWN = re.compile(rf"(?:{_KNOCKDOWNS})(?=[A-Z]\w\w)|[Δ∆](?=\w\w\w)")
# Whether a word may be a name with marks, by a test that is quick on many words at once.
MAY_HAVE_MARKS = re.compile(
    r"(?:si|sh|sg|[phmΔ∆])[A-Z]\w\w|Δ\w{3}|\w{3,}(?:[A-Z]\d{2,4}[A-Z]|[Δ∆]|\dp)$|H[234]\w?[KRS]\d"
)
_ISOFORM = re.compile(r"(.*\w\d)(?:[‐-]?(?:[A-Za-z]|I{1,3}|v\d+))|(.*\w\w)[ ‐-]?(?:alpha|beta|[αβ])\d?")


def without_affixes(skeleton: str, caseless: bool) -> Iterator[tuple[int, int]]:
    """The start and end of each part of a word's skeleton that is left without a prefix, a suffix, both or neither."""
    prefix = (_CASELESS_PREFIX if caseless else _PREFIX).match(skeleton)
    starts = (0, prefix.end()) if prefix else (0,)
    ends = [len(skeleton), *(found.start() for suffix in _SUFFIXES if (found := suffix.search(skeleton)))]
    if skeleton[-1] == "s" and len(skeleton) > 3:
        ends.append(len(skeleton) - 1)
    return ((start, end) for start in starts for end in ends if end - start >= 2 or end - start == len(skeleton))


def without_descriptors(name: str) -> str:
    """A name without the words that only describe it: `Shh` for `human Shh protein`."""
    return name if name.isalnum() else _DESCRIPTORS.sub("", name) or name


def _without_mark_after(name: str) -> str:
    # Half of all names end in a digit, which only a deletion and CreERT2 do among the marks.
    if name[-1:].isdigit() and name.isascii() and "reER" not in name:
        return name
    found = _MARK_AFTER.search(name, 2)
    return name[: found.start()] + name[found.end() :] if found else name


def without_marks(name: str) -> list[str]:
    """What may be left of a name without a plural, or the marks of a reagent, an allele or a modification."""
    left = [f"histone {histone[1]}"] if (histone := HISTONE_MARK.fullmatch(name)) else []
    left.append(_without_mark_after(name))
    if (before := _MARK_BEFORE.match(name)) and len(rest := name[before.end() :]) > 1:
        left += rest, _without_mark_after(rest)
    if len(name) > 3 and name[-1] == "s":
        left.append(name[:-1])
    return left


def without_sure_marks(name: str) -> str:
    """A name without the marks that only a gene's name takes: of a knockdown, an allele or a histone's modification."""
    if histone := _MODIFIED_HISTONE.fullmatch(name):
        return f"histone {histone[1]}"
    before = _KNOCKDOWN.match(name)
    core = _without_mark_after(name[before.end() :] if before else name)
    return core if len(core) > 2 and name != f"{core}p" else name


def without_isoform(name: str) -> str:
    """A name without a last letter or numeral that may tell one of its gene's products: `LC3` for `LC3-II`."""
    found = _ISOFORM.fullmatch(name)
    return found[1] or found[2] if found else name
