"""Which articles mention a protein, and in which sentences."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, cast

import numpy as np

from protdex.indexer.article import Article, Section
from protdex.indexer.native.ranges import distinct, pack_pairs, pick_rows, unpack_pairs
from protdex.indexer.store.snapshot import Snapshot
from protdex.lookup.genes.gene import Gene
from protdex.lookup.linking.queries import Meaning
from protdex.lookup.linking.verdict import REASONS
from protdex.lookup.mentions.role_names import ROLES
from protdex.lookup.search.excerpts import SentenceHit, sentences_of
from protdex.lookup.search.filters import FILTERS, SearchOptions
from protdex.lookup.search.hits import Hit
from protdex.lookup.search.occurrences import MOST_QUERY_SEGMENTS, Occurrences
from protdex.lookup.search.query_batch import QueryBatch
from protdex.lookup.search.ranking import Ranking

_MOST_QUERIES = 8192  # in a batch
_QUERY_ARTICLES = 20_000_000  # a batch's queries times the index's articles, which bounds its memory


class FormCount(NamedTuple):
    """One spelling that a search counted, as articles write it."""

    query: str
    form: str
    articles: int
    mentions: int


class SetAside(NamedTuple):
    """An article that has a name of the query and is no hit, with one sentence and the reason."""

    query: str
    article: str
    form: str
    reason: str
    section: Section
    sentence: str
    source: str


class Alternative(NamedTuple):
    """A gene that the query is also a name of, or a member of its family, and how many articles have that gene."""

    gene: Gene
    organism: str
    articles: int


class Search:
    """The answer to one query on one commit of an index. Each part is worked out when it is first read."""

    def __init__(self, batch: QueryBatch, number: int = 0) -> None:
        self.batch, self.number = batch, number
        self.snapshot, self.query, self.options = batch.snapshot, batch.queries[number], batch.options

    def with_options(self, options: SearchOptions) -> "Search":
        """The search for the same query under other options."""
        return Search(QueryBatch(self.snapshot, [self.query], options))

    def without(self, *names: str) -> "Search":
        """The search for the same query without some of its options."""
        kept = {name: value for name, value in self.options.items() if name not in names}
        return self.with_options(cast(SearchOptions, kept))

    def is_for_same_gene(self, other: "Search") -> bool:
        """Whether another search's query was taken for the same gene, or for an ortholog."""
        groups, genes = self.batch.known.table.groups, (self.meaning.gene, other.meaning.gene)
        return len({-1 if gene is None else groups[gene] for gene in genes}) == 1

    def _own(self, found: Occurrences) -> Occurrences:
        return found.only(slice(*found.queries.searchsorted([self.number, self.number + 1])))

    @property
    def meaning(self) -> Meaning:
        """The query's gene, and the others that it could mean, by their numbers."""
        return self.batch.meanings[self.number]

    @property
    def gene(self) -> Gene | None:
        """The gene or family that the query was taken for."""
        return None if self.meaning.gene is None else self.batch.known.table.gene(self.meaning.gene)

    @property
    def organism(self) -> str:
        """The scientific name of that gene's organism, if it has one."""
        return "" if self.meaning.gene is None else self.batch.known.table.organism_name(self.meaning.gene)

    @property
    def candidates(self) -> list[Gene]:
        """Every gene that has the query as a name, likeliest first. With several and no `gene`, it has no synonyms."""
        return [self.batch.known.table.gene(number) for number in self.meaning.candidates]

    def _with_articles(self, genes: list[int]) -> list[Alternative]:
        if not genes:
            return []
        table = self.batch.known.table
        counts = self.batch.mentions.counted_for(table.groups[genes]).count_articles(len(genes)).tolist()
        rows = map(Alternative, map(table.gene, genes), map(table.organism_name, genes), counts)
        return sorted(rows, key=lambda row: -row.articles)

    def alternatives(self) -> list[Alternative]:
        """The candidates that the query was not taken for, with the most articles first."""
        return self._with_articles([gene for gene in self.meaning.candidates if gene != self.meaning.gene])

    def members(self) -> list[Alternative]:
        """The members of the family or complex that the query was taken for, with the most articles first."""
        return self._with_articles(
            [] if self.meaning.gene is None else self.batch.known.table.members(self.meaning.gene)
        )

    @property
    def occurrences(self) -> Occurrences:
        """The mentions that count."""
        return self._own(self.batch.occurrences)

    @property
    def ranking(self) -> Ranking:
        """The hits as arrays, in the order that was asked for."""
        return pick_rows(self.batch.ranking, slice(*self.batch.hit_starts[self.number : self.number + 2]))

    def __len__(self) -> int:
        return self.batch.hit_starts[self.number + 1] - self.batch.hit_starts[self.number]

    @property
    def mentions(self) -> int:
        """How many mentions there are in all."""
        return self.batch.mention_counts[self.number]

    def roles(self) -> dict[str, int]:
        """The number of articles in which the query has each role. A strict search knows none."""
        return dict(zip(ROLES, self.batch.role_counts[self.number], strict=True))

    def hits(self, part: slice = slice(None)) -> list[Hit]:
        """The articles as rows, or one page of them. Each has the gene that most of its mentions are."""
        if len(self.batch.queries) > 1:
            return self.batch.every_hit[slice(*self.batch.hit_starts[self.number : self.number + 2])][part]
        return self.batch.hits(pick_rows(self.ranking, part))

    def emptied_by(self) -> tuple[list[str], int]:
        """If filters left no hit, their names on the command line, and how many articles there are without them."""
        used = [name for name in FILTERS if self.options.get(name)]
        if len(self) or not used:
            return [], 0
        without = len(self.without(*used))
        return list(dict.fromkeys(FILTERS[name] for name in used if without)), without

    @property
    def set_aside(self) -> int:
        """How many articles have only forms that are something else there, or in doubt."""
        return self.batch.left_out_counts[self.number]

    def set_aside_articles(self, part: slice = slice(None)) -> Iterator[SetAside]:
        """Each of those articles, or one page of them, with a sentence and the reason."""
        found = self._own(self.batch.left_out).only(part)
        sentences = sentences_of(self.snapshot, self.batch.queries, found, found.hits, most=1)
        for (hit, *_), gene, reason in zip(sentences, found.genes.tolist(), found.reasons.tolist(), strict=True):
            why = REASONS[reason].value if reason >= 0 else "these words are not used as a protein's name here"
            if gene >= 0:
                table = self.batch.known.table
                organism = table.organism_name(gene)
                why = f"it is taken for {table.symbol(gene)}{f' ({organism})' if organism else ''}: {why}"
            form = "".join(hit.sentence[start - hit.start : end - hit.start] for start, end in hit.marks[:1])
            yield SetAside(self.query, hit.article, form, why, hit.section, hit.sentence, hit.source)

    def forms(self) -> list[FormCount]:
        """Each form, in the most articles first. `only_forms` leaves these as they are."""
        found, forms = self._own(self.batch.every_form), dict[str, int]()
        codes, which = np.unique(found.codes, return_inverse=True)
        numbers = np.array([forms.setdefault(found.form(code), len(forms)) for code in codes.tolist()], np.int64)[which]
        articles = np.bincount(unpack_pairs(distinct(pack_pairs(numbers, found.articles)))[0]).tolist()
        rows = [FormCount(self.query, *row) for row in zip(forms, articles, np.bincount(numbers).tolist(), strict=True)]
        return sorted(rows, key=lambda row: (-row.articles, -row.mentions, row.form))

    def years(self) -> dict[int, int]:
        """The number of articles from each year that is known."""
        years, counts = np.unique(self.snapshot.numbers("year")[self.ranking.articles], return_counts=True)
        return {year: count for year, count in zip(years.tolist(), counts.tolist(), strict=True) if year}

    def excerpts(self, part: slice = slice(None), most: int | None = 1) -> Iterator[tuple[Hit, list[SentenceHit]]]:
        """Each hit with the few sentences that say most, the best first, or with all of them in order."""
        ranking = pick_rows(self.ranking, part)
        sentences = self.batch.sentences(self.occurrences, pack_pairs(ranking.queries, ranking.articles), most)
        return zip(self.hits(part), sentences, strict=True)

    def sentences(self) -> Iterator[SentenceHit]:
        """Every sentence with a mention, with the articles in the order of `hits`."""
        return (sentence for _, its in self.excerpts(most=None) for sentence in its)

    def spans(self, article: Article) -> list[tuple[int, int]]:
        """The start and end of each mention in one of the index's articles. If it was set aside, that of the first."""
        snapshot = self.snapshot
        numbers = np.flatnonzero((snapshot.texts("id") == article.id) & (snapshot.texts("source") == article.source))
        hits = pack_pairs(np.array([self.number]), numbers[snapshot.shown[numbers]][:1])
        found = self.occurrences if np.isin(hits, self.occurrences.hits).any() else self._own(self.batch.left_out)
        sentences = sentences_of(snapshot, self.batch.queries, found, hits)
        return [span for its in sentences for sentence in its for span in sentence.marks]


def query_batches(snapshot: Snapshot, queries: Iterable[str], options: SearchOptions) -> Iterator[QueryBatch]:
    """Some queries in batches of a good size."""
    limits = _QUERY_ARTICLES // (snapshot.size + 1) + 1, MOST_QUERY_SEGMENTS // (len(snapshot.segments) + 1)
    rest, size = iter(queries), min(_MOST_QUERIES, *limits)
    return (QueryBatch(snapshot, its, options) for its in iter(lambda: list(islice(rest, size)), []))


def searches_of(batch: QueryBatch) -> list[Search]:
    """The answer to each query of a batch."""
    return [Search(batch, number) for number in range(len(batch.queries))]
