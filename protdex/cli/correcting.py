"""The correct command."""

from pathlib import Path

import click

import protdex
from protdex.cli import options, results, tables
from protdex.cli.options import counted, say
from protdex.indexer.files.decoding import DEFAULT_ENCODING
from protdex.lookup.output.delimited import Format


def _where(correction: "protdex.Correction") -> str:
    return f"in {correction.article}" if correction.article else "in every article"


@click.command()
@click.argument("name", required=False)
@click.option("--means", metavar="GENE", help="A symbol, an identifier such as HGNC:11998, or none.")
@click.option("--article", default="", metavar="ID", help="Only in this article.  [default: in all]")
@click.option("--list", "listing", is_flag=True, help="List the index's corrections.")
@click.option("--undo", is_flag=True, help="Take back the last correction, or the last of NAME.")
@options.index_option
@options.dictionary_option
@options.jobs_option
@options.format_option
@options.output_option
def correct(
    name: str | None,
    means: str | None,
    article: str,
    listing: bool,
    undo: bool,
    folder: Path,
    dictionaries: tuple[Path, ...],
    jobs: int | None,
    format: Format | None,
    output: Path | None,
) -> None:
    """Say what a name means in the index: another gene, one that was missed, or no protein.

    For example: protdex correct TAZ --means WWTR1
    """
    if listing + undo + (means is not None) != 1 or (name is None and (means or article)) or (listing and name):
        raise click.UsageError("Give NAME --means GENE, or --list, or --undo with or without a NAME.")
    index = protdex.Index(folder)
    if listing:
        index.snapshot()  # says if there is no index
        with results.results_file(output) as file:
            rows = protdex.Rows.of(protdex.Correction, index.corrections())
            protdex.write(rows, file, results.chosen_format(format, output))
    elif undo:
        undone = index.undo_correction(name, article)
        say(f"Took back that {undone.name} means {undone.means} {_where(undone)}.")
    else:
        dictionary = tables.own_dictionary(dictionaries, DEFAULT_ENCODING, None)
        made = index.correct(name or "", means or "", article, dictionary=dictionary)
        with options.working("Reading articles, once", jobs) as workers:
            gene, articles = index.effect_of(made, dictionary=dictionary, workers=workers)
        meaning = "is no protein" if gene is None else f"means {options.called(gene)}"
        say(f"{made.name} {meaning} {_where(made)}. That bears on {counted(articles, 'article')}.")
