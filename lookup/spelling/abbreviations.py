"""Abbreviations that a text defines, by the method of Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from protdex.indexer.native.ranges import range_of
from protdex.indexer.native.types import U32
from protdex.indexer.text.batch import Batch

# A short form in brackets: a word or two with a capital or a digit, perhaps with more after a comma or semicolon.
_BRACKETED = re.compile(
    rb" \((?!Fig|Table|Video|Eq)((?=[^ (),;]*[A-Z0-9])[A-Za-z\xce][^\s(),;=<>]{1,11}(?: [A-Z0-9][^\s(),;]{0,2})?)"
    rb"(?:\)|[,;] (?!\d{4}))"
)
_CLAUSE_BACKWARDS = re.compile(rb"[;:?!\n]| [.,]")
_FILLERS = frozenset(b"a an and as at by for from in is of on or the to was were with".split())
_REACH = 160  # bytes before the bracket


class Definition(NamedTuple):
    """Byte offsets of a long form and of the short form in brackets after it."""

    long_start: int
    long_end: int
    short_start: int
    short_end: int


def _long_start(before: bytes, short: bytes) -> int:
    """Match the short form's characters from the right; its first must start a word. Gives -1 if they do not fit."""
    at = len(before)
    for byte in short[:0:-1]:
        at = before.rfind(byte, 0, at)
        if at < 0:
            return -1
    while (at := before.rfind(short[0], 0, at)) > 0 and before[at - 1 : at].isalnum():
        pass
    return at if at < 0 else before.rfind(b" ", 0, at) + 1


def _definitions(utf8: bytes) -> Iterator[Definition]:
    for bracket in _BRACKETED.finditer(utf8):
        end, short = bracket.start(), bracket[1].translate(None, b"-./ ^+'").lower()
        reach = max(end - _REACH, 0)
        clause = _CLAUSE_BACKWARDS.search(utf8[reach:end][::-1])
        first = end - clause.start() if clause else utf8.find(b" ", reach, end + 1) + 1 if reach else 0
        before = utf8[first:end].lower()
        start = _long_start(before, short) if len(short) > 1 else -1
        if start < 0:
            continue
        words = before[start:].split()
        fits = len(words) <= min(len(short) + 5, 2 * len(short)) and len(before) - start > len(short) + 1
        balanced = before.count(b"(", start) == before.count(b")", start)
        if fits and balanced and words[0] not in _FILLERS and bracket[1].lower() not in words:
            yield Definition(first + start, end, *bracket.span(1))


@lru_cache(1)  # the tagger and then the linker ask about the same batch
def definition_offsets(batch: Batch) -> U32:
    """A row with the four byte offsets of each `long form (SF)` in a batch, in order."""
    return np.array(list(_definitions(batch.words.utf8)), np.uint32).reshape(-1, 4)


def defined_in(batch: Batch) -> list[tuple[int, str, str]]:
    """The article, short form and long form of each definition."""
    offsets, utf8 = definition_offsets(batch), batch.words.utf8
    rows = zip(range_of(batch.article_bytes, offsets[:, 0]).tolist(), offsets.tolist(), strict=True)
    return [(article, utf8[c:d].decode(), " ".join(utf8[a:b].decode().split())) for article, (a, b, c, d) in rows]
