import csv
import random
from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import SVC

import protdex
from protdex.indexer.text.batch import Batch
from protdex.training.mining.catalog import combined_score
from protdex.training.mining.context_model import as_sets, context_words
from protdex.training.mining.context_svms import as_matrix
from protdex.training.mining.exclusions import Exclusions, Patterns
from protdex.training.mining.name_filters import faults
from protdex.training.mining.terms import Terms

PROTEIN = [
    "Loss of <b> {} protein abolished the phosphorylation of its targets.",
    "We found that {} interacts with the kinase and that its expression is required.",
    "Knockdown of {} reduced the activity of the promoter in mutant mice.",
    "Recombinant {} binds the receptor and is phosphorylated by the kinase.",
]
CELL = [
    "Axons of the {} project to the cortex and fire in bursts.",
    "Neurons in {} slices from each animal were recorded.",
]


def frequent(text):
    terms = Terms(Batch([protdex.Article(text.encode(), "a")]))
    return {
        " ".join(terms.keys[word] for word in term.words): term[2:] for term in terms.frequent(protdex.ShiCampagne())
    }


def test_table_1():
    counts = {"GnRH": 79 - 30, "side chain": 60, "the GnRH receptor": 30, "d7.49 318": 38, "the": 503 - 30}
    counts |= {"of": 334, "and": 212, "expression": 49}
    found = frequent("".join(f"{term}\n\n" * count for term, count in counts.items()))
    assert {term: count for term, (count, nested) in found.items() if not nested} == counts | {"GnRH": 79, "the": 503}
    assert (found["d7.49"], found["the GnRH"]) == ((38, True), (30, True))


def test_terms_stay_within_sentences_and_five_words():
    assert frequent("a b\n\nc\n\n" * 30).keys() == {"a", "b", "c", "a b"}
    assert [term for term, (_, nested) in frequent("a b c d e f\n\n" * 30).items() if not nested] == [
        "a b c d e",
        "b c d e f",
    ]
    assert not frequent("a\n\n" * 29)


def test_context_is_three_words_each_side_in_the_sentence_without_the_terms_own():
    stream = np.array([9, 0, 1, 2, 5, 6, 5, 3, 3, 4, 0], np.uint32)
    words = context_words(stream, np.array([4], np.uint32), np.array([2], np.uint32), 3)
    assert as_sets(words).tolist() == [[3, 2, 1, 0, 0, 0]]


@pytest.mark.parametrize(("gamma", "window"), [(0.005, 3), (0.2, 3), (0.05, 4)])
def test_scores_equal_scikit_learns(gamma, window):
    rng = np.random.default_rng(0)
    sets = as_sets(np.minimum(rng.zipf(1.4, (1500, 2 * window)) - 1, 300).astype(np.uint32))
    labels = np.where((sets % 7 == 3).any(axis=1) ^ (rng.random(len(sets)) < 0.2), 1, -1)
    svm = SVC(C=19.4, gamma=gamma).fit(as_matrix(sets[:1000], 301), labels[:1000])
    model = protdex.ContextModel(None, sets[svm.support_], svm.dual_coef_.toarray().T, svm.intercept_, gamma)
    assert model.scores(sets)[:, 0] == pytest.approx(svm.decision_function(as_matrix(sets, 301)), abs=1e-3)


def test_negative_sums_count_fifty_times():
    assert [combined_score(sums, 50) for sums in ([10, 20, 30], [10, -1, 30])] == [60, -10]


def test_filters_of_figure_3():
    names = ["Rb", "kit", "Kit", "KIT", "Escherichia coli", "zebrafish", "p53"]
    assert faults(names) == ["too short", "English word", "English word", None, "species", "species", None]


