"""A list or a table of genes to search for."""

import os
import warnings
from collections.abc import Iterable
from typing import NamedTuple

from protdex.indexer.errors import ProtdexError
from protdex.indexer.files.decoding import DEFAULT_ENCODING
from protdex.lookup.genes.gene_cells import GeneSubject
from protdex.lookup.tables.cells import is_number, mostly
from protdex.lookup.tables.columns import labels
from protdex.lookup.tables.files import file_bytes
from protdex.lookup.tables.reader import UserTable, read_table


class ListedGene(NamedTuple):
    """A row of a user's list, once for each gene that it names."""

    row: int  # its number, as a spreadsheet shows it
    cells: tuple[str, ...]
    name: str  # what to search for, or else the cell that stands for a gene
    status: str = ""  # date or empty, if there is nothing to search for


class GeneList(NamedTuple):
    """A user's list or table."""

    header: tuple[str, ...]
    rows: list[ListedGene]
    column: int = 0  # of the genes

    @classmethod
    def of(cls, table: UserTable | None, names: Iterable[str] = ()) -> "GeneList":
        """The rows of a table, and then one for each of some names."""
        header: tuple[str, ...] = ("query",)
        rows, column = list[ListedGene](), 0
        if table is not None:
            table.all_queries()  # which refuses a table with none
            unnamed = [f"column {number + 1}" for number in range(len(table.columns))]
            given = table.header or (["query"] if table.is_plain_list else unnamed)
            dates, column = set(table.dates()), table.column
            header = tuple(its or other for its, other in zip(given, unnamed, strict=True))
            for at, (number, cells, queries) in enumerate(zip(table.numbers, table.rows, table.queries, strict=True)):
                own = tuple(cell.removesuffix(" 00:00:00") for cell in cells)
                nothing = ListedGene(number, own, own[column], "date" if at in dates else "empty")
                rows += [ListedGene(number, own, query) for query in queries] or [nothing]
        for number, name in enumerate(names, rows[-1].row + 1 if rows else 1):
            rows.append(ListedGene(number, tuple(name * (at == column) for at in range(len(header))), name))
        return cls(header, rows, column)


def read_gene_list(
    content: bytes, file_name: str, encoding: str = DEFAULT_ENCODING, column: str | int | None = None
) -> UserTable:
    """The rows of a file's bytes, each with what to search for. `column` is a header, or a number from 1."""
    table = read_table(content, file_name, GeneSubject(column), encoding)
    if mostly(is_number(its[0]) for its in table.queries if its):
        raise ProtdexError(
            f"{file_name}: {labels([table.samples[table.column]], with_example=True)} has bare numbers. If they are "
            "NCBI Gene's, head it `entrez_id`; otherwise choose another with --column"
        )
    return table


def read_genes(
    path: str | os.PathLike[str], encoding: str = DEFAULT_ENCODING, *, column: str | int | None = None
) -> GeneList:
    """All rows and columns of a list or a table, for `Index.report`."""
    return GeneList.of(read_gene_list(file_bytes(path), str(path), encoding, column))


def read_names(
    path: str | os.PathLike[str], encoding: str = DEFAULT_ENCODING, *, column: str | int | None = None
) -> list[str]:
    """The gene of each row of a list or a table, to search for. A warning names each row that is a date."""
    table = read_gene_list(file_bytes(path), str(path), encoding, column)
    for note in table.date_notes():
        warnings.warn(note, stacklevel=2)
    return table.all_queries()
