"""The tagger's background, from unlabelled articles: words clustered by their contexts, and the nomenclature."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.cluster import MiniBatchKMeans
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from protdex.indexer.article import Article
from protdex.indexer.native.ranges import owners
from protdex.indexer.native.types import F32, F64, I64, U32
from protdex.indexer.pool import Workers
from protdex.indexer.scan import scan_index
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import batches
from protdex.indexer.text.tokens import Tokens
from protdex.indexer.text.vocabulary import GrowingVocabulary
from protdex.indexer.text.words import Keys, word_key
from protdex.lookup.genes.gene import Gene
from protdex.lookup.spelling.keys import loose, spelled_out
from protdex.lookup.spelling.variants import NamePattern
from protdex.lookup.spelling.word_lists import listed
from protdex.lookup.tagger.background import ALIAS, BEGINNING, FAMILY, LONG_NAME, SYMBOL, Background, gazetteer
from protdex.lookup.tagger.token_shapes import TokenShapes, spell
from protdex.training.mining.context_model import ContextModel, context_words
from protdex.training.mining.terms import Terms

_FEWEST = 4  # occurrences of a word that gets facts
_MOST = 400  # occurrences of a word whose contexts are counted, on average
_CONTEXT_WORDS = 12_000
_DIMENSIONS = 128
# Proteins of the bench. Like families, they are in no table of genes and some corpora pass them over.
_TOOLS = (
    "GFP, EGFP, sfGFP, YFP, EYFP, CFP, ECFP, RFP, mRFP, BFP, DsRed, mCherry, tdTomato, green fluorescent protein, "
    "luciferase, Cre, Cre recombinase, Cas9, GST, Gal4, lacZ, beta-galactosidase, streptavidin, IgG, IgM, IgA, IgE"
)
_CLUSTERS = (48, 320, 1600)


class UnlabelledCorpus(NamedTuple):
    """Words and marks as numbers into `words`, with the number of articles that have each."""

    words: list[str]
    stream: U32
    articles: I64


def read_corpus(articles: Iterable[Article]) -> UnlabelledCorpus:
    """Articles as numbered words. Spellings that differ only in dashes or in Greek letters are one word."""
    vocabulary, streams, seen = GrowingVocabulary(), [], list[U32]()
    for batch in batches(articles):
        tokens = Tokens(batch)
        strings = TokenShapes(tokens)
        ids = vocabulary.add(Keys(strings.keys.text, strings.keys.starts[1:], strings.keys.ends[1:], 0))
        streams.append(ids[strings.of_unit - 1])
        seen += map(np.unique, np.split(streams[-1], np.searchsorted(tokens.units, tokens.articles[1:-1])))
    numbers: dict[str, int] = {}
    merged = np.array([numbers.setdefault(spelled_out(each), len(numbers)) for each in vocabulary.strings()], np.uint32)
    return UnlabelledCorpus(
        list(numbers),
        merged[np.concatenate(streams)],
        np.bincount(merged[np.concatenate(seen)], minlength=len(numbers)),
    )


def _context_scores(model: ContextModel, articles: Iterable[Article]) -> list[tuple[list[str], F64]]:
    sums = []
    for terms in map(Terms, batches(articles)):
        positions = np.empty(len(terms.vocabulary), np.uint32)
        positions[terms.stream] = np.arange(len(terms.stream))
        ids = model.vocabulary.find(terms.vocabulary.keys())
        words = context_words(terms.stream, positions[1:], np.ones(len(positions) - 1, np.uint32), model.window)
        sums.append(
            (
                [key if key.isascii() else word_key(spelled_out(key)) for key in terms.keys[1:]],
                model.scores(ids[words]).mean(axis=1),
            )
        )
    return sums


def mean_context_scores(snapshot: Snapshot, model: ContextModel, workers: Workers) -> dict[str, float]:
    """For each word's key, how much the context SVMs take it for a protein, from one occurrence in each batch."""
    totals, counts = defaultdict[str, float](float), Counter[str]()
    for keys, scores in chain.from_iterable(scan_index(snapshot, partial(_context_scores, model), workers)):
        counts.update(keys)
        for key, score in zip(keys, scores.tolist(), strict=True):
            totals[key] += score
    return {key: total / (counts[key] + 2) for key, total in totals.items()}


