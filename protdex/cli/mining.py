"""The mine command."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import protdex
from protdex.cli import options, results
from protdex.cli.options import F, say
from protdex.lookup.output.delimited import Format, one_line
from protdex.training.mining.miner import DEFAULTS

_HELP = {
    "frequency": "Occurrences in one article that make a term frequent.",
    "longest": "Words in a term.",
    "window": "Context words on each side.",
    "gamma": "Of the RBF kernel.",
    "c_cell": "C of the protein/cell SVM.",
    "c_process": "C of the protein/process SVM.",
    "c_interaction": "C of the protein/interaction SVM.",
    "penalty": "What a negative sum is multiplied by.",
    "vote": "The share of its articles in which a name must be a protein.",
    "shortest": "Characters in a name.",
}


def parameter_options(*names: str) -> Callable[[F], F]:
    """Options for some of the paper's parameters."""

    def decorate(command: F) -> F:
        for name in reversed(names):
            default = getattr(protdex.ShiCampagne, name)
            command = click.option(f"--{name.replace('_', '-')}", default=default, show_default=True, help=_HELP[name])(
                command
            )
        return command

    return decorate


def _explanation(name: str, found: protdex.Explanation) -> str:
    lines = [
        f"{name}: {'kept' if found.kept else 'dropped'}: {found.reason}.",
        f"Articles that have it: {found.articles:,}",
    ]
    if row := found.evidence:
        lines.append(f"Vote: a protein in {row.share:.0%} of {options.counted(row.articles, 'article')}")
        lines.append(
            f"By contexts {row.by_contexts:,}, by the tagger {row.by_tagger:,}, by a definition {row.by_definition:,}"
        )
    lines += [f"{score:+6.2f}  {article}  {sentence}" for score, article, sentence in found.contexts]
    return "".join(one_line(line) + "\n" for line in lines)


@click.command()
@click.option("--out", type=options.FOLDER, metavar="DIR", help="The folder for the catalog, dictionary and report.")
@click.option("--explain", metavar="NAME", help="Say which step keeps or drops a name, and write no file.")
@options.index_option
@click.option(
    "--method",
    type=click.Choice(["full", "paper"]),
    default="full",
    show_default=True,
    help="`full` reads the index's verdicts, and `paper` is the published method.",
)
@click.option("--contexts", type=options.FILE, help="A model from `protdex train contexts`.")
@click.option("--exclusions", type=options.FILE, help="Your copy of the lists, from `protdex train rules`.")
@options.model_option
@click.option(
    "--frequency",
    type=int,
    show_default=", ".join(f"{each.frequency} for {method}" for method, each in DEFAULTS.items()),
    help="Occurrences in one article that put a term in the catalog.",
)
@parameter_options("longest", "penalty", "vote", "shortest")
@options.workers_options
@options.format_option
def mine(
    out: Path | None,
    explain: str | None,
    folder: Path,
    method: Any,
    contexts: Path | None,
    exclusions: Path | None,
    model: str,
    jobs: int | None,
    scheduler: str | None,
    format: Format | None,
    **parameters: Any,
) -> None:
    """Mine a catalog and a dictionary of protein names from the index, and print what each step removed.

    For example: protdex mine --out mined/
    """
    settings = replace(DEFAULTS[method], **{name: value for name, value in parameters.items() if value is not None})
    index, miner = protdex.Index(folder), protdex.Miner(method, settings, contexts, exclusions, model)
    if (out is None) == (explain is None):
        raise click.UsageError("Give either --out DIR or --explain NAME.")
    chosen = results.chosen_format(format, None)
    with options.working("Mining", jobs, scheduler) as workers:
        result = (
            protdex.mine(index, out, miner, workers=workers)
            if out
            else protdex.explain(index, explain or "", miner, workers=workers)
        )
    if isinstance(result, protdex.Explanation):
        click.echo(_explanation(explain or "", result), nl=False)
        return
    with results.results_file(None) as file:
        protdex.write(protdex.Rows.of(protdex.Step, result), file, chosen)
    say(f"Wrote catalog.tsv, dictionary.tsv ({options.counted(result[-1].distinct, 'name')}) and report.html to {out}.")
    if not result[-1].distinct:
        step = "Try a lower --frequency, or --method full." if method == "paper" else "`protdex tag` shows their names."
        say(f"No name passed: the articles may be too few or too short, or not about proteins. {step}")
