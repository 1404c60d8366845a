"""The genes that each name of an article could mean, with the evidence for each."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import (
    best_of_each,
    equal_runs,
    group_max,
    look_up_rows,
    pack_pairs,
    spread,
    unpack_pairs,
)
from protdex.indexer.native.types import F64, I64, U8, U32
from protdex.lookup.genes.name_keys import Match
from protdex.lookup.genes.organisms import HUMAN, MOUSE, NO_ORGANISM, ORGANISMS, is_mammal
from protdex.lookup.genes.table import GeneTable, Listings, Product, Source
from protdex.lookup.linking.names import ArticleNames
from protdex.lookup.linking.usage import Usage
from protdex.lookup.trees import Features

CLOSE = 5  # the `closeness` of a synonym as it is written, or of a main name with marks
# Mammals share their names, and a fly's synonym says nothing of the human gene.
_AS_ONE = np.array([HUMAN if each < len(ORGANISMS) and is_mammal(each) else each for each in range(NO_ORGANISM + 1)])
# These are also given as their distance from the best of the name's other candidates.
_COMPARED = (
    "closeness",
    "closeness in its organism",
    "PubMed articles",
    "corpus gene articles",
    "organism listed",
    "organism has gene",
    "support",
    "cited with",
    "words in article",
    "words in definition",
    "gold share",
    "supported share",
    "defined share",
    "other half listed",
    "halves agree",
    "prior",
)


class GeneOptions(NamedTuple):
    """Name names[i] may mean the orthologs groups[i], of which genes[i] is the likeliest here. They are in order."""

    names: I64
    groups: I64
    genes: I64  # -1 if the group has no gene in any organism that the name may be of
    features: Features


def stems(columns: dict[str, NDArray[Any]]) -> U32:
    """A hash of the first five letters of each string that is a word of three or more, and 0 for any other."""
    return np.asarray(
        np.where(columns["length"] > 5, columns["prefix5"], columns["lower"]) * (columns["length"] > 2), np.uint32
    )


def with_definitions(listings: Listings, names: ArticleNames) -> Listings:
    """Listings in which a short form and its long form share their genes."""
    shorts, longs, *_ = names.definitions
    shorts, longs = shorts[longs >= 0], longs[longs >= 0]
    # A long form of one word that the tagger doubts, such as "protein", is a chance fit of the letters.
    is_name = (names.tagged[longs] > 0.5) | np.array([" " in names.texts[each] for each in names.strings[longs]], bool)
    givers, takers = np.append(longs, shorts[is_name]), np.append(shorts, longs[is_name])
    pair, row = equal_runs(listings.names, givers)
    shared = listings.only(row)._replace(names=takers[pair], matches=listings.matches[row] + Match.BY_DEFINITION)
    joined = Listings._make(map(np.append, listings, shared))
    return joined.only(joined.names.argsort(kind="stable"))


def listing_features(
    listings: Listings, rows: I64, groups: I64, table: GeneTable, priors: I64, hashes: U32, usage: Usage
) -> Features:
    """What the tables say of candidates in any article. Listing i is of candidate rows[i].

    `priors` has each one's group in the shipped table, or -1, and `hashes` the hash of its name.
    """
    shipped, count, organisms = GeneTable.shipped(), len(groups), table.organisms[listings.genes]
    own, written = listings.matches < Match.BY_DEFINITION, listings.matches == Match.AS_WRITTEN
    is_symbol, closeness = written & (listings.sources == Source.SYMBOL), closeness_of(listings)
    best, known = best_of_each(rows, closeness), priors >= 0

    def highest(values: NDArray[Any]) -> F64:
        return group_max(rows, values, count)

    return {
        "closeness": closeness[best],
        "match": listings.matches[best],
        "source": listings.sources[best],
        "listed case": listings.cases[best],
        "extra breaks": listings.extra_breaks[best],
        "case clash": 1 - highest(~listings.case_clash & own),
        "same case": highest(listings.same_case & own),
        "is symbol": highest(is_symbol),
        "is symbol in its case": highest(is_symbol & listings.same_case),
        "closeness in human": highest(closeness * (organisms == HUMAN)),
        "closeness in mouse": highest(closeness * (organisms == MOUSE)),
        "listings": np.bincount(rows, own, count),
        "product": table.products[groups],
        "has human gene": shipped.organisms[priors] * known == HUMAN,
        "PubMed articles": np.where(known, np.log1p(shipped.articles[priors].astype(float)), 5),
        "names of gene": np.where(known, shipped.arrays["name_counts"][priors], 10),
        "corpus gene articles": look_up_rows(usage.genes, usage.gene_articles, priors.astype(np.uint32)),
        **usage.of_meanings(hashes, priors),
    }


def closeness_of(listings: Listings) -> F64:
    """A rough rank of listings, by which the closest one speaks for its gene."""
    by_source = np.array([3, 3, 3, 3, 1.5, 1.5, 0.5, 0])[listings.sources]
    by_match = np.array([4, 3, 2.5, 2, 1, 0])[np.minimum(listings.matches, Match.BY_DEFINITION)]
    return np.asarray(1 + by_source + by_match + 0.7 * listings.same_case - 2 * listings.case_clash).clip(0.5)


def compared(features: Features, names: I64, wanted: tuple[str, ...] = _COMPARED) -> Features:
    """Some features of candidates as their distance from the best other candidate of the same name."""
    gaps: Features = {"candidates": np.bincount(names)[names] if len(names) else names}
    for feature in filter(features.__contains__, wanted):
        values, count = features[feature].astype(np.float64), int(names.max(initial=-1)) + 1
        first = group_max(names, values, count)[names]
        is_sole_best = (values == first) & (np.bincount(names, values == first, count)[names] == 1)
        second = group_max(names, values * ~is_sole_best, count)[names]
        gaps[f"{feature} beside rival"] = values - np.where(is_sole_best, second, first)
    return gaps


class GeneChoice:
    """The candidates of a batch's names, while their features are worked out."""

    def __init__(self, names: ArticleNames, listings: Listings, table: GeneTable, shipped_groups: I64 | None) -> None:
        self._names, self._listings, self._table = names, listings, table
        pairs, self._rows = np.unique(pack_pairs(listings.names, table.groups[listings.genes]), return_inverse=True)
        self.names, self.groups = unpack_pairs(pairs)
        self._priors = self.groups if shipped_groups is None else shipped_groups[self.groups]
        self._articles = names.articles[self.names]

    def _organisms(self, options: I64, probabilities: F64) -> tuple[I64, Features]:
        """Each group's likeliest gene, given the probability of each (name, organism) pair."""
        table, listings, count = self._table, self._listings, len(self.names)
        starts = table.arrays["group_starts"]
        row, at = spread(starts[self.groups], starts[self.groups + 1])
        genes = table.arrays["by_group"][at].astype(np.int64)

        def probability(names: I64, genes: I64) -> F64:
            organisms = table.organisms[genes]
            return np.where(
                organisms == NO_ORGANISM, 1, look_up_rows(options, probabilities, pack_pairs(names, organisms))
            )

        of_gene = probability(self.names[row], genes)
        row, genes, of_gene = row[of_gene > 0], genes[of_gene > 0], of_gene[of_gene > 0]
        pairs, which = np.unique(pack_pairs(self._rows, listings.genes), return_inverse=True)
        closeness = look_up_rows(pairs, group_max(which, closeness_of(listings), len(pairs)), pack_pairs(row, genes))
        best, likeliest = best_of_each(row, of_gene * (1 + 1e-3 * closeness)), np.full(count, -1)
        likeliest[row[best]] = genes[best]
        _, in_organism = np.unique(pack_pairs(row, table.organisms[genes]), return_inverse=True)
        once = best_of_each(in_organism, closeness)
        has_gene = np.bincount(row[once], of_gene[once], count)
        features = {
            "organism has gene": has_gene,
            "organism listed": np.bincount(row[once], (of_gene * (closeness > 0))[once], count),
            "closeness in its organism": np.bincount(row[once], (of_gene * closeness)[once], count),
            "organism's genes of the group": np.bincount(row[best], np.bincount(in_organism)[in_organism[best]], count)
            if len(row)
            else has_gene,
        }
        return likeliest, features

    def _company(self, prior: F64) -> Features:
        """What the article's other names say: those of the same gene, of its family, and of genes cited with it."""
        names, usage, count = self._names, self._names.usage, len(self.names)
        odds = np.exp(prior - group_max(self.names, prior, len(names), -99)[self.names])
        weights = odds / np.bincount(self.names, odds)[self.names] * np.maximum(names.tagged[self.names], 0.1)
        weights *= names.ruled_out[self.names] < 0
        genes, in_article = np.unique(pack_pairs(self._articles, self.groups), return_inverse=True)
        _, as_name = np.unique(pack_pairs(in_article, names.hashes[self.names]), return_inverse=True)
        by_name = group_max(as_name, weights, count)
        firsts = best_of_each(as_name, weights)
        totals = np.bincount(in_article[firsts], weights[firsts], len(genes))
        features = {"support": totals[in_article] - by_name[as_name], "weight": weights}
        known = self._priors >= 0
        present, which = np.unique(pack_pairs(self._articles[known], self._priors[known]), return_inverse=True)
        presence = group_max(which, weights[known], len(present))
        distinct, row_of = (
            unpack_pairs(present)[1],
            look_up_rows(present, np.arange(1, len(present) + 1), pack_pairs(self._articles, self._priors.clip(0)))
            * known,
        )
        likely = present[presence > 0.4], presence[presence > 0.4]
        gene, partners, strengths = usage.cited_with(distinct)
        together = look_up_rows(*likely, pack_pairs(present[gene] >> 32, partners)) * strengths
        features["cited with"] = np.append(0, np.bincount(gene, together, len(present)))[row_of]
        features["most cited with"] = np.append(0, group_max(gene, together, len(present)))[row_of]
        shipped = GeneTable.shipped().arrays
        gene, at = equal_runs(shipped["families"], distinct.astype(np.int32))
        members = pack_pairs(present[gene] >> 32, shipped["members"][at])
        features["members in article"] = np.append(0, np.bincount(gene, look_up_rows(*likely, members), len(present)))[
            row_of
        ]
        return features

    def _agreement(self, organisms: U8) -> F64:
        """Where two names stand as `one (other)` and both are listed for a gene, the closeness of the further one."""
        names, listings, (shorts, longs, *_) = self._names, self._listings, self._names.definitions
        its = self._table.organisms[listings.genes]
        counts = (listings.matches < Match.BY_DEFINITION) & (_AS_ONE[its] == _AS_ONE[organisms[self._rows]])
        own = group_max(self._rows, closeness_of(listings) * counts, len(self.names))
        before, within = names.appositions()
        before, within = np.append(before, longs[longs >= 0]), np.append(within, shorts[longs >= 0])
        differ = names.hashes[before] != names.hashes[within]
        ones, others = np.append(before[differ], within[differ]), np.append(within[differ], before[differ])
        pair, row = equal_runs(self.names, ones)
        theirs = look_up_rows(pack_pairs(self.names, self.groups), own, pack_pairs(others[pair], self.groups[row]))
        return group_max(row, np.minimum(own[row], theirs), len(self.names))

    def _words(self, article_words: tuple[I64, I64]) -> Features:
        """The words that a gene's names share with the article, and with the name's definition."""
        names, count = self._names, len(self.names)
        of_string = stems(names.token_features.columns)
        row, gene_stems, weights = names.usage.stems_of(self._priors)
        articles, strings = article_words
        in_articles = np.unique(pack_pairs(articles, of_string[strings]))
        shared = (
            look_up_rows(in_articles, np.ones(len(in_articles)), pack_pairs(self._articles[row], gene_stems)) * weights
        )
        shorts, _, firsts, ends = names.definitions
        definition, token = spread(firsts, ends)
        token_stems = of_string[names.token_features.strings.of_token[token]]
        defined = np.unique(pack_pairs(shorts[definition], token_stems)[token_stems > 0])
        agreeing = look_up_rows(defined, np.ones(len(defined)), pack_pairs(self.names[row], gene_stems))
        sizes = np.bincount(defined >> 32, minlength=len(names))[self.names]
        return {
            "words in article": np.bincount(row, shared, count) / (np.bincount(row, weights, count) + 5),
            "rarest word in article": group_max(row, shared, count),
            "words in definition": np.where(sizes > 0, np.bincount(row, agreeing, count) / np.maximum(sizes, 1), -1),
            "rarest word in definition": group_max(row, agreeing * weights, count),
        }

    def options(
        self, organisms: I64, probabilities: F64, article_words: tuple[I64, I64], name_features: Features
    ) -> GeneOptions:
        """Every candidate with its features, given the probability of each packed (name, organism) pair."""
        names, listings, count = self._names, self._listings, len(self.names)
        features = listing_features(
            listings, self._rows, self.groups, self._table, self._priors, names.hashes[self.names], names.usage
        )
        genes, of_organism = self._organisms(organisms, probabilities)
        by_definition = listings.matches >= Match.BY_DEFINITION
        as_other_half = closeness_of(listings._replace(matches=listings.matches % Match.BY_DEFINITION))
        features["other half listed"] = group_max(self._rows, by_definition * as_other_half, count)
        features["other half has a gene"] = group_max(listings.names, by_definition, len(names))[self.names]
        features["halves agree"] = self._agreement(self._table.organisms[genes])
        features |= of_organism | self._words(article_words)
        # A first guess, by which each name lends its weight to its genes.
        features["prior"] = (
            0.7 * features["closeness"]
            + 0.4 * features["PubMed articles"]
            + 2 * (features["gold share"] + features["organism listed"] + (features["other half listed"] > 0))
        )
        features |= self._company(features["prior"])
        is_family = self._table.products[self.groups] == Product.FAMILY
        features["name's closeness to a family"] = group_max(self.names, features["closeness"] * is_family, len(names))[
            self.names
        ]
        features |= compared(features, self.names)
        return GeneOptions(
            self.names, self.groups, genes, features | {name: each[self.names] for name, each in name_features.items()}
        )
