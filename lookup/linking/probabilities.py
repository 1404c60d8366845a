"""How likely each meaning of a name is: what the models say, corrected where their training data cannot teach them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import group_max
from protdex.indexer.native.types import F64
from protdex.indexer.text.words import CASELESS_FROM
from protdex.lookup.genes.name_keys import Case
from protdex.lookup.genes.organisms import ORGANISMS, is_mammal
from protdex.lookup.genes.table import Product
from protdex.lookup.linking.evidence import Evidence
from protdex.lookup.linking.gene_choice import CLOSE, GeneOptions
from protdex.lookup.linking.model import LinkingModel
from protdex.lookup.linking.organism_choice import IS_OTHER_HOST, OrganismOptions
from protdex.lookup.linking.usage import SELDOM_TAGGED
from protdex.lookup.trees import Features

NO_MAMMALS = [number for number in range(len(ORGANISMS)) if not is_mammal(number)]
_OWN_NAME = 8  # the `closeness` of a main name as it is written
_DEFINED, _IN_CONTEXT = 0.97, 0.6  # the confidence that a definition gives, and that a plain context does
_STATED = 0.95  # and in the organism that a name's sentences give
# Scores of a context that is plainly a protein's: for a rare symbol, a long name, and a short one or an English word.
_FAIR, _TELLING, _VERY_TELLING = 1, 1.5, 2.8
_BEST_KNOWN = 2  # times the articles of its siblings, at which a gene is what their shared stem means
_RARE_SPELLING = 36  # `corpus articles` for about one article in five hundred


class Settled(NamedTuple):
    """What the articles' own definitions settle. That also labels examples for the models."""

    agreed: NDArray[np.bool_]  # of each option: both halves of a definition are names of it, and of no other as closely
    no_protein: NDArray[np.bool_]  # of each name: it stands for words that are nothing like those of a protein's name


def settled(name_features: Features, options: GeneOptions) -> Settled:
    """What the definitions settle."""
    of_gene, count = options.features, len(name_features["tagged"])
    # A short form that no table has is whatever its long form is.
    is_coined = (_best(options, of_gene["listings"]) == 0) & (of_gene["plainly defined"] > 0)
    is_coined &= (of_gene["other half listed"] >= _OWN_NAME) & (of_gene["organism listed"] > 0.5)
    agreement = np.where(is_coined, of_gene["other half listed"], of_gene["halves agree"]) * (
        of_gene["organism has gene"] > 0.3
    )
    agreement *= ~_stands_for_family(options) | (of_gene["other half listed"] >= _OWN_NAME)
    # Tables list fragments and diseases as synonyms, so a definition in synonyms must be of a protein to begin with.
    tagged = np.max([of_gene[each] for each in ("tagged", "long form tagged", "short form tagged")], axis=0)
    agreement *= (agreement >= _OWN_NAME) | (tagged > 0.3)
    agreed = (agreement >= CLOSE) & (agreement >= _best(options, agreement))
    may_agree = (of_gene["words in definition"] > 0.4) | (of_gene["other half listed"] > 0) | agreed
    may_agree |= (of_gene["product"] == Product.FAMILY) & (of_gene["long form tagged"] > 0)
    no_protein = (name_features["plainly defined"] > 0) & (group_max(options.names, may_agree, count) == 0)
    no_protein &= (name_features["long form tagged"] < 0.15) & (name_features["digits"] == 0)
    no_protein &= name_features["corpus tagged after this head"] <= SELDOM_TAGGED  # as after "rate", and not "factor"
    return Settled(agreed, no_protein)


def _best(options: GeneOptions, values: NDArray[Any]) -> F64:
    """For each option, the highest value among those of its name."""
    return group_max(options.names, values, len(options.names) and options.names[-1] + 1)[options.names]


def _total(options: GeneOptions | OrganismOptions, values: NDArray[Any]) -> F64:
    """For each option, the sum of the values of its name's options."""
    return np.bincount(options.names, values).astype(np.float64)[options.names]


def _is_named_family(options: GeneOptions) -> NDArray[np.bool_]:
    """Whether each option is a family that has the name, or the other half of its definition, as its own."""
    features = options.features
    is_own = np.maximum(features["closeness"], features["other half listed"]) >= _OWN_NAME
    return np.asarray(is_own & (features["product"] == Product.FAMILY))


def _stands_for_family(options: GeneOptions) -> NDArray[np.bool_]:
    """Whether each option is a gene that has a family's own name, such as GPCR, as a mere synonym."""
    features = options.features
    stands_in = (features["product"] != Product.FAMILY) & (_best(options, _is_named_family(options)) > 0)
    is_own = (features["is symbol"] > 0) | (features["gold count"] > 2)
    return np.asarray(stands_in & (features["closeness in its organism"] < np.where(is_own, CLOSE, _OWN_NAME - 0.5)))


def _with_families_kept(options: GeneOptions, likely: F64) -> F64:
    """Gold data gives a family's name to whichever members its article has. Users mean the family."""
    stands_in = _stands_for_family(options)
    gained = _is_named_family(options) * _best(options, likely * stands_in)
    return np.asarray(np.minimum(likely + gained, 1) * ~stands_in)


