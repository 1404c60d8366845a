"""The learned parts of linking, and their file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from protdex.indexer.segments.array_file import save_compressed
from protdex.lookup import shipped
from protdex.lookup.linking.usage import Usage
from protdex.lookup.trees import BoostedTrees

_KIND = ("linker", 1)
_CLASSIFIERS = "organism", "gene", "protein", "quick"


@dataclass(frozen=True)
class LinkingModel:
    """Its usage is of the genes of one shipped table, so the two are built together."""

    usage: Usage
    organism: BoostedTrees  # is a name of this organism?
    gene: BoostedTrees  # does it mean this gene?
    protein: BoostedTrees  # is it a protein at all?
    quick: BoostedTrees  # does it mean this gene, judged without the tagger or any context?

    def save(self, path: Path, level: int) -> None:
        """Write the model as arrays, compressed at a level."""
        arrays = self.usage.arrays("usage.")
        for name in _CLASSIFIERS:
            arrays |= getattr(self, name).arrays(f"{name}.")
        save_compressed(path, *_KIND, arrays, level)

    @classmethod
    @cache
    def shipped(cls) -> Self:
        """The model that was trained on the gold data and the 5,000 eLife articles."""
        file = shipped.open_shipped(shipped.LINKER, *_KIND)
        classifiers = (BoostedTrees.read(file.group(f"{name}.")) for name in _CLASSIFIERS)
        return cls(Usage.read(file.group("usage.")), *classifiers)
