"""Training the model of roles, on the corpus's own signs: a title names a subject, and a tool is not discussed."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression, SGDClassifier

from protdex.indexer.article import SECTIONS, Article
from protdex.indexer.native.types import F64, I64, U32
from protdex.indexer.pool import Workers
from protdex.indexer.scan import scan_index
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import Batch, batches
from protdex.lookup.genes.organisms import HUMAN
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.mentions.pipeline import Pipeline
from protdex.lookup.mentions.role_features import BITS, ArticleProteins, Proteins, context_rows
from protdex.lookup.mentions.roles import STEP, RoleModel, context_scores, signs
from protdex.lookup.tables.files import file_text
from protdex.training.linking.corpus import is_held_out

# A tool is in many articles, is in the methods of many of those, and is in the summary or the discussion of few.
_TOOL_ARTICLES, _TOOL_IN_METHODS, _TOOL_DISCUSSED = 20, 0.4, 0.2
_DISCUSSED, _RARE = 0.3, 5  # the share, or the number of articles, that makes a protein surely no tool
_MENTIONS, _OF_ONE_TOOL = 2, 300  # examples from each article's protein, and articles for each tool
# What plainly follows a marker or a driver. These only pick the examples: the model learns all their other contexts.
_AFTER_MARKER = re.compile(
    rb"\^\+(?!/)|\+ |\^(hi|high|lo|low|neg|pos)\b"
    rb"|[-^: ]+(i?cre\b|creer|ires|gal4|lexa|positive|negative|expressing|immuno|label|staining|(inter)?neurons|cells)",
    re.IGNORECASE,
)
# The share of such mentions that makes a marker in one article, that makes one in the corpus, and that makes none.
_MARKER, _USUAL_MARKER, _NO_MARKER = 0.3, 0.15, 0.1
_MARKER_MENTIONS = 3, 10  # the fewest that an example needs, and the most that are drawn from it
_CURATED = 0.86  # the share of the curated genes that are to be subjects


class BatchExamples(NamedTuple):
    """The proteins of some articles, with their mentions' contexts and names."""

    dois: list[str]
    proteins: ArticleProteins
    rows: U32
    names: U32
    marked: NDArray[np.bool_]  # whether `_AFTER_MARKER` follows


def _batch_examples(batch: Batch, mentions: Proteins) -> BatchExamples:
    dois = [each.doi.lower() for each in batch.articles]
    marked = np.array([bool(_AFTER_MARKER.match(batch.words.utf8, stop)) for stop in mentions.stops.tolist()], bool)
    return BatchExamples(dois, ArticleProteins(batch, mentions), context_rows(batch, mentions), mentions.names, marked)


def examples_of(articles: Iterable[Article]) -> list[BatchExamples]:
    """The job of tagging the articles that are not held out."""
    pipeline = Pipeline(GeneTable.shipped())
    kept = batches(each for each in articles if not is_held_out(each.doi))
    return [_batch_examples(batch, pipeline.proteins(pipeline.mentions_in(batch))) for batch in kept]


def read_curated(path: Path) -> set[tuple[str, int]]:
    """Each pair of a DOI in lower case and the group of a gene that curators linked to it."""
    table, rows = GeneTable.shipped(), (line.split("\t") for line in file_text(path).splitlines()[1:])
    return {(doi.lower(), int(table.groups[gene])) for doi, identifier in rows for gene in table.identified(identifier)}


def _linear(rows: U32, yes: NDArray[np.bool_], no: NDArray[np.bool_]) -> F64:
    """The weights of a logistic model of contexts, and then its bias."""
    picks = rows[:, yes | no].T.astype(np.int32)
    table = sparse.csr_matrix(
        (np.ones(picks.size, np.float32), picks.ravel(), np.arange(len(picks) + 1) * len(rows)), (len(picks), 1 << BITS)
    )
    model = SGDClassifier(
        "log_loss", alpha=2e-5, max_iter=8, tol=None, average=True, class_weight="balanced", random_state=0
    )
    model.fit(table, yes[yes | no])
    return np.append(model.coef_[0], model.intercept_)


