"""Commands that go over articles: look-up, tagging, and the text that their offsets refer to."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import protdex
from protdex.cli import options, results, tables
from protdex.cli.options import F
from protdex.lookup.annotated.formats import ARTICLE_FORMATS
from protdex.lookup.output.delimited import FORMATS, one_line


def _shared_options(command: F) -> F:
    for option in reversed(
        [
            click.argument("paths", nargs=-1, metavar="[PATH]..."),
            click.option(
                "--index",
                "folder",
                type=options.FOLDER,
                metavar="DIR",
                help="Go over a whole index, in place of paths.",
            ),
            click.option("--mentions", is_flag=True, help="A row for each mention, with its offsets and sentence."),
            options.dictionary_option,
            options.corrections_option,
            tables.column_option,
            options.workers_options,
            options.encoding_option,
            click.option(
                "--format",
                type=click.Choice([*FORMATS, *ARTICLE_FORMATS]),
                help="Rows, or from bioc-xml on whole articles.  [default: table on a terminal, else tsv]",
            ),
            click.option(
                "-o",
                "--output",
                type=click.Path(path_type=Path),
                help="Write results here, not to standard output. For brat, a new folder.",
            ),
        ]
    ):
        command = option(command)
    return command


def _recognise(
    find: Callable[..., "protdex.Names"],
    paths: tuple[str, ...],
    folder: Path | None,
    mentions: bool,
    dictionaries: tuple[Path, ...],
    column: str | None,
    jobs: int | None,
    scheduler: str | None,
    encoding: str,
    format: Any,
    output: Path | None,
    **settings: Any,
) -> None:
    if paths and folder:
        raise click.UsageError("Give paths or --index, not both.")
    if not paths and not folder and sys.stdin.isatty():
        raise click.UsageError("Give a PATH, pipe text in, or pass --index DIR.")
    format = results.chosen_format(format, output, (*FORMATS, *ARTICLE_FORMATS))
    if format == "brat" and (not output or str(output) == "-"):
        raise click.UsageError("brat is a folder of files. Name a new one with -o DIR.")
    if format != "brat" and output and output.is_dir():
        raise click.UsageError(f"{output} is a folder, which only --format brat writes. Give -o a file's name.")
    inputs = protdex.Index(folder) if folder else list(paths or "-")
    if not isinstance(inputs, list):
        results.refuse_empty_index(inputs, output)
    dictionary = tables.own_dictionary(dictionaries, encoding, column)
    settings["corrections"] = tables.corrections_in(settings["corrections"], encoding)
    report = options.ReadingReport(encoding)
    with options.working("Finding names", jobs, scheduler, prints=not output) as workers:
        names = find(inputs, dictionary=dictionary, reading=report.reading, workers=workers, **settings)
        if format == "brat" and output:
            protdex.write_brat(names.articles(), output)
            report.exit()
        with results.results_file(output) as file:
            if format in ARTICLE_FORMATS:
                protdex.write_annotated(names.articles(), file, format)
            else:
                protdex.write(names.mentions() if mentions else names, file, format)
            report.refuse_nothing(output)
    report.exit()


@click.command()
@click.option("--overlapping", is_flag=True, help="Report every name, not only the leftmost and longest.")
@click.option(
    "--variants", is_flag=True, help="Match as `search` does: any spelling, and only where it is the protein."
)
@_shared_options
def lookup(**given: Any) -> None:
    """Find dictionary names in files, standard input or a whole index.

    For example: protdex lookup new-articles/ --mentions -o mentions.csv
    """
    _recognise(protdex.look_up, **given)


@click.command()
@options.model_option
@click.option("--species", multiple=True, metavar="NAME", help='The genes\' organism: mouse, fly, "E. coli", 7955, ...')
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    default=0.5,
    show_default=True,
    help="Raise it for precision, lower it for recall.",
)
@_shared_options
def tag(**given: Any) -> None:
    """Find protein names with a trained model, also those that no dictionary has.

    For example: protdex tag article.pdf --mentions
    """
    _recognise(protdex.tag, **given)


@click.command()
@click.argument("path")
@click.option("--sentences", is_flag=True, help="Print one sentence a line.")
@options.encoding_option
@options.output_option
def text(path: str, sentences: bool, encoding: str, output: Path | None) -> None:
    """Print the text that offsets refer to. A form feed separates articles.

    For example: protdex text article.xml --sentences
    """
    results.chosen_format(None, output, ())  # text is none of the formats that a suffix can ask for
    report = options.ReadingReport(encoding)
    with results.results_file(output) as file:
        for number, article in enumerate(protdex.read(path, reading=report.reading)):
            file.write(b"\f" * bool(number))
            if sentences:
                file.write("".join(one_line(each.text) + "\n" for each in protdex.split_sentences(article)).encode())
            else:
                file.write(article.utf8)
        report.refuse_nothing(output)
    report.exit()
