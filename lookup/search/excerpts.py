"""The sentences in which an index has a name, read again from its articles' text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from protdex.indexer.article import Section
from protdex.indexer.native.ranges import range_of
from protdex.indexer.native.types import I64
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import batches
from protdex.lookup.search.occurrences import Occurrences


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


def marked_parts(hit: SentenceHit) -> list[tuple[str, bool]]:
    """A sentence in parts, each with whether it is a mention."""
    parts, done = list[tuple[str, bool]](), 0
    for start, end in hit.marks:
        start, end = max(start - hit.start, done), max(end - hit.start, done)
        parts += (hit.sentence[done:start], False), (hit.sentence[start:end], True)
        done = end
    return [part for part in (*parts, (hit.sentence[done:], False)) if part[0]]


def sentences_of(
    snapshot: Snapshot,
    query: str,
    found: Occurrences,
    numbers: I64,
    others: Sequence[Occurrences] = (),
    most: int | None = None,
) -> Iterator[list[SentenceHit]]:
    """For each of some articles, the sentences with an occurrence. Those of `others` in them are marked too."""
    firsts, done = snapshot.article_starts[numbers], 0
    for batch in batches(snapshot.articles(numbers)):
        bases, done = firsts[done : done + len(batch.articles)], done + len(batch.articles)
        positions, lengths, own = [], [], 0
        for each in (found, *others):
            for base, start, end in zip(bases, batch.article_positions, batch.article_positions[1:], strict=False):
                run = slice(*np.searchsorted(each.index_positions, [base, base + end - start]))
                positions.append(each.index_positions[run] - base + start)
                lengths.append(each.lengths[run])
            own = own or sum(map(len, positions))
        starts = np.concatenate(positions)
        within = range_of(batch.sentence_positions, starts)
        wanted = np.unique(within[:own])
        articles = range_of(batch.article_sentences, wanted)
        if most is not None:
            kept = np.arange(len(wanted)) - np.searchsorted(articles, articles) < most
            wanted, articles = wanted[kept], articles[kept]
        marked = np.isin(within, wanted)
        spans = batch.spans(*(each[marked].astype(np.uint32) for each in (starts, np.concatenate(lengths))))
        offsets = batch.offsets(np.concatenate(spans)).reshape(2, -1)
        marks: dict[int, set[tuple[int, int]]] = {}
        for sentence, start, end in zip(within[marked].tolist(), *offsets.tolist(), strict=True):
            marks.setdefault(sentence, set()).add((start, end))
        rows: list[list[SentenceHit]] = [[] for _ in batch.articles]
        for sentence, number, (start, end, text, section) in zip(
            wanted.tolist(), articles.tolist(), batch.sentences(wanted), strict=True
        ):
            article = batch.articles[number]
            rows[number].append(
                SentenceHit(
                    query, article.id, section, start, end, text, article.source, tuple(sorted(marks[sentence]))
                )
            )
        yield from rows
