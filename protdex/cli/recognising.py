"""Commands that go over articles: look-up, and the text that its offsets refer to."""

import sys
from pathlib import Path
from typing import Any

import click

import protdex
from protdex.cli import options
from protdex.lookup.export import Format, one_line


def _inputs(paths: tuple[str, ...], folder: Path | None) -> "list[str] | protdex.Index":
    if paths and folder:
        raise click.UsageError("Give paths or --index, not both.")
    if folder:
        return protdex.Index(folder)
    if not paths and sys.stdin.isatty():
        raise click.UsageError("Give a PATH, pipe text in, or pass --index DIR.")
    return list(paths or "-")


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--index", "folder", type=options.FOLDER, metavar="DIR", help="Go over a whole index, in place of paths.")
@options.dictionary_option
@click.option("--mentions", is_flag=True, help="A row for each mention, with its offsets and sentence.")
@click.option("--overlapping", is_flag=True, help="Report every name, not only the leftmost and longest.")
@options.jobs_option
@options.encoding_option
@options.format_option
@options.output_option
def lookup(
    paths: tuple[str, ...],
    folder: Path | None,
    dictionaries: tuple[Path, ...],
    mentions: bool,
    overlapping: bool,
    jobs: int | None,
    encoding: str,
    format: Format | None,
    output: Path | None,
) -> None:
    """Find dictionary names in files, standard input or a whole index.

    For example: protdex lookup new-articles/ --mentions -o mentions.csv
    """
    inputs = _inputs(paths, folder)
    dictionary = protdex.Dictionary.load(*dictionaries, encoding=encoding) if dictionaries else None
    find: Any = protdex.look_up_mentions if mentions else protdex.look_up
    with (
        options.reading(encoding) as reading,
        options.results_file(output, [*paths, *dictionaries]) as file,
        options.working("Looking up", jobs, prints=not output) as workers,
    ):
        rows = find(inputs, dictionary, overlapping=overlapping, reading=reading, workers=workers)
        protdex.write(rows, file, options.chosen_format(format, output))


@click.command()
@click.argument("path")
@click.option("--sentences", is_flag=True, help="Print one sentence a line.")
@options.encoding_option
@options.output_option
def text(path: str, sentences: bool, encoding: str, output: Path | None) -> None:
    """Print the text that offsets refer to. A form feed separates articles.

    For example: protdex text article.xml --sentences
    """
    with options.reading(encoding) as reading, options.results_file(output, [path]) as file:
        for number, article in enumerate(protdex.read(path, reading=reading)):
            file.write(b"\f" * bool(number))
            if sentences:
                file.write("".join(one_line(each.text) + "\n" for each in protdex.split_sentences(article)).encode())
            else:
                file.write(article.utf8)
