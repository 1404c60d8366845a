"""The commands of `protdex train`."""

from pathlib import Path
from typing import Any

import click

import protdex
from protdex.cli import options, results
from protdex.cli.mining import parameter_options
from protdex.cli.options import counted, say
from protdex.cli.tagger_options import trainer_options
from protdex.lookup.output.delimited import Format
from protdex.training.gold.alignment import Trainer
from protdex.training.mining.exclusions import EXCLUSIONS, PATTERNS

_out = click.option("--out", type=options.FILE, required=True, help="The model file to write.")
_patterns = click.option(
    "--patterns", type=options.FILE, default=PATTERNS, help="Your copy, from `protdex train rules`."
)


def _check_out(out: Path) -> None:
    """Stop now, and not after the training, if the model could not be written."""
    results.refuse_input_as_output(out)
    if not out.absolute().parent.is_dir():
        raise click.UsageError(f"There is no folder {out.parent} to write the model in. Make it first.")


@click.group()
def train() -> None:
    """Train models on your own data."""


@train.command()
@click.argument("gold", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="GOLD...")
@_out
@click.option("--class", "classes", multiple=True, help="Learn only this class of the gold. May be repeated.")
@trainer_options
def tagger(gold: tuple[Path, ...], out: Path, classes: tuple[str, ...], trainer: Trainer) -> None:
    """Train a tagger on labelled text: IOB2, brat, PubTator, GENIA XML, BioCreative II or JSON Lines.

    For example: protdex train tagger my-corpus/ --out my.model

    To teach the shipped model a few articles that you corrected, add --from shipped.
    """
    _check_out(out)
    documents = protdex.only_classes(protdex.read_gold(gold), classes)
    model = trainer(documents)
    model.save(out)
    say(f"Trained on {counted(len(documents), 'document')} for {', '.join(model.classes)}. Try `tag --model {out}`.")


@train.command()
@_out
@options.index_option
@click.option("--lists", type=options.FILE, help="Edited rows of `protdex train lists`, in place of the patterns.")
@_patterns
@click.option("--validate/--no-validate", default=True, help="Cross-validate by term, which triples the time.")
@parameter_options("frequency", "longest", "window", "gamma", "c_cell", "c_process", "c_interaction")
@options.jobs_option
@options.format_option
def contexts(
    out: Path,
    folder: Path,
    lists: Path | None,
    patterns: Path,
    validate: bool,
    jobs: int | None,
    format: Format | None,
    **parameters: Any,
) -> None:
    """Train the three context SVMs on the index, with no labels, and print their estimates.

    For example: protdex train contexts --out contexts.model
    """
    _check_out(out)
    chosen = results.chosen_format(format, None)
    with options.working("Gathering contexts", jobs) as workers:
        settings = protdex.ShiCampagne(**parameters)
        model, estimates = protdex.train_contexts(
            protdex.Index(folder),
            lists=lists,
            patterns=patterns,
            parameters=settings,
            validate=validate,
            workers=workers,
        )
    model.save(out)
    with results.results_file(None) as file:
        protdex.write(protdex.Rows.of(protdex.Estimate, estimates), file, chosen)


@train.command()
@options.index_option
@_patterns
@parameter_options("frequency", "longest")
@options.jobs_option
@options.format_option
@options.output_option
def lists(
    folder: Path, patterns: Path, jobs: int | None, format: Format | None, output: Path | None, **parameters: Any
) -> None:
    """Print the terms that the context SVMs would learn from, to edit and pass back.

    For example: protdex train lists -o lists.csv
    """
    chosen = results.chosen_format(format, output)
    with options.working("Gathering terms", jobs) as workers:
        terms = protdex.training_lists(
            protdex.Index(folder), patterns=patterns, parameters=protdex.ShiCampagne(**parameters), workers=workers
        )
    with results.results_file(output) as file:
        protdex.write(protdex.Rows.of(protdex.ListedTerm, terms), file, chosen)


@train.command()
@click.option("--out", type=options.FOLDER, required=True, metavar="DIR", help="The folder to copy them into.")
def rules(out: Path) -> None:
    """Copy the exclusion lists and the patterns of the training lists, to edit.

    For example: protdex train rules --out rules/
    """
    if kept := [path.name for path in (EXCLUSIONS, PATTERNS) if (out / path.name).exists()]:
        raise click.UsageError(f"{out / kept[0]} is there already, and may have your edits. Give another folder.")
    out.mkdir(parents=True, exist_ok=True)
    for path in (EXCLUSIONS, PATTERNS):
        (out / path.name).write_bytes(path.read_bytes())
    say(f"Wrote {EXCLUSIONS.name} for `mine --exclusions` and {PATTERNS.name} for `train contexts --patterns`.")


@train.command()
@click.option(
    "--data",
    type=options.FOLDER,
    required=True,
    metavar="DIR",
    help="With corpus/, downloads/, gold/ and nomenclature/.",
)
@click.option(
    "--only",
    multiple=True,
    metavar="STEP",
    help="lexicon, contexts, background, protein, five-class, names, genes or linking.",
)
@options.jobs_option
def shipped(data: Path, only: tuple[str, ...], jobs: int | None) -> None:
    """Build again, in place, every file that comes with protdex.

    For example: protdex train shipped --data ../shared/data
    """
    from protdex.training.shipping.steps import rebuild

    for step in rebuild(data, only, protdex.Workers(jobs)):
        say(f"Built {step}.")
