import io
import zipfile

import numpy as np
import openpyxl
import pytest

import protdex
from protdex.lookup.output import workbook
from protdex.lookup.output.links import Link
from protdex.training.mining.context_svms import read_lists


def table(rows, fields=("a",)):
    return protdex.Rows.of(tuple, rows, fields)


def written(rows, fields=("a",)):
    protdex.write(table(rows, fields), file := io.BytesIO(), "xlsx")
    return openpyxl.load_workbook(file)


def column(values):
    return [cell for (cell,) in written((value,) for value in values).active.iter_rows(min_row=2)]


def test_text_stays_text():
    texts = ["=1+1", "+A1", "-2", "@x", "#N/A", "SEPT2", "2-Sep", "1E5", "007", "31234567", "TRUE", "'quoted", " a "]
    texts += ["two\r\nlines\tof NF-κB 🧬", "<b>&amp;", "a_x0041_ _x000D_", "https://example.org"]
    cells = [(cell.value, cell.data_type, cell.number_format, cell.hyperlink) for cell in column(texts)]
    assert cells == [(text, "s", "@", None) for text in texts]


def test_excel_finds_no_escape_in_text():
    protdex.write(table([("a_x0041_",)]), file := io.BytesIO(), "xlsx")
    assert b"_x0041_" not in zipfile.ZipFile(file).read("xl/worksheets/sheet1.xml")


def test_numbers_are_numbers_where_excel_can_hold_them():
    values = [0, -1, 0.25, np.int64(7), None, "", (), ("a", (1, 2)), float("nan"), float("inf"), 10**15 + 1]
    expected = [0, -1, 0.25, 7, None, None, None, "a|1-2", "nan", "inf", "1000000000000001"]
    assert [cell.value for cell in column(values)] == expected


def test_what_xml_cannot_hold_is_replaced():
    assert column(["a\x00b\x1bc\uffffd\udc80"])[0].value == "a b c d?"


def test_a_cell_that_is_too_long_says_so():
    with pytest.warns(UserWarning, match="so 2 in the sheet `results` had to be cut"):
        cells = column(["a" * 32_767, "a" * 32_768, "🧬" * 16_384])
    assert [cell.value for cell in cells] == ["a" * 32_767, "a" * 32_761 + " [cut]", "🧬" * 16_380 + " [cut]"]


def test_rows_go_on_in_further_sheets(monkeypatch):
    monkeypatch.setattr(workbook, "_MOST_ROWS", 3)
    assert written([(1,), (2,)]).sheetnames == ["results"]
    with pytest.warns(UserWarning, match="the rest are in `results [23]`"):
        book = written((number,) for number in range(5))
    sheets = {sheet.title: [value for (value,) in sheet.values] for sheet in book}
    assert sheets == {"results": ["a", 0, 1], "results 2": ["a", 2, 3], "results 3": ["a", 4]}


def test_too_many_columns_are_refused():
    with pytest.raises(protdex.ProtdexError, match=r"there are 16,385\. Write \.csv"):
        written([], ["a"] * 16_385)


def test_the_header_is_bold_frozen_text_and_columns_fit():
    sheet = written([(1, "a" * 20, "a" * 500)], ("=n", "123", "long")).active
    assert [(cell.value, cell.data_type, cell.font.b) for cell in sheet[1][:2]] == [
        ("=n", "s", True),
        ("123", "s", True),
    ]
    assert (sheet.freeze_panes, sheet["B2"].font.b) == ("A2", False)
    assert [sheet.column_dimensions[letter].width for letter in "ABC"] == [8, 22, 60]
    assert list(written([]).active.values) == [("a",)]


def test_several_sheets_and_links(monkeypatch):
    monkeypatch.setattr(workbook, "_MOST_LINKS", 2)
    links = [Link("=1", "https://example.org/?a=1&b=2"), Link("none", ""), *[Link("2", "https://example.org/2")] * 2]
    sheets = {"genes": table([(link, "x") for link in links], "ab"), "hits": table([(1,)])}
    with pytest.warns(UserWarning, match="only text"):
        workbook.write_workbook(sheets, file := io.BytesIO())
    book = openpyxl.load_workbook(file)
    cells = [(cell.value, cell.data_type, cell.hyperlink and cell.hyperlink.target) for cell in book["genes"]["A"][1:]]
    assert cells == [("=1", "s", links[0].url), ("none", "s", None), ("2", "s", links[2].url), ("2", "s", None)]
    assert (book["genes"]["B2"].hyperlink, list(book["hits"].values)) == (None, [("a",), (1,)])


@pytest.mark.parametrize(
    "command",
    [
        *(f"search MDM2 {view}" for view in ("", "--sentences", "--forms", "--set-aside", "--matrix")),
        "search MDM2 --related",
        "lookup a.txt --mentions",
        "tag a.txt",
        "info",
        "train lists",
    ],
)
def test_commands_write_the_rows_that_they_print(run, write, command):
    run("index", write("a.txt", "In human cells MDM2 binds TP53."), "--no-tag")
    printed = [line.split("\t") for line in run(*command.split()).stdout.splitlines()]
    run(*command.split(), "-o", "out.xlsx")

    def alike(cell):
        return "" if cell is None else str(cell).removesuffix(".0")

    for file in ("out.xlsx", io.BytesIO(run(*command.split(), "--format", "xlsx").stdout_bytes)):
        rows = openpyxl.load_workbook(file).active.values
        assert [list(map(alike, row)) for row in rows] == [list(map(alike, row)) for row in printed]


def test_a_sheet_is_judged_and_scored(run, write):
    run("lookup", write("a.txt", "MDM2 binds TP53."), "-o", "names.xlsx")
    run("evaluate", "sheet", "names.xlsx", "-o", "sheet.xlsx")
    book = openpyxl.load_workbook("sheet.xlsx")
    correct = [cell.value for cell in book.active[1]].index("correct") + 1
    book.active.cell(2, correct, "y"), book.active.cell(3, correct, "n")
    book.save("sheet.xlsx")
    assert {float(row["precision"]) for row in run("evaluate", "judged", "sheet.xlsx").rows} == {50}


def test_training_lists_are_read_back(tmp_path):
    terms = [protdex.ListedTerm("ab kinase", "protein", 40), protdex.ListedTerm("1E5", "cell", 2)]
    for format in ("xlsx", "tsv"):
        with (tmp_path / format).open("wb") as file:
            protdex.write(protdex.Rows.of(protdex.ListedTerm, terms), file, format)
    assert read_lists(tmp_path / "xlsx") == read_lists(tmp_path / "tsv")
    assert list(read_lists(tmp_path / "xlsx").values()) == ["protein", "cell"]
