"""An annotated article cut into paragraphs, as the formats that carry their text need it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from protdex.indexer.article import Section
from protdex.indexer.native.ranges import leftmost_longest
from protdex.indexer.text.words import code_points
from protdex.lookup.mentions.results import Annotated, Mention

_BLANK_LINE = re.compile(r"(?>\r\n|\r|\n)(?:[ \t]*(?>\r\n|\r|\n))+")


class Passage(NamedTuple):
    """A paragraph, a heading or a table cell. Offsets count code points into the article's text."""

    start: int
    text: str
    section: Section
    mentions: list[Mention]


def apart(mentions: Sequence[Mention]) -> list[Mention]:
    """Of mentions that overlap, the leftmost and then longest, for formats that cannot nest them."""
    return [mentions[number] for number in leftmost_longest([(each.start, each.end) for each in mentions])]


def passages(annotated: Annotated) -> Iterator[Passage]:
    """An article's paragraphs with their mentions. A BioC or PubTator passage comes out where it went in."""
    article, mentions = annotated
    text, starts = article.text, [mention.start for mention in mentions]
    reach = [0, *accumulate((mention.end for mention in mentions), max)]
    offsets = code_points(np.frombuffer(article.utf8, np.uint8), np.array([offset for offset, _ in article.sections]))
    sections = dict(zip(offsets.tolist(), (section for _, section in article.sections), strict=True))
    cuts = sorted({*sections, *(found.end() for found in _BLANK_LINE.finditer(text)), len(text)})
    section: Section = "other"
    for start, end in pairwise(cut for cut in cuts if reach[bisect_left(starts, cut)] <= cut):
        section, rest = sections.get(start, section), text[start:end].lstrip("\r\n")
        if rest.strip():
            within = mentions[bisect_left(starts, start) : bisect_left(starts, end)]
            yield Passage(end - len(rest), rest.rstrip("\r\n"), section, within)
