"""How commands read a user's lists and tables, and say what they made of them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

import protdex
from protdex.cli.options import say

if TYPE_CHECKING:
    from protdex.lookup.tables.reader import UserTable

NO_TABLE = "--column picks a column of a table, and there is none. Give the table too, or leave it out."

column_option = click.option(
    "--column", metavar="HEADER", help="The table's column to use: its header, or its number from 1.  [default: found]"
)


def table_in(
    path: Path,
    read: Callable[[bytes, str, str, str | None], "UserTable"],
    encoding: str,
    column: str | None,
    keeps_all: bool = False,
) -> "UserTable":
    """The rows of a file. Say which column their queries are from, and which rows ask for nothing."""
    from protdex.lookup.tables.files import file_bytes

    table = read(file_bytes(path), str(path), encoding, column)
    for note in filter(None, (table.columns_note(keeps_all=keeps_all), *table.date_notes(), table.gaps_note())):
        say(note)
    return table


def own_dictionary(paths: Sequence[Path], encoding: str, column: str | None) -> "protdex.Dictionary | None":
    """The dictionary in some files, if there are any. Say which columns of each table were used."""
    if column is not None and not paths:
        raise click.UsageError(NO_TABLE)
    return protdex.Dictionary.load(*paths, encoding=encoding, column=column, on_note=say) if paths else None


def corrections_in(paths: Sequence[Path], encoding: str) -> "protdex.Corrections | None":
    """The corrections in some files, if there are any."""
    return protdex.read_corrections(*paths, encoding=encoding) if paths else None
