"""A segment's words by the names that they can stand for, with its abbreviations, sections and species."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from protdex.indexer.article import SECTIONS
from protdex.indexer.native.types import I64
from protdex.indexer.pool import Workers, advance
from protdex.indexer.segments.array_file import as_json, from_json
from protdex.indexer.segments.postings import Choice, phrase_positions
from protdex.indexer.segments.segment import Segment
from protdex.indexer.store.snapshot import Snapshot
from protdex.indexer.text.batch import batches
from protdex.indexer.text.words import CASELESS_FROM
from protdex.lookup.genes.species import species_of, species_words
from protdex.lookup.genes.thesaurus import Thesaurus, checksum, listed_under
from protdex.lookup.mentions.caches import Arrays, read_cache, write_cache
from protdex.lookup.spelling.abbreviations import defined_in
from protdex.lookup.spelling.keys import name_key
from protdex.lookup.spelling.variants import MOST_WORDS, NamePattern
from protdex.lookup.spelling.word_parts import WordPart, word_parts

_NAME = "digest3"  # the number changes with anything that the arrays depend on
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


class Defined(NamedTuple):
    """An abbreviation that one article of a segment defines."""

    row: int
    short: str
    long: str


def _where(part: WordPart) -> int:
    return part.at_start * _AT_START | part.at_end * _AT_END | (not part.uncut) * _NO_AFFIX


def _word_part_arrays(segment: Segment) -> Arrays:
    entries = np.array(
        [
            checksum(part.key) << 32 | word << 3 | _where(part)
            for word, key in enumerate(segment.vocabulary.strings())
            for part in word_parts(key)
        ],
        np.uint64,
    )
    entries.sort()
    return {"keys": (entries >> np.uint64(32)).astype(np.uint32), "words": entries.astype(np.uint32)}


def _texts(segment: Segment) -> Arrays:
    defined: list[Defined] = []
    positions, sections, row = [], list[int](), 0
    for batch in batches(segment.articles(range(len(segment)))):
        defined += dict.fromkeys(Defined(row + article, short, long) for article, short, long in defined_in(batch))
        positions.append(batch.positions(np.array(batch.sections[0])) + segment.article_starts[row])
        sections += map(SECTIONS.index, batch.sections[1])
        row += len(batch.articles)
    records = [as_json(each) for each in defined]
    keys = np.array([checksum(name_key(form)) for each in defined for form in each[1:]], np.uint32)
    order = keys.argsort(kind="stable")
    return {
        "definitions": np.concatenate([np.empty(0, np.uint8), *records]),
        "definition_starts": np.cumsum([0, *map(len, records)]),
        "definition_keys": keys[order],
        "definition_numbers": order // 2,
        "section_positions": np.concatenate(positions),
        "sections": np.array(sections, np.uint8),
        "species": species_of(species_words().segment_matches(segment), segment.article_starts),
    }


@dataclass(frozen=True)
class _BuildFormIndex:
    segments: list[Segment]

    def __call__(self, segment_number: int) -> Arrays:
        arrays = {**_word_part_arrays(self.segments[segment_number]), **_texts(self.segments[segment_number])}
        advance(len(self.segments[segment_number]))
        return arrays


class FormIndex:
    """The table that finds, in one segment, every spelling of a name."""

    def __init__(self, segment: Segment, arrays: Arrays) -> None:
        self.segment, self.arrays = segment, arrays
        self._words: dict[tuple[str, int], Choice | None] = {}

    def words(self, key: str, where: int = 0) -> Choice | None:
        """The words that may have a part with a key, at their start, their end, both or anywhere."""
        if (key, where) not in self._words:
            entries = self.arrays["words"][listed_under(self.arrays["keys"], key)]
            if len(entries):
                entries = np.unique(entries[entries & where == where] >> 3).astype(np.int64)
            if len(self._words) > _REMEMBERED:
                self._words.clear()
            self._words[key, where] = self.segment.postings.choice(entries) if len(entries) else None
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

    def _spelled(self, name: NamePattern, lines: I64, thesaurus: Thesaurus) -> tuple[list[str], list[str | None]]:
        """Phrases of word ids as text, and the name's skeleton in each that spells it."""
        columns = [self.segment.vocabulary.strings(column) for column in lines.T]
        if len(columns) > 1:
            phrases = list(zip(*columns, strict=True))
            return list(map(" ".join, phrases)), [name.spelled_by(words, thesaurus) for words in phrases]
        # Thousands of compounds have GFP. They have no case or affix to check, only that the checksum was right.
        choice = self.words(name.latin, _NO_AFFIX)
        small, bare = name.skeleton.lower(), set(choice.words.tolist() if choice else ())
        return columns[0], [
            small
            if number in bare and len(word) >= CASELESS_FROM and small in word
            else name.spelled_by([word], thesaurus)
            for number, word in zip(lines[:, 0].tolist(), columns[0], strict=True)
        ]

    def forms(self, name: NamePattern, thesaurus: Thesaurus) -> Iterator[Forms]:
        """The phrases here that spell a name."""
        for each in (name, *name.in_lists):
            for choices in self._choices(each):
                starts, lines = phrase_positions(self.segment.postings, choices)
                if len(starts):
                    _, firsts, which = np.unique(
                        lines @ _MIXERS[: len(choices)], return_index=True, return_inverse=True
                    )
                    phrases, skeleton = self._spelled(each, lines[firsts], thesaurus)
                    kept = np.array(list(map(bool, skeleton)))
                    numbers = (np.cumsum(kept) - 1)[which[kept[which]]]
                    yield Forms(
                        list(compress(phrases, skeleton)), list(filter(None, skeleton)), starts[kept[which]], numbers
                    )

    def definitions(self, key: str) -> list[Defined]:
        """The segment's definitions whose short or long form has a `name_key`."""
        starts, numbers = self.arrays["definition_starts"], self.arrays["definition_numbers"]
        spans = (starts[number : number + 2] for number in numbers[listed_under(self.arrays["definition_keys"], key)])
        return [Defined(*from_json(self.arrays["definitions"][start:end])) for start, end in spans]


def form_indexes(snapshot: Snapshot, workers: Workers) -> list[FormIndex]:
    """The form index of every segment, made now if need be."""
    missing = [segment for segment in snapshot.segments if read_cache(segment, _NAME) is None]
    if missing:
        size = sum(int(segment.text_bytes().sum()) for segment in missing)
        made = workers.map(_BuildFormIndex(missing), range(len(missing)), sum(map(len, missing)), size)
        for segment, arrays in zip(missing, made, strict=True):
            write_cache(segment, _NAME, arrays)
    return [each.derived.setdefault("form_index", FormIndex(each, each.derived[_NAME])) for each in snapshot.segments]
