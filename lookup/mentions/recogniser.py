"""What look-up and tagging share: from the mentions in a batch to the rows that users get."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from protdex.indexer.article import Article
from protdex.indexer.native.ranges import pack_pairs, range_of, unpack_pairs
from protdex.indexer.native.types import I64
from protdex.indexer.text.batch import Batch, batches
from protdex.lookup.genes.linking import Definitions, Linker
from protdex.lookup.genes.species import species_of, species_words
from protdex.lookup.genes.thesaurus import Thesaurus
from protdex.lookup.mentions.results import Annotated, Mention
from protdex.lookup.mentions.table import Counts, Found, count_by_article
from protdex.lookup.rows import Block, Coded, Column, block_rows


def _same(value: Any, rows: int) -> Coded:
    return Coded([value], np.zeros(rows, np.uint8))


def _verdicts(found: Found | None, rows: I64 | Any) -> list[Column]:
    """The `kind` and `confidence` of some mentions."""
    if found is None or found.kinds is None or found.confidence is None:
        return [_same(None, len(rows))] * 2
    hundredths = np.rint(100 * found.confidence[rows]).astype(np.uint8)
    return [Coded(found.kinds.values, found.kinds.codes[rows]), Coded([each / 100 for each in range(101)], hundredths)]


class Recogniser(ABC):
    """A way of finding names. Its methods over articles are jobs for workers."""

    thesaurus: Thesaurus | None

    @abstractmethod
    def find(self, batch: Batch) -> Found:
        """The mentions in a batch."""

    def definitions(self, batch: Batch) -> Definitions:
        """The abbreviations that bear on which gene a name is."""
        return {}

    @cached_property
    def linker(self) -> Linker | None:
        """What chooses the genes of names, if there are genes to choose from."""
        return None if self.thesaurus is None else Linker(self.thesaurus)

    def species(self, batch: Batch) -> I64:
        """The mask of each article's species, which matter only if genes are to be chosen."""
        if not self.linker:
            return np.zeros(len(batch.articles), np.int64)
        return species_of(species_words().matches(batch), batch.article_positions)

    def genes(self, batch: Batch, found: Found, species: I64) -> I64:
        """The gene of each mention."""
        assert self.linker
        pairs, rows = np.unique(
            pack_pairs(range_of(batch.article_bytes, found.starts), found.codes), return_inverse=True
        )
        articles, codes = unpack_pairs(pairs)
        return self.linker.link(articles, Coded(found.names, codes).compact(), species, self.definitions(batch))[rows]

    def count_block(
        self,
        counts: Counts,
        names: Sequence[str],
        about: Sequence[Sequence[str]],
        species: I64,
        batch: Batch | None = None,
        found: Found | None = None,
    ) -> Block:
        """Rows of `NameCount`. `about` has the ids of the articles and their sources."""
        coded, articles = Coded(names, counts.codes).compact(), counts.articles.astype(np.int64)
        genes: Sequence[Column] = _same("", len(articles)), _same((), len(articles))
        if self.linker:
            linked = self.linker.link(articles, coded, species, self.definitions(batch) if batch else {})
            genes = self.linker.columns(linked, coded, species[articles])
        ids, sources = (Coded(each, counts.articles) for each in about)
        return [ids, coded, counts.mentions, sources, *genes, *_verdicts(found, counts.firsts)]

    def counts(self, articles: Iterable[Article]) -> list[Block]:
        """The articles' names, as blocks of `NameCount` rows."""
        blocks = []
        for batch in batches(articles):
            found = self.find(batch)
            counts = count_by_article(found.starts, found.codes, batch.article_bytes, len(found.names))
            about = [each.id for each in batch.articles], [each.source for each in batch.articles]
            blocks.append(self.count_block(counts, found.names, about, self.species(batch), batch, found))
        return blocks

    def _mention_block(self, batch: Batch, found: Found) -> Block:
        articles, utf8 = range_of(batch.article_bytes, found.starts), batch.words.utf8
        numbers, within = np.unique(range_of(batch.sentence_starts, found.starts), return_inverse=True)
        sentences, names = batch.sentences(numbers), Coded(found.names, found.codes).compact()
        pages = np.zeros(len(articles), np.int64)
        for number, article in enumerate(batch.articles):
            if article.pages:
                offsets = found.starts[articles == number] - batch.article_bytes[number]
                pages[articles == number] = np.searchsorted(article.pages, offsets, side="right")
        genes: Sequence[Column] = _same("", len(articles)), _same((), len(articles))
        if self.linker:
            species = self.species(batch)
            genes = self.linker.columns(self.genes(batch, found, species), names, species[articles])
        return [
            Coded([article.id for article in batch.articles], articles),
            *np.split(batch.offsets(np.concatenate([found.starts, found.ends])), 2),
            [utf8[start:end].decode() for start, end in zip(found.starts.tolist(), found.ends.tolist(), strict=True)],
            names,
            Coded([sentence.section for sentence in sentences], within),
            Coded([sentence.text for sentence in sentences], within),
            Coded([article.source for article in batch.articles], articles),
            Coded([None, *range(1, pages.max(initial=0) + 1)], pages),
            *genes,
            *_verdicts(found, np.arange(len(articles))),
        ]

    def mentions(self, articles: Iterable[Article]) -> list[Block]:
        """The articles' mentions, as blocks of `Mention` rows."""
        return [self._mention_block(batch, self.find(batch)) for batch in batches(articles)]

    def annotated(self, articles: Iterable[Article]) -> list[Annotated]:
        """Each article with its mentions, also if it has none."""
        results = []
        for batch in batches(articles):
            found = self.find(batch)
            rows, bounds = (
                list(block_rows(Mention, self._mention_block(batch, found))),
                np.searchsorted(found.starts, batch.article_bytes),
            )
            results += [Annotated(article, rows[bounds[i] : bounds[i + 1]]) for i, article in enumerate(batch.articles)]
        return results
