"""A segment's words by the names that they can stand for, with its sections and its articles' organisms."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from protdex.indexer.article import SECTIONS
from protdex.indexer.native.types import I64
from protdex.indexer.pool import Workers, advance
from protdex.indexer.segments.postings import Choice, Postings, phrase_positions
from protdex.indexer.segments.segment import Segment
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import batches
from protdex.indexer.text.vocabulary import Vocabulary
from protdex.indexer.text.words import CASELESS_FROM
from protdex.lookup import shipped
from protdex.lookup.genes.cues import are_about, count_cues, cue_phrases, cues_of
from protdex.lookup.spelling.variants import MOST_WORDS, KnownWords, NamePattern
from protdex.lookup.spelling.word_parts import WordPart, word_parts
from protdex.lookup.stored.layers import Arrays, read_layer, write_layer

# The number changes with any code that the arrays depend on.
FORMS_LAYER = f"forms-2-{zlib.crc32(shipped.ORGANISM_LIST.read_bytes()):08x}"
_AT_START, _AT_END, _NO_AFFIX = 1, 2, 4  # below the word in an entry
_REMEMBERED = 100_000  # stretches of names
_MOST_WAYS = 200  # to cut the start of one name; a string such as A1A1A1A1 has no end of them
_MIXERS = np.cumprod(np.full(MOST_WORDS, 0x2545F4914F6CDD1D))  # make one number of a phrase's word ids


class Forms(NamedTuple):
    """Strict phrases of one length that spell a name: a segment has phrases[which[i]] at positions[i]."""

    phrases: list[str]  # the keys of the words, with spaces between
    skeleton: list[str]  # of the name, as each phrase writes it
    positions: I64
    which: I64


def _where(part: WordPart) -> int:
    return part.at_start * _AT_START | part.at_end * _AT_END | (not part.uncut) * _NO_AFFIX


def _word_part_arrays(segment: Segment) -> Arrays:
    entries = np.array(
        [
            zlib.crc32(part.key.encode()) << 32 | word << 3 | _where(part)
            for word, key in enumerate(segment.vocabulary.strings())
            for part in word_parts(key)
        ],
        np.uint64,
    )
    entries.sort()
    return {"keys": (entries >> np.uint64(32)).astype(np.uint32), "words": entries.astype(np.uint32)}


def _sections_and_organisms(segment: Segment) -> Arrays:
    positions, sections, row = [], list[int](), 0
    for batch in batches(segment.articles(range(len(segment)))):
        positions.append(batch.positions(np.array(batch.sections[0])) + segment.article_starts[row])
        sections += map(SECTIONS.index, batch.sections[1])
        row += len(batch.articles)
    cues = count_cues(cues_of(cue_phrases().segment_matches(segment)), segment.article_starts)
    rows, organisms = np.nonzero(are_about(cues))
    return {
        "section_positions": np.concatenate(positions),
        "sections": np.array(sections, np.uint8),
        "organism_rows": rows.astype(np.uint32),
        "organisms": organisms.astype(np.uint8),
    }


@dataclass(frozen=True)
class _BuildFormIndex:
    segments: list[Segment]

    def __call__(self, segment_number: int) -> Arrays:
        segment = self.segments[segment_number]
        arrays = {**_word_part_arrays(segment), **_sections_and_organisms(segment)}
        advance(len(segment))
        return arrays


class FormIndex:
    """The table that finds, in one segment, every spelling of a name."""

    def __init__(self, vocabulary: Vocabulary, postings: Postings, arrays: Arrays) -> None:
        self._vocabulary, self._postings, self.arrays = vocabulary, postings, arrays
        self._words: dict[tuple[str, int], Choice | None] = {}

    def words(self, key: str, where: int = 0) -> Choice | None:
        """The words that may have a part with a key, at their start, their end, both or anywhere."""
        if (key, where) not in self._words:
            keys, wanted = self.arrays["keys"], np.uint32(zlib.crc32(key.encode(errors="replace")))
            entries = self.arrays["words"][keys.searchsorted(wanted) : keys.searchsorted(wanted, "right")]
            if len(entries):
                entries = np.unique(entries[entries & where == where] >> 3).astype(np.int64)
            if len(self._words) > _REMEMBERED:
                self._words.clear()
            self._words[key, where] = self._postings.choice(entries) if len(entries) else None
        return self._words.get((key, where))

    def _choices(self, name: NamePattern) -> list[list[Choice]]:
        """Each way to cut a name into stretches that words here have, as those words for each stretch."""
        ways: dict[int, list[list[Choice]]] = {0: [[]]}  # by how far they reach
        for start in (0, *name.cuts[:-1]):
            for end in name.cuts if ways.get(start) else ():
                where = _AT_START * (start > 0) | _AT_END * (end < len(name.latin))
                if end > start and (words := self.words(name.latin[start:end], where)):
                    longer = [[*way, words] for way in ways[start][:_MOST_WAYS] if len(way) < MOST_WORDS]
                    ways.setdefault(end, []).extend(longer)
        return ways.get(len(name.latin), []) if name.latin else []

    def _spelled(self, name: NamePattern, lines: I64, known: KnownWords) -> tuple[list[str], list[str | None]]:
        """Phrases of word ids as text, and the name's skeleton in each that spells it."""
        columns = [self._vocabulary.strings(column) for column in lines.T]
        if len(columns) > 1:
            phrases = list(zip(*columns, strict=True))
            return list(map(" ".join, phrases)), [name.spelled_by(words, known) for words in phrases]
        # Thousands of compounds have GFP. They have no case or affix to check, only that the checksum was right.
        choice = self.words(name.latin, _NO_AFFIX)
        small, bare = name.skeleton.lower(), set(choice.words.tolist() if choice else ())
        return columns[0], [
            small if number in bare and len(word) >= CASELESS_FROM and small in word else name.spelled_by([word], known)
            for number, word in zip(lines[:, 0].tolist(), columns[0], strict=True)
        ]

    def forms(self, name: NamePattern, known: KnownWords) -> Iterator[Forms]:
        """The phrases here that spell a name."""
        for each in (name, *name.in_lists):
            for choices in self._choices(each):
                starts, lines = phrase_positions(self._postings, choices)
                if len(starts):
                    mixed = lines @ _MIXERS[: len(choices)]
                    _, firsts, which = np.unique(mixed, return_index=True, return_inverse=True)
                    phrases, skeleton = self._spelled(each, lines[firsts], known)
                    kept = np.array(list(map(bool, skeleton)))
                    numbers = (np.cumsum(kept) - 1)[which[kept[which]]]
                    fitting = list(compress(phrases, skeleton))
                    yield Forms(fitting, list(filter(None, skeleton)), starts[kept[which]], numbers)


def form_indexes(snapshot: Snapshot, workers: Workers) -> list[FormIndex]:
    """The form index of every segment, made now if need be."""
    unopened = {
        segment: read_layer(segment, FORMS_LAYER) for segment in snapshot.segments if FORMS_LAYER not in segment.layers
    }
    missing = [segment for segment, arrays in unopened.items() if arrays is None]
    size = sum(int(segment.text_bytes().sum()) for segment in missing)
    made = workers.map(_BuildFormIndex(missing), range(len(missing)), sum(map(len, missing)), size) if missing else ()
    unopened |= {
        segment: write_layer(segment, FORMS_LAYER, arrays) for segment, arrays in zip(missing, made, strict=True)
    }
    for segment, its in unopened.items():
        segment.layers[FORMS_LAYER] = FormIndex(segment.vocabulary, segment.postings, its or {})
    return [segment.layers[FORMS_LAYER] for segment in snapshot.segments]
