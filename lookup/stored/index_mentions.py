"""The stored mentions of all an index's segments, read as one table."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import distinct, equal_runs, pack_pairs, pick_rows, range_of, unpack_pairs
from protdex.indexer.native.types import I64, U32
from protdex.indexer.store.snapshot import Snapshot
from protdex.lookup.linking.verdict import FIRST_SET_ASIDE
from protdex.lookup.stored.store import StoredMentions


class Store(NamedTuple):
    """Some mentions of a segment."""

    segment: int  # its number in the snapshot
    mentions: StoredMentions
    replaced: I64 | None = None  # rows that another store has, as the user corrected them


class PostedRows(NamedTuple):
    """Rows that were looked up, by rising store: rows[i] of the store stores[i] answers queries[i]."""

    queries: I64
    stores: I64
    rows: I64
    articles: I64  # their numbers in the snapshot

    def only(self, kept: NDArray[Any]) -> Self:
        """The rows that a mask or some rising numbers pick."""
        return pick_rows(self, kept)

    def joined(self, others: "PostedRows") -> "PostedRows":
        """These rows and some others."""
        both = PostedRows._make(map(np.append, self, others))
        return both.only(both.stores.argsort(kind="stable"))

    def count_articles(self, queries: int) -> I64:
        """In how many articles each of so many queries has a row."""
        return np.bincount(unpack_pairs(distinct(pack_pairs(self.queries, self.articles)))[0], minlength=queries)


class IndexMentions:
    """The mentions in a snapshot's shown articles. `key` stands for the models, genes and corrections behind them."""

    def __init__(self, snapshot: Snapshot, stores: Sequence[Store], key: str) -> None:
        self.snapshot, self.stores, self.key = snapshot, stores, key
        self._first_rows = np.cumsum([0, *(len(each.mentions.genes) for each in stores)])

    def _shown(self, parts: Sequence[tuple[I64, NDArray[Any]]]) -> PostedRows:
        """From the queries and rows of each store."""
        columns = [np.empty((4, 0), np.int64)]
        for number, ((segment, mentions, replaced), (queries, rows)) in enumerate(zip(self.stores, parts, strict=True)):
            if replaced is not None and len(replaced):
                queries, rows = (each[~np.isin(rows, replaced)] for each in (queries, rows))
            articles = mentions.articles[rows] + self.snapshot.bases[segment]
            columns.append(np.array([queries, np.full(len(rows), number), rows, articles], np.int64))
        posted = PostedRows(*np.concatenate(columns, axis=1))
        return posted.only(self.snapshot.shown[posted.articles])

    def _posted(self, postings: str, keys: NDArray[Any], queries: I64 | None) -> PostedRows:
        parts, keys = [], keys.astype(np.uint32)
        for _, mentions, _ in self.stores:
            which, at = equal_runs(mentions.arrays[f"{postings}_keys"], keys)
            parts.append((which if queries is None else queries[which], mentions.arrays[f"{postings}_rows"][at]))
        return self._shown(parts)

    def counted_for(self, groups: NDArray[Any], queries: I64 | None = None) -> PostedRows:
        """The rows that are mentions of some genes or families. Each is a query, unless `queries` says whose it is."""
        return self._posted("counted", groups, queries)

    def considered_for(self, groups: I64, queries: I64) -> PostedRows:
        """The rows that could have been mentions of some genes or families, whatever their verdict."""
        return self._posted("considered", groups, queries)

    def named(self, hashes: U32) -> PostedRows:
        """The rows whose names have some `name_hashes`, whatever their verdict."""
        return self._posted("named", hashes, None)

    def all_counted(self) -> PostedRows:
        """Every row that is a mention of a gene or a family, with its group for its query."""
        arrays = (each.mentions.arrays for each in self.stores)
        return self._shown([(each["counted_keys"], each["counted_rows"]) for each in arrays])

    def all_rows(self) -> PostedRows:
        """Every row, as the answer to one query."""
        sizes = np.diff(self._first_rows).tolist()
        return self._shown([(np.zeros(size, np.int64), np.arange(size)) for size in sizes])

    def by_store(self, posted: PostedRows) -> Iterator[tuple[Store, slice]]:
        """Each store that some of the rows are from, with their slice."""
        bounds = posted.stores.searchsorted(np.arange(len(self.stores) + 1)).tolist()
        runs = zip(self.stores, bounds, bounds[1:], strict=False)
        return ((store, slice(start, end)) for store, start, end in runs if start < end)

    def column(self, name: str, posted: PostedRows) -> I64:
        """The `genes`, `reasons` or `forms` of some rows, or the `counts` of their mentions."""
        values = np.empty(len(posted.rows), np.int64)
        for store, run in self.by_store(posted):
            values[run] = getattr(store.mentions, name)[posted.rows[run]]
        return values

    def proteins(self, posted: PostedRows) -> PostedRows:
        """Those of some rows whose names were not set aside."""
        return posted.only(self.column("reasons", posted) < FIRST_SET_ASIDE)

    def numbers(self, posted: PostedRows) -> I64:
        """For each of some rows, a number that no other row of the index has."""
        return np.asarray(self._first_rows[posted.stores] + posted.rows)

    def form_codes(self, posted: PostedRows) -> I64:
        """For each of some rows, what `form` takes."""
        return pack_pairs(posted.stores, self.column("forms", posted))

    def form(self, code: int) -> str:
        """A spelling as it is written."""
        return self.stores[code >> 32].mentions.form(code & 0xFFFFFFFF)

    def in_sentences(self, index_positions: I64) -> PostedRows:
        """The rows that count for a gene or a family in the sentences around some places. Groups are the queries."""
        sentences = {
            segment: np.unique(range_of(segment.sentence_starts, positions))
            for segment, _, positions in self.snapshot.by_segment(index_positions)
        }
        parts = []
        for segment, mentions, _ in self.stores:
            wanted = sentences.get(self.snapshot.segments[segment])
            parts.append((np.empty(0, np.int64),) * 2 if wanted is None else mentions.counted_in(wanted))
        return self._shown(parts)
