"""The study's tables and plot, and whether each of Collier and Takeuchi's findings holds in it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from protdex.indexer.atomic_files import whole_file
from protdex.lookup.output.delimited import write
from protdex.lookup.rows import Rows
from protdex.training.collier.study import CURVE, FEATURE_SETS, FOLDS, GENIA, Orthography, Study, Trial, Window
from protdex.training.evaluation.plots import plot_panels
from protdex.training.evaluation.scoring import Tally, total

_RESAMPLES = 2000


def _bio1(features: str, window: Window = (1, 1)) -> Trial:
    return Trial(FOLDS, features, window)


def _genia(features: str, window: Window = (2, 2), size: int = 100) -> Trial:
    return Trial(GENIA, features, window, size)


# Each claim is that one trial beats another, and has the two F scores that the paper prints.
_CLAIMS = {
    "Orthography helps": (_bio1("BaseNDO"), _bio1("Base"), 72.6, 62.3),
    "Conjoined orthography beats deterministic": (_bio1("BaseNDO"), _bio1("BaseDO"), 72.6, 72.3),
    "Soundex helps": (_bio1("BaseSoundex"), _bio1("Base"), 66.4, 62.3),
    "Orthography beats Soundex": (_bio1("BaseNDO"), _bio1("BaseSoundex"), 72.6, 66.4),
    "Part of speech helps": (_bio1("BaseBrill(GENIA)"), _bio1("Base"), 68.6, 62.3),
    "In-domain part of speech beats general": (_bio1("BaseBrill(GENIA)"), _bio1("BaseBrill(English)"), 68.6, 67.0),
    "Orthography beats part of speech": (_bio1("BaseNDO"), _bio1("BaseBrill(GENIA)"), 72.6, 68.6),
    "Part of speech harms orthography": (_bio1("BaseNDO"), _bio1("BaseNDOBrill(GENIA)"), 72.6, 72.3),
    "Soundex adds to orthography": (_bio1("BaseNDOSoundex"), _bio1("BaseNDO"), 73.0, 72.6),
    "-1+1 beats -1+0, with orthography": (_bio1("BaseNDO"), _bio1("BaseNDO", (1, 0)), 72.6, 66.3),
    "-1+1 beats -2+2, with orthography": (_bio1("BaseNDO"), _bio1("BaseNDO", (2, 2)), 72.6, 72.0),
    "-1+1 beats -3+3, with orthography": (_bio1("BaseNDO"), _bio1("BaseNDO", (3, 3)), 72.6, 70.4),
    "-1+1 beats -3+3, with words alone": (_bio1("Base"), _bio1("Base", (3, 3)), 62.3, 56.4),
    "GENIA: orthography helps": (_genia("BaseNDO"), _genia("Base"), 59.4, 58.0),
    "GENIA: Soundex helps": (_genia("BaseSoundex"), _genia("Base"), 58.7, 58.0),
    "GENIA: part of speech helps": (_genia("BaseBrill(GENIA)"), _genia("Base"), 59.6, 58.0),
    "GENIA: general part of speech beats in-domain": (
        *(_genia("BaseBrill(English)"), _genia("BaseBrill(GENIA)")),
        *(60.1, 59.6),
    ),
    "GENIA: the rich set is best": (_genia("BaseBrillOthers", (1, 1)), _genia("BaseBrill(English)"), 65.4, 60.1),
    "GENIA: five times the data helps": (_genia("Base"), _genia("Base", size=20), 58.0, 51.4),
}


class Finding(NamedTuple):
    """A difference in F1: the paper's, ours, and the 95% interval of ours."""

    claim: str
    paper: float
    here: float
    low: float
    high: float
    verdict: str


class Result(NamedTuple):
    """A trial's CoNLL scores."""

    experiment: str
    features: str
    window: str
    size: int
    precision: float
    recall: float
    f1: float


def _interval(better: Sequence[Tally], worse: Sequence[Tally]) -> list[float]:
    """A paired bootstrap over the test documents."""
    times = np.random.default_rng(0).multinomial(len(better), np.full(len(better), 1 / len(better)), _RESAMPLES)
    first, second = ([Tally(*each).f1 for each in (times @ np.array(side)).tolist()] for side in (better, worse))
    return list(np.percentile(np.subtract(first, second), [2.5, 97.5]).tolist())


