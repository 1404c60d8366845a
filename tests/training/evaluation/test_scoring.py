import random
import runpy

import pytest
from seqeval.metrics import classification_report
from seqeval.metrics.sequence_labeling import get_entities

import protdex
from protdex import Document, ProtdexError, Span, score_spans
from protdex.training.evaluation.validation import splits


def figures(scores):
    return {(each.measure, each.scope): (each.precision, each.recall, each.f1) for each in scores}


def test_conll_scores_are_those_of_seqeval():
    chance, tags = random.Random(0), ["O", "O", "B-a", "I-a", "B-b", "I-b", "B-c"]
    gold = [chance.choices(tags, k=12) for _ in range(200)]
    given = [[chance.choice([*tags, "I-d"]) if chance.random() < 0.2 else tag for tag in each] for each in gold]

    def spans(sentence):
        return [Span(first, last + 1, label) for label, first, last in get_entities(sentence)]

    ours = score_spans([Document("d", "x" * 12, spans(each)) for each in gold], list(map(spans, given)), ["conll"])
    theirs = classification_report(gold, given, output_dict=True, zero_division=0)
    assert [each.scope for each in ours] == ["micro", "a", "b", "c", "d"]
    for score in ours:
        row = theirs[score.scope.replace("micro", "micro avg")]
        assert score[2:5] == pytest.approx([100 * row[key] for key in ("precision", "recall", "f1-score")], abs=0.006)
        assert score.gold == row["support"]


@pytest.mark.parametrize("corpus", ["craft", "ge2013", "id2011"])
def test_article_measures_are_those_of_the_reference_script(data, corpus):
    script, path = runpy.run_path(data.parent / "tools/score_names.py"), data / f"gold/fulltext/{corpus}-train.jsonl"
    documents, chance = protdex.read_gold([path])[:5], random.Random(0)

    def shaken(span, text):
        start = max(0, span.start + chance.choice([0, 0, 0, -9, -2, 2]))
        return Span(start, min(max(start + 1, span.end + chance.choice([0, 0, 0, -3, 8, 30])), len(text)))

    given = [[shaken(span, each.text) for span in each.spans if chance.random() < 0.7] for each in documents]
    places = {each.id: {span[:2] for span in spans} for each, spans in zip(documents, given, strict=True)}
    theirs, ours = script["score"](script["read_jsonl"](path)[:5], places), figures(score_spans(documents, given))
    for measure in ("names", "exact", "mentions"):
        assert ours[measure, "micro"] == pytest.approx(theirs[measure], abs=0.006)


def test_micro_sums_counts_and_macro_averages_articles():
    documents = [
        Document("1", "A B C", [Span(0, 1), Span(2, 3), Span(4, 5)]),
        Document("2", "A B C", [Span(0, 1)]),
        Document("3", "A B C", []),
    ]
    scores = figures(score_spans(documents, [[Span(0, 1)], [Span(0, 1), Span(2, 3), Span(4, 5)], []], ["exact"]))
    assert scores == {("exact", "micro"): (50, 50, 50), ("exact", "macro"): (66.67, 66.67, 66.67)}


def test_a_name_counts_once_and_loose_ends_count_only_for_names():
    document = Document("1", "Shh protein, Shh protein, Actinin, ACTININ", [Span(0, 3), Span(13, 16), Span(26, 33)])
    scores = score_spans([document], [[Span(0, 11), Span(13, 24), Span(26, 33), Span(35, 42)]])
    assert [each[5:] for each in scores[::2]] == [(2, 2, 2, 2), (1, 2, 1, 2), (1, 4, 1, 3)]


def test_biocreative_alternatives():
    document = Document(
        "1", "x" * 40, [Span(0, 10), Span(12, 15), Span(20, 25)], (Span(0, 4), Span(5, 10), Span(20, 22))
    )
    (score,) = score_spans([document], [[Span(0, 4), Span(5, 10), Span(12, 15), Span(20, 23)]])
    assert (score.measure, *score[5:]) == ("biocreative", 2, 3, 2, 3)


def test_classes():
    documents = [Document("1", "A B", [Span(0, 1, "Gene"), Span(2, 3, "Cell")])]
    assert score_spans(documents, [[Span(0, 1)]], ["conll"], ["Gene"])[0].f1 == 100
    assert score_spans(documents, [[Span(0, 1, "Gene"), Span(2, 3, "Cell")]], classes=["Gene"])[0].f1 == 100
    with pytest.raises(ProtdexError, match="--class"):
        score_spans(documents, [[Span(0, 1)]])
    with pytest.raises(ProtdexError, match="Cell, Gene"):
        score_spans(documents, [[]], classes=["gene"])


def test_folds_test_each_document_once_and_keep_copies_together():
    documents = [Document(str(number), f"text {number}", []) for number in range(20)]
    documents += Document("3", "a second version", []), Document("copy", "text 3", [])
    folds = list(splits(documents, 4))
    assert sorted(each for fold in folds for each in fold.test) == sorted(documents)
    for train, test in folds:
        assert len(train) + len(test) == len(documents)
        assert not {each.id for each in train} & {each.id for each in test}
        assert not {each.text for each in train} & {each.text for each in test}
    assert folds == list(splits(documents, 4)) != list(splits(documents, 4, seed=1))
    with pytest.raises(ProtdexError, match="20 distinct documents cannot make 21 folds"):
        next(splits(documents, 21))
