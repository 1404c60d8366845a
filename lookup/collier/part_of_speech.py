"""Parts of speech from a Brill tagger, and the head nouns that follow from them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

from protdex.indexer.extras import experimental
from protdex.lookup.collier.orthography import orthographic_class

_SUFFIXES = (4, 3, 2, 0)  # the lengths to guess from, best first
_WIDEST_RULE = 3  # words to a side
_REMEMBERED = 1 << 15  # sentences, since cross-validation meets each one again and again
_IN_PHRASE = ("NN", "JJ", "CD")


def clues(word: str) -> list[str]:
    """Keys of the lexicon for a word, best first: itself, and then its shape with shorter and shorter endings."""
    shape = orthographic_class(word)
    return [word, *(f"{shape} {word[len(word) - length :]}" for length in _SUFFIXES if length < len(word))]


class Lexicon:
    """Each word's likeliest tag, which is where Brill's rules start from."""

    def __init__(self, tags: Mapping[str, str]) -> None:
        self.tags = {str(clue): str(tag) for clue, tag in tags.items()}

    def _guess(self, word: str) -> str:
        return next(filter(None, map(self.tags.get, clues(word))), "NN")

    def tag(self, words: Iterable[str]) -> list[tuple[str, str]]:
        """Each word with its likeliest tag, as NLTK's taggers give them."""
        return [(word, self.tags.get(word) or self._guess(word)) for word in words]


class PosTagger:
    """NLTK's Brill tagger, kept as plain values. A rule is [from, to, [["Word" or "Pos", offsets, value], ...]]."""

    def __init__(self, lexicon: Mapping[str, str], rules: Sequence[Sequence[Any]]) -> None:
        self.lexicon, self.rules = Lexicon(lexicon), rules
        brill = experimental("nltk.tag.brill")
        kinds = {"Word": brill.Word, "Pos": brill.Pos}
        if any(max(map(abs, offsets)) > _WIDEST_RULE for *_, tests in rules for _, offsets, _ in tests):
            raise ValueError("a rule looks too far")
        made = [
            experimental("nltk.tbl").Rule(
                "", str(old), str(new), [(kinds[kind](list(map(int, at))), str(value)) for kind, at, value in tests]
            )
            for old, new, tests in rules
        ]
        self._brill = brill.BrillTagger(self.lexicon, made)
        self.tag = lru_cache(_REMEMBERED)(self._tag)

    def _tag(self, sentence: tuple[str, ...]) -> list[str]:
        return [tag for _, tag in self._brill.tag(sentence)]

    def __reduce__(self) -> tuple[Any, ...]:
        return PosTagger, (self.lexicon.tags, self.rules)


def head_nouns(words: Sequence[str], tags: Sequence[str]) -> list[str]:
    """For each word in a run of adjectives, numbers and nouns, the run's last noun. Other words have none."""
    heads: list[str] = []
    for _, run in groupby(zip(words, tags, strict=True), key=lambda pair: pair[1].startswith(_IN_PHRASE)):
        phrase = list(run)
        heads += [next((word for word, tag in reversed(phrase) if tag.startswith("NN")), "")] * len(phrase)
    return heads
