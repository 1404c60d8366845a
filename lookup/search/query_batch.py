"""Searching for many queries at once, since each step costs little more for a thousand than for one."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.errors import ProtdexError
from protdex.indexer.lazy import lazy
from protdex.indexer.native.ranges import pack_pairs, run_starts, unpack_pairs
from protdex.indexer.native.types import I64
from protdex.indexer.pool import Workers
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.words import query_keys
from protdex.lookup.corrections.meanings import ArticleIds, CorrectedNames
from protdex.lookup.corrections.table import Corrections
from protdex.lookup.genes.dictionary import gene_table
from protdex.lookup.genes.organisms import NO_ORGANISM, organisms_named
from protdex.lookup.linking.known import KnownNames
from protdex.lookup.linking.queries import Meaning
from protdex.lookup.linking.usage import name_hashes
from protdex.lookup.linking.verdict import Reason
from protdex.lookup.mentions.role_names import ROLES
from protdex.lookup.search import filters
from protdex.lookup.search.by_symbol import identifiers_of
from protdex.lookup.search.excerpts import Identify, SentenceHit, as_written, sentences_of
from protdex.lookup.search.filters import SearchOptions, as_list
from protdex.lookup.search.hits import NO_GENE, Hit, hits
from protdex.lookup.search.meanings import QueryNames
from protdex.lookup.search.occurrences import Occurrences, spelled_occurrences, stored_occurrences, strict_occurrences
from protdex.lookup.search.ranking import ORDERS, Ranking, prominence_in, rank, role_numbers
from protdex.lookup.search.recent import remembered
from protdex.lookup.stored.form_index import FormIndex, form_indexes
from protdex.lookup.stored.index_mentions import IndexMentions, PostedRows
from protdex.lookup.stored.opening import index_mentions


class QueryBatch:
    """Some queries under the same options, on one commit of an index. Each part is worked out when it is first read.

    A query goes by its number among them.
    """

    def __init__(self, snapshot: Snapshot, queries: Sequence[str], options: SearchOptions) -> None:
        self.snapshot, self.queries, self.options = snapshot, queries, options
        for query in queries:
            if not any(map(str.isalnum, query)):
                query_keys(query)
        if unknown := options.keys() - SearchOptions.__annotations__.keys():
            raise TypeError(f"a search has no option {min(unknown)!r}")
        if (sort := options.get("sort")) and sort not in ORDERS:
            raise ProtdexError(f"{sort!r} is not an order. Use {', '.join(ORDERS)}.")
        self.is_strict = bool(options.get("strict"))
        if self.is_strict and options.get("roles"):
            raise ProtdexError("A strict search knows no genes, and so no roles. Leave out --strict or --role.")

    @lazy
    def _workers(self) -> Workers:
        """The workers that tag the articles of an index that lacks their mentions."""
        return self.options.get("workers") or Workers()

    @lazy
    def known(self) -> KnownNames:
        """The genes of the user's dictionary, or the shipped ones."""
        return KnownNames.of(gene_table(self.options.get("dictionary")))

    @lazy
    def _corrections(self) -> Corrections:
        corrections = self.options.get("corrections") or Corrections()
        assert isinstance(corrections, Corrections), "an index reads the file, and adds its own"
        return corrections

    @lazy
    def _corrected(self) -> CorrectedNames | None:
        return CorrectedNames.of(self._corrections, self.known.table)

    @lazy
    def mentions(self) -> IndexMentions:
        """The index's mentions."""
        return index_mentions(self.snapshot, self.known.table, self._corrections, self._workers)

    @lazy
    def _form_indexes(self) -> list[FormIndex]:
        return form_indexes(self.snapshot, self._workers)

    @lazy
    def _organisms(self) -> list[int]:
        return organisms_named(self.options.get("species"))

    @lazy
    def _names(self) -> QueryNames:
        return QueryNames(self.queries, self.mentions)

    @lazy
    def meanings(self) -> list[Meaning]:
        """Each query's gene, and the others that it could mean."""
        if self.is_strict:
            return [Meaning(None, [])] * len(self.queries)
        return self._names.meanings(self.known, self._organisms, self._corrected)

    @lazy
    def _has_gene(self) -> NDArray[np.bool_]:
        return np.array([each.gene is not None for each in self.meanings], bool)

    @lazy
    def _is_known(self) -> NDArray[np.bool_]:
        """Whether each query is a name of any gene."""
        return np.array([bool(each.candidates) for each in self.meanings], bool)

    @lazy
    def groups(self) -> tuple[I64, I64]:
        """Each pair of a query and a group of orthologs, or a family, that counts as it."""
        table, with_members = self.known.table, self.options.get("family")
        pairs = [
            (query, each)
            for query, (gene, _) in enumerate(self.meanings)
            if gene is not None
            for each in (gene, *(table.members(gene) if with_members else ()))
        ]
        queries, genes = np.array(pairs, np.int64).reshape(-1, 2).T
        return unpack_pairs(np.unique(pack_pairs(queries, table.groups[genes])))

    @lazy
    def identify(self) -> Identify:
        """What gives the identifiers and the taxon of a gene's number."""
        return (lambda _: NO_GENE) if self.is_strict else partial(identifiers_of, self.known.table)

    def _spelled(self, query: int) -> Occurrences:
        snapshot, name = self.snapshot, self.queries[query]

        def work() -> Occurrences:
            return as_written(snapshot, spelled_occurrences(snapshot, self._form_indexes, name, KnownNames.shipped()))

        found = remembered(snapshot, name, work)
        if (names := self._corrected) and (key := name_hashes([name]))[0] in names.hashes:
            ids = ArticleIds.of(snapshot)
            numbers = names.applying(key.repeat(len(found.codes)), found.codes, found.form, found.articles, ids)
            found = found.only(~names.drops[numbers])
        return found._replace(queries=found.queries + query)

    def _by_own_name(self, wanted: NDArray[np.bool_]) -> PostedRows:
        named = self._names.as_proteins
        return named.only(wanted[named.queries])

    @lazy
    def _unfiltered(self) -> Occurrences:
        if self.is_strict:
            return strict_occurrences(self.snapshot, self.queries)
        queries, groups = self.groups
        rows = self.mentions.counted_for(groups, queries).joined(self._by_own_name(self._is_known & ~self._has_gene))
        spelled = map(self._spelled, np.flatnonzero(~self._is_known).tolist())
        return Occurrences.joined([stored_occurrences(self.mentions, rows), *spelled])

    @lazy
    def article_organisms(self) -> tuple[I64, I64]:
        """Each pair of an article and an organism that it is about."""
        return filters.article_organisms(self.snapshot, self._form_indexes)

    def organisms_of(self, found: Occurrences) -> I64:
        """The organism of each occurrence's gene, or `NO_ORGANISM`."""
        its = np.full(len(found.genes), NO_ORGANISM)
        if (linked := found.genes >= 0).any():
            its[linked] = self.known.table.organisms[found.genes[linked]]
        return its

    def filtered(self, found: Occurrences) -> Occurrences:
        """The occurrences that pass the filters on articles, organisms, sections and contexts."""
        snapshot = self.snapshot
        if not (in_time := filters.by_date(snapshot, self.options)).all():
            found = found.only(in_time[found.articles])
        if self._organisms:
            # A gene is of an organism. Anything else is of those that its article is about.
            (articles, organisms), its = self.article_organisms, self.organisms_of(found)
            about = np.isin(found.articles, articles[np.isin(organisms, self._organisms)])
            found = found.only(np.where(its == NO_ORGANISM, about, np.isin(its, self._organisms)))
        if sections := as_list(self.options.get("sections")):
            found = found.only(filters.in_sections(snapshot, self._form_indexes, found, sections))
        for phrase in as_list(self.options.get("without")):
            query_keys(phrase)
            found = found.only(~found.overlapping(strict_occurrences(snapshot, [phrase])))
        return found

    @lazy
    def unconditional(self) -> Occurrences:
        """What counts before other proteins are asked for."""
        return self.filtered(self._unfiltered).distinct()

    @lazy
    def _judged(self) -> Occurrences:
        """The mentions that give the queries their roles. A name of no known gene has those where it is a protein."""
        found = self.unconditional
        if self.is_strict or self._is_known.all():
            return found
        named = stored_occurrences(self.mentions, self._by_own_name(~self._is_known))
        return Occurrences.joined([found.only(self._is_known[found.queries]), named])

    def of_partners(self, names: Sequence[str]) -> "QueryBatch":
        """The search for genes that may be beside a query. Each is that gene, whatever the query is taken for."""
        return QueryBatch(self.snapshot, names, self.options | {"strict": False, "family": False})

    def _occurrences_of(self, names: Sequence[str] | None) -> list[Occurrences]:
        return [QueryBatch(self.snapshot, [name], self.options).unconditional for name in as_list(names)]

    @lazy
    def _also(self) -> list[Occurrences]:
        """The occurrences of each protein that must be there too."""
        return self._occurrences_of(self.options.get("also"))

    @lazy
    def _beside(self) -> list[Occurrences]:
        """The occurrences of each gene that must be in the same sentence."""
        return [self.of_partners([name]).unconditional for name in as_list(self.options.get("beside"))]

    @lazy
    def every_form(self) -> Occurrences:
        """The mentions that count, or would but for `only_forms`."""
        found, snapshot = self.unconditional, self.snapshot
        unit = snapshot.sentence_starts if self.options.get("same_sentence") else snapshot.article_numbers
        lacking = self._occurrences_of(self.options.get("lacking"))
        conditions = [(each.index_positions, unit, True) for each in self._also]
        conditions += [(each.index_positions, unit, False) for each in lacking]
        conditions += [(each.index_positions, snapshot.sentence_starts, True) for each in self._beside]
        if where := self.options.get("where"):
            from protdex.indexer.store.word_queries import matching_sentences

            conditions.append((matching_sentences(snapshot, where), unit, True))
        if roles := as_list(self.options.get("roles")):
            found = found.only(np.isin(prominence_in(self._judged, found.hits) >> 8, role_numbers(roles)))
        for index_positions, unit_of, wanted in conditions:
            found = found.only(np.isin(unit_of(found.index_positions), unit_of(index_positions)) == wanted)
        return found

    @lazy
    def occurrences(self) -> Occurrences:
        """The mentions that count."""
        found = self.every_form
        if not (forms := as_list(self.options.get("only_forms"))):
            return found
        return found.only(
            np.isin(found.codes, [code for code in set(found.codes.tolist()) if found.form(code) in forms])
        )

    @lazy
    def ranking(self) -> Ranking:
        """The hits, each query's in the order that was asked for."""
        return rank(self.snapshot, self.occurrences, self._judged, self.options.get("sort") or "mentions")

    @lazy
    def hit_starts(self) -> list[int]:
        """Where each query's hits start in `ranking`, and then the end of the last."""
        return list(self.ranking.queries.searchsorted(np.arange(len(self.queries) + 1)).tolist())

    def hits(self, ranking: Ranking) -> list[Hit]:
        """The rows for some of `ranking`."""
        queries = map(self.queries.__getitem__, ranking.queries.tolist())
        genes = map(self.identify, ranking.genes.tolist())
        roles = repeat("") if self.is_strict else map(ROLES.__getitem__, ranking.roles.tolist())
        return hits(self.snapshot, queries, ranking.articles.tolist(), ranking.mentions.tolist(), genes, roles)

    @lazy
    def every_hit(self) -> list[Hit]:
        """The rows for all of `ranking`."""
        return self.hits(self.ranking)

    @lazy
    def mention_counts(self) -> list[int]:
        """How many mentions each query has."""
        return list(np.diff(np.append(0, self.ranking.mentions.cumsum())[self.hit_starts]).tolist())

    @lazy
    def role_counts(self) -> list[list[int]]:
        """For each query, its number of hits in each of `ROLES`. A strict search knows none."""
        cells = self.ranking.queries * len(ROLES) + self.ranking.roles
        counts = np.bincount(cells, minlength=len(self.queries) * len(ROLES)) * (not self.is_strict)
        return list(counts.reshape(-1, len(ROLES)).tolist())

    def sentences(self, found: Occurrences, hits: I64, most: int | None) -> Iterator[list[SentenceHit]]:
        """For some pairs of a query and an article, the sentences with some of `occurrences`."""
        others = self._also + self._beside
        return sentences_of(self.snapshot, self.queries, found, hits, others, most, self.identify)

    @lazy
    def left_out(self) -> Occurrences:
        """For each query, one occurrence in each article that has its words or another of its names, and is no hit."""
        if self.is_strict:
            return self._unfiltered.only(slice(0))
        queries, groups = self.groups
        rows = self.mentions.considered_for(groups, queries).joined(self._by_own_name(self._is_known))
        named = self._names.rows
        rows = rows.joined(named.only(self.mentions.column("reasons", named) == Reason.DROPPED.number))
        hits = self._unfiltered.hits
        hits = hits[run_starts(hits)]
        judged = stored_occurrences(self.mentions, rows.only(~np.isin(pack_pairs(rows.queries, rows.articles), hits)))
        literal = strict_occurrences(self.snapshot, self.queries)
        judged, literal = (each.only(run_starts(each.hits)) for each in (judged, literal))
        literal = literal.only(self._is_known[literal.queries] & ~np.isin(literal.hits, np.append(hits, judged.hits)))
        return self.filtered(Occurrences.joined([judged, literal]))

    @lazy
    def left_out_counts(self) -> list[int]:
        """How many articles are left out for each query."""
        return list(np.bincount(self.left_out.queries, minlength=len(self.queries)).tolist())
