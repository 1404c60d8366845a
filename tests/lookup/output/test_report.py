import datetime
import io

import openpyxl
import pytest
from selectolax.lexbor import LexborHTMLParser

import protdex

MARKUP = "<img src=x onerror=alert(1)>"
SCREEN = [
    ["Gene", "log2FC", "plate", "articles"],
    ["TP53", 2.5, "007", "=1+1"],
    ["MDM2; ATM", -1e-30, "12", MARKUP],
    [datetime.date(2026, 9, 2), "NA", "13", ""],
    ["MDM22", 0, "14", ""],
    ["p62", 1, "15", ""],
    [None, 3, "16", ""],
    ["TP53", 4, "17", ""],
]


@pytest.fixture
def library(index, write, jats):
    for number in range(4):
        title = "Human TP53 guards the genome" if number == 2 else f"Study {number} &lt;script&gt;"
        body = (
            f"Cells were grown for {number} days. " * 150
            + "In human cells that we grew, MDM2 binds TP53. Then SQSTM1 (p62) rises."
        )
        write(f"articles/{number}.xml", jats(body, title=title, pmid=number + 1))
    book = openpyxl.Workbook()
    for row in SCREEN:
        book.active.append(row)
    book.active["D2"].data_type = "s"
    book.save(file := io.BytesIO())
    index.add(write("screen.xlsx", file.getvalue()).with_name("articles"))
    return index


def test_the_workbook_keeps_the_users_rows_and_adds_what_was_found(run, library):
    said = run("search", "--index", "index", "--names", "screen.xlsx", "--summary", "-o", "report.xlsx").stderr
    assert "articles for 3 of 5 names. 4 rows of the list need a look" in said
    genes, hits, doubts = book = openpyxl.load_workbook("report.xlsx")
    assert book.sheetnames == ["genes", "hits", "needs a look"]
    header, *values = genes.values
    rows = [dict(zip(header, row, strict=True)) for row in values]
    assert [row[:3] for row in values[:4]] == [
        ("TP53", 2.5, "007"),
        *[("MDM2; ATM", -1e-30, "12")] * 2,
        ("2026-09-02", "NA", "13"),
    ]
    assert (genes["D2"].value, genes["D2"].data_type) == ("=1+1", "s")
    assert [row["taken for"] for row in rows] == ["TP53", "MDM2", "ATM", None, None, "SQSTM1", None, "TP53"]
    assert [row["articles (protdex)"] for row in rows] == [4, 4, 0, None, 0, 4, None, 4]
    assert sum(rows[0][role] for role in ("subject", "mention", "tool")) == 4
    best = genes.cell(2, header.index("article 1") + 1)
    assert (best.value, best.hyperlink.target) == (
        "Human TP53 guards the genome (2020)",
        "https://pubmed.ncbi.nlm.nih.gov/3/",
    )
    assert rows[1]["evidence"].endswith("MDM2 binds TP53.")
    assert [row[0] for row in hits.values] == ["query", *["TP53"] * 4, *["MDM2"] * 4, *["p62"] * 4]
    _, *looks = doubts.values
    assert [row[:3] for row in looks] == [
        (4, "2026-09-02", "date"),
        (5, "MDM22", "unknown name"),
        (6, "p62", "gene"),
        (7, None, "empty"),
    ]
    assert ("Try MDM2" in looks[1][3], "NUP62" in looks[2][3]) == (True, True)


def test_the_page_has_the_chart_the_map_and_every_hit_and_text_stays_text(run, library):
    run("search", "--index", "index", "--names", "screen.xlsx", "-o", "articles/report.html")
    page = LexborHTMLParser((library.folder.parent / "articles/report.html").read_text("utf-8"))
    assert (page.css("img"), len(page.css("script")), MARKUP in page.text()) == ([], 1, True)
    assert page.css(".level .names")[-1].text() == "ATM, MDM22"
    assert [each.attributes["title"] for each in page.css(".together td[title]")] == ["TP53 and MDM2", "MDM2 and TP53"]
    assert len(page.css("#genes tbody")[0].css("li")) == 4
    assert "Added 0 articles" in run("index", "--index", "index", "articles").stderr


@pytest.mark.parametrize("options", [{}, {"strict": True}, {"roles": ["subject"]}, {"also": ["p62"], "to_year": 2020}])
def test_a_report_has_the_counts_of_single_searches(library, options):
    names = ["TP53", "MDM2", "p62", "SQSTM1", "ERK", "grown", "HGNC:6973"]
    report = library.report(names, **options)
    assert report.summaries == [next(iter(protdex.tabulate([library.ask(n, **options)], "summary"))) for n in names]
    assert list(report.hits()) == [hit for name in names for hit in library.search(name, sort="relevance", **options)]
    queries, _, counts = report.together()
    for first, its in zip(queries, counts, strict=True):
        assert its == [len(library.ask(first, beside=[each], **options)) * (each != first) for each in queries]
    for format in ("xlsx", "html"):
        protdex.write_report(report, io.BytesIO(), format)


def test_a_list_with_no_hits_still_gives_a_report(run, library):
    run("search", "--index", "index", "BRCA1", "--summary", "-o", "report.xlsx")
    assert list(openpyxl.load_workbook("report.xlsx").active.values)[1][:2] == ("BRCA1", "BRCA1")
    assert "A page is a report" in run("search", "BRCA1", "--forms", "-o", "report.html", status=2).stderr
