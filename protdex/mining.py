"""The Python API for learning names from an index."""

import os
from pathlib import Path

from protdex.index import Index
from protdex.indexer.pool import Workers
from protdex.training.mining import context_svms
from protdex.training.mining.context_model import ContextModel
from protdex.training.mining.context_svms import Estimate, ListedTerm
from protdex.training.mining.exclusions import PATTERNS, Patterns
from protdex.training.mining.miner import Explanation, Miner
from protdex.training.mining.parameters import ShiCampagne
from protdex.training.mining.report import Step

File = str | os.PathLike[str]


def mine(index: Index, folder: File, miner: Miner | None = None, *, workers: Workers | None = None) -> list[Step]:
    """Write `catalog.tsv`, `dictionary.tsv` and `report.html` into a folder, and return what each step removed."""
    return (miner or Miner()).mine(index.snapshot(), index.corrections(), Path(folder), workers or Workers())


def explain(index: Index, name: str, miner: Miner | None = None, *, workers: Workers | None = None) -> Explanation:
    """Which step of `mine` keeps or drops a name, with its strongest contexts."""
    return (miner or Miner()).explain(index.snapshot(), index.corrections(), name, workers or Workers())


def training_lists(
    index: Index, *, patterns: File = PATTERNS, parameters: ShiCampagne | None = None, workers: Workers | None = None
) -> list[ListedTerm]:
    """The frequent terms that the context SVMs would learn from, to be edited and passed to `train_contexts`."""
    return context_svms.training_lists(
        index.snapshot(), Patterns(patterns), parameters or ShiCampagne(), workers or Workers()
    )


def train_contexts(
    index: Index,
    *,
    lists: File | None = None,
    patterns: File = PATTERNS,
    parameters: ShiCampagne | None = None,
    validate: bool = True,
    workers: Workers | None = None,
) -> tuple[ContextModel, list[Estimate]]:
    """The three context SVMs from an index, with their ξα estimates and, unless told not to, their cross-validation."""
    kinds = Patterns(patterns) if lists is None else context_svms.read_lists(Path(lists))
    return context_svms.train_contexts(
        index.snapshot(), kinds, parameters or ShiCampagne(), workers or Workers(), validate
    )
