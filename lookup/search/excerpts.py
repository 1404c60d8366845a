"""The sentences in which an index has a name, read again from its articles' text."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from protdex.indexer.article import Section
from protdex.indexer.native.ranges import equal_runs, group_max, range_of, spread, unpack_pairs
from protdex.indexer.native.types import I64
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import Batch, batches
from protdex.lookup.search.occurrences import Occurrences, places_of
from protdex.lookup.spelling.keys import as_latin, skeleton_of

Identify = Callable[[int], tuple[tuple[str, ...], str]]  # a gene's identifiers and taxon, or nothing for -1
_DASH = re.compile("[-‐‑−]")


class SentenceHit(NamedTuple):
    """A sentence that mentions the query. Offsets count code points into the article's text."""

    query: str
    article: str
    section: Section
    start: int
    end: int
    sentence: str
    source: str
    marks: tuple[tuple[int, int], ...]  # the start and end of each mention
    identifiers: tuple[str, ...] = ()  # of the gene that its first mention of the query is
    taxon: str = ""


def marked_parts(hit: SentenceHit) -> list[tuple[str, bool]]:
    """A sentence in parts, each with whether it is a mention."""
    parts, done = list[tuple[str, bool]](), 0
    for start, end in hit.marks:
        start, end = max(start - hit.start, done), max(end - hit.start, done)
        parts += (hit.sentence[done:start], False), (hit.sentence[start:end], True)
        done = end
    return [part for part in (*parts, (hit.sentence[done:], False)) if part[0]]


def _name_within(compound: str, key: str) -> tuple[int, int]:
    """The bytes of the fewest parts between dashes that hold a name: `GFP` in `Ska1-GFP`."""
    dashes = list(_DASH.finditer(compound))
    starts, ends = [0, *(each.end() for each in dashes)], [*(each.start() for each in dashes), len(compound)]
    holding = [(a, b) for a in starts[:20] for b in ends[:20] if key in as_latin(skeleton_of(compound[a:b]))]
    start, end = min(holding, key=lambda pair: pair[1] - pair[0], default=(0, len(compound)))
    return len(compound[:start].encode()), len(compound[:end].encode())


def _in_batch(found: Occurrences, batch: Batch, firsts: I64) -> tuple[Occurrences, I64]:
    """The occurrences in a batch whose articles start at some `places`, and their positions in its stream."""
    starts, places = batch.article_positions, found.places
    article, at = spread(*(places.searchsorted(each) for each in (firsts, firsts + np.diff(starts))))
    return found.only(at), places[at] - firsts[article] + starts[article]


def _byte_spans(found: Occurrences, batch: Batch, positions: I64) -> tuple[I64, I64]:
    starts, ends = (each.astype(np.int64) for each in batch.spans(positions, found.lengths))
    patterns = [each.pattern for each in found.spellings]
    for at in np.flatnonzero(np.array([each is not None for each in patterns], bool)[found.codes >> 32]).tolist():
        pattern, text = patterns[found.codes[at] >> 32], batch.words.utf8[starts[at] : ends[at]].decode()
        if pattern and _DASH.search(text):
            starts[at], ends[at] = starts[at] + np.array(_name_within(text, pattern.latin))
    return starts + found.skips, np.where(found.sizes > 0, starts + found.skips + found.sizes, ends)


def _batches(snapshot: Snapshot, hits: I64) -> Iterator[tuple[Batch, I64, I64]]:
    """The articles of some hits, each with its query and the index position at which it starts."""
    for batch in batches(snapshot.articles(unpack_pairs(hits)[1])):
        (queries, numbers), hits = unpack_pairs(hits[: len(batch.articles)]), hits[len(batch.articles) :]
        yield batch, queries, snapshot.article_starts[numbers]


def as_written(snapshot: Snapshot, found: Occurrences) -> Occurrences:
    """The occurrences of one spelled name, with each form as the first of its articles writes it."""
    examples, written = found.only(np.sort(np.unique(found.codes, return_index=True)[1])), dict[int, str]()
    for batch, _, firsts in _batches(snapshot, np.unique(examples.hits)):
        its, positions = _in_batch(examples, batch, firsts)
        for code, start, end in zip(its.codes.tolist(), *_byte_spans(its, batch, positions), strict=True):
            written[code] = " ".join(batch.words.utf8[start:end].decode().split())
    return found._replace(spellings=[found.spellings[0]._replace(form=written.__getitem__)])


def sentences_of(
    snapshot: Snapshot,
    names: Sequence[str],
    found: Occurrences,
    hits: I64,
    others: Sequence[Occurrences] = (),
    most: int | None = None,
    identify: Identify = lambda _: ((), ""),
) -> Iterator[list[SentenceHit]]:
    """For some pairs of a query and an article, the sentences with an occurrence. `names` has the queries.

    The `others` are each for a query 0, and are marked too. The `most` sentences that are kept are those with the most
    of the others, and then those that say most.
    """
    found = found.only(equal_runs(found.hits, np.unique(hits))[1])
    for batch, queries, firsts in _batches(snapshot, hits):
        own, positions = _in_batch(found, batch, places_of(queries, firsts))
        sentences = range_of(batch.sentence_positions, positions)
        wanted, leading, which = np.unique(sentences, return_index=True, return_inverse=True)
        articles = range_of(batch.article_sentences, wanted)
        marked = [(own, positions), *(_in_batch(each, batch, firsts) for each in others)]
        if most is not None:
            company = np.sum([np.isin(wanted, range_of(batch.sentence_positions, at)) for _, at in marked], axis=0)
            order = np.lexsort((-group_max(which, own.telling, len(wanted)), -company, articles))
            kept = order[np.arange(len(wanted)) - np.searchsorted(articles, articles) < most]
            wanted, leading, articles = wanted[kept], leading[kept], articles[kept]
        marks: dict[int, set[tuple[int, int]]] = {}
        for its, at in marked:
            within = range_of(batch.sentence_positions, at)
            shown = np.isin(within, wanted)
            offsets = batch.offsets(np.concatenate(_byte_spans(its.only(shown), batch, at[shown]))).reshape(2, -1)
            for sentence, start, end in zip(within[shown].tolist(), *offsets.tolist(), strict=True):
                marks.setdefault(sentence, set()).add((start, end))
        rows: list[list[SentenceHit]] = [[] for _ in batch.articles]
        columns = wanted.tolist(), articles.tolist(), own.genes[leading].tolist(), batch.sentences(wanted)
        for sentence, number, gene, (start, end, text, section) in zip(*columns, strict=True):
            query, article, spans = names[queries[number]], batch.articles[number], tuple(sorted(marks[sentence]))
            rows[number].append(
                SentenceHit(query, article.id, section, start, end, text, article.source, spans, *identify(gene))
            )
        yield from rows
