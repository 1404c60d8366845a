"""The vote across articles: in how many that have a name is it a protein?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from protdex.indexer.native.ranges import pack_pairs, range_of, unpack_pairs
from protdex.indexer.native.types import I64
from protdex.lookup.genes.dictionary import Dictionary
from protdex.lookup.stored.index_mentions import IndexMentions
from protdex.training.mining.stored_names import SegmentProteins

Key = str  # the keys of a name's words, with spaces between: equal for names that the strict rule takes as one


@dataclass(slots=True)
class Votes:
    """The evidence for one name, in numbers of articles."""

    name: str = ""  # the spelling of most of them, if one has a majority
    lead: int = 0
    scored: int = 0  # where the catalog has it
    by_contexts: int = 0  # where its Sc is above 0
    by_tagger: int = 0  # where its verdict is a protein
    with_gene: int = 0  # where that verdict gives a gene or a family
    by_definition: int = 0  # where it is defined as that gene
    mentions: int = 0  # in all those with such a verdict

    def spelled(self, spelling: str) -> None:
        """Count one article's spelling, by Boyer and Moore's vote: a corpus has millions of names to keep this for."""
        if not self.lead:
            self.name = spelling
        self.lead += 1 if spelling == self.name else -1


def articles_against(names: Sequence[str], mentions: IndexMentions) -> I64:
    """In how many articles a look-up of all these names would report each, though the verdicts never take it there."""
    snapshot, dictionary, against = mentions.snapshot, Dictionary(names), np.zeros(len(names), np.int64)
    for number, (segment, ranges) in enumerate(snapshot.parts):
        found = dictionary.segment_matches(segment)
        pairs = pack_pairs(range_of(segment.article_starts, found.positions), found.names)
        _, positions, _ = SegmentProteins(mentions, number).places()
        agreed = np.isin(found.positions, positions)  # their lengths may differ: ERK1 is found in ERK1/2
        articles, denied = unpack_pairs(np.setdiff1d(pairs, pairs[agreed]))
        against += np.bincount(denied[ranges.hidden[articles] == 0], minlength=len(names))
    return against
