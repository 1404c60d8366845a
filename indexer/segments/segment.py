"""A segment: one immutable file with the text of some articles and the positions of their words."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import zstandard
from numpy.typing import NDArray

from protdex.indexer.article import Article, Markup
from protdex.indexer.errors import DamagedError
from protdex.indexer.native.types import I64, U32
from protdex.indexer.segments.array_file import ArrayFile, as_json, write_arrays
from protdex.indexer.segments.origin import KEYS, Origin, identifier_keys
from protdex.indexer.segments.postings import MOST_POSITIONS, Postings, invert
from protdex.indexer.text.batch import Batch
from protdex.indexer.text.vocabulary import GrowingVocabulary, Vocabulary

# Covers the arrays below, the table of contents, and the rules for words and sentences, since the offsets of words are
# not stored: they are found again from the text.
FORMAT = 2
SUFFIX = ".arrays"

_BYTES_PER_POSITION = 6
_QUICK = zstandard.ZstdCompressionParameters.from_level(1, source_size=1 << 16, min_match=7, hash_log=12)
_METADATA = [field.name for field in fields(Article) if field.name != "utf8"]
_TEXTS = ("id", "title", "source", "path", "encoding")
_OF_ORIGIN = ("size", "mtime_ns", "added_ns", "first_ns", "home", "standing")
_NUMBERS = ("year", "rank", "version", "revised", *_OF_ORIGIN)

Citation = tuple[int | None, str, tuple[str, ...], str, str]  # an article's year, journal, authors, DOI and PMID


def _citation(article: Article) -> Citation:
    return article.year, article.journal, article.authors, article.doi, article.pmid


def _as_tuples(value: Any) -> Any:
    """JSON gives lists back for an article's tuples, whose items are all pairs or all plain."""
    if not isinstance(value, list):
        return value
    return tuple(map(tuple, value) if value and isinstance(value[0], list) else value)


def _sentence_bytes(batch: Batch) -> U32:
    """The byte of its article at which each sentence starts, and in a second line that at which it ends.

    Both take in white space around it, and the end a blank line after it too.
    """
    bases = batch.article_bytes[:-1].astype(np.uint32).repeat(np.diff(batch.article_sentences))
    starts, ends, text = batch.sentence_starts, batch.sentence_ends, batch.words.text
    following = np.append(starts[1:], 0)[: len(starts)]
    is_blank = (
        (following - ends <= 2) & (following > ends) & (text[ends] == ord("\n")) & (text[following - 1] == ord("\n"))
    )
    return np.array([starts - bases, np.where(is_blank, following, ends) - bases], np.uint32)


def _packed_sentences(bounds: U32) -> dict[str, U32]:
    """Nearly every sentence ends where the next starts, so only the other ends are stored."""
    apart = np.flatnonzero(bounds[1] != np.append(bounds[0, 1:], 0)[: bounds.shape[1]]).astype(np.uint32)
    return {"sentence_bytes": bounds[0], "sentences_apart": apart, "their_ends": bounds[1, apart]}


