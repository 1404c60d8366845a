import csv
import io
import json

import pytest

import protdex

TEXTS = ["plain", 'a "quote"', '"starts', "com,ma", "α\u2028β", "two\nlines\tand\x1b[2J"]


def written(texts, format):
    file = io.BytesIO()
    protdex.write(
        protdex.Rows.of(tuple, [("a", text, -1, "s") for text in texts], ("article", "name", "n", "source")),
        file,
        format,
    )
    return file.getvalue().decode()


def test_csv_and_jsonl_keep_text_whole():
    assert [row["name"] for row in csv.DictReader(io.StringIO(written(TEXTS, "csv")))] == TEXTS
    assert [json.loads(line)["name"] for line in written(TEXTS, "jsonl").splitlines()] == TEXTS


def test_tsv_and_table_keep_a_row_on_a_line():
    rows = csv.DictReader(written(TEXTS, "tsv").splitlines(), delimiter="\t")
    assert [row["name"] for row in rows] == [*TEXTS[:4], "α β", "two lines and [2J"]
    assert len(written(TEXTS, "table").splitlines()) == len(TEXTS) + 1


@pytest.mark.parametrize(("format", "separator"), [("csv", ","), ("tsv", "\t")])
@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-2+3", "@SUM(A1)"])
def test_formulas_stay_text_and_numbers_stay_numbers(format, separator, formula):
    assert written([formula], format).splitlines()[1].split(separator) == ["a", f"'{formula}", "-1", "s"]


def test_output_appears_whole_or_not_at_all(write):
    path = write("out/results.tsv", "old")
    with pytest.raises(KeyboardInterrupt), protdex.whole_file(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]