def test_each_exclusion_step_and_a_users_lists(write):
    lists = write(
        "x.txt", "[whole term]\n<english>\n!insulin\n[first word]\nanti\n[Last word]\n/\\d+/\n[any word]\nof, the"
    )
    terms = ["House", "insulin", "anti p53", "anti", "p53 2", "loss of p53"]
    steps = [Exclusions(lists).step(tuple(term.split())) for term in terms]
    assert steps == ["whole term", None, "first word", "whole term", "last word", "any word"]
    with pytest.raises(protdex.ProtdexError, match="line 1 is under no known heading"):
        Exclusions(write("y.txt", "[nonsense]\n"))


def test_shipped_lists_have_common_words_and_no_shapes_of_symbols():
    assert [term for term in ("APP", "insulin", "Rb", "Fgf20 lacZ") if Exclusions().step(tuple(term.split()))] == []
    assert all(Exclusions().step(tuple(term.split())) for term in ("the", "figure", "the protein", "binding", "1"))


def test_training_terms_are_unambiguous_and_have_two_words():
    terms = ["insulin receptor", "receptor", "the receptor", "hair cells", "bone formation", "DNA binding"]
    assert list(map(Patterns().classify, terms)) == ["protein", None, None, "cell", "process", "interaction"]


def article(name, sentences, seed=0):
    rng = random.Random(seed)
    return " ".join(f"{rng.choice(sentences).format(name)}" for _ in range(40)) + f"\n\nStudy {seed}.\n\n"


@pytest.fixture
def corpus(index, write):
    texts = [article("Zork7", PROTEIN, n) + article("Quux9", CELL, n) for n in range(4)]
    texts += [article("Mixx3", PROTEIN if n else CELL, n) for n in range(2)]
    texts.append("The rarely seen kinase Blip4 phosphorylates p53, and Blip4 knockout mice lack Blip4 expression.")
    index.add(*(write(f"in/{n}.txt", text) for n, text in enumerate(texts)))
    return "--index", index.folder


def names(path):
    return protdex.read_names(path)


def test_papers_method_from_index_to_look_up(corpus, run, tmp_path):
    steps = {row["step"]: row for row in run("mine", *corpus, "--out", "out", "--method", "paper").rows}
    removed = sum(int(row["terms"] or 0) for step, row in steps.items() if step.startswith("removed"))
    assert int(steps["frequent terms"]["terms"]) == removed + int(steps["catalog"]["terms"])
    header, *rows = (line.split("\t") for line in (tmp_path / "out/catalog.tsv").read_text().splitlines())
    assert header == ["article", "term", "score", "frequency", "cell", "process", "interaction", "class", "symbol"]
    assert {(row[1], row[3], row[7]) for row in rows if row[0] == "0"} >= {("Zork7", "40", "protein")}
    assert {row[7] for row in rows if "Quux9" in row[1]} == {"cell"}
    assert names(tmp_path / "out/dictionary.tsv") == ["Zork7"]
    assert {row["name"] for row in run("lookup", "in", "--dictionary", "out/dictionary.tsv").rows} == {"Zork7"}
    assert "<b>" not in (tmp_path / "out/report.html").read_text()
    assert "<mark>Zork7</mark>" in (tmp_path / "out/report.html").read_text()


def test_full_method_adds_rare_names(corpus, run, tmp_path):
    run("mine", *corpus, "--out", "out")
    assert {"Zork7", "Blip4"} <= set(names(tmp_path / "out/dictionary.tsv"))


def catalog(run, *options):
    run("mine", "--out", "out", *options)
    with Path("out/catalog.tsv").open(encoding="utf-8") as file:
        return {row["term"]: row for row in csv.DictReader(file, delimiter="\t")}


@pytest.fixture
def examples(run):
    run("index", Path(__file__).parents[3] / "examples")


