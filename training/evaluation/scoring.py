"""Precision, recall and F1 of predicted names against gold spans, by each of the field's ways to count."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Literal, NamedTuple, get_args

from protdex.indexer.errors import ProtdexError
from protdex.indexer.native.ranges import leftmost_longest
from protdex.indexer.text.words import fold_long
from protdex.training.gold.formats import Document, Span

Measure = Literal["names", "exact", "mentions", "conll", "biocreative"]
MEASURES: tuple[Measure, ...] = get_args(Measure)
Bounds = tuple[int, int]


class Tally(NamedTuple):
    """The counts behind a score: how many of those predicted are right, and how many of the gold ones were found."""

    right: int = 0
    predicted: int = 0
    found: int = 0
    gold: int = 0

    @property
    def precision(self) -> float:
        return percent(self.right, self.predicted)

    @property
    def recall(self) -> float:
        return percent(self.found, self.gold)

    @property
    def f1(self) -> float:
        return harmonic(self.precision, self.recall)


class Score(NamedTuple):
    """Percentages and their counts. The scope is `micro`, `macro` or a class."""

    measure: str
    scope: str
    precision: float
    recall: float
    f1: float
    right: int
    predicted: int
    found: int
    gold: int


def percent(part: float, whole: float) -> float:
    """A part as a percentage of a whole, which is 0 of nothing."""
    return 100 * part / whole if whole else 0.0


def harmonic(precision: float, recall: float) -> float:
    """The harmonic mean of precision and recall, which is F1."""
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def total(tallies: Iterable[Tally]) -> Tally:
    """The sum of some tallies."""
    return Tally(*map(sum, zip(*tallies, strict=True)))


def _score(measure: str, scope: str, precision: float, recall: float, counts: Tally) -> Score:
    return Score(measure, scope, round(precision, 2), round(recall, 2), round(harmonic(precision, recall), 2), *counts)


def micro(measure: str, tallies: Iterable[Tally], scope: str = "micro") -> Score:
    """The score of summed counts."""
    counts = total(tallies)
    return _score(measure, scope, counts.precision, counts.recall, counts)


def macro(measure: str, tallies: Sequence[Tally]) -> Score:
    """The means of each article's ratios (Shi and Campagne). An article is left out of a ratio that it lacks."""
    precision = fmean([each.precision for each in tallies if each.predicted] or [0])
    recall = fmean([each.recall for each in tallies if each.gold] or [0])
    return _score(measure, "macro", precision, recall, total(tallies))


def name_of(mention: str) -> str:
    """What mentions of one name have in common."""
    return " ".join(map(fold_long, mention.split()))


def shared(predicted: Collection[object], gold: Collection[object]) -> Tally:
    """The count for two sets, whose members are right only if equal."""
    both = sum(each in gold for each in predicted)
    return Tally(both, len(predicted), both, len(gold))


def _bounds(spans: Iterable[Span]) -> set[Bounds]:
    return {(span.start, span.end) for span in spans}


def _leftmost_longest(spans: Sequence[Span]) -> set[Bounds]:
    return _bounds(spans[number] for number in leftmost_longest(spans))


def _overlap(one: Bounds, other: Bounds) -> int:
    return min(one[1], other[1]) - max(one[0], other[0])


def _agreeing(predicted: set[Bounds], gold: set[Bounds]) -> set[Bounds]:
    """Places of either side that share, with one of the other, half of the shorter and a quarter of the longer."""
    agreeing: set[Bounds] = set()
    unfinished: list[tuple[Bounds, bool]] = []
    for bounds, is_gold in sorted([*((each, False) for each in predicted), *((each, True) for each in gold)]):
        unfinished = [each for each in unfinished if each[0][1] > bounds[0]]
        for other, other_is_gold in unfinished:
            lengths, common = (bounds[1] - bounds[0], other[1] - other[0]), _overlap(bounds, other)
            if is_gold != other_is_gold and 2 * common >= min(lengths) and 4 * common >= max(lengths):
                agreeing |= {bounds, other}
        unfinished.append((bounds, is_gold))
    return agreeing


def _names(document: Document, spans: Sequence[Span]) -> Tally:
    sides = _leftmost_longest(spans), _bounds(document.spans)
    agreeing = _agreeing(*sides)
    counts: list[int] = []
    for side in sides:
        votes: Counter[str] = Counter()
        for start, end in side:
            votes[name_of(document.text[start:end])] += 1 if (start, end) in agreeing else -1
        counts += sum(vote >= 0 for vote in votes.values()), len(votes)
    return Tally(*counts)


def gold_names(document: Document) -> set[str]:
    """The distinct names of a document."""
    return {name_of(document.text[span.start : span.end]) for span in document.spans}


