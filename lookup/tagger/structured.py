"""The tagger: a structured SVM judges each token in its sentence, then each name is decided once for its article."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.kernels import F32, I64
from protdex.indexer.segments.array_file import ArrayFile, as_json, save_compressed
from protdex.indexer.text.batch import Batch
from protdex.lookup.tagger.background import Background
from protdex.lookup.tagger.candidates import Candidates
from protdex.lookup.tagger.hashing import pack, scores
from protdex.lookup.tagger.interface import Tagged
from protdex.lookup.tagger.lattice import build_lattice
from protdex.lookup.tagger.token_features import Evidence

MODEL_KIND = ("model", 1)
METHOD = "structured"
_HOPELESS = -2.5  # log odds


class Decider(NamedTuple):
    """One hidden layer over `Candidates.features`. The last line of each matrix is its bias."""

    hidden: F32
    output: F32

    def confidence(self, features: F32) -> F32:
        """For each name."""
        hidden = np.maximum(features @ self.hidden[:-1] + self.hidden[-1], 0)
        return np.asarray(0.5 + 0.5 * np.tanh((hidden @ self.output[:-1] + self.output[-1]) / 2))


@dataclass(frozen=True)
class StructuredTagger:
    """Weights are kept as bytes, in steps of `scale`, and relative to those of the outside label."""

    classes: Sequence[str]
    templates: Mapping[str, str]
    steps: NDArray[np.int8]  # a line for each row of weights, without the outside label
    scale: float
    background: Background
    decider: Decider | None = None

    @cached_property
    def _packed(self) -> I64:
        return pack(self.steps)

    def candidates(self, evidence: Evidence) -> Candidates:
        """The first pass."""
        totals = scores(evidence.string_groups(self.templates), self._packed, len(evidence.tokens))
        # Most tokens are plainly outside any name, and are spared the conjunctions, which cost most.
        near = evidence.name_marks > 3
        for label in totals.T:
            near |= label > _HOPELESS / self.scale
        tokens = np.flatnonzero(near)
        totals[tokens] += scores([evidence.pair_group(self.templates, tokens)], self._packed, len(tokens))
        return Candidates(evidence, build_lattice(totals, self.scale, evidence.tokens.sentences))

    def tag(self, batch: Batch, min_confidence: float = 0.5) -> Tagged:
        """The names in a batch."""
        evidence = Evidence(batch, self.background)
        candidates = self.candidates(evidence)
        if self.decider:
            confidence = self.decider.confidence(candidates.features())[candidates.names]
        else:
            confidence = candidates.plain_confidence()
        kept, tokens = confidence >= min_confidence, evidence.tokens
        starts, ends = tokens.starts[candidates.starts[kept]], tokens.ends[candidates.ends[kept] - 1]
        return Tagged(starts, ends, candidates.classes[kept], confidence[kept].astype(np.float32))

    def save(self, path: Path, with_background: bool = True) -> None:
        """A user's model holds its own background, since a later release may ship another."""
        about = {
            "method": METHOD,
            "classes": list(self.classes),
            "templates": dict(self.templates),
            "scale": self.scale,
        }
        arrays: dict[str, NDArray[Any]] = {"about": as_json(about), "steps": self.steps}
        arrays |= self.decider._asdict() if self.decider else {}
        save_compressed(path, *MODEL_KIND, arrays | (self.background.arrays() if with_background else {}))

    @classmethod
    def read(cls, file: ArrayFile) -> Self:
        """From a file that `save` wrote. Raises ValueError if its arrays do not fit together."""
        about, arrays = file.json("about"), file.arrays
        steps, decider = arrays["steps"].reshape(-1, 4 * len(about["classes"])), None
        if len(steps).bit_count() != 1:
            raise ValueError("the rows of weights are no power of two")
        if "hidden" in arrays:
            decider = Decider(arrays["hidden"].reshape(-1, len(arrays["output"]) - 1), arrays["output"])
        background = Background.read(file) if file.group("background.") else Background.shipped()
        return cls(about["classes"], about["templates"], steps, about["scale"], background, decider)
