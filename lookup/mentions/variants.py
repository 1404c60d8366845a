"""Protein search turned round: every name of a dictionary, in all its forms, in new articles."""

from functools import lru_cache

import numpy as np

from protdex.indexer.native.types import I64
from protdex.indexer.text.batch import Batch
from protdex.indexer.text.vocabulary import GrowingVocabulary
from protdex.lookup.genes.dictionary import Dictionary
from protdex.lookup.genes.linking import Definitions
from protdex.lookup.mentions.query_names import RECEPTOR, QueryName, Resolver, are_meant
from protdex.lookup.mentions.recogniser import Recogniser
from protdex.lookup.mentions.senses import genes_over, sense_tagger, tagged_in
from protdex.lookup.mentions.table import Found
from protdex.lookup.spelling.keys import has_lost_case
from protdex.lookup.spelling.variants import MOST_WORDS, NamePattern
from protdex.lookup.spelling.word_parts import word_parts

_Words = tuple[str, ...]
_REMEMBERED = 1_000_000  # phrases


@lru_cache(1 << 18)
def _word_keys(word: str, first: bool) -> tuple[set[str], set[str]]:
    """What a word can add to a name's key, as its last word and as one that another follows."""
    its = [each for each in word_parts(word) if each.at_start or first]
    return {each.key for each in its}, {each.key for each in its if each.at_end}


