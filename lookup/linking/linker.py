"""The one decision for each name of an article: a gene, a family, a protein that we cannot identify, or no protein."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import best_of_each, equal_runs, group_max, pack_pairs, unpack_pairs
from protdex.indexer.native.types import F64, I64
from protdex.indexer.text.words import CASELESS_FROM
from protdex.lookup.genes.name_keys import Case
from protdex.lookup.genes.table import GeneTable, Product
from protdex.lookup.linking.evidence import Evidence
from protdex.lookup.linking.gene_choice import CLOSE, GeneOptions
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.model import LinkingModel
from protdex.lookup.linking.probabilities import NO_MAMMALS, probabilities_of
from protdex.lookup.linking.spans import Spans
from protdex.lookup.linking.verdict import FIRST_SET_ASIDE, Reason
from protdex.lookup.tagger.candidates import choose_apart
from protdex.lookup.tagger.token_features import TokenFeatures

# The confidence that a gene needs, in an article with few names and in one with many. The more names there are, the
# more of them fit some gene by chance, and the more evidence there would be for one that the article means.
_SURE_OF_GENE, _NAMES = (0.5, 0.75), (30, 70)
_SURE_OF_FAMILY = 0.2  # of a name that is a protein, and no one gene
_DOUBTED_OWN_NAME = 0.15  # a name of the user's own table counts unless it is less likely than this to be a protein
_COMMON_SPELLING = 60  # `corpus articles` for about one article in a hundred and fifty


class Verdicts(NamedTuple):
    """The verdict on each span of a batch, and the candidates of the names."""

    spans: Spans
    names: I64  # the number of each span's name, which is its spelling in its article
    genes: I64  # or families, or -1
    confidence: F64  # in the gene, if there is one, and otherwise that the name is a protein
    reasons: I64  # the number of a `Reason`
    options: GeneOptions
    probabilities: F64  # of each option

    @property
    def accepted(self) -> NDArray[np.bool_]:
        """Whether each span is a mention of a protein."""
        return self.reasons < FIRST_SET_ASIDE

    def _by_span(self, kept: NDArray[np.bool_]) -> tuple[I64, I64]:
        spans, rows = equal_runs(self.options.names[kept], self.names)
        return spans, self.options.groups[kept][rows]

    def counted_for(self, table: GeneTable) -> tuple[I64, I64]:
        """Each pair of a span and a group that it is a mention of.

        A family's name counts for the family also where it is taken for a member, or for a fly's or a yeast's gene.
        """
        linked, features = np.flatnonzero(self.genes >= 0), self.options.features
        case_fits = (features["same case"] > 0) | (features["length"] >= CASELESS_FROM) | (features["digits"] > 0)
        is_close = (features["closeness"] >= CLOSE) & (case_fits | (features["case"] != Case.UPPER))
        spans, families = self._by_span((features["product"] == Product.FAMILY) & is_close)
        genes, members = self.genes[spans], pack_pairs(table.arrays["families"], table.arrays["members"])
        fits = (genes < 0) | np.isin(pack_pairs(families, table.groups[genes]), members)
        fits |= np.isin(table.organisms[genes], NO_MAMMALS)
        fits &= self.accepted[spans]
        pairs = np.append(pack_pairs(linked, table.groups[self.genes[linked]]), pack_pairs(spans, families)[fits])
        return unpack_pairs(np.unique(pairs))

    def considered_for(self) -> tuple[I64, I64]:
        """Each pair of a span and a group that has its name, in an organism that it could be of."""
        features = self.options.features
        is_name = (features["closeness"] >= CLOSE) & (features["organism listed"] > 0.1) & (features["tagged"] > 0.3)
        return self._by_span(is_name & (features["same case"] > 0) | (features["is symbol in its case"] > 0))


def _likeliest(options: GeneOptions, probabilities: F64, among: NDArray[np.bool_], count: int) -> tuple[I64, F64]:
    """Each name's best option among some, or -1, and its probability."""
    numbers, best = np.flatnonzero(among), np.full(count, -1)
    chosen = numbers[best_of_each(options.names[numbers], probabilities[numbers])]
    best[options.names[chosen]] = chosen
    return best, np.append(probabilities, 0)[best]


