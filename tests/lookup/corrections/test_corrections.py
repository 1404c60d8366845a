import io
import random
from collections import Counter

import openpyxl
import pytest

import protdex

TEXTS = {
    "human": "In human cells MDM2 binds TP53, and p53 is then degraded. The qorvex blocks MDM2, and qorvex-dependent "
    "growth needs ERK1/2. We stained for GFP and for the insulin receptor. Insulin sensor nine binds AKT1.",
    "mouse": "In mice Mdm2 binds Trp53. Mouse livers make qorvex, GFP, MDM2 and insulin. "
    "The mouse kinase Akt1 was active.",
}


@pytest.fixture
def library(index, write):
    index.add(*(write(f"articles/{name}.txt", text) for name, text in TEXTS.items()))
    return index


def hits(index, name, **options):
    return {hit.article: hit.mentions for hit in index.search(name, **options)}


def tagged(corrections, **options):
    rows = protdex.tag_texts(TEXTS.values(), corrections=protdex.Corrections(corrections), **options).mentions()
    return [(row.article, row.start, row.name, row.symbol, row.taxon, row.role) for row in rows]


def test_a_dropped_name_is_set_aside_and_nothing_else_changes(library):
    before = tagged([])
    assert tagged([("MDM2", "none")]) == [row for row in before if row[2] != "MDM2"] != before
    library.correct("MDM2", "None")
    assert hits(library, "MDM2") == {"mouse": 1}  # as Mdm2, since a short name keeps its case
    assert [(row.article, row.reason) for row in library.ask("MDM2").set_aside_articles()] == [
        ("human", "a correction says that it is no protein")
    ]
    assert hits(library, "MDM2", strict=True) == {"human": 2, "mouse": 1}


def test_a_name_of_no_gene_can_be_dropped_from_one_article(library):
    library.correct("GFP", "none", "mouse")
    assert (hits(library, "GFP"), library.ask("GFP").set_aside) == ({"human": 1}, 1)


def test_a_symbol_follows_the_articles_organism_and_an_identifier_does_not():
    def taxa(means):
        return [row[3:5] for row in tagged([("MDM2", means)]) if row[2] == "MDM2"]

    assert taxa("BAX") == [("BAX", "9606")] * 2 + [("BAX", "10090")]
    assert taxa("HGNC:959") == [("BAX", "9606")] * 3
    assert taxa("Bax") == [("BAX", "10090")] * 3


def test_a_missed_name_is_added_in_compounds_too_and_becomes_a_query(library):
    assert hits(library, "BAX") == {}
    library.correct("Qorvex", "BAX")
    assert hits(library, "BAX") == hits(library, "qorvex") == {"human": 2, "mouse": 1}
    marked = [text for each in library.ask("BAX").sentences() for text, on in protdex.marked_parts(each) if on]
    assert marked == ["qorvex"] * 3
    assert library.complete("qor") == ["qorvex"]
    assert "BAX" in [row.name for row in protdex.related(library.ask("MDM2"))]


def test_the_longer_name_wins(library):
    library.correct("insulin", "BAX")
    library.correct("insulin sensor nine", "PTEN")
    assert (hits(library, "BAX"), hits(library, "PTEN"), hits(library, "INSR")) == ({"mouse": 1}, *[{"human": 1}] * 2)


def test_one_member_of_a_list_can_be_corrected(library):
    library.correct("ERK2", "none")
    assert (hits(library, "MAPK1"), hits(library, "MAPK3")) == ({}, {"human": 1})


def test_an_article_outranks_all_and_undoing_brings_back_what_was_overruled(library):
    library.correct("MDM2", "BAX", "human")
    library.correct("MDM2", "PTEN")
    library.correct("MDM2", "ATM")
    assert [hits(library, each) for each in ("BAX", "PTEN", "ATM")] == [{"human": 2}, {}, {"mouse": 1}]
    assert library.undo_correction() == ("MDM2", "ATM", "")
    assert library.undo_correction("MDM2", "human").means == "BAX"
    assert hits(library, "PTEN") == {"human": 2, "mouse": 1}
    with pytest.raises(protdex.ProtdexError, match="no correction of MDM2 in human"):
        library.undo_correction("MDM2", "human")


@pytest.mark.parametrize("seed", range(6))
def test_search_and_tag_agree_under_any_corrections(library, seed):
    rng = random.Random(seed)
    names = [
        "MDM2",
        "Mdm2",
        "p53",
        "qorvex",
        "ERK2",
        "GFP",
        "insulin",
        "insulin sensor nine",
        "insulin receptor",
        "AKT1",
        "binds",
        "growth",
    ]
    genes = "BAX", "TP53", "MDM2", "INS", "INSR", "AKT1", "MAPK1"
    for name in rng.sample(names, 6):
        library.correct(name, rng.choice([*genes, "none"]), rng.choice(["", "", *TEXTS]))
    rows = list(protdex.tag(library).mentions())
    for gene in genes:
        search = library.ask(f"{gene} ({next(iter(protdex.ground(gene))).identifiers[0]})")
        own = [row for row in rows if row.symbol == gene]
        assert {(each.article, *span) for each in search.sentences() for span in each.marks} == {row[:3] for row in own}
        assert {(hit.article, hit.role) for hit in search.hits()} == {(row.article, row.role) for row in own}