def findings(study: Study) -> list[Finding]:
    """The finding for each claim whose trials were run. It is `undecided` where the interval has 0."""
    rows = []
    for claim, (better, worse, printed, beaten) in _CLAIMS.items():
        if better in study.tallies and worse in study.tallies:
            low, high = _interval(study.tallies[better], study.tallies[worse])
            figures = printed - beaten, total(study.tallies[better]).f1 - total(study.tallies[worse]).f1, low, high
            paper, here, *ends = (round(each, 1) + 0.0 for each in figures)
            verdict = "holds" if low > 0 else "reversed" if high < 0 else "undecided"
            rows.append(Finding(claim, paper, here, ends[0], ends[1], verdict))
    return rows


def results(study: Study) -> list[Result]:
    """The scores of every trial."""
    return [
        Result(experiment, name, f"-{left}+{right}", size, round(it.precision, 1), round(it.recall, 1), round(it.f1, 1))
        for (experiment, name, (left, right), size), it in zip(
            study.tallies, map(total, study.tallies.values()), strict=True
        )
    ]


def _markdown(title: str, headers: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    lines = ("| " + " | ".join(str(cell).replace("|", r"\|") for cell in row) + " |" for row in (headers, *rows))
    return "\n".join([f"### {title}\n", next(lines), "|" + "---|" * len(headers), *lines, ""])


def _curves(rows: Iterable[Result], experiment: str) -> dict[tuple[str, str], list[tuple[int, float]]]:
    curves: dict[tuple[str, str], list[tuple[int, float]]] = {}
    for row in rows:
        if row.experiment == experiment:
            curves.setdefault((row.features, row.window), []).append((row.size, row.f1))
    return curves


def _tables(study: Study) -> Iterator[str]:
    rows = results(study)
    sizes = [f"{size}%" for size in dict.fromkeys(row.size for row in rows if row.experiment == CURVE)]
    yield _markdown("Findings", ("Claim", "Paper", "Here", "Low", "High", "Verdict"), findings(study))
    yield _markdown("The data", ("Figure", "Value"), study.facts.items())
    headers = ("Feature", "Commonest", "Classes", "In names", "Outside", "Probability")
    yield _markdown("Table 4: orthographic classes", headers, study.orthography)
    curves = _curves(rows, CURVE)
    for table, title in ((5, "character-level features"), (6, "part of speech"), (7, "combinations")):
        cells = [
            (row.features, row.window, row.precision, row.recall, row.f1, *(f1 for _, f1 in curves[row[1:3]]))
            for row in rows
            if row.experiment == FOLDS and FEATURE_SETS[row.features][2] == table
        ]
        yield _markdown(f"Table {table}: {title}", ("Features", "Window", "P", "R", "F1", *sizes), cells)
    benchmark = [(*key, *(f1 for _, f1 in curve)) for key, curve in _curves(rows, GENIA).items()]
    yield _markdown("Table 8: GENIA", ("Features", "Window", *sizes), benchmark)


def write_study(study: Study, folder: str | os.PathLike[str]) -> None:
    """Write tables.md, curves.png, and the same figures as results.tsv, orthography.tsv and findings.tsv."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    rows = results(study)
    tables: dict[str, Rows[Any]] = {
        "results": Rows.of(Result, rows),
        "orthography": Rows.of(Orthography, study.orthography),
        "findings": Rows.of(Finding, findings(study)),
    }
    for name, table in tables.items():
        with whole_file(Path(folder, f"{name}.tsv")) as file:
            write(table, file)
    with whole_file(Path(folder, "tables.md")) as file:
        file.write("\n".join(_tables(study)).encode())
    bio1 = _curves(rows, CURVE).items()
    panels = {
        "Ten classes: features at -1+1": {name: curve for (name, window), curve in bio1 if window == "-1+1"},
        "Ten classes: windows": {" ".join(key): curve for key, curve in bio1 if key[0] in ("Base", "BaseNDO")},
        "GENIA, 36 classes": {" ".join(key): curve for key, curve in _curves(rows, GENIA).items()},
    }
    plot_panels(panels, Path(folder, "curves.png"))