def _reasons(
    evidence: Evidence, options: GeneOptions, chosen: I64, is_family: NDArray[np.bool_], is_protein: NDArray[np.bool_]
) -> I64:
    """The plainest piece of evidence that agrees with each verdict."""
    names, features, count = evidence.names, evidence.name_features, len(evidence.names)

    def of_chosen(feature: str) -> F64:
        return np.append(options.features[feature], 0)[chosen]

    linked, defined = chosen >= 0, features["is short form"] > 0
    in_definition = of_chosen("other half listed") + of_chosen("halves agree") > 0
    has_options, has_gene = (
        group_max(options.names, each, count) > 0
        for each in (options.groups >= 0, options.features["organism listed"] > 0.2)
    )
    cases = {
        Reason.DEFINED_OTHERWISE: ~is_protein & defined,
        Reason.ORDINARY_WORD: ~is_protein & (features["first token's english"] == 1),
        Reason.NOT_A_PROTEIN: ~is_protein,
        Reason.FAMILY: is_family,
        Reason.DEFINED: linked & (in_definition | (of_chosen("words in definition") > 0.5)),
        Reason.SYMBOL: linked & (of_chosen("is symbol") > 0),
        Reason.SUPPORTED: linked & (of_chosen("support") > 0.5),
        Reason.LIKELIEST: linked,
        Reason.UNLISTED: ~has_options,
        Reason.OTHER_ORGANISM: ~has_gene,
    }
    reasons = np.select(list(cases.values()), [each.number for each in cases], Reason.IN_DOUBT.number)
    return np.where(names.ruled_out < 0, reasons, names.ruled_out)


def _losers(verdicts: Verdicts, tokens: int) -> NDArray[np.bool_]:
    """The accepted spans that overlap a better one: one with a gene, and then a longer. A list counts as one."""
    spans, numbers = verdicts.spans, np.flatnonzero(verdicts.accepted)
    _, firsts, same = np.unique(
        pack_pairs(spans.firsts[numbers], spans.ends[numbers]), return_index=True, return_inverse=True
    )
    starts, ends = spans.firsts[numbers[firsts]], spans.ends[numbers[firsts]]
    ranks = starts - ends - tokens * group_max(same, verdicts.genes[numbers] >= 0, len(firsts))
    lost = np.zeros(len(spans.firsts), bool)
    lost[numbers] = ~choose_apart(starts, ends, ranks, np.zeros(tokens, np.uint8))[same]
    return lost


def decide(
    features: TokenFeatures,
    spans: Spans,
    known: KnownNames,
    model: LinkingModel,
    organisms: Sequence[int] = (),
    min_confidence: float = 0.5,
    *,
    nested: bool = False,
    trust_tagger: bool = False,
) -> Verdicts:
    """Judge the spans of a batch. With `trust_tagger` each is a protein, and only its gene is in question."""
    evidence = Evidence(features, spans, known, organisms, trust_tagger)
    names, count = evidence.names, len(evidence.names)
    options, probabilities, p_protein = probabilities_of(evidence, model)
    of_family = known.table.products[options.groups] == Product.FAMILY
    (gene, p_gene), (family, p_family) = (
        _likeliest(options, probabilities, each & (options.genes >= 0), count) for each in (~of_family, of_family)
    )
    is_protein = (p_protein >= min_confidence) | trust_tagger
    needed = np.interp(np.bincount(names.articles, names.tagged > 0.8)[names.articles], _NAMES, _SURE_OF_GENE)
    # A sure protein that is one gene's symbol, with no rival, is no chance fit. What doubt it has is of its organism.
    rivals = np.bincount(options.names, probabilities * ~of_family, count) - p_gene
    is_symbol = (np.append(options.features["is symbol"], 0)[gene] > 0) & (evidence.name_features["length"] > 3)
    needed[is_symbol & (p_protein > 0.9) & (rivals < 0.15)] = _SURE_OF_GENE[0]
    is_gene = (p_gene >= np.maximum(needed, min_confidence)) & (p_gene >= p_family)
    if known.shipped_groups is not None:
        # The user has said what these names mean. Only a definition, or an everyday use, speaks against that.
        contradicted = (evidence.name_features["is short form"] > 0) & (
            np.append(options.features["words in definition"], 0)[gene] == 0
        )
        plausible = (p_protein >= _DOUBTED_OWN_NAME) | (evidence.name_features["corpus articles"] < _COMMON_SPELLING)
        is_gene |= (gene >= 0) & plausible & ~(contradicted & (p_protein < 0.5))
        p_gene = np.where(is_gene, np.maximum(p_gene, min_confidence), p_gene)
    is_protein |= is_gene
    is_family = is_protein & ~is_gene & (p_family >= _SURE_OF_FAMILY)
    chosen = np.where(is_gene, gene, np.where(is_family, family, -1))
    reasons = _reasons(evidence, options, chosen, is_family, is_protein)
    genes = np.where(reasons < FIRST_SET_ASIDE, np.append(options.genes, -1)[chosen], -1)
    of_span, confidence = names.of_span, np.where(is_gene, p_gene, p_protein)
    by_span = genes[of_span], confidence[of_span], reasons[of_span]
    verdicts = Verdicts(names.spans, of_span, *by_span, options, probabilities)
    if not nested:
        lost = _losers(verdicts, len(features.tokens))
        verdicts.reasons[lost], verdicts.genes[lost] = Reason.INSIDE_LONGER.number, -1
    return verdicts
