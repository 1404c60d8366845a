"""Where an index has a name: by the strict rule, or by protein search."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.kernels import I64
from protdex.indexer.pool import Workers
from protdex.indexer.segments.postings import MOST_POSITIONS, phrase_places
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import unit_of
from protdex.indexer.text.words import split_words, word_key
from protdex.lookup.mentions.form_index import Digest
from protdex.lookup.mentions.query_names import RECEPTOR, Resolver, Sought, are_meant, has_lost_case
from protdex.lookup.mentions.senses import genes_over, senses
from protdex.lookup.search.hits import query_keys


class Occurrences(NamedTuple):
    """Phrases by rising place, as `Snapshot` has places. Phrase i is forms[codes[i]]."""

    places: I64
    lengths: I64
    codes: I64
    forms: Sequence[str]

    def only(self, kept: NDArray[Any]) -> Self:
        """Some of them."""
        return self._replace(places=self.places[kept], lengths=self.lengths[kept], codes=self.codes[kept])

    def overlapping(self, others: "Occurrences") -> NDArray[np.bool_]:
        """Whether each shares a word with one of the others."""
        reach = np.append(-1, np.maximum.accumulate(others.places + others.lengths))
        return np.asarray(reach[np.searchsorted(others.places, self.places + self.lengths)] > self.places)

    def apart(self) -> Self:
        """Phrases that overlap are one mention, for which the leftmost and then longest stands."""
        ordered = self.only(np.lexsort((-self.lengths, self.places)))
        reach = np.append(-1, np.maximum.accumulate(ordered.places + ordered.lengths))
        return ordered.only(reach[:-1] <= ordered.places)


def _shown(snapshot: Snapshot, found: Occurrences) -> Occurrences:
    return found.only(snapshot.shown[unit_of(snapshot.article_places, found.places)])


def strict_occurrences(snapshot: Snapshot, name: str) -> Occurrences:
    """Every occurrence, overlapping ones too."""
    keys, runs = query_keys(name), [np.empty(0, np.int64)]
    for number, segment in enumerate(snapshot.segments):
        words = segment.vocabulary.find(keys).astype(np.int64)
        runs.append(
            phrase_places(segment.postings, list(map(segment.postings.choice, words[:, None])))[0]
            + number * MOST_POSITIONS
        )
    places = np.concatenate(runs)
    form = " ".join(map(word_key, split_words(name)))
    return _shown(
        snapshot, Occurrences(places, np.full(len(places), len(keys.starts)), np.zeros(len(places), np.int64), [form])
    )


def _candidates(
    resolver: Resolver, digests: Sequence[Digest], names: Sequence[Sought]
) -> tuple[Occurrences, I64, NDArray[np.bool_]]:
    """Every form of the names, in no order, with which name each is and whether it is doubtful."""
    forms: dict[str, int] = {}
    tables = [np.empty((5, 0), np.int64)]
    for (code, sought), (number, digest) in product(enumerate(names), enumerate(digests)):
        is_doubtful = cache(partial(resolver.is_doubtful, sought))
        for phrases, bones, positions, which in digest.forms(sought.name, resolver.thesaurus):
            codes = np.array([forms.setdefault(phrase, len(forms)) for phrase in phrases], np.int64)
            doubtful = np.array(list(map(is_doubtful, bones, map(has_lost_case, phrases))), bool)[which]
            if defining := [row for place, row in sought.defined_in if place == number]:
                doubtful &= ~np.isin(unit_of(digest.segment.article_starts, positions), defining)
            length = phrases[0].count(" ") + 1 if phrases else 0
            tables.append(
                np.array(np.broadcast_arrays(positions + number * MOST_POSITIONS, length, codes[which], code, doubtful))
            )
    places, lengths, codes, sought_by, doubts = np.concatenate(tables, axis=1)
    return Occurrences(places, lengths, codes, list(forms)), sought_by, doubts > 0


def protein_occurrences(
    snapshot: Snapshot, resolver: Resolver, digests: Sequence[Digest], names: Sequence[Sought], workers: Workers
) -> tuple[Occurrences, Occurrences]:
    """The occurrences that count, which may overlap, and those that an article does not support."""
    found, sought_by, doubts = _candidates(resolver, digests, names)
    order = found.places.argsort(kind="stable")
    order = order[snapshot.shown[unit_of(snapshot.article_places, found.places[order])]]
    ligands = np.array(list(map(resolver.has_receptor, names)), bool)[sought_by[order]]
    for word in RECEPTOR if ligands.any() else ():
        kept = ~(ligands & np.isin((found.places + found.lengths)[order], strict_occurrences(snapshot, word).places))
        order, ligands = order[kept], ligands[kept]
    found, sought_by, counts = found.only(order), sought_by[order], ~doubts[order]
    # A doubtful form inside a sure one, as "Met" is in "Met receptor", needs no verdict.
    doubtful = np.flatnonzero(~counts & ~found.overlapping(found.only(counts)))
    if len(doubtful):
        places = found.places[doubtful]
        tagged = {
            each.segment: each
            for each in senses(snapshot, resolver.thesaurus, unit_of(snapshot.article_places, places), workers)
        }
        for segment, part, positions in snapshot.by_segment(places):
            for phrases, genes in genes_over(
                tagged[segment].arrays, positions, positions + found.lengths[doubtful[part]]
            ):
                numbers = doubtful[part][phrases]
                counts[numbers[are_meant(names, sought_by[numbers], genes)]] = True
    return found.only(counts), found.only(~counts)
