"""Libraries that come with one of protdex's optional extras."""

import importlib
from typing import Any

from protdex.indexer.errors import ProtdexError


class MissingExtraError(ProtdexError):
    """An optional library is not installed."""


def from_extra(module: str, extra: str) -> Any:
    """A module that an extra installs. protdex is in no registry, so the error names the clone and not the project."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        step = f'In the folder of your clone of protdex, run: pip install ".[{extra}]"'
        raise MissingExtraError(f"This needs {module.partition('.')[0]}. {step}") from error


def experimental(module: str) -> Any:
    """A module of the `experiments` extra."""
    return from_extra(module, "experiments")
