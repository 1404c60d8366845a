"""Documents as labelled tokens with their features."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from protdex.indexer.native.ranges import range_of
from protdex.indexer.native.types import I32, I64
from protdex.indexer.text.tokens import Tokens
from protdex.lookup.tagger.background import Background
from protdex.lookup.tagger.hashing import by_token
from protdex.lookup.tagger.lattice import label_of
from protdex.lookup.tagger.token_features import TokenFeatures
from protdex.training.gold.alignment import in_batches, token_spans
from protdex.training.gold.formats import Document
from protdex.training.tagger.structured_svm import UNKNOWN, Examples


class Corpus(NamedTuple):
    """Documents that were labelled by one set of rules."""

    documents: Sequence[Document]
    share: float = 1.0  # how far the model should follow this corpus where corpora disagree
    full_text: bool = True  # whether its documents are like those to be tagged, and so teach the second pass
    # Some corpora leave names such as NF-κB and Wnt unmarked. Users want those, so they must not teach otherwise.
    marks_families: bool = True


def token_labels(tokens: Tokens, documents: Sequence[Document], classes: Sequence[str]) -> I32:
    """The gold label of each token. Of spans that overlap, the leftmost and longest counts.

    A span across a sentence's end teaches nothing.
    """
    spans = [sorted(each.spans, key=lambda span: (span.start, -span.end)) for each in documents]
    starts, ends = token_spans(tokens, spans)
    whole = range_of(tokens.sentences, starts) == range_of(tokens.sentences, ends - 1)
    labels, kinds = np.zeros(len(tokens), np.int32), {name: number for number, name in enumerate(classes)}
    for span, start, end, is_whole in zip((span for its in spans for span in its), starts, ends, whole, strict=True):
        if not labels[start:end].any():
            labels[start:end] = (
                [label_of(at, start, end, kinds[span.label]) for at in range(start, end)] if is_whole else UNKNOWN
            )
    return labels


def make_examples(
    corpora: Sequence[Corpus], classes: Sequence[str], background: Background, templates: Mapping[str, str], bits: int
) -> tuple[Examples, I64]:
    """The sentences of all corpora, and the number of each one's document among all."""
    rows, labels, starts, owners, numbers = [], [], [], [], []
    tokens_done = documents_done = 0
    for number, corpus in enumerate(corpora, 1):
        for batch, documents in in_batches(corpus.documents):
            features = TokenFeatures(batch, background)
            tokens = features.tokens
            rows.append(by_token([*features.string_groups(templates), features.pair_group(templates)], bits))
            labels.append(token_labels(tokens, documents, classes))
            if not corpus.marks_families:
                labels[-1][features.family_tokens() & (labels[-1] == 0)] = UNKNOWN
            starts.append(tokens.sentences[:-1] + tokens_done)
            owners.append(range_of(tokens.articles, tokens.sentences[:-1]) + documents_done)
            numbers.append(np.full(len(starts[-1]), number if len(corpora) > 1 else 0))
            tokens_done, documents_done = tokens_done + len(tokens), documents_done + len(documents)
    bounds = np.concatenate([*starts, [tokens_done]])
    examples = Examples(np.concatenate(rows), np.concatenate(labels), bounds[:-1], bounds[1:], np.concatenate(numbers))
    return examples, np.concatenate(owners)