class VariantLookup(Recogniser):
    """The recogniser that finds a dictionary's names in all their spellings.

    A plain list gets synonyms from the shipped tables. Any other dictionary has its own among its names.
    """

    def __init__(self, dictionary: Dictionary, overlapping: bool = False) -> None:
        self.dictionary, self.overlapping, self._resolver = dictionary, overlapping, Resolver.of(dictionary.thesaurus)
        self.thesaurus = self._resolver.thesaurus
        self._by_key: dict[str, list[tuple[int, QueryName]]] = {}
        self._beginnings: set[str] = set()  # of keys, up to where a word can end
        self._spelled: dict[_Words, tuple[bool, list[tuple[int, QueryName, bool]]]] = {}
        names = list(enumerate(dictionary.names))
        if dictionary.thesaurus is None:
            query_names = [
                (code, each)
                for code, name in names
                if NamePattern(name).skeleton
                for each in self._resolver.resolve(name).names
            ]
            query_names.sort(key=lambda pair: pair[1].name.text != dictionary.names[pair[0]])
        else:
            query_names = [(code, QueryName(NamePattern(name), None, True)) for code, name in names]
        for code, each in query_names:
            self._by_key.setdefault(each.name.latin, []).append((code, each))
            self._beginnings.update(each.name.latin[:cut] for cut in each.name.cuts[:-1])
        self._tagging = sense_tagger(self.thesaurus)

    def definitions(self, batch: Batch) -> Definitions:
        return self._tagging.definitions(batch)

    def _keys(self, words: _Words) -> tuple[set[str], set[str]]:
        """The keys that words may spell, and those that they may begin. `ERK1 2` may spell that of ERK2."""
        whole = begun = {""}
        for number, word in enumerate(words):
            keys, open_keys = _word_keys(word, number == 0)
            if number and word[0].isdigit():
                begun = begun | {key.rstrip("0123456789") for key in begun}
            whole, begun = (
                {key + each for key in begun for each in keys},
                {key + each for key in begun for each in open_keys},
            )
        return whole, begun

    def _spell(self, words: _Words) -> tuple[bool, list[tuple[int, QueryName, bool]]]:
        """Whether more words could make a name, and the names that these spell, each with whether it is doubtful."""
        if words not in self._spelled:
            (whole, begun), found = self._keys(words), []
            for key in sorted(filter(self._by_key.__contains__, whole), key=lambda key: (-len(key), key)):
                spelled = [
                    (code, each, skeleton)
                    for code, each in self._by_key.get(key, ())
                    for skeleton in self._forms(each.name, words)
                ]
                # Of the names that share a key, the one written most like this form stands for all.
                for code, each, skeleton in sorted(spelled, key=lambda one: one[1].name.skeleton != one[2])[:1]:
                    found.append(
                        (code, each, self._resolver.is_doubtful(each, skeleton, has_lost_case(" ".join(words))))
                    )
            goes_on = any(key in self._beginnings or key.rstrip("0123456789") in self._beginnings for key in begun)
            if len(self._spelled) > _REMEMBERED:
                self._spelled.clear()
            self._spelled[words] = goes_on and len(words) < MOST_WORDS, found
        return self._spelled[words]

    def _forms(self, name: NamePattern, words: _Words) -> list[str]:
        spellings = (
            each.spelled_by(words, self._resolver.thesaurus) for each in (name, *(name.in_lists if words[1:] else ()))
        )
        return list(filter(None, spellings))[:1]

    def find(self, batch: Batch) -> Found:
        vocabulary = GrowingVocabulary()
        stream = batch.stream(vocabulary.add(batch.words.keys()))
        keys, found = vocabulary.strings(), list[tuple[I64, int, int, QueryName, bool]]()
        starts, begun, length = np.flatnonzero(stream), list[_Words]([()]), 1
        phrases = np.zeros(len(starts), np.int64)  # which of `begun` each start has
        while len(starts):
            pairs = phrases << 32 | stream[starts + length - 1]
            order = pairs.argsort(kind="stable")
            starts, (distinct, firsts, phrases) = (
                starts[order],
                np.unique(pairs[order], return_index=True, return_inverse=True),
            )
            begun = [(*begun[pair >> 32], keys[pair & 0xFFFFFFFF]) for pair in distinct.tolist()]
            spelled, bounds = list(map(self._spell, begun)), [*firsts.tolist(), len(starts)]
            found += [
                (starts[bounds[i] : bounds[i + 1]], length, *each)
                for i, (_, names) in enumerate(spelled)
                for each in names
            ]
            kept = np.array([goes_on for goes_on, _ in spelled])[phrases] & (stream[starts + length] > 0)
            starts, phrases, length = starts[kept], phrases[kept], length + 1
        receptors = np.array([key in RECEPTOR for key in keys])
        for i, (positions, length, code, query_name, doubtful) in enumerate(found):
            if (
                query_name.genes
                and (followed := receptors[stream[positions + length]]).any()
                and self._resolver.has_receptor(query_name)
            ):
                found[i] = positions[~followed], length, code, query_name, doubtful
        return self._supported(batch, found)

    def _supported(self, batch: Batch, runs: list[tuple[I64, int, int, QueryName, bool]]) -> Found:
        run_of = np.repeat(np.arange(len(runs)), [len(run[0]) for run in runs])
        starts = np.concatenate([np.empty(0, np.int64), *(run[0] for run in runs)])
        lengths, codes, doubtful = (np.array([run[field] for run in runs], np.int64)[run_of] for field in (1, 2, 4))
        counts = doubtful == 0
        if doubtful.any():
            for phrases, genes in genes_over(tagged_in(batch, self._tagging)[0], starts, starts + lengths):
                counts[phrases[are_meant([run[3] for run in runs], run_of[phrases], genes)]] = True
        order = np.lexsort((-lengths, starts))
        order = order[counts[order]]
        if not self.overlapping:
            order = order[self._apart(starts[order], lengths[order], run_of[order], runs)]
        return Found(*batch.spans(starts[order], lengths[order]), codes[order].astype(np.uint32), self.dictionary.names)

    def _apart(
        self, starts: I64, lengths: I64, run_of: I64, runs: list[tuple[I64, int, int, QueryName, bool]]
    ) -> list[int]:
        """The leftmost and longest wins. One word keeps two names that lie side by side in it, as MDM2-p53 does."""
        kept: list[int] = []
        reached, held, keys = 0, -1, list[str]()
        for i, (start, length, run) in enumerate(zip(starts.tolist(), lengths.tolist(), run_of.tolist(), strict=True)):
            key = runs[run][3].name.latin
            if start >= reached:
                reached, held, keys = start + length, start, []
            elif (
                start != held
                or any(key in other for other in keys)
                or (start + length < reached and not key[-1].isdigit())
            ):
                continue
            keys.append(key)
            kept.append(i)
        return kept
