"""How good a mined catalog and dictionary are: precision by score (Shi and Campagne, Figure 2), and overlaps."""

import os
import random
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from protdex.indexer.article import Article
from protdex.indexer.errors import ProtdexError
from protdex.indexer.files.decoding import DEFAULT_ENCODING
from protdex.indexer.text.batch import batches
from protdex.indexer.text.strict_keys import strict_phrases
from protdex.lookup.genes.dictionary import Dictionary
from protdex.lookup.tables.files import file_text
from protdex.training.evaluation.judging import Phrase
from protdex.training.evaluation.predictions import by_id
from protdex.training.evaluation.scoring import percent
from protdex.training.gold.formats import PROTEIN, Document
from protdex.training.mining.parameters import ShiCampagne
from protdex.training.records import read_sheet

BUCKETS, PER_BUCKET = 10, 50


class SampledTerm(NamedTuple):
    """A row of the catalog, with `correct` left empty for y or n. `row` is text, which no spreadsheet changes."""

    article: str
    term: str
    correct: str
    score: float
    row: str


class Share(NamedTuple):
    """The share of some catalog rows or gold names that are right. `above` is the percentage of higher rows."""

    of: str
    percent: float
    right: int
    total: int
    lowest_score: float | None = None
    highest_score: float | None = None
    above: float | None = None


class Overlap(NamedTuple):
    """The share of a dictionary's distinct names that occur in a database's description lines."""

    percent: float
    matched: int
    names: int
    descriptions: int


def _is_protein(kind: str | None, score: float) -> bool:
    return kind == PROTEIN if kind else score > 0


def _proteins(catalog: str | os.PathLike[str]) -> list[SampledTerm]:
    """The rows whose class is protein, lowest score first. Where a catalog has no classes, that is Sc > 0."""
    rows = [
        SampledTerm(record.text("article"), record.text("term"), "", score, f"row{number}")
        for number, record in enumerate(read_sheet(catalog, ["article", "term", "score"]), 1)
        if _is_protein(record.cells.get("class"), score := record.number("score"))
    ]
    if not rows:
        raise ProtdexError(f"{catalog}: no term is a protein; mine more articles, or longer ones")
    return sorted(rows, key=lambda row: row.score)


def _buckets(rows: int, buckets: int) -> list[range]:
    if buckets < 1:
        raise ProtdexError(f"The number of buckets is {buckets}. Give 1 or more.")
    edges = [rows * number // buckets for number in range(buckets + 1)]
    return [range(start, end) for start, end in pairwise(edges) if start < end]


def sample_catalog(
    catalog: str | os.PathLike[str], buckets: int = BUCKETS, size: int = PER_BUCKET, seed: int = 0
) -> list[SampledTerm]:
    """From each of some equally full buckets of scores, a run of `size` rows at a random place."""
    rows, chance, sample = _proteins(catalog), random.Random(seed), []
    for bucket in _buckets(len(rows), buckets):
        start = chance.randint(0, max(len(bucket) - size, 0))
        sample += [rows[at] for at in bucket[start : start + size]]
    return sample


def _share(of: str, verdicts: Sequence[bool]) -> Share:
    return Share(of, round(percent(sum(verdicts), len(verdicts)), 2), sum(verdicts), len(verdicts))


def _by_score(rows: Sequence[SampledTerm], verdicts: Mapping[str, bool], buckets: int) -> list[Share]:
    shares = []
    runs = {f"bucket {number}": run for number, run in enumerate(_buckets(len(rows), buckets), 1)}
    for of, run in (runs | {"protein rows": range(len(rows))}).items():
        if judged := [at for at in run if rows[at].row in verdicts]:
            share = _share(of, [verdicts[rows[at].row] for at in judged])
            above = round(percent(len(rows) - judged[0], len(rows)), 2)
            shares.append(Share(*share[:4], rows[judged[0]].score, rows[judged[-1]].score, above))
    return shares


def judged_precision(
    catalog: str | os.PathLike[str],
    sheet: str | os.PathLike[str],
    buckets: int = BUCKETS,
    encoding: str = DEFAULT_ENCODING,
) -> list[Share]:
    """Precision in each bucket and in all, from a judged sample of this catalog."""
    rows, records = _proteins(catalog), read_sheet(sheet, ["term", "correct", "row"], encoding)
    verdicts = {record.text("row").lower(): record.verdict() for record in records}
    terms = {row.row: row.term for row in rows}
    # A spreadsheet turns a few terms into dates, so most must agree and not all.
    agreeing = sum(terms.get(record.text("row").lower()) == record.cells["term"] for record in records)
    if not verdicts.keys() <= terms.keys() or 2 * agreeing <= len(records):
        raise ProtdexError(f"{sheet}: it is not a sample of {catalog}; give the catalog that it was drawn from")
    return _by_score(rows, verdicts, buckets)


def _parts(phrase: Phrase) -> set[Phrase]:
    return {phrase[start:end] for end in range(len(phrase) + 1) for start in range(end)}


def gold_precision(
    catalog: str | os.PathLike[str],
    documents: Sequence[Document],
    buckets: int = BUCKETS,
    frequent: int = ShiCampagne.frequency,
) -> list[Share]:
    """As `judged_precision`, where a term is right if its words hold those of a gold name of its article.

    Two last rows say how many of the frequent gold names are a protein row's term, and how many are inside one.
    """
    names = {
        identifier: Counter(strict_phrases([document.text[span.start : span.end] for span in document.spans]))
        for identifier, document in by_id(documents).items()
    }
    rows = [row for row in _proteins(catalog) if row.article in names]
    if not rows:
        raise ProtdexError(f"{catalog}: it has no protein of a gold article; index what `evaluate texts` writes")
    verdicts, whole, held = {}, defaultdict(set), defaultdict[str, set[Phrase]](set)
    for row, term in zip(rows, strict_phrases([row.term for row in rows]), strict=True):
        verdicts[row.row] = not _parts(term).isdisjoint(names[row.article])
        whole[row.article].add(term)
        held[row.article] |= _parts(term)
    wanted = [(article, name) for article, its in names.items() for name, times in its.items() if times >= frequent]
    return [
        *_by_score(rows, verdicts, buckets),
        _share("frequent gold names that are a term", [name in whole[article] for article, name in wanted]),
        _share("frequent gold names inside a term", [name in held[article] for article, name in wanted]),
    ]


def _descriptions(path: Path) -> list[str]:
    text = file_text(path)
    if text.startswith("ID   "):
        return re.findall(r"(?m)^DE   .*?(?:Full|Short)=([^;{\n]+)", text)
    header, *rows = (line.split("\t") for line in text.splitlines() or [""])
    if "Protein names" not in header:
        raise ProtdexError(f"{path}: give UniProt's TSV with the column `Protein names`, or its text format")
    column = header.index("Protein names")
    return [row[column] for row in rows if len(row) > column]


def swissprot_overlap(dictionary: Dictionary, path: str | os.PathLike[str]) -> Overlap:
    """The names that the strict rule finds in a description line of a UniProt download."""
    descriptions = _descriptions(Path(path))
    matched: set[int] = set()
    for batch in batches(Article(each.encode(), str(path)) for each in descriptions):
        matched.update(dictionary.matches(batch, overlapping=True).names.tolist())
    names = len(set(strict_phrases(dictionary.names)) - {()})
    return Overlap(round(percent(len(matched), names), 2), len(matched), names, len(descriptions))
