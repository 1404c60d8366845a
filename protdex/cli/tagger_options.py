"""The options that choose and set up a way to train a tagger."""

import re
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

import protdex
from protdex.cli import options
from protdex.lookup.shipped import MODELS


def _window(_: click.Context, __: click.Parameter, given: str | None) -> tuple[int, int] | None:
    sides = re.fullmatch(r"-?([0-3])(?:\.\.)?\+?([0-3])", given or "")
    if given is not None and not sides:
        raise click.BadParameter(f"{given!r} is not a window. Give one such as -1+0 or -3+3.")
    return (int(sides[1]), int(sides[2])) if sides else None


def _features(_: click.Context, __: click.Parameter, given: str | None) -> tuple[str, ...] | None:
    return None if given is None else tuple(given.lower().replace(",", " ").split())


def _start(_: click.Context, __: click.Parameter, given: str | None) -> str | Path | None:
    """A file is a path, so that no output may take its place."""
    return given if given is None or given == "shipped" or given in MODELS else Path(given)


def trainer_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command these options as one argument, `trainer`."""

    @click.option(
        "--method",
        type=click.Choice(["best", "paper"]),
        default="best",
        show_default=True,
        help="The most accurate tagger, or Collier and Takeuchi's SVM.",
    )
    @click.option(
        "--from",
        "start",
        callback=_start,
        metavar="MODEL",
        help="Correct a model, and do not start from nothing: shipped, five-class or a model's file.",
    )
    @click.option(
        "--features",
        callback=_features,
        metavar="LIST",
        help="For paper: some of word,lemma,do,ndo,soundex,pos,head.  [default: word,lemma,ndo]",
    )
    @click.option("--window", callback=_window, metavar="-N+M", help="For paper: words to each side.  [default: -1+1]")
    @click.option("--cost", type=click.FloatRange(0, min_open=True), help="For paper: the SVM's C.  [default: 1]")
    @click.option("--pos", type=options.FILE, help="For paper: word/TAG text to train the Brill tagger on.")
    @wraps(command)
    def with_trainer(
        method: str, start: str | Path | None, features: Any, window: Any, cost: Any, pos: Path | None, **others: Any
    ) -> Any:
        given = {
            name: value
            for name, value in (("features", features), ("window", window), ("C", cost))
            if value is not None
        }
        if method == "best":
            if given or pos:
                raise click.UsageError("--features, --window, --cost and --pos are for --method paper. Add that.")
            return command(trainer=partial(protdex.train_tagger, start=start), **others)
        if start is not None:
            raise click.UsageError("The paper's tagger cannot go on from a model. Leave out --from or --method paper.")
        settings = protdex.CollierTakeuchi(**given)
        if settings.needs_speech != bool(pos):
            raise click.UsageError("--pos FILE and the features pos or head go together. Give both, or neither.")
        speech = protdex.train_brill(protdex.read_tagged(pos)) if pos else None
        return command(trainer=partial(protdex.train_paper_tagger, settings=settings, speech=speech), **others)

    return with_trainer
