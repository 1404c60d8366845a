"""One normal spelling for the ways that people write a name."""

import re
from functools import lru_cache

from protdex.indexer.words import plain

GREEK = dict(
    zip(
        "αβγδεζηθικλμνξοπρστυφχψω",
        [
            "alpha",
            "beta",
            "gamma",
            "delta",
            "epsilon",
            "zeta",
            "eta",
            "theta",
            "iota",
            "kappa",
            "lambda",
            "mu",
            "nu",
            "xi",
            "omicron",
            "pi",
            "rho",
            "sigma",
            "tau",
            "upsilon",
            "phi",
            "chi",
            "psi",
            "omega",
        ],
        strict=True,
    )
)
_SPELLED = str.maketrans(
    GREEK
    | {letter.upper(): name.capitalize() for letter, name in GREEK.items()}
    | {
        "ß": "beta",
        "ɛ": "epsilon",
        "ĸ": "kappa",
        "∆": "Delta",
        "–": "-",
        "—": "-",
        "’": "'",
        "′": "'",
        "“": '"',
        "”": '"',
    }
)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


@lru_cache(1 << 16)
def spelled_out(text: str) -> str:
    """Text with plain dashes and quotes, and Greek letters by name."""
    return plain(text).translate(_SPELLED)


def loose(name: str) -> str:
    """What is left of a name without its case, dashes, spaces and other marks: `NF-κB` is `nfkappab`."""
    return _NOT_ALPHANUMERIC.sub("", name if name.isascii() else spelled_out(name)).lower()
