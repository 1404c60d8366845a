"""What every tagger gives, whichever model it runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from protdex.indexer.native.types import F32, I64, U32
from protdex.indexer.text.batch import Batch

MODEL_KIND = ("model", 1)


class TaggedSpans(NamedTuple):
    """Names in a batch, in order and apart: the bytes from starts[i] to ends[i] are of class classes[i]."""

    starts: U32
    ends: U32
    classes: I64
    confidence: F32  # from 0 to 1


class Tagger(Protocol):
    """A trained model that finds names in text."""

    @property
    def classes(self) -> Sequence[str]:
        """The kinds of name that it tells apart."""

    def tag(self, batch: Batch, min_confidence: float = 0.5) -> TaggedSpans:
        """The names in a batch."""

    def save(self, path: Path) -> None:
        """Write the model as arrays and JSON."""
