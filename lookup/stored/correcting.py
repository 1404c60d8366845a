"""Laying a user's corrections over a segment's stored mentions. The rows that change get a store of their own."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import equal_runs, pack_pairs, pick_rows, range_of, spread
from protdex.indexer.native.types import I64
from protdex.indexer.segments.segment import Segment
from protdex.indexer.text.batch import batches
from protdex.lookup.corrections.meanings import ArticleIds, CorrectedNames
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.usage import name_hashes
from protdex.lookup.linking.verdict import FIRST_SET_ASIDE, Reason
from protdex.lookup.mentions.correcting import missed_in, roles_of
from protdex.lookup.mentions.role_features import proteins_of
from protdex.lookup.spelling.variants import NamePattern
from protdex.lookup.stored.form_index import FormIndex
from protdex.lookup.stored.layers import Arrays
from protdex.lookup.stored.store import OF_MENTIONS, StoredMentions
from protdex.lookup.stored.tagging import TaggedBatch, as_ranks, as_stored, placed, stored_arrays


class _SegmentCorrector:
    """A segment's rows with their corrected verdicts, and the mentions of them that stay."""

    def __init__(self, segment: Segment, store: StoredMentions, names: CorrectedNames) -> None:
        self.segment, self.store, self.names = segment, store, names
        self.articles, self.hashes = store.articles.astype(np.int64), np.empty(len(store.genes), np.uint32)
        self.hashes[store.arrays["named_rows"]] = store.arrays["named_keys"]
        self.ids = ArticleIds.of(segment)
        numbers = names.applying(self.hashes, store.forms.astype(np.int64), store.form, self.articles, self.ids)
        self.changed = (numbers >= 0) & (store.reasons < FIRST_SET_ASIDE)
        self.organisms = names.organisms(self.articles, store.genes, store.counts * ~self.changed, len(segment))
        self.genes, self.reasons, numbers = store.genes.copy(), store.reasons.copy(), numbers[self.changed]
        self.genes[self.changed] = names.genes(numbers, self.organisms[self.articles[self.changed]])
        self.reasons[self.changed] = np.where(names.drops[numbers], Reason.DROPPED.number, Reason.CORRECTED.number)
        self.stays = np.ones(store.starts[-1], bool)

    def _mentions_of(self, rows: I64) -> tuple[I64, I64]:
        """The row and the number of each mention of some rows."""
        which, mentions = spread(self.store.starts[rows], self.store.starts[rows + 1])
        return rows[which], mentions

    def _worth_reading(self, forms: FormIndex) -> I64:
        """The articles that spell a corrected name where no row has it."""
        names, articles = self.names, [np.empty(0, np.int64)]
        rows, mentions = self._mentions_of(np.flatnonzero(self.changed))
        for name in {each.name for each, links in zip(names.rows, names.links, strict=False) if links}:
            key = name_hashes([name])
            spelled = [each.positions for each in forms.forms(NamePattern(name), KnownNames.shipped())]
            found = self.store.arrays["positions"][mentions[self.hashes[rows] == key[0]]]
            others = np.setdiff1d(np.concatenate([np.empty(0, np.int64), *spelled]), found)
            its = np.unique(range_of(self.segment.article_starts, others))
            articles.append(
                its[names.links[names.applying(key.repeat(len(its)), its * 0, [name].__getitem__, its, self.ids)]]
            )
        return np.unique(np.concatenate(articles))

    def added(self, forms: FormIndex) -> Iterator[TaggedBatch]:
        """A row for each mention that was missed. Those that they take the place of no longer stay."""
        names, waiting, accepted = (
            self.names,
            self._worth_reading(forms),
            np.flatnonzero(self.reasons < FIRST_SET_ASIDE),
        )
        accepted = accepted[self.articles[accepted].argsort(kind="stable")]
        for batch in batches(self.segment.articles(waiting.tolist())):
            articles, waiting = waiting[: len(batch.articles)], waiting[len(batch.articles) :]
            shifts = self.segment.article_starts[articles] - batch.article_positions[:-1]
            rows, mentions = self._mentions_of(accepted[equal_runs(self.articles[accepted], articles)[1]])
            positions, lengths, skips, sizes, _ = (
                self.store.arrays[name][mentions].astype(int) for name in OF_MENTIONS
            )
            starts = batch.spans(positions - shifts[articles.searchsorted(self.articles[rows])], lengths)[0] + skips
            proteins = proteins_of(names.table, starts, starts + sizes, self.genes[rows], self.hashes[rows])
            missed, stays = missed_in(batch, names, self.organisms[articles], proteins.starts, proteins.stops)
            self.stays[mentions] = stays
            if count := len(missed.starts):
                within, arrays = range_of(batch.article_bytes, missed.starts), placed(batch, missed.starts, missed.ends)
                arrays["positions"] += shifts[within]
                arrays |= as_ranks(roles_of(missed, batch, names, pick_rows(proteins, stays)))
                arrays |= {"articles": articles[within], "forms": missed.codes, "genes": missed.genes}
                arrays |= {"hashes": name_hashes(missed.texts)[missed.codes], "counts": np.ones(count)}
                arrays |= {"reasons": np.full(count, Reason.CORRECTED.number), "considered": np.empty(0, np.int64)}
                arrays["counted"] = pack_pairs(names.table.groups[missed.genes], np.arange(count))
                yield TaggedBatch(0, missed.texts, as_stored(arrays))

    def _postings(self, name: str, rows: I64) -> tuple[I64, I64]:
        """The groups that some rising rows were posted under, each with the index of its row."""
        keys, posted = (self.store.arrays[f"{name}_{each}"] for each in ("keys", "rows"))
        wanted = np.isin(posted, rows)
        return keys[wanted].astype(np.int64), rows.searchsorted(posted[wanted])

    def moved(self) -> tuple[I64, TaggedBatch]:
        """The rows that change, and what is left of them."""
        store, changed = self.store, self.changed.copy()
        changed[range_of(store.starts, np.flatnonzero(~self.stays))] = True
        of_mention, mentions = self._mentions_of(replaced := np.flatnonzero(changed))
        rows, counts = np.unique(of_mention[self.stays[mentions]], return_counts=True)
        arrays: dict[str, NDArray[Any]] = {
            name: store.arrays[name][mentions[self.stays[mentions]]] for name in OF_MENTIONS
        }
        arrays |= {name: store.arrays[name][rows] for name in ("articles", "roles", "relevance")}
        arrays |= {"genes": self.genes[rows], "reasons": self.reasons[rows], "hashes": self.hashes[rows]}
        arrays |= {"counts": counts, "forms": np.arange(len(rows))}
        (groups, its), linked = (
            self._postings("counted", rows),
            np.flatnonzero(self.changed[rows] & (arrays["genes"] >= 0)),
        )
        before, now = pack_pairs(groups, its), pack_pairs(self.names.table.groups[arrays["genes"][linked]], linked)
        arrays["counted"] = np.append(before[~self.changed[rows[its]]], now)
        arrays["considered"] = np.union1d(before, pack_pairs(*self._postings("considered", rows)))
        return replaced, TaggedBatch(0, list(map(store.form, store.forms[rows].tolist())), as_stored(arrays))


def corrected_arrays(segment: Segment, store: StoredMentions, forms: FormIndex, names: CorrectedNames) -> Arrays:
    """The arrays of the store of corrected rows, with in `replaced` the rows of the segment's own that they replace."""
    corrector = _SegmentCorrector(segment, store, names)
    added = list(corrector.added(forms))
    replaced, moved = corrector.moved()
    return {**stored_arrays(segment, [moved, *added]), "replaced": replaced}