def _columns_for_format_1(arrays: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """What format 2 added. An abstract in XML that has a PMID is taken for the first version of a PubMed record."""
    zeros = np.zeros(len(arrays["rank"]), np.int64)
    return {
        **dict.fromkeys(("revised", "home", "standing"), zeros),
        "version": ((arrays["rank"] == Markup.XML) & (arrays["keys"][::KEYS] != 0)).astype(np.int64),
        "first_ns": arrays["added_ns"],
        "encoding": as_json([""] * len(zeros)),
    }


class SegmentBuilder:
    """A segment under construction, which gathers batches until it is written."""

    def __init__(self) -> None:
        self._vocabulary = GrowingVocabulary()
        self._stream = np.empty(MOST_POSITIONS, np.uint32)  # only the part in use takes memory
        self._compressor = zstandard.ZstdCompressor(compression_params=_QUICK)
        self._records, self._record_starts = bytearray(), [0]
        # A JSON list for each row, so that a search parses only those of its hits.
        self._citations, self._citation_starts = bytearray(), [0]
        self._rows: list[dict[str, Any]] = []
        self._sentences: list[I64] = []
        self._articles: list[I64] = []
        self._sentence_bytes: list[U32] = []
        self.positions = 0

    def __len__(self) -> int:
        return len(self._rows)

    def has_room(self, batch: Batch) -> bool:
        """Whether the batch's positions fit."""
        return bool(self.positions + batch.sentence_positions[-1] <= MOST_POSITIONS)

    def add(self, batch: Batch, origins: Iterable[Origin]) -> None:
        """Add a batch that there is room for."""
        assert self.has_room(batch), "an article's size is limited, so a batch fits an empty segment"
        stream = batch.stream(self._vocabulary.add(batch.words.keys()), self._stream[self.positions :])
        self._sentences.append(batch.sentence_positions[1:] + self.positions)
        self._articles.append(batch.article_positions[1:] + self.positions)
        self._sentence_bytes.append(_sentence_bytes(batch))
        self.positions += len(stream)
        for article, origin in zip(batch.articles, origins, strict=True):
            metadata = json.dumps({name: getattr(article, name) for name in _METADATA}, separators=(",", ":"))
            self._records += self._compressor.compress(b"%b\n%b" % (metadata.encode(), article.utf8))
            self._record_starts.append(len(self._records))
            self._citations += as_json(_citation(article)).data
            self._citation_starts.append(len(self._citations))
            keys = [*identifier_keys(article), origin.text_key]
            rank = article.full_text * len(Markup) + article.markup
            listed = {"id": article.id, "title": article.title, "source": article.source, "year": article.year or 0}
            listed |= {"version": article.version, "revised": article.revised}
            self._rows.append(listed | origin._asdict() | {"rank": rank, "keys": keys})

    def write(self, folder: Path) -> Path:
        """Write the segment under a name of its own, which is one that Whoosh knows for a segment's."""
        vocabulary = self._vocabulary.freeze(slots_per_key=1.25)
        arrays = {
            **vocabulary.arrays("vocabulary."),
            **invert(self._stream[: self.positions], len(vocabulary)).arrays("postings."),
            "sentences": np.concatenate([[0], *self._sentences]).astype(np.uint32),
            "articles": np.concatenate([[0], *self._articles]).astype(np.uint32),
            **_packed_sentences(np.concatenate([np.empty((2, 0), np.uint32), *self._sentence_bytes], axis=1)),
            "records": np.frombuffer(self._records, np.uint8),
            "record_starts": np.array(self._record_starts),
            "citations": np.frombuffer(self._citations, np.uint8),
            "citation_starts": np.array(self._citation_starts),
            **{name: as_json([row[name] for row in self._rows]) for name in _TEXTS},
            **{name: np.array([row[name] for row in self._rows], np.int64) for name in (*_NUMBERS, "keys")},
        }
        path = folder / f"MAIN_{os.urandom(16).hex()}{SUFFIX}"
        with path.open("xb") as file:
            write_arrays(file, "segment", FORMAT, arrays)
        return path


class Segment:
    """An open segment. Its articles are *rows*, numbered from 0."""

    def __init__(self, path: Path, *, just_written: bool = False) -> None:
        self.path = path
        self._file = ArrayFile(path, "segment", FORMAT)
        self._texts: dict[str, list[str]] = {}
        self.layers: dict[str, Any] = {}  # open files of what was worked out from this segment, which last as it does
        if just_written:
            self._file.seal()
        try:
            self.vocabulary = Vocabulary(**self._file.group("vocabulary."))
            self.postings = Postings(**self._file.group("postings."))
            # The first position of each sentence and of each article, and then the end of the last.
            self.sentence_starts: U32 = self._file.arrays["sentences"]
            self.article_starts: U32 = self._file.arrays["articles"]
            if "standing" not in self._file.arrays:
                self._file.arrays |= _columns_for_format_1(self._file.arrays)
        except (KeyError, TypeError) as error:
            raise DamagedError(path) from error
        if not self._file.is_sealed():
            self.verify()
            self._file.seal()

    def __len__(self) -> int:
        return len(self.article_starts) - 1

    def __reduce__(self) -> tuple[Any, ...]:
        return Segment, (self.path,)

    def verify(self) -> None:
        """Check the file against its checksum, and that kernels cannot be led outside its arrays."""
        self._file.verify()
        starts = self.sentence_starts, self.article_starts
        rising = all(len(each) and each[0] == 0 and (each[:-1] <= each[1:]).all() for each in starts)
        if not (rising and self.vocabulary.is_sound() and self.postings.is_sound(len(self.vocabulary))):
            raise DamagedError(self.path)

    def copy_to(self, folder: Path) -> Path:
        """Copy the file, which works even if a writer has deleted it since."""
        with (folder / self.path.name).open("xb") as file:
            write_arrays(file, "segment", FORMAT, self._file.arrays)
        return folder / self.path.name

    @property
    def size(self) -> int:
        """The size of the segment's file in bytes."""
        return self._file.status.st_size

    def text_bytes(self, rows: I64 | slice = slice(None)) -> I64:
        """About how long the text of each row, or of some, is."""
        return np.diff(self.article_starts)[rows].astype(np.int64) * _BYTES_PER_POSITION

    @cached_property
    def article_sentences(self) -> I64:
        """The first sentence of each row, and then the end of the last."""
        return np.searchsorted(self.sentence_starts, self.article_starts)

    def texts(self, column: str) -> list[str]:
        """The `id`, `title`, `source`, `path` or `encoding` of each row."""
        if column not in self._texts:
            self._texts[column] = self._file.json(column)
        return self._texts[column]

    def numbers(self, column: str) -> I64:
        """Each row's `year`, `rank`, `version`, `revised` or a number of its `Origin`, or its `keys` in turn."""
        return self._file.arrays[column]

    def origin(self, row: int) -> Origin:
        """The file that a row came from."""
        numbers = {name: int(self.numbers(name)[row]) for name in _OF_ORIGIN}
        text_key = int(self.numbers("keys")[KEYS * row + KEYS - 1])
        return Origin(self.texts("path")[row], self.texts("encoding")[row], **numbers, text_key=text_key)

    def citations(self, rows: I64) -> list[Citation]:
        """The citations of some rows. Format 1 has them only with the compressed text, even once it is copied."""
        if "citations" not in self._file.arrays:
            return list(map(_citation, self.articles(rows.tolist())))
        stored, starts = self._file.arrays["citations"].data, self.numbers("citation_starts")
        parts = (stored[start:end] for start, end in zip(starts[rows].tolist(), starts[rows + 1].tolist(), strict=True))
        lists = json.loads(b"[%b]" % b",".join(parts))
        return [(year, journal, tuple(authors), doi, pmid) for year, journal, authors, doi, pmid in lists]

    def articles(self, rows: Iterable[int]) -> Iterator[Article]:
        """The articles of some rows, as they were read."""
        decompressor, starts = zstandard.ZstdDecompressor(), self.numbers("record_starts")
        for row in rows:
            record = decompressor.decompress(self._file.arrays["records"][starts[row] : starts[row + 1]].data)
            line, _, utf8 = record.partition(b"\n")
            known = json.loads(line)
            known.update(markup=Markup(known["markup"]), version=int(self.numbers("version")[row]))
            yield Article(utf8, **{name: _as_tuples(value) for name, value in known.items()})

    def sentence_bytes(self, row: int, article: Article, sentences: I64) -> list[tuple[int, int]]:
        """The bytes between which some sentences of a row are. A segment that does not say has its text cut again."""
        if "sentence_bytes" not in self._file.arrays:
            return list(
                zip(
                    *_sentence_bytes(Batch([article]))[:, sentences - self.article_sentences[row]].tolist(), strict=True
                )
            )
        starts, apart, ends = (self._file.arrays[name] for name in ("sentence_bytes", "sentences_apart", "their_ends"))
        at = apart.searchsorted(sentences.astype(np.uint32))  # the last sentence is always among them
        its_ends = np.where(apart[at] == sentences, ends[at], starts.take(sentences + 1, mode="clip"))
        return list(zip(starts[sentences].tolist(), its_ends.tolist(), strict=True))

    def stream(self, ids: U32 | None = None) -> U32:
        """The stream of all rows, with ids[i] for word i if given."""
        ids = np.arange(len(self.vocabulary), dtype=np.uint32) if ids is None else ids
        return self.postings.stream(int(self.article_starts[-1]), ids)
