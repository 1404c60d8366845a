"""Between documents, whose offsets count code points, and taggers, which work on a batch's tokens and bytes."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from protdex.indexer.native.kernels import I64
from protdex.indexer.text.batch import Batch, batches, unit_of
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
    places = [(base + span.start, base + span.end) for base, its in zip(bases, spans, strict=False) for span in its]
    starts, ends = characters[np.array(places, np.int64).reshape(-1, 2).T].astype(np.uint32)
    return np.searchsorted(tokens.ends, starts, side="right"), np.searchsorted(tokens.starts, ends)


def predict(tagger: Tagger, documents: Sequence[Document], min_confidence: float = 0.5) -> list[list[Span]]:
    """A tagger's spans in each document."""
    predicted: list[list[Span]] = []
    for batch, _ in in_batches(documents):
        tagged, spans = tagger.tag(batch, min_confidence), [list[Span]() for _ in batch.articles]
        places = (unit_of(batch.article_bytes, tagged.starts), batch.offsets(tagged.starts), batch.offsets(tagged.ends))
        for article, start, end, kind in zip(*(each.tolist() for each in (*places, tagged.classes)), strict=True):
            spans[article].append(Span(start, end, tagger.classes[kind]))
        predicted += spans
    return predicted
