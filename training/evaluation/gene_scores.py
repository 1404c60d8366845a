"""Whether `tag` gives each document the genes that gold data gives it. A gene counts once in a document."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from protdex.indexer.errors import ProtdexError
from protdex.indexer.native.ranges import range_of
from protdex.lookup.genes.organisms import is_mammal
from protdex.lookup.genes.table import GeneTable, Product
from protdex.lookup.mentions.pipeline import Pipeline
from protdex.training.evaluation.scoring import Score, Tally, micro, shared
from protdex.training.gold.alignment import in_batches
from protdex.training.gold.formats import Document, Span

_GENE_LABELS = {"protein", "gene", "generif", "stargene"}  # PubTator also numbers species and chemicals
_NO_IDENTIFIER = {"", "-", "None"}


def _identifiers(span: Span) -> list[str]:
    """PubTator separates them by semicolons or commas, and gives NCBI Gene's as bare numbers."""
    listed = span.identifier.replace(";", "|").replace(",", "|").split("|")
    bare = (each.partition("(")[0].strip() for each in listed)  # as in 7157(Tax:9606)
    return [f"NCBIGene:{each}" if each.isdecimal() else each for each in bare if each not in _NO_IDENTIFIER]


@cache
def _genes_with(identifier: str) -> list[int]:
    return GeneTable.shipped().identified(identifier)


def _gene_spans(document: Document) -> list[Span]:
    return [span for span in document.spans if span.label.lower() in _GENE_LABELS]


def _tagged_genes(documents: Sequence[Document], pipeline: Pipeline) -> Iterator[list[tuple[int, int, int]]]:
    """For each document, the start, the end and the gene of each mention that has a gene."""
    for batch, _ in in_batches(documents):
        found = pipeline.find(batch)
        assert found.genes is not None
        mentions = [list[tuple[int, int, int]]() for _ in batch.articles]
        articles = range_of(batch.article_bytes, found.starts)
        columns = articles, batch.offsets(found.starts), batch.offsets(found.ends), found.genes
        for article, start, end, gene in zip(*(each.tolist() for each in columns), strict=True):
            if gene >= 0:
                mentions[article].append((start, end, gene))
        yield from mentions


def _judged(document: Document, mentions: Iterable[tuple[int, int, int]]) -> list[int]:
    """The genes of the mentions, but for those on gold names that were given no identifier."""
    marked, identified = np.zeros((2, len(document.text)), bool)
    for span in _gene_spans(document):
        marked[span.start : span.end] = True
        identified[span.start : span.end] |= bool(_identifiers(span))
    return [gene for start, end, gene in mentions if identified[start:end].any() or not marked[start:end].any()]


def _as_orthologs(genes: Iterable[int], table: GeneTable) -> set[int]:
    return {int(table.groups[gene]) if is_mammal(table.organisms[gene]) else gene for gene in genes}


def score_genes(documents: Sequence[Document], min_confidence: float = 0.5) -> list[Score]:
    """Score `tag` by `genes`, where a mammal's gene is its human ortholog, and by `organism`, where it is itself.

    Families are not scored. A gold gene that the shipped table lacks need not be found, but another in its place is
    wrong.
    """
    table = GeneTable.shipped()

    def without_families(genes: Iterable[int]) -> set[int]:
        return {gene for gene in genes if table.products[gene] != Product.FAMILY}

    gold = []
    for document in documents:
        identifiers = (each for span in _gene_spans(document) for each in _identifiers(span))
        gold.append(without_families(gene for each in identifiers for gene in _genes_with(each)[:1]))
    if not any(gold):
        raise ProtdexError(
            "No name in the gold data has the identifier of a known gene. Give PubTator, or JSON Lines with spans "
            'such as [0, 3, ["NCBIGene:7157"]].'
        )
    by_gene, by_organism = list[Tally](), list[Tally]()
    tagged = _tagged_genes(documents, Pipeline(table, min_confidence=min_confidence))
    for document, wanted, mentions in zip(documents, gold, tagged, strict=True):
        offered = without_families(_judged(document, mentions))
        by_gene.append(shared(_as_orthologs(offered, table), _as_orthologs(wanted, table)))
        by_organism.append(shared(offered, wanted))
    return [micro("genes", by_gene), micro("organism", by_organism)]
