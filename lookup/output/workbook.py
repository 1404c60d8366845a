"""Rows as an Excel workbook. Numbers are numbers, and text is never taken for a formula, a date or a number.

Spreadsheet libraries spend microseconds on each cell, which was most of a report's time. So the XML of each distinct
value is made once, as for the other row formats, and templates/workbook.xml has the rest of the file.
"""

import math
import re
import shutil
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import chain, count, islice, product
from string import ascii_uppercase
from tempfile import TemporaryFile
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from protdex.indexer.errors import ProtdexError
from protdex.indexer.text.words import encode
from protdex.lookup.output.labels import NOT_XML
from protdex.lookup.output.links import Link
from protdex.lookup.output.templating import templates
from protdex.lookup.rows import Rows, cell_text, objects

# Excel's limits. Characters are UTF-16 units, and rows and links are those of one sheet.
_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS, _MOST_LINKS = 1_048_576, 16_384, 32_767, 65_530
_LONGEST_SHEET_NAME, _LONGEST_ADDRESS, _EXACT_INTEGERS = 31, 2_079, 10**15
_CUT, _EMPTY = " [cut]", '"/>'
_NARROWEST, _WIDEST, _ROWS_MEASURED = 8, 60, 200
_CELLS_AT_ONCE = 200_000
_TEXT, _HEADER, _LINK = 1, 2, 3  # styles in the template. As text, SEPT2 stays itself even when its cell is edited.
# Excel reads _x0041_ as A, unless it is split between two runs of text. Escaping it would mislead other readers.
_WITHIN_ESCAPE = re.compile(r"(?<=_)(?=x[0-9A-Fa-f]{1,4}_)")


def _shown(value: object) -> str:
    return value.label or value.url if isinstance(value, Link) else cell_text(value)


def _number(value: Any) -> float | None:
    """A value as a number, if Excel can hold it so. It has no infinity or NaN, and keeps 15 digits."""
    if isinstance(value, int | np.integer):
        return int(value) if abs(int(value)) < _EXACT_INTEGERS else None
    return float(value) if isinstance(value, float | np.floating) and math.isfinite(value) else None


def _is_link(value: object) -> bool:
    return isinstance(value, Link) and 0 < len(value.url) <= _LONGEST_ADDRESS


