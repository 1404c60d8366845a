"""The report of a mining run, as one HTML file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import jinja2
import numpy as np

from protdex.indexer.store.snapshot import Snapshot
from protdex.lookup.search.excerpts import SentenceHit, marked_parts, sentences_of
from protdex.lookup.search.hits import ranked
from protdex.lookup.search.occurrences import strict_occurrences
from protdex.training.mining.catalog import NESTED
from protdex.training.mining.exclusions import STEPS
from protdex.training.mining.name_filters import ENGLISH, SPECIES, TOO_SHORT
from protdex.training.mining.run import INFREQUENT, MALFORMED, OUTVOTED, WEAK, MinedName, Mining

_TOP, _EXAMPLES = 50, 2
_EDGES = [-(10.0**power) for power in (4, 3, 2, 1)] + [0.0] + [10.0, 30.0, 100.0, 300.0]


class Step(NamedTuple):
    """What one step of mining removed. A term counts once for each article that it is frequent in; `distinct`, once."""

    step: str
    terms: int | None
    distinct: int


def funnel(mining: Mining, dropped: Counter[str | None]) -> list[Step]:
    """What each step of Figures 1 and 3 removed, given the number of names dropped for each reason."""
    scored = {key for key, votes in mining.votes.items() if votes.scored}
    rows = sum(votes.scored for votes in mining.votes.values())
    first = "protein names" if mining.mentions else "frequent terms"
    steps = [Step(first, rows + mining.removed.total(), len(scored | {key for _, key in mining.removed}))]
    for step in (NESTED, *STEPS, INFREQUENT):
        counts = [count for (its, _), count in mining.removed.items() if its == step]
        if counts or (step != INFREQUENT and not mining.mentions):
            steps.append(Step(f"removed: {step}", sum(counts), len(counts)))
    steps.append(Step("catalog", rows, len(scored)))
    if mining.mentions:
        steps.append(Step("names put to the vote", None, dropped.total()))
    reasons = (OUTVOTED, TOO_SHORT, ENGLISH, SPECIES, *((MALFORMED, WEAK) if mining.mentions else ()))
    return [
        *steps,
        *(Step(f"removed: {why}", None, dropped[why]) for why in reasons),
        Step("dictionary", None, dropped[None]),
    ]


def _examples(snapshot: Snapshot, name: str) -> Iterator[SentenceHit]:
    found = strict_occurrences(snapshot, [name])
    numbers, _ = ranked(*np.unique(found.hits, return_counts=True))
    return (its[-1] for its in sentences_of(snapshot, [name], found, numbers[:_EXAMPLES], most=2))


def report(
    snapshot: Snapshot, steps: Sequence[Step], scores: Sequence[float], names: Sequence[MinedName], settings: object
) -> str:
    """The HTML of the report. Everything from an article is escaped."""
    labels = [
        f"below {_EDGES[0]:,.0f}",
        *(f"{a:,.0f} to {b:,.0f}" for a, b in pairwise(_EDGES)),
        f"over {_EDGES[-1]:,.0f}",
    ]
    counts = np.bincount(np.digitize(scores, _EDGES, right=True), minlength=len(labels)).tolist()
    template: jinja2.Template = jinja2.Template(
        Path(__file__).with_name("data").joinpath("report.html").read_text("utf-8"), autoescape=True
    )
    return template.render(
        articles=snapshot.info().articles,
        settings=settings,
        steps=steps,
        bins=list(zip(labels, counts, (edge >= 0 for edge in [-1, *_EDGES]), strict=True)),
        tallest=max(*counts, 1),
        size=len(names),
        top=[
            (row, [(each.article, marked_parts(each)) for each in _examples(snapshot, row.name)])
            for row in names[:_TOP]
        ],
    )
