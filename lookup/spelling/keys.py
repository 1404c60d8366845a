"""The normal spellings under which names are compared.

From strict to loose, `NF-kappa B` is `NF-κ B` when `lettered`, `NFκB` as a skeleton, `nfkb` as its `name_key`, and
`nfkappab` when `loose`. Tables and models store hashes of these, so their values must not change.
"""

import re
from functools import lru_cache

from protdex.indexer.text.words import plain

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi chi "
    "psi omega"
)
GREEK = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _GREEK_NAMES.split(), strict=True))
_LOOKALIKES = {"ß": "beta", "ɛ": "epsilon", "ĸ": "kappa", "ς": "sigma", "∆": "Delta"}
_MARKS = dict(zip("–—’′“”", "--''\"\"", strict=True))
_SPELLED = str.maketrans(
    GREEK | {letter.upper(): name.title() for letter, name in GREEK.items()} | _LOOKALIKES | _MARKS
)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")

# Greek letters that symbols write as Latin ones, as TGFB1 does for TGF-β1. The names of the others are too short to
# be told from other syllables, so they stay spelled out.
LATIN = dict(zip("αβγδεζθκλσω", "abgdezqklsw", strict=True))
_LETTERS = {GREEK[letter]: letter for letter in LATIN}
_LETTER_NAMES = re.compile("|".join(_LETTERS))
_CASELESS_LETTER_NAMES = re.compile(_LETTER_NAMES.pattern, re.IGNORECASE | re.ASCII)
_AS_LATIN = str.maketrans(LATIN)
_NOT_IN_A_NAME = re.compile(r"[\W_](?!(?<=\d\.)\d)")  # any mark but a dot between digits


@lru_cache(1 << 16)
def spelled_out(text: str) -> str:
    """Text with plain dashes and quotes, and Greek letters by name."""
    return plain(text).translate(_SPELLED)


def loose(name: str) -> str:
    """What is left of a name without its case, dashes, spaces and other marks: `NF-κB` is `nfkappab`."""
    return _NOT_ALPHANUMERIC.sub("", name if name.isascii() else spelled_out(name)).lower()


def lettered(text: str) -> str:
    """Text with each Greek letter of `LATIN` as one small letter, however it was written."""
    text = text if text.isascii() else spelled_out(text)
    if not _LETTER_NAMES.search(text.lower()):  # which is much quicker than a search that ignores case
        return text
    return _CASELESS_LETTER_NAMES.sub(lambda name: _LETTERS[name[0].lower()], text)


def stretches(name: str) -> list[str]:
    """A name's runs of letters and digits, with the dots within numbers."""
    return [part for part in _NOT_IN_A_NAME.split(lettered(name)) if part]


@lru_cache(1 << 16)
def skeleton_of(name: str) -> str:
    """A name's *skeleton*: its letters and digits in their case, without dashes and spaces. `NF-kappa B` is `NFκB`."""
    skeleton = lettered(name)
    return skeleton if skeleton.isalnum() else _NOT_IN_A_NAME.sub("", skeleton)


def as_latin(skeleton: str) -> str:
    """A skeleton in small Latin letters: `nfkb`. It keeps its length."""
    return skeleton.lower() if skeleton.isascii() else skeleton.replace("İ", "I").lower().translate(_AS_LATIN)


def form_key(skeleton: str) -> str:
    """The `name_key` of a skeleton. Aβ is not Ab, so a short one keeps its Greek."""
    return as_latin(skeleton) if len(skeleton) > 3 else skeleton.lower().replace("κ", "k")


def name_key(name: str) -> str:
    """The key that all forms of a name share."""
    return form_key(skeleton_of(name))