def test_default_catalog_is_read_from_the_stored_verdicts(examples, run, monkeypatch):
    monkeypatch.setattr("protdex.lookup.mentions.pipeline.Pipeline.read", None)
    rows = catalog(run)
    assert [rows["p53"][each] for each in ("frequency", "class", "symbol")] == ["7", "protein", "TP53"]
    assert {row["class"] for row in rows.values()} == {"protein"}
    assert min(float(row["score"]) for row in rows.values()) < 0 < float(rows["p53"]["score"])
    assert "GAPDH" not in rows
    assert {"p53", "GAPDH", "insulin receptor"} <= set(protdex.read_names("out/dictionary.tsv"))
    assert list(catalog(run, "--frequency", 7)) == ["p53"]
    assert "kept" in run("mine", "--explain", "MDM2").stdout
    assert "no article uses it as a protein's name" in run("mine", "--explain", "fibroblasts").stdout


@pytest.mark.parametrize("model", ["protein", "five-class"])
def test_corrections_and_a_users_lists_apply(examples, run, write, model):
    assert {"p53", "MDM2"} <= catalog(run, "--model", model).keys()
    protdex.Index().correct("MDM2", "none")
    rows = catalog(run, "--model", model, "--exclusions", write("x.txt", "[whole term]\np53"))
    assert rows
    assert {"p53", "MDM2"}.isdisjoint([*rows, *protdex.read_names("out/dictionary.tsv")])


def test_context_scores_are_those_of_the_published_method(corpus, run):
    ours, published = (catalog(run, *corpus, "--method", method)["Zork7"] for method in ("full", "paper"))
    assert ours == published


@pytest.mark.parametrize(
    ("name", "story"),
    [
        ("Zork7", "kept: it won the vote"),
        ("Mixx3", "dropped: lost the vote"),
        ("the", "dropped: removed from the frequent terms"),
        ("Blip4", "dropped: it never occurs 30 times"),
        ("Absent1", "dropped: no article has"),
    ],
)
def test_explain(corpus, run, name, story):
    printed = run("mine", *corpus, "--method", "paper", "--explain", name).stdout
    assert story in printed
    assert printed.count(name) > 1 or name == "Absent1"


@pytest.mark.parametrize("text", ["x", "...", "It was a dark and stormy night, and the rain fell on the moor. " * 99])
@pytest.mark.parametrize("method", ["paper", "full"])
def test_tiny_or_unrelated_corpus_gets_an_explanation(run, write, text, method):
    run("index", write("a.txt", text))
    assert "No name passed" in run("mine", "--out", "out", "--method", method).stderr
    assert "too few to train on" in run("train", "contexts", "--out", "m", status=1).stderr
    run("remove", "a")
    assert "no articles to mine" in run("mine", "--out", "out", status=1).stderr


def test_lists_are_exported_edited_and_trained_on(index, run, write):
    kinds = {
        "kinase": PROTEIN,
        "cells": CELL,
        "formation": ["During {} tubes close.", "Late stages of {} are slow."],
        "binding": ["Mutations weaken {} at grooves.", "Tight {} needs salt."],
    }
    texts = (
        article(f"{word} {head}", kinds[head], n) for head in kinds for n, word in enumerate(["ab", "bt", "cs", "dl"])
    )
    index.add(*(write(f"{n}.txt", text.replace(". ", ".\n\n")) for n, text in enumerate(texts)))
    lists = run("train", "lists", "--index", index.folder).stdout
    assert "ab kinase\tprotein\t40\n" in lists
    edited = write(
        "lists.tsv",
        "".join(line for line in lists.splitlines(True) if " " in line[:3] or "kind" in line).replace(
            "ab kinase\tprotein\t40\n", ""
        ),
    )
    estimates = run("train", "contexts", "--index", index.folder, "--lists", edited, "--out", "my.model").rows
    assert [(row["svm"], row["protein_terms"], row["cv_error"]) for row in estimates] == [
        (f"protein/{kind}", "3", "0.0") for kind in ("cell", "process", "interaction")
    ]
    assert all(float(row["xi_alpha_error"]) >= float(row["cv_error"]) for row in estimates)
    assert (
        "kept"
        in run(
            "mine", "--index", index.folder, "--method", "paper", "--contexts", "my.model", "--explain", "ab kinase"
        ).stdout
    )
