"""The one way from a batch to its proteins, which `tag`, `lookup --variants` and the index all take."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from protdex.indexer.native.types import I64
from protdex.indexer.text.batch import Batch
from protdex.lookup.corrections.meanings import CorrectedNames
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.linking.evidence import LEAST_CONFIDENCE
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.linker import Verdicts, decide
from protdex.lookup.linking.model import LinkingModel
from protdex.lookup.linking.name_filter import filter_of
from protdex.lookup.linking.spans import byte_bounds, possible_spans, tagged_spans
from protdex.lookup.linking.usage import name_hashes
from protdex.lookup.mentions.correcting import corrected
from protdex.lookup.mentions.recogniser import Recogniser
from protdex.lookup.mentions.role_features import Proteins, proteins_of
from protdex.lookup.mentions.roles import RoleModel
from protdex.lookup.mentions.table import Found, found_in_parts
from protdex.lookup.models import load_tagger
from protdex.lookup.rows import Coded
from protdex.lookup.tagger.background import Background
from protdex.lookup.tagger.interface import TaggedSpans, Tagger
from protdex.lookup.tagger.structured import StructuredTagger
from protdex.lookup.tagger.token_features import TokenFeatures


class JudgedBatch(NamedTuple):
    """All that the pipeline made of a batch."""

    features: TokenFeatures
    tagged: TaggedSpans
    verdicts: Verdicts
    starts: I64  # the byte offsets of the verdicts' spans
    stops: I64


@dataclass
class Pipeline(Recogniser):
    """The recogniser that judges every span that may be a protein. A mention's name is its text, with plain spaces."""

    table: GeneTable
    tagger: Tagger | None = None  # in place of the shipped one; the spans are then its own alone
    organisms: Sequence[int] = ()  # that every gene is to be of
    min_confidence: float = 0.5
    nested: bool = False  # names inside longer ones count too
    shows_genes: bool = True
    corrections: CorrectedNames | None = None

    def __post_init__(self) -> None:
        """Load now what forked workers can share."""
        KnownNames.of(self.table)
        filter_of(self.table)
        if self.tagger is None:
            load_tagger()

    def read(self, batch: Batch) -> JudgedBatch:
        """The verdict on every span of a batch, which must be one of its own `parts`."""
        known, features = KnownNames.of(self.table), TokenFeatures(batch, Background.shipped())
        if self.tagger is None:
            tagger = load_tagger()
            assert isinstance(tagger, StructuredTagger)
            tagged = tagger.tag_tokens(features, LEAST_CONFIDENCE)
            spans = possible_spans(features, tagged, known, self.nested)
        else:
            tagged = self.tagger.tag(batch, self.min_confidence)
            spans = tagged_spans(features, tagged)
        verdicts = decide(
            features,
            spans,
            known,
            LinkingModel.shipped(),
            self.organisms,
            self.min_confidence,
            nested=self.nested,
            trust_tagger=self.tagger is not None,
        )
        starts, stops = byte_bounds(features, verdicts.spans.firsts, verdicts.spans.ends)
        return JudgedBatch(features, tagged, verdicts, starts, stops)

    def mentions_in(self, batch: Batch) -> Found:
        """The mentions in a batch, without their roles."""
        return found_in_parts(batch, lambda part: self.found(self.read(part)))

    def proteins(self, found: Found) -> Proteins:
        """Some mentions as the model of roles takes them."""
        genes = np.full(len(found.codes), -1) if found.genes is None else found.genes
        return proteins_of(self.table, found.starts, found.ends, genes, name_hashes(found.names)[found.codes])

    def find(self, batch: Batch) -> Found:
        found = self.mentions_in(batch)
        found = found._replace(roles=RoleModel.shipped().judge(batch, self.proteins(found)).roles)
        return corrected(batch, found, self.corrections) if self.corrections else found

    def found(self, reading: JudgedBatch) -> Found:
        """The mentions that a reading accepts."""
        _, tagged, verdicts, starts, stops = reading
        kept = verdicts.accepted
        kinds, confidence = Coded(["protein"], np.zeros(kept.sum(), np.uint8)), verdicts.confidence[kept]
        if self.tagger is not None:
            kinds, confidence = Coded(self.tagger.classes, tagged.classes), tagged.confidence.astype(np.float64)
        firsts, ends, codes = (each[kept].astype(np.uint32) for each in (starts, stops, verdicts.spans.strings))
        genes = verdicts.genes[kept] if self.shows_genes else None
        return Found(firsts, ends, codes, verdicts.spans.texts, genes, kinds, confidence, verdicts.reasons[kept])
