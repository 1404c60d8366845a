"""From marked text to an article.

Walking a tree in Python costs several times its parsing. So a reader writes marks into the few elements that matter,
has its parser give all the text in one call, and leaves the rest to the passes over bytes here and in `spacing`.
"""

import re
from typing import Any

from protdex.indexer.article import SECTIONS, Article
from protdex.indexer.errors import UnreadableError
from protdex.indexer.markup import spacing

# DEL is the only one-byte character that XML allows and no text uses. Unicode reserves U+FDD0 on for such inner uses.
BREAK = "\x7f"
CITATION = "\ufdd0"
SUPERSCRIPT, END_SUPERSCRIPT = "^", "\ufdd1"
_SECTION = "\ufdd2"
_CITED_YEAR = "\ufdd3"  # a citation whose link holds only the year, with the authors before it
START = {section: f"{_SECTION}{number}" for number, section in enumerate(SECTIONS)}
END = f"{_SECTION}/"  # back to the section that the matching START broke into

# The same marks once the text is squeezed.
_BREAK, _CITATION, _END_SUPERSCRIPT, _YEAR = (
    bytes([mark]) for mark in (spacing.BREAK, spacing.CITATION, spacing.END_SUPERSCRIPT, spacing.CITED_YEAR)
)
_CITATION_RUN = re.compile(
    rb"%b(?:(?:[ ,;-]|\xe2\x80[\x90-\x94]|\xe2\x88\x92|and ){0,6}%b)*+ *" % (_CITATION, _CITATION)
)
_CLOSERS = {b"(": b")", b"[": b"]", b"^": _END_SUPERSCRIPT}
_LEAD_IN = re.compile(rb"(?<=[(\[;])(?: ?(?:e\.g\.|cf\.|see|also|refs?\.?|reviewed (?:in|by))[,:]?)+$", re.IGNORECASE)
_NEEDS_NOUN = re.compile(rb"\b(?:in|by|of|from|to|with|see|following)$")
_SENTENCE_START = re.compile(rb"(?:(?<!\bal)[.?!]|%b)$" % _BREAK)
_SURNAME = rb"(?:(?:van|von|der?|den) )*[A-Z\xc3-\xc5][A-Za-z\x80-\xc5'-]+"
_AUTHORS = re.compile(
    rb"(?:\b%(name)b et al\.?|(?:(?<=[(\[])|(?<=; )|(?<=see )|(?<=e\.g\., ))%(name)b(?: (?:and|&) %(name)b)?),? ?(\()?$"
    % {b"name": _SURNAME}
)
_YEARS = re.compile(r"[12][09]\d\d[a-z]?(?:, ?(?:[12][09]\d\d)?[a-z]?\b)*(?=[);])")
_OMISSION = " […]".encode()


def citation(text: str) -> str:
    """The mark for a link to a reference. It keeps a bracket whose partner is outside the link."""
    if "(" not in text and ")" not in text:
        return _CITED_YEAR if 3 < len(text) < 6 and text[:4].isdigit() else CITATION
    unclosed = text.count("(") - text.count(")")
    if unclosed > 0:
        return f"({CITATION}" if text.startswith("(") else f"{CITATION} ({CITATION}"
    return f"{CITATION})" if unclosed else CITATION


def mark_named_citations(text: str) -> str:
    """Mark "Fos et al., 2001" in text that has no links. A year without authors before it stays."""

    def mark(year: re.Match[str]) -> str:
        before = text[max(0, year.start() - 60) : year.start()]
        return _CITED_YEAR if _AUTHORS.search(before.encode(errors="replace")) else year[0]

    return _YEARS.sub(mark, text)


def to_article(marked: bytes, source: str, **known: Any) -> Article:
    """The article of a marked text, without its citations, and with an outline from its section marks."""
    text = spacing.squeeze(marked)
    if _YEAR in text:
        text = _widen_years(text)
    if _CITATION in text:
        text = _drop_citations(text)
    utf8, starts = spacing.lay_out(text, SECTIONS.index("other"))
    if not starts:
        raise UnreadableError("holds no article text; download the full text again")
    outline = tuple([(offset, SECTIONS[number]) for offset, number in starts])
    title = next((at for at, (_, section) in enumerate(outline) if section == "title"), None)
    if title is not None:
        end = outline[title + 1][0] if title + 1 < len(outline) else len(utf8)
        known["title"] = " ".join(utf8[outline[title][0] : end].decode().split())
    return Article(utf8, source, outline=outline, **known)


def _widen_years(text: bytes) -> bytes:
    """Make "Fos et al., " a part of the citation of a year that follows it."""
    parts = text.split(_YEAR)
    for number in range(len(parts) - 1):
        part = parts[number]
        if authors := _AUTHORS.search(part, max(0, len(part) - 60)):
            parts[number] = part[: authors.start()]
            if authors[1] and parts[number + 1].startswith(b")"):
                parts[number + 1] = parts[number + 1][1:]
            elif authors[1]:
                parts[number] += b"("
    return _CITATION.join(parts)


def _drop_citations(text: bytes) -> bytes:
    parts = _CITATION_RUN.split(text)
    for number in range(1, len(parts)):
        parts[number - 1], parts[number] = _close_gap(parts[number - 1], parts[number])
    return b"".join(parts)


def _close_gap(before: bytes, after: bytes) -> tuple[bytes, bytes]:
    """The text on the two sides of a run of citations, without the punctuation that only served it."""
    spaced, enclosed = before.endswith((b" ", _BREAK)), False
    before = before.rstrip()
    if after.startswith((b")", b"]", b";")) and (lead_in := _LEAD_IN.search(before, max(0, len(before) - 30))):
        before = before[: lead_in.start()]
    while (closer := _CLOSERS.get(before[-1:])) and after.startswith(closer):
        before, after, enclosed = before[:-1].rstrip(), after[len(closer) :].lstrip(), True
    tail = max(0, len(before) - 12)
    if before.endswith((b"(", b"[", b"^")):
        return before, after.lstrip(b";, ")
    if before.endswith((b";", b",")) and after.startswith((b")", b"]", b";", b",", b".", _END_SUPERSCRIPT)):
        return before[:-1], after
    # A citation that the grammar needs leaves a trace, without which two sentences would read as one.
    is_subject = spaced and not enclosed and after[:1].islower() and _SENTENCE_START.search(before, tail)
    if is_subject or (not enclosed and _NEEDS_NOUN.search(before, tail)):
        before += _OMISSION
    hugs = after.startswith((b".", b",", b";", b":", b"?", b"!", b")", b"]", b"-", b"/", _END_SUPERSCRIPT))
    return before, after if hugs else b" " + after
