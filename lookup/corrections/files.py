"""A table of corrections in a file, which may have notes and other columns too."""

import os
from dataclasses import dataclass
from typing import Self

from protdex.indexer.errors import ProtdexError
from protdex.indexer.files.decoding import DEFAULT_ENCODING
from protdex.lookup.corrections.table import Correction, Corrections
from protdex.lookup.tables.cells import MISSING, Grid, date_positions, is_comment, squashed
from protdex.lookup.tables.files import file_bytes, only_sheet, reading, text_or_sheets
from protdex.lookup.tables.separators import SEPARATORS, delimited, loosely_split, top_lines


def _is_header(row: list[str]) -> bool:
    return {"name", "means"} <= set(map(squashed, row))


def _grid(content: str | dict[str, Grid]) -> Grid:
    if not isinstance(content, str):
        return only_sheet({name: rows for name, rows in content.items() if any(map(_is_header, rows))})
    lines = top_lines(content)
    fitting = (each for each in SEPARATORS if any(map(_is_header, loosely_split(lines, each))))
    return delimited(content, next(fitting, "\t")) if lines else [list(Correction._fields)]


@dataclass
class CorrectionsFile:
    """All the cells of such a file."""

    name: str
    rows: Grid

    @classmethod
    def read(cls, path: str | os.PathLike[str], encoding: str = DEFAULT_ENCODING) -> Self:
        """The cells of a text file or a workbook."""
        content = file_bytes(path)
        with reading(path):
            rows = _grid(text_or_sheets(content, encoding))
            if not any(map(_is_header, rows)):
                raise ValueError("it has no columns headed `name` and `means`; put those in its first row")
        return cls(os.fspath(path), rows)

    @property
    def header(self) -> list[str]:
        """The row that names the columns."""
        return next(filter(_is_header, self.rows))

    def corrections(self) -> dict[int, Correction]:
        """The corrections in order, by the positions of their rows."""
        found, header = {}, self.header
        columns = list(map(squashed, header))
        for position in range(self.rows.index(header) + 1, len(self.rows)):
            # An apostrophe keeps a cell from being a spreadsheet's formula.
            row = [cell.strip().removeprefix("'") for cell in self.rows[position]]
            if not any(row) or is_comment(row[0]) or _is_header(row):
                continue
            cells = dict(zip(columns, row, strict=False))
            name, means, article = (cells.get(field, "") for field in Correction._fields)
            try:
                if date_positions([name, means]):
                    raise ProtdexError("It has a date, which a spreadsheet makes of SEPT2. Format the column as text.")
                found[position] = Correction(name, means, "" if article in MISSING else article).checked()
            except ProtdexError as error:
                raise ProtdexError(f"{self.name}, row {position + 1}: {error}") from error
        return found

    def insert(self, position: int, correction: Correction) -> None:
        """Put in a row for a correction."""
        header = self.header
        if correction.article and "article" not in map(squashed, header):
            header += [""] * (max(map(len, self.rows)) - len(header)) + ["article"]
        self.rows.insert(position, [correction._asdict().get(squashed(cell), "") for cell in header])


def read_corrections(*paths: str | os.PathLike[str], encoding: str = DEFAULT_ENCODING) -> Corrections:
    """The corrections in some tables with the columns `name`, `means` and perhaps `article`."""
    return Corrections(row for path in paths for row in CorrectionsFile.read(path, encoding).corrections().values())
