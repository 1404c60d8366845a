"""Protein search turned round: a dictionary's names, in all their spellings, in new articles."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import best_of_each, equal_runs, overlap, pack_pairs, range_of
from protdex.indexer.native.types import I64
from protdex.indexer.text.batch import Batch
from protdex.lookup.corrections.meanings import ArticleIds, CorrectedNames
from protdex.lookup.corrections.table import Corrections
from protdex.lookup.genes.dictionary import Dictionary
from protdex.lookup.genes.gene import Gene
from protdex.lookup.genes.name_keys import Match, case_fits, gene_key
from protdex.lookup.genes.organisms import HUMAN, NO_ORGANISM
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.linker import Verdicts
from protdex.lookup.linking.queries import resolve
from protdex.lookup.linking.spans import byte_bounds, possible_spans
from protdex.lookup.linking.usage import name_hashes
from protdex.lookup.linking.verdict import Reason
from protdex.lookup.mentions.correcting import corrected
from protdex.lookup.mentions.pipeline import JudgedBatch, Pipeline
from protdex.lookup.mentions.recogniser import Recogniser
from protdex.lookup.mentions.table import Found, found_in_parts


class VariantLookup(Recogniser):
    """The recogniser that keeps those of the pipeline's mentions that a dictionary with genes has."""

    table: GeneTable

    def __init__(self, dictionary: Dictionary, table: GeneTable, overlapping: bool, corrections: Corrections) -> None:
        self.dictionary, self.table = dictionary, table
        self._pipeline = Pipeline(table, nested=overlapping, corrections=CorrectedNames.of(corrections, table))

    def find(self, batch: Batch) -> Found:
        found = self._pipeline.find(batch)
        assert found.genes is not None
        if self.table is GeneTable.shipped():  # whose dictionary has mined names too
            matches = self.dictionary.matches(batch, overlapping=True)
            exact = np.isin(pack_pairs(found.starts, found.ends), pack_pairs(*batch.spans(*matches[:2])))
            return found.only(exact | (found.reasons != Reason.UNLISTED.number))
        found = found.only(found.genes >= 0)
        assert found.genes is not None
        pairs, codes = np.unique(pack_pairs(found.genes, found.codes), return_inverse=True)
        names = [_as_listed(found.names[pair & 0xFFFFFFFF], self.table.gene(pair >> 32)) for pair in pairs.tolist()]
        distinct = {name: number for number, name in enumerate(dict.fromkeys(names))}
        new_codes = np.array([distinct[name] for name in names], np.uint32)
        return found._replace(codes=new_codes[codes], names=list(distinct))


def _as_listed(name: str, gene: Gene) -> str:
    """The gene's name of which this is a spelling, or else its symbol."""
    if name in gene.names:
        return name
    return next((each for each in gene.names if gene_key(each) == gene_key(name)), gene.symbol)


