"""The options of a search, and the articles and mentions that they leave."""

import datetime
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.article import SECTIONS, Section
from protdex.indexer.errors import ProtdexError
from protdex.indexer.native.ranges import range_of
from protdex.indexer.native.types import I64
from protdex.indexer.pool import Workers
from protdex.indexer.store.snapshot import Snapshot
from protdex.lookup.corrections.table import GivenCorrections
from protdex.lookup.genes.dictionary import Dictionary
from protdex.lookup.mentions.role_names import Role
from protdex.lookup.search.occurrences import Occurrences
from protdex.lookup.search.ranking import Order
from protdex.lookup.stored.form_index import FormIndex


class SearchOptions(TypedDict, total=False):
    """The keywords of a search. docs/searching.md says what each does."""

    strict: bool
    family: bool
    dictionary: Dictionary | None
    corrections: GivenCorrections
    without: Sequence[str]
    only_forms: Sequence[str]
    also: Sequence[str]
    lacking: Sequence[str]
    beside: Sequence[str]
    where: str | None
    same_sentence: bool
    sections: Sequence[Section]
    from_year: int | None
    to_year: int | None
    species: Sequence[str]
    roles: Sequence[Role]
    sort: Order
    added_since: datetime.date | None
    workers: Workers


# The options that can only take hits away, as the command line names them.
FILTERS = {
    "without": "--without",
    "only_forms": "the choice of forms",
    "also": "--and",
    "lacking": "--not",
    "beside": "--beside",
    "where": "--where",
    "sections": "--section",
    "from_year": "--year",
    "to_year": "--year",
    "species": "--species",
    "roles": "--role",
    "added_since": "--added-since",
}


def as_list(values: Sequence[str] | None) -> Sequence[str]:
    """An option that may be repeated. One string is one value."""
    return [values] if isinstance(values, str) else values or ()


def by_date(snapshot: Snapshot, options: SearchOptions) -> NDArray[np.bool_]:
    """Whether each article was published, and was indexed, when the options ask."""
    wanted = np.ones(snapshot.size, bool)
    if options.get("from_year") or options.get("to_year"):
        years = snapshot.numbers("year")
        wanted &= (years >= (options.get("from_year") or 1)) & (years <= (options.get("to_year") or datetime.MAXYEAR))
    if since := options.get("added_since"):
        moment = since if isinstance(since, datetime.datetime) else datetime.datetime.combine(since, datetime.time())
        seconds = moment.timestamp() if moment.year > 1970 else 0  # the system's clock goes back no further
        wanted &= snapshot.numbers("first_ns") / 1e9 >= seconds
    return wanted


def article_organisms(snapshot: Snapshot, form_indexes: Sequence[FormIndex]) -> tuple[I64, I64]:
    """Each pair of an article and an organism that it is about."""
    parts = zip(snapshot.bases, form_indexes, strict=False)
    pairs = (np.array([base + each.arrays["organism_rows"], each.arrays["organisms"]]) for base, each in parts)
    articles, organisms = np.concatenate([np.empty((2, 0), np.int64), *pairs], axis=1)
    return articles, organisms


def in_sections(
    snapshot: Snapshot, form_indexes: Sequence[FormIndex], found: Occurrences, sections: Sequence[str]
) -> NDArray[np.bool_]:
    """Whether each occurrence is in one of some kinds of section."""
    if unknown := set(sections).difference(SECTIONS):
        raise ProtdexError(f"{min(unknown)!r} is not a section. Use {', '.join(SECTIONS)}.")
    kinds = np.zeros(len(found.codes), int)
    arrays = {segment: each.arrays for segment, each in zip(snapshot.segments, form_indexes, strict=True)}
    for segment, run, positions in snapshot.by_segment(found.index_positions):
        kinds[run] = arrays[segment]["sections"][range_of(arrays[segment]["section_positions"], positions)]
    return np.asarray(np.array([each in sections for each in SECTIONS])[kinds])