def word_vectors(corpus: UnlabelledCorpus, kept: I64, counts: I64) -> F32:
    """Positive pointwise mutual information with near words, reduced by SVD (Levy and Goldberg 2014)."""
    row_of = np.full(len(counts), -1, np.int32)
    row_of[kept] = np.arange(len(kept))
    spelling = spell(corpus.words).columns
    _, folded = np.unique(spelling["lower"], return_inverse=True)
    ranks = np.argsort(np.argsort(-np.bincount(folded, counts)))[folded]
    context_of = np.where(ranks < _CONTEXT_WORDS, ranks, _CONTEXT_WORDS + spelling["shape"] % 499).astype(np.int32)
    chance = np.where(row_of < 0, 0, _MOST / np.maximum(counts, 1)).astype(np.float32)
    inner = corpus.stream[4:-4]
    positions = np.flatnonzero(np.random.default_rng(0).random(len(inner), np.float32) < chance[inner]) + 4
    rows, blocks = row_of[corpus.stream[positions]], []
    for offsets, weight in (((-1,), 1.0), ((1,), 1.0), ((-2,), 0.6), ((2,), 0.6), ((-4, -3, 3, 4), 0.5)):
        columns = np.concatenate([context_of[corpus.stream[positions + offset]] for offset in offsets])
        pairs = np.ones(len(columns), np.float32), (np.tile(rows, len(offsets)), columns)
        block = sparse.csr_array(pairs, (len(kept), _CONTEXT_WORDS + 499))
        smoothed = block.sum(axis=0) ** 0.75
        expected = block.sum(axis=1)[owners(block.indptr)] * (smoothed / smoothed.sum())[block.indices]
        block.data = (
            weight * np.maximum(np.log(block.data / expected), 0) * np.sqrt(block.data / (block.data + 2))
        ).astype(np.float32)
        block.eliminate_zeros()
        blocks.append(block)
    left, values, _ = randomized_svd(normalize(sparse.hstack(blocks, "csr")), _DIMENSIONS, n_iter=2, random_state=0)
    vectors = left * np.sqrt(values)
    return np.asarray(normalize(vectors - vectors.mean(axis=0)), np.float32)


def name_kinds(genes: Sequence[Gene], families: Sequence[Gene]) -> dict[str, int]:
    """The gazetteer's kinds for each loose spelling."""
    named = [
        (name, SYMBOL if name == gene.symbol else LONG_NAME if " " in name else ALIAS)
        for gene in genes
        for name in gene.names
    ]
    named += [(name, FAMILY) for name in chain(_TOOLS.split(", "), *(family.names for family in families))]
    kinds = defaultdict[str, int](int)
    for name, kind in named:
        if len(key := loose(name)) > 1 and not key.isdigit():
            kinds[key] |= kind
            spelling = NamePattern(name)
            for cut in spelling.cuts[:-1]:
                if " " in name or cut > 1:
                    kinds[loose(spelling.skeleton[:cut])] |= BEGINNING
    return kinds


def build_background(
    corpus: UnlabelledCorpus, kinds: dict[str, int], context_scores: F32, english: Iterable[str]
) -> Background:
    """The background of a corpus, where `context_scores` has a mean for each of its words.

    English words that the corpus lacks get that one fact.
    """
    counts = np.bincount(corpus.stream, minlength=len(corpus.words))
    kept = np.flatnonzero(counts >= _FEWEST)
    kept = kept[np.argsort(-counts[kept], kind="stable")]
    vectors, words = word_vectors(corpus, kept, counts), [corpus.words[each] for each in kept]
    weights = np.log(counts[kept]) ** 2
    facts = [
        MiniBatchKMeans(k, n_init=1, batch_size=4096, max_iter=6, init_size=8 * k + 4096, random_state=0)
        .fit(vectors, sample_weight=weights)
        .labels_
        + 1
        for k in _CLUSTERS
    ]
    is_english = listed("english", words)
    is_symbol = np.array([bool(kinds.get(loose(word), 0) & (SYMBOL | FAMILY)) for word in words])
    is_symbol &= ~listed("english", map(str.lower, words))
    model = MLPClassifier(
        [48], batch_size=512, learning_rate_init=0.005, max_iter=30, n_iter_no_change=2, tol=1e-3, random_state=0
    )
    likeness = model.fit(vectors * 8, is_symbol).predict_proba(vectors * 8)[:, 1]
    facts.append(np.log2(corpus.articles[kept]).astype(int) + 1)
    facts.append(np.digitize(likeness, [0.001, 0.003, 0.01, 0.03, 0.07, 0.15, 0.25, 0.4, 0.6, 0.8]) + 1)
    facts.append(np.digitize(context_scores[kept], np.linspace(-0.5, 0.6, 12)) + 1)
    unseen = sorted(set(english).difference(words))
    table = np.pad(np.array([*facts, is_english], np.uint16), [(0, 0), (0, len(unseen))])
    table[-1, len(words) :] = 1
    spelling = spell(words + unseen).columns
    cased, firsts = np.unique(spelling["cased"], return_index=True)
    lower, commonest = np.unique(spelling["lower"], return_index=True)
    return Background(
        cased,
        lower,
        (np.searchsorted(cased, spelling["cased"][commonest]) + 1).astype(np.uint32),
        np.pad(table[:, firsts], [(0, 0), (1, 0)]).reshape(-1),
        gazetteer(spell(list(kinds)).loose, np.array(list(kinds.values()))),
    )
