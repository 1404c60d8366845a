"""Between documents, whose offsets count code points, and taggers, which work on a batch's tokens and bytes."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from protdex.indexer.native.ranges import range_of
from protdex.indexer.native.types import I64, U32
from protdex.indexer.text.batch import Batch, batches
from protdex.indexer.text.tokens import Tokens
from protdex.lookup.tagger.interface import Tagger
from protdex.training.gold.formats import Document, Span

Trainer = Callable[[Sequence[Document]], Tagger]


def in_batches(documents: Sequence[Document]) -> Iterator[tuple[Batch, Sequence[Document]]]:
    """Each batch with its documents."""
    done = 0
    for batch in batches(document.article() for document in documents):
        yield batch, documents[done : done + len(batch.articles)]
        done += len(batch.articles)


def token_spans(tokens: Tokens, spans: Sequence[Sequence[Span]]) -> tuple[I64, I64]:
    """The first token of each article's spans in turn, and the one after its last. A span grows to whole tokens."""
    characters = np.append(np.flatnonzero(tokens.batch.words.text & 0xC0 != 0x80), len(tokens.batch.words.text))
    bases = np.searchsorted(characters, tokens.batch.article_bytes).tolist()
    offsets = [(base + span.start, base + span.end) for base, its in zip(bases, spans, strict=False) for span in its]
    starts, ends = characters[np.array(offsets, np.int64).reshape(-1, 2).T].astype(np.uint32)
    return np.searchsorted(tokens.ends, starts, side="right"), np.searchsorted(tokens.starts, ends)


def by_document(batch: Batch, starts: U32, ends: U32, labels: Iterable[str]) -> list[list[Span]]:
    """Spans in a batch's bytes as those of each of its documents."""
    spans = [list[Span]() for _ in batch.articles]
    columns = range_of(batch.article_bytes, starts), batch.offsets(starts), batch.offsets(ends)
    for article, start, end, label in zip(*(each.tolist() for each in columns), labels, strict=False):
        spans[article].append(Span(start, end, label))
    return spans


def predict(tagger: Tagger, documents: Sequence[Document], min_confidence: float = 0.5) -> list[list[Span]]:
    """A tagger's spans in each document."""
    predicted: list[list[Span]] = []
    for batch, _ in in_batches(documents):
        tagged = tagger.tag(batch, min_confidence)
        predicted += by_document(batch, tagged.starts, tagged.ends, (tagger.classes[each] for each in tagged.classes))
    return predicted
