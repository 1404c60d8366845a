"""The spaCy component `protdex`. spaCy imports this for every pipeline, so no model is loaded until one is used."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.util import filter_spans, minibatch

import protdex

_DEFAULTS = {"model": "protein", "species": [], "min_confidence": 0.5, "spans_key": "protdex", "corrections": None}


@dataclass(frozen=True)
class ProteinComponent:
    """Puts a document's mentions in a group of its `spans`, and in its `ents` those that overlap no other entity."""

    tagger: "protdex.Tagger"
    species: Sequence[str] | str
    min_confidence: float
    spans_key: str
    corrections: "protdex.Corrections | None" = None

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        """The documents with their mentions, found a batch at a time. Processes are left to spaCy's `n_process`."""
        for batch in minibatch(docs, batch_size):
            names = protdex.tag_texts(
                [doc.text for doc in batch],
                self.tagger,
                species=self.species,
                min_confidence=self.min_confidence,
                corrections=self.corrections,
                workers=protdex.Workers(jobs=1),
            )
            for doc, (_, mentions) in zip(batch, names.articles(), strict=True):
                self._mark(doc, mentions)
                yield doc

    def _mark(self, doc: Doc, mentions: Sequence["protdex.Mention"]) -> None:
        """A mention that starts or ends inside a token takes all of it."""
        spans = [
            doc.char_span(
                each.start,
                each.end,
                label=(each.kind or "protein").upper(),
                kb_id=each.identifiers[0] if each.identifiers else "",
                span_id=each.symbol,
                alignment_mode="expand",
            )
            for each in mentions
        ]
        scores = [each.confidence for each in mentions]
        doc.spans[self.spans_key] = SpanGroup(doc, name=self.spans_key, attrs={"scores": scores}, spans=spans)
        free = [span for span in spans if not any(token.ent_type for token in span)]
        doc.set_ents(filter_spans(free), default="unmodified")


def make_component(
    nlp: Language,
    name: str,
    model: str,
    species: list[str] | str,
    min_confidence: float,
    spans_key: str,
    corrections: str | None,
) -> ProteinComponent:
    """The factory behind `nlp.add_pipe("protdex")`. All but `spans_key` mean what they do for `protdex.tag`."""
    given = protdex.read_corrections(corrections) if corrections else None
    return ProteinComponent(protdex.load_tagger(model), species, min_confidence, spans_key, given)


Language.factory("protdex", default_config=_DEFAULTS, assigns=["doc.spans", "doc.ents"], func=make_component)
