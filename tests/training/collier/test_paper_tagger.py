import pickle

import numpy as np
import pytest
from sklearn.svm import SVC

import protdex
from protdex import CollierTakeuchi, Document, ProtdexError, Span
from protdex.indexer.segments.array_file import ArrayFile, as_json, save_compressed
from protdex.indexer.text.batch import Batch
from protdex.lookup.collier.orthography import CLASSES, conjoined_class, orthographic_class
from protdex.lookup.collier.pairwise_svm import PairwiseClassifier
from protdex.lookup.collier.part_of_speech import head_nouns
from protdex.lookup.collier.tagger import FEATURES, WordTokens
from protdex.lookup.tagger.interface import MODEL_KIND
from protdex.training.collier.pairwise_svm import fit_machines
from protdex.training.collier.train import on_whole_words

SPEECH = ["We/PRP can/MD see/VB the/DT cells/NNS ./."] * 6 + ["the/DT can/NN is/VBZ red/JJ ./."] * 3


def document(number):
    text = f"Naïve T cells make Abc{number} kinase (Xy{number}).\n\nWe can see the cells."
    names = {"T cells": "cell", f"Abc{number} kinase": "protein", f"Xy{number}": "protein"}
    return Document(str(number), text, [Span(at := text.index(name), at + len(name), names[name]) for name in names])


@pytest.fixture(scope="module")
def speech():
    return protdex.train_brill([[tuple(token.split("/")) for token in line.split()] for line in SPEECH * 2])


@pytest.fixture(scope="module")
def model(speech, soundex):
    return protdex.train_paper_tagger([document(n) for n in range(8)], CollierTakeuchi(FEATURES, (2, 2)), speech)


@pytest.mark.parametrize(("cost", "tolerance", "error"), [(1, 1e-3, 0.02), (0.01, 1e-3, 0.02), (1, 0.1, 0.5)])
def test_the_machines_are_those_of_svc(cost, tolerance, error):
    chance, slots = np.random.default_rng(0), 5
    values = chance.zipf(1.5, (slots, 1300)).clip(max=60)
    tags = np.where(chance.random(1300) < 0.03, 3, (values[0] * (values[1] > 1) + (values[2] > 4)) % 3)
    features = chance.integers(1 << 32, size=(slots, 61), dtype=np.uint32)[np.arange(slots)[:, None], values]
    dense = np.hstack([np.eye(61)[row] for row in values])
    svc = SVC(C=cost, kernel="poly", degree=2, gamma=1, coef0=1, decision_function_shape="ovo", tol=1e-5)
    svc.fit(dense[:1000], tags[:1000])
    voters = PairwiseClassifier(fit_machines(features[:, :1000], tags[:1000], 4, cost, tolerance), slots, 4)
    ours = np.array([voters.decide(example) for example in features.T[1000:]])
    assert np.abs(ours - svc.decision_function(dense[1000:])).max() < error
    elected, _ = voters.tag(features[:, 1000:], np.empty((0, 5), np.uint32), np.array([0, 300]))
    assert (elected == svc.predict(dense[1000:])).mean() >= 0.98


def test_the_orthographic_classes_of_the_papers_examples():
    examples = "kappa Oct-1 STAT1 B p105 pre-BI 2 EBV Sox 95-3 kinases - ( 98401159 37 1997 GATTACA"
    assert list(map(orthographic_class, examples.split())) == [
        *("GreekLetter", "CapsDigitHyphen", "CapsAndDigits", "SingleCap", "LettersAndDigits", "LowCaps", "OneDigit"),
        *("TwoCaps", "InitCap", "HyphenDigit", "LowerCase", "HyphenBackslash", "Punctuation", "DigitSequence"),
        *("TwoDigit", "FourDigit", "NucleotideSequence"),
    ]
    assert len(CLASSES) == 17
    assert (orthographic_class("p105-p50"), orthographic_class("NF-κB")) == ("LettersAndDigits", "GreekLetter")
    assert {"LettersAndDigits", "HyphenBackslash"} <= set(conjoined_class("p105-p50").split("+"))


