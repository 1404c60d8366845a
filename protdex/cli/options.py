"""Options that mean the same in every command, and what the commands do with them."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

import protdex
from protdex.indexer.files.decoding import DEFAULT_ENCODING
from protdex.lookup.output.delimited import FORMATS, one_line
from protdex.lookup.rows import counted as counted

F = TypeVar("F", bound=Callable[..., Any])
FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)


def check_encoding(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    """Refuse an --encoding that Python does not know."""
    try:
        "".encode(name or DEFAULT_ENCODING)
    except LookupError:
        raise click.BadParameter(f"{name!r} is not an encoding. Try cp1252, mac-roman or shift-jis.") from None
    return name


index_option = click.option(
    "--index", "folder", type=FOLDER, default="indexes/default", show_default=True, metavar="DIR", help="The index."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Processes to use.  [default: every core]"
)
encoding_option = click.option(
    "--encoding",
    default=DEFAULT_ENCODING,
    show_default=True,
    callback=check_encoding,
    help="Of the files that are not UTF-8, and declare no encoding.",
)
dictionary_option = click.option(
    "--dictionary",
    "dictionaries",
    type=FILE,
    multiple=True,
    help="Names to use in place of the shipped ones. May be repeated.",
)
corrections_option = click.option(
    "--corrections",
    type=FILE,
    multiple=True,
    help="A table that says what names mean, with the columns name, means and perhaps article. May be repeated.",
)
output_option = click.option("-o", "--output", type=FILE, help="Write results here, not to standard output.")
format_option = click.option("--format", type=click.Choice(FORMATS), help="[default: table on a terminal, else tsv]")


model_option = click.option(
    "--model", default="protein", show_default=True, help="protein, five-class, or a file from `protdex train tagger`."
)


def workers_options(command: F) -> F:
    """Add the options that say where a command's work runs."""
    return jobs_option(
        click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster that shares this file system.")(
            command
        )
    )


def say(message: object) -> None:
    """Print a message to standard error."""
    click.echo(one_line(str(message)), err=True)


def called(gene: "protdex.Gene", *more: str) -> str:
    """A gene's symbol, with its full name and more in brackets."""
    about = ", ".join(filter(None, (gene.name, *more)))
    return f"{gene.symbol} ({about})" if about else gene.symbol


@contextmanager
def working(
    label: str, jobs: int | None, scheduler: str | None = None, *, prints: bool = False
) -> Iterator["protdex.Workers"]:
    """Workers with a progress bar while they work, on a terminal that is not showing results meanwhile."""
    bar: Any = None
    drawn = 0.0

    def show(done: int, total: int) -> None:
        nonlocal bar, drawn
        if bar is None and done < total:
            from rich.console import Console
            from rich.progress import Progress

            # No thread draws the bar, since workers are forked, and results must not pass through it.
            bar = Progress(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False)
            bar.add_task(label)
            bar.start()
        if bar and done == total:
            bar = bar.stop()
        elif bar and time.monotonic() > drawn + 0.1:
            bar.update(bar.task_ids[0], completed=done, total=total, refresh=True)
            drawn = time.monotonic()

    shown = sys.stderr.isatty() and not (prints and sys.stdout.isatty())
    try:
        yield protdex.Workers(jobs, scheduler, show if shown else None)
    finally:
        if bar:
            bar.stop()


def say_other_files(number: int) -> None:
    """Count the files that a folder had besides its articles."""
    if number:
        say(f"Skipped {counted(number, 'file')} of other kinds.")


class ReadingReport:
    """Names each unreadable input as it is met, and keeps count of what was read."""

    def __init__(self, encoding: str) -> None:
        self._problems = self._articles = 0
        self.reading = protdex.Reading(encoding, self._on_problem, say_other_files, self._on_articles)

    def _on_problem(self, problem: "protdex.Problem") -> None:
        self._problems += 1
        say(problem)

    def _on_articles(self, count: int) -> None:
        self._articles += count

    def refuse_nothing(self, output: Path | None) -> None:
        """Stop before a run that could read nothing puts its results in a file."""
        if output and self._problems and not self._articles:
            raise protdex.ProtdexError(f"No article was read, so {output} was not written.")

    def exit(self) -> None:
        """End the command, with 1 if an input was unreadable."""
        sys.exit(1 if self._problems else 0)
