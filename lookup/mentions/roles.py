"""The part that each protein plays in an article: its subject, a tool, or a mere mention."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.article import SECTIONS
from protdex.indexer.native.ranges import group_max, look_up_rows
from protdex.indexer.native.types import F64, I64, U32
from protdex.indexer.segments.array_file import save_compressed
from protdex.indexer.text.batch import Batch
from protdex.lookup import shipped
from protdex.lookup.mentions.role_features import ArticleProteins, Proteins, context_rows
from protdex.lookup.mentions.role_names import MENTION, SUBJECT, TOOL

STEP = 1 / 32  # of a stored weight
_KIND = ("roles", 2)
_SURE_OF_TOOL = 3  # the sum of two log odds: from this article's contexts, and from the name's in the corpus
# The mean log odds of a marker that make a protein no subject, and that make it a tool. So that a few mentions count
# for less, the mean takes in `_DOUBT` more at 0.
_MAYBE_MARKER, _SURE_OF_MARKER, _DOUBT = 1.5, 3.5, 4
_BODY_WORDS = 600  # under which a text is an abstract, and has no body to judge by
# How much a sentence in each kind of section says of an article's findings, beside the log odds of its words.
_SECTION_SCORES = {
    "title": 2,
    "abstract": 6,
    "results": 2,
    "discussion": 2,
    "introduction": 1,
    "methods": -2,
    "table": -4,
}


class Roles(NamedTuple):
    """For each mention, the number of its protein's role in its article, and scores to rank them by."""

    roles: I64
    relevance: F64  # how much the article is about the protein
    telling: F64  # how much this mention's sentence says about it


class Contexts(NamedTuple):
    """The log odds that the words around each mention are those of a subject, a tool and a marker."""

    subject: F64
    tool: F64
    marker: F64  # a protein that only labels cells or drives a transgene, as in `CD4+ cells` and `Emx1-Cre`


def context_scores(weights: NDArray[np.int8], rows: U32) -> Contexts:
    """The scores of some `context_rows`. The weights have a column for each score, and their last row is the bias."""
    totals = weights.take(rows, axis=0).sum(axis=0, dtype=np.int16) + weights[-1]
    return Contexts(*totals.T * STEP)


class NameHabits(NamedTuple):
    """How the corpus uses the proteins that some names stand for."""

    tool: NDArray[np.float32]  # the mean log odds of a tool
    spread: NDArray[np.float32]  # the log of the number of articles that have them


def signs(proteins: ArticleProteins, contexts: Contexts, habits: NameHabits) -> F64:
    """A line for each protein, with what speaks for and against its being a subject.

    A protein that many articles have needs more mentions than a rare one, as with inverse document frequency.
    """
    counts = np.log1p(proteins.counts), np.log1p(proteins.count_in("methods"))
    in_head = proteins.count_in("title") > 0, proteins.count_in("abstract") > 0
    return np.column_stack([*counts, *in_head, proteins.mean(contexts.marker), proteins.mean(habits.spread)])


@dataclass(frozen=True)
class RoleModel:
    """What was learnt from the corpus of how subjects and tools are written about."""

    weights: NDArray[np.int8]  # for `context_scores`
    names: U32  # rising `name_hashes`
    habits: NDArray[np.float32]  # a row of `NameHabits` for each name
    curation: F64  # the weights of `signs`, and then the bias: would a curator link the article to this protein?
    least_relevance: float  # of a subject

    def habits_of(self, names: U32) -> NameHabits:
        """The habits of some names. One that the corpus does not have is as rare as can be, and is neutral."""
        distinct, which = np.unique(names, return_inverse=True)
        return NameHabits(*look_up_rows(self.names, self.habits, distinct)[which].T)

    def weigh(self, proteins: ArticleProteins, contexts: Contexts, habits: NameHabits) -> tuple[NDArray[np.bool_], F64]:
        """Whether each protein is a tool, and from 0 to 1 how much its article is about it."""
        in_title, counts = proteins.count_in("title") > 0, proteins.counts
        # The title outweighs any contexts. An abstract that dwells on a protein outweighs a tool's, but not a marker's.
        is_featured = in_title | (proteins.count_in("abstract") > 1)
        is_tool = (proteins.mean(contexts.tool + habits.tool) > _SURE_OF_TOOL) & ~is_featured
        as_marker = proteins.mean(contexts.marker, _DOUBT) * ~in_title
        is_tool |= as_marker > _SURE_OF_MARKER
        log_odds = signs(proteins, contexts, habits) @ self.curation[:-1] + self.curation[-1]
        most = group_max(proteins.articles, counts, len(proteins.words))[proteins.articles]
        by_count = np.where((counts > 1) | (counts == most), counts / most, 0)
        found = np.where(proteins.words[proteins.articles] < _BODY_WORDS, by_count, 1 / (1 + np.exp(-log_odds)))
        return is_tool, (found * (as_marker < _MAYBE_MARKER) + in_title) / 2

    def judge(self, batch: Batch, mentions: Proteins) -> Roles:
        """The role of each mention's protein."""
        if not len(mentions.starts):
            return Roles(np.empty(0, np.int64), np.empty(0), np.empty(0))
        proteins = ArticleProteins(batch, mentions)
        contexts = context_scores(self.weights, context_rows(batch, mentions))
        is_tool, relevance = self.weigh(proteins, contexts, self.habits_of(mentions.names))
        roles = np.select([is_tool, relevance >= self.least_relevance], [TOOL, SUBJECT], MENTION)
        by_section = np.array([_SECTION_SCORES.get(kind, 0) for kind in SECTIONS])[proteins.sections]
        of_use, of_findings = contexts.tool, contexts.subject - contexts.tool / 2 + by_section
        telling = np.where(is_tool[proteins.of_mention], of_use, of_findings)
        return Roles(roles[proteins.of_mention], relevance[proteins.of_mention], telling)

    def save(self, path: Path) -> None:
        """Write the model as arrays."""
        save_compressed(path, *_KIND, {name: np.atleast_1d(value) for name, value in vars(self).items()})

    @classmethod
    @cache
    def shipped(cls) -> Self:
        """The model that was trained on the eLife articles."""
        arrays = shipped.open_shipped(shipped.ROLES, *_KIND).arrays
        return cls(
            arrays["weights"].reshape(-1, len(Contexts._fields)),
            arrays["names"],
            arrays["habits"].reshape(-1, len(NameHabits._fields)),
            arrays["curation"],
            float(arrays["least_relevance"][0]),
        )