def _exact(document: Document, spans: Sequence[Span]) -> Tally:
    return shared({name_of(document.text[start:end]) for start, end in _leftmost_longest(spans)}, gold_names(document))


def _mentions(document: Document, spans: Sequence[Span]) -> Tally:
    return shared(_leftmost_longest(spans), _bounds(document.spans))


def chunks(document: Document, spans: Sequence[Span]) -> Tally:
    """The CoNLL count: both ends and the class must be equal."""
    return shared({span[:3] for span in spans}, {span[:3] for span in document.spans})


def _biocreative(document: Document, spans: Sequence[Span]) -> Tally:
    """An alternative finds each gold name that it overlaps, and is never a false positive (Smith et al. 2008)."""
    predicted, gold, alternatives = _bounds(spans), _bounds(document.spans), _bounds(document.alternatives)
    given = predicted & alternatives
    found = sum(name in predicted or any(_overlap(name, each) > 0 for each in given) for name in gold)
    return Tally(found, found + len(predicted - gold - alternatives), found, len(gold))


_COUNTERS: Mapping[Measure, Callable[[Document, Sequence[Span]], Tally]] = {
    "names": _names,
    "exact": _exact,
    "mentions": _mentions,
    "conll": chunks,
    "biocreative": _biocreative,
}


def classes_of(spans: Iterable[Iterable[Span]]) -> set[str]:
    """The classes that occur."""
    return {span.label for its in spans for span in its}


def usual_measures(documents: Sequence[Document]) -> tuple[Measure, ...]:
    """BioCreative's for gold with alternatives, CoNLL's for gold of several classes, else the three for articles."""
    if any(document.alternatives for document in documents):
        return ("biocreative",)
    several = len(classes_of(document.spans for document in documents)) > 1
    return ("conll",) if several else ("names", "exact", "mentions")


def _of_classes(spans: Iterable[Span], classes: Collection[str]) -> list[Span]:
    return [span for span in spans if span.label in classes]


def only_classes(documents: Sequence[Document], classes: Collection[str]) -> Sequence[Document]:
    """Documents with the spans of some classes, or of all if none is named."""
    known = classes_of(document.spans for document in documents)
    if unknown := set(classes) - known:
        raise ProtdexError(f"The gold data has no class {min(unknown)!r}. Choose among {', '.join(sorted(known))}.")
    return [each._replace(spans=_of_classes(each.spans, classes)) for each in documents] if classes else documents


def _by_class(documents: Sequence[Document], predicted: Sequence[Sequence[Span]]) -> list[Score]:
    gold, given = classes_of(document.spans for document in documents), classes_of(predicted)
    if len(gold) == len(given) == 1:  # one corpus's "Gene" is another's "protein"
        predicted = [[span._replace(label=min(gold)) for span in spans] for spans in predicted]
    elif gold and given and gold.isdisjoint(given):
        raise ProtdexError(
            f"The predictions' classes ({', '.join(sorted(given))}) are not the gold's ({', '.join(sorted(gold))}). "
            "Choose the gold's with --class, and a --measure that ignores classes, such as mentions."
        )
    tallies = defaultdict(list)
    for document, spans in zip(documents, predicted, strict=True):
        for label in classes_of([document.spans, spans]):
            its = document._replace(spans=_of_classes(document.spans, [label]))
            tallies[label].append(chunks(its, _of_classes(spans, [label])))
    overall = micro("conll", (each for its in tallies.values() for each in its))
    return [overall, *(micro("conll", tallies[label], label) for label in sorted(tallies))]


def score_spans(
    documents: Sequence[Document],
    predicted: Sequence[Sequence[Span]],
    measures: Sequence[Measure] = (),
    classes: Collection[str] = (),
) -> list[Score]:
    """Score each document's predicted spans. With `classes`, the gold's other classes are left out of both sides."""
    if unknown := set(measures) - set(MEASURES):
        raise ProtdexError(f"There is no measure {min(unknown)!r}. Use one of {', '.join(MEASURES)}.")
    if classes:
        others = classes_of(document.spans for document in documents) - set(classes)
        predicted = [[span for span in spans if span.label not in others] for spans in predicted]
    measures = measures or (usual_measures(documents) if not classes else ("names", "exact", "mentions"))
    documents, scores = only_classes(documents, classes), []
    for measure in measures:
        if measure == "conll":
            scores += _by_class(documents, predicted)
            continue
        tallies = [_COUNTERS[measure](*pair) for pair in zip(documents, predicted, strict=True)]
        scores += [micro(measure, tallies)] + [macro(measure, tallies)] * (measure != "biocreative")
    return scores
