"""Training Collier and Takeuchi's tagger."""

from collections.abc import Iterator, Sequence

import numpy as np

from protdex.indexer.errors import ProtdexError
from protdex.indexer.native.ranges import first_come, range_of
from protdex.indexer.native.types import I64
from protdex.lookup.collier.part_of_speech import PosTagger
from protdex.lookup.collier.tagger import CollierTakeuchi, PaperTagger, WordTokens
from protdex.lookup.tagger.hashing import shifted
from protdex.training.collier.pairwise_svm import fit_machines
from protdex.training.evaluation.scoring import classes_of
from protdex.training.gold.alignment import in_batches, token_spans
from protdex.training.gold.formats import Document, Span


def _in_units(units: WordTokens, documents: Sequence[Document]) -> Iterator[tuple[int, int, int, Span]]:
    """Each span's document, first unit and end. It grows to whole units; of a clash, the leftmost longest stays."""
    ordered = [sorted(each.spans, key=lambda span: (span.start, -span.end)) for each in documents]
    firsts, ends = token_spans(units.tokens, ordered)
    firsts, ends = range_of(units.tokens.units, firsts), np.searchsorted(units.tokens.units, ends)
    spans = [(number, span) for number, its in enumerate(ordered) for span in its]
    for kept in first_come(zip(firsts.tolist(), ends.tolist(), strict=True)):
        yield spans[kept][0], int(firsts[kept]), int(ends[kept]), spans[kept][1]


def unit_tags(units: WordTokens, documents: Sequence[Document], classes: Sequence[str]) -> I64:
    """The gold tag of each unit, numbered as `PaperTagger` does."""
    tags, numbers = np.zeros(len(units), np.int64), {label: number for number, label in enumerate(classes)}
    for _, first, end, span in _in_units(units, documents):
        tags[first:end] = 2 * numbers[span.label] + 2
        tags[first] -= 1
    return tags


def on_whole_words(documents: Sequence[Document]) -> list[Document]:
    """The gold as a file of one tag for each word would have it, which is what the CoNLL script scores."""
    grown: list[Document] = []
    for batch, its in in_batches(documents):
        units, spans = WordTokens(batch), [list[Span]() for _ in its]
        starts, ends = batch.offsets(units.starts).tolist(), batch.offsets(units.ends).tolist()
        for number, first, end, span in _in_units(units, its):
            spans[number].append(span._replace(start=starts[first], end=ends[end - 1]))
        grown += [document._replace(spans=each) for document, each in zip(its, spans, strict=True)]
    return grown


def train_paper_tagger(
    documents: Sequence[Document], settings: CollierTakeuchi | None = None, speech: PosTagger | None = None
) -> PaperTagger:
    """A model of the documents' own classes. The features `pos` and `head` need `speech`, from `train_brill`."""
    settings, classes = settings or CollierTakeuchi(), sorted(classes_of(each.spans for each in documents))
    if settings.needs_speech and not speech:
        raise ProtdexError("The features pos and head need a part-of-speech tagger. Give --pos a `word/TAG` file.")
    count = 2 * len(classes) + 1
    history, features, tags = settings.history(count), [], []
    for batch, its in in_batches(documents):
        units = WordTokens(batch)
        tags.append(unit_tags(units, its, classes))
        # Beyond the sentence this gives -1, which is the last of `history`.
        earlier = [row[shifted(tags[-1] + 1, units.sentences, -step - 1) - 1] for step, row in enumerate(history)]
        features.append(np.vstack([*earlier, units.features(settings, speech)]))
    if not any(each.any() for each in tags):
        raise ProtdexError("The training documents have no names. Give documents with spans.")
    machines = fit_machines(np.hstack(features), np.concatenate(tags), count, settings.C)
    return PaperTagger(settings, classes, machines, speech if settings.needs_speech else None)
