import gzip
import json
import sys

import pytest


def record(identifier, text, *names):
    spans = [[at, at + len(name)] for name in names for at in range(len(text)) if text.startswith(name, at)]
    return json.dumps({"id": identifier, "text": text, "spans": spans}) + "\n"


@pytest.fixture
def gold(write):
    write("names.txt", "p53\nNF-κB\ncells\n")
    return write("gold.jsonl", record("a", "NF-κB and p53 in cells.", "NF-κB", "p53") + record("b", "Mdm2.", "Mdm2"))


@pytest.mark.parametrize("format", ["tsv", "csv", "jsonl"])
def test_a_file_of_lookup_rows_scores_as_its_dictionary(run, gold, format):
    direct = run("evaluate", "dictionary", gold, "--dictionary", "names.txt").rows
    assert list(direct[0].values()) == ["names", "micro", "66.67", "66.67", "66.67", "2", "3", "2", "3"]
    run("evaluate", "texts", gold, "--out", "texts")
    run("lookup", "texts", "--dictionary", "names.txt", "--mentions", "-o", f"mentions.{format}")
    run("lookup", "texts", "--dictionary", "names.txt", "-o", f"counts.{format}")
    assert run("evaluate", "predictions", f"mentions.{format}", gold).rows == direct
    assert run("evaluate", "predictions", f"counts.{format}", gold).rows == direct[2:4]
    assert (
        "--mentions" in run("evaluate", "predictions", f"counts.{format}", gold, "--measure", "names", status=1).stderr
    )


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("c,0,3,p53", "no article c"),
        ("a,0,99,", "does not select"),
        ("a,0,3,p53", "does not select"),
        ("a,x,3,", "'x'"),
    ],
)
def test_predictions_that_do_not_fit_the_gold(run, gold, write, row, cause):
    error = run("evaluate", "predictions", write("p.csv", f"article,start,end,text\n{row}"), gold, status=1).stderr
    assert "row 2" in error and cause in error


def test_no_input_is_overwritten_and_no_text_leaves_its_folder(run, gold, write):
    assert "input too" in run("evaluate", "dictionary", gold, "-o", gold, status=2).stderr
    assert "input too" in run("evaluate", "sheet", "a=names.txt", "-o", "names.txt", status=2).stderr
    odd = write("odd.jsonl", record("../x", "p53"))
    assert "file's name" in run("evaluate", "texts", odd, "--out", "texts", status=1).stderr


@pytest.fixture
def corpus(write):
    texts = ((str(n), f"We found that Abc{n} binds to the wall.", f"Abc{n}") for n in range(12))
    return write("corpus.jsonl", "".join(record(*each) for each in texts))


def test_folds_and_curve(run, corpus, tmp_path):
    paper = "--method", "paper", "--features", "word,do", "--window", "-1+0", "--measure", "conll", "--folds", 3
    micro = run("evaluate", "folds", corpus, *paper).rows[0]
    assert (micro["f1"], micro["gold"]) == ("100.0", "12")
    rows = run("evaluate", "curve", corpus, *paper, "--size", 50, "--size", 100, "--plot", "curve.svg").rows
    assert [(row["size"], row["documents"]) for row in rows] == [("50", "4"), ("100", "8")]
    assert b"<svg" in (tmp_path / "curve.svg").read_bytes()


def test_the_papers_model_is_trained_run_and_scored(run, corpus, write):
    tagged = write("a.pos", "We/PRP found/VBD that/IN Abc1/NN binds/VBZ\n" * 4)
    run("train", "tagger", corpus, "--out", "m", "--method", "paper", "--features", "word,do,head", "--pos", tagged)
    direct = run("evaluate", "model", corpus, "--model", "m").rows
    assert {row["f1"] for row in direct} == {"100.0"}
    run("evaluate", "texts", corpus, "--out", "texts")
    run("tag", "texts", "--model", "m", "--mentions", "-o", "tagged.csv")
    assert run("evaluate", "predictions", "tagged.csv", corpus).rows == direct
    assert "input too" in run("evaluate", "model", corpus, "--model", "m", "-o", "m", status=2).stderr


