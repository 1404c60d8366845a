"""The gold data that the shipped models learn from. No -dev or test file gives a label."""

from pathlib import Path

from protdex.lookup.spelling.affixes import without_generic_words
from protdex.training.gold.formats import Document, Span, read_gold
from protdex.training.tagger.examples import Corpus

_PROTEIN_CLASSES = ("Gene", "FamilyName", "DomainMotif")


def _trimmed(document: Document) -> Document:
    """BioCreative II takes "human Shh protein" whole, where the other corpora mark "Shh"."""
    spans = []
    for span in document.with_shortest_spans().spans:
        first, last = without_generic_words(document.text[span.start : span.end])
        spans.append(Span(span.start + first, span.start + last) if first < last else span)
    return document._replace(spans=spans)


def training_abstracts(data: Path) -> list[Document]:
    """The training abstracts of the three PubTator sets, each once, and none that any of their test files has."""
    folder, documents = data / "gold" / "pubtator", dict[str, Document]()
    tested = {document.id for document in read_gold(folder.glob("*_Test.PubTator"))}
    for document in read_gold(
        folder / f"{name}.PubTator" for name in ("NLMgene_Train", "GNormPlus_Train", "BioRED_TrainDev")
    ):
        documents.setdefault(document.id, document)
    return [document for document in documents.values() if document.id not in tested]


def _proteins_alone(document: Document) -> Document:
    return document._replace(spans=[Span(*span[:2]) for span in document.spans if span.label in _PROTEIN_CLASSES])


def protein_corpora(data: Path) -> list[Corpus]:
    """The corpora that the protein model learns from."""
    gold = data / "gold"
    articles = [read_gold([gold / "fulltext" / f"{name}-train.jsonl"]) for name in ("craft", "ge2013", "id2011")]
    return [
        *(Corpus(documents, 0.3, marks_families=False) for documents in articles),
        Corpus([_proteins_alone(document) for document in training_abstracts(data)], 0.1),
        Corpus([_trimmed(document) for document in read_gold([gold / "bc2gm" / "train"])], 0.0, full_text=False),
    ]