@pytest.mark.parametrize(
    ("name", "alike", "other"),
    [("soundex", "JAK JAKs JAK1", "STAT"), ("lemma", "cell cells Cells", "cellar"), ("word", "Ras Ras Ras", "ras")],
)
def test_words_that_share_a_feature(name, alike, other, soundex):
    units = WordTokens(Batch([Document("1", f"{alike} {other}", []).article()]))
    ((*same, different),) = units.features(CollierTakeuchi((name,), (0, 0)), None).tolist()
    assert len(set(same)) == 1 and different not in same


def test_brill_rules_correct_the_lexicon(speech):
    assert speech.tag(("We", "can")) == ["PRP", "MD"]
    assert speech.tag(("the", "can", "is")) == ["DT", "NN", "VBZ"]


def test_head_nouns():
    words, tags = ["the", "early", "B", "cell", "2", "is", "red"], ["DT", "JJ", "NN", "NN", "CD", "VBZ", "JJ"]
    assert head_nouns(words, tags) == ["", "cell", "cell", "cell", "cell", "", ""]


def test_new_names_are_found_after_saving_and_in_workers(model, tmp_path):
    model.save(tmp_path / "m")
    documents = [document(77), Document("empty", "", []), document(99)]
    for tagger in (
        model,
        protdex.load_tagger(tmp_path / "m"),
        pickle.loads(pickle.dumps(model)),
    ):
        assert protdex.predict(tagger, documents) == [each.spans for each in documents]
    assert protdex.predict(model, documents[1:2]) == [[]]
    assert protdex.predict(model, documents, min_confidence=1) == [[], [], []]


def test_the_tags_before_a_word_carry_a_name_along():
    documents = [Document("1", "start x x x x\n\nother x x x x", [Span(0, 13)])]
    for previous, right in ((2, True), (0, False)):
        tagger = protdex.train_paper_tagger(documents, CollierTakeuchi(("word",), (0, 0), previous))
        assert (protdex.predict(tagger, documents) == [documents[0].spans]) == right


def test_spans_grow_to_whole_words():
    (grown,) = on_whole_words([Document("1", "α p53-Mdm2 bound", [Span(6, 10, "b"), Span(2, 5, "a")])])
    assert grown.spans == [Span(2, 10, "a")]


def test_training_needs_names_and_its_speech_tagger():
    with pytest.raises(ProtdexError, match="no names"):
        protdex.train_paper_tagger([Document("1", "Nothing here.", [])])
    with pytest.raises(ProtdexError, match="--pos"):
        protdex.train_paper_tagger([document(1)], CollierTakeuchi(("head",)))


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("machines.machines", lambda array: array + 10),
        ("machines.machines", lambda array: array.astype(np.int32)),
        ("machines.starts", lambda array: np.concatenate([[0, 1 << 40], array[2:]])),
        ("machines.starts", lambda array: array - 1),
        ("machines.starts", lambda array: array[:0]),
        ("machines.vectors", lambda array: array[1:]),
        ("machines.coefficients", lambda array: array[1:]),
        ("machines.biases", lambda array: array[1:]),
        ("machines.biases", lambda array: array * np.nan),
        ("about", lambda about: about | {"classes": ["a", "b", "c"]}),
        ("about", lambda about: about | {"speech": None}),
        ("about", lambda about: about | {"settings": {"window": [1, 1]}}),
        ("about", lambda about: about | {"settings": {"window": [-1, 9]}}),
        ("about", lambda about: about | {"speech": {"lexicon": {}, "rules": [["a", "b", [["eval", [0], "c"]]]]}}),
        ("about", lambda about: about | {"speech": {"lexicon": {}, "rules": [["a", "b", [["Pos", [], "c"]]]]}}),
        ("about", lambda about: [about]),
    ],
)
def test_a_model_whose_parts_do_not_fit_is_refused(model, tmp_path, name, change):
    model.save(path := tmp_path / "m")
    file = ArrayFile(path, *MODEL_KIND)
    changed = as_json(change(file.json(name))) if name == "about" else change(file.arrays[name])
    save_compressed(path, *MODEL_KIND, file.arrays | {name: changed})
    with pytest.raises(ProtdexError, match="damaged"):
        protdex.load_tagger(path)
