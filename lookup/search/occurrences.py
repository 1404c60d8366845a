"""Where an index has some names: by the strict rule, in any spelling, or as stored mentions."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import leftmost_longest, overlap, pack_pairs, pick_rows, spread
from protdex.indexer.native.types import I64
from protdex.indexer.segments.postings import MOST_POSITIONS, phrase_positions
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.words import words_of_names
from protdex.lookup.spelling.variants import KnownWords, NamePattern
from protdex.lookup.stored.form_index import FormIndex
from protdex.lookup.stored.index_mentions import IndexMentions, PostedRows
from protdex.lookup.stored.store import OF_MENTIONS

MOST_QUERY_SEGMENTS = 1 << 23  # queries times segments, so that `starts` fits one number
_POSITION_BITS = 44
_OF_ROWS = "genes", "reasons", "roles", "relevance"


class Spellings(NamedTuple):
    """How some phrases are written."""

    form: Callable[[int], str]
    pattern: NamePattern | None = None  # what they spell, if that may be only a part of a word


class Occurrences(NamedTuple):
    """Phrases of an index, by rising query and then by rising index position."""

    queries: I64  # the number of the query that each is for
    index_positions: I64
    articles: I64  # their numbers
    lengths: I64  # in words
    codes: I64  # pairs of a number of `spellings` and the number of a form there
    genes: NDArray[np.int32]  # or -1
    reasons: NDArray[np.int8]  # the number of a `Reason`, or -1 where there was no verdict
    skips: NDArray[np.uint16]  # bytes of the first word that are not part of it
    sizes: NDArray[np.uint16]  # in bytes, or 0 for whole words
    roles: NDArray[np.int8]  # the number of its protein's role in the article, or -1 where there was no verdict
    relevance: NDArray[np.uint8]  # ranks, of the article for the protein and of the sentence among the article's
    telling: NDArray[np.uint8]
    spellings: Sequence[Spellings]

    @classmethod
    def of_words(cls, snapshot: Snapshot, columns: I64, spellings: Spellings) -> Self:
        """Phrases that no verdict was given on, from lines of queries, index positions, lengths and codes."""
        articles = snapshot.article_numbers(columns[1])
        queries, positions, lengths, codes = columns[:, snapshot.shown[articles]]
        types = np.int32, np.int8, np.uint16, np.uint16, np.int8, np.uint8, np.uint8
        blank = (np.full(len(codes), -np.issubdtype(each, np.signedinteger), each) for each in types)
        return cls._make([queries, positions, articles[snapshot.shown[articles]], lengths, codes, *blank, [spellings]])

    @classmethod
    def joined(cls, parts: Sequence["Occurrences"]) -> "Occurrences":
        """Several tables as one, in order."""
        if len(parts := [each for each in parts if len(each.codes)] or parts[:1]) == 1:
            return parts[0]
        firsts = np.cumsum([0, *(len(each.spellings) for each in parts)]) << 32
        moved = (each._replace(codes=each.codes + first)[:-1] for each, first in zip(parts, firsts, strict=False))
        spellings = [its for each in parts for its in each.spellings]
        return cls._make([*map(np.concatenate, zip(*moved, strict=True)), spellings]).in_order()

    def only(self, kept: NDArray[Any] | slice) -> Self:
        """The phrases that a mask, a slice or some rising numbers pick."""
        return pick_rows(self, kept)

    def form(self, code: int) -> str:
        """How the phrases with a code are written."""
        return self.spellings[code >> 32].form(code & 0xFFFFFFFF)

    @property
    def places(self) -> I64:
        """A rising number for each, from its query and its index position."""
        return places_of(self.queries, self.index_positions)

    @property
    def starts(self) -> I64:
        """A rising number for each, which tells apart the phrases within one word too."""
        room = self.index_positions.max(initial=0) + 1
        return np.asarray(self.queries * room + self.index_positions << 16 | self.skips)

    @property
    def hits(self) -> I64:
        """For each, the pair of its query and its article. They rise."""
        return pack_pairs(self.queries, self.articles)

    def in_order(self) -> Self:
        """The same phrases, sorted."""
        return self.only(self.starts.argsort(kind="stable"))

    def distinct(self) -> Self:
        """The first of those that start together for one query, as two members of a family do in one list."""
        is_first = np.diff(self.starts, prepend=-1) > 0
        return self if is_first.all() else self.only(is_first)

    def overlapping(self, others: "Occurrences") -> NDArray[np.bool_]:
        """Whether each shares a word with one of the others, which are all for one query."""
        starts, other_starts = self.index_positions, others.index_positions
        return overlap(starts, starts + self.lengths, other_starts, other_starts + others.lengths)


def places_of(queries: I64, index_positions: I64) -> I64:
    """What `Occurrences.places` has for some index positions."""
    return np.asarray(queries << _POSITION_BITS | index_positions)


def strict_occurrences(snapshot: Snapshot, names: Sequence[str]) -> Occurrences:
    """Every occurrence of some names by the strict rule, overlapping ones too. Each name is a query."""
    words, bounds = words_of_names(names)
    keys, lengths, runs = words.keys(), np.diff(bounds).astype(np.int64), [np.empty((2, 0), np.int64)]
    single, longer = np.flatnonzero(lengths == 1), np.flatnonzero(lengths > 1).tolist()
    for number, segment in enumerate(snapshot.segments):
        ids, postings = segment.vocabulary.find(keys).astype(np.int64), segment.postings
        which, positions = postings.of_words(ids[bounds[single]])
        runs.append(np.array([single[which], positions + number * MOST_POSITIONS]))
        for query in longer:
            if (its := ids[bounds[query] : bounds[query + 1]]).all():
                positions = phrase_positions(postings, list(map(postings.choice, its[:, None])))[0]
                runs.append(np.array([np.full(len(positions), query), positions + number * MOST_POSITIONS]))
    queries, starts = np.concatenate(runs, axis=1)
    columns = np.array([queries, starts, lengths[queries], queries])[
        :, places_of(queries, starts).argsort(kind="stable")
    ]
    return Occurrences.of_words(snapshot, columns, Spellings(names.__getitem__))


def spelled_occurrences(
    snapshot: Snapshot, form_indexes: Sequence[FormIndex], name: str, known: KnownWords
) -> Occurrences:
    """Every spelling of a name. An index has lost the case of long words, so forms are skeletons until `as_written`."""
    pattern = NamePattern(name)
    forms: dict[str, int] = {}
    tables = [np.empty((4, 0), np.int64)]
    for number, form_index in enumerate(form_indexes):
        for phrases, skeletons, positions, which in form_index.forms(pattern, known):
            length = phrases[0].count(" ") + 1 if phrases else 0
            spellings = skeletons if length == 1 else phrases
            codes = np.array([forms.setdefault(each, len(forms)) for each in spellings], np.int64)
            tables.append(np.array(np.broadcast_arrays(0, positions + number * MOST_POSITIONS, length, codes[which])))
    columns = np.concatenate(tables, axis=1)
    _, starts, lengths, _ = columns
    if len(starts) and (lengths.max() > 1 or len(np.unique(starts)) < len(starts)):
        kept = np.array(leftmost_longest(list(zip(starts.tolist(), (starts + lengths).tolist(), strict=True))))
    else:
        kept = starts.argsort(kind="stable")
    return Occurrences.of_words(snapshot, columns[:, kept], Spellings(list(forms).__getitem__, pattern))


def stored_occurrences(mentions: IndexMentions, posted: PostedRows) -> Occurrences:
    """The mentions of some rows."""
    none = Occurrences.of_words(mentions.snapshot, np.empty((4, 0), np.int64), Spellings(str))
    tables: list[tuple[Any, ...]] = [none[:-1]]
    for (segment, store, _), run in mentions.by_store(posted):
        queries, stores, rows, articles = (each[run] for each in posted)
        which, at = spread(store.starts[rows], store.starts[rows + 1])
        columns = {name: store.arrays[name].take(at) for name in OF_MENTIONS}
        columns["index_positions"] = columns["positions"] + np.int64(segment * MOST_POSITIONS)
        of_rows = {"queries": queries, "articles": articles, "codes": pack_pairs(stores, store.forms[rows])}
        of_rows |= {name: store.arrays[name][rows].view(getattr(none, name).dtype) for name in _OF_ROWS}
        columns |= {name: each.take(which) for name, each in of_rows.items()}
        tables.append(tuple(columns[name] for name in Occurrences._fields[:-1]))
    spellings = [Spellings(each.mentions.form) for each in mentions.stores]
    return Occurrences._make([*map(np.concatenate, zip(*tables, strict=True)), spellings]).in_order()
