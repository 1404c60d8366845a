"""Which articles mention a protein, and in which sentences."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.article import SECTIONS, Article, Section
from protdex.indexer.errors import ProtdexError
from protdex.indexer.native.ranges import pack_pairs, range_of, unpack_pairs
from protdex.indexer.native.types import I64
from protdex.indexer.pool import Workers
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.words import query_keys
from protdex.lookup.genes.dictionary import Dictionary
from protdex.lookup.genes.dictionary_files import Gene
from protdex.lookup.genes.species import species_bits
from protdex.lookup.mentions.form_index import FormIndex, form_indexes
from protdex.lookup.mentions.query_names import Meaning, Resolver
from protdex.lookup.search.excerpts import SentenceHit, sentences_of
from protdex.lookup.search.hits import Hit, hits, ranked
from protdex.lookup.search.occurrences import Occurrences, protein_occurrences, strict_occurrences
from protdex.lookup.search.recent import remembered


class SearchOptions(TypedDict, total=False):
    """The keywords of a search. docs/searching.md says what each does."""

    strict: bool
    family: bool
    dictionary: Dictionary | None
    without: Sequence[str]
    only_forms: Sequence[str]
    also: Sequence[str]
    lacking: Sequence[str]
    where: str | None
    same_sentence: bool
    sections: Sequence[Section]
    from_year: int | None
    to_year: int | None
    species: Sequence[str]
    added_since: datetime.date | None
    workers: Workers


class FormCount(NamedTuple):
    """One strict phrase that a search counted. Its words of six characters or more are in lower case."""

    query: str
    form: str
    articles: int
    mentions: int


def _listed(values: Sequence[str] | None) -> Sequence[str]:
    return [values] if isinstance(values, str) else values or ()


@dataclass(frozen=True)
class Search:
    """The answer to one query on one commit of an index. Each part is worked out when it is first read."""

    snapshot: Snapshot
    query: str
    options: SearchOptions

    def __post_init__(self) -> None:
        query_keys(self.query)
        if unknown := self.options.keys() - SearchOptions.__annotations__.keys():
            raise TypeError(f"a search has no option {min(unknown)!r}")

    @cached_property
    def workers(self) -> Workers:
        """The workers for what an index's first protein searches must work out."""
        return self.options.get("workers") or Workers()

    @cached_property
    def form_indexes(self) -> list[FormIndex]:
        """The form index of each segment."""
        return form_indexes(self.snapshot, self.workers)

    @cached_property
    def resolver(self) -> Resolver:
        """The resolver of the user's dictionary, or of the shipped tables."""
        dictionary = self.options.get("dictionary")
        if dictionary is not None and dictionary.thesaurus is None:
            raise ProtdexError(
                "That dictionary does not say which names are synonyms. Add an `id` or a `symbol` column."
            )
        return Resolver.of(dictionary.thesaurus if dictionary else None)

    @cached_property
    def meaning(self) -> Meaning:
        """The query's gene and names."""
        if self.options.get("strict"):
            return Meaning(None, [], [])
        return self.resolver.resolve(self.query, self.form_indexes, self.options.get("family", False))

    @property
    def gene(self) -> Gene | None:
        """The gene or family that the query was taken for."""
        return None if self.meaning.gene is None else self.resolver.thesaurus.gene(self.meaning.gene)

    @property
    def candidates(self) -> list[Gene]:
        """Every gene that has the query as a name, likeliest first. With several and no `gene`, it has no synonyms."""
        return [self.resolver.thesaurus.gene(number) for number in self.meaning.candidates]

    def _articles(self, index_positions: I64) -> I64:
        return range_of(self.snapshot.article_starts, index_positions)

    def _wanted_articles(self) -> NDArray[np.bool_]:
        options, wanted = self.options, np.ones(self.snapshot.size, bool)
        if options.get("from_year") or options.get("to_year"):
            years = self.snapshot.numbers("year")
            wanted &= (years >= (options.get("from_year") or 1)) & (
                years <= (options.get("to_year") or datetime.MAXYEAR)
            )
        if since := options.get("added_since"):
            moment = (
                since if isinstance(since, datetime.datetime) else datetime.datetime.combine(since, datetime.time())
            )
            seconds = moment.timestamp() if moment.year > 1970 else 0  # the system's clock goes back no further
            wanted &= self.snapshot.numbers("added_ns") / 1e9 >= seconds
        if bits := species_bits(*_listed(options.get("species"))):
            wanted &= (
                np.concatenate([np.empty(0, np.int64), *(each.arrays["species"] for each in self.form_indexes)]) & bits
                > 0
            )
        return wanted

    def _filtered(self, found: Occurrences) -> Occurrences:
        """The occurrences that pass the filters on articles, sections and contexts."""
        found = found.only(self._wanted_articles()[self._articles(found.index_positions)])
        if sections := _listed(self.options.get("sections")):
            if unknown := set(sections).difference(SECTIONS):
                raise ProtdexError(f"{min(unknown)!r} is not a section. Use {', '.join(SECTIONS)}.")
            kinds, arrays = (
                np.zeros(len(found.index_positions), int),
                {each.segment: each.arrays for each in self.form_indexes},
            )
            for segment, run, positions in self.snapshot.by_segment(found.index_positions):
                kinds[run] = arrays[segment]["sections"][range_of(arrays[segment]["section_positions"], positions)]
            found = found.only(np.array([each in sections for each in SECTIONS])[kinds])
        for phrase in _listed(self.options.get("without")):
            found = found.only(~found.overlapping(strict_occurrences(self.snapshot, phrase)))
        return found

    @cached_property
    def _unconditional(self) -> tuple[Occurrences, Occurrences]:
        """What counts before other proteins are asked for, and what was set aside."""
        if self.options.get("strict"):
            found = self._filtered(strict_occurrences(self.snapshot, self.query))
            return found, found.only(np.empty(0, int))
        found, aside = remembered(
            self.snapshot,
            (self.resolver, self.query, bool(self.options.get("family"))),
            lambda: protein_occurrences(
                self.snapshot, self.resolver, self.form_indexes, self.meaning.names, self.workers
            ),
        )
        return self._filtered(found).apart(), self._filtered(aside)

    def _occurrences_of(self, names: Sequence[str] | None) -> list[Occurrences]:
        """The occurrences of other proteins, under the same options."""
        return [replace(self, query=name)._unconditional[0] for name in _listed(names)]

    @cached_property
    def _others(self) -> list[Occurrences]:
        return self._occurrences_of(self.options.get("also"))

    def _with_conditions(self, found: Occurrences) -> Occurrences:
        unit = self.snapshot.sentence_starts if self.options.get("same_sentence") else self._articles
        conditions = [(each.index_positions, True) for each in self._others]
        conditions += [(each.index_positions, False) for each in self._occurrences_of(self.options.get("lacking"))]
        if where := self.options.get("where"):
            from protdex.indexer.store.queries import matching_sentences

            conditions.append((matching_sentences(self.snapshot, where), True))
        for index_positions, wanted in conditions:
            found = found.only(np.isin(unit(found.index_positions), unit(index_positions)) == wanted)
        return found

    @cached_property
    def _every_form(self) -> Occurrences:
        return self._with_conditions(self._unconditional[0])

    @cached_property
    def occurrences(self) -> Occurrences:
        """The mentions that count."""
        found, forms = self._every_form, _listed(self.options.get("only_forms"))
        return found.only(np.array([form in forms for form in found.forms], bool)[found.codes]) if forms else found

    @cached_property
    def ranking(self) -> tuple[I64, I64]:
        """The articles' numbers, most mentions first, and their mentions."""
        return ranked(*np.unique(self._articles(self.occurrences.index_positions), return_counts=True))

    def __len__(self) -> int:
        return len(self.ranking[0])

    def hits(self, part: slice = slice(None)) -> list[Hit]:
        """The articles as rows, or one page of them."""
        return hits(self.snapshot, self.query, self.ranking[0][part], self.ranking[1][part])

    @property
    def set_aside(self) -> int:
        """How many articles have only forms that are something else there."""
        found, aside = self._unconditional
        return len(np.setdiff1d(self._articles(aside.index_positions), self._articles(found.index_positions)))

    def forms(self) -> list[FormCount]:
        """Each form, in the most articles first. `only_forms` leaves these as they are."""
        found = self._every_form
        pairs = np.unique(pack_pairs(found.codes, self._articles(found.index_positions)))
        articles, mentions = (
            np.bincount(codes, minlength=len(found.forms)).tolist() for codes in (unpack_pairs(pairs)[0], found.codes)
        )
        rows = [FormCount(self.query, *row) for row in zip(found.forms, articles, mentions, strict=True) if row[1]]
        return sorted(rows, key=lambda row: (-row.articles, -row.mentions, row.form))

    def years(self) -> dict[int, int]:
        """The number of articles from each year that is known."""
        years, counts = np.unique(self.snapshot.numbers("year")[self.ranking[0]], return_counts=True)
        return {year: count for year, count in zip(years.tolist(), counts.tolist(), strict=True) if year}

    def hit_years(self, part: slice = slice(None)) -> list[int | None]:
        """The year of each of `hits`, where it is known."""
        return [year or None for year in self.snapshot.numbers("year")[self.ranking[0][part]].tolist()]

    @property
    def mentions(self) -> int:
        """How many mentions there are in all."""
        return len(self.occurrences.index_positions)

    def excerpts(self, part: slice = slice(None), most: int | None = 1) -> Iterator[tuple[Hit, list[SentenceHit]]]:
        """Each hit with its first few sentences, or with all of them."""
        sentences = sentences_of(self.snapshot, self.query, self.occurrences, self.ranking[0][part], self._others, most)
        return zip(self.hits(part), sentences, strict=True)

    def sentences(self) -> Iterator[SentenceHit]:
        """Every sentence with a mention, with the articles in the order of `hits`."""
        return (sentence for _, its in self.excerpts(most=None) for sentence in its)

    def spans(self, article: Article) -> list[tuple[int, int]]:
        """The start and end of each mention in one of the index's articles."""
        ids, sources = (self.snapshot.texts(column)[self.ranking[0]] for column in ("id", "source"))
        ranks = np.flatnonzero((ids == article.id) & (sources == article.source)).tolist()[:1]
        found = (its for rank in ranks for _, its in self.excerpts(slice(rank, rank + 1), None))
        return [span for its in found for sentence in its for span in sentence.marks]
