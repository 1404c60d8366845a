"""From marked text to an article.

Walking a tree in Python costs several times its parsing. So a reader writes marks into the few elements that matter,
has its parser give all the text in one call, and leaves the rest to the passes over bytes here.
"""

import re
from typing import Any

import numpy as np

from protdex.indexer.article import SECTIONS, Article, Section
from protdex.indexer.errors import UnreadableError

# DEL is the only one-byte character that XML allows and no text uses. Unicode reserves U+FDD0 on for such inner uses.
BREAK = "\x7f"
CITATION = "\ufdd0"
SUPERSCRIPT, END_SUPERSCRIPT = "^", "\ufdd1"
_SECTION = "\ufdd2"
_CITED_YEAR = "\ufdd3"  # a citation whose link holds only the year, with the authors before it
START = {section: f"{_SECTION}{number}" for number, section in enumerate(SECTIONS)}
END = f"{_SECTION}/"  # back to the section that the matching START broke into

_BREAK, _CITATION, _END_SUPERSCRIPT = BREAK.encode(), CITATION.encode(), END_SUPERSCRIPT.encode()
# A pattern finds a separator of three bytes sooner than bytes.split does.
_AT_SECTIONS, _AT_SUPERSCRIPT_ENDS = re.compile(_SECTION.encode()), re.compile(_END_SUPERSCRIPT)
_AT_CITED_YEARS = re.compile(_CITED_YEAR.encode())
# Latin and Greek letters start with the bytes C3 to CF.
_WORD_START = rb"[0-9A-Za-z\xc3-\xcf]"
_STARTS_WORD = re.compile(_WORD_START).match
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


def unmark(marked: bytes) -> list[tuple[Section, bytes]]:
    """The runs of paragraphs in each section, with blank lines between paragraphs."""
    text = _end_superscripts(_drop_citations(_widen_years(_single_spaces(marked))))
    runs: list[tuple[Section, bytes]] = []
    open_sections: list[Section] = []
    for part in _AT_SECTIONS.split(b"/" + text):
        if part[:1].isdigit() and int(part[:1]) < len(SECTIONS):
            open_sections.append(SECTIONS[int(part[:1])])
        else:
            del open_sections[-1:]
        if run := b"\n\n".join(filter(None, map(bytes.strip, part[1:].split(_BREAK)))):
            runs.append((open_sections[-1] if open_sections else "other", run))
    return runs


def to_article(marked: bytes, source: str, **known: Any) -> Article:
    runs = unmark(marked)
    if not runs:
        raise UnreadableError("holds no article text; download the full text again")
    title = b" ".join([run for section, run in runs if section == "title"]).decode().replace("\n\n", " ")
    return Article.from_utf8(runs, source, title=title, **known)


def _single_spaces(text: bytes) -> bytes:
    """One space for each run of spaces, line breaks and no-break spaces (C2 A0)."""
    codes = np.frombuffer(b" " + text, np.uint8)
    blank = codes <= ord(" ")
    no_break = (codes[:-1] == 0xC2) & (codes[1:] == 0xA0)
    blank[:-1] |= no_break
    blank[1:] |= no_break
    spaced = codes * ~blank + blank * np.uint8(ord(" "))
    return bytes(spaced[1:][~(blank[1:] & blank[:-1])].data)


def _end_superscripts(text: bytes) -> bytes:
    """A word that follows a superscript is no part of it."""
    parts = _AT_SUPERSCRIPT_ENDS.split(text)
    for number in range(1, len(parts)):
        if parts[number - 1][-1:] == b"^":
            parts[number - 1] = parts[number - 1][:-1].removesuffix(b" " if parts[number][:1] == b" " else b"")
        elif _STARTS_WORD(parts[number]):
            parts[number] = b" " + parts[number]
    return b"".join(parts)


def _widen_years(text: bytes) -> bytes:
    """Make "Fos et al., " a part of the citation of a year that follows it."""
    parts = _AT_CITED_YEARS.split(text)
    for number, part in enumerate(parts[:-1]):
        if authors := _AUTHORS.search(part, max(0, len(part) - 60)):
            parts[number] = part[: authors.start()] + (_CITATION + b" (" if authors[1] else b"")
    return _CITATION.join(parts)


def _drop_citations(text: bytes) -> bytes:
    parts = _CITATION_RUN.split(text)
    for number in range(1, len(parts)):
        before, after = parts[number - 1], parts[number]
        if before.endswith(b" (") and after.startswith((b").", b") ", b"),")):  # four times in five
            parts[number - 1], parts[number] = before[:-2], after[1:]
        else:
            parts[number - 1], parts[number] = _close_gap(before, after)
    return b"".join(parts)


def _close_gap(before: bytes, after: bytes) -> tuple[bytes, bytes]:
    """The text on the two sides of a run of citations, without the punctuation that only served it."""
    spaced, enclosed = before.endswith((b" ", _BREAK)), False
    before = before.rstrip()
    if after.startswith((b")", b"]", b";")) and (lead_in := _LEAD_IN.search(before, max(0, len(before) - 30))):
        before = before[: lead_in.start()]
    while (closer := _CLOSERS.get(before[-1:])) and after.startswith(closer):
        before, after, enclosed = before[:-1].rstrip(), after[len(closer) :].lstrip(), True
    tail = max(0, len(before) - 10)
    if before.endswith((b"(", b"[", b"^")):
        return before, after.lstrip(b";, ")
    if before.endswith((b";", b",")) and after.startswith((b")", b"]", b";", b",", b".", _END_SUPERSCRIPT)):
        return before[:-1], after
    # A citation that the grammar needs leaves a trace, without which two sentences would read as one.
    is_subject = spaced and not enclosed and after[:1].islower() and _SENTENCE_START.search(before, tail)
    if is_subject or _NEEDS_NOUN.search(before, tail):
        before += _OMISSION
    hugs = after.startswith((b".", b",", b";", b":", b"?", b"!", b")", b"]", b"-", b"/", _END_SUPERSCRIPT))
    return before, after if hugs else b" " + after
