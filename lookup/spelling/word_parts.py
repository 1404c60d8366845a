"""The names that one word can stand for: itself, a part of a compound, or what is left without an affix."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from protdex.indexer.text.words import CASELESS_FROM
from protdex.lookup.spelling.affixes import HISTONE_MARK, without_affixes
from protdex.lookup.spelling.keys import LATIN, as_latin, lettered

_MOST_PARTS = 5  # between dashes, in one name
_LONGEST = 60  # characters of a word
# After a dash these go on with the name before them: IL-2 is not IL, nor IFN-γ IFN.
_DESIGNATOR = re.compile(rf"\d.*|[{''.join(LATIN)}]\w{{0,2}}|[A-Za-z]\d*|[IVX]+|[ivx]+")
_RESIDUE = "(?:ala|arg|asn|asp|cys|gln|glu|gly|his|ile|leu|lys|f?met|phe|pro|ser|thr|trp|tyr|val)"
_PEPTIDE = re.compile(rf"(?:.*-)?{_RESIDUE}-(?:{_RESIDUE}(?:-.*)?|trna.*)")  # Met-tRNA and Gly-Met have no MET


class WordPart(NamedTuple):
    """A part of a word that may be a name, or the first or last word of one."""

    skeleton: str  # as `skeleton_of` gives it
    at_start: bool
    at_end: bool
    uncut: str = ""  # with its affixes, if any came off

    @property
    def key(self) -> str:
        """The key that an index lists this part under."""
        return as_latin(self.skeleton)


def word_parts(key: str) -> Iterator[WordPart]:
    """The parts of a word that may be a name. `key` is the word's key, which has lost its case if it is long."""
    parts, caseless = lettered(key).split("-"), len(key) >= CASELESS_FROM
    if len(parts) > 1 and _PEPTIDE.fullmatch(key):
        parts = ["".join(parts)]
    for end in range(1, len(parts) + 1 if len(key) <= _LONGEST else 0):
        if end < len(parts) and _DESIGNATOR.fullmatch(parts[end]):
            continue
        for start in range(max(end - _MOST_PARTS, 0), end):
            if skeleton := "".join(parts[start:end]):
                for first, last in without_affixes(skeleton, caseless):
                    whole_end = last == len(skeleton)
                    yield WordPart(
                        skeleton[first:last],
                        start + first == 0,
                        whole_end and end == len(parts),
                        skeleton if first or not whole_end else "",
                    )
                if mark := HISTONE_MARK.fullmatch(skeleton):
                    yield from (WordPart(f"{kind}{mark[1]}", False, False) for kind in ("", "histone"))
