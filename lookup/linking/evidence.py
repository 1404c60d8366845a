"""From a batch to all that a verdict on its names rests on. Training and use go through the same steps."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from protdex.indexer.native.ranges import best_of_each, equal_runs, pack_pairs
from protdex.indexer.native.types import F64
from protdex.lookup.linking.contexts import AGAINST_WORDS, context_rows, context_scores
from protdex.lookup.linking.gene_choice import GeneChoice, GeneOptions, with_definitions
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.names import ArticleNames
from protdex.lookup.linking.organism_choice import ArticleOrganisms, OrganismOptions
from protdex.lookup.linking.spans import Spans, are_plain_words
from protdex.lookup.tagger.token_features import TokenFeatures
from protdex.lookup.trees import BoostedTrees, Features

LEAST_CONFIDENCE = 0.05  # at which the tagger's spans are considered
_SURE_OF_WORD = 0.7  # the tagger's confidence at which an English word needs no gene's context
_COMMON = 7  # the background's `articles` for a word in one article of forty
# The protein model sees these of a name's candidate with the best first guess.
_OF_BEST_GENE = (
    "closeness",
    "match",
    "source",
    "case clash",
    "same case",
    "is symbol in its case",
    "product",
    "PubMed articles",
    "corpus gene articles",
    "gold count",
    "defined share",
    "supported share",
    "organism listed",
    "closeness in its organism",
    "other half listed",
    "halves agree",
    "support",
    "cited with",
    "words in article",
    "words in definition",
    "candidates",
)


class Evidence:
    """A batch's names with their options. `organisms` are those that a user chose for every name, if any.

    With `trust_tagger` every span is kept.
    """

    def __init__(
        self,
        features: TokenFeatures,
        spans: Spans,
        known: KnownNames,
        organisms: Sequence[int] = (),
        trust_tagger: bool = False,
    ) -> None:
        contexts = context_scores(known.usage.context_weights, context_rows(features, spans.firsts, spans.ends))
        # Most articles have hundreds of English words that name a fly's gene. Only a gene's context keeps one.
        passed_over = (spans.tagged < _SURE_OF_WORD) & are_plain_words(features, spans.firsts, spans.ends)
        if known.shipped_groups is not None:  # a user's name gets the benefit of the doubt, unless the word is common
            passed_over &= features.columns["any_articles"][features.strings.of_token[spans.firsts]] > _COMMON
        kept = ~passed_over | (contexts[:, AGAINST_WORDS] >= 0) | trust_tagger
        self.known, self.chosen = known, organisms
        self.names = names = ArticleNames(features, spans.only(kept), contexts[kept], known)
        self.organisms, self.name_features = ArticleOrganisms(names), names.features()
        by_text = known.listings(names.texts)
        name, row = equal_runs(by_text.names, names.strings)
        listings = by_text.only(row)._replace(names=name)
        self.listings = with_definitions(
            listings.only(self.organisms.considered(listings, known.table, organisms)), names
        )

    @cached_property
    def organism_options(self) -> OrganismOptions:
        """The organisms that each name could be of."""
        return self.organisms.options(self.listings, self.known.table, self.name_features, self.chosen)

    def organism_probabilities(self, model: BoostedTrees) -> F64:
        """The probability of each of `organism_options`. Those of a name add up to 1."""
        options = self.organism_options
        probabilities = model.probabilities(options.features) + 1e-4
        return probabilities / np.bincount(options.names, probabilities)[options.names]

    def gene_options(self, organism_probabilities: F64) -> GeneOptions:
        """The genes that each name could mean."""
        choice = GeneChoice(self.names, self.listings, self.known.table, self.known.shipped_groups)
        pairs = pack_pairs(*self.organism_options[:2])
        return choice.options(pairs, organism_probabilities, self.organisms.words, self.name_features)

    def protein_features(self, genes: GeneOptions) -> Features:
        """The features of each name, with those of its most promising gene."""
        best, features = best_of_each(genes.names, genes.features["prior"]), dict(self.name_features)
        for name in _OF_BEST_GENE:
            features[name] = np.full(len(self.names), -1.0)
            features[name][genes.names[best]] = genes.features[name][best]
        return features
