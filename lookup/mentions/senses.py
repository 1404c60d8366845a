"""What the tagger says of an index's articles. Each is tagged when a question first needs it, and then remembered."""

import re
import threading
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.article import Article
from protdex.indexer.native.ranges import range_of
from protdex.indexer.native.types import I64
from protdex.indexer.pool import Workers
from protdex.indexer.scan import scan_index
from protdex.indexer.segments.array_file import as_json, from_json
from protdex.indexer.segments.segment import Segment
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import Batch, batches
from protdex.lookup import shipped
from protdex.lookup.genes.thesaurus import Thesaurus, checksum
from protdex.lookup.mentions.caches import Arrays, read_cache, write_cache
from protdex.lookup.mentions.recogniser import Recogniser
from protdex.lookup.mentions.table import Found

# A long text has more ways than an abstract to use a doubtful form for something else, so it needs more confidence.
_WORDS, _NEEDED = (50, 400, 2500), (0.35, 0.4, 0.75)
_CODE = re.compile(r"[A-Z]\d+|[ACGTU]{3}")  # days, residues and codons need the most in any text
_LONG = 1000  # words
_TOPIC = 4  # mentions that make a name a subject of its article
_COLUMNS = {"starts": np.uint32, "ends": np.uint32, "genes": np.int32, "sure": np.bool_, "names": np.uint32}
_filling = threading.Lock()


def sense_tagger(thesaurus: Thesaurus) -> Recogniser:
    """The recogniser whose word decides a doubtful form."""
    from protdex.lookup.mentions.tagged import TaggerRecogniser
    from protdex.lookup.models import load_tagger

    return TaggerRecogniser(load_tagger(), _NEEDED[0], thesaurus)


def _beyond_doubt(batch: Batch, found: Found, starts: I64, ends: I64, genes: I64) -> NDArray[np.bool_]:
    """In a long text, one mention of the gene must be a word to itself, and beside another gene or often repeated.

    "ELISA KIT" and "APC-Cy7" are neither.
    """
    assert found.confidence is not None
    articles, sentences = range_of(batch.article_positions, starts), range_of(batch.sentence_positions, starts)
    lengths, confident = np.diff(batch.article_positions)[articles], found.confidence >= _NEEDED[-1]
    _, meanings, counts = np.unique(
        articles << 32 | np.where(genes >= 0, genes, found.codes + (1 << 30)), return_inverse=True, return_counts=True
    )
    word_starts, word_ends = batch.spans(starts, ends - starts)
    alone, known = (word_starts == found.starts) & (word_ends == found.ends), confident & (genes >= 0)
    close = (starts[1:] - ends[:-1] <= 1) & (sentences[1:] == sentences[:-1]) & (meanings[1:] != meanings[:-1])
    in_company = np.zeros(len(starts), bool)
    in_company[1:] = close & known[:-1]
    in_company[:-1] |= close & known[1:]
    telling = alone & (in_company | (confident & (counts[meanings] >= _TOPIC)) | (ends - starts > 1))
    coded = np.array([bool(_CODE.fullmatch(name)) for name in found.names], bool)[found.codes]
    enough = np.where(coded, confident, found.confidence >= np.interp(lengths, _WORDS, _NEEDED))
    return np.asarray(np.where(lengths < _LONG, enough, (np.bincount(meanings, telling) > 0)[meanings]))


def tagged_in(batch: Batch, tagging: Recogniser) -> tuple[dict[str, NDArray[Any]], Found]:
    """Each mention's first position, the one after its last, its gene, and whether it is beyond doubt."""
    found = tagging.find(batch)
    starts, ends = batch.positions(found.starts), batch.positions(found.ends, after=True)
    genes = tagging.genes(batch, found, tagging.species(batch))
    sure = _beyond_doubt(batch, found, starts, ends, genes)
    kept = sure | (np.asarray(found.confidence) >= 0.5)
    columns = {"starts": starts, "ends": ends, "genes": genes, "sure": sure}
    found = Found(found.starts[kept], found.ends[kept], found.codes[kept], found.names)
    return {name: column[kept] for name, column in columns.items()}, found


