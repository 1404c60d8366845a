"""Libraries that only the experiments need."""

import importlib
from typing import Any

from protdex.indexer.errors import ProtdexError


class MissingExtraError(ProtdexError):
    """A library is not installed."""


def experimental(module: str) -> Any:
    """A module of the `experiments` extra."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        library = module.partition(".")[0]
        raise MissingExtraError(f"This needs {library}. Install it with: pip install 'protdex[experiments]'") from error
