"""The organisms that each name of an article could be of, with the evidence for each."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.article import SECTIONS
from protdex.indexer.native.ranges import (
    equal_runs,
    group_max,
    look_up_rows,
    owners,
    pack_pairs,
    range_of,
    unpack_pairs,
)
from protdex.indexer.native.types import F64, I64
from protdex.lookup.genes.cues import Cues, count_cues, cue_phrases, cues_of
from protdex.lookup.genes.name_keys import Match
from protdex.lookup.genes.organisms import HUMAN, MODEL_ORGANISMS, MOUSE, NO_ORGANISM, ORGANISMS
from protdex.lookup.genes.table import GeneTable, Listings, Source
from protdex.lookup.linking.names import HEAD_BYTES, ArticleNames
from protdex.lookup.linking.usage import WORD_BITS, WORD_STEP
from protdex.lookup.tagger.token_features import TokenFeatures
from protdex.lookup.trees import Features

# After these, an organism is the source of a reagent or the host of a clone, and not what is studied.
_REAGENT = re.compile(
    rb"[ ,(]+(?:anti|\xce\xb1[- ]|mono|poly|Ig[GM]|mAb|pAb|ser(?:um|a)|secondary|primary|HRP|Alexa|extract|two.hybrid|"
    rb"reticulocyte|BL21|DH5|Rosetta|OP50|HT115|strain (?:BL21|DH5|OP50)|expression)"
)
_KINDS = "mammal", "vertebrate", "invertebrate", "fungus", "plant", "protist", "bacterium", "archaeon", "virus"
KIND_OF = np.array([_KINDS.index(each.kind) for each in ORGANISMS])
_NAME_FEATURES = "case", "length", "digits", "spaces", "has dash", "tagged", "mentions", "in methods"
IS_VERTEBRATE = np.array([each.kind in ("mammal", "vertebrate") for each in ORGANISMS])
_IS_MICROBE = np.array([each.kind in ("protist", "bacterium", "archaeon", "virus") for each in ORGANISMS])
IS_OTHER_HOST = ~_IS_MICROBE & ~IS_VERTEBRATE
_OFFERED = 4  # of the organisms that an article names, the most that a name is offered without having a gene in them


def distinct(numbers: I64) -> I64:
    """The distinct ones of some numbers from 0 up, rising. `np.unique` hashes them, which takes six times as long."""
    numbers = np.sort(numbers)
    return numbers[np.diff(numbers, prepend=-1) > 0]


def article_words(features: TokenFeatures, bounds: I64) -> tuple[I64, I64]:
    """Each pair of the number of a run of tokens and a hashed word that it has."""
    units = np.searchsorted(features.tokens.units, bounds)
    pairs = owners(units) * len(features.strings) + features.strings.of_unit[units[0] : units[-1]]
    return np.divmod(distinct(pairs), len(features.strings))


def hashed_words(features: TokenFeatures, strings: I64) -> I64:
    """The row of word weights for each of some strings."""
    return np.asarray(features.columns["cased"][strings] * np.uint32(0x9E3779B1) >> np.uint32(32 - WORD_BITS), np.int64)


def _sums(cells: I64, weights: NDArray[Any], wanted: I64) -> tuple[F64, F64]:
    """The weight in each wanted cell, and in the heaviest of its article. A cell is packed, with its article first.

    Matrices of articles by organisms would take most of the time where articles are as short as a sentence.
    """
    filled, which = np.unique(cells, return_inverse=True)
    sums, articles = np.bincount(which, weights, len(filled)).astype(np.float64), wanted >> 32
    count = max(filled.max(initial=0) >> 32, articles.max(initial=0)) + 1
    return look_up_rows(filled, sums, wanted), group_max(filled >> 32, sums, count)[articles]


class OrganismOptions(NamedTuple):
    """Name names[i] may be of organisms[i]. The pairs are in order."""

    names: I64
    organisms: I64
    features: Features


class ArticleOrganisms:
    """What each article of a batch shows of its organisms, as matrices of articles by organisms."""

    def __init__(self, names: ArticleNames) -> None:
        self._names, batch, features = names, names.batch, names.token_features
        self.cues: Cues = cues_of(cue_phrases().matches(batch))
        self.starts, stops = (each.astype(np.int64) for each in batch.spans(self.cues.positions, self.cues.lengths))
        self._stops, utf8 = stops, batch.words.utf8
        self._studied = np.array([not _REAGENT.match(utf8, stop) for stop in stops.tolist()], bool)
        self.all_cues, self.studied_cues = self._count(None), self._count(self._studied)
        self.words = article_words(features, features.tokens.articles)
        articles, strings = self.words
        weights, sizes = (
            names.usage.word_weights[hashed_words(features, strings)],
            np.bincount(articles, minlength=len(batch.articles)),
        )
        sums = np.array([np.bincount(articles, column, len(sizes)) for column in weights.T]).T
        self.word_scores = np.full(self.all_cues.shape, -10.0)
        self.word_scores[:, MODEL_ORGANISMS] = sums * WORD_STEP / np.sqrt(sizes + 1)[:, None]

    def _count(self, weights: NDArray[np.bool_] | None) -> F64:
        return count_cues(self.cues, self._names.batch.article_positions, weights)

    def considered(self, listings: Listings, table: GeneTable, chosen: Sequence[int]) -> NDArray[np.bool_]:
        """Whether each listing is of a model organism, of one that its article names, or of one that a user chose."""
        allowed = np.ones((len(self.all_cues), NO_ORGANISM + 1), bool)
        allowed[:, : len(ORGANISMS)] = self.all_cues > 0
        allowed[:, [*MODEL_ORGANISMS, *chosen]] = True
        return allowed[self._names.articles[listings.names], table.organisms[listings.genes]]

    def _cue_features(self, articles: I64, organisms: I64) -> Features:
        """How often each of some articles names an organism, in each way, and what share of its cues that is."""
        names, cues, studied = self._names, self.cues, self._studied
        head = self.starts - names.batch.article_bytes[range_of(names.batch.article_bytes, self.starts)] < HEAD_BYTES
        sentences = range_of(names.batch.sentence_starts, self.starts)
        in_title = np.isin(sentences, range_of(names.batch.sentence_starts, names.batch.article_bytes[:-1]))
        outside_methods = names.sections(self.starts) != SECTIONS.index("methods")
        its_article, count = range_of(names.batch.article_positions, cues.positions), len(self.all_cues)
        cells, wanted = pack_pairs(its_article, cues.organisms), pack_pairs(articles, organisms)

        def in_article(counted: NDArray[np.bool_]) -> F64:
            return np.bincount(its_article, studied & counted, count).astype(np.float64)[articles]

        ways = {
            "cues": studied,
            "namings": ~cues.are_hints,
            "hints": cues.are_hints,
            "cues in title": in_title,
            "cues in head": head,
            "cues outside methods": outside_methods,
        }
        features: Features = {way: _sums(cells, studied & each, wanted)[0] for way, each in ways.items()}
        features |= {f"share of {way}": features[way] / (in_article(each) + 0.5) for way, each in ways.items()}
        total = in_article(studied)
        features["cues beside most"] = features["cues"] / (_sums(cells, studied, wanted)[1] + 0.5)
        kinds = pack_pairs(its_article, KIND_OF[cues.organisms]), pack_pairs(articles, KIND_OF[organisms])
        features["cues of its kind"] = _sums(kinds[0], studied, kinds[1])[0] / (total + 0.5)
        # A microbe is mostly named beside its host, and a fly or a plant for its own sake.
        for name, of_kinds in (("microbes", _IS_MICROBE), ("other hosts", IS_OTHER_HOST)):
            features[f"cues of {name}"] = in_article(of_kinds[cues.organisms]) / (total + 0.5)
        return features | {"article's cues": total}

    def _article_features(self, listings: Listings, listed_in: I64, articles: I64, organisms: I64) -> Features:
        """What each of some articles shows of an organism. Listing i is of a gene of organism listed_in[i]."""
        names, features = self._names, self._cue_features(articles, organisms)
        features["words"] = self.word_scores[articles, organisms]
        features["words beside best"] = features["words"] - self.word_scores.max(axis=1)[articles]
        sure, wanted = names.tagged * (names.tagged > 0.5), pack_pairs(articles, organisms)
        totals = np.bincount(names.articles, sure, len(self.all_cues))[articles] + 0.5
        written = listings.matches == Match.AS_WRITTEN
        for name, kept in (
            ("listed", written),
            ("symbols", written & listings.same_case & (listings.sources == Source.SYMBOL)),
        ):
            its, organism = unpack_pairs(distinct(pack_pairs(listings.names[kept], listed_in[kept])))
            cells, sharing = pack_pairs(names.articles[its], organism), np.bincount(its)[its] if len(its) else its
            for how, weights in (("", sure[its]), (" alone", sure[its] / sharing**2)):
                share, best = (each / totals for each in _sums(cells, weights, wanted))
                features |= {f"names {name}{how}": share, f"names {name}{how} beside best": share - best}
        return features

    def _nearby(self, pairs: I64) -> Features:
        """The share of a name's mentions that have a cue of an organism in their sentence, or right before them."""
        names, batch, kept = self._names, self._names.batch, np.flatnonzero(self._studied)
        paragraphs = np.array([0, *(found.end() for found in re.finditer(rb"\n\n", batch.words.utf8))])
        features: Features = {}
        for name, bounds in (("sentence", batch.sentence_starts), ("paragraph", paragraphs)):
            units, organisms = unpack_pairs(
                np.unique(pack_pairs(range_of(bounds, self.starts[kept]), self.cues.organisms[kept]))
            )
            span, cue = equal_runs(units, range_of(bounds, names.starts))
            features[f"cue in {name}"] = self._shares(pairs, span, organisms[cue])
            features[f"any cue in {name}"] = names.mean(np.bincount(span, minlength=len(names.starts)) > 0)[pairs >> 32]
        span, cue = equal_runs(self._stops[kept] + 1, names.starts)
        features["cue right before"] = self._shares(pairs, span, self.cues.organisms[kept][cue])
        # The organism that was named last, or is named next, however far away in the article.
        following, articles = np.searchsorted(self.starts[kept], names.starts), names.articles[names.of_span]
        its_article = np.append(range_of(batch.article_bytes, self.starts[kept]), -1)
        for name, cues in (("last cue", following - 1), ("next cue", following)):
            span = np.flatnonzero(its_article[cues] == articles)
            features[name] = self._shares(pairs, span, self.cues.organisms[kept][cues[span]])
        return features

    def _shares(self, pairs: I64, spans: I64, organisms: I64) -> F64:
        found, counts = np.unique(pack_pairs(self._names.of_span[spans], organisms), return_counts=True)
        return np.asarray(look_up_rows(found, counts, pairs) / self._names.counts[pairs >> 32])

    def _brought(self, listings: Listings, organisms: I64) -> NDArray[np.bool_]:
        """Whether each listing's organism is worth offering to its name.

        It is if the article names it. One that names no host at all, as a legend may not, shows it by a symbol that no
        vertebrate has.
        """
        names, articles = self._names, self._names.articles[listings.names]
        written = (listings.matches == Match.AS_WRITTEN) & ~listings.case_clash
        is_symbol = written & (listings.sources <= Source.LOCUS_TAG) & ~IS_VERTEBRATE[organisms]
        of_vertebrate = written & IS_VERTEBRATE[organisms] & (listings.sources < Source.LEARNT)
        telling = is_symbol & (names.tagged > 0)[listings.names]
        telling &= ~np.isin(listings.names, listings.names[of_vertebrate])
        shown = np.zeros(self.all_cues.shape, bool)
        shown[articles[telling], organisms[telling]] = True
        shown[np.ix_(((self.studied_cues > 0) & ~_IS_MICROBE).any(axis=1), ~_IS_MICROBE)] = False
        return np.asarray((self.all_cues[articles, organisms] > 0) | is_symbol & shown[articles, organisms])

    def options(
        self, listings: Listings, table: GeneTable, name_features: Features, chosen: Sequence[int]
    ) -> OrganismOptions:
        """The options of every name that has a listing. They are the `chosen` organisms, if a user chose some."""
        names, listed = self._names, distinct(listings.names)
        listings = listings.only(table.organisms[listings.genes] != NO_ORGANISM)
        organisms = table.organisms[listings.genes].astype(np.int64)
        if chosen:
            offered = np.isin(np.arange(len(ORGANISMS)), chosen) & ((self.all_cues > 0) | (len(chosen) < 3))
            own = np.isin(organisms, chosen)
        else:
            offered, articles = np.zeros(self.all_cues.shape, bool), np.flatnonzero(self.studied_cues.any(axis=1))
            most_named = np.argsort(-self.studied_cues[articles], axis=1, kind="stable")[:, :_OFFERED]
            articles = articles[:, None]
            offered[articles, most_named] = self.studied_cues[articles, most_named] > 0
            offered[:, [HUMAN, MOUSE]] = True
            own = self._brought(listings, organisms)
        name, organism = np.nonzero(offered[names.articles[listed]])
        pairs = distinct(np.append(pack_pairs(listed[name], organism), pack_pairs(listings.names[own], organisms[own])))
        name, organism = unpack_pairs(pairs)
        features = self._article_features(listings, organisms, names.articles[name], organism)
        rows = look_up_rows(pairs, np.arange(1, len(pairs) + 1), pack_pairs(listings.names, organisms))
        closeness = 20 - listings.sources - 2 * np.minimum(listings.matches, Match.BY_DEFINITION)
        for feature, values in (("listed", closeness), ("listed in its case", closeness * listings.same_case)):
            best = group_max(rows, values, len(pairs) + 1)[1:]
            features |= {feature: best, f"{feature} beside best": best - group_max(name, best, len(names))[name]}
        features["listed with marks"] = group_max(rows, listings.matches == Match.WITHOUT_MARKS, len(pairs) + 1)[1:]
        first_letters = np.array([ord(text[0]) * (len(text) > 1 and text[1].isupper()) for text in names.texts])
        features |= {f"starts with {each}": (first_letters[names.strings] == ord(each))[name] for each in "hm"}
        features |= {"is human": organism == HUMAN, "is mouse": organism == MOUSE, "kind": KIND_OF[organism]}
        features["article words"] = np.diff(names.batch.article_positions).clip(150, 3000)[names.articles[name]]
        features["is model organism"] = np.isin(organism, MODEL_ORGANISMS)
        features |= {feature: name_features[feature][name] for feature in _NAME_FEATURES}
        return OrganismOptions(name, organism, features | self._nearby(pairs))
