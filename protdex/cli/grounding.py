"""The ground command."""

from collections.abc import Iterator
from pathlib import Path

import click

import protdex
from protdex.cli import options, results, tables
from protdex.lookup.genes.gene_lists import read_gene_list
from protdex.lookup.output.delimited import Format


@click.command()
@click.argument("names", nargs=-1, metavar="NAME...")
@click.option("--names", "names_file", type=options.FILE, help="Ground each name in a list or a table.")
@click.option("--species", multiple=True, metavar="NAME", help='The genes\' organism: mouse, fly, "E. coli", 7955, ...')
@click.option("--context", default="", metavar="TEXT", help="The sentence or passage that the names are from.")
@options.corrections_option
@tables.column_option
@options.jobs_option
@options.encoding_option
@options.format_option
@options.output_option
def ground(
    names: tuple[str, ...],
    names_file: Path | None,
    species: tuple[str, ...],
    context: str,
    corrections: tuple[Path, ...],
    column: str | None,
    jobs: int | None,
    encoding: str,
    format: Format | None,
    output: Path | None,
) -> None:
    """List the genes that each name could mean, the likeliest first.

    A NAME is a symbol, a synonym or an identifier. For example: protdex ground Cdh1 --species yeast
    """
    if column is not None and not names_file:
        raise click.UsageError(tables.NO_TABLE)
    listed = tables.table_in(names_file, read_gene_list, encoding, column).all_queries() if names_file else []
    queries, missing = list(dict.fromkeys([*names, *listed])), list[str]()
    if not queries:
        raise click.UsageError("Give a NAME to ground, or --names FILE.")
    format, given = results.chosen_format(format, output), tables.corrections_in(corrections, encoding)

    def rows() -> Iterator[protdex.Grounding]:
        for row in protdex.ground(
            queries, species=species, context=context, corrections=given, workers=protdex.Workers(jobs)
        ):
            missing.extend([] if row.symbol else [row.query])
            yield row

    with results.results_file(output) as file:
        protdex.write(protdex.Rows.of(protdex.Grounding, rows()), file, format)
    if missing:
        options.say(
            f"No candidate for {len(missing):,} of {options.counted(len(queries), 'name')}: {', '.join(missing)}"
        )
