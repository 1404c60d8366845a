"""Which gene a query stands for."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import best_of_each, group_max, look_up_rows, pack_pairs, pick_rows
from protdex.indexer.native.types import F64, I64
from protdex.lookup.genes.name_keys import Match, gene_key
from protdex.lookup.genes.organisms import BY_TAXON, HUMAN, MODEL_ORGANISMS, MOUSE, NO_ORGANISM, ORGANISMS, is_mammal
from protdex.lookup.genes.table import GeneTable, Listings, Product, Source
from protdex.lookup.linking.gene_choice import closeness_of
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.organism_choice import IS_VERTEBRATE
from protdex.lookup.linking.usage import MEANING_FACTS, name_hashes

# For pairs of a query's number and a group: in how many articles of an index that name means it, and any name does.
CountArticles = Callable[[I64, I64], tuple[I64, I64]]
_WITH_IDENTIFIER = re.compile(r".* \((\S+:\S+)\)")  # CDH1 (SGD:S000002971)
_QUERY_MATCHES = Match.AS_WRITTEN, Match.WITHOUT_DESCRIPTORS, Match.IN_ANY_ORDER
_IS_MAMMAL = np.array([each < len(ORGANISMS) and is_mammal(each) for each in range(NO_ORGANISM + 1)])
_WORM, _OF_WORM = BY_TAXON["6239"], re.compile(r"[a-z]{3,4}-\d+")  # unc-13, which the fly's gene is named after
_LONGEST_TAG = 4  # gold data leaves the identifier off loading controls too, and those have longer names
_USUAL = 3  # gold articles that make a meaning the usual one, if most agree


class Meaning(NamedTuple):
    """The gene or family that a query was taken for, if any, and all that it could mean, likeliest first."""

    gene: int | None
    candidates: list[int]


def _listings(queries: Sequence[str], known: KnownNames, organisms: Sequence[int]) -> Listings:
    """Each one's closest. A synonym in a little-studied organism counts only when that organism is asked for."""
    listings = known.listings(queries)
    its = known.table.organisms[listings.genes]
    well_known = np.isin(its, [*MODEL_ORGANISMS, *organisms, NO_ORGANISM]) | (listings.sources <= Source.LOCUS_TAG)
    usable = (well_known | (known.shipped_groups is not None)) & np.isin(listings.matches, _QUERY_MATCHES)
    # Proteins are often written with capitals of their own, as RelB is for RELB and FtsZ for ftsZ.
    is_symbol = (listings.sources == Source.SYMBOL) & (listings.matches == Match.AS_WRITTEN)
    is_symbol &= np.array([each[:1].isupper() for each in queries], bool)[listings.names]
    listings = listings.only(usable & (~listings.case_clash | is_symbol))
    closest = -group_max(listings.names, -listings.matches, len(queries), -len(Match))
    return listings.only(listings.matches == closest[listings.names])


def _shown_genes(table: GeneTable, listed: I64, is_own_name: NDArray[np.bool_], organisms: Sequence[int]) -> I64:
    """Of listed genes and their orthologs, those in a chosen organism or -1; or else the human ones of that symbol."""
    groups = table.groups[listed].astype(np.int64)
    if organisms:
        shown = np.where(np.isin(table.organisms[listed], [*organisms, NO_ORGANISM]), listed, -1)
        for each in organisms:
            shown = np.where(shown < 0, table.in_organism(groups, each), shown)
        return shown
    shown = np.where(_IS_MAMMAL[table.organisms[groups]], groups, listed)
    apart = np.flatnonzero(is_own_name & (shown != listed) & ~_IS_MAMMAL[table.organisms[listed]])
    symbols = zip(table.own_symbols(listed[apart]), table.own_symbols(groups[apart]), strict=True)
    apart = apart[np.array([own.upper() != human.upper() for own, human in symbols], bool)]
    shown[apart] = listed[apart]
    return shown


class _Rank(NamedTuple):
    """How well genes fit their queries. Each field counts only where those before it are equal."""

    has_gene: NDArray[np.bool_]  # in a chosen organism, if there is one
    chosen_symbol: NDArray[np.bool_]
    human_symbol: NDArray[np.bool_]  # in that very case
    family_name: NDArray[np.bool_]
    symbol_or_usual: NDArray[np.bool_]
    articles_by_name: I64
    articles: I64
    prior: F64


