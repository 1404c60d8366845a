"""The sentences in which an index has a name, read again from its articles' text."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from protdex.indexer.article import Section
from protdex.indexer.native.ranges import distinct, equal_runs, run_starts, spread, unpack_pairs
from protdex.indexer.native.types import I64
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.words import Words, code_points
from protdex.lookup.search.occurrences import Occurrences, places_of
from protdex.lookup.spelling.keys import as_latin, skeleton_of

Identify = Callable[[int], tuple[tuple[str, ...], str]]  # a gene's identifiers and taxon, or nothing for -1
_DASH = re.compile("[-‐‑−]")
_AT_ONCE = 20_000  # occurrences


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


class _Sentences:
    """Some sentences of an index, read from their articles and cut into words. Each holds one of some occurrences."""

    def __init__(self, snapshot: Snapshot, holding: Occurrences) -> None:
        numbers, self.index_positions = snapshot.sentences(holding.index_positions)
        self.rows: list[tuple[str, Section, int, int, str, str]] = []  # a `SentenceHit` from `article` to `source`
        firsts, texts, offsets = run_starts(holding.articles).tolist(), list[bytes](), list[int]()
        articles = holding.articles[firsts]
        places = zip(
            snapshot.articles(articles), snapshot.locate(articles), pairwise([*firsts, len(numbers)]), strict=True
        )
        for article, (segment, row), (first, last) in places:
            bounds = snapshot.segments[segment].sentence_bytes(row, article, numbers[first:last])
            its_offsets = code_points(np.frombuffer(article.utf8, np.uint8, max(bounds)[0]), np.array(bounds)[:, 0])
            for (start, end), offset in zip(bounds, its_offsets.tolist(), strict=True):
                texts.append(article.utf8[start:end])
                offsets.append(offset)
                text = (spaced := texts[-1].decode()).strip()
                offset += len(spaced) - len(spaced.lstrip())
                last_byte = start + len(texts[-1].rstrip()) - 1
                section = article.sections[bisect_right(article.sections, last_byte, key=itemgetter(0)) - 1][1]
                self.rows.append((article.id, section, offset, offset + len(text), text, article.source))
        self.words, self._offsets = Words(b"\n".join(texts)), np.array(offsets, np.int64)
        self._bytes = np.cumsum([0, *(len(each) + 1 for each in texts)])[:-1]

    def byte_spans(self, found: Occurrences, sentences: I64) -> tuple[I64, I64]:
        """Where in `words` some occurrences are, given the sentence of each."""
        first = self.words.starts.searchsorted(self._bytes.astype(np.uint32))[sentences]
        first += found.index_positions - self.index_positions[sentences]
        starts, ends = (
            self.words.starts[first].astype(np.int64),
            self.words.ends[first + found.lengths - 1].astype(np.int64),
        )
        patterns = [each.pattern for each in found.spellings]
        for at in np.flatnonzero(np.array([each is not None for each in patterns], bool)[found.codes >> 32]).tolist():
            pattern, text = patterns[found.codes[at] >> 32], self.words.utf8[starts[at] : ends[at]].decode()
            if pattern and _DASH.search(text):
                starts[at], ends[at] = starts[at] + np.array(_name_within(text, pattern.latin))
        return starts + found.skips, np.where(found.sizes > 0, starts + found.skips + found.sizes, ends)

    def marks(self, found: Occurrences, sentences: I64) -> Iterator[tuple[int, int, int]]:
        """The sentence of each of some occurrences, with its start and its end in its article's code points."""
        points = code_points(self.words.text, np.array([self._bytes[sentences], *self.byte_spans(found, sentences)]))
        return zip(sentences.tolist(), *(points[1:] - points[0] + self._offsets[sentences]).tolist(), strict=True)


def as_written(snapshot: Snapshot, found: Occurrences) -> Occurrences:
    """The occurrences of one spelled name, with each form as the first of its articles writes it."""
    examples = found.only(np.sort(np.unique(found.codes, return_index=True)[1]))
    read = _Sentences(snapshot, examples)
    spans = zip(examples.codes.tolist(), *read.byte_spans(examples, np.arange(len(examples.codes))), strict=True)
    written = {code: " ".join(read.words.utf8[start:end].decode().split()) for code, start, end in spans}
    return found._replace(spellings=[found.spellings[0]._replace(form=written.__getitem__)])


def _in_runs(keys: I64, hits: I64) -> list[I64]:
    """Some hits in runs that each have about as many of some rising `Occurrences.hits` as are worth holding at once."""
    sizes = keys.searchsorted(hits, "right") - keys.searchsorted(hits)
    return np.split(hits, run_starts(sizes.cumsum() // _AT_ONCE)[1:])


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

    The `others` are each for one query, and are marked too. The `most` sentences that are kept are those with the most
    of the others, and then those that say most.
    """
    if not len(hits):
        return
    others = [each.only(equal_runs(each.articles, distinct(unpack_pairs(hits)[1]))[1]) for each in others]
    keys, beside = found.hits, [snapshot.sentence_starts(each.index_positions) for each in others]
    for run in _in_runs(keys, hits):
        of_hit, at = equal_runs(keys, run)
        own = found.only(at)
        starts = snapshot.sentence_starts(own.index_positions)
        leading = run_starts(places_of(of_hit, starts))  # each sentence's first occurrence
        bounds, chosen = np.append(leading, len(at)), np.arange(len(leading))
        if most is not None:
            company = np.sum([0 * leading, *(np.isin(starts[leading], each) for each in beside)], axis=0)
            order = np.lexsort((~np.maximum.reduceat(own.telling, leading), -company, of_hit[leading]))
            chosen = order[chosen - of_hit[leading].searchsorted(of_hit[leading]) < most]
        holding = own.only(leading[chosen])
        read, marks = _Sentences(snapshot, holding), [set[tuple[int, int]]() for _ in chosen]
        marked = [(own, spread(bounds[chosen], bounds[chosen + 1]))]
        marked += [(each, equal_runs(its, read.index_positions)) for each, its in zip(others, beside, strict=True)]
        for each, (sentences, numbers) in marked:
            for sentence, start, end in read.marks(each.only(numbers), sentences):
                marks[sentence].add((start, end))
        rows: list[list[SentenceHit]] = [[] for _ in run]
        columns = of_hit[leading[chosen]].tolist(), holding.queries.tolist(), holding.genes.tolist(), read.rows, marks
        for hit, query, gene, row, spans in zip(*columns, strict=True):
            rows[hit].append(SentenceHit(names[query], *row, tuple(sorted(spans)), *identify(gene)))
        yield from rows
