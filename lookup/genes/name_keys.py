"""The keys under which a gene table lists a name, and the looser ones under which a name in a text is sought."""

import re
import struct
import zlib
from enum import IntEnum
from functools import lru_cache

from protdex.indexer.text.words import CASELESS_FROM
from protdex.lookup.spelling.affixes import without_descriptors, without_isoform, without_marks
from protdex.lookup.spelling.keys import as_latin, form_key, lettered, skeleton_of

_BETWEEN_DIGITS = re.compile(r"[-‐–/ ,:](?<=\d.)[-‐–/ ,:]*(?=\d)")
_BREAK = re.compile(r"[\W_]+")
_GAP = re.compile(r"[\s/]")
# IL 2, IFN γ, I kappa B
_SPACED_SYMBOL = re.compile(
    r"(?:[A-Z][A-Za-z]*[A-Z]|[A-Za-z-]{5,}) (?:\d|[α-ω]|alpha|beta|gamma)\w{0,2}"
    r"|[A-Z]+[ -]?(?:alpha|beta|gamma|kappa) [A-Z\d]{1,2}"
)
_PIECE = re.compile(r"\d+|[α-ω]|[^\W\dα-ω_]+")
_LONG_PIECE = re.compile(r"[A-Za-z]{4}|\d{4}")
_ROMAN = {
    numeral: str(number)
    for number, numeral in enumerate(
        ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii"], 1
    )
}
_EMPTY_WORDS = frozenset(
    ["the", "of", "and", "for", "protein", "subunit", "type", "family", "member", "homolog", "gene", "chain", "isoform"]
)
# A key's hash, its `Match`, the three of `written_as`, and whether a listed name needs a break to fit.
SOUGHT_KEY = struct.Struct("6q")


class Match(IntEnum):
    """How a name in a text leads to a listed one, from the closest way to the loosest."""

    AS_WRITTEN = 0
    WITHOUT_DESCRIPTORS = 1  # human Shh protein
    WITHOUT_MARKS = 2  # pERK, BRAFV600E, actins
    IN_ANY_ORDER = 3  # β-actin for "actin beta"
    WITHOUT_ISOFORM = 4  # LC3-II
    BY_DEFINITION = 5  # through the other half of an abbreviation's definition; that half's own match is added


_UNMARKED = Match.AS_WRITTEN, Match.WITHOUT_DESCRIPTORS


class Case(IntEnum):
    """How a name uses capitals."""

    UPPER = 0
    TITLE = 1
    LOWER = 2
    MIXED = 3  # TnT
    PREFIXED = 4  # mTOR, pKa


@lru_cache(1 << 16)
def gene_key(name: str) -> str:
    """What all spellings of a gene's name share. CD3/4 is not CD34, and Nkx2-5 is Nkx2.5."""
    return form_key(skeleton_of(name if name.isalnum() else _BETWEEN_DIGITS.sub(".", name)))


def unordered_key(name: str) -> str:
    """The sorted words of a name that has real words, without empty ones and with Roman numerals as digits."""
    if " " not in name and name.isascii() and not _LONG_PIECE.search(name):  # most symbols, told quickly
        return ""
    words = _PIECE.findall(lettered(name))
    if len(words) < 2 or (" " not in name and max(map(len, words)) < 4):
        return ""
    words = as_latin(" ".join(words)).split(" ")
    kept = [word[:-1] if len(word) > 4 and word[-1] == "s" else _ROMAN.get(word, word) for word in words]
    return "~" + " ".join(sorted([word for word in kept if word not in _EMPTY_WORDS]))


def key_hash(key: str) -> int:
    """A key as 40 bits."""
    encoded = key.encode("utf-8", "replace")
    return zlib.crc32(encoded) << 8 | zlib.adler32(encoded) % 251


@lru_cache(1 << 16)
def case_of(name: str) -> Case:
    """The case of a name's Latin letters."""
    letters = name if name.isascii() else name.encode("ascii", "ignore").decode()
    if letters.isupper():
        return Case.UPPER
    if letters == letters.lower():
        return Case.LOWER
    letters = letters.lstrip("0123456789- ")
    return Case.PREFIXED if letters[0].islower() else Case.TITLE if letters[1:].islower() else Case.MIXED


def depends_on_case(name: str) -> bool:
    """Whether a name is another word in any other case, as pKa is not PKA and eGFR is not EGFR."""
    return len(name) < CASELESS_FROM and name.isalpha() and case_of(name) == Case.PREFIXED


def written_as(name: str) -> tuple[int, int, int]:
    """What a table keeps of how a name is written: a byte of the hash of its skeleton, its case and its breaks."""
    skeleton = skeleton_of(name)
    breaks = 0 if name.isalnum() else min(len(_BREAK.findall(name)), 7)
    return zlib.crc32(skeleton.encode("utf-8", "replace")) & 0xFF, case_of(skeleton), breaks


def _readings(name: str, loosely: bool) -> list[tuple[str, Match]]:
    """What a name may be read as, from the closest way to the loosest. A reading may come several times."""
    core, readings = without_descriptors(name), [(name, Match.AS_WRITTEN)]
    if core != name:
        readings.append((core, Match.WITHOUT_DESCRIPTORS))
    for each in without_marks(core):
        if each != core:
            readings.append((each, Match.WITHOUT_MARKS))
    if loosely and (stem := without_isoform(core)) != core:
        readings.append((stem, Match.WITHOUT_ISOFORM))
    return readings


@lru_cache(1 << 17)
def sought_keys(name: str, loosely: bool) -> bytes:
    """Each key to seek a name under, as a `SOUGHT_KEY`.

    Only `loosely` is a name sought with its words in any order, or without its isoform.
    """
    found: dict[str, bytes] = {}
    for text, match in _readings(name, loosely):
        written = written_as(text)
        if (key := gene_key(text)) and key not in found:
            # A space joins two words into a name only where the listed name has a break too, so `at 1` is not AT1.
            needs_break = not text.isalnum() and bool(_GAP.search(text)) and not _SPACED_SYMBOL.fullmatch(text)
            found[key] = SOUGHT_KEY.pack(key_hash(key), match, *written, needs_break)
        if loosely and match in _UNMARKED and len(key := unordered_key(text)) > 3:
            found.setdefault(key, SOUGHT_KEY.pack(key_hash(key), Match.IN_ANY_ORDER, *written, False))
    return b"".join(found.values())


def minds_case(query: str) -> bool:
    """Whether case matters in a query. It is free with a digit, with a Greek letter and in a long name."""
    wanted = skeleton_of(query)
    return len(wanted) < CASELESS_FROM and wanted.isalpha() and wanted.isascii()


def case_fits(query: str, name: str) -> bool:
    """Whether a spelling has the query's case. A lower-case query may have a capital first."""
    wanted, written = skeleton_of(query), skeleton_of(name)
    if not minds_case(query) or not written.isascii():
        return True
    return wanted in written or (wanted.islower() and wanted in written[0].lower() + written[1:])