@dataclass(frozen=True)
class _Tag:
    """The job of tagging articles. Positions count from each article's first, and names are checksums."""

    tagging: Recogniser

    def __call__(self, articles: Iterable[Article]) -> tuple[list[I64], dict[int, str]]:
        tables, spellings = [], dict[int, str]()
        for batch in batches(articles):
            columns, found = tagged_in(batch, self.tagging)
            sums = list(map(checksum, found.names))
            spellings.update(zip(sums, found.names, strict=True))
            table, bounds = (
                np.array([*columns.values(), np.array(sums)[found.codes]], np.int64),
                np.searchsorted(found.starts, batch.article_bytes),
            )
            table[:2] -= batch.article_positions[range_of(batch.article_bytes, found.starts)]
            tables += np.split(table, bounds[1:-1], axis=1)
        return tables, spellings


class Senses:
    """A segment's tagged mentions, by position. `genes` are as `Linker.link` gives them."""

    def __init__(self, segment: Segment, arrays: Arrays) -> None:
        self.segment, self.arrays = segment, arrays
        self.derived: dict[str, Any] = {}  # what has been worked out from the arrays

    @cached_property
    def spellings(self) -> dict[int, str]:
        """Each name, by the checksum that stands for it."""
        return dict(from_json(self.arrays["spellings"]))


def _cache_name(thesaurus: Thesaurus) -> str:
    models = (path.stat().st_size for path in (shipped.MODELS["protein"], shipped.BACKGROUND))
    return f"senses4_{checksum(repr([*models, thesaurus.fingerprint])):x}"


def _nothing(segment: Segment) -> Arrays:
    arrays: dict[str, NDArray[Any]] = {name: np.empty(0, kind) for name, kind in _COLUMNS.items()}
    return arrays | {"done": np.zeros(len(segment), bool), "spellings": as_json([])}


def _fill(
    snapshot: Snapshot, segment_number: int, old: Senses, rows: I64, results: Iterable[tuple[list[I64], dict[int, str]]]
) -> Arrays:
    tables, spellings, segment = [], dict(old.spellings), snapshot.segments[segment_number]
    for its_tables, its_spellings in results:
        tables += its_tables
        spellings |= its_spellings
        if len(tables) == len(rows):
            break
    table = np.concatenate(tables, axis=1)
    table[:2] += segment.article_starts[rows].repeat([each.shape[1] for each in tables])
    merged = {
        name: np.append(old.arrays[name], column.astype(kind))
        for (name, kind), column in zip(_COLUMNS.items(), table, strict=True)
    }
    order, done = merged["starts"].argsort(kind="stable"), old.arrays["done"].copy()
    done[rows] = True
    return {name: column[order] for name, column in merged.items()} | {
        "done": done,
        "spellings": as_json(list(spellings.items())),
    }


def senses(snapshot: Snapshot, thesaurus: Thesaurus, numbers: I64, workers: Workers) -> list[Senses]:
    """The tagged mentions of every segment, after tagging any of some articles that has not been yet."""
    name = _cache_name(thesaurus)

    def current(segment: Segment) -> Senses:
        arrays, held = read_cache(segment, name), segment.derived.get(f"{name} open")
        if held is None or (arrays is not None and held.arrays is not arrays):
            held = segment.derived[f"{name} open"] = Senses(segment, arrays or _nothing(segment))
        return held

    def untagged() -> I64:
        done = np.concatenate([np.empty(0, bool), *(current(segment).arrays["done"] for segment in snapshot.segments)])
        return np.unique(numbers[~done[numbers]])

    if len(untagged()):
        with _filling:
            missing = untagged()
            results, segment_numbers = (
                scan_index(snapshot, _Tag(sense_tagger(thesaurus)), workers, missing),
                range_of(snapshot.bases, missing),
            )
            for segment_number in np.unique(segment_numbers).tolist():
                segment, rows = (
                    snapshot.segments[segment_number],
                    missing[segment_numbers == segment_number] - snapshot.bases[segment_number],
                )
                write_cache(segment, name, _fill(snapshot, segment_number, current(segment), rows, results))
            results.close()
    return [current(segment) for segment in snapshot.segments]


def genes_over(
    tagged: Mapping[str, NDArray[Any]], starts: NDArray[Any], ends: NDArray[Any]
) -> Iterator[tuple[I64, I64]]:
    """Which of some phrases a sure mention overlaps, and its gene; again for a second and a third, as in MDM2-p53."""
    firsts = np.searchsorted(tagged["ends"], starts.astype(tagged["ends"].dtype), side="right")
    for step in range(3):
        phrases = np.flatnonzero(firsts + step < len(tagged["starts"]))
        phrases = phrases[tagged["starts"][firsts[phrases] + step] < ends[phrases]]
        phrases = phrases[tagged["sure"][firsts[phrases] + step]]
        yield phrases, tagged["genes"][firsts[phrases] + step]