def _ranked(
    queries: Sequence[str], known: KnownNames, organisms: Sequence[int], count: CountArticles | None
) -> tuple[I64, I64, _Rank]:
    """Each query's number with a gene of each group that has it as a name, the best first, and their ranks."""
    table, listings = known.table, _listings(queries, known, organisms)
    names, its, groups = listings.names, table.organisms[listings.genes], table.groups[listings.genes].astype(np.int64)
    is_symbol, in_chosen = listings.sources == Source.SYMBOL, np.isin(its, organisms)
    is_exact = is_symbol & listings.same_case
    symbols = zip(table.own_symbols(listings.genes[is_exact]), names[is_exact].tolist(), strict=True)
    is_exact[is_exact.copy()] = [symbol == queries[name] for symbol, name in symbols]
    is_main = listings.sources <= Source.CURATED
    priors = groups if known.shipped_groups is None else known.shipped_groups[groups]
    uses = known.usage.of_meanings(name_hashes(queries)[names], priors)
    is_usual = (uses["gold count"] >= _USUAL) & (uses["gold share"] > 0.5)
    # The tables of other organisms have many stray synonyms, which count only if articles are known to use them.
    is_plain = is_main | in_chosen | (known.shipped_groups is not None)
    is_plain |= np.isin(its, [HUMAN, NO_ORGANISM]) & (listings.sources != Source.LEARNT)
    is_plain |= (uses["gold count"] > 0) | (uses["defined share"] > 0.5)
    # So does a symbol in another case, since TbpA is not the frog's tbp-a, and only if the query has no plain meaning.
    is_outranked = listings.case_clash & np.isin(names, names[is_plain & ~listings.case_clash])
    has_digit = np.array([not each.isalpha() for each in queries], bool)[names]
    is_plain &= ~listings.case_clash | (has_digit & (its == HUMAN))  # with a digit, case is free
    is_family = (table.products[listings.genes] == Product.FAMILY) & is_main
    is_family &= listings.same_case | (np.bincount(names, is_exact)[names] == 0)
    fame = np.log1p(GeneTable.shipped().articles[priors].astype(float) * (priors >= 0))
    prior = 3 * sum(uses[f"{fact} share"] for fact in MEANING_FACTS) + 0.4 * fame
    prior += 2 * is_symbol + is_main + listings.same_case
    preference = 100.0 * in_chosen + 20 * (is_exact | is_family) + 10 * is_plain + (its == HUMAN) - listings.sources
    rows = best_of_each(pairs := pack_pairs(names, groups), preference - 1000 * is_outranked)
    is_own_name = is_exact | (listings.sources == Source.LOCUS_TAG)
    is_own_name |= (listings.sources == Source.FULL_NAME) & ~np.isin(pairs, pairs[_IS_MAMMAL[its]])  # white, not parkin
    by_name, articles = count(names[rows], groups[rows]) if count else np.zeros((2, len(rows)), np.int64)
    listed = listings.genes[rows]
    genes = _shown_genes(table, listed, is_own_name[rows], organisms)
    signs = in_chosen & is_symbol, is_exact & (its == HUMAN), is_family, is_exact | is_usual
    rank = _Rank._make([genes >= 0, *(each[rows] for each in signs), by_name, articles, prior[rows]])
    genes = np.where(genes < 0, listed, genes)
    order = np.lexsort((genes, *rank[::-1], -names[rows]))[::-1]
    order = order[((is_plain[rows] | (by_name > 0)) & ~is_outranked[rows])[order]]
    return names[rows[order]], genes[order], pick_rows(rank, order)


def _are_tags(queries: Sequence[str], names: I64, genes: I64, known: KnownNames) -> NDArray[np.bool_]:
    """Whether each is a short synonym, such as RFP, that gold data mostly marks without giving it that gene."""
    table = known.table
    tags = np.array([len(each) <= _LONGEST_TAG and known.shipped_groups is None for each in queries], bool)[names]
    uses = known.usage.of_meanings(name_hashes(queries)[names], table.groups[genes].astype(np.int64))
    tags &= uses["gold otherwise"] > np.maximum(2 * _USUAL, 4 * uses["gold count"].astype(int))
    tags &= table.products[genes] != Product.FAMILY
    symbols = zip(table.own_symbols(genes[tags]), names[tags].tolist(), strict=True)
    tags[tags.copy()] = [gene_key(symbol) != gene_key(queries[name]) for symbol, name in symbols]
    return np.asarray(tags)


