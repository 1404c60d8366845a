"""The search command."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import click

import protdex
from protdex.cli import options
from protdex.cli.options import counted, say
from protdex.indexer.words import encode
from protdex.lookup.export import Format, one_line


def _highlighted(found: protdex.SentenceHit) -> str:
    parts, done = [], 0
    for start, end in found.marks:
        start, end = max(start - found.start, done), end - found.start
        parts += (
            one_line(found.sentence[done:start]),
            click.style(one_line(found.sentence[start:end]), "yellow", bold=True),
        )
        done = end
    return "".join(parts) + one_line(found.sentence[done:])


def _listing(hit: protdex.Hit, sentences: Iterable[protdex.SentenceHit], every: bool) -> str:
    about = one_line(f"{hit.article}, {counted(hit.mentions, 'mention')} of {hit.query}")
    lines = [click.style(one_line(hit.title or hit.source), bold=True), "  " + click.style(about, dim=True)]
    for found in sentences:
        place = click.style(f"{found.section} {found.start}-{found.end}  ", dim=True) if every else ""
        lines.append(f"  {place}{_highlighted(found)}")
    return "\n".join([*lines, "", ""])


@click.command()
@click.argument("names", nargs=-1, metavar="NAME...")
@click.option("--names", "names_file", type=options.FILE, help="Search for each name in a list or a table.")
@click.option("--strict", is_flag=True, help="The strict rule alone: these words, in this order.")
@click.option("--sentences", is_flag=True, help="Give every matching sentence, with its section and offsets.")
@options.index_option
@options.encoding_option
@options.format_option
@options.output_option
def search(
    names: tuple[str, ...],
    names_file: Path | None,
    strict: bool,
    sentences: bool,
    folder: Path,
    encoding: str,
    format: Format | None,
    output: Path | None,
) -> None:
    """List the articles that mention each name, most mentions first.

    For example: protdex search p53 "insulin receptor"
    """
    queries = list(dict.fromkeys([*names, *(protdex.read_names(names_file, encoding) if names_file else ())]))
    if not queries:
        raise click.UsageError("Give a NAME to search for, or --names FILE.")
    index, format = protdex.Index(folder), options.chosen_format(format, output)
    index.snapshot()  # a missing index fails before any output
    missing = dict.fromkeys(queries)

    def found(search: Any, **how: bool) -> Iterator[Any]:
        for query in queries:
            rows = iter(search(query, strict=strict, **how))
            if first := next(rows, None):
                del missing[query]
                yield from chain([first], rows)

    with options.results_file(output, [names_file] if names_file else []) as file:
        if format == "table":
            for hit, its_sentences in found(index.search_excerpts, every=sentences):
                text = _listing(hit, its_sentences, sentences)
                file.write(encode(text if file.isatty() and not os.environ.get("NO_COLOR") else click.unstyle(text)))
        elif sentences:
            protdex.write(protdex.Rows.of(protdex.SentenceHit, found(index.search_sentences)), file, format)
        else:
            protdex.write(protdex.Rows.of(protdex.Hit, found(index.search)), file, format)
    if missing:
        say(f"No hits for {len(missing):,} of {counted(len(queries), 'name')}: {', '.join(missing)}")
