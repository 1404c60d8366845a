import itertools
import random

import numpy as np
import pytest

import protdex
from protdex.indexer.text.batch import Batch
from protdex.lookup.spelling.abbreviations import defined_in
from protdex.lookup.tagger import hashing as features
from protdex.lookup.tagger import lattice


def tagged(text, *model, **options):
    return list(protdex.tag(protdex.Article(text.encode(), "a"), *model, **options).mentions())


def test_packed_scores_are_plain_sums():
    rng = np.random.default_rng(0)
    steps = rng.integers(-127, 128, (16, 8)).astype(np.int8)
    hashes, rows = rng.integers(0, 1 << 32, (2, 100, 9)).astype(np.uint32), rng.integers(0, 9, 9).astype(np.uint32)
    groups = [features.Group(hashes[0]), features.Group(hashes[1], rows)]
    assert np.array_equal(
        features.scores(groups, features.pack(steps), 9), steps[features.by_token(groups, 4)].sum(axis=1)
    )


def labellings(length, start=0):
    """Every set of spans of two classes, as (start, end, class)."""
    if start == length:
        yield []
        return
    yield from labellings(length, start + 1)
    for end, kind in itertools.product(range(start + 1, length + 1), range(2)):
        yield from ([(start, end, kind), *rest] for rest in labellings(length, end))


@pytest.mark.parametrize("seed", range(3))
def test_span_probabilities_are_sums_over_all_labellings(seed):
    scores = np.random.default_rng(seed).integers(-30, 20, (5, 8)).astype(np.int16)
    weights = {}
    for spans in labellings(5):
        total = sum(scores[at, lattice.label_of(at, *span) - 1] for span in spans for at in range(*span[:2]))
        for key in (None, *spans):
            weights[key] = weights.get(key, 0) + np.exp(total / 10)
    whole, sentences = weights.pop(None), np.array([0, 5])
    *spans, chances = lattice.likely_spans(lattice.build_lattice(scores, 0.1, sentences), sentences, 0.01)
    wanted = {span: weight / whole for span, weight in weights.items() if weight / whole >= 0.01}
    assert dict(zip(zip(*spans, strict=True), chances, strict=True)) == pytest.approx(wanted, rel=1e-4)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("We studied tumor necrosis factor (TNF) here.", [("TNF", "tumor necrosis factor")]),
        ("The heat shock protein 70 (Hsp70; a chaperone) rose.", [("Hsp70", "heat shock protein 70")]),
        ("It is expressed at high levels (Hill et al., 2001).", []),
        ("It is seen in high or low levels (Hill, 2001) and in mice (n = 3) (Figure 2).", []),
    ],
)
def test_abbreviations(text, wanted):
    assert [each[1:] for each in defined_in(Batch([protdex.Article(text.encode(), "a")]))] == wanted


def test_shipped_model_finds_new_names_and_parts_of_words():
    text = "İn mice, the novel kinase Zrk42 phosphorylates NF-κB in a p53-dependent manner, as shown by SDS-PAGE."
    mentions = tagged(text)
    assert [each.text for each in mentions] == ["Zrk42", "NF-κB", "p53"]
    assert all(text[each.start : each.end] == each.text and 0.5 <= each.confidence <= 1 for each in mentions)
    assert len(tagged(text, min_confidence=1.0)) < 3 <= len(tagged(text, min_confidence=0))


def test_one_decision_for_each_name_in_each_article():
    protein = "Cardiac troponin T (TnT) binds tropomyosin. Mutations in the TnT gene lower TnT expression.\n\nTnT"
    kit = "Reactions were run with the TnT Quick Coupled kit (Promega) for 90 min, using 40 μl of TnT master mix."
    rows = protdex.tag([protdex.Article(text.encode(), name) for name, text in (("protein", protein), ("kit", kit))])
    assert [(row.article, row.mentions) for row in rows if row.name == "TnT"] == [("protein", 4)]


def test_five_classes():
    kinds = {
        each.text: each.kind for each in tagged("NF-kappa B binds the IL-2 promoter in human monocytes.", "five-class")
    }
    assert kinds == {"NF-kappa B": "protein", "IL-2 promoter": "DNA", "human monocytes": "cell_type"}


def test_results_do_not_depend_on_the_batch():
    texts = ["BRCA1 binds", "(", "Zrk4 and Zrk5 kinases", " ", "p53", "the receptor kinase (RK) Zrk4"]
    together = protdex.tag([protdex.Article(text.encode(), "a") for text in texts], min_confidence=0).mentions()
    assert list(together) == [each for text in texts for each in tagged(text, min_confidence=0)]


def test_own_classes_from_training_to_tagging(run, write):
    rng = random.Random(0)

    def word():
        return "".join(rng.choices("bcdfgklmnprstv", k=5))

    lines = (
        f"We O\ngave O\n{word()}ol B-drug\nto O\nthe O\n{word()} B-animal\nfrog I-animal\n. O\n\n" for _ in range(80)
    )
    assert "animal, drug" in run("train", "tagger", write("gold.iob2", "".join(lines)), "--out", "my.model").stderr
    rows = run("tag", "--model", "my.model", input="We gave zzyzxol to the qwert frog.").rows
    assert [(row["name"], row["kind"]) for row in rows] == [("zzyzxol", "drug"), ("qwert frog", "animal")]


@pytest.mark.parametrize(("content", "message"), [(b"", "is damaged"), (b"not a model" * 9, "is not a protdex model")])
def test_bad_model_is_named(run, write, content, message):
    assert message in run("tag", "--model", write("m", content), input="p53", status=1).stderr
