"""Finding and loading taggers."""

import os
from functools import cache
from pathlib import Path

from protdex.indexer.errors import DamagedError, ProtdexError
from protdex.indexer.segments.array_file import ArrayFile
from protdex.lookup.shipped import MODELS
from protdex.lookup.tagger.interface import MODEL_KIND, Tagger
from protdex.lookup.tagger.structured import StructuredTagger


def _load(path: Path) -> Tagger:
    if not path.is_file():
        raise ProtdexError(f"There is no model {path}. Give {' or '.join(MODELS)}, or a file from `protdex train`.")
    file = ArrayFile(path, *MODEL_KIND)
    try:
        if file.json("about")["method"] == "paper":
            from protdex.lookup.collier.tagger import PaperTagger  # its kernels would slow every other start

            return PaperTagger.load(file)
        return StructuredTagger.read(file)
    except (KeyError, TypeError, ValueError) as error:
        raise DamagedError(path, "is damaged, or is not a tagger") from error


_load_once = cache(_load)


def load_tagger(model: str | os.PathLike[str] = "protein") -> Tagger:
    """A shipped model by name (`protein` or `five-class`), or a trained one by path."""
    return _load_once(MODELS[model]) if isinstance(model, str) and model in MODELS else _load(Path(model))
