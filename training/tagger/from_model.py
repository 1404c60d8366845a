"""Teaching a trained tagger some corrected documents, without its forgetting the rest.

The model keeps the names themselves, and its weights stay. Steps on the weights that are small enough to spare other
articles leave many corrections unlearnt, since the second pass overrules them.
"""

import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from protdex.indexer.errors import ProtdexError
from protdex.indexer.native.ranges import pick_rows, range_of
from protdex.indexer.native.types import I32, I64
from protdex.lookup.linking.spans import are_plain_words, byte_bounds
from protdex.lookup.models import load_tagger
from protdex.lookup.spelling.keys import loose
from protdex.lookup.tagger.candidates import are_fragments
from protdex.lookup.tagger.interface import Tagger
from protdex.lookup.tagger.lattice import FIRST, LAST, ONLY
from protdex.lookup.tagger.learnt_names import (
    NO_NAME,
    LearntNames,
    TokenSpans,
    beginning_keys,
    occurrences,
    spelling_keys,
)
from protdex.lookup.tagger.structured import StructuredTagger
from protdex.lookup.tagger.token_features import TokenFeatures
from protdex.training.gold.alignment import in_batches
from protdex.training.gold.formats import PROTEIN, Document
from protdex.training.tagger.examples import token_labels

# The confidence from which an unmarked name counts as deleted. `tag` shows some that the tagger alone doubts.
_CONSIDERED = 0.2
_LISTED = 30  # names in a message


def starting_model(start: str | os.PathLike[str] | Tagger) -> StructuredTagger:
    """The model that `start` names, if it is one that training can go on from."""
    if isinstance(start, str | os.PathLike):
        start = load_tagger(PROTEIN if start == "shipped" else start)
    if not isinstance(start, StructuredTagger):
        raise ProtdexError("Training cannot go on from a model of the paper's method. Start from shipped, or afresh.")
    return start


def _in_classes(documents: Sequence[Document], classes: Sequence[str]) -> list[Document]:
    """Documents with a model's names for their classes. Exports respell those, and PubTator's `protein` is `Gene`."""
    known = {"gene": PROTEIN} if PROTEIN in classes else {}
    known |= {loose(each): each for each in classes}
    labels = {span.label for document in documents for span in document.spans}
    renamed = {label: label if label in classes else known.get(loose(label), "") for label in labels}
    if unknown := sorted(label for label in labels if not renamed[label]):
        raise ProtdexError(
            f"The model to start from knows {', '.join(classes)}, and the gold data also has {', '.join(unknown)}. "
            "Choose the classes to learn with --class, or leave out --from to train a model for them all."
        )
    return [
        each._replace(spans=[span._replace(label=renamed[span.label]) for span in each.spans]) for each in documents
    ]


def _marked_spans(labels: I32) -> tuple[I64, I64, I64]:
    """The first token, the end and the class of each name among some `token_labels`."""
    kinds, places = np.divmod(labels.astype(np.int64) - 1, 4)
    places = (places + 1) * (labels > 0)
    starts, lasts = (np.flatnonzero((places == edge) | (places == ONLY)) for edge in (FIRST, LAST))
    return starts, lasts + 1, kinds[starts]


def _mostly_unmarked(features: TokenFeatures, labels: I32, marked: I64) -> list[int]:
    """Of the keys of some marked words, one for each mention, those that stand unmarked more often."""
    words, counts = np.unique(marked, return_counts=True)
    starts, ends = occurrences(features, words, words)
    unmarked = Counter(spelling_keys(features, starts, ends)[labels[starts] == 0].tolist())
    return [key for key, count in zip(words.tolist(), counts.tolist(), strict=True) if unmarked[key] > count]


class _Markings:
    """What the documents say of each spelling, by its key."""

    def __init__(self) -> None:
        self._marked: defaultdict[int, Counter[int]] = defaultdict(Counter)  # how often, as each class
        self._deleted: set[int] = set()  # the model finds it in a document that never marks it
        self._ambiguous: set[int] = set()  # a letter or a number, or an English word that is mostly left unmarked
        self._texts: dict[int, str] = {}
        self._beginnings: list[I64] = []

    def add(self, features: TokenFeatures, labels: I32, found: TokenSpans) -> None:
        """Count a batch, given its gold labels and what the model finds in it."""
        tokens, (starts, ends, classes) = features.tokens, _marked_spans(labels)

        def in_documents(starts: I64, ends: I64) -> set[tuple[int, int]]:
            documents = range_of(tokens.articles, starts)
            return set(zip(documents.tolist(), spelling_keys(features, starts, ends).tolist(), strict=True))

        keys = spelling_keys(features, starts, ends)
        columns = keys, classes, *byte_bounds(features, starts, ends)
        for key, kind, start, stop in zip(*(each.tolist() for each in columns), strict=True):
            self._marked[key][kind] += 1
            self._texts.setdefault(key, " ".join(tokens.batch.words.utf8[start:stop].decode().split()))
        self._beginnings.append(beginning_keys(features, starts, ends))
        self._ambiguous.update(keys[are_fragments(tokens, starts, ends)].tolist())
        self._ambiguous.update(_mostly_unmarked(features, labels, keys[are_plain_words(features, starts, ends)]))
        # A part of a longer name is not thereby wrong where it stands alone.
        is_part = found.ends <= np.append(ends, 0)[range_of(starts, found.starts)]
        found = pick_rows(found, (found.confidence >= _CONSIDERED) & ~is_part)
        self._deleted.update(key for _, key in in_documents(found.starts, found.ends) - in_documents(starts, ends))

    def undecided(self) -> dict[int, str]:
        """The spellings that are a name only in some places, which are left to the model's two passes."""
        return {key: self._texts[key] for key in self._ambiguous | (self._deleted & self._marked.keys())}

    def learnt_names(self, earlier: LearntNames | None) -> LearntNames:
        """Some earlier names with these, which take their place where the two disagree."""
        classes = dict(zip(earlier.keys.tolist(), earlier.classes.tolist(), strict=True)) if earlier else {}
        classes |= dict.fromkeys(self._deleted, NO_NAME)
        classes |= {key: counts.most_common(1)[0][0] for key, counts in self._marked.items()}
        for key in self.undecided():
            del classes[key]
        beginnings = np.concatenate([*self._beginnings, *([earlier.beginnings] if earlier else [])])
        return LearntNames.of(classes, np.unique(beginnings))


def corrected_tagger(start: StructuredTagger, documents: Sequence[Document]) -> StructuredTagger:
    """A tagger that has learnt some more documents, in which every name of its classes is marked."""
    if not any(each.text.strip() for each in documents):
        raise ProtdexError("The gold data has no text to learn from. docs/training.md has the formats.")
    markings = _Markings()
    for batch, its in in_batches(_in_classes(documents, start.classes)):
        features = TokenFeatures(batch, start.background)
        markings.add(features, token_labels(features.tokens, its, start.classes), start.token_spans(features))
    if undecided := sorted(markings.undecided().values()):
        more = f" and {len(undecided) - _LISTED:,} more" * (len(undecided) > _LISTED)
        warnings.warn(
            f"Not learnt, and still judged by their context: {', '.join(undecided[:_LISTED])}{more}. Each is a letter "
            "or a number, or is marked only in some places. To settle a name, mark it everywhere or nowhere.",
            stacklevel=3,
        )
    return replace(start, learnt_names=markings.learnt_names(start.learnt_names))
