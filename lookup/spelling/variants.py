"""Whether some words spell a name, whatever the dashes, spaces, Greek letters, plural or compound around it."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Protocol

from protdex.indexer.text.words import CASELESS_FROM
from protdex.lookup.spelling.keys import LATIN, as_latin, form_key, skeleton_of, stretches
from protdex.lookup.spelling.word_parts import WordPart, word_parts

_GREEK = "".join(LATIN)
# Where a space may come although the name has none: IL 2, IFN γ, TGF β1 for TGFB1.
_SEAM = re.compile(rf"(?<=\d)(?=[^\d.])|(?<=[^\d.])(?=\d)|(?=[{_GREEK}])|(?<=[{_GREEK}])|(?<=\w{{3}})(?=[A-Z]\d*$)")
_NUMBERED = re.compile(r"(.*[^\W\d]{2}[- ]?)([2-9]|[1-9]\d)")
MOST_WORDS = 14  # in a form
_SIBLINGS = 4  # how far apart the numbers in ERK1/2 or Smad1/5 can be


class KnownWords(Protocol):
    """What decides whether a word is a name with an affix, or a word in its own right."""

    def is_english(self, word: str) -> bool:
        """Whether a word in lower case is English."""

    def symbols(self, key: str) -> list[str]:
        """The approved gene symbols that have a `name_key`."""


class NamePattern:
    """A name as a pattern that each of its spellings fits."""

    def __init__(self, text: str, listed: str = "") -> None:
        """`listed` is the skeleton of the name that this pattern is a list of, as `ERK1 2` is of ERK2."""
        self.text, self._listed, parts = text, listed, stretches(text)
        self.skeleton = "".join(parts)
        self.latin = as_latin(self.skeleton)
        self._breaks = set(accumulate(map(len, parts)))
        self._case_free = any(map(str.isdigit, self.skeleton))

    @cached_property
    def cuts(self) -> list[int]:
        """The offsets in the skeleton, rising, at which one word of a form can end."""
        seams = () if self._listed else (seam.start() for seam in _SEAM.finditer(self.skeleton))
        return sorted(self._breaks.union(seams) - {0})

    @cached_property
    def in_lists(self) -> list["NamePattern"]:
        """The name as the last of a list: ERK2 as `ERK1 2`, since the strict rule does not see the slash."""
        if self._listed or not (numbered := _NUMBERED.fullmatch(self.text)):
            return []
        stem, last = numbered[1], int(numbered[2])
        lists = [f"{first} {last}" for first in range(max(last - (_SIBLINGS if last < 10 else 1), 1), last)]
        lists += [f"1 {middle} {last}" for middle in range(2, last) if last < 10]
        return [NamePattern(stem + each, listed=self.skeleton) for each in lists]

    def _case_fits(self, part: WordPart, offset: int, caseless: bool) -> bool:
        """Case is free with a digit, in a long word, for Greek, and for a lower-case name's first letter."""
        skeleton = part.skeleton
        if offset == 0 and self.skeleton[:2].islower():
            skeleton = skeleton[0].lower() + skeleton[1:]
        pairs = zip(self.skeleton[offset:], skeleton, strict=False)
        return self._case_free or caseless or all(a == b or a in LATIN or b in LATIN for a, b in pairs)

    def _may_part(self, offset: int, before: str, after: str, known: KnownWords) -> bool:
        """`IL 2` is IL2, but `at 2` is not AT2, nor `p = 53` p53, nor `TNF a` TNFα."""
        if after == "a" and self.skeleton[offset] != "a":
            return False
        if offset in self._breaks:
            return True
        if not (
            before[-1].isalpha()
            and before[-1].isascii()
            and (after[0].isdigit() or (after[0].isascii() and self.skeleton[offset].isascii()))
        ):
            return True
        is_symbol = before.isupper() or (len(before) > 2 and not known.is_english(before.lower()))
        return after[0].isdigit() and len(before) > 1 and is_symbol

    def spelled_by(self, words: Sequence[str], known: KnownWords, offset: int = 0, so_far: str = "") -> str | None:
        """The skeleton as words with these keys write it, if they spell the name."""
        word, last = words[0], len(words) == 1
        caseless = len(word) >= CASELESS_FROM
        for part in word_parts(word):
            end = offset + len(part.skeleton)
            fits = self.latin.startswith(part.key, offset) and (offset == 0 or part.at_start)
            if not (fits and (end == len(self.latin) if last else part.at_end and end in self.cuts[:-1])):
                continue
            if not self._case_fits(part, offset, caseless) or (
                offset and not self._may_part(offset, so_far, part.skeleton, known)
            ):
                continue
            if self._listed and any(offset < cut < end for cut in self.cuts if self.skeleton[cut - 1].isdigit()):
                continue  # CD24 is not CD2/4
            if part.uncut and _is_a_word_itself(part, caseless, known):
                continue
            skeleton = so_far + part.skeleton
            if not last and (whole := self.spelled_by(words[1:], known, end, skeleton)):
                return whole
            if last and form_key(skeleton) == form_key(self.skeleton):
                return self._listed or skeleton
        return None


def _is_a_word_itself(part: WordPart, caseless: bool, known: KnownWords) -> bool:
    """SHANK1 is not sh-ANK1, nor Ctss a plural of Cts; but pERK is ERK, and its case tells it from PERK."""
    key = form_key(part.uncut)
    symbols = known.symbols(key)
    if part.uncut == part.skeleton + "s":
        return not caseless and part.uncut in symbols
    return bool(symbols or known.is_english(key)) if caseless else part.uncut in map(skeleton_of, symbols)
