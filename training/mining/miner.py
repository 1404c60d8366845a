"""A mining run from end to end: writing its files, or explaining what became of one name."""

import os
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from protdex.indexer.atomic_files import whole_file
from protdex.indexer.errors import ProtdexError
from protdex.indexer.native.ranges import range_of
from protdex.indexer.native.types import I64
from protdex.indexer.pool import Workers
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import batches
from protdex.indexer.text.strict_keys import strict_keys
from protdex.indexer.text.words import query_keys
from protdex.lookup.corrections.table import Corrections
from protdex.lookup.models import load_tagger
from protdex.lookup.output.delimited import write
from protdex.lookup.rows import Rows
from protdex.training.mining.catalog import FIELDS, CatalogRow, Cataloguer
from protdex.training.mining.context_model import ContextModel
from protdex.training.mining.exclusions import EXCLUSIONS, Exclusions
from protdex.training.mining.parameters import ShiCampagne
from protdex.training.mining.report import Step, funnel, report
from protdex.training.mining.run import Method, MinedName, Mining, Verdict, dictionary_of
from protdex.training.mining.stored_names import verdicts_of
from protdex.training.mining.terms import Term, Terms

# Contexts need 30 occurrences to judge a term. The verdicts need few, so by default a name that recurs is catalogued.
DEFAULTS: dict[Method, ShiCampagne] = {"full": ShiCampagne(frequency=2), "paper": ShiCampagne()}
_CONTEXTS_SHOWN = 3


class Explanation(NamedTuple):
    """Why a name is in the mined dictionary, or is not."""

    kept: bool
    reason: str
    articles: int  # that have the name
    evidence: MinedName | None
    contexts: list[tuple[float, str, str]]  # (score, article, sentence), the strongest for it and then against it


@dataclass(frozen=True)
class Miner:
    """The settings of a run. `paper` is the published method; `full` takes its names from the index's verdicts."""

    method: Method = "full"
    parameters: ShiCampagne | None = None  # in place of the method's `DEFAULTS`
    contexts: str | os.PathLike[str] | None = None  # a model from `train_contexts`, in place of the shipped one
    exclusions: str | os.PathLike[str] | None = None  # without a file, `paper` has the shipped lists and `full` none
    model: str | os.PathLike[str] = "protein"

    def start(self, snapshot: Snapshot, corrections: Corrections, workers: Workers) -> Mining:
        """A run that has catalogued nothing yet."""
        if self.method not in DEFAULTS:
            raise ProtdexError(f"There is no method {self.method!r}. Use full or paper.")
        model = ContextModel.shipped() if self.contexts is None else ContextModel.load(Path(self.contexts))
        is_paper = self.method == "paper"
        exclusions = Exclusions(self.exclusions or (EXCLUSIONS if is_paper else None))
        mentions = None if is_paper else verdicts_of(snapshot, load_tagger(self.model), corrections, workers)
        cataloguer = Cataloguer(model, exclusions, self.parameters or DEFAULTS[self.method])
        return Mining(snapshot, cataloguer, mentions, workers)

    def mine(self, snapshot: Snapshot, corrections: Corrections, folder: Path, workers: Workers) -> list[Step]:
        """Write catalog.tsv, dictionary.tsv and report.html."""
        if not snapshot.shown.any():
            raise ProtdexError("The index has no articles to mine. Add some with `protdex index PATH`.")
        mining, scores, outcomes = self.start(snapshot, corrections, workers), list[float](), Counter[str | None]()

        def entries() -> Iterator[CatalogRow]:
            for entry in mining.catalog():
                scores.append(entry.score)
                yield entry

        def verdicts() -> Iterator[Verdict]:
            for verdict in mining.verdicts():
                outcomes[verdict.dropped] += 1
                yield verdict

        folder.mkdir(parents=True, exist_ok=True)
        with whole_file(folder / "catalog.tsv") as catalog, whole_file(folder / "dictionary.tsv") as dictionary:
            write(Rows.of(CatalogRow, entries(), FIELDS), catalog)
            names = dictionary_of(verdicts())
            steps = funnel(mining, outcomes)
            write(Rows.of(MinedName, names), dictionary)
        used = ("frequency", "longest", "penalty", "vote", "shortest")
        settings = {"method": self.method} | {name: getattr(mining.cataloguer.parameters, name) for name in used}
        with whole_file(folder / "report.html") as page:
            page.write(report(snapshot, steps, scores, names, settings).encode())
        return steps

    def explain(self, snapshot: Snapshot, corrections: Corrections, name: str, workers: Workers) -> Explanation:
        """Mine again the articles that have a name, since no other has a say."""
        mining, (key,) = self.start(snapshot, corrections, workers), strict_keys([name])
        numbers, _ = snapshot.count(query_keys(name))
        if not len(numbers):
            return Explanation(False, "no article has these words", 0, None, [])
        deque(mining.catalog(numbers), 0)
        verdict = next((each for each in mining.verdicts() if each.key == key), None)
        if verdict:
            reason = verdict.dropped or "it won the vote and passed the filters"
        elif steps := [step for step, its in mining.removed if its == key]:
            reason = f"removed from the {'names' if mining.mentions else 'frequent terms'}: {' or '.join(steps)}"
        elif mining.mentions:
            reason = "no article uses it as a protein's name"
        else:
            reason = f"it never occurs {mining.cataloguer.parameters.frequency} times in one article, or is too long"
        contexts = sorted(_scored_contexts(mining, numbers, key), reverse=True)
        shown = contexts[:_CONTEXTS_SHOWN] + contexts[_CONTEXTS_SHOWN:][-_CONTEXTS_SHOWN:]
        return Explanation(
            bool(verdict and not verdict.dropped), reason, len(numbers), verdict.evidence if verdict else None, shown
        )


def _scored_contexts(mining: Mining, numbers: I64, key: str) -> set[tuple[float, str, str]]:
    """A name's best and worst contexts in each batch, by the sum of the three SVMs."""
    contexts = set()
    for terms in map(Terms, batches(mining.snapshot.articles(numbers))):
        words = tuple(map(terms.keys.index, key.split()))
        found = terms.occurrences([Term(article, words, 0, False) for article in range(len(terms.batch.articles))])
        scores = mining.cataloguer.context_scores(terms, found).sum(axis=1)
        order = scores.argsort()
        chosen = np.concatenate([order[:_CONTEXTS_SHOWN], order[-_CONTEXTS_SHOWN:]])
        sentences = terms.batch.sentences(range_of(terms.batch.sentence_positions, found.positions[chosen]))
        contexts |= {
            (round(float(scores[i]), 2), terms.batch.articles[found.of[i]].id, each.text)
            for i, each in zip(chosen, sentences, strict=True)
        }
    return contexts
