"""Running the pipeline over segments, and laying its verdicts out as `StoredMentions` reads them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.article import Article
from protdex.indexer.native.ranges import owners, pack_pairs, range_of
from protdex.indexer.native.types import I64
from protdex.indexer.pool import Workers
from protdex.indexer.scan import scan_index
from protdex.indexer.segments.segment import Segment
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import Batch, batches
from protdex.lookup.genes.table import GeneTable
from protdex.lookup.linking.usage import name_hashes
from protdex.lookup.linking.verdict import FIRST_SET_ASIDE
from protdex.lookup.mentions.pipeline import Pipeline
from protdex.lookup.mentions.role_features import proteins_of
from protdex.lookup.mentions.roles import RoleModel, Roles
from protdex.lookup.stored.hit_postings import hit_postings
from protdex.lookup.stored.layers import Arrays
from protdex.lookup.tagger.interface import Tagger

_TYPES = {
    **dict.fromkeys(("articles", "forms", "counts", "positions", "hashes"), np.uint32),
    **{"genes": np.int32, "reasons": np.uint8, "lengths": np.uint8, "skips": np.uint16, "sizes": np.uint16},
}
_POSTINGS = "counted", "considered"


class TaggedBatch(NamedTuple):
    """A batch's rows and mentions. Articles, forms, rows and positions count from the batch's first."""

    articles: int  # that end in it
    forms: list[str]
    arrays: dict[str, NDArray[Any]]


def as_stored(arrays: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """Arrays in the types that they are stored in."""
    return {name: each.astype(_TYPES.get(name, each.dtype)) for name, each in arrays.items()}


def placed(batch: Batch, starts: I64, stops: I64) -> dict[str, NDArray[Any]]:
    """The arrays that say where some mentions are: by words, and then by bytes from the first word's start."""
    positions = batch.positions(starts)
    lengths = np.maximum(batch.positions(stops, after=True) - positions, 1)
    skips = (starts - batch.spans(positions, lengths)[0]).clip(0, 0xFFFF)
    return {"positions": positions, "lengths": lengths, "skips": skips, "sizes": (stops - starts).clip(max=0xFFFF)}


def as_ranks(judged: Roles) -> dict[str, NDArray[Any]]:
    """Roles and their scores in a byte each."""
    scaled = judged.roles, 255 * np.sqrt(judged.relevance), (128 + 8 * judged.telling).clip(0, 255)
    return {name: each.astype(np.uint8) for name, each in zip(Roles._fields, scaled, strict=True)}


