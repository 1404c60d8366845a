"""The proteins that are mentioned with a query, and the completions of a name."""

from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

import numpy as np

from protdex.indexer.native.ranges import range_of
from protdex.indexer.native.types import I64
from protdex.indexer.pool import Workers
from protdex.indexer.segments.postings import MOST_POSITIONS
from protdex.indexer.store.snapshot import Snapshot
from protdex.lookup.genes.thesaurus import Thesaurus
from protdex.lookup.mentions.form_index import form_indexes
from protdex.lookup.mentions.senses import Senses, senses
from protdex.lookup.search.excerpts import SentenceHit, sentences_of
from protdex.lookup.search.occurrences import Occurrences
from protdex.lookup.search.search import Search

_GENE = 1 << 32  # a protein is this plus its gene, or else the checksum of its name
_EXAMPLES = 3


class Related(NamedTuple):
    """A protein that shares sentences with the query."""

    query: str
    name: str
    association: float  # articles with both in one sentence, over the geometric mean of the articles with each
    articles: int  # with both in one sentence
    all_articles: int  # with this protein
    sentences: tuple[SentenceHit, ...]  # one from each of a few articles


class _ProteinCounts(NamedTuple):
    """A segment's tagged mentions, ready to be counted."""

    proteins: I64  # of each mention
    sentences: I64  # of each mention
    distinct: I64
    articles: I64  # with each distinct protein
    spellings: list[tuple[str, str, int]]  # each name in lower case and as written, with its mentions; sorted


def _protein_counts(tagged: Senses) -> _ProteinCounts:
    if "counts" not in tagged.derived:
        arrays, segment = tagged.arrays, tagged.segment
        proteins = np.where(arrays["genes"] >= 0, arrays["genes"].astype(np.int64) + _GENE, arrays["names"])
        pairs = np.unique(proteins << 24 | range_of(segment.article_starts, arrays["starts"]))
        names, counts = (each.tolist() for each in np.unique(arrays["names"], return_counts=True))
        spellings = sorted(
            (tagged.spellings[name].lower(), tagged.spellings[name], count)
            for name, count in zip(names, counts, strict=True)
        )
        sentences = range_of(segment.sentence_starts, arrays["starts"])
        distinct, articles = np.unique(pairs >> 24, return_counts=True)
        tagged.derived["counts"] = _ProteinCounts(proteins, sentences, distinct, articles, spellings)
    known: _ProteinCounts = tagged.derived["counts"]
    return known


def all_senses(snapshot: Snapshot, thesaurus: Thesaurus, workers: Workers) -> list[Senses]:
    """The tagged mentions of every segment, with every article tagged and counted."""
    everything = senses(snapshot, thesaurus, np.flatnonzero(snapshot.shown), workers)
    for tagged in everything:
        _protein_counts(tagged)
    return everything


def prepare(snapshot: Snapshot, workers: Workers) -> list[Senses]:
    """Fill every cache for the shipped tables."""
    form_indexes(snapshot, workers)
    return all_senses(snapshot, Thesaurus.shipped(), workers)


def related(search: Search, most: int | None = 20, examples: int = _EXAMPLES) -> list[Related]:
    """The proteins that share sentences with a search, strongest first. One shared article counts for half."""
    snapshot, thesaurus, own = search.snapshot, search.resolver.thesaurus, search.occurrences
    everything = {
        each.segment: (number, each) for number, each in enumerate(all_senses(snapshot, thesaurus, search.workers))
    }
    runs = [np.empty((3, 0), np.int64)]
    for segment, _, positions in snapshot.by_segment(own.index_positions):
        (number, tagged), wanted = everything[segment], np.zeros(len(segment.sentence_starts), bool)
        wanted[range_of(segment.sentence_starts, positions)] = True
        near = np.flatnonzero(wanted.take(_protein_counts(tagged).sentences))
        starts = tagged.arrays["starts"][near].astype(np.int64)
        runs.append(
            np.array(
                [
                    starts + number * MOST_POSITIONS,
                    tagged.arrays["ends"][near] - starts,
                    _protein_counts(tagged).proteins[near],
                ]
            )
        )
    index_positions, lengths, codes = np.concatenate(runs, axis=1)
    others = Occurrences(index_positions, lengths, codes, [])
    others = others.only(
        ~others.overlapping(own)
        & (others.codes != _GENE + (-1 if search.meaning.gene is None else search.meaning.gene))
    )
    pairs = np.unique(others.codes << 30 | range_of(snapshot.article_starts, others.index_positions))
    proteins, together = np.unique(pairs >> 30, return_counts=True)
    totals = np.zeros(len(proteins), np.int64)
    for counts in (_protein_counts(tagged) for _, tagged in everything.values() if len(tagged.arrays["starts"])):
        found = np.searchsorted(counts.distinct, proteins) % len(counts.distinct)
        totals += counts.articles[found] * (counts.distinct[found] == proteins)
    strengths, rows = (together - 0.5) / np.sqrt(totals * len(search)), []
    for i in np.argsort(-strengths, kind="stable")[:most].tolist():
        protein, its = int(proteins[i]), others.only(others.codes == proteins[i])
        spelled = (tagged.spellings.get(protein) for _, tagged in everything.values())
        name = thesaurus.gene(protein - _GENE).symbol if protein >= _GENE else next(filter(None, spelled))
        numbers = np.unique(range_of(snapshot.article_starts, its.index_positions))[:examples]
        sentences = tuple(each[0] for each in sentences_of(snapshot, search.query, its, numbers, [own], 1))
        rows.append(
            Related(search.query, name, round(float(strengths[i]), 3), int(together[i]), int(totals[i]), sentences)
        )
    return rows


def completions(everything: list[Senses], start: str, most: int = 10) -> list[str]:
    """The index's protein names that start so, in any case, most mentioned first."""
    counts, start = Counter[str](), start.lower()
    for spellings in (_protein_counts(tagged).spellings for tagged in everything):
        for _, name, count in spellings[
            bisect_left(spellings, (start,)) : bisect_left(spellings, (start + "\U0010ffff",))
        ]:
            counts[name] += count
    return [name for name, _ in counts.most_common(most)]