def home_organisms(names: Sequence[str], known: KnownNames, organisms: Sequence[int]) -> I64:
    """For each name that stands in no text, the organism that its spelling points to, or -1.

    Among chosen organisms, that is the one that lists it most closely. With none chosen, it is one that has it as a
    main name, unless a vertebrate or a family does too, or articles are known to use it for a vertebrate's gene.
    """
    table, listings, homes = known.table, known.listings(names), np.full(len(names), -1)
    listings = listings.only((listings.matches == Match.AS_WRITTEN) & ~listings.case_clash)
    its, groups = table.organisms[listings.genes], table.groups[listings.genes].astype(np.int64)
    uses = known.usage.of_meanings(name_hashes(names)[listings.names], groups)
    if organisms:
        usable = np.isin(its, organisms)
    else:
        is_main, is_model = listings.sources <= Source.CURATED, np.isin(its, [*MODEL_ORGANISMS, NO_ORGANISM])
        is_near = is_model & np.isin(its, [*np.flatnonzero(IS_VERTEBRATE), NO_ORGANISM])
        is_used = (uses["gold count"] > 0) | (uses["defined count"] > 0)
        is_used |= (uses["supported count"] > 0) & listings.same_case & np.isin(its, [HUMAN, MOUSE])
        is_used &= listings.sources != Source.LEARNT
        is_own = is_main & (listings.same_case | np.isin(its, [HUMAN, MOUSE, NO_ORGANISM]))
        usable = is_main & ~is_near & ~np.isin(listings.names, listings.names[is_near & (is_own | is_used)])
        usable &= listings.extra_breaks == 0  # SCC1 is not the worm's scc-1
        usable &= is_model | ~np.isin(listings.names, listings.names[is_model])
    # Case tells little among chosen organisms, as yeast's CDH1 makes Cdh1.
    closeness = closeness_of(listings._replace(same_case=listings.same_case & (not organisms)))
    closeness += 0.5 * (its == _WORM) * np.array([bool(_OF_WORM.fullmatch(each)) for each in names])[listings.names]
    articles = look_up_rows(known.usage.genes, known.usage.gene_articles, groups.astype(np.uint32))
    # A tie goes to the name's usual meaning, then to the gene in most articles, then to the first organism.
    preference = closeness + sum(uses[f"{fact} share"] for fact in MEANING_FACTS) / 20 + articles / 1e5 - its / 1e8
    best = np.flatnonzero(usable)[best_of_each(listings.names[usable], preference[usable])]
    homes[listings.names[best]] = its[best]
    return homes


def _identifier(query: str) -> str:
    bracketed = query.endswith(")") and _WITH_IDENTIFIER.fullmatch(query)
    return bracketed[1] if bracketed else query


def identified_by(query: str, table: GeneTable) -> list[int]:
    """The genes that a query gives by an identifier, alone or in brackets after a name."""
    return table.identified(_identifier(query))


def resolve(
    queries: Sequence[str], known: KnownNames, organisms: Sequence[int] = (), count: CountArticles | None = None
) -> list[Meaning]:
    """What each of some names or identifiers means.

    The chosen organisms decide first, then an approved symbol in that very case, then the index, then how well known
    a gene is. A name that is mostly a tag or a tool stands for no gene.
    """
    table = known.table
    names, genes, rank = _ranked(queries, known, organisms, count)
    is_clear = np.ones(len(names), bool)  # ahead of the next
    is_clear[:-1] = np.any([each[:-1] != each[1:] for each in (names, *rank[:-1])], axis=0)
    is_clear[:-1] |= rank.prior[:-1] >= rank.prior[1:] + 1
    are_genes = np.bincount(names, ~_are_tags(queries, names, genes, known), len(queries)).tolist()
    starts, ranked, clear = names.searchsorted(np.arange(len(queries) + 1)).tolist(), genes.tolist(), is_clear.tolist()
    meanings = [
        Meaning(ranked[start] if clear[start] else None, ranked[start:end]) if is_gene else Meaning(None, [])
        for is_gene, start, end in zip(are_genes, starts, starts[1:], strict=False)
    ]
    for number in np.flatnonzero(table.may_be_identifiers(map(_identifier, queries))).tolist():
        if its := identified_by(queries[number], table):
            meanings[number] = Meaning(its[0] if len(set(table.groups[its].tolist())) == 1 else None, its)
    return meanings
