"""Plots of evaluations, in the format that the file's name asks for."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from protdex.indexer.atomic_files import whole_file
from protdex.indexer.errors import ProtdexError
from protdex.indexer.extras import experimental
from protdex.training.evaluation.catalog_quality import Share
from protdex.training.evaluation.validation import CurvePoint

Curves = Mapping[str, Sequence[tuple[int, float]]]  # F1 by training size, for each line of a panel


def check_plot(path: str | os.PathLike[str]) -> None:
    """Fail now, and not after a long run, if the plot cannot be drawn."""
    experimental("matplotlib")
    if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ProtdexError(f"{path}: a plot cannot be written in this format; end the name with .png, .svg or .pdf")


@contextmanager
def _panels(path: str | os.PathLike[str], count: int) -> Iterator[Any]:
    check_plot(path)
    figure = experimental("matplotlib.figure").Figure((5 * count, 4.2), layout="constrained")
    panels = figure.subplots(1, count, squeeze=False)[0]
    for panel in panels:
        panel.grid(alpha=0.3)
    yield panels
    with whole_file(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:].lower(), dpi=110)


def plot_precision(shares: Sequence[Share], path: str | os.PathLike[str]) -> None:
    """Shi and Campagne's Figure 2. A point's label is the percentage of rows that score as high or higher."""
    buckets = [share for share in shares if share.of.startswith("bucket")]
    with _panels(path, 1) as (panel,):
        panel.plot([each.lowest_score for each in buckets], [each.percent for each in buckets], marker="o")
        for each in buckets:
            point = each.lowest_score, each.percent
            panel.annotate(f"{each.above:.0f}%", point, (0, -14), textcoords="offset points", ha="center", size=7)
        panel.set(xlabel="Combined score, Sc", ylabel="Precision, %", xscale="symlog", ylim=(0, 105))


def plot_panels(panels: Mapping[str, Curves], path: str | os.PathLike[str]) -> None:
    """Learning curves, side by side under their titles."""
    with _panels(path, len(panels)) as drawn:
        for panel, (title, curves) in zip(drawn, panels.items(), strict=True):
            for label, points in curves.items():
                panel.plot(*zip(*points, strict=True), marker="o", markersize=4, label=label)
            panel.set(title=title, xlabel="Training documents used, %", ylabel="F1")
            panel.legend(fontsize=7)


def plot_curve(points: Sequence[CurvePoint], path: str | os.PathLike[str]) -> None:
    """A learning curve for each measure."""
    curves = {
        point.measure: [(each.size, each.f1) for each in points if each.measure == point.measure] for point in points
    }
    plot_panels({"Learning curve": curves}, path)
