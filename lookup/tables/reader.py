"""The one reader of users' lists and tables: from a file's bytes to its rows, and the column that holds the subject."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from protdex.indexer.files.decoding import DEFAULT_ENCODING
from protdex.indexer.lazy import lazy
from protdex.lookup.tables.cells import MISSING, Grid, date_positions, is_comment, is_number, looks_like_symbol, mostly
from protdex.lookup.tables.columns import ColumnSample, choose_columns, labels, sample_columns
from protdex.lookup.tables.files import only_sheet, reading, text_or_sheets
from protdex.lookup.tables.headers import HEADER_WITHIN, list_heading, table_heading
from protdex.lookup.tables.separators import delimited, find_separator, loosely_split
from protdex.lookup.tables.subject import Subject

_ROWS_NAMED = 10
_INDENT = 8  # characters
_SENTENCE = re.compile(r"^[A-Z*†][^A-Z]|[:=]|\.$")
_SUMS = {"total", "totals", "grand total", "sum", "mean", "average"}


@dataclass(frozen=True)
class UserTable:
    """A list or a table, without its titles, comments and empty rows. A list is a table of one column."""

    file_name: str
    subject: Subject
    header: list[str]  # one for each column, or empty if the file has none
    columns: list[list[str]]  # equally long
    numbers: Sequence[int]  # of the rows, as a spreadsheet or an editor shows them
    samples: list[ColumnSample]  # of each column
    chosen: list[int]  # the position of the subject's column, and of those that fill its gaps

    @property
    def column(self) -> int:
        """The position of the column that holds the subject."""
        return self.chosen[0]

    @property
    def is_plain_list(self) -> bool:
        """Whether it is one column with no header."""
        return not self.header and len(self.columns) == 1

    @property
    def rows(self) -> Grid:
        """The cells of each row."""
        return list(map(list, zip(*self.columns, strict=True)))

    def dates(self, column: int | None = None) -> list[int]:
        """The positions of the rows that have a date in a column, by default the chosen one."""
        return date_positions(self.columns[self.column if column is None else column])

    @lazy
    def _sources_and_queries(self) -> tuple[list[int], list[tuple[str, ...]]]:
        cells, used = self.columns[self.column], [self.column]
        if not self.is_plain_list:  # in which NA is neuraminidase
            cells = ["" if cell in MISSING else cell for cell in cells]
        queries = self.subject.queries(self.samples[self.column].header, cells)
        for column in self.chosen[1:]:
            header, gaps = self.samples[column].header, [row for row, its in enumerate(queries) if not its]
            others = self.subject.queries(header, [self.columns[column][row] for row in gaps])
            known = self.subject.recognise([its[0] if its else "" for its in others], header)
            filled = {row: its for row, its, each in zip(gaps, others, known, strict=True) if each.weight == 1}
            queries = [filled.get(row, its) for row, its in enumerate(queries)]
            used += [column] * bool(filled)
        for row in self.dates():
            queries[row] = ()
        return used, queries

    @property
    def queries(self) -> list[tuple[str, ...]]:
        """What each row asks for: mostly one thing, several for `HBA1; HBA2`, and nothing for a gap or a date."""
        return self._sources_and_queries[1]

    def all_queries(self) -> list[str]:
        """The queries of all rows in order, of which there must be one."""
        with reading(self.file_name):
            if queries := [query for its in self.queries for query in its]:
                return queries
            raise _empty(self.subject)

    def columns_note(self, used: Sequence[int] | None = None, *, keeps_all: bool = False) -> str:
        """A line that says which columns were used and which were not, or nothing for a plain list."""
        if self.is_plain_list:
            return ""
        first, *others = (self.samples[each] for each in used or self._sources_and_queries[0])
        note = f"{self.file_name}: the {self.subject.plural} are from {labels([first], not first.header)}"
        if others:
            note += f", with {labels(others)}" if used else f", or else from {labels(others)}"
        ignored = [each for each in self.samples if (each.header or each.values) and each not in (first, *others)]
        return f"{note}. Ignored: {labels(ignored)}." if ignored and not keeps_all else f"{note}."

    def date_notes(self, column: int | None = None) -> Iterator[str]:
        """For each date in a column, its row and what to do about it."""
        for row in self.dates(column):
            date = self.columns[self.column if column is None else column][row].removesuffix(" 00:00:00")
            yield (
                f"{self.file_name}: row {self.numbers[row]} has the date {date}, which a spreadsheet makes of symbols "
                "such as SEPT2 and MARCH1; format the column as text and type the symbol again"
            )

    def gaps_note(self) -> str:
        """A line that names the rows that ask for nothing, other than dates, or nothing if there are none."""
        dates = set(self.dates())
        rows = [str(self.numbers[row]) for row, its in enumerate(self.queries) if not its and row not in dates]
        more = f" and {len(rows) - _ROWS_NAMED:,} more" if len(rows) > _ROWS_NAMED else ""
        named = f"row{'s' * (len(rows) > 1)} {', '.join(rows[:_ROWS_NAMED])}{more}"
        return f"{self.file_name}: no {self.subject.plural} in {named}." if rows else ""


def read_table(content: bytes, file_name: str, subject: Subject, encoding: str = DEFAULT_ENCODING) -> UserTable:
    """The list or table in the bytes of a text file or a workbook. The name is for messages, and for its `.csv`."""
    with reading(file_name):
        found = text_or_sheets(content, encoding)
        if not isinstance(found, str):
            return _from_grid(
                _right_sheet({name: _tidy(rows) for name, rows in found.items()}, subject), file_name, subject
            )
        if separator := find_separator(found, file_name, subject):
            table = _from_grid(_tidy(delimited(found, separator)), file_name, subject)
            return _unless_shifted(table) if separator == " " else table
        lines = list(map(str.strip, found.splitlines()))
        if _starts_a_line('"', found):
            lines = [loosely_split([line], "\t")[0][0] if line[:1] == '"' == line[-1] else line for line in lines]
        return _from_lines(lines, _starts_a_line("#", found), file_name, subject)


def _starts_a_line(mark: str, text: str) -> bool:
    """Whether a line may start with a mark. Marks are rare, so this is far quicker than going over the lines."""
    before = (text[max(found.start() - _INDENT, 0) : found.start()] for found in re.finditer(re.escape(mark), text))
    return any(each.rstrip(" \t\xa0")[-1:] in "\r\n" for each in before)


def _empty(subject: Subject) -> ValueError:
    return ValueError(f"it has no {subject.plural}; put one on each line, or under the header `{subject.usual_header}`")


def _tidy(rows: Grid) -> Grid:
    return [[" ".join(cell.split()) for cell in row] for row in rows]


def _right_sheet(sheets: dict[str, Grid], subject: Subject) -> Grid:
    """The sheet that holds the subject, or else that has a header for it. Others are notes and legends."""
    holding = {name: rows for name, rows in sheets.items() if any(c.holds for c in sample_columns([], rows, subject))}
    headed = {
        name: rows
        for name, rows in sheets.items()
        if any(subject.is_header(cell) for row in rows[:HEADER_WITHIN] for cell in row)
    }
    return only_sheet(holding or headed or sheets)


def _from_lines(lines: list[str], has_comments: bool, file_name: str, subject: Subject, position: int = 0) -> UserTable:
    """A single column, at some position. It may have a million lines, so they are gone over as seldom as can be."""
    header, start = list_heading(lines, subject)
    cells, numbers = lines[start:] if start else lines, range(start + 1, len(lines) + 1)
    unwanted = {
        "",
        *header,
        *(cell for cell in (cells if has_comments else ()) if cell[:1] == "#" and is_comment(cell)),
    }
    if len(unwanted) == 1 and all(cells):
        return _one_column(header, cells, numbers, file_name, subject, position)
    kept = [number for number, cell in zip(numbers, cells, strict=True) if cell not in unwanted]
    return _one_column(header, [lines[number - 1] for number in kept], kept, file_name, subject, position)


def _one_column(
    header: list[str], cells: list[str], numbers: Sequence[int], file_name: str, subject: Subject, position: int = 0
) -> UserTable:
    if not cells:
        raise _empty(subject)
    sample = ColumnSample(position, "".join(header), cells[:HEADER_WITHIN], subject)
    choose_columns([sample], subject)  # which refuses a column that is not there
    return UserTable(file_name, subject, header, [cells], numbers, [sample], [0])


def _from_grid(grid: Grid, file_name: str, subject: Subject) -> UserTable:
    if not any(sum(map(bool, row)) > 1 for row in grid if row and not is_comment(row[0])):
        lines = [next(filter(None, row), "") for row in grid]
        last = next((row for row in reversed(grid) if any(row)), [])
        return _from_lines(lines, True, file_name, subject, next((n for n, cell in enumerate(last) if cell), 0))
    header, start = table_heading(grid, subject)
    repeated = grid[start - 1] if header else None  # as in files that were joined
    numbers = [
        n for n, row in enumerate(grid[start:], start + 1) if any(row) and not is_comment(row[0]) and row != repeated
    ]
    while len(numbers) > 1 and _is_footer(grid[numbers[-1] - 1], grid[numbers[0] - 1], subject):
        numbers.pop()
    rows = [grid[number - 1] for number in numbers]
    if not rows:
        raise _empty(subject)
    if not header and len(rows) == 1 and subject.column is None and (cells := _as_list(rows[0], subject)):
        return _one_column([], cells, numbers * len(cells), file_name, subject)
    width = max(map(len, [header, *rows]))
    header = header and header + [""] * (width - len(header))
    columns = [list(cells[1:]) for cells in zip_longest([""] * width, *rows, fillvalue="")]
    samples = sample_columns(header or [""] * width, rows, subject)
    chosen = [each.position for each in choose_columns(samples, subject)]
    return UserTable(file_name, subject, header, columns, numbers, samples, chosen)


def _is_footer(row: list[str], first_row: list[str], subject: Subject) -> bool:
    """Whether a last row is a rule, a sum, or a sentence under a table whose rows have more cells."""
    first, *others = filter(None, row)
    is_note = not others and sum(map(bool, first_row)) > 1 and first.count(" ") > 1 and _SENTENCE.search(first)
    is_rule = not any(map(str.isalnum, "".join(row)))
    return is_rule or first.lower().rstrip(":") in _SUMS or bool(is_note and not any(subject.weights([first])))


def _as_list(row: list[str], subject: Subject) -> list[str]:
    """The cells of a lone row, if they are a list that was written across. With measurements it is a table's row."""
    cells = [cell for cell in row if any(map(str.isalnum, cell)) and not subject.is_header(cell)]
    known = [weight or looks_like_symbol(cell) for cell, weight in zip(cells, subject.weights(cells), strict=True)]
    measures = [is_number(cell) and not is_known for cell, is_known in zip(cells, known, strict=True)]
    return cells if all(measures) or (mostly(known) and not any(measures)) else []


def _unless_shifted(table: UserTable) -> UserTable:
    """Where spaces separate cells, a cell with a space of its own moves all those after it."""
    widths = [sum(map(bool, row)) for row in table.rows]
    if len(set(widths)) > 1 and not all(each.is_numeric for each in table.samples[: table.column]):
        usual = Counter(widths).most_common(1)[0][0]
        number = next(number for number, width in zip(table.numbers, widths, strict=True) if width != usual)
        raise ValueError(f"row {number} has another number of cells than the rest; separate them by tabs or commas")
    return table