class ListLookup(Recogniser):
    """The recogniser that finds what a search for each name of a plain list would."""

    table: GeneTable

    def __init__(self, names: Sequence[str], overlapping: bool, corrections: Corrections) -> None:
        self.names, self.table = list(names), GeneTable.shipped()
        self._pipeline, known = Pipeline(self.table, nested=overlapping), KnownNames.shipped()
        self._corrections = CorrectedNames.of(corrections, self.table)
        meanings = resolve(self.names, known)
        genes = [each.gene for each in (self._corrections.over(meanings, names) if self._corrections else meanings)]
        wanted = {
            int(self.table.groups[gene]): code for code, gene in reversed(list(enumerate(genes))) if gene is not None
        }
        self._groups, self._codes = np.array(sorted(wanted.items()), np.int64).reshape(-1, 2).T
        self._unknown = np.array([code for code, gene in enumerate(genes) if gene is None], np.int64)
        # The name of a gene that humans lack may as well be that of a protein in an organism without a table.
        self._by_name = {
            gene_key(names[code]): code
            for group, code in wanted.items()
            if self.table.organisms[group] not in (HUMAN, NO_ORGANISM)
        }
        self._others = GeneTable.of([Gene(names[code], [names[code]], []) for code in self._unknown.tolist()])

    def _spelled(self, judged: JudgedBatch) -> tuple[I64, I64, I64]:
        """The spans that spell a name of no known gene, which get no verdict, and the code of each one's name."""
        known = KnownNames(self._others, KnownNames.shipped().usage)
        spans = possible_spans(judged.features, judged.tagged, known, nested=True)
        listings = self._others.listings(spans.texts)
        codes = self._unknown[listings.genes]
        fits = [
            case_fits(self.names[code], spans.texts[text])
            for code, text in zip(codes.tolist(), listings.names.tolist(), strict=True)
        ]
        kept = np.flatnonzero((listings.matches <= Match.WITHOUT_MARKS) & np.array(fits, bool))
        kept = kept[best_of_each(listings.names[kept], listings.same_case[kept] - 2 * listings.matches[kept])]
        span, row = equal_runs(listings.names[kept], spans.strings)
        starts, stops = byte_bounds(judged.features, spans.firsts[span], spans.ends[span])
        last_words = np.searchsorted(judged.features.tokens.batch.words.starts, stops)
        once = best_of_each(pack_pairs(codes[kept[row]], last_words), starts - stops)
        return starts[once], stops[once], codes[kept[row[once]]]

    def _judged(self, verdicts: Verdicts) -> tuple[I64, I64]:
        """The spans that are mentions of a listed name's gene, or proteins of no gene by that name, with its code."""
        spans, groups = verdicts.counted_for(self.table)
        which, row = equal_runs(self._groups, groups)
        of_text = np.array([self._by_name.get(gene_key(text), -1) for text in verdicts.spans.texts], np.int64)
        codes = of_text[verdicts.spans.strings]
        named = np.flatnonzero(verdicts.accepted & (verdicts.genes < 0) & (codes >= 0))
        return np.append(spans[which], named), np.append(self._codes[row], codes[named])

    def find(self, batch: Batch) -> Found:
        return found_in_parts(batch, self._find_in_part)

    def _corrected(self, batch: Batch, own: Found, judged: JudgedBatch, corrections: CorrectedNames) -> Found:
        """The list's mentions without those that a correction overrules, and with those that it gives to its genes."""
        every = corrected(batch, self._pipeline.found(judged), corrections)
        made = every.only(np.asarray(every.reasons) == Reason.CORRECTED.number)
        texts = [batch.words.utf8[start:end].decode() for start, end in zip(own.starts, own.ends, strict=True)]
        names, articles = name_hashes(self.names[each] for each in own.codes), range_of(batch.article_bytes, own.starts)
        kept = ~overlap(own.starts, own.ends, made.starts, made.ends)
        for hashes in (name_hashes(texts), names):  # a list is written otherwise than its members
            kept &= (
                corrections.applying(hashes, np.arange(len(texts)), texts.__getitem__, articles, ArticleIds.of(batch))
                < 0
            )
        assert own.genes is not None and made.genes is not None
        which, row = equal_runs(self._groups, np.where(made.genes < 0, -1, self.table.groups[made.genes]))
        columns = (own.starts, made.starts[which]), (own.ends, made.ends[which]), (own.codes, self._codes[row])
        return self._in_order(*(np.append(old[kept], new) for old, new in (*columns, (own.genes, made.genes[which]))))

    def _find_in_part(self, part: Batch) -> Found:
        judged = self._pipeline.read(part)
        spans, codes = self._judged(judged.verdicts)
        spelled_starts, spelled_stops, spelled_codes = self._spelled(judged)
        starts = np.append(judged.starts[spans], spelled_starts)
        stops = np.append(judged.stops[spans], spelled_stops)
        codes = np.append(codes, spelled_codes)
        genes = np.append(judged.verdicts.genes[spans], np.full(len(spelled_codes), -1))
        found = self._in_order(starts, stops, codes, genes)
        return self._corrected(part, found, judged, self._corrections) if self._corrections else found

    def _in_order(self, *columns: NDArray[Any]) -> Found:
        starts, stops, codes, genes = columns
        order = np.lexsort((-stops.astype(np.int64), starts))
        firsts, ends, names = (each[order].astype(np.uint32) for each in (starts, stops, codes))
        return Found(firsts, ends, names, self.names, genes[order])
