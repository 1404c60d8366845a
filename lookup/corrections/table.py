"""A user's corrections, as they were written."""

import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

from protdex.indexer.errors import ProtdexError
from protdex.indexer.text.words import CASELESS_FROM
from protdex.lookup.genes.name_keys import gene_key
from protdex.lookup.spelling.keys import skeleton_of

NONE = "none"
_LONGEST = 200  # characters in a cell


def spelling_key(name: str) -> tuple[str, str]:
    """What the spellings that one correction covers share. As in the strict rule, a short name keeps its case."""
    skeleton = skeleton_of(name)
    return gene_key(name), skeleton if len(skeleton) < CASELESS_FROM else ""


class Correction(NamedTuple):
    """What a name means: a gene's symbol or identifier, or `none`. With an article's identifier it holds only there."""

    name: str
    means: str
    article: str = ""

    @property
    def subject(self) -> tuple[tuple[str, str], str]:
        """What it corrects. Of two with the same, the later holds."""
        return spelling_key(self.name), self.article.lower()

    def checked(self) -> "Correction":
        """The correction with plain spaces, or an error that says what it lacks."""
        name, means, article = (" ".join(cell.split()) for cell in self)
        if max(len(name), len(means)) > _LONGEST:
            raise ProtdexError(f"A correction's name or meaning has over {_LONGEST} characters. Give only the name.")
        if not any(map(str.isalnum, name)):
            raise ProtdexError(f"{name!r} has no letter or digit, so it cannot be corrected. Give a name such as p53.")
        if not means:
            raise ProtdexError(f"The correction of {name} does not say what it means. Give a gene, or `{NONE}`.")
        return Correction(name, NONE if means.lower() == NONE else means, article)


class Corrections:
    """Corrections that lie over the verdicts on names. One for an article outranks one for all articles."""

    def __init__(self, rows: Iterable[Sequence[str]] = ()) -> None:
        latest: dict[object, Correction] = {}
        for row in rows:
            correction = Correction(*row).checked()
            latest.pop(correction.subject, None)
            latest[correction.subject] = correction
        self._rows = tuple(latest.values())

    def __iter__(self) -> Iterator[Correction]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __add__(self, later: "Corrections") -> "Corrections":
        return Corrections([*self, *later]) if self and later else self or later

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Corrections) and self._rows == other._rows

    def __hash__(self) -> int:
        return self.fingerprint

    @cached_property
    def fingerprint(self) -> int:
        """A checksum of them all."""
        return zlib.crc32(ascii(self._rows).encode())


GivenCorrections: TypeAlias = Corrections | str | os.PathLike[str] | None
