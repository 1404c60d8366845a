"""The tagger: a structured SVM judges each token in its sentence, then each name is decided once for its article."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import pick_rows
from protdex.indexer.native.types import F32, I64
from protdex.indexer.segments.array_file import ArrayFile, as_json, save_compressed
from protdex.indexer.text.batch import Batch
from protdex.lookup.tagger.background import KIND_SHIFT, Background
from protdex.lookup.tagger.candidates import Candidates
from protdex.lookup.tagger.hashing import pack, scores
from protdex.lookup.tagger.interface import MODEL_KIND, TaggedSpans
from protdex.lookup.tagger.lattice import build_lattice
from protdex.lookup.tagger.learnt_names import LearntNames, TokenSpans
from protdex.lookup.tagger.name_features import Features, feature_matrix, name_features
from protdex.lookup.tagger.token_features import TokenFeatures

METHOD = "structured"
_HOPELESS = -2.5  # log odds


class NameClassifier(NamedTuple):
    """The second pass: a network with one hidden layer over `name_features`. Each matrix ends with its bias."""

    hidden: F32
    output: F32
    inputs: Sequence[str]  # the features that it takes

    def confidence(self, features: Features) -> F32:
        """The probability that each candidate is a name."""
        inputs = feature_matrix(features, self.inputs or list(features)[: len(self.hidden) - 1])
        hidden = np.maximum(inputs @ self.hidden[:-1] + self.hidden[-1], 0)
        return np.asarray(0.5 + 0.5 * np.tanh((hidden @ self.output[:-1] + self.output[-1]) / 2))


@dataclass(frozen=True)
class StructuredTagger:
    """A trained tagger. Weights are kept as bytes, in steps of `scale`, relative to those of the outside label."""

    classes: Sequence[str]
    templates: Mapping[str, str]
    steps: NDArray[np.int8]  # the rows of weights, without the outside label
    scale: float
    background: Background
    name_classifier: NameClassifier | None = None
    learnt_names: LearntNames | None = None

    @cached_property
    def _packed(self) -> I64:
        return pack(self.steps)

    def candidates(self, features: TokenFeatures) -> Candidates:
        """The first pass: label the tokens, and gather the spans that may be names."""
        totals = scores(features.string_groups(self.templates), self._packed, len(features.tokens))
        # Most tokens are plainly outside any name, and are spared the conjunctions, which cost most.
        near = features.name_marks >= 1 << KIND_SHIFT
        for label in totals.T:
            near |= label > _HOPELESS / self.scale
        tokens = np.flatnonzero(near)
        totals[tokens] += scores([features.pair_group(self.templates, tokens)], self._packed, len(tokens))
        return Candidates(features, build_lattice(totals, self.scale, features.tokens.sentences))

    def tag(self, batch: Batch, min_confidence: float = 0.5) -> TaggedSpans:
        """The names in a batch."""
        return self.tag_tokens(TokenFeatures(batch, self.background), min_confidence)

    def token_spans(self, features: TokenFeatures) -> TokenSpans:
        """Every mention that the model considers, however unlikely."""
        candidates = self.candidates(features)
        if self.name_classifier:
            confidence = self.name_classifier.confidence(name_features(candidates))[candidates.names]
        else:
            confidence = candidates.plain_confidence()
        spans = TokenSpans(candidates.starts, candidates.ends, candidates.classes, confidence)
        return self.learnt_names.corrected(features, spans) if self.learnt_names else spans

    def tag_tokens(self, features: TokenFeatures, min_confidence: float) -> TaggedSpans:
        """The names in a batch whose tokens are described already, with this model's background."""
        spans, tokens = self.token_spans(features), features.tokens
        starts, ends, classes, confidence = pick_rows(spans, spans.confidence >= min_confidence)
        return TaggedSpans(tokens.starts[starts], tokens.ends[ends - 1], classes, confidence.astype(np.float32))

    def save(self, path: Path, with_background: bool = True) -> None:
        """Write the model. A user's model holds its own background, since a later release may ship another."""
        about = {
            "method": METHOD,
            "classes": list(self.classes),
            "templates": dict(self.templates),
            "scale": self.scale,
            "name_features": list(self.name_classifier.inputs) if self.name_classifier else [],
        }
        arrays: dict[str, NDArray[Any]] = {"about": as_json(about), "steps": self.steps}
        if self.name_classifier:
            arrays |= {"hidden": self.name_classifier.hidden, "output": self.name_classifier.output}
        if self.learnt_names:
            arrays |= {f"learnt.{name}": each for name, each in self.learnt_names._asdict().items()}
        save_compressed(path, *MODEL_KIND, arrays | (self.background.arrays() if with_background else {}))

    @classmethod
    def read(cls, file: ArrayFile) -> Self:
        """The model in a file that `save` wrote. Raises ValueError if its arrays do not fit together."""
        about, arrays = file.json("about"), file.arrays
        steps, name_classifier = arrays["steps"].reshape(-1, 4 * len(about["classes"])), None
        if len(steps).bit_count() != 1:
            raise ValueError("the rows of weights are no power of two")
        if "hidden" in arrays:
            hidden = arrays["hidden"].reshape(-1, len(arrays["output"]) - 1)
            name_classifier = NameClassifier(hidden, arrays["output"], about.get("name_features", ()))
        background = Background.read(file) if file.group("background.") else Background.shipped()
        learnt = LearntNames(**file.group("learnt.")) if file.group("learnt.") else None
        if learnt and (len(learnt.keys) != len(learnt.classes) or (learnt.classes >= len(about["classes"])).any()):
            raise ValueError("the learnt names are not of its classes")
        return cls(about["classes"], about["templates"], steps, about["scale"], background, name_classifier, learnt)
