"""Whoosh queries on an index: a name as a query, and Whoosh's own language run on a snapshot."""

from typing import Any

import numpy as np
from whoosh import query
from whoosh.reading import SegmentReader, TermInfo, TermNotFound
from whoosh.searching import Searcher

from protdex.indexer.codec import ArrayCodec, PostingsMatcher
from protdex.indexer.errors import ProtdexError
from protdex.indexer.native.types import I64
from protdex.indexer.schema import FIELD, SCHEMA
from protdex.indexer.segments.phrase import count_in
from protdex.indexer.segments.postings import MOST_POSITIONS, CountedRanges
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.words import Words, encode
from protdex.indexer.toc import Storage


class StrictPhrase(query.Query):
    """A Whoosh query for the sentences that have a name, scored by its number of matches. The name is never syntax."""

    def __init__(self, name: str) -> None:
        self.name, self.fieldname, self.boost = name, FIELD, 1.0

    def __repr__(self) -> str:
        return f"StrictPhrase({self.name!r})"

    __str__ = __repr__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StrictPhrase) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def estimate_size(self, ixreader: Any) -> int:
        return int(ixreader.doc_count())

    def matcher(self, searcher: Any, context: Any = None) -> Any:
        parts = []
        for reader, base_number in searcher.reader().leaf_readers():
            if reader.doc_count_all():
                segment = reader.codec().sentences.segment
                hidden = np.zeros(reader.doc_count_all(), np.uint8)
                for start, end in reader.segment().hidden.values():
                    hidden[start:end] = 1
                parts.append((segment, CountedRanges(segment.sentence_starts, hidden, base_number)))
        sentences, counts = count_in(parts, searcher.doc_count_all(), Words(encode(self.name)).keys())
        return PostingsMatcher(sentences.tolist(), counts.tolist(), terminfo=TermInfo(maxweight=counts.max(initial=0)))


def matching_sentences(snapshot: Snapshot, text: str) -> I64:
    """The index position that starts each sentence that a query in Whoosh's language matches, rising."""
    from whoosh.qparser import QueryParser

    parsed, starts = QueryParser(FIELD, SCHEMA).parse(text), [np.empty(0, np.int64)]
    for number, (entry, segment) in enumerate(zip(snapshot.entries, snapshot.segments, strict=True)):
        reader = SegmentReader(Storage(str(segment.path.parent)), SCHEMA, entry, codec=ArrayCodec(segment))
        try:
            sentences = np.fromiter(Searcher(reader).docs_for_query(parsed), np.int64)
        except (query.QueryError, TermNotFound) as error:
            raise ProtdexError(
                f"The query {text!r} cannot be run ({error}). docs/searching.md has examples."
            ) from error
        starts.append(segment.sentence_starts[np.sort(sentences)] + np.int64(number * MOST_POSITIONS))
    return np.concatenate(starts)