def _is_one_of_several(evidence: Evidence, options: GeneOptions, among: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Whether each of some options has as a synonym the stem that it shares with genes that are as well known.

    Such a name, as `presenilin` is, is a family's, though no table lists the family.
    """
    features, names, table = options.features, evidence.names, evidence.known.table
    among = among & (features["closeness in its organism"] < _OWN_NAME - 0.5) & (features["gold count"] <= 2)
    among &= (features["is symbol in its case"] == 0) | (features["closeness in human"] < _OWN_NAME)
    among &= ~np.isin(table.organisms[options.genes], NO_MAMMALS) & (features["product"] != Product.FAMILY)
    stems = [names.texts[each] for each in names.strings[options.names[among]].tolist()]
    siblings_of = evidence.known.siblings(stems)
    for option, group, stem in zip(np.flatnonzero(among).tolist(), options.groups[among].tolist(), stems, strict=True):
        siblings = siblings_of.get(stem, set())
        among[option] = (
            group in siblings and table.articles[group] < _BEST_KNOWN * table.articles[list(siblings - {group})].sum()
        )
    return among


def _with_plain_contexts(options: GeneOptions, likely: F64, is_distant: NDArray[np.bool_]) -> F64:
    """Gold data seldom marks a family, or has a word that names a fly's gene. Their contexts can speak for them."""
    features = options.features
    context = np.minimum(features["mean context against words"], features["mean context against abbreviations"])
    is_family = (features["product"] == Product.FAMILY) & (features["length"] > 2)
    is_word = is_distant & (features["case"] == Case.LOWER) & (features["length"] > 3)
    needed = np.where(is_family & (features["length"] >= CASELESS_FROM), _TELLING, _VERY_TELLING)
    is_told = (is_family | is_word) & (features["closeness"] >= _OWN_NAME) & (features["same case"] > 0)
    is_told |= is_family & (features["case"] == Case.MIXED) & (features["defined share"] > 0.5)
    is_told &= context >= needed
    # The tagger takes WAS for "was", though the corpus has no other use for it in capitals.
    is_symbol = (features["is symbol in its case"] > 0) & (features["case"] == Case.UPPER) & (features["length"] > 2)
    is_told |= is_symbol & (features["corpus articles"] < _RARE_SPELLING) & (context >= _FAIR)
    # The tagger's word is enough for a numbered name of several words that only one gene has, such as factor IX.
    is_sole = (features["candidates"] == 1) & (features["closeness in its organism"] > CLOSE)
    is_told |= is_sole & (features["spaces"] > 0) & (features["case"] >= Case.MIXED) & (features["tagged"] > 0.4)
    return np.asarray(np.maximum(likely, _IN_CONTEXT * (is_told & (_best(options, likely) < 0.5))))


def _with_stated_organisms(options: OrganismOptions, likely: F64) -> F64:
    """The examples have one organism for each article, and so cannot teach that a sentence may be about another.

    It is if it names one fly, yeast or plant just before the name, and that organism has the name or may have it.
    """
    features = options.features
    in_sentences = features["cue in sentence"] * IS_OTHER_HOST[options.organisms]
    is_stated = (in_sentences == 1) & (_total(options, in_sentences) == 1) & (features["last cue"] == 1)
    is_stated &= (features["listed"] > 0) | ~features["is model organism"]
    return np.where(_total(options, is_stated) > 0, _STATED * is_stated + (1 - _STATED) * likely, likely)


def probabilities_of(evidence: Evidence, model: LinkingModel) -> tuple[GeneOptions, F64, F64]:
    """The options of a batch's names, the probability of each, and the probability that each name is a protein."""
    of_organisms = _with_stated_organisms(evidence.organism_options, evidence.organism_probabilities(model.organism))
    options = evidence.gene_options(of_organisms)
    features, (agreed, no_protein) = options.features, settled(evidence.name_features, options)
    of_family = features["product"] == Product.FAMILY
    is_distant = np.isin(evidence.known.table.organisms[options.genes], NO_MAMMALS) & (features["same case"] > 0)
    is_distant &= (features["organism listed"] > 0.5) & (features["closeness in its organism"] > CLOSE + 1)
    is_distant &= _total(options, is_distant) == 1

    likely = _with_families_kept(options, model.gene.probabilities(features))
    likely = _with_plain_contexts(options, likely, is_distant) * (options.genes >= 0) * ~no_protein[options.names]
    likely *= ~_is_one_of_several(evidence, options, likely > 0.4)
    # The models still choose among the genes that a definition agrees with, and between those and a family.
    shares = (likely + 0.02) * agreed
    likely = np.where(_best(options, agreed) > 0, _DEFINED * shares / (_total(options, shares) + 1e-9), likely)
    # The families are those of mammals. A fly's one gene of that name is what a fly's article means.
    likely += is_distant * _best(options, likely * of_family)
    likely /= np.where(of_family, 1, np.maximum(_total(options, likely * ~of_family), 1))

    proteins = model.protein.probabilities(evidence.protein_features(options))
    proteins = np.where(no_protein, np.minimum(proteins, 1 - _DEFINED), proteins)
    return options, likely, np.maximum(proteins, group_max(options.names, likely, len(proteins)))
