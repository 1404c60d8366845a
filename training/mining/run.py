"""From an index to a catalog and a dictionary (Shi and Campagne, Figure 3), with the tagger's names or without."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from protdex.indexer.article import Article
from protdex.indexer.native.types import I64
from protdex.indexer.pool import Workers
from protdex.indexer.scan import scan_index
from protdex.indexer.store.snapshot import Snapshot
from protdex.training.mining.catalog import CatalogPart, CatalogRow, Cataloguer
from protdex.training.mining.name_filters import ENGLISH, faults, is_malformed
from protdex.training.mining.votes import Key, ListTaggedNames, Votes, articles_with

Method = Literal["full", "paper"]
OUTVOTED, MALFORMED, WEAK = "lost the vote", "a list, fragment, allele or reagent", "too little evidence"

# The tagger's word in one or two articles counts only if it is this sure. An English word needs several articles.
_SURE = {1: 0.7, 2: 0.6}
_ENGLISH_ARTICLES = 5
_AT_ONCE = 100_000  # names
_CONVENTIONAL = re.compile(r"[A-Za-z][a-z]{2}(?:[A-Z]|-?\d{1,2}p?)")  # phoP, unc-5 and Cdc42p need less: 0.5


class MinedName(NamedTuple):
    """A row of the dictionary, with its evidence in numbers of articles."""

    name: str
    articles: int  # that voted: where it was scored, or with the tagger where it occurs
    share: float  # of them in which it is a protein
    by_contexts: int
    by_tagger: int
    by_definition: int
    confidence: float


class Verdict(NamedTuple):
    """Whether a name went into the dictionary, and if not, which step dropped it."""

    key: Key
    evidence: MinedName
    dropped: str | None


@dataclass(frozen=True)
class _Mine:
    cataloguer: Cataloguer
    nominate: ListTaggedNames | None

    def __call__(self, articles: Iterable[Article]) -> tuple[CatalogPart, list[tuple[Key, str, float]]]:
        held = list(articles)
        return self.cataloguer(held), self.nominate(held) if self.nominate else []


@dataclass
class Mining:
    """One run of the mining method. Read `catalog` to its end, and then `verdicts`."""

    snapshot: Snapshot
    cataloguer: Cataloguer
    nominate: ListTaggedNames | None
    workers: Workers
    votes: defaultdict[Key, Votes] = field(default_factory=lambda: defaultdict(Votes))
    removed: Counter[tuple[str, Key]] = field(default_factory=Counter)  # articles, by step and term

    def catalog(self, chosen: I64 | None = None) -> Iterator[CatalogRow]:
        """The catalog's rows for all articles, or for some."""
        for part, nominated in scan_index(self.snapshot, _Mine(self.cataloguer, self.nominate), self.workers, chosen):
            self.removed.update({(step, " ".join(keys)): count for (step, keys), count in part.removed.items()})
            for entry, keys in zip(part.entries, part.keys, strict=True):
                votes = self.votes[" ".join(keys)]
                votes.spelled(entry.term)
                votes.scored += 1
                votes.by_contexts += entry.score > 0
            for key, spelling, confidence in nominated:
                votes = self.votes[key]
                votes.spelled(spelling)
                votes.by_tagger += confidence > 0
                votes.by_definition += confidence == 0
                votes.confidence = max(votes.confidence, confidence)
            yield from part.entries

    def _verdict(self, key: Key, articles: int, fault: str | None) -> Verdict:
        votes = self.votes[key]
        votes_for = votes.by_tagger + votes.by_definition if self.nominate else votes.by_contexts
        articles = max(articles, votes_for)
        share = votes_for / max(articles, 1)
        dropped = OUTVOTED if share < self.cataloguer.parameters.vote else fault
        if self.nominate and (not dropped or (dropped == ENGLISH and votes_for >= _ENGLISH_ARTICLES)):
            weak = votes.confidence < (
                0.5 if _CONVENTIONAL.fullmatch(votes.name) else _SURE.get(votes_for + votes.by_contexts, 0.5)
            )
            dropped = MALFORMED if is_malformed(votes.name) else WEAK if weak else None
        counts = votes.by_contexts, votes.by_tagger, votes.by_definition
        return Verdict(
            key, MinedName(votes.name, articles, round(share, 3), *counts, round(votes.confidence, 2)), dropped
        )

    def verdicts(self) -> Iterator[Verdict]:
        """The verdict on every name put forward. With the tagger, every article that has a name votes on it."""
        keys = sorted(self.votes)
        voters = (
            articles_with(keys, self.snapshot, self.workers).tolist()
            if self.nominate
            else [self.votes[key].scored for key in keys]
        )
        for first in range(0, len(keys), _AT_ONCE):
            part = slice(first, first + _AT_ONCE)
            found = faults([self.votes[key].name for key in keys[part]], self.cataloguer.parameters.shortest)
            yield from map(self._verdict, keys[part], voters[part], found)


def dictionary_of(verdicts: Iterable[Verdict]) -> list[MinedName]:
    """The names that were kept, best attested first."""
    return sorted((each.evidence for each in verdicts if not each.dropped), key=lambda row: -row.articles * row.share)