class _CorpusProteins:
    """All batches' proteins as one list, and all their mentions as another."""

    def __init__(self, examples: list[BatchExamples]) -> None:
        self.examples, bases = examples, np.cumsum([0, *(len(each.proteins) for each in examples)])
        self.of_mention: I64 = np.concatenate(
            [each.proteins.of_mention + base for each, base in zip(examples, bases, strict=False)]
        )
        self.keys: I64 = np.concatenate([each.proteins.keys for each in examples])
        _, self.of_key, counts = np.unique(self.keys, return_inverse=True, return_counts=True)
        self.key_articles = counts[self.of_key]

    def count_in(self, *kinds: str) -> I64:
        return np.concatenate([each.proteins.count_in(*kinds) for each in self.examples])

    def over_articles(self, values: NDArray[np.bool_] | F64, added: int = 0) -> F64:
        """For each article's protein, the mean of some values over all its articles, and `added` ones with 0."""
        return np.asarray(np.bincount(self.of_key, values)[self.of_key] / (self.key_articles + added))

    def curated(self, links: set[tuple[str, int]]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Whether each protein is linked to its article, and whether it is a human gene in one that was curated."""
        dois = [each.dois[article] for each in self.examples for article in each.proteins.articles.tolist()]
        humans = np.flatnonzero(GeneTable.shipped().organisms == HUMAN)
        is_linked = np.array([pair in links for pair in zip(dois, self.keys.tolist(), strict=True)])
        return is_linked, np.isin(dois, list(dict(links))) & np.isin(self.keys, humans)

    def _markers(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """The proteins that are surely markers in their articles, and subjects that are surely none."""
        marked = np.concatenate([each.proteins.mean(each.marked) for each in self.examples])
        in_title, in_abstract = self.count_in("title"), self.count_in("abstract")
        is_usual = (self.over_articles(marked, added=2) > _USUAL_MARKER) & (in_title + in_abstract == 0)
        is_marker = (is_usual | (marked > _MARKER)) & (self.count_in(*SECTIONS) >= _MARKER_MENTIONS[0])
        return is_marker, ((in_title > 0) | (in_abstract > 1)) & (marked < _NO_MARKER)

    def context_weights(self) -> NDArray[np.int8]:
        """The three linear models: of a subject's contexts, a tool's and a marker's."""
        rng, of_mention = np.random.default_rng(0), self.of_mention
        rows = np.concatenate([each.rows for each in self.examples], axis=1)
        sections = np.concatenate([each.proteins.sections for each in self.examples])
        turns = rng.random(len(of_mention)) * np.bincount(of_mention)[of_mention]  # about n of a protein's are below n
        drawn, in_body = turns < _MENTIONS, sections > SECTIONS.index("abstract")
        subject = self.count_in("title") > 0, self.count_in("title", "abstract") == 0
        is_discussed = self.count_in("title", "abstract", "introduction", "discussion") > 0
        discussed, used = self.over_articles(is_discussed), self.over_articles(self.count_in("methods") > 0)
        is_tool = (self.key_articles >= _TOOL_ARTICLES) & (discussed < _TOOL_DISCUSSED) & (used > _TOOL_IN_METHODS)
        is_tool &= ~is_discussed & (rng.random(len(is_tool)) * self.key_articles < _OF_ONE_TOOL)
        is_other = (discussed >= _DISCUSSED) | (self.key_articles < _RARE)
        outside_methods = sections != SECTIONS.index("methods")
        columns = (
            _linear(rows, *(each[of_mention] & drawn & in_body for each in subject)),
            _linear(rows, is_tool[of_mention] & drawn, is_other[of_mention] & drawn & outside_methods),
            _linear(rows, *(each[of_mention] & (turns < _MARKER_MENTIONS[1]) & in_body for each in self._markers())),
        )
        return np.asarray(np.rint(np.column_stack(columns) / STEP).clip(-127, 127), np.int8)

    def habits(self, as_tool: F64) -> tuple[U32, NDArray[np.float32]]:
        """Each name that several articles have, with the mean `NameHabits` of the proteins that it is used for."""
        names = np.concatenate([each.names for each in self.examples]).astype(np.int64)
        pairs = np.unique(names << 31 | self.of_mention)
        distinct, which, counts = np.unique(pairs >> 31, return_inverse=True, return_counts=True)
        columns = self.over_articles(as_tool, added=3), np.log(self.key_articles)
        means = np.column_stack([np.bincount(which, each[pairs & 0x7FFFFFFF]) / counts for each in columns])
        return distinct[counts > 1].astype(np.uint32), means[counts > 1].astype(np.float32)


def fit_roles(examples: list[BatchExamples], curated: set[tuple[str, int]]) -> RoleModel:
    """The model of some articles. The curated links weigh the signs of a subject, and set how much it needs."""
    corpus = _CorpusProteins(examples)
    weights = corpus.context_weights()
    scored = [(each.proteins, context_scores(weights, each.rows)) for each in examples]
    as_tool = np.concatenate([proteins.mean(contexts.tool) for proteins, contexts in scored])
    model = RoleModel(weights, *corpus.habits(as_tool), np.empty(0), 0)
    evidence = [(*pair, model.habits_of(each.names)) for pair, each in zip(scored, examples, strict=True)]
    is_curated, could_be = corpus.curated(curated)
    table = np.concatenate([signs(*each) for each in evidence])
    curation = LogisticRegression().fit(table[could_be], is_curated[could_be])
    model = replace(model, curation=np.append(curation.coef_[0], curation.intercept_))
    relevance = np.concatenate([np.where(is_tool, 0, its) for is_tool, its in starmap(model.weigh, evidence)])
    return replace(model, least_relevance=float(np.quantile(relevance[is_curated], 1 - _CURATED)))


def train_roles(snapshot: Snapshot, curated: Path, workers: Workers) -> RoleModel:
    """The model of an index of the corpus."""
    return fit_roles(
        [each for found in scan_index(snapshot, examples_of, workers) for each in found], read_curated(curated)
    )
