"""Where an index has a name: by the strict rule, or by protein search."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import range_of
from protdex.indexer.native.types import I64
from protdex.indexer.pool import Workers
from protdex.indexer.segments.postings import MOST_POSITIONS, phrase_positions
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.strict_keys import strict_keys
from protdex.indexer.text.words import query_keys
from protdex.lookup.mentions.form_index import FormIndex
from protdex.lookup.mentions.query_names import RECEPTOR, QueryName, Resolver, are_meant
from protdex.lookup.mentions.senses import genes_over, senses
from protdex.lookup.spelling.keys import has_lost_case


class Occurrences(NamedTuple):
    """Phrases of an index, by rising index position. Phrase i is forms[codes[i]]."""

    index_positions: I64
    lengths: I64
    codes: I64
    forms: Sequence[str]

    def only(self, kept: NDArray[Any]) -> Self:
        """The phrases that a mask or some numbers pick."""
        return self._replace(
            index_positions=self.index_positions[kept], lengths=self.lengths[kept], codes=self.codes[kept]
        )

    def overlapping(self, others: "Occurrences") -> NDArray[np.bool_]:
        """Whether each shares a word with one of the others."""
        reach = np.append(-1, np.maximum.accumulate(others.index_positions + others.lengths))
        return np.asarray(
            reach[np.searchsorted(others.index_positions, self.index_positions + self.lengths)] > self.index_positions
        )

    def apart(self) -> Self:
        """Phrases that overlap are one mention, for which the leftmost and then longest stands."""
        ordered = self.only(np.lexsort((-self.lengths, self.index_positions)))
        reach = np.append(-1, np.maximum.accumulate(ordered.index_positions + ordered.lengths))
        return ordered.only(reach[:-1] <= ordered.index_positions)


def _shown(snapshot: Snapshot, found: Occurrences) -> Occurrences:
    return found.only(snapshot.shown[range_of(snapshot.article_starts, found.index_positions)])


def strict_occurrences(snapshot: Snapshot, name: str) -> Occurrences:
    """Every occurrence of a name by the strict rule, overlapping ones too."""
    keys, runs = query_keys(name), [np.empty(0, np.int64)]
    for number, segment in enumerate(snapshot.segments):
        words = segment.vocabulary.find(keys).astype(np.int64)
        runs.append(
            phrase_positions(segment.postings, list(map(segment.postings.choice, words[:, None])))[0]
            + number * MOST_POSITIONS
        )
    index_positions = np.concatenate(runs)
    forms = strict_keys([name])
    return _shown(
        snapshot,
        Occurrences(
            index_positions,
            np.full(len(index_positions), len(keys.starts)),
            np.zeros(len(index_positions), np.int64),
            forms,
        ),
    )


def _candidates(
    resolver: Resolver, form_indexes: Sequence[FormIndex], names: Sequence[QueryName]
) -> tuple[Occurrences, I64, NDArray[np.bool_]]:
    """Every form of the names, in no order, with which name each is and whether it is doubtful."""
    forms: dict[str, int] = {}
    tables = [np.empty((5, 0), np.int64)]
    for (code, query_name), (number, form_index) in product(enumerate(names), enumerate(form_indexes)):
        is_doubtful = cache(partial(resolver.is_doubtful, query_name))
        for phrases, skeleton, positions, which in form_index.forms(query_name.name, resolver.thesaurus):
            codes = np.array([forms.setdefault(phrase, len(forms)) for phrase in phrases], np.int64)
            doubtful = np.array(list(map(is_doubtful, skeleton, map(has_lost_case, phrases))), bool)[which]
            if defining := [row for segment_number, row in query_name.defined_in if segment_number == number]:
                doubtful &= ~np.isin(range_of(form_index.segment.article_starts, positions), defining)
            length = phrases[0].count(" ") + 1 if phrases else 0
            tables.append(
                np.array(np.broadcast_arrays(positions + number * MOST_POSITIONS, length, codes[which], code, doubtful))
            )
    index_positions, lengths, codes, name_numbers, doubts = np.concatenate(tables, axis=1)
    return Occurrences(index_positions, lengths, codes, list(forms)), name_numbers, doubts > 0


def protein_occurrences(
    snapshot: Snapshot,
    resolver: Resolver,
    form_indexes: Sequence[FormIndex],
    names: Sequence[QueryName],
    workers: Workers,
) -> tuple[Occurrences, Occurrences]:
    """The occurrences that count, which may overlap, and those that an article does not support."""
    found, name_numbers, doubts = _candidates(resolver, form_indexes, names)
    order = found.index_positions.argsort(kind="stable")
    order = order[snapshot.shown[range_of(snapshot.article_starts, found.index_positions[order])]]
    ligands = np.array(list(map(resolver.has_receptor, names)), bool)[name_numbers[order]]
    for word in RECEPTOR if ligands.any() else ():
        kept = ~(
            ligands
            & np.isin(
                (found.index_positions + found.lengths)[order], strict_occurrences(snapshot, word).index_positions
            )
        )
        order, ligands = order[kept], ligands[kept]
    found, name_numbers, counts = found.only(order), name_numbers[order], ~doubts[order]
    # A doubtful form inside a sure one, as "Met" is in "Met receptor", needs no verdict.
    doubtful = np.flatnonzero(~counts & ~found.overlapping(found.only(counts)))
    if len(doubtful):
        index_positions = found.index_positions[doubtful]
        tagged = {
            each.segment: each
            for each in senses(
                snapshot, resolver.thesaurus, range_of(snapshot.article_starts, index_positions), workers
            )
        }
        for segment, part, positions in snapshot.by_segment(index_positions):
            for phrases, genes in genes_over(
                tagged[segment].arrays, positions, positions + found.lengths[doubtful[part]]
            ):
                numbers = doubtful[part][phrases]
                counts[numbers[are_meant(names, name_numbers[numbers], genes)]] = True
    return found.only(counts), found.only(~counts)