class _Sheet:
    """A sheet under construction."""

    def __init__(self, name: str, fields: Sequence[str]) -> None:
        self.name, self.fields, self.rows, self.cut_texts = name, fields, 0, 0
        self.links: list[tuple[str, str]] = []  # each one's cell and address
        letters = chain.from_iterable(product(ascii_uppercase, repeat=size) for size in count(1))
        self.columns = list(map("".join, islice(letters, len(fields))))

    def _text(self, text: str, style: int) -> str:
        if (
            len(text) > _MOST_CHARACTERS // 2
            and len(units := text.encode("utf-16-le", "replace")) > 2 * _MOST_CHARACTERS
        ):
            text = units[: 2 * (_MOST_CHARACTERS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
            self.cut_texts += 1
        text = escape(text, quote=False)
        if not text.isprintable():
            text = NOT_XML.sub(" ", text).replace("\r", "&#13;")
        content = f'<t xml:space="preserve">{text}</t>'
        if "_x" in text and _WITHIN_ESCAPE.search(text):
            content = "<r>" + _WITHIN_ESCAPE.sub('</t></r><r><t xml:space="preserve">', content) + "</r>"
        return f'" s="{style}" t="inlineStr"><is>{content}</is></c>'

    def _cell(self, value: object, style: int) -> str:
        """A cell's XML, from the quote that ends its reference."""
        if isinstance(value, str):
            return self._text(value, style) if value else _EMPTY
        if not isinstance(value, tuple) and (number := _number(value)) is not None:
            return f'"><v>{number}</v></c>'
        return self._text(text, _LINK if _is_link(value) else style) if (text := _shown(value)) else _EMPTY

    def xml(self, rows: Sequence[Sequence[Any]], style: int = _TEXT) -> str:
        """Some more rows."""
        numbers = objects(list(map(str, range(self.rows + 1, self.rows + 1 + len(rows)))))
        pieces = np.empty((len(rows), len(self.columns) + 1, 3), object)
        pieces[:, :, 0], pieces[:, :, 1] = ['<row r="', *(f'<c r="{each}' for each in self.columns)], numbers[:, None]
        pieces[:, 0, 2] = '">'
        for at, (letters, values) in enumerate(zip(self.columns, zip(*rows, strict=True), strict=True), 1):
            cells = {value: self._cell(value, style) for value in set(values)}
            if at == len(self.columns):
                cells = {value: f"{cell}</row>" for value, cell in cells.items()}
            pieces[:, at, 2] = objects(list(map(cells.__getitem__, values)))
            if Link in map(type, cells):
                self.links += [(letters + row, it.url) for row, it in zip(numbers, values, strict=True) if _is_link(it)]
        self.rows += len(rows)
        return "".join(pieces.ravel().tolist())

    def write(self, archive: ZipFile, number: int, rows: Iterator[Sequence[Any]], parts: Any) -> None:
        """Write the header and the rows. Widths come first in the file, so they are those of the first rows."""
        first_rows = list(islice(rows, _ROWS_MEASURED))
        lengths = (max(map(len, map(_shown, column))) for column in zip(self.fields, *first_rows, strict=True))
        widths, rows = [min(max(each + 2, _NARROWEST), _WIDEST) for each in lengths], chain(first_rows, rows)
        with archive.open(f"xl/worksheets/sheet{number}.xml", "w") as file:
            file.write(encode(str(parts.sheet_start(widths)) + self.xml([self.fields], _HEADER)))
            while some := list(islice(rows, _CELLS_AT_ONCE // len(widths))):
                file.write(encode(self.xml(some)))
            file.write(encode(parts.sheet_end(f"A1:{self.columns[-1]}{self.rows}", self.links[:_MOST_LINKS])))
        archive.writestr(f"xl/worksheets/_rels/sheet{number}.xml.rels", encode(parts.links(self.links[:_MOST_LINKS])))
        if self.cut_texts:
            _warn(
                f"A cell holds {_MOST_CHARACTERS:,} characters, so {self.cut_texts:,} in the sheet `{self.name}` "
                f"had to be cut, and end in `{_CUT.strip()}`. Write .csv or .jsonl to have them whole."
            )
        if len(self.links) > _MOST_LINKS:
            _warn(f"A sheet holds {_MOST_LINKS:,} links, so those after them in `{self.name}` are only text.")


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)


def _in_sheets(name: str, rows: Iterable[Sequence[Any]]) -> Iterator[tuple[str, Iterator[Sequence[Any]]]]:
    """A sheet's name and rows, and those of as many more as the rows need."""
    rest, title = iter(rows), name
    for number in count(2):
        yield title, islice(rest, _MOST_ROWS - 1)
        if (row := next(rest, None)) is None:
            return
        rest, title = chain([row], rest), f"{name[: _LONGEST_SHEET_NAME - 4]} {number}"
        _warn(f"A sheet holds {_MOST_ROWS:,} rows, so the rest are in `{title}`. Write .csv to have them together.")


def write_workbook(sheets: Mapping[str, Rows[Any]], file: BinaryIO) -> None:
    """Stream rows to the sheets that they are named for, in a file that is open for bytes. A `Link` is a link."""
    if (columns := max(len(rows.fields) for rows in sheets.values())) > _MOST_COLUMNS:
        raise ProtdexError(f"A sheet holds {_MOST_COLUMNS:,} columns, and there are {columns:,}. Write .csv or .tsv.")
    parts: Any = templates().get_template("workbook.xml").module
    with TemporaryFile() as packed:  # a zip file's writer seeks back, which a file that is appended to ignores
        with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            titles: list[str] = []
            for name, rows in sheets.items():
                for title, its_rows in _in_sheets(name, rows):
                    titles.append(title)
                    _Sheet(title, rows.fields).write(archive, len(titles), its_rows, parts)
            archive.writestr("[Content_Types].xml", parts.content_types(titles))
            archive.writestr("_rels/.rels", parts.package())
            archive.writestr("xl/workbook.xml", parts.workbook(titles))
            archive.writestr("xl/_rels/workbook.xml.rels", parts.workbook_parts(titles))
            archive.writestr("xl/styles.xml", parts.styles())
        packed.seek(0)
        shutil.copyfileobj(packed, file)
