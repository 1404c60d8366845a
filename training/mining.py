"""From an index to a catalog and a dictionary (Shi and Campagne, Figure 3), with the tagger's names or without."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from protdex.indexer.article import Article
from protdex.indexer.native import I64
from protdex.indexer.pool import Workers
from protdex.indexer.snapshot import Snapshot
from protdex.lookup.scan import scan_index
from protdex.training.catalog import Cataloguer, Entry, Part
from protdex.training.filters import ENGLISH, faults
from protdex.training.votes import Key, Nominate, Votes, articles_with

Method = Literal["full", "paper"]
OUTVOTED, RAGGED, WEAK = "lost the vote", "not a whole name", "too little evidence"

# The tagger's word in one or two articles counts only if it is this sure. An English word needs several articles.
_SURE = {1: 0.8, 2: 0.65}
_ENGLISH_ARTICLES = 5
# Lists, fragments and genotypes: a look-up could not tell them from their parts side by side.
_RAGGED = re.compile(
    r"[\^;:=<>+\[\]{}\"“”…]|, | (and|or)\b|^\W|[^\w)]$|^[^(]*\)|\([^)]*$|\w\w/\w\w|^[\d\W]+$|^(anti|si|sh)-?[A-Z]|Δ|∆"
)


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
    """What became of a name."""

    evidence: MinedName
    dropped: str | None


@dataclass(frozen=True)
class _Mine:
    cataloguer: Cataloguer
    nominate: Nominate | None

    def __call__(self, articles: Iterable[Article]) -> tuple[Part, list[tuple[Key, str, float]]]:
        held = list(articles)
        return self.cataloguer(held), self.nominate(held) if self.nominate else []


@dataclass
class Mining:
    """One run. Read `catalog` to its end, and then `verdicts`."""

    snapshot: Snapshot
    cataloguer: Cataloguer
    nominate: Nominate | None
    workers: Workers
    votes: defaultdict[Key, Votes] = field(default_factory=lambda: defaultdict(Votes))
    removed: Counter[tuple[str, Key]] = field(default_factory=Counter)  # articles, by step and term

    def catalog(self, chosen: I64 | None = None) -> Iterator[Entry]:
        """The rows for all articles, or for some."""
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

    def verdicts(self, others: Iterable[tuple[Key, str]] = ()) -> dict[Key, Verdict]:
        """For every name that was put forward, and for others whose vote is wanted."""
        parameters = self.cataloguer.parameters
        names = {key: votes.name for key, votes in sorted(self.votes.items())}
        names |= {key: name for key, name in others if key not in names}
        whole = [not _RAGGED.search(name) for name in names.values()]
        voters = [self.votes[key].scored for key in names]
        if self.nominate:
            voters = articles_with(
                [name * is_whole for name, is_whole in zip(names.values(), whole, strict=True)],
                self.snapshot,
                self.workers,
            ).tolist()
        verdicts = {}
        for (key, name), articles, is_whole, fault in zip(
            names.items(), voters, whole, faults(list(names.values()), parameters.shortest), strict=True
        ):
            votes = self.votes[key]
            ayes = votes.by_tagger + votes.by_definition if self.nominate else votes.by_contexts
            articles = max(articles, ayes)
            share = ayes / max(articles, 1)
            dropped = OUTVOTED if share < parameters.vote else fault
            if self.nominate:
                if dropped == ENGLISH and ayes >= _ENGLISH_ARTICLES:
                    dropped = None
                weak = votes.confidence < _SURE.get(ayes + votes.by_contexts, 0)
                dropped = dropped or (RAGGED if not is_whole else WEAK if weak else None)
            counts = votes.by_contexts, votes.by_tagger, votes.by_definition
            verdicts[key] = Verdict(
                MinedName(name, articles, round(share, 3), *counts, round(votes.confidence, 2)), dropped
            )
        return verdicts


def dictionary_of(verdicts: Iterable[Verdict]) -> list[MinedName]:
    """The names that were kept, best attested first."""
    return sorted((each.evidence for each in verdicts if not each.dropped), key=lambda row: -row.articles * row.share)
