"""The fetch command."""

import sys
from pathlib import Path

import click

import protdex
from protdex.cli import options, tables
from protdex.cli.options import counted, say
from protdex.lookup.tables.article_lists import read_article_list


@click.command()
@click.argument("query", required=False)
@click.option("--ids", type=options.FILE, help="Fetch the PMIDs, PMCIDs, DOIs or addresses in this list or table.")
@tables.column_option
@click.option(
    "--out",
    "folder",
    type=options.FOLDER,
    default="articles",
    show_default=True,
    metavar="DIR",
    help="The folder to fill.",
)
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="At most so many articles.  [default: all]")
@click.option("--service", metavar="URL", envvar="PROTDEX_SERVICE", help="A mirror of Europe PMC's REST service.")
@options.encoding_option
def fetch(
    query: str | None,
    ids: Path | None,
    column: str | None,
    folder: Path,
    limit: int | None,
    service: str | None,
    encoding: str,
) -> None:
    """Download open-access full text from Europe PMC. Run it again to go on where it stopped.

    For example: protdex fetch "p53 AND PUB_YEAR:2024" --limit 500 --out articles/
    """
    if (query is None) == (ids is None):
        raise click.UsageError("Give either a QUERY or --ids FILE.")
    if column is not None and ids is None:
        raise click.UsageError(tables.NO_TABLE)
    wanted = tables.table_in(ids, read_article_list, encoding, column).all_queries() if ids else None
    with options.working("Fetching", 1) as workers:

        def show(done: protdex.Fetched) -> None:
            if workers.progress:
                workers.progress(done.downloaded + done.already_there + len(done.problems), done.expected)

        where = {"service": service} if service else {}
        done = protdex.fetch(folder, query, ids=wanted, limit=limit, on_progress=show, **where)  # type: ignore[arg-type]
    for problem in done.problems:
        say(problem)
    say(f"Downloaded {counted(done.downloaded, 'article')} to {folder}; {done.already_there:,} were there already.")
    sys.exit(1 if done.problems else 0)