def test_they_outlast_indexing_again_a_better_copy_and_a_merge(index, write, jats, tmp_path):
    text = "In human cells MDM2 binds TP53."
    index.add(write("a.xml", jats(text, doi="10.1234/A")))
    index.correct("MDM2", "BAX", "https://doi.org/10.1234/a")
    index.add(write("a.xml", jats(f"{text} MDM2 is a ligase.", doi="10.1234/A", pmid="77")))
    assert hits(index, "BAX") == {"77": 2}
    other = protdex.Index(tmp_path / "other")
    other.add(write("b.txt", text))
    other.correct("TP53", "ATM")
    index.correct("TP53", "PTEN")
    other.merge(index.folder)
    assert [hits(other, each) for each in ("BAX", "ATM", "PTEN")] == [{"77": 2}, {"b": 1, "77": 1}, {}]


def test_every_command_that_finds_names_takes_a_table(run, write, library):
    write("fix.csv", "Name;Means;Why\r\nMDM2;BAX;a note\r\nTP53;none;\r\nqorvex;PTEN;\r\n".encode("utf-8-sig"))
    for command in ("tag", "lookup", "lookup --variants"):
        rows = run(*command.split(), "articles/human.txt", "--corrections", "fix.csv").rows
        symbols = {row["name"]: row["symbol"] for row in rows}
        assert (symbols["MDM2"], symbols["qorvex"], "TP53" in symbols) == ("BAX", "PTEN", False), command
    write("list.txt", "BAX\nMDM2\nTP53\n")
    rows = run(
        "lookup", "articles/human.txt", "--variants", "--dictionary", "list.txt", "--corrections", "fix.csv"
    ).rows
    assert Counter({row["name"]: int(row["mentions"]) for row in rows}) == {"BAX": 2, "TP53": 1}
    rows = run("ground", "MDM2", "TP53", "--species", "mouse", "--corrections", "fix.csv").rows
    assert [(row["symbol"], row["taxon"]) for row in rows] == [("BAX", "10090"), ("", "")]
    assert len(run("search", "PTEN", "--index", "index", "--corrections", "fix.csv").rows) == 2
    assert not run("search", "PTEN", "--index", "index").rows


def test_a_workbook_with_numbers_for_articles(index, write, jats):
    index.add(write("a.xml", jats("In human cells MDM2 binds TP53.", pmid="31234567")))
    book = openpyxl.Workbook()
    for row in (
        ["My fixes"],
        ["article", "name", "means"],
        [31234567.0, "MDM2", "BAX"],
        ["PMID: 31234567", "TP53", "ATM"],
    ):
        book.active.append(row)
    book.save(file := io.BytesIO())
    path = write("fix.xlsx", file.getvalue())
    assert [hits(index, each, corrections=path) for each in ("BAX", "ATM")] == [{"31234567": 1}] * 2


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("MDM2\tBAX\n", "no columns headed `name` and `means`"),
        ("name\tmeans\nMDM2\t\n", "row 2: The correction of MDM2 does not say"),
        ("name\tmeans\nMDM2\tBAX\n2-Sep\tnone\n", "row 3: It has a date"),
        ("name\tmeans\nMDM2\tXYZZY\n", "XYZZY, which is no known gene"),
    ],
)
def test_a_bad_table_is_refused(run, write, table, message):
    write("a.txt", "MDM2")
    assert message in run("tag", "a.txt", "--corrections", write("fix.tsv", table), status=1).stderr


def test_the_command_keeps_lists_and_undoes_and_spares_notes(run, library):
    def correct(*arguments, status=0):
        return run("correct", "--index", "index", *arguments, status=status)

    path = library.folder / "corrections.tsv"
    path.write_text("# Ours\nname\tmeans\twhy\nGFP\tnone\ta tag\n")
    said = correct("MDM2", "--means", "BAX", "--article", "human").stderr
    assert said == "MDM2 means BAX (BCL2 associated X, apoptosis regulator) in human. That bears on 1 article.\n"
    assert [list(row.values()) for row in correct("--list").rows] == [["GFP", "none", ""], ["MDM2", "BAX", "human"]]
    assert "BAX" in [row["symbol"] for row in run("lookup", "--index", "index").rows]
    assert "no article 'x'" in correct("MDM2", "--means", "BAX", "--article", "x", status=1).stderr
    assert "Give NAME --means" in correct("MDM2", status=2).stderr
    assert "would be lost" in correct("--list", "-o", path, status=2).stderr
    correct("=cmd|x", "--means", "none")
    assert "\n'=cmd|x\t" in path.read_text()
    assert "=cmd|x means none" in correct("--undo").stderr
    correct("--undo")
    assert [line.split() for line in path.read_text().splitlines()] == [
        ["#", "Ours"],
        ["name", "means", "why", "article"],
        ["GFP", "none", "a", "tag"],
    ]
