"""Around a search: the proteins mentioned with this one, completions of a name, and spellings to try."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from string import ascii_lowercase, digits
from typing import NamedTuple

import numpy as np

from protdex.indexer.native.kernels import I64
from protdex.indexer.pool import Workers
from protdex.indexer.segments.postings import MOST_POSITIONS
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import unit_of
from protdex.indexer.text.words import CASELESS_FROM, word_key
from protdex.lookup.genes.thesaurus import Thesaurus, checksum, name_key
from protdex.lookup.mentions.form_index import digests
from protdex.lookup.mentions.senses import Senses, senses
from protdex.lookup.search.occurrences import Occurrences
from protdex.lookup.search.search import Search, SentenceHit, sentences_of
from protdex.lookup.spelling.variants import Name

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


class _Census(NamedTuple):
    """A segment's tagged mentions, ready to be counted."""

    proteins: I64  # of each mention
    sentences: I64  # of each mention
    distinct: I64
    articles: I64  # with each distinct protein
    spellings: list[tuple[str, str, int]]  # each name in lower case and as written, with its mentions; sorted


def _census(tagged: Senses) -> _Census:
    if "census" not in tagged.derived:
        arrays, segment = tagged.arrays, tagged.segment
        proteins = np.where(arrays["genes"] >= 0, arrays["genes"].astype(np.int64) + _GENE, arrays["names"])
        pairs = np.unique(proteins << 24 | unit_of(segment.article_starts, arrays["starts"]))
        names, counts = (each.tolist() for each in np.unique(arrays["names"], return_counts=True))
        spellings = sorted(
            (tagged.spellings[name].lower(), tagged.spellings[name], count)
            for name, count in zip(names, counts, strict=True)
        )
        sentences = unit_of(segment.sentence_starts, arrays["starts"])
        tagged.derived["census"] = _Census(proteins, sentences, *np.unique(pairs >> 24, return_counts=True), spellings)
    census: _Census = tagged.derived["census"]
    return census


def all_senses(snapshot: Snapshot, thesaurus: Thesaurus, workers: Workers) -> list[Senses]:
    """With every article tagged and counted."""
    everything = senses(snapshot, thesaurus, np.flatnonzero(snapshot.shown), workers)
    for tagged in everything:
        _census(tagged)
    return everything


def prepare(snapshot: Snapshot, workers: Workers) -> list[Senses]:
    """Fill every cache for the shipped tables."""
    digests(snapshot, workers)
    return all_senses(snapshot, Thesaurus.shipped(), workers)


def related(search: Search, most: int | None = 20, examples: int = _EXAMPLES) -> list[Related]:
    """The strongest associations first. One shared article counts for half, since it may be chance."""
    snapshot, thesaurus, own = search.snapshot, search.resolver.thesaurus, search.occurrences
    everything = {
        each.segment: (number, each) for number, each in enumerate(all_senses(snapshot, thesaurus, search.workers))
    }
    runs = [np.empty((3, 0), np.int64)]
    for segment, _, positions in snapshot.by_segment(own.places):
        (number, tagged), wanted = everything[segment], np.zeros(len(segment.sentence_starts), bool)
        wanted[unit_of(segment.sentence_starts, positions)] = True
        near = np.flatnonzero(wanted.take(_census(tagged).sentences))
        starts = tagged.arrays["starts"][near].astype(np.int64)
        runs.append(
            np.array(
                [starts + number * MOST_POSITIONS, tagged.arrays["ends"][near] - starts, _census(tagged).proteins[near]]
            )
        )
    places, lengths, codes = np.concatenate(runs, axis=1)
    others = Occurrences(places, lengths, codes, [])
    others = others.only(
        ~others.overlapping(own)
        & (others.codes != _GENE + (-1 if search.meaning.gene is None else search.meaning.gene))
    )
    pairs = np.unique(others.codes << 30 | unit_of(snapshot.article_places, others.places))
    proteins, together = np.unique(pairs >> 30, return_counts=True)
    totals = np.zeros(len(proteins), np.int64)
    for census in (_census(tagged) for _, tagged in everything.values() if len(tagged.arrays["starts"])):
        found = np.searchsorted(census.distinct, proteins) % len(census.distinct)
        totals += census.articles[found] * (census.distinct[found] == proteins)
    strengths, rows = (together - 0.5) / np.sqrt(totals * len(search)), []
    for i in np.argsort(-strengths, kind="stable")[:most].tolist():
        protein, its = int(proteins[i]), others.only(others.codes == proteins[i])
        spelled = (tagged.spellings.get(protein) for _, tagged in everything.values())
        name = thesaurus.gene(protein - _GENE).symbol if protein >= _GENE else next(filter(None, spelled))
        numbers = np.unique(unit_of(snapshot.article_places, its.places))[:examples]
        sentences = tuple(each[0] for each in sentences_of(snapshot, search.query, its, numbers, [own], 1))
        rows.append(
            Related(search.query, name, round(float(strengths[i]), 3), int(together[i]), int(totals[i]), sentences)
        )
    return rows


def completions(everything: list[Senses], start: str, most: int = 10) -> list[str]:
    """The index's protein names that start so, in any case, most mentioned first."""
    counts, start = Counter[str](), start.lower()
    for spellings in (_census(tagged).spellings for tagged in everything):
        for _, name, count in spellings[
            bisect_left(spellings, (start,)) : bisect_left(spellings, (start + "\U0010ffff",))
        ]:
            counts[name] += count
    return [name for name, _ in counts.most_common(most)]


def _one_edit_away(key: str) -> Iterator[str]:
    for at in range(len(key) + 1):
        head, tail = key[:at], key[at:]
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])
        yield from (head + letter + rest for letter in ascii_lowercase + digits for rest in (tail, tail[1:]))


def suggestions(search: Search, most: int = 5) -> list[str]:
    """Words of the index that are the query in another case, or one slip away from it. Known proteins come first."""
    key, counts = Name(search.query).latin, Counter[str]()
    near = np.array([checksum(each) for each in {key, *_one_edit_away(key[:40])} if each], np.uint32)
    for digest in search.digests:
        keys, entries = digest.arrays["keys"], digest.arrays["words"]
        spans = zip(keys.searchsorted(near).tolist(), keys.searchsorted(near, "right").tolist(), strict=True)
        starts, vocabulary = digest.segment.postings.starts, digest.segment.vocabulary
        for word in {entry >> 3 for first, end in spans for entry in entries[first:end].tolist() if entry & 3 == 3}:
            counts[vocabulary.strings(np.array([word]))[0]] += int(starts[word + 1] - starts[word])
    counts.pop(word_key(search.query), None)
    known = {
        word: [name for names in search.resolver.thesaurus.named(name_key(word)).values() for name in names]
        for word in counts
    }
    words = sorted(counts, key=lambda word: (not known[word], name_key(word) != key, -counts[word], word))[:most]
    return [known[word][0] if known[word] and len(word) >= CASELESS_FROM else word for word in words]
