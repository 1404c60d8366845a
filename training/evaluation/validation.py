"""Cross-validation and learning curves. A document is never on both sides of a split."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from protdex.indexer.errors import ProtdexError
from protdex.training.evaluation.scoring import Measure, Score, score_spans, usual_measures
from protdex.training.gold.alignment import Trainer, predict
from protdex.training.gold.formats import Document, Span

SIZES = (20, 40, 60, 80, 100)  # percent of the training documents


class Split(NamedTuple):
    """Documents to train on, in random order so that any first part is a sample, and documents to test on."""

    train: Sequence[Document]
    test: Sequence[Document]

    def sized(self, size: int) -> "Split":
        """The same test, with a percentage of the training documents."""
        if not 0 < size <= 100:
            raise ProtdexError(f"A training size of {size}% is not possible. Give one from 1 to 100.")
        return Split(self.train[: max(1, round(len(self.train) * size / 100))], self.test)


class CurvePoint(NamedTuple):
    """A score with `size` percent of the training documents, which are `documents` in number."""

    size: int
    documents: int
    measure: str
    precision: float
    recall: float
    f1: float


def splits(documents: Sequence[Document], folds: int = 10, seed: int = 0) -> Iterator[Split]:
    """Each fold as the test in turn. Documents with the same identifier or the same text stay together."""
    first_ids: dict[str, str] = {}
    merged = {each.id: each.id for each in documents}

    def group(identifier: str) -> str:
        while merged[identifier] != identifier:
            identifier = merged[identifier]
        return identifier

    for document in documents:
        merged[group(document.id)] = group(first_ids.setdefault(document.text, document.id))
    groups = sorted(set(map(group, merged)))
    if not 2 <= folds <= len(groups):
        raise ProtdexError(
            f"{len(groups)} distinct documents cannot make {folds} folds. Give 2 or more, and a document for each."
        )
    random.Random(seed).shuffle(groups)
    rank = {identifier: number for number, identifier in enumerate(groups)}
    ranked = sorted(((rank[group(each.id)], each) for each in documents), key=lambda pair: pair[0])
    for fold in range(folds):
        yield Split(*([each for at, each in ranked if (at % folds == fold) == tested] for tested in (False, True)))


def held_out(trainer: Trainer, chosen: Sequence[Split]) -> tuple[list[Document], list[list[Span]]]:
    """The test documents of every split, and their spans by a model that has not seen them."""
    predicted = [spans for train, test in chosen for spans in predict(trainer(train), test)]
    return [document for split in chosen for document in split.test], predicted


def cross_validate(
    trainer: Trainer, documents: Sequence[Document], folds: int = 10, measures: Sequence[Measure] = (), seed: int = 0
) -> list[Score]:
    """Scores over the predictions of all folds together."""
    return score_spans(*held_out(trainer, list(splits(documents, folds, seed))), measures)


def learning_curve(
    trainer: Trainer,
    documents: Sequence[Document],
    sizes: Sequence[int] = SIZES,
    folds: int = 10,
    measures: Sequence[Measure] = (),
    seed: int = 0,
) -> list[CurvePoint]:
    """Micro scores on one fold, after training on growing shares of the others."""
    whole, points = next(splits(documents, folds, seed)), []
    for size, split in [(size, whole.sized(size)) for size in sizes]:
        for score in score_spans(*held_out(trainer, [split]), measures or usual_measures(documents)):
            if score.scope == "micro":
                points.append(CurvePoint(size, len(split.train), score.measure, *score[2:5]))
    return points
