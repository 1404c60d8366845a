"""A user's own genes, in `lookup`, `tag` and `search`."""

import subprocess
import sys
import warnings

import pytest
from long_article import SETTINGS

import protdex

GENE_INFO = "#tax_id\tGeneID\tSymbol\tSynonyms\n"
FLY = GENE_INFO + "7227\t1\tand\t-\n7227\t2\tin\tto|a|5]]\n7227\t3\tsgg\tshaggy\n7227\t4\tw\twhite\n"
FLY_TEXT = "In Drosophila, shaggy encodes a kinase, and sgg mutants in 5 vials failed to hatch."
LEFT_OUT = {"and", "in", "to", "a", "5]]", "w", "white"}

in_each_setting = pytest.mark.parametrize("setting", SETTINGS)


def listed_in(message):
    return set(str(message).strip().rpartition(": ")[2].split(", "))


@in_each_setting
def test_lookup_leaves_out_everyday_words_and_names_them(setting, write, index):
    dictionary = protdex.Dictionary.load(write("fly.gene_info", FLY))
    index.add(path := write("a.txt", setting(FLY_TEXT)), tag=False)
    for inputs in (path, index):
        with pytest.warns(UserWarning, match="everyday words") as said:
            names = protdex.look_up(inputs, dictionary)
        assert [listed_in(each.message) for each in said] == [LEFT_OUT]
        for rows in (names, names.mentions()):
            assert [(row.name, row.identifiers) for row in rows] == [
                ("shaggy", ("NCBIGene:3",)),
                ("sgg", ("NCBIGene:3",)),
            ]


def test_the_command_says_so_in_one_line(write):
    files = write("a.txt", FLY_TEXT), "--dictionary", write("fly.gene_info", FLY)
    done = subprocess.run([sys.executable, "-m", "protdex", "lookup", *files], capture_output=True, text=True)
    _, line = done.stderr.splitlines()  # the first names the columns
    assert (listed_in(line), len(done.stdout.splitlines())) == (LEFT_OUT, 3)


@pytest.mark.parametrize(
    ("content", "wanted"), [("and\nin\nSET\n", ["SET", "and", "in"]), ("symbol\nSET\ninsulin\n", ["SET", "insulin"])]
)
def test_a_plain_list_a_symbol_and_a_common_protein_stay(content, wanted, write):
    dictionary = protdex.Dictionary.load(write("names.txt", content))
    with warnings.catch_warnings(action="error"):
        rows = protdex.look_up(write("a.txt", "SET and insulin in cells."), dictionary)
    assert [row.name for row in rows] == wanted


@in_each_setting
def test_in_context_everyday_words_are_judged_and_rare_ones_count(setting, write):
    dictionary = protdex.Dictionary.load(write("fly.gene_info", FLY))
    path = write("a.txt", setting(f"{FLY_TEXT} The vials were kept in white light."))
    for rows in (protdex.look_up(path, dictionary, variants=True), protdex.tag(path, dictionary=dictionary)):
        assert [(row.text, row.symbol) for row in rows.mentions() if row.symbol] == [("shaggy", "sgg"), ("sgg", "sgg")]


@in_each_setting
@pytest.mark.parametrize(
    ("row", "text"), [("TP53,p53", "Loss of p53 is common, and TP53 is often mutated."), ("sgg,shaggy", FLY_TEXT)]
)
def test_search_counts_a_symbol_and_its_synonym(row, text, setting, run, write):
    run("index", write("a.txt", setting(text)), "--no-tag")
    write("genes.csv", f"symbol,synonyms\n{row}\n")
    for name in row.split(","):
        forms = run("search", name, "--dictionary", "genes.csv", "--forms").rows
        assert {(each["form"], each["mentions"]) for each in forms} == {(each, "1") for each in row.split(",")}


@in_each_setting
@pytest.mark.parametrize(
    ("text", "identifier", "taxon"),
    [
        ("In budding yeast, the GTPase CDC42 sets the site of the bud.", "NCBIGene:850930", "559292"),
        ("In human cells, the GTPase CDC42 drives migration.", "NCBIGene:998", "9606"),
    ],
)
def test_the_text_chooses_between_two_organisms_tables(text, identifier, taxon, setting, write, index):
    human = write("human.gene_info", GENE_INFO + "9606\t998\tCDC42\tG25K\n")
    yeast = write("yeast.gene_info", GENE_INFO + "559292\t850930\tCDC42\t-\n")
    dictionary = protdex.Dictionary.load(human, yeast)
    index.add(write("a.txt", setting(text)), tag=False)
    for rows in (
        protdex.look_up(index, dictionary),
        protdex.look_up(index, dictionary, variants=True),
        protdex.tag(index, dictionary=dictionary),
        index.search("CDC42", dictionary=dictionary, species=[taxon]),
    ):
        assert [(row.identifiers, row.taxon) for row in rows if row.identifiers] == [((identifier,), taxon)]


@in_each_setting
def test_a_mined_dictionary_can_be_searched(setting, run, write):
    for n in range(3):
        passage = f"The kinase Zrk9 phosphorylates the MDM2 protein in patient {n}. "
        passage += "Loss of Zrk9 protein abolished it, and Zrk9 knockout mice lack Zrk9 expression."
        write(f"in/{n}.txt", setting(passage))
    write("in/other.txt", setting("The kinase ZRK-9 is active."))
    run("index", "in", "--no-tag")
    run("mine", "--out", "mined")
    assert "Zrk9" in protdex.read_names("mined/dictionary.tsv")
    (row,) = run("search", "Zrk9", "--dictionary", "mined/dictionary.tsv", "--summary").rows
    assert (row["articles"], row["status"]) == ("4", "gene")
    related = run("search", "Zrk9", "--dictionary", "mined/dictionary.tsv", "--related").rows
    assert [(each["name"], each["articles"]) for each in related] == [("MDM2", "3")]