@dataclass(frozen=True)
class _Tag:
    pipeline: Pipeline

    def __call__(self, articles: Iterable[Article]) -> list[TaggedBatch]:
        tagged = []
        for batch in batches(articles):
            parts = [self._tag(batch, *part) for part in batch.parts()]
            self._add_roles(batch, [each.arrays for each in parts])
            tagged += parts
        return tagged

    def _add_roles(self, batch: Batch, parts: list[dict[str, NDArray[Any]]]) -> None:
        """A role is of the whole article, so it waits for all its parts. It takes the place of the byte offsets."""
        starts, stops = (np.concatenate([each.pop(name) for each in parts]) for name in ("first_bytes", "end_bytes"))
        genes, names, reasons = (
            np.concatenate([each[name].repeat(each["counts"]) for each in parts])
            for name in ("genes", "hashes", "reasons")
        )
        kept = reasons < FIRST_SET_ASIDE
        proteins = proteins_of(self.pipeline.table, starts[kept], stops[kept], genes[kept], names[kept])
        cells, done = np.zeros((3, len(kept)), np.uint8), 0
        cells[:, kept] = list(as_ranks(RoleModel.shipped().judge(batch, proteins)).values())
        for each in parts:
            own, done = cells[:, done : done + len(each["positions"])], done + len(each["positions"])
            each["roles"], each["relevance"] = own[:2, each["counts"].cumsum(dtype=np.int64) - 1]
            each["telling"] = own[2]

    def _tag(self, batch: Batch, part: Batch, offset: int) -> TaggedBatch:
        _, _, verdicts, starts, stops = self.pipeline.read(part)
        starts, stops = starts + offset, stops + offset
        spans, table, utf8 = verdicts.spans, self.pipeline.table, batch.words.utf8
        postings = dict(zip(_POSTINGS, (verdicts.counted_for(table), verdicts.considered_for()), strict=True))
        kept = verdicts.accepted
        kept[postings["considered"][0]] = True
        texts = {text: number for number, text in enumerate(spans.texts)}
        forms = spans.strings.copy()
        for span in np.flatnonzero(spans.in_list).tolist():  # whose form is the whole list
            forms[span] = texts.setdefault(" ".join(utf8[starts[span] : stops[span]].decode().split()), len(texts))
        numbers = np.flatnonzero(kept)
        _, firsts, rows, counts = np.unique(
            pack_pairs(verdicts.names << 8 | verdicts.reasons, forms)[numbers],
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        firsts = numbers[firsts]  # each row's first span
        ordered = numbers[rows.argsort(kind="stable")]  # the spans, row by row
        row_of = np.zeros(len(kept), np.int64)
        row_of[numbers] = rows
        used, form_numbers = np.unique(forms[firsts], return_inverse=True)
        arrays: dict[str, NDArray[Any]] = {
            "articles": range_of(batch.article_bytes, starts[firsts]),
            "forms": form_numbers,
            "hashes": name_hashes(spans.texts[each] for each in spans.strings[firsts].tolist()),
            "genes": verdicts.genes[firsts],
            "reasons": verdicts.reasons[firsts],
            "counts": counts,
        }
        arrays = as_stored(arrays | placed(batch, starts[ordered], stops[ordered]))
        arrays |= {"first_bytes": starts[ordered], "end_bytes": stops[ordered]}
        arrays |= {name: np.unique(pack_pairs(groups, row_of[its])) for name, (its, groups) in postings.items()}
        every = list(texts)
        is_last = offset + len(part.words.utf8) >= len(batch.words.utf8)
        return TaggedBatch(len(batch.articles) * is_last, [every[each] for each in used.tolist()], arrays)


def stored_arrays(segment: Segment, parts: Sequence[TaggedBatch]) -> Arrays:
    """The arrays of a segment's `StoredMentions`."""
    forms: dict[str, int] = {}
    article = row = 0
    for part in parts:
        arrays = part.arrays
        form_numbers = np.array([forms.setdefault(each, len(forms)) for each in part.forms], np.uint32)
        arrays["forms"] = form_numbers[arrays["forms"]]
        arrays["articles"] += np.uint32(article)
        arrays["positions"] += segment.article_starts[article]
        for name in _POSTINGS:
            arrays[name] += row
        article, row = article + part.articles, row + len(arrays["genes"])
    joined = {name: np.concatenate([part.arrays[name] for part in parts]) for name in parts[0].arrays}
    joined["named"] = joined.pop("hashes").astype(np.uint64) << np.uint64(32) | np.arange(row, dtype=np.uint64)
    for name in (*_POSTINGS, "named"):
        pairs = np.sort(joined.pop(name).astype(np.uint64))
        joined[f"{name}_keys"] = (pairs >> np.uint64(32)).astype(np.uint32)
        joined[f"{name}_rows"] = pairs.astype(np.uint32)
    encoded = [form.encode() for form in forms]
    joined["starts"] = np.append(0, joined.pop("counts").cumsum()).astype(np.uint32)
    joined["form_text"] = np.frombuffer(b"".join(encoded), np.uint8)
    joined["form_starts"] = np.cumsum([0, *map(len, encoded)], dtype=np.uint32)
    return joined | hit_postings(joined)


def tag_segments(
    snapshot: Snapshot, numbers: Sequence[int], table: GeneTable, workers: Workers, tagger: Tagger | None = None
) -> Iterator[Arrays]:
    """The arrays of each of some segments. Hidden copies are tagged too, since a later commit may show them."""
    articles = np.flatnonzero(np.isin(owners(snapshot.bases), numbers))
    parts: list[TaggedBatch] = []
    waiting = list(numbers)
    for tagged in scan_index(snapshot, _Tag(Pipeline(table, tagger)), workers, articles):
        parts += tagged
        if sum(part.articles for part in parts) == len(segment := snapshot.segments[waiting[0]]):
            yield stored_arrays(segment, parts)
            parts, waiting = [], waiting[1:]
