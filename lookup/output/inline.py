"""A run of an article's text as HTML, with its marks and its superscripts."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from html import escape

from markupsafe import Markup

from protdex.lookup.search.excerpts import SentenceHit

Mark = tuple[int, int, str]  # its start, its end and the tag that opens it
SOUGHT = '<mark class="sought">'
_UNSHOWN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_SIGN = "[-+−–]"
_ALLELE = rf"(?:{_SIGN}|[^\W_]{{1,12}})"
# The text has a caret where a superscript starts, and nothing where it ends. So it is as long as they usually are.
_SUPERSCRIPT = re.compile(
    rf"\^(?:(?P<first>{_ALLELE})/(?:{_SIGN}|(?P=first)\b|(?:[a-zΔ]{{1,4}}|KO|WT|F)\b)"  # fl/fl, +/−
    rf"|[-−–]?\d+(?:\.\d+)?(?:[+−]|(?![a-z]))"  # 2+, −1, the 32 of ^32P
    rf"|{_SIGN}+|[^\W_]+(?:#\d+)?|\([^()\s]{{1,20}}\)|[^\w\s(^])"
)


def _pieces(text: str, start: int, end: int, raised: Sequence[tuple[int, int]]) -> Iterator[str]:
    for caret, stop in raised[max(bisect_right(raised, (start, 0)) - 1, 0) : bisect_right(raised, (end, 0))]:
        if stop > start:
            yield escape(text[start : max(caret, start)], False)
            if script := text[max(caret + 1, start) : min(stop, end)]:
                yield f"<sup>{escape(script, False)}</sup>"
            start = min(stop, end)
    yield escape(text[start:end], False)


def inline(text: str, marks: Sequence[Mark] = (), offset: int = 0) -> Markup:
    """Escaped text that starts at an offset, with marks that rise. One that overlaps the last is cut to fit."""
    text, parts, done = _UNSHOWN.sub(" ", text), list[str](), 0
    raised = [found.span() for found in _SUPERSCRIPT.finditer(text)] if "^" in text else []
    for start, end, tag in marks:
        start, end = max(start - offset, done), max(end - offset, done)
        if start < end:
            parts += *_pieces(text, done, start, raised), tag, *_pieces(text, start, end, raised), "</mark>"
            done = end
    return Markup("".join([*parts, *_pieces(text, done, len(text), raised)]))


def sentence(found: SentenceHit) -> Markup:
    """A sentence of a search, with its mentions marked."""
    return inline(found.sentence, [(start, end, SOUGHT) for start, end in found.marks], found.start)
