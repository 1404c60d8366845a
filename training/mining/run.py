"""From an index to a catalog and a dictionary (Shi and Campagne, Figure 3), by contexts alone or by the verdicts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from protdex.indexer.native.types import I64
from protdex.indexer.pool import Workers
from protdex.indexer.scan import scan_index
from protdex.indexer.store.snapshot import Snapshot
from protdex.lookup.stored.index_mentions import IndexMentions
from protdex.training.gold.formats import PROTEIN
from protdex.training.mining.catalog import CatalogRow, Cataloguer, catalog_row, combined_score
from protdex.training.mining.name_filters import ENGLISH, faults, is_malformed
from protdex.training.mining.stored_names import SegmentProteins
from protdex.training.mining.votes import Key, Votes, articles_against

Method = Literal["full", "paper"]
OUTVOTED, MALFORMED, WEAK = "lost the vote", "a list, fragment, allele or reagent", "too little evidence"
INFREQUENT = "too infrequent or too long for the catalog"

_ENGLISH_ARTICLES = 5  # that must vote for an English word
_FEWEST_MENTIONS = 3  # of a name that never has a gene
_AT_ONCE = 100_000  # names


class MinedName(NamedTuple):
    """A row of the dictionary, with its evidence in numbers of articles."""

    name: str
    articles: int  # that voted: where it was scored, or by default where it occurs
    share: float  # of them in which it is a protein
    by_contexts: int
    by_tagger: int
    by_definition: int
    confidence: float  # that it is a protein in one more article, by Laplace's rule of succession


class Verdict(NamedTuple):
    """Whether a name went into the dictionary, and if not, which step dropped it."""

    key: Key
    evidence: MinedName
    dropped: str | None


@dataclass
class Mining:
    """One run of the mining method. Read `catalog` to its end, and then `verdicts`."""

    snapshot: Snapshot
    cataloguer: Cataloguer
    mentions: IndexMentions | None  # none for the published method
    workers: Workers
    votes: defaultdict[Key, Votes] = field(default_factory=lambda: defaultdict(Votes))
    removed: Counter[tuple[str, Key]] = field(default_factory=Counter)  # articles, by step and term

    def catalog(self, chosen: I64 | None = None) -> Iterator[CatalogRow]:
        """The catalog's rows for all articles, or for some."""
        return self._by_contexts(chosen) if self.mentions is None else self._by_verdicts(self.mentions, chosen)

    def _by_contexts(self, chosen: I64 | None) -> Iterator[CatalogRow]:
        for part in scan_index(self.snapshot, self.cataloguer, self.workers, chosen):
            self.removed.update({(step, " ".join(keys)): count for (step, keys), count in part.removed.items()})
            for entry, keys in zip(part.entries, part.keys, strict=True):
                votes = self.votes[" ".join(keys)]
                votes.spelled(entry.term)
                votes.scored += 1
                votes.by_contexts += entry.score > 0
            yield from part.entries

    def _by_verdicts(self, mentions: IndexMentions, chosen: I64 | None) -> Iterator[CatalogRow]:
        """A name that is too infrequent in an article for the catalog still gets that article's vote."""
        parameters = self.cataloguer.parameters
        for number in range(len(self.snapshot.segments)):
            for name in SegmentProteins(mentions, number, chosen).names(self.cataloguer.model):
                words = tuple(name.key.split())
                if step := self.cataloguer.exclusions.step(words):
                    self.removed[step, name.key] += 1
                    continue
                votes = self.votes[name.key]
                votes.spelled(name.spelling)
                votes.by_contexts += combined_score(name.sums, parameters.penalty) > 0
                votes.by_tagger += 1
                votes.with_gene += bool(name.symbol)
                votes.by_definition += name.is_defined
                votes.mentions += name.frequency
                if name.frequency < parameters.frequency or len(words) > parameters.longest:
                    self.removed[INFREQUENT, name.key] += 1
                    continue
                votes.scored += 1
                row = catalog_row(name.article, name.spelling, name.frequency, name.sums, parameters.penalty)
                yield row._replace(kind=PROTEIN, symbol=name.symbol)

    def _verdict(self, key: Key, against: int, fault: str | None) -> Verdict:
        votes = self.votes[key]
        votes_for = votes.by_tagger if self.mentions else votes.by_contexts
        articles = votes_for + against
        share = votes_for / max(articles, 1)
        dropped = OUTVOTED if share < self.cataloguer.parameters.vote else fault
        if self.mentions and (not dropped or (dropped == ENGLISH and votes_for >= _ENGLISH_ARTICLES)):
            is_weak = not votes.with_gene and votes.mentions < _FEWEST_MENTIONS
            dropped = MALFORMED if is_malformed(votes.name) else WEAK if is_weak else None
        counts, confidence = (votes.by_contexts, votes.by_tagger, votes.by_definition), (votes_for + 1) / (articles + 2)
        return Verdict(key, MinedName(votes.name, articles, round(share, 3), *counts, round(confidence, 2)), dropped)

    def verdicts(self) -> Iterator[Verdict]:
        """The verdict on every name put forward. By default, every article that has a name votes on it."""
        keys = sorted(self.votes)
        against = (
            articles_against(keys, self.mentions).tolist()
            if self.mentions
            else [self.votes[key].scored - self.votes[key].by_contexts for key in keys]
        )
        for first in range(0, len(keys), _AT_ONCE):
            part = slice(first, first + _AT_ONCE)
            found = faults([self.votes[key].name for key in keys[part]], self.cataloguer.parameters.shortest)
            yield from map(self._verdict, keys[part], against[part], found)


def dictionary_of(verdicts: Iterable[Verdict]) -> list[MinedName]:
    """The names that were kept, best attested first."""
    return sorted((each.evidence for each in verdicts if not each.dropped), key=lambda row: -row.articles * row.share)
