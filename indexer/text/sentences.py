"""Where sentences end."""

import numpy as np

from protdex.indexer.native.bits import between, load8, lowest_bit, wide, without_lowest
from protdex.indexer.native.kernels import inline, kernel
from protdex.indexer.native.types import I64, U8, U32
from protdex.indexer.text.words import LETTER, SPACE, character_at, character_kinds

SHORTEST = 40  # characters; Shi and Campagne's m
LONG_LINE = 200  # characters; text that is mostly on longer lines has a paragraph on each line

# Words before a dot that does not end a sentence. Each has 8 bytes at most.
ABBREVIATIONS = (
    "al approx ca Cat cat cf Cf Co Corp cv Dr Drs e.g E.g eg Eq eq Eqs eqs Eqn Fig fig FIG Figs figs i.e I.e ie Inc "
    "Ltd Mr Mrs Ms No no Nos nos Prof pv Ref ref Refs refs resp sp spp ssp St subsp Supp Suppl suppl Tab var viz "
    "Vol vol vs Vs"
)
_PACKED = np.array([int.from_bytes(word.encode(), "little") for word in ABBREVIATIONS.split()])
_LF, _CR, _DOT, _DASH = 10, 13, 46, 45


@inline
def _before(mask: int, bit: int) -> int:
    return mask & ~(-1 << bit) if bit < 64 else mask


@inline
def _has_characters(text: U8, start: int, end: int, wanted: int) -> bool:
    """Whether the bytes hold so many characters, with CR LF as one."""
    if end - start >= 4 * wanted:
        return True
    count = 0
    for at in range(start, end):
        count += text[at] & 0xC0 != 0x80 and (text[at] != _CR or text[at + 1] != _LF)
        if count >= wanted:
            return True
    return False


@inline
def _mostly_long_lines(text: U8, start: int, end: int) -> bool:
    line, balance = start, 0
    for base in range(start, end, 64):
        breaks = between(text, base, _LF, _LF) | between(text, base, _CR, _CR)
        breaks = _before(breaks, end - base)
        while breaks:
            at = base + lowest_bit(breaks)
            breaks = without_lowest(breaks)
            balance += at - line if _has_characters(text, line, at, LONG_LINE + 1) else line - at
            line = at + 1
    return balance > 0


@inline
def _skip_spaces(text: U8, kinds: U8, at: int, within_line: bool) -> int:
    while True:
        point, after = character_at(text, at)
        if kinds[point] != SPACE or (within_line and (point == _LF or point == _CR)):
            return at
        at = after


@inline
def _after_abbreviation(text: U8, kinds: U8, dot: int, abbreviations: I64) -> bool:
    start = dot
    while start > 0 and dot - start < 8:
        byte = text[start - 1]
        if byte != _DOT and byte != _DASH and (byte >= 0x80 or kinds[byte] < LETTER):
            break
        start -= 1
    word, found = load8(text, start) & ~(-1 << 8 * (dot - start)) if dot - start < 8 else 0, False
    for abbreviation in abbreviations:
        found |= abbreviation == word
    return found


@inline
def _is_plain_word(text: U8, kinds: U8, start: int) -> bool:
    """Only a to z and dashes: `coli` and `coli-derived`, but not `p21`, `mRNA` or `let-7`."""
    at = start
    while 97 <= text[at] <= 122 or (text[at] == _DASH and at > start):
        at += 1
    return at > start and kinds[character_at(text, at)[0]] < LETTER


@inline
def _ends_sentence(text: U8, kinds: U8, start: int, stop: int, abbreviations: I64) -> bool:
    following = _skip_spaces(text, kinds, stop + 1, False)
    if following == stop + 1 or not _has_characters(text, _skip_spaces(text, kinds, start, False), stop + 1, SHORTEST):
        return False
    return text[stop] != _DOT or not (
        _is_plain_word(text, kinds, following) or _after_abbreviation(text, kinds, stop, abbreviations)
    )


@kernel
def _find_cuts(text: U8, kinds: U8, articles: I64, forced: I64, abbreviations: I64, opened: I64, cuts: U32) -> int:
    """A closing bracket takes back the cuts made since its opening one, so a bracket left open hides nothing."""
    cuts[0] = 0
    count, article, every_line = 1, 0, False
    for part in range(len(forced) - 1):
        start, end, depth = forced[part], forced[part + 1], 0
        if start == articles[article]:
            article += 1
            every_line = _mostly_long_lines(text, start, articles[article])
        for base in range(start, end, 64):
            marks = between(text, base, _LF, _LF) | between(text, base, _CR, _CR) | between(text, base, 40, 41)
            for byte in (33, 46, 59, 63, 91, 93):  # ! . ; ? [ ]
                marks |= between(text, base, byte, byte)
            marks = _before(marks, end - base)
            while marks:
                at = base + lowest_bit(marks)
                marks = without_lowest(marks)
                byte, cut = text[at], False
                if byte == _LF or byte == _CR:
                    following = text[_skip_spaces(text, kinds, at + 1, True)]
                    if byte == _LF or text[at + 1] != _LF:
                        cut = every_line or following == _LF or following == _CR
                    if cut:
                        depth = 0
                elif byte == 40 or byte == 91:
                    opened[min(depth, len(opened) - 1)] = count
                    depth += 1
                elif byte == 41 or byte == 93:
                    if depth:
                        depth -= 1
                        count = min(count, opened[min(depth, len(opened) - 1)])
                else:
                    cut = _ends_sentence(text, kinds, wide(cuts[count - 1]), at, abbreviations)
                if cut and at + 1 < end:
                    cuts[count] = at + 1
                    count += 1
        cuts[count] = end
        count += 1
    return count


def sentence_cuts(text: U8, articles: I64, paragraphs: I64) -> U32:
    """Rising byte offsets, from 0 to the end, that cut articles into sentences and stretches without words.

    `articles` has the start of each article and then the end of the last; each article ends in a line break.
    `paragraphs` has further offsets at which a paragraph must start.
    """
    forced = np.array(sorted({*articles.tolist(), *paragraphs.tolist()}))
    cuts = np.empty(len(text) + 1, np.uint32)
    return cuts[: _find_cuts(text, character_kinds(), articles, forced, _PACKED, np.empty(32, np.int64), cuts)]
