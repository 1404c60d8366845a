"""Filters on mined names: Shi and Campagne's (Figure 3) for short names, English words and species, and our own."""

import re
from collections.abc import Sequence

from protdex.lookup.spelling.word_lists import is_ordinary

TOO_SHORT, ENGLISH, SPECIES = "too short", "English word", "species"

# What a tagger takes for a name, and a dictionary should not have.
_MALFORMED = re.compile(
    "|".join(
        [
            # Lists and genotypes
            r"[\^;:=<>+_•\[\]{}\"“”…]|, | (and|or|is|in|by)\b|\w\w/\w\w|\w/\w{1,2}(/|$)",
            # Fragments
            r"^\W|[^\w)]$|^[^(]*\)|\([^)]*$|^[\d\W]+$|s \d+$|^\d+-?[a-z]|^\d+ |^.?[ -]?\d*.? subunits?$",
            r"^(?i:protein|factor|receptor|kinase|type|alpha|beta|gamma)\b\W*(\w{0,3}|subunits?)$",
            r"^(?i:subunit|member|like|box|domain|associated|binding|related|activated|dependent|containing|derived)\b",
            # Constructs, plasmids and antibodies
            r"^(anti|Anti|si|sh|sg|ds|mAb|MAb|wt|dn|DN|UAS|HA|GST|FLAG|Flag)[- ]?[A-Z]|^p[A-Z]|[Δ∆]|^[Aa]nti-",
            r".(?i:[gyrc]fp|cherry|tomato|loxp|flox|gal4|gcamp|cre(er|-?ert2)?$|ko$|mx\d?$)|(?i:[gyrc]fp|cherry|loxp|gcamp).[^s]",
            # Alleles, strains, residues and sequences
            r"^[a-z]{1,4}(Ex|Is|Si|Ti|Df)\d|^[a-z]{1,2}\d{2,}.?$(?<!^p\d\d)(?<!^p\d\d.)(?<!^gp\d\d)(?<!^gp\d\d\d)",
            r"^(?!CG|KIAA|A[Tt]\d)\D*\d{4,}|^[a-z]?[A-Z]{2,4}\d{3}$|^(?!CD|IL)[A-Z]{2}\d\d$|^[A-Z]\d+[A-Z]$|(?i:[acgt]{12})",
            # Substitutions and marks on histones
            r"\w\w[- ]?[A-Z]\d{2,4}[A-Z]$(?<!CD\d\d[A-Z])|^H[1-4][AB]?[KRS]\d",
        ]
    )
)


def is_malformed(name: str) -> bool:
    """Whether a name from the tagger is a list, a fragment, an allele or a reagent."""
    return bool(_MALFORMED.search(name))


def faults(names: Sequence[str], shortest: int = 3) -> list[str | None]:
    """The first filter that drops each name."""
    english, species = is_ordinary("webster", names), is_ordinary("species", names)
    return [
        TOO_SHORT if len(name) < shortest else ENGLISH if is_english else SPECIES if is_species else None
        for name, is_english, is_species in zip(names, english, species, strict=True)
    ]
