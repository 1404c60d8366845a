import re
from pathlib import Path

import pytest

import protdex

ARTICLE = (
    "Kinases in mice\n\nThe kinase Zrk42 phosphorylates p53 and ERK1/2. We poured the wobbly juice on İzmir's plates.\n"
)
OTHER = "Wobbly juice-treated cells lack the kinase Zrk42, and BRCA1 binds p53."


def document(text, *names, label="protein"):
    spans = [protdex.Span(*found.span(), label) for name in names for found in re.finditer(name, text)]
    return protdex.Document("a", text, spans)


def found(model, text):
    return [each.text for each in protdex.tag_texts([text], model).mentions()]


def mend_brat(start, end):
    file = Path("export/a.ann")
    kept = [line for line in file.read_text("utf-8").splitlines() if "Zrk42" not in line]
    file.write_text("\n".join([*kept, f"T99\tprotein {start} {end}\twobbly juice"]), "utf-8")


def mend_pubtator(start, end):
    file = Path("export")
    kept = [line for line in file.read_text("utf-8").splitlines() if line and "\tZrk42\t" not in line]
    file.write_text("\n".join([*kept, f"a\t{start}\t{end}\twobbly juice\tGene\t-"]), "utf-8")


@pytest.mark.parametrize(("format", "mend"), [("brat", mend_brat), ("pubtator", mend_pubtator)])
def test_from_an_export_to_a_corrected_model(run, write, format, mend):
    assert [row["name"] for row in run("tag", "--mentions", input=OTHER).rows] == ["Zrk42", "BRCA1", "p53"]
    run("tag", write("a.txt", ARTICLE), "--format", format, "-o", "export")
    mend(*re.search("wobbly juice", ARTICLE).span())
    run("train", "tagger", "export", "--from", "shipped", "--out", "my.model")
    rows = run("tag", "--model", "my.model", "--mentions", input=OTHER).rows
    assert [(row["name"], row["kind"]) for row in rows] == [
        (each, "protein") for each in ("Wobbly juice", "BRCA1", "p53")
    ]
    assert found("my.model", ARTICLE) == ["p53", "ERK1/2", "wobbly juice"]
    assert "input too" in run("train", "tagger", "export", "--from", "my.model", "--out", "my.model", status=2).stderr


def test_later_corrections_add_to_earlier_ones_and_overrule_them(tmp_path):
    first = document("The kinase Zrk42 is in wobbly juice and green soup.", "wobbly juice", "green soup")
    protdex.train_tagger([first], start="shipped").save(tmp_path / "first.model")
    second = document("The kinase Zrk42 is not in green soup.", "Zrk42")
    model = protdex.train_tagger([second], start=tmp_path / "first.model")
    assert found(model, first.text) == ["Zrk42", "wobbly juice"]


def test_a_document_with_every_name_deleted():
    model = protdex.train_tagger([document("The kinase Zrk42 is active.")], start="shipped")
    assert found(model, OTHER) == ["BRCA1", "p53"]


def test_a_learnt_name_is_not_cut_out_of_a_longer_one():
    model = protdex.train_tagger([document("Both CD3 and necrosis rose.", "CD3", "necrosis")], start="shipped")
    assert found(model, "CD34 binds tumor necrosis factor.") == ["CD34", "tumor necrosis factor"]


def test_mended_boundaries():
    text = "The kinase Zrk42 long form binds tumor necrosis factor."
    model = protdex.train_tagger([document(text, "Zrk42 long form", "necrosis factor")], start="shipped")
    assert found(model, text) == ["Zrk42 long form", "necrosis factor"]
    assert found(model, OTHER) == ["Zrk42", "BRCA1", "p53"]


def test_a_spelling_that_is_a_name_only_in_places_is_left_to_its_context():
    documents = [
        document("The kinase Zrk42 binds subunit B.", "Zrk42", "B"),
        document("The kinase Zrk42 is active for a period. In that period the period gene is on.", "period(?= gene)"),
    ]
    with pytest.warns(UserWarning, match="context: B, Zrk42, period"):
        model = protdex.train_tagger(documents, start="shipped")
    assert found(model, "In period B, the kinase Zrk42 is active.") == ["Zrk42"]


def test_a_model_of_several_classes_learns_the_class():
    model = protdex.train_tagger(
        [document("We grew wobbly juice.", "wobbly juice", label="cell line")], start="five-class"
    )
    kinds = {
        each.text: each.kind for each in protdex.tag_texts(["Wobbly juice and human monocytes."], model).mentions()
    }
    assert kinds == {"Wobbly juice": "cell_line", "human monocytes": "cell_type"}


def test_a_word_that_the_model_is_unsure_of_keeps_its_row():
    text = "After a period of rest, p53 rose."

    class Unsure:
        classes = ("protein",)

        def tag(self, batch, min_confidence):
            spans = protdex.train_tagger([document(text, "period", "p53")], start="shipped").tag(batch)
            return spans._replace(confidence=spans.confidence * 0.6)

    assert found(Unsure(), text) == ["period", "p53"]


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (
            ["--from", "shipped"],
            1,
            "knows protein, and the gold data also has drug. Choose the classes to learn with --class",
        ),
        (["--from", "shipped", "--method", "paper"], 2, "Leave out --from or --method paper"),
        (["--from", Path(__file__).parents[2] / "protdex/stored/paper-tagger-1.model"], 1, "the paper's method"),
        (["--from", "missing.model"], 1, "There is no model missing.model"),
    ],
)
def test_a_start_that_cannot_work(run, write, options, status, message):
    gold = write("gold.iob2", "Aspirin B-drug\nblocks O\nCOX1 B-Gene\n")
    assert message in run("train", "tagger", gold, "--out", "my.model", *options, status=status).stderr
    assert not Path("my.model").exists()
