"""The gold data that the shipped models learn from. No -dev or test file gives a label."""

import re
from pathlib import Path

from protdex.training.examples import Corpus
from protdex.training.gold import PROTEIN, Document, Span, read_gold

_PROTEIN_CLASSES = ("Gene", "FamilyName", "DomainMotif")
_GENERIC_END = re.compile(r"(?: (?:genes?|proteins?|mRNAs?|cDNAs?|promoters?|locus|transcripts?|mutants?|family))+$")
_GENERIC_START = re.compile(r"(?:(?:[Hh]uman|[Mm]ouse|[Mm]urine|[Rr]at|[Yy]east|[Mm]utant|wild-type|recombinant) )+")


def _trimmed(document: Document) -> Document:
    """BioCreative II takes "human Shh protein" whole, where the other corpora mark "Shh"."""
    spans = []
    for span in document.spans:
        name = document.text[span.start : span.end]
        start, end = _GENERIC_START.match(name), _GENERIC_END.search(name)
        first, last = start.end() if start else 0, end.start() if end else len(name)
        is_symbol = (
            not name[first:last].rpartition(" ")[2].isalpha() or not name[first:last].rpartition(" ")[2].islower()
        )
        last = last if is_symbol else len(name)
        spans.append(Span(span.start + first, span.start + last) if first < last else span)
    return document._replace(spans=spans)


def _abstracts(folder: Path) -> list[Document]:
    """The three sets share abstracts, across their splits too. The first to have one is believed."""
    seen = {document.id for document in read_gold(folder.glob("*_Test.PubTator"))}
    documents = []
    for document in read_gold(
        folder / f"{name}.PubTator" for name in ("NLMgene_Train", "GNormPlus_Train", "BioRED_TrainDev")
    ):
        if document.id not in seen:
            seen.add(document.id)
            spans = [span._replace(label=PROTEIN) for span in document.spans if span.label in _PROTEIN_CLASSES]
            documents.append(document._replace(spans=spans))
    return documents


def protein_corpora(data: Path) -> list[Corpus]:
    """For the protein model."""
    gold = data / "gold"
    articles = [read_gold([gold / "fulltext" / f"{name}-train.jsonl"]) for name in ("craft", "ge2013", "id2011")]
    return [
        *(Corpus(documents, 0.3, marks_families=False) for documents in articles),
        Corpus(_abstracts(gold / "pubtator"), 0.1, full_text=False),
        Corpus([_trimmed(document) for document in read_gold([gold / "bc2gm" / "train"])], 0.0, full_text=False),
    ]