def test_folds_of_the_default_tagger(run, corpus):
    micro = run("evaluate", "folds", corpus, "--folds", 2).rows[0]
    assert (micro["measure"], micro["gold"]) == ("names", "12")
    assert float(micro["f1"]) > 50


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--window", "-1+1"], 2, "--method paper"),
        (["--method", "paper", "--window", "-4+4"], 2, "not a window"),
        (["--method", "paper", "--features", "word,pos"], 2, "--pos"),
        (["--method", "paper", "--features", "colour"], 1, "soundex"),
        (["--method", "paper", "--plot", "curve.doc"], 1, ".png"),
    ],
)
def test_wrong_settings(run, corpus, arguments, status, cause):
    assert cause in run("evaluate", "curve", corpus, *arguments, status=status).stderr


def test_a_plot_without_matplotlib_names_the_extra(run, corpus, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert 'pip install ".[experiments]"' in run("evaluate", "curve", corpus, "--plot", "a.png", status=1).stderr


def test_a_judged_sample_gives_precision_by_score(run, write, tmp_path):
    write("catalog.tsv", "article\tterm\tscore\n" + "".join(f"1\tt{n}\t{n}\n" for n in range(100, -20, -1)))
    sample = run("evaluate", "sample", "catalog.tsv", "--buckets", 2, "--size", 5).rows
    scores = [int(float(row["score"])) for row in sample]
    assert scores == [*range(scores[0], scores[0] + 5), *range(scores[5], scores[5] + 5)]
    assert scores[0] > 0 and scores[4] <= 50 < scores[5]
    lines = [f"{row['term']};{'ny'[number > 2]};1,5;{row['row']}" for number, row in enumerate(sample)]
    write("judged.csv", "\n".join(["term;correct;score;row", *lines[::-1]]))
    rows = run("evaluate", "catalog", "catalog.tsv", "--judged", "judged.csv", "--buckets", 2, "--plot", "p.png").rows
    assert [row["percent"] for row in rows] == ["40.0", "100.0", "70.0"]
    assert (float(rows[1]["lowest_score"]), float(rows[1]["above"])) == (scores[5], 101 - scores[5])
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    other = write("other.tsv", "article\tterm\tscore\n" + "1\tx\t1\n" * 100)
    assert "not a sample" in run("evaluate", "catalog", other, "--judged", "judged.csv", status=1).stderr


def test_a_catalogs_classes_outrank_its_scores(run, write):
    gold = write("gold.jsonl", record("1", "p53 Shh " * 30, "p53", "Shh"))
    catalog = write("c.tsv", "article\tterm\tscore\tclass\n1\tp53\t-9\tprotein\n1\tShh\t-5\tcell")
    assert run("evaluate", "catalog", catalog, "--gold", gold).rows[-2]["right"] == "1"


def test_a_catalog_against_gold(run, write):
    gold = write("gold.jsonl", record("1", "p53 Shh Wnt1 " * 30 + "Rare", "p53", "Shh", "Wnt1", "Rare"))
    terms = ["1\tp53\t9", "1\tShh protein\t5", "1\tP53\t2", "1\tWnt1\t-4", "1\tRare\t7", "other\tp53\t3"]
    rows = run("evaluate", "catalog", write("c.tsv", "\n".join(["article\tterm\tscore", *terms])), "--gold", gold).rows
    assert [(row["of"], row["right"], row["total"]) for row in rows[-3:]] == [
        ("protein rows", "3", "4"),
        ("frequent gold names that are a term", "1", "3"),
        ("frequent gold names inside a term", "2", "3"),
    ]


@pytest.mark.parametrize(
    "download",
    [
        gzip.compress(b"Entry\tProtein names\nP1\tTumor antigen p53 (Big)\nP2\tWnt\n"),
        "ID   P1\nDE   RecName: Full=Tumor antigen p53 {ECO:1};\n//\nID   P2\nDE   Short=Wnt;\nGN   Name=Shh;\n",
    ],
)
def test_swissprot_overlap(run, write, download):
    names = write("names.txt", "p53\nP53\nantigen p53\nANTIGEN p53\nShh\np53 Wnt\n")
    (row,) = run("evaluate", "swissprot", write("sprot", download), "--dictionary", names).rows
    assert row == {"percent": "40.0", "matched": "2", "names": "5", "descriptions": "2"}
